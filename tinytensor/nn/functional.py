"""Stateless functions from `torch.nn.functional`."""

from tinytensor._ops.exports import export as _export

_export(globals())
