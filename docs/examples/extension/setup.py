from Cython.Build import cythonize
from setuptools import setup

import tinytensor

setup(ext_modules=cythonize("distances.pyx", include_path=[tinytensor.get_include()]))
