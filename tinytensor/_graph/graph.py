"""What both readers make, the passes rewrite and the runner runs. No file holds it, so it can change freely.

Each value is assigned once. An argument of a node is a `Value`, a list or tuple of arguments, or a constant, which no
node may write to. Two operators have blocks, which can read the values of the graphs around them:

prim::If    takes a condition, and gives the outputs of its first block or else of its second. They have no inputs.
prim::Loop  takes the most turns, a condition, and the values that it carries, and gives the last of those. Its block
            takes the turn's number and the carried values, and gives the next condition and the next values.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Any

    from tinytensor import dtype


class Value:
    """A file's word on a tensor's dtype and sizes is only a hint: an input may differ, and a file may be damaged."""

    __slots__ = ("dtype", "name", "sizes")

    def __init__(self, name: str = "", dtype: dtype | None = None, sizes: Sequence[int | str] | None = None) -> None:
        self.name, self.dtype, self.sizes = name, dtype, sizes  # a size that varies is the text of its expression

    def __repr__(self) -> str:
        return f"%{self.name or id(self)}"


class Node:
    """One call. Its operator is such as "aten::add", and its arguments have the order and the names of ATen's.

    `result` is one value for all that the call returns, or a list with a value for each item of that.
    """

    __slots__ = ("args", "blocks", "kwargs", "operator", "overload", "result")

    def __init__(
        self, operator: str, args: Sequence[Any], kwargs: Mapping[str, Any], result: Value | list[Value], *,
        overload: str = "", blocks: Sequence[Graph] = (),
    ) -> None:
        self.operator, self.overload, self.args, self.kwargs = operator, overload, list(args), dict(kwargs)
        self.result, self.blocks = result, list(blocks)

    def __repr__(self) -> str:
        arguments = [*map(repr, self.args), *(f"{name}={value!r}" for name, value in self.kwargs.items())]
        return f"{self.result} = {self.operator}({', '.join(arguments)})"

    def argument(self, position: int, name: str, default: Any = None) -> Any:
        return self.args[position] if position < len(self.args) else self.kwargs.get(name, default)

    @property
    def results(self) -> list[Value]:
        return self.result if isinstance(self.result, list) else [self.result]

    def reads(self) -> Iterator[Value]:
        """The values in its arguments, and all that its blocks read, their own included."""
        yield from values_in([*self.args, *self.kwargs.values()])
        for block in self.blocks:
            for node in block.nodes:
                yield from node.reads()
            yield from values_in(block.outputs)


class Fused(Node):
    """What a pass puts in the place of some nodes, which become its block. No file can make one.

    The function gives their results in new memory, and writes to nothing. Or it gives None, since the operands are not
    what it assumes, and then the block runs. It gets no tensor that is meta or a conjugate, or whose class overrides.
    """

    __slots__ = ("function",)

    def __init__(self, function: Callable[..., Any], args: Sequence[Any], result: Value | list[Value],
                 plain: Graph) -> None:
        super().__init__(f"tinytensor::{function.__name__}", args, {}, result, blocks=[plain])
        self.function = function
        function.__qualname__ = self.operator  # which a profile shows


class Graph:
    __slots__ = ("inputs", "nodes", "outputs")

    def __init__(self, inputs: Sequence[Value], nodes: Sequence[Node], outputs: Sequence[Any]) -> None:
        self.inputs, self.nodes, self.outputs = list(inputs), list(nodes), list(outputs)  # outputs are arguments

    def all_nodes(self) -> Iterator[Node]:
        for node in self.nodes:
            yield node
            for block in node.blocks:
                yield from block.all_nodes()


def values_in(argument: Any) -> Iterator[Value]:
    if type(argument) is Value:
        yield argument
    elif type(argument) is list or type(argument) is tuple:
        for item in argument:
            yield from values_in(item)
