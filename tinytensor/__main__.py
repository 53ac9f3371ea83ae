"""Run a script, or with -m a module, in which `import torch` gives tinytensor."""

import argparse as _argparse
import os as _os
import runpy as _runpy
import sys as _sys

from tinytensor import compat as _compat


def _main() -> None:
    parser = _argparse.ArgumentParser("python -m tinytensor", description=__doc__)
    parser.add_argument("-m", action="store_true", help="the name is a module's")
    parser.add_argument("program", nargs=_argparse.PARSER, help="its name, and then its arguments")
    options = parser.parse_args()
    name, _sys.argv[:] = options.program[0], options.program
    if not options.m and not _os.path.exists(name):
        parser.error(f"there is no file {name!r}")
    if not options.m and not _sys.flags.safe_path:
        _sys.path[0] = _os.path.dirname(_os.path.realpath(name))  # as Python itself would set it
    _compat.install()
    if options.m:
        _runpy.run_module(name, run_name="__main__", alter_sys=True)
    else:
        _runpy.run_path(name, run_name="__main__")


if __name__ == "__main__":
    _main()
