"""HTTP/1.1 on one thread, so no handler needs a lock, with the control over the socket that faults need."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import orjson

_LONGEST_HEAD = 64 * 1024


@dataclass
class Message:
    method: str
    target: str
    headers: dict[str, str]
    body: bytes


@dataclass
class Reply:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)
    truncated: bool = False


# No reply closes the connection.
Answer = Callable[[Message], Awaitable[Reply | None]]


async def start(listener: socket.socket, answer: Answer) -> asyncio.Server:
    async def converse(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            while reply := await answer(await _read(reader)):
                writer.write(_encode(reply))
                await writer.drain()
                if reply.truncated:
                    break
        except (asyncio.IncompleteReadError, asyncio.LimitOverrunError, ConnectionError, _NotHttp):
            pass
        finally:
            writer.close()

    return await asyncio.start_server(converse, sock=listener, limit=_LONGEST_HEAD, backlog=1024)


class _NotHttp(Exception):
    pass


async def _read(reader: asyncio.StreamReader) -> Message:
    first, *lines = (await reader.readuntil(b"\r\n\r\n"))[:-4].decode("latin-1").split("\r\n")
    headers = {name.lower(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    try:
        method, target, _ = first.split(" ")
        if headers.get("transfer-encoding") == "chunked":
            return Message(method, target, headers, await _read_chunks(reader))
        return Message(method, target, headers, await reader.readexactly(int(headers.get("content-length", 0))))
    except ValueError as error:
        raise _NotHttp from error


async def _read_chunks(reader: asyncio.StreamReader) -> bytes:
    body = b""
    while size := int(await reader.readline(), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readline()
    return body


def _encode(reply: Reply) -> bytes:
    if reply.body is None:
        body, headers = b"", {}
    elif isinstance(reply.body, str):
        body, headers = reply.body.encode(), {"Content-Type": "text/html"}
    else:
        body, headers = orjson.dumps(reply.body), {"Content-Type": "application/json"}
    if reply.status != HTTPStatus.NO_CONTENT:
        headers["Content-Length"] = str(len(body))
    lines = [f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}"]
    lines += [f"{name}: {value}" for name, value in (headers | reply.headers).items()]
    return "\r\n".join([*lines, "", ""]).encode("latin-1") + (body[: len(body) // 2] if reply.truncated else body)
