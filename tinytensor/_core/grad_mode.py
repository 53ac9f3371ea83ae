"""Where each thread has set PyTorch's switches for autograd."""

from _thread import _local


class _Switches(_local):
    grad = True
    inference = False


this_thread = _Switches()
