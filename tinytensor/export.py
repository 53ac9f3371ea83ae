"""Run the programs that `torch.export.save` has written, without the code of their models."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._graph.pt2.api")
