"""Batching under PyTorch's name. `tinytensor.collate` also takes `out=` and `convert=`."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.collate import default_collate

__all__ = ["default_collate"]
_publish_all(globals())
