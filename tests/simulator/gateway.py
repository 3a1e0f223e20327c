"""Takes each call to its service, by way of the request log, the latency and the injected faults."""

import asyncio
import heapq
import json
import time
import traceback
from urllib.parse import parse_qs

from . import access_rules, barbican, control, journal, keystone, neutron, nova, octavia
from .faults import is_write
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
        state, target = self._region_of(message.target)
        path, _, query = target.partition("?")
        prefix, _, rest = path[1:].partition("/")
        service = _SERVICES.get(prefix)
        if not service:
            return Reply(404, "<html><body><h1>404 Not Found</h1></body></html>")
        request = Request(state, service, f"/{rest}", parse_qs(query, keep_blank_values=True), message.headers)
        if service == "control":
            return _serve(request, message, {})

        call = _log_entry(request, message, query)
        await _add_latency(state, call)
        state.requests.append(call)
        reply = await _serve_or_fail(request, message, call)
        call["answered"] = time.time()
        if reply:
            call["status"] = reply.status
            is_proxys_page = isinstance(reply.body, str)
            if not is_proxys_page:
                reply.headers["X-Openstack-Request-Id"] = call["request_id"]
        return reply

    def _region_of(self, target: str) -> tuple[State, str]:
        """Also the rest of the target."""
        for name, region in self._state.further_regions.items():
            if target.startswith(f"/regions/{name}/"):
                return region, target.removeprefix(f"/regions/{name}")
        return self._state, target


async def _add_latency(state: State, call: Json) -> None:
    latency = state.behaviour.latency
    if is_write(call):
        latency += state.behaviour.write_latency
    if latency:
        await asyncio.sleep(_wait_for_a_worker(state, call["service"], latency) + latency)


def _wait_for_a_worker(state: State, service: str, latency: float) -> float:
    """Books the service's first free worker for this long, and returns the seconds until it is free."""
    workers = state.behaviour.workers
    if workers is None:
        return 0
    now = time.monotonic()
    free_at = state.workers_free_at[service]
    begins = max(now, heapq.heappop(free_at)) if len(free_at) >= workers else now
    heapq.heappush(free_at, begins + latency)
    return begins - now


async def _serve_or_fail(request: Request, message: Message, call: Json) -> Reply | None:
    for fault in request.state.faults:
        if fault.fires_on(call):
            call["fault"] = fault.action
            reply: Reply | None = await fault.answer(request, lambda: _serve(request, message, call))
            return reply
    return _serve(request, message, call)


def _log_entry(request: Request, message: Message, query: str) -> Json:
    """As `GET /requests` shows a call that has not been answered yet."""
    call: Json = {
        "time": time.time(),
        "service": request.service,
        "method": message.method,
        "path": request.path,
        "query": query,
        "status": 0,
        "user_agent": message.headers.get("user-agent", ""),
        "request_id": f"req-{new_id()}",
        "applied": False,
        "answered": None,
    }
    token = request.state.tokens.get(message.headers.get("x-auth-token", ""))
    if token:
        call["project_id"] = token.project_id
    if message.body and request.service in ("nova", "neutron", "octavia"):
        call["_body"] = message.body
    return call


def _serve(request: Request, message: Message, call: Json) -> Reply:
    """Runs the handler, and notes the outcome in `call` and in the journal."""
    token = request.state.tokens.get(message.headers.get("x-auth-token", ""))
    if (
        token
        and token.expires > time.time()
        and access_rules.allow(token, request.service, message.method, request.path)
    ):
        request.known_token = token
    limit = request.state.behaviour.max_body_size
    if request.service == "octavia" and limit is not None and len(message.body) > limit:
        # The middleware answers, in a format of its own.
        call["refusal"] = f"Request is too large. Larger than {limit}"
        return Reply(413, {"code": "413 Request Entity Too Large", "title": "Too Large", "message": call["refusal"]})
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
