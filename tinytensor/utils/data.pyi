# Written by `python -m tools.describe`.

from collections.abc import Iterable
from typing import Any

__all__ = [
    "default_collate"
]


def default_collate(batch: Iterable[object]) -> Any:
    """`collate` by PyTorch's name, which ignores keys that the first sample lacks.

    >>> tt.utils.data.default_collate([(1, True), (2, False)])
    [tensor([1, 2]), tensor([ True, False])]
    """
