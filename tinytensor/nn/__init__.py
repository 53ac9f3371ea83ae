"""Modules and layers for inference, under the names that `torch.nn` gives them."""

from tinytensor._core.forks import fork_guard as _fork_guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tinytensor.nn import functional as functional
    from tinytensor.nn import init as init
    from tinytensor.nn import utils as utils
    from tinytensor.nn._layers import *  # noqa: F403
else:
    _SUBMODULES = ["functional", "init", "utils"]

    def __getattr__(name):
        """Everything loads on first use, to keep the package's import short."""
        with _fork_guard:
            if name in _SUBMODULES:
                return __import__(f"{__name__}.{name}", fromlist=["_"])
            if name.lstrip("_")[:1].isupper() or name == "__all__":
                layers = __import__(f"{__name__}._layers", fromlist=["_"])
                globals().update({each: getattr(layers, each) for each in layers.__all__})
                globals()["__all__"] = [*layers.__all__, *_SUBMODULES]
        if name not in globals():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return [*{*__getattr__("__all__"), *globals()}]

del TYPE_CHECKING
