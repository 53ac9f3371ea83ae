"""Padding for sequences, under PyTorch's name. `tinytensor.pad_stack` also gives a mask."""

from tinytensor._engine.exports import export as _export

_export(globals())
