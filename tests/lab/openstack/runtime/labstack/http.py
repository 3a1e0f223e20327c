"""Serves a WSGI application on loopback and keeps its access log."""

import json
import threading
import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from cheroot import wsgi


def serve(name: str, application: WSGIApplication, port: int) -> None:
    # Keystone's middleware keeps the caller's token on an object that all threads share.
    threads = 1 if name == "keystone" else 48
    server = wsgi.Server(
        ("127.0.0.1", port), _logged(name, application), numthreads=threads, request_queue_size=512, timeout=120
    )
    server.keep_alive_conn_limit = 500
    server.prepare()
    threading.Thread(target=server.serve, daemon=True).start()


def _logged(name: str, application: WSGIApplication) -> WSGIApplication:
    log = open(f"log/{name}.access.jsonl", "ab", buffering=0)  # noqa: SIM115 (open as long as the process lives)

    def logged(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began = time.time()
        request = {"time": round(began, 3), "method": environ["REQUEST_METHOD"], "path": environ["REQUEST_URI"]}
        client = environ.get("HTTP_USER_AGENT", "")

        def start(status: str, *rest: Any) -> Any:
            result = {"status": int(status[:3]), "ms": round((time.time() - began) * 1000), "user_agent": client}
            log.write(json.dumps(request | result).encode() + b"\n")
            return start_response(status, *rest)

        return application(environ, start)

    return logged
