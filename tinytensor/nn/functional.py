"""Stateless functions from `torch.nn.functional`."""

from tinytensor._engine.exports import export as _export

__import__("tinytensor._ops.nn", fromlist=["functional", "padding"])  # they declare the functions
_export(globals())
