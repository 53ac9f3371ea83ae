"""`torch.hub`'s cache of downloaded weights, in the same folder."""

from __future__ import annotations

import hashlib
import io
import os
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import tinytensor as tt
from tinytensor._core.forks import fork_guard

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")  # a file's name may hold the start of its SHA-256
_chosen_dir: str | None = None


def _get_torch_home() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(cache, "torch")))


def get_dir() -> str:
    return os.path.join(_get_torch_home(), "hub") if _chosen_dir is None else _chosen_dir


def set_dir(d: str) -> None:
    global _chosen_dir
    _chosen_dir = os.path.expanduser(d)


def download_url_to_file(url: str, dst: str | Path, hash_prefix: str | None = None, progress: bool = True) -> None:
    """The file appears only once it is whole."""
    with fork_guard:
        from urllib.request import Request, urlopen
    dst = os.path.expanduser(dst)
    request = Request(url, headers={"User-Agent": "torch.hub"})  # some hosts turn urllib's own away
    with tempfile.TemporaryDirectory(dir=Path(dst).parent) as folder:
        with urlopen(request) as response, open(partial := Path(folder, "partial"), "w+b") as file:
            shutil.copyfileobj(response, file)
            if getattr(response, "length", None):
                raise RuntimeError(f"{url} ended {response.length} bytes too soon")
            file.seek(0)
            if not (digest := hashlib.file_digest(file, "sha256").hexdigest()).startswith(hash_prefix or ""):
                raise RuntimeError(f"the hash of {url} is {digest}, which does not start with {hash_prefix}")
        partial.replace(dst)


def load_state_dict_from_url(
    url: str, model_dir: str | None = None, map_location: Any = None, progress: bool = True, check_hash: bool = False,
    file_name: str | None = None, weights_only: bool | None = None,
) -> Any:
    """`weights_only` has the default of `load`. PyTorch's is False, which lets a downloaded file run code."""
    folder = Path(get_dir(), "checkpoints") if model_dir is None else Path(model_dir).expanduser()
    path = folder / (file_name or Path(urlparse(url).path).name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        found = HASH_REGEX.search(path.name) if check_hash else None
        download_url_to_file(url, path, found[1] if found else None)
    return tt.load(_unzipped(path), map_location, weights_only=weights_only)


def _unzipped(path: Path) -> Path | io.BytesIO:
    """Older weights were published as the one member of an archive. An `.npz` of one array is not such."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if len(names) == 1 and not names[0].endswith(("/", ".npy")):
                return io.BytesIO(archive.read(names[0]))
    return path
