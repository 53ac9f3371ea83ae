from collections.abc import Callable
from typing import Any, final

from tinytensor._graph.graph import Graph, Node
from tinytensor._graph.operators import Call

@final
class Program:
    def __new__(cls, graph: Graph, resolve: Callable[[Node], Call]) -> Program: ...
    def __call__(self, *inputs: Any) -> list[Any]: ...

def make_list(*items: Any) -> list[Any]: ...
