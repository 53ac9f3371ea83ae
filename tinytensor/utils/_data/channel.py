"""Objects over a socket. A tensor's bytes go from its own memory straight into that of the new tensor."""

from __future__ import annotations

import io
import pickle
import socket
import struct
from typing import Any

import numpy as np

import tinytensor as tt

_LARGE = 1 << 16  # smaller buffers stay inside the pickle
_SOCKET_BYTES = 4 << 20
_NO_SIGPIPE = getattr(socket, "MSG_NOSIGNAL", 0)  # Windows has no such signal


def new_channel() -> tuple[socket.socket, socket.socket]:
    """The caller's end, and the worker's."""
    ours, theirs = socket.socketpair()
    if ours.family in (socket.AF_INET, socket.AF_INET6):  # as on Windows
        # Before Python 3.11.10, the pair is made of whoever connects first, and what comes over it is unpickled.
        if ours.getpeername() != theirs.getsockname() or theirs.getpeername() != ours.getsockname():
            ours.close()
            theirs.close()
            raise ConnectionError("DataLoader: another process connected to the socket that was meant for a worker")
        for end in ours, theirs:
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # TCP would hold small messages back
    theirs.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SOCKET_BYTES)
    for end in ours, theirs:
        end.setblocking(True)  # whatever `setdefaulttimeout` says
    return ours, theirs


def _writable(argument: object) -> object:
    if isinstance(argument, pickle.PickleBuffer) and argument.raw().readonly:
        return pickle.PickleBuffer(bytearray(argument.raw()))
    return argument


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """What arrives is the receiver's own, though pickle would keep a read-only array read-only."""
        if type(value) not in (tt.Tensor, np.ndarray):
            return NotImplemented
        rebuild, arguments, *rest = value.__reduce_ex__(5)
        return rebuild, tuple(map(_writable, arguments)), *rest


def encode(value: object) -> list[Any]:
    """The parts of a message: the number of the others, their lengths, the pickle, and its buffers."""
    buffers: list[tt.Tensor] = []

    def keeps_inside(buffer: pickle.PickleBuffer) -> bool:
        if buffer.raw().nbytes < _LARGE:
            return True
        # A dataset may reuse its memory for the next batch, while this one is still being sent.
        buffers.append(tt.frombuffer(buffer.raw(), dtype=tt.uint8).clone())
        return False

    pickled = io.BytesIO()
    _Pickler(pickled, 5, buffer_callback=keeps_inside).dump(value)
    lengths = [pickled.tell(), *map(len, buffers)]
    return [struct.pack(f"{len(lengths) + 1}q", len(lengths), *lengths) + pickled.getvalue(), *buffers]


def decode(parts: list[memoryview]) -> Any:
    return pickle.loads(parts[0], buffers=parts[1:])


def send(channel: socket.socket, parts: list[Any]) -> None:
    for part in parts:
        channel.sendall(part, _NO_SIGPIPE)


def _read(channel: socket.socket, nbytes: int) -> memoryview:
    whole = rest = memoryview(tt.UntypedStorage(nbytes))
    while rest:
        count = channel.recv_into(rest)
        if count == 0:
            raise EOFError
        rest = rest[count:]
    return whole


def receive(channel: socket.socket) -> list[memoryview]:
    """The pickle and its buffers, for `decode`."""
    count = _read(channel, 8).cast("q")[0]
    return [_read(channel, length) for length in _read(channel, 8 * count).cast("q")]
