"""The build is in `tools/compiling.py`."""

import sys
from pathlib import Path

from setuptools import Extension, setup

sys.path.insert(0, str(Path(__file__).parent))

from tools.compiling import LIBRARY, BuildLibrary  # noqa: E402

if __name__ == "__main__":
    setup(ext_modules=[Extension(LIBRARY, [])], cmdclass={"build_ext": BuildLibrary})
