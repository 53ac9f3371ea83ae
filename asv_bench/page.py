"""The parts of the manual that the benchmarks write."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from racing import LIBRARIES, THREADS, TITLES

import tinytensor
from tinytensor._kernels.simd.cpu import instruction_set

DOCS = Path(__file__).resolve().parent.parent / "docs"


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    versions = ", ".join(f"{TITLES[library]} {version(library)}" for library in LIBRARIES[1:])
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} CPUs, {platform.system()}. "
        f"Python {platform.python_version()}, {versions}, "
        f"tinytensor {tinytensor.__version__} with {instruction_set} kernels and {THREADS} threads."
    )


def write_block(name: str, text: str, file: str = "performance.md") -> None:
    """Replace what lies between a pair of markers in the page, or add the pair at the end of its Results."""
    page, opening, closing = (DOCS / file).read_text(encoding="utf-8"), f"<!-- {name} -->", f"<!-- /{name} -->"
    if opening not in page:
        end = page.index("\n## ", page.index("\n## Results") + 1)
        page = f"{page[:end]}\n{opening}{closing}\n{page[end:]}"
    before, after = page[: page.index(opening)], page[page.index(closing) :]
    (DOCS / file).write_text(f"{before}{opening}\n{text}\n\n{after}", encoding="utf-8")
