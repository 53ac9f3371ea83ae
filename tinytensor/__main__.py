"""Run a script, or with -m a module, in which `import torch` gives tinytensor."""

import argparse as _argparse
import builtins as _builtins
import os as _os
import pkgutil as _pkgutil
import runpy as _runpy
import sys as _sys
from importlib import machinery as _machinery
from types import ModuleType as _ModuleType

from tinytensor import compat as _compat


def _run_file(path: str, main: _ModuleType) -> None:
    kind = _machinery.SourcelessFileLoader if path.endswith(".pyc") else _machinery.SourceFileLoader
    vars(main).update(__file__=path, __cached__=None, __loader__=kind("__main__", path))
    with open(path, "rb") as file:
        code = _pkgutil.read_code(file) if path.endswith(".pyc") else compile(file.read(), path, "exec")
    exec(code, vars(main))


def _main() -> None:
    parser = _argparse.ArgumentParser("python -m tinytensor", description=__doc__)
    parser.add_argument("-m", action="store_true", help="the name is a module's")
    parser.add_argument("program", nargs=_argparse.PARSER, help="its name, and then its arguments")
    options = parser.parse_args()
    name = options.program[0]
    if not options.m and not _os.path.exists(name):
        parser.error(f"there is no file {name!r}")
    is_file = not options.m and _pkgutil.get_importer(name) is None  # and not a folder or an archive

    # The arguments, the path and `__main__` become what Python itself would make them. `runpy.run_path` and
    # `run_module` put the old `__main__` back as the program's last line ends, before its threads and exit handlers do.
    _sys.argv[:] = options.program
    if not options.m and not _sys.flags.safe_path:
        del _sys.path[0]
        if is_file:
            _sys.path.insert(0, _os.path.dirname(_os.path.realpath(name)))
    if not options.m and not is_file:
        _sys.path.insert(0, _os.path.abspath(name))
    main = _sys.modules["__main__"] = _ModuleType("__main__")
    vars(main)["__builtins__"] = _builtins
    _compat.install()
    if is_file:
        _run_file(_os.path.abspath(name), main)
    else:
        _runpy._run_module_as_main(name if options.m else "__main__", options.m)  # type: ignore[attr-defined]


if __name__ == "__main__":
    _main()
