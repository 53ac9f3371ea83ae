# Written by `python -m tools.describe`.

import builtins
from collections.abc import Iterable
from tinytensor._tensor import Tensor
from tinytensor._types import Text
from tinytensor._types import Value
from tinytensor._types import ArrayLike
from tinytensor.nn._packing import PackedSequence as PackedSequence
from tinytensor.nn._packing import pack_padded_sequence as pack_padded_sequence
from tinytensor.nn._packing import pack_sequence as pack_sequence
from tinytensor.nn._packing import pad_packed_sequence as pad_packed_sequence
from tinytensor.nn._packing import unpack_sequence as unpack_sequence
from tinytensor.nn._packing import unpad_sequence as unpad_sequence

__all__ = [
    "PackedSequence", "pack_padded_sequence", "pack_sequence", "pad_packed_sequence", "pad_sequence", "unpack_sequence",
    "unpad_sequence"
]


def pad_sequence(
    sequences: Iterable[ArrayLike], batch_first: builtins.bool = False, padding_value: Value = 0.0,
    padding_side: Text = "right",
) -> Tensor:
    """Stack tensors that differ in their first size, padded, along dim 1 or with `batch_first` dim 0.

    The result has the first tensor's dtype and other sizes.

    >>> tt.nn.utils.rnn.pad_sequence([tt.tensor([1, 2, 3]), tt.tensor([4])], batch_first=True)
    tensor([[1, 2, 3],
            [4, 0, 0]])
    """
