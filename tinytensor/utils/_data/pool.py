"""A loader's worker processes, as the caller sees them."""

from __future__ import annotations

import multiprocessing
import socket
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.util import Finalize
from time import monotonic
from typing import Any, NamedTuple

import tinytensor as tt
from tinytensor.utils._data.channel import decode, encode, new_channel, receive, send
from tinytensor.utils._data.reading import Reader, WorkerInfo, cut_short
from tinytensor.utils._data.worker import BATCH, END, FAILURE, RESTART, work

_PATIENCE = 5  # seconds for a worker to finish its sample, as in PyTorch


class _Worker(NamedTuple):
    process: Any
    channel: socket.socket


def _stop(workers: list[_Worker]) -> None:
    """No signal is sent but SIGKILL, for which no handler runs, and that only to a worker that seems stuck."""
    deadline = monotonic() + _PATIENCE
    try:
        for worker in workers:
            with suppress(OSError):
                worker.channel.shutdown(socket.SHUT_RDWR)  # closing would not do: forked processes hold this end too
        for worker in workers:
            worker.process.join(max(deadline - monotonic(), 0))
    finally:
        for worker in workers:
            worker.process.kill()
            worker.process.join()
            worker.channel.close()


class Pool:
    def __init__(self, loader: Any, reader: Reader, seed: int) -> None:
        self.workers: list[_Worker] = []
        self.waiting: deque[_Worker] = deque()  # for each request that has no answer yet, its worker
        self.fault: str | None = None  # why the pass cannot go on
        self.timeout, self.in_order = loader.timeout or None, loader.in_order
        self.prefetch = loader.prefetch_factor or 2
        # With a priority, it runs at exit before `multiprocessing` sends SIGTERM to the workers.
        self.close = Finalize(self, _stop, (self.workers,), exitpriority=0)
        context = loader.multiprocessing_context or multiprocessing.get_context()
        for i in range(loader.num_workers):
            ours, theirs = new_channel()
            with theirs:
                info = WorkerInfo(i, loader.num_workers, seed + i, reader.dataset)
                arguments = theirs, reader, info, loader.worker_init_fn, tt.default_generator.algorithm
                process = context.Process(target=work, args=arguments, daemon=True)
                try:
                    process.start()
                except BaseException:
                    ours.close()
                    raise
            self.workers.append(_Worker(process, ours))

    def start(self, requests: Iterator[Any]) -> None:
        """Begin a pass, and drop what is left of the last."""
        self.requests: Iterator[Any] = iter(())
        self.fault = "a failed start"
        while self.waiting:
            self._reply(self._ready())
        self.requests = requests
        for worker in self.workers:
            self._send(worker, RESTART, None)
        for worker in self.workers * self.prefetch:
            self._ask(worker)
        self.fault = None

    def _send(self, worker: _Worker, kind: int, indices: Any) -> None:
        message = encode((kind, indices))
        with suppress(ConnectionError):  # its death is reported when its turn comes
            send(worker.channel, message)

    def _ask(self, worker: _Worker) -> None:
        try:
            indices = next(self.requests)
        except StopIteration:
            return
        self._send(worker, BATCH, indices)
        self.waiting.append(worker)

    def _ready(self) -> _Worker:
        """The worker whose answer comes next. This changes nothing, so the pass can go on after an interruption."""
        candidates = [self.waiting[0]] if self.in_order else self.waiting
        owners = {source: worker for worker in candidates for source in (worker.channel, worker.process.sentinel)}
        ready = wait(owners, self.timeout)
        if not ready:
            raise RuntimeError(f"DataLoader timed out after {self.timeout} seconds")
        return owners[ready[0]]

    def _reply(self, worker: _Worker) -> tuple[int, Any]:
        parts = None
        with suppress(EOFError, ConnectionError):
            if wait([worker.channel], 0):
                parts = receive(worker.channel)
        if parts is None:
            worker.process.join(_PATIENCE)
            raise RuntimeError(f"DataLoader worker {self.workers.index(worker)} exited unexpectedly, "
                               f"with code {worker.process.exitcode}")
        self.waiting.remove(worker)
        kind, value = decode(parts)
        if kind != END:
            self._ask(worker)
        return kind, value

    def next_batch(self) -> Any:
        if self.fault:
            raise cut_short(self.fault)
        while self.waiting:
            worker = self._ready()
            try:
                kind, value = self._reply(worker)
            except BaseException as error:  # a batch is lost, or half read
                self.fault = repr(error)
                self.close()
                raise
            if kind == FAILURE:
                try:
                    raise value
                finally:
                    del value  # a cycle through its traceback would keep the workers alive
            if kind == BATCH:
                return value
        raise StopIteration
