"""Write what describes the built package: the index, the stubs and docs/api/. Run `python -m tools.describe`."""

import argparse
import os
import sys
from pathlib import Path

from tools import api_page, index, stubs


def update(path: Path, text: str, check: bool) -> bool:
    """Whether it was out of date."""
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return False
    if check:
        sys.exit(f"{path} is out of date; run python -m tools.describe")
    path.write_text(text, encoding="utf-8")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    if update(index.PATH, index.text(), check):  # the package's names come from it
        os.execv(sys.executable, [sys.executable, "-m", "tools.describe"])
    for path, text in (stubs.files() | api_page.files()).items():
        update(path, text, check)


if __name__ == "__main__":
    main()
