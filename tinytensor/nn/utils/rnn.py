"""Padding for sequences, under PyTorch's name. `tinytensor.pad_stack` also gives a mask."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.ragged import pad_sequence

__all__ = ["pad_sequence"]
_publish_all(globals())
