"""Just enough Bolt to tell whether the server works. The driver belongs to the layer above."""

import re
import socket
import struct
from typing import BinaryIO

from cleargraph.server.control import LOOPBACK

_VERSION = b"\x00\x00\x00\x05"  # 5.0, the last in which HELLO carries the credentials
_HANDSHAKE = b"\x60\x60\xb0\x17" + _VERSION + bytes(12)
_HELLO, _GOODBYE, _RUN, _FAILURE = 0x01, 0x02, 0x10, 0x7F
_GREETING_SECONDS = 1
_QUERY_SECONDS = 60


def greets(port: int) -> bool:
    """Whether the port still takes clients. Sends no secret."""
    try:
        with socket.create_connection((LOOPBACK, port), _GREETING_SECONDS) as connection:
            connection.sendall(_HANDSHAKE)
            return bool(connection.recv(len(_VERSION)))
    except TimeoutError:
        # Busy, or collecting garbage. A server that is going away closes the connection.
        return True
    except OSError:
        return False


def query_failure(port: int, password: str) -> str | None:
    """Log in and run a query; Neo4j's status code if either fails. Only for a port known to be ours."""
    login = {"user_agent": "cleargraph", "scheme": "basic", "principal": "neo4j", "credentials": password}
    with (
        socket.create_connection((LOOPBACK, port), _QUERY_SECONDS) as connection,
        connection.makefile("rb") as replies,
    ):
        connection.sendall(_HANDSHAKE)
        _take(replies, len(_VERSION))
        for request in (_message(_HELLO, login), _message(_RUN, "RETURN 1", {}, {})):
            connection.sendall(request)
            reply = _reply(replies)
            if reply[1] == _FAILURE:
                code = re.search(rb"Neo(\.[A-Za-z]+){3}", reply)
                return code[0].decode() if code else repr(reply)
        connection.sendall(_message(_GOODBYE))
    return None


def _message(tag: int, *fields: str | dict[str, str]) -> bytes:
    body = bytes([0xB0 + len(fields), tag]) + b"".join(map(_pack, fields))
    return struct.pack(">H", len(body)) + body + bytes(2)


def _pack(value: str | dict[str, str]) -> bytes:
    if isinstance(value, dict):
        return bytes([0xA0 + len(value)]) + b"".join(_pack(part) for pair in value.items() for part in pair)
    return struct.pack(">BH", 0xD1, len(value.encode())) + value.encode()


def _reply(stream: BinaryIO) -> bytes:
    body = b""
    # An empty chunk ends a message; before one has begun, it is a keep-alive.
    while (size := int.from_bytes(_take(stream, 2))) or not body:
        body += _take(stream, size)
    return body


def _take(stream: BinaryIO, size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise ConnectionResetError
    return data
