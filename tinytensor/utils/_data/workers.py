"""A loader's worker processes. Each answers its requests in order, so the batches need no sorting."""

from __future__ import annotations

import multiprocessing
import pickle
import random
import signal
import socket
import sys
import threading
import traceback
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor.utils._data.channel import encode, new_channel, receive, send
from tinytensor.utils._data.reading import Reader, WorkerInfo, set_worker_info
from tinytensor.utils._data.samplers import take

BATCH, FAILURE, END, RESTART, STOP = range(5)  # the first item of a message
_PATIENCE = 5  # seconds for a worker to end by itself


def _portable(error: Exception, worker: int) -> Exception:
    note = f"in DataLoader worker {worker}:\n{''.join(traceback.format_exception(error)).rstrip()}"
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note(note)
    return copy


def _send_replies(channel: socket.socket, replies: SimpleQueue[list[Any]]) -> None:
    """A thread of its own does this, so that the next batch is read while the caller is busy."""
    with suppress(OSError):
        while True:
            send(channel, replies.get())


def _answer(reader: Reader, indices: Any, failure: Exception | None, worker: int) -> list[Any]:
    try:
        if failure is not None:
            raise failure
        # The dataset may reuse its memory for the next batch, while this one is still being sent.
        return [part if type(part) is bytes else tt.frombuffer(part, dtype=tt.uint8).clone()
                for part in encode((BATCH, reader.read(indices)))]
    except Exception as error:
        is_end = isinstance(error, StopIteration) and reader.is_stream
        return encode((END, None) if is_end else (FAILURE, _portable(error, worker)))


def _work(channel: socket.socket, reader: Reader, info: WorkerInfo, prepare: Callable[[int], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller gets Ctrl-C too, and stops its workers
    channel.setblocking(True)  # a spawned process has made the socket anew
    set_worker_info(info)
    tt.set_num_threads(1)
    tt.manual_seed(info.seed)
    random.seed(info.seed)
    if "numpy" in sys.modules:  # it loads `random` on first use, which in a spawned process may be yet to come
        sys.modules["numpy"].random.seed(info.seed % 2**32)
    failure, parent = None, multiprocessing.parent_process()
    try:
        if prepare is not None:
            prepare(info.id)
    except Exception as error:
        failure = error
    replies: SimpleQueue[list[Any]] = SimpleQueue()
    threading.Thread(target=_send_replies, args=(channel, replies), daemon=True).start()
    with suppress(EOFError, OSError):
        while parent and channel in wait([channel, parent.sentinel]) and (request := receive(channel))[0] != STOP:
            if request[0] == RESTART:
                reader.restart()
            else:
                replies.put(_answer(reader, request[1], failure, info.id))


class _Worker(NamedTuple):
    process: Any
    channel: socket.socket


def _stop(workers: list[_Worker], waiting: deque[_Worker], owner: object) -> None:
    if owner is not multiprocessing.current_process():  # a forked child has a copy of the pool
        return
    for worker in workers:
        with suppress(OSError):
            worker.process.terminate() if worker in waiting else send(worker.channel, encode((STOP, None)))
    for worker in workers:
        worker.process.join(_PATIENCE)
        worker.process.kill()
        worker.process.join()
        worker.channel.close()


class Pool:
    def __init__(self, loader: Any, reader: Reader, seed: int) -> None:
        self.workers: list[_Worker] = []
        self.waiting: deque[_Worker] = deque()  # for each request that has no answer yet, its worker
        self.timeout, self.prefetch = loader.timeout or None, loader.prefetch_factor
        self.close = weakref.finalize(self, _stop, self.workers, self.waiting, multiprocessing.current_process())
        given = loader.multiprocessing_context
        context: Any = multiprocessing.get_context(given) if isinstance(given, str | None) else given
        for i in range(loader.num_workers):
            ours, theirs = new_channel()
            with theirs:
                info = WorkerInfo(i, loader.num_workers, seed + i, reader.dataset)
                process = context.Process(target=_work, args=(theirs, reader, info, loader.worker_init_fn), daemon=True)
                try:
                    process.start()
                except BaseException:
                    ours.close()
                    raise
            self.workers.append(_Worker(process, ours))

    def start(self, requests: Iterator[Any]) -> None:
        """Begin a pass, and drop what is left of the last."""
        while self.waiting:
            self._reply()
        self.requests = requests
        for worker in self.workers:
            send(worker.channel, encode((RESTART, None)))
        for worker in self.workers * self.prefetch:
            self._ask(worker)

    def _ask(self, worker: _Worker) -> None:
        for indices in take(self.requests, 1):
            message = encode((BATCH, indices))
            self.waiting.append(worker)
            with suppress(ConnectionError):  # its death is reported when its turn comes
                send(worker.channel, message)

    def _reply(self) -> tuple[_Worker, int, Any]:
        worker = self.waiting[0]
        try:
            if not (ready := wait([worker.channel, worker.process.sentinel], self.timeout)):
                raise RuntimeError(f"the DataLoader timed out after {self.timeout} seconds")
            with suppress(EOFError, ConnectionError):
                if worker.channel in ready:
                    kind, value = receive(worker.channel)
                    return self.waiting.popleft(), kind, value
            worker.process.join(_PATIENCE)
            raise RuntimeError(f"DataLoader worker {self.workers.index(worker)} exited unexpectedly, "
                               f"with code {worker.process.exitcode}")
        except BaseException:  # a message may be half read
            self.close()
            self.waiting.clear()
            raise

    def next_batch(self) -> Any:
        while self.waiting:
            worker, kind, value = self._reply()
            if kind != END:
                self._ask(worker)
                if kind == FAILURE:
                    raise value
                return value
        raise StopIteration
