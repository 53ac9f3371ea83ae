"""Stateless functions from `torch.nn.functional`."""

from tinytensor._engine.exports import export as _export

_export(globals())
