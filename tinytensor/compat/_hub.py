"""`torch.hub`'s cache of downloaded weights, in the same folder."""

from __future__ import annotations

import hashlib
import importlib.util
import io
import os
import re
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import urlparse

import tinytensor as tt
from tinytensor._core.forks import fork_guard

HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")  # a file's name may hold the start of its SHA-256
_BRANCHES = "main", "master"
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


def load(
    repo_or_dir: str, model: str, *args: Any, source: str = "github", trust_repo: Any = "check",
    force_reload: bool = False, verbose: bool = True, skip_validation: bool = False, **kwargs: Any,
) -> Any:
    """Calls a function of `hubconf.py`, in a folder or in a repository that is in the cache. No code is downloaded."""
    if source.lower() not in ("github", "local"):
        raise ValueError(f"hub.load: source must be 'github' or 'local', not {source!r}")
    folder = os.fspath(repo_or_dir)
    if source.lower() == "github":
        repository, _, ref = folder.partition(":")
        cached = [Path(get_dir(), f"{repository}/{each}".replace("/", "_")) for each in ([ref] if ref else _BRANCHES)]
        found = [each for each in cached if each.is_dir()]
        if force_reload or len(found) != 1:
            raise NotImplementedError(f"torch.hub.load downloads no code in tinytensor: clone {repository}, and pass "
                                      "its folder with source='local'")
        folder = str(found[0])
    spec: Any = importlib.util.spec_from_file_location("hubconf", Path(folder, "hubconf.py"))
    hubconf = importlib.util.module_from_spec(spec)
    sys.path.insert(0, folder)
    try:
        spec.loader.exec_module(hubconf)
        if missing := [name for name in getattr(hubconf, "dependencies", []) if not importlib.util.find_spec(name)]:
            raise RuntimeError(f"hub.load: {folder} needs {', '.join(missing)}")
        if not callable(getattr(hubconf, model, None)):
            raise RuntimeError(f"hub.load: {spec.origin} has no function {model!r}")
        return getattr(hubconf, model)(*args, **kwargs)
    finally:
        sys.path.remove(folder)
