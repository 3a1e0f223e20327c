"""Starts a simulator on loopback and prints where it listens."""

import argparse
import asyncio
import gc
import json
import socket
from contextlib import suppress

from . import seed, server
from .gateway import Gateway
from .state import REGION, State


async def serve(port: int, region: str, public_cidr: str) -> None:
    listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    _, bound_port = listener.getsockname()
    state = State(f"http://127.0.0.1:{bound_port}", region)
    seed.populate(state, public_cidr)
    running = await server.start(listener, Gateway(state).answer)
    print(json.dumps({"auth_url": state.url("keystone") + "/v3", "control_url": state.url("control")}), flush=True)
    await running.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m simulator", description=__doc__)
    parser.add_argument("--port", type=int, default=0, help="0, the default, picks a free one")
    parser.add_argument("--region", default=REGION, help="the name of the first region")
    parser.add_argument("--public-cidr", default=seed.PUBLIC_CIDR, help="the range of its floating IPs")
    options = parser.parse_args()
    # Records hold no cycles, and full collections over a large cloud would show up as latency.
    gc.set_threshold(50_000, 50, 100)
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(options.port, options.region, options.public_cidr))


main()
