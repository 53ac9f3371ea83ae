"""`torch.__version__`, which is text that compares as a version does (PEP 440)."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable
from math import inf
from typing import Any

_VERSION = re.compile(r"""
    v? (?: (?P<epoch>\d+) ! )? (?P<release> \d+ (?: \.\d+ )* )
    (?: [-_.]? (?P<phase> alpha | a | beta | b | preview | pre | c | rc ) [-_.]? (?P<pre>\d*) )?
    (?: (?: -(?=\d) | [-_.]? (?: post | rev | r ) [-_.]? ) (?P<post>\d*) )?
    (?: [-_.]? dev [-_.]? (?P<dev>\d*) )?
    (?: \+ (?P<local> [a-z\d]+ (?: [-_.] [a-z\d]+ )* ) )?
""", re.VERBOSE | re.ASCII)
_PHASES = {"a": 0, "alpha": 0, "b": 1, "beta": 1, "c": 2, "pre": 2, "preview": 2, "rc": 2}


def _sort_key(version: object) -> tuple[Any, ...] | None:
    """None for what is neither a version nor a sequence of its parts."""
    if not isinstance(version, Iterable):
        return None
    text = version if isinstance(version, str) else ".".join(map(str, version))
    found = _VERSION.fullmatch(text.strip().lower())
    if found is None:
        return None
    release = [int(part) for part in found["release"].split(".")]
    while release and release[-1] == 0:
        release.pop()
    post = -inf if found["post"] is None else int(found["post"] or 0)
    dev = inf if found["dev"] is None else int(found["dev"] or 0)
    if found["phase"]:
        pre: tuple[float, ...] = _PHASES[found["phase"]], int(found["pre"] or 0)
    elif found["dev"] is not None and found["post"] is None:
        pre = (-inf,)  # 1.0.dev1 comes before 1.0a1
    else:
        pre = (inf,)
    parts = re.split(r"[-_.]", found["local"]) if found["local"] else []
    local = [(int(part), "") if part.isdigit() else (-1, part) for part in parts]
    return int(found["epoch"] or 0), release, pre, post, dev, local


class TorchVersion(str):
    __module__, __qualname__ = "tinytensor.compat", "_TorchVersion"  # for a pickle, which may be made without a `torch`
    __hash__ = str.__hash__

    def _compare(self, other: object, compare: Callable[[Any, Any], bool]) -> bool:
        ours, theirs = _sort_key(self), _sort_key(other)
        if ours is None or theirs is None:
            return compare(str(self), str(other) if isinstance(other, str) else other)
        return compare(ours, theirs)

    def __eq__(self, other: object) -> bool:
        return self._compare(other, operator.eq)

    def __lt__(self, other: object) -> bool:
        return self._compare(other, operator.lt)

    def __le__(self, other: object) -> bool:
        return self._compare(other, operator.le)

    def __gt__(self, other: object) -> bool:
        return self._compare(other, operator.gt)

    def __ge__(self, other: object) -> bool:
        return self._compare(other, operator.ge)
