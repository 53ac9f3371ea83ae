"""What runs in a loader's worker process. It answers its requests in order, and ends when its socket is shut."""

from __future__ import annotations

import multiprocessing
import pickle
import random
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from queue import SimpleQueue
from threading import Thread
from typing import Any, Literal

import numpy as np

import tinytensor as tt
from tinytensor.utils._data.channel import decode, encode, receive, send
from tinytensor.utils._data.reading import Reader, WorkerInfo, set_worker_info, stopping

Algorithm = Literal["sfc64", "mt19937"]

BATCH, FAILURE, END, RESTART = range(4)  # the first item of a message


def _leave_signals_to_the_caller() -> None:
    """A forked process has the program's handlers, and the socket by which a signal wakes its event loop."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _seed(info: WorkerInfo, algorithm: Algorithm) -> None:
    if "torch" in sys.modules:  # a dataset may draw from PyTorch itself
        sys.modules["torch"].manual_seed(info.seed)
    tt.set_rng_state(tt.Generator(algorithm=algorithm).manual_seed(info.seed).get_state())
    random.seed(info.seed)
    if algorithm == "mt19937":  # as PyTorch does
        high, low = divmod(info.seed - info.id, 2**32)
        np.random.seed(np.random.SeedSequence([info.id, low, high, 0]).generate_state(4))
    else:
        np.random.seed(info.seed % 2**32)


def _copy_of(error: Exception) -> Any:
    """An error that survives pickling: the same, or else one of its type, or else a RuntimeError."""
    with suppress(Exception):
        return pickle.loads(pickle.dumps(error))
    with suppress(Exception):
        return pickle.loads(pickle.dumps(type(error)(str(error))))
    return RuntimeError(f"{type(error).__name__}: {error}")


def _failure(error: Exception, worker: int) -> list[Any]:
    copy = _copy_of(error)
    copy.add_note(f"in DataLoader worker {worker}:\n{''.join(traceback.format_exception(error)).rstrip()}")
    return encode((FAILURE, copy))


def _answer(reader: Reader, indices: Any, worker: int) -> list[Any]:
    try:
        return encode((BATCH, reader.read(indices)))
    except StopIteration:
        return encode((END, None))
    except Exception as error:
        return _failure(error, worker)


def _take_requests(channel: socket.socket, requests: SimpleQueue[list[memoryview]]) -> None:
    """A thread does this, so that the worker learns of its dismissal ahead of the requests that are waiting."""
    caller: Any = multiprocessing.parent_process()
    try:
        with suppress(EOFError, OSError):
            while caller.sentinel not in wait([channel, caller.sentinel]):
                requests.put(receive(channel))
    finally:
        stopping.set()
        requests.put([])


def _send_replies(channel: socket.socket, replies: SimpleQueue[list[Any]]) -> None:
    """A thread does this, so that the next batch is read while the caller is busy."""
    with suppress(OSError):
        while True:
            send(channel, replies.get())


def work(
    channel: socket.socket, reader: Reader, info: WorkerInfo, prepare: Callable[[int], object] | None,
    algorithm: Algorithm,
) -> None:
    _leave_signals_to_the_caller()
    channel.setblocking(True)  # a spawned process has made the socket anew
    set_worker_info(info)
    tt.set_num_threads(1)
    _seed(info, algorithm)
    failure = None
    try:
        if prepare is not None:
            prepare(info.id)
    except Exception as error:
        failure = _failure(error, info.id)
    requests: SimpleQueue[list[memoryview]] = SimpleQueue()
    replies: SimpleQueue[list[Any]] = SimpleQueue()
    Thread(target=_take_requests, args=(channel, requests), daemon=True).start()
    Thread(target=_send_replies, args=(channel, replies), daemon=True).start()
    try:
        while (request := requests.get()) and not stopping.is_set():
            kind, indices = decode(request)
            if kind == RESTART:
                reader.stream = None
            else:
                replies.put(failure or _answer(reader, indices, info.id))
    finally:
        reader.stream = None  # so that a generator closes its files
