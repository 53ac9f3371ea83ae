"""This `torch` is tinytensor. `python -m tinytensor.compat install` copies it into an environment.

A copy outlives upgrades of tinytensor, so what it calls there is permanent. Other threads may hold this very module
already, so `install` turns it into `torch`, and does not replace it.
"""

from importlib import import_module as _import_module
from sys import modules as _modules


def _install():
    try:
        compat = _import_module("tinytensor.compat")
    except ModuleNotFoundError as error:
        if error.name not in ("tinytensor", "tinytensor.compat"):
            raise
        raise ModuleNotFoundError(
            "this torch stands for tinytensor, which is gone: install that again from its source or wheel, or run "
            "`pip uninstall torch`", name="torch",
        ) from None
    compat.install()
    return _modules["torch"]


def __getattr__(name):
    """A thread that imports a submodule meanwhile does not wait for this file to end."""
    if name != "__path__" or __name__ != "torch":
        raise AttributeError(name)
    return _install().__path__


if __name__ == "torch":  # and not a tool that imports every file
    _install().__loader__.exec_module(_modules["torch"])
