"""Loops on pointers, counts and strides. They take no Python object and need no GIL.

Most modules here are compiled once per instruction set, each set into a folder of its own.
Putting one folder on the package's path makes every import, and so every `cimport`, find that set.
"""

import os

from tinytensor._kernels.cpu import instruction_set

__path__.append(os.path.join(os.path.dirname(__file__), instruction_set))
