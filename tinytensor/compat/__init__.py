"""Make `import torch` give tinytensor, for libraries that cannot be edited."""

import os as _os
import sys as _sys
from threading import Lock as _Lock

from tinytensor._core import device as _device
from tinytensor._core.forks import fork_guard as _fork_guard
from tinytensor._ops.random.generator import _use_mersenne
from tinytensor._serialization.pytorch.version import TorchVersion as _TorchVersion  # noqa: F401 (pickles name it)
from tinytensor.compat import _distribution, _extensions
from tinytensor.compat._compiling import OptimizedModule as _OptimizedModule  # noqa: F401 (pickles name it)
from tinytensor.compat._importer import Importer as _Importer
from tinytensor.compat._quantizing import _take_packed_state  # noqa: F401 (pickles name it)

__all__ = ["install"]

_installing = _Lock()


def install() -> None:
    """From now on, in this process and its workers, `torch` is tinytensor, and a seed gives PyTorch's numbers.

    It raises RuntimeError if PyTorch itself has been imported. A second call does nothing.
    """
    with _fork_guard, _installing:
        if _Importer in _sys.meta_path:
            return
        present = _sys.modules.get("torch")
        if present is not None and _os.path.basename(getattr(present, "__file__", None) or "") != "torch.py":
            raise RuntimeError("install: torch is imported already; call install() before anything that imports it")
        _device.package = "torch"
        _use_mersenne()
        if _distribution.version_on_path() is None:
            _sys.path.insert(0, _distribution.BUNDLED)  # a spawned process inherits `sys.path`
        _sys.meta_path.insert(0, _Importer)
        _extensions.watch_imports()
        if present is not None:
            _Importer.adopt(present)
