"""A library's compiled half is never loaded, as it needs PyTorch's own. torchvision's and torchaudio's are replaced."""

from __future__ import annotations

import re
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.machinery import ExtensionFileLoader, ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor._ops.aten import LIBRARIES

# In older releases of torchaudio this is a module, with these answers. Some expect more of `forced_align`.
_OLD_TORCHAUDIO = "torchaudio.lib._torchaudio"
_ITS_ANSWERS: dict[str, Callable[..., Any]] = {
    "cuda_version": lambda: None, "is_align_available": lambda: False, "is_rir_available": lambda: False,
}
_DYNAMIC = 6  # the type of ELF's section that lists what a file links to


def _refusal(path: object) -> str:
    return f"{path} is built for PyTorch's own library, and here torch is tinytensor"


def _lfilter(waveform: tt.Tensor, a_coeffs: tt.Tensor, b_coeffs: tt.Tensor) -> tt.Tensor:
    """Up to torchaudio 2.8, the whole filter is an operator."""
    a, b, order = (a_coeffs / a_coeffs[:, :1]).flip(1), (b_coeffs / a_coeffs[:, :1]).flip(1), a_coeffs.shape[1] - 1
    padded = tt.cat([waveform.new_zeros(*waveform.shape[:-1], order), waveform], -1)
    inputs = tt.conv1d(padded, b[:, None], groups=len(b))
    LIBRARIES["torchaudio"]["_lfilter_core_loop"](inputs, a, padded.zero_())
    return padded[..., order:]


def operators_of(path: Path) -> dict[str, dict[str, Callable[..., Any]]]:
    """Ours in place of those of a library, by namespace and name."""
    if re.search(r"(^|/)torchvision/_C(_stable)?\.[^/]*$", path.as_posix()):
        return {"torchvision": {**LIBRARIES["torchvision"], "_cuda_version": lambda: -1}}
    if re.search(r"(^|/)torchvision/image(_stable)?\.[^/]*$", path.as_posix()):
        with fork_guard:
            from tinytensor._ops.libraries.images import read_file, write_file
        return {"image": {**LIBRARIES["image"], "read_file": read_file, "write_file": write_file}}
    if re.search(r"(^|/)torchaudio/lib/(_|lib)torchaudio\.[^/]*$", path.as_posix()):
        return {"torchaudio": {**LIBRARIES["torchaudio"], "_lfilter": _lfilter},
                "_torchaudio": _ITS_ANSWERS | {"is_align_available": lambda: True}}
    raise OSError(_refusal(path))


def links_to_pytorch(path: str) -> bool:
    """ELF has the names in a table of strings, and Mach-O near its start. Windows would not find PyTorch's DLLs."""
    names = b""
    with suppress(OSError, ValueError, OverflowError, LookupError, struct.error), open(path, "rb") as file:
        if not (names := file.read(1 << 14)).startswith(b"\x7fELF"):
            return b"/libtorch" in names or b"/libc10" in names
        start, count = struct.unpack_from("<40xQ12xH", names)
        file.seek(start)
        sections = list(struct.iter_unpack("<4xI16xQQI20x", file.read(64 * count)))
        _, start, length, _ = sections[[link for kind, _, _, link in sections if kind == _DYNAMIC][0]]
        file.seek(start)
        names = file.read(min(length, 1 << 26))
    return re.search(rb"\0lib(torch|torch_cpu|torch_python|c10)\.so", names) is not None


class Finder:
    """It stands just before Python's finder of files, and changes only the loader of such an extension."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and isinstance(spec.loader, ExtensionFileLoader):
            if name == _OLD_TORCHAUDIO or links_to_pytorch(spec.loader.path):
                spec.loader = Finder  # type: ignore[assignment]
        return spec

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        if spec.name != _OLD_TORCHAUDIO:
            raise ImportError(_refusal(spec.origin), name=spec.name, path=spec.origin)

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        vars(module).update(_ITS_ANSWERS)


def watch_imports() -> None:
    if PathFinder in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)
