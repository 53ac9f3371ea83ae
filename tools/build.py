"""Rebuild what has changed, in place, and then the stubs and the API reference.

It needs the `build` extra, and uses ccache if that is installed.
"""

import argparse
import os
import subprocess
import sys


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dev", action="store_true", help="one instruction set at low optimisation: not for timing")
    environment = os.environ | {"TINYTENSOR_BUILD": "dev" if parser.parse_args().dev else "release"}
    for arguments in (["setup.py", "--quiet", "build_ext", "--inplace"], ["-m", "tools.describe"]):
        if status := subprocess.call([sys.executable, *arguments], env=environment):
            sys.exit(status)


if __name__ == "__main__":
    main()
