"""Faults that a test injects with `POST /faults`. README.md lists the fields."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from .server import Reply
from .state import Json, new_id
from .web import Refusal, Request

ACTIONS = ("error", "html", "reply", "delay", "hold", "hang", "drop", "truncate", "redirect", "endless")


@dataclass
class Fault:
    action: str = "error"
    service: str | None = None
    method: str | None = None
    path: str = ""
    user_agent: str = ""
    writes: bool = False
    skip: int = 0
    times: int | None = 1
    applied: bool = False
    status: int = 503
    message: str = "An injected fault."
    kind: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    body: Any = None
    seconds: float = 3600.0
    location: str = ""
    id: str = field(default_factory=new_id)
    fired: int = 0

    def claims(self, call: Json) -> bool:
        """Counts the call against this fault, if it is one of those described."""
        described = (
            self.service in (None, call["service"])
            and self.method in (None, call["method"])
            and (not self.writes or (call["method"] != "GET" and call["service"] != "keystone"))
            and re.search(self.path, call["path"] + (f"?{call['query']}" if call["query"] else ""))
            and re.search(self.user_agent, call["user_agent"])
        )
        if not described or self.fired == self.times:
            return False
        if self.skip:
            self.skip -= 1
            return False
        self.fired += 1
        return True

    async def answer(self, request: Request, serve: Callable[[], Reply]) -> Reply | None:
        if self.action == "delay":
            await asyncio.sleep(self.seconds)
            return serve()
        if self.action == "hold":
            while self in request.state.faults:
                await asyncio.sleep(0.02)
            return serve()
        if self.action == "truncate":
            reply = serve()
            reply.truncated = True
            return reply
        if self.action == "endless":
            return _endless(request, serve)
        if self.applied:
            serve()
        if self.action == "hang":
            await asyncio.sleep(self.seconds)
        if self.action in ("hang", "drop"):
            return None
        if self.action == "redirect":
            return Reply(307, None, {"Location": self.location})
        if self.action == "html":
            title = f"{self.status} {HTTPStatus(self.status).phrase}"
            body = f"<html>\r\n<head><title>{title}</title></head>\r\n<body><h1>{title}</h1></body>\r\n</html>\r\n"
        elif self.action == "reply":
            body = self.body
        else:
            body = Refusal(self.status, self.message, self.kind).reply(request.service).body
        return Reply(self.status, body, dict(self.headers))


def _endless(request: Request, serve: Callable[[], Reply]) -> Reply:
    """Answers every page with the first record of the list under a new id, and a link to one more page."""
    request.query.pop("marker", None)
    reply = serve()
    key = next(key for key in reply.body if not key.endswith("_links"))
    marker = new_id()
    link = {"rel": "next", "href": f"{request.url}?{urlencode(request.query | {'marker': [marker]}, doseq=True)}"}
    return Reply(200, {key: [record | {"id": marker} for record in reply.body[key][:1]], f"{key}_links": [link]})
