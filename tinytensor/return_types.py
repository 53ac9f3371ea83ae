"""The classes of named results, by the function's name. Pickles of such results find them here."""

from tinytensor._core.forks import fork_guard as _fork_guard
from tinytensor._engine.named_tuples import BY_NAME as _BY_NAME


def __getattr__(name: str) -> type:
    with _fork_guard:
        for module in "results", "reductions.cumulative", "reductions.reductions", "sorting.sort":  # they add names
            __import__(f"tinytensor._ops.{module}")
    if name not in _BY_NAME:
        raise AttributeError(f"no function called {name!r} returns a named tuple")
    return _BY_NAME[name]
