"""Find where a program's time goes: the calls, time and memory of each operation, as in `torch.profiler`."""

from tinytensor._ops.exports import export_lazily as _export_lazily

_export_lazily(globals(), "tinytensor._profiling.api")
