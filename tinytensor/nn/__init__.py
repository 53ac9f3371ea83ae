"""The functions of `torch.nn` that need no autograd. There are no modules."""

from tinytensor._core.forks import fork_guard as _fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor.nn import functional, utils
del TYPE_CHECKING

__all__ = ["functional", "utils"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"tinytensor.nn has no {name!r}: it offers only {' and '.join(__all__)}")
    with _fork_guard:
        return __import__(f"{__name__}.{name}", fromlist=["_"])  # on first use, to keep the package's import short
