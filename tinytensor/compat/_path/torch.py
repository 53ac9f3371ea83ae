"""What `import torch` finds in a spawned worker of a process that has called `tinytensor.compat.install()`."""

import sys

import tinytensor.compat

tinytensor.compat.install()
del sys.modules[__name__]
__import__(__name__)
