# Written by `python -m tools.describe`.

from tinytensor._graph.pt2.api import ExportedProgram as ExportedProgram
from tinytensor._graph.pt2.api import load as load

__all__ = [
    "ExportedProgram", "load"
]
