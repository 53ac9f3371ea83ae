"""Functions of `nn.functional`, for code whose counterpart in PyTorch is C++, and so sees no patch of that module."""

from tinytensor._engine.declaring import operations_of

_FUNCTIONS = operations_of("tinytensor.nn.functional")

dropout = _FUNCTIONS["dropout"]
linear = _FUNCTIONS["linear"]
pad = _FUNCTIONS["pad"]
softmax = _FUNCTIONS["softmax"]
