"""Padding and packing for sequences, under PyTorch's names. `tinytensor.pad_stack` also gives a mask."""

from tinytensor._ops.exports import export as _export
from tinytensor.nn._packing import (
    PackedSequence,
    pack_padded_sequence,
    pack_sequence,
    pad_packed_sequence,
    unpack_sequence,
    unpad_sequence,
)

_export(globals())
