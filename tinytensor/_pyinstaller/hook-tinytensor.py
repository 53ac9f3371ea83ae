"""What PyInstaller cannot see: the modules that load on first use, and those that compiled code imports."""

from importlib.util import find_spec

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

COMPILED_CODE_IMPORTS = [
    "collections", "collections.abc", "copy", "dataclasses", "math", "numpy", "numpy.random", "operator", "pickle",
    "struct", "warnings", "zlib",
]
EXTRAS = {"ml_dtypes": ["ml_dtypes"], "scipy": ["scipy.linalg", "scipy.special"]}  # bundled if they are installed
NOT_FOR_PROGRAMS = (
    "tinytensor.__main__", "tinytensor._interop.dask", "tinytensor._pyinstaller", "tinytensor.compat.__main__",
    "tinytensor.compat._environment",
)

hiddenimports = [
    *collect_submodules("tinytensor", lambda name: not name.startswith(NOT_FOR_PROGRAMS)),
    *COMPILED_CODE_IMPORTS,
    *(module for package, modules in EXTRAS.items() if find_spec(package) for module in modules),
]
datas = collect_data_files("tinytensor.compat", include_py_files=True, includes=["_path/torch.py", "_path/*/*"])
