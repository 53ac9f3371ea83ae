"""Write what describes the built package: the stubs, and docs/api.md. Run it as `python -m tools.describe`."""

import argparse
import sys
from pathlib import Path

from tools import api_page, stubs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args().check
    for path, text in (stubs.files() | {Path("docs/api.md"): api_page.page()}).items():
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            if check:
                sys.exit(f"{path} is out of date; run python -m tools.describe")
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
