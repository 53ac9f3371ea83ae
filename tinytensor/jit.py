"""Run the TorchScript files that `torch.jit.save` has written, without the code of their models."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._graph.script.api")
