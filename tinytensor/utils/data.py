"""Batching under PyTorch's name. `tinytensor.collate` also takes `out=` and `convert=`."""

from tinytensor._ops.collate import default_collate

__all__ = ["default_collate"]
