"""The classes of named results, by the function's name. Pickles of such results find them here."""

from tinytensor._engine.named import BY_NAME as _BY_NAME
from tinytensor._ops import linalg_results as _linalg_results  # noqa: F401 (it adds to the names)


def __getattr__(name: str) -> type:
    if name not in _BY_NAME:
        raise AttributeError(f"no function called {name!r} returns a named tuple")
    return _BY_NAME[name]
