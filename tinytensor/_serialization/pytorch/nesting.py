"""Pickle what is nested too deeply for the pickler in Python, which takes more of the stack than the one in C."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

DEEPEST = 100_000  # a `__reduce__` can make new objects for ever


class DeepPickler(pickle._Pickler):
    """Does not recurse. From its first part on, the steps of saving an object are only noted, and taken afterwards."""

    get: Any
    memo: Any

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.noted: list[Callable[[], object]] = []
        self.is_running = False
        self.write_now: Callable[[bytes], object] = vars(self)["write"]
        self.write = partial(self.in_turn, self.write_now)

    def in_turn(self, step: Callable[[Any], object], argument: object) -> None:
        if self.noted:
            self.noted.append(partial(step, argument))
        else:
            step(argument)

    def memoize(self, obj: object) -> None:
        self.in_turn(self.memoize_now, obj)

    def memoize_now(self, obj: object) -> None:
        if id(obj) in self.memo:  # one of its parts led back to it, so it has been made already
            self.write_now(pickle.POP + self.get(self.memo[id(obj)][0]))
        else:
            super().memoize(obj)  # type: ignore[misc]

    def save(self, obj: object, save_persistent_id: bool = True) -> None:
        self.noted.append(partial(super().save, obj, save_persistent_id))  # type: ignore[misc]
        if not self.is_running:
            self.is_running = True
            self.run()
            self.is_running = False

    def run(self) -> None:
        levels: list[Iterator[Callable[[], object]]] = []
        while self.noted or levels:
            if self.noted:
                levels.append(iter(self.noted))
                self.noted = []
            if len(levels) > DEEPEST:
                raise RecursionError(f"save: the object is nested more than {DEEPEST} deep")
            if step := next(levels[-1], None):
                step()
            else:
                levels.pop()
