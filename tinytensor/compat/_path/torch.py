"""What `import torch` finds in a spawned worker of a process that has called `tinytensor.compat.install()`.

Other threads may hold this very module already, so `install` turns it into `torch`, and does not replace it.
"""

from importlib import import_module as _import_module
from sys import modules as _modules


def __getattr__(name):
    """A thread that imports a submodule meanwhile does not wait for this file to end."""
    if name != "__path__" or __name__ != "torch":
        raise AttributeError(name)
    _import_module("tinytensor.compat").install()
    return _modules["torch"].__path__


if __name__ == "torch":  # and not a tool that imports every file
    _import_module("tinytensor.compat").install()
    _modules["torch"].__loader__.exec_module(_modules["torch"])  # type: ignore[union-attr]
