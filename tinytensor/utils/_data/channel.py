"""Objects over a socket. A tensor's bytes go from its own memory straight into that of the new tensor."""

from __future__ import annotations

import pickle
import struct
from socket import AF_INET, AF_INET6, IPPROTO_TCP, SO_SNDBUF, SOL_SOCKET, TCP_NODELAY, socket, socketpair
from typing import Any

import tinytensor as tt

_LARGE = 1 << 16  # smaller buffers stay inside the pickle
_SOCKET_BYTES = 4 << 20


def new_channel() -> tuple[socket, socket]:
    """The caller's end, and the worker's."""
    ours, theirs = socketpair()
    theirs.setsockopt(SOL_SOCKET, SO_SNDBUF, _SOCKET_BYTES)
    for end in ours, theirs:
        end.setblocking(True)  # whatever `setdefaulttimeout` says
        if end.family in (AF_INET, AF_INET6):  # as on Windows, where TCP would hold small messages back
            end.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
    return ours, theirs


def encode(value: object) -> list[Any]:
    """The parts of a message: the number of the others, their lengths, the pickle, and its buffers."""
    buffers: list[memoryview] = []

    def keeps_inside(buffer: pickle.PickleBuffer) -> bool:
        if is_large := buffer.raw().nbytes >= _LARGE:
            buffers.append(buffer.raw())
        return not is_large

    pickled = pickle.dumps(value, 5, buffer_callback=keeps_inside)
    lengths = [len(pickled), *map(len, buffers)]
    return [struct.pack(f"{len(lengths) + 1}q", len(lengths), *lengths) + pickled, *buffers]


def send(channel: socket, parts: list[Any]) -> None:
    for part in parts:
        channel.sendall(part)


def _read(channel: socket, nbytes: int) -> memoryview:
    whole = rest = memoryview(tt.UntypedStorage(nbytes))
    while rest:
        if not (count := channel.recv_into(rest)):
            raise EOFError
        rest = rest[count:]
    return whole


def receive(channel: socket) -> Any:
    lengths = _read(channel, 8 * _read(channel, 8).cast("q")[0]).cast("q")
    pickled, *buffers = [_read(channel, length) for length in lengths]
    return pickle.loads(pickled, buffers=buffers)
