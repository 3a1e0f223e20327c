"""Takes each call to its service, by way of the request log, the latency and the injected faults."""

import asyncio
import json
import time
import traceback
from urllib.parse import parse_qs

from . import barbican, control, journal, keystone, neutron, nova, octavia
from .server import Message, Reply
from .state import PREFIXES, Json, State, new_id
from .web import Refusal, Request

_SERVICES = {prefix: service for service, prefix in PREFIXES.items()}
_ROUTES = {
    "keystone": keystone.routes,
    "nova": nova.routes,
    "neutron": neutron.routes,
    "octavia": octavia.routes,
    "barbican": barbican.routes,
    "control": control.routes,
}


class Gateway:
    def __init__(self, state: State) -> None:
        self._state = state

    async def answer(self, message: Message) -> Reply | None:
        state = self._state
        path, _, query = message.target.partition("?")
        prefix, _, rest = path[1:].partition("/")
        if not (service := _SERVICES.get(prefix)):
            return Reply(404, "<html><body><h1>404 Not Found</h1></body></html>")
        request = Request(state, service, f"/{rest}", parse_qs(query, keep_blank_values=True), message.headers)
        if service == "control":
            return _serve(request, message, {})

        call: Json = {
            "time": time.time(),
            "service": service,
            "method": message.method,
            "path": request.path,
            "query": query,
            "status": 0,
            "user_agent": message.headers.get("user-agent", ""),
            "request_id": f"req-{new_id()}",
            "applied": False,
            "answered": None,
        }
        if token := state.tokens.get(message.headers.get("x-auth-token", "")):
            call["project_id"] = token.project_id
        if message.body and service in ("nova", "neutron", "octavia"):
            call["_body"] = message.body
        is_write = message.method != "GET" and service != "keystone"
        if latency := state.behaviour.latency + is_write * state.behaviour.write_latency:
            await asyncio.sleep(latency)
        state.requests.append(call)
        reply: Reply | None
        if fault := next((fault for fault in state.faults if fault.claims(call)), None):
            call["fault"] = fault.action
            reply = await fault.answer(request, lambda: _serve(request, message, call))
        else:
            reply = _serve(request, message, call)
        call["answered"] = time.time()
        if reply:
            call["status"] = reply.status
            if not isinstance(reply.body, str):
                reply.headers["X-Openstack-Request-Id"] = call["request_id"]
        return reply


def _serve(request: Request, message: Message, call: Json) -> Reply:
    token = request.state.tokens.get(message.headers.get("x-auth-token", ""))
    request.known_token = token if token and token.expires > time.time() else None
    try:
        request.body = json.loads(message.body) if message.body else None
    except ValueError:
        return Refusal(400, "Malformed request body").reply(request.service)
    try:
        reply = _ROUTES[request.service].dispatch(message.method, request)
    except Refusal as refusal:
        call["refusal"] = refusal.message
        return refusal.reply(request.service)
    except Exception as error:
        traceback.print_exc()
        call["refusal"] = f"The simulator failed: {error!r}"
        return Refusal(500, call["refusal"]).reply(request.service)
    finally:
        # A refused create can leave a port behind.
        if message.method != "GET":
            journal.note(request.state, call.get("request_id"))
    call["applied"] = reply.status < 300
    return reply
