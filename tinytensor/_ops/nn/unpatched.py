"""Functions of `nn.functional`, for code whose counterpart in PyTorch is C++, and so sees no patch of that module."""

from types import SimpleNamespace

import tinytensor as tt
from tinytensor._ops.exports import operations_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    _declared = tt.nn.functional
else:
    _declared = SimpleNamespace(**operations_of("tinytensor.nn.functional"))

dropout = _declared.dropout
linear = _declared.linear
pad = _declared.pad
softmax = _declared.softmax
