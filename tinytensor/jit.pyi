# Written by `python -m tools.describe`.

from tinytensor._graph.script.operators import Error as Error
from tinytensor._graph.script.module import ScriptModule as ScriptModule
from tinytensor._graph.script.api import load as load

__all__ = [
    "Error", "ScriptModule", "load"
]
