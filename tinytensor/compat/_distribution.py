"""Find the distribution named `torch` that is ours: an environment's, or else the one in `_path`."""

import os
from importlib.machinery import PathFinder

BUNDLED = os.path.join(os.path.dirname(__file__), "_path")


def versions_in(folder: str) -> list[str]:
    """`importlib.metadata` would take longer to import than all of tinytensor."""
    found = []
    for name in os.listdir(folder):
        if name.startswith("torch-") and os.path.isfile(installer := os.path.join(folder, name, "INSTALLER")):
            with open(installer, "rb") as file:
                if file.read().strip() == b"tinytensor":
                    found.append(name.removeprefix("torch-").removesuffix(".dist-info"))
    return found


def version_on_path() -> str | None:
    """None unless the first `torch` on `sys.path` is ours."""
    spec = PathFinder.find_spec("torch")
    if spec is None or spec.origin is None or not os.path.isfile(spec.origin):
        return None
    return next(iter(versions_in(os.path.dirname(spec.origin))), None)


def reported_version() -> str:
    """As in PyTorch, `torch.__version__` names the kind of build even where the metadata does not."""
    version = version_on_path() or versions_in(BUNDLED)[0]
    return version if "+" in version else f"{version}+cpu"
