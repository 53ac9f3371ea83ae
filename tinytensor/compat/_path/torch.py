"""What `import torch` finds in a spawned worker of a process that has called `tinytensor.compat.install()`."""

import sys

import tinytensor.compat

if __name__ == "torch":  # and not a tool that imports every file
    tinytensor.compat.install()
    del sys.modules["torch"]
    __import__("torch")
