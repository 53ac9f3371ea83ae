"""Keep a pickle's dicts and sets from taking far longer to fill than the pickle is long.

Python hashes a tuple by recursing without a limit, and visits an item once for each way to reach it. It compares a new
key with every other of the same hash, and a file can choose the hashes of numbers.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from tinytensor._serialization.errors import LoadError

DEEPEST_KEY = 100
FREE_STEPS, STEPS_PER_BYTE = 10_000_000, 256  # a step is about the work of hashing one item
PLAIN_INTS = range(-(1 << 60), 1 << 60)  # these are their own hashes


class KeyBudget:
    """`bytes_read` tells how much of the pickle has come. Objects are held, so that their ids are not used again."""

    def __init__(self, bytes_read: Callable[[], int]) -> None:
        self.bytes_read = bytes_read
        self.steps = 0
        self.measured: dict[int, tuple[int, int, object]] = {}
        self.hashes: dict[int, tuple[Counter[int], object]] = {}  # how often each has come, for each dict or set

    def spend(self, keys: Iterable[Any], target: object = None) -> None:
        """Call this before the keys go into `target`, or else into a new container."""
        hashes: Counter[int] | None = None
        for key in keys:
            steps = self.measure(key)[0]
            self.count(steps)
            if type(key) is not str and not (type(key) is int and key in PLAIN_INTS):
                if hashes is None:
                    hashes = Counter() if target is None else self.hashes.setdefault(id(target), (Counter(), target))[0]
                self.count(steps * hashes[digest := hash(key)])
                hashes[digest] += 1

    def count(self, steps: int) -> None:
        self.steps += steps
        if self.steps > FREE_STEPS and self.steps > FREE_STEPS + STEPS_PER_BYTE * self.bytes_read():
            raise LoadError("the keys in its pickle would take very long to hash, which needs weights_only=False")

    def measure(self, key: object) -> tuple[int, int]:
        """The most steps that it takes to hash or compare the key, and how deeply it is nested."""
        if type(key) is str or type(key) is bytes:
            return 1 + len(key) // 8, 0
        if not isinstance(key, tuple | frozenset):
            return 1 + (key.bit_length() // 32 if type(key) is int else 0), 0
        if id(key) not in self.measured:
            parts = [self.measure(item) for item in key]
            collisions = len(key) if isinstance(key, frozenset) else 1  # an item may meet every one of another set
            depth = 1 + max((depth for _, depth in parts), default=0)
            if depth > DEEPEST_KEY:
                raise LoadError("a key in its pickle is a very deep tuple, which needs weights_only=False")
            self.measured[id(key)] = 1 + collisions * sum(steps for steps, _ in parts), depth, key
        return self.measured[id(key)][:2]
