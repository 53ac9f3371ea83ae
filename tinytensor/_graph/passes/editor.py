"""What a pass has of one block: who makes and who reads each value, and the edits that keep that up to date."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._graph.graph import Fused, Graph, Node, Value, values_in
from tinytensor._graph.passes.effects import ALIASES, KEEPS, RESTRIDING, WRITES, effects_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Any

    from tinytensor._graph.operators import Call


class Editor:
    """`weights` has the module's tensors as they are before `freeze` packs them. They can be replaced or written
    later, so a pass may decide by them, but what it makes must read them again in each run.
    """

    def __init__(self, graph: Graph, weights: Mapping[Value, tt.Tensor], resolve: Callable[[Node], Call]) -> None:
        self.inputs, self.weights, self.resolve = graph.inputs, weights, resolve
        self.end = Node("prim::Return", graph.outputs, {}, [])
        self.folded: dict[int, tt.Tensor] = {}  # by id: the constants that passes made, which nothing else has
        self.arrange([*graph.nodes, self.end])

    def arrange(self, nodes: Sequence[Node]) -> None:
        """These become the block, and the last is `end`."""
        self.places: list[Node | None] = [None] * len(nodes)  # a node keeps its place while others go
        self.place_of: dict[Node, int] = {}
        self.effects: dict[Node, int] = {}
        self.makers: dict[Value, Node] = {}
        self.users: dict[Value, dict[Node, None]] = {}
        for place, node in enumerate(nodes):
            self.put(place, node)

    def graph(self) -> Graph:
        return Graph(self.inputs, list(self.nodes())[:-1], self.end.args)

    def nodes(self, *operators: str) -> Iterator[Node]:
        """In order, and with the edits that are made meanwhile."""
        return (node for node in self.places if node and (not operators or node.operator in operators))

    def made_by(self, argument: Any, *operators: str) -> Node | None:
        node = self.makers.get(argument) if type(argument) is Value else None
        return node if node and node.operator in operators else None

    def readers(self, value: Any) -> list[Node]:
        """Its users, but for those that only assert that it is float32."""
        return [node for node in self.users.get(value, ()) if asserted_dtype(node) is not tt.float32]

    def only_reader(self, value: Any, *operators: str) -> Node | None:
        readers = self.readers(value)
        return readers[0] if len(readers) == 1 and readers[0].operator in operators else None

    def weight(self, argument: Any) -> tt.Tensor | None:
        """The tensor of a parameter, a buffer or a constant."""
        if type(argument) is Value:
            return self.weights.get(argument)
        return argument if isinstance(argument, tt.Tensor) else None

    def exposed(self) -> set[Value]:
        """The values that may be written or may leave the block, themselves or by way of an alias."""
        found: set[Value] = set()
        for node in reversed(list(self.nodes())):
            effects = self.effects[node]
            if effects & (WRITES | KEEPS) or (effects & ALIASES and not found.isdisjoint(node.results)):
                found.update(node.reads())
        return found

    def changes_headers(self) -> bool:
        return any(node.operator in RESTRIDING or "out" in node.kwargs for node in self.graph().all_nodes())

    def fuse(self, members: Sequence[Node], result: Value | list[Value], function: Callable[..., Any],
             *args: Any) -> Fused | None:
        """Replace the members by one `Fused` node, unless another node could tell. They must write only to their own
        results. The function must take only float32, for the assertions of that go with the members.
        """
        results = result if isinstance(result, list) else [result]
        inside = dict.fromkeys(members)
        hidden = [value for node in inside for value in node.results if value not in results]
        if any(reader not in inside for value in hidden for reader in self.readers(value)):
            return None
        if not set(hidden).isdisjoint(values_in(args)):  # as when the query is the repeated key
            return None
        inside.update({user: None for value in hidden for user in self.users.get(value, ())})
        nodes = sorted(inside, key=self.place_of.__getitem__)
        first, last = self.place_of[nodes[0]], self.place_of[nodes[-1]]
        if any(node and node not in inside and self.effects[node] & WRITES for node in self.places[first:last]):
            return None
        fused = Fused(function, args, result, Graph([], nodes, results))
        users = [user for value in results for user in self.users.get(value, ()) if user not in inside]
        if all(self.place_of[user] > last for user in users):
            place = last
        elif all(maker in inside or self.place_of[maker] < first
                 for maker in map(self.makers.get, fused.reads()) if maker):
            place = first
        else:
            return None
        for node in nodes:
            self.remove(node)
        self.put(place, fused)
        return fused

    def substitute(self, value: Value, argument: Any) -> None:
        """Whatever reads the value reads the argument instead."""
        users = self.users.pop(value, {})
        for user in users:
            rewrite(user, value, argument)
        for other in values_in(argument):
            self.users.setdefault(other, {}).update(users)

    def put(self, place: int, node: Node) -> None:
        self.places[place], self.place_of[node], self.effects[node] = node, place, effects_of(node)
        self.makers.update(dict.fromkeys(node.results, node))
        own = {value for block in node.blocks for inner in block.all_nodes() for value in inner.results}
        for value in node.reads():
            if value not in own:
                self.users.setdefault(value, {})[node] = None

    def remove(self, node: Node) -> None:
        self.places[self.place_of.pop(node)] = None
        for value in node.results:
            del self.makers[value]
        for value in node.reads():
            self.users.get(value, {}).pop(node, None)


def asserted_dtype(node: Node) -> Any:
    """None unless the node asserts a dtype, and no sizes or strides."""
    if node.operator == "aten::_assert_tensor_metadata":
        if node.argument(1, "size") is None and node.argument(2, "stride") is None:
            return node.argument(3, "dtype")
    return None


def rewrite(node: Node, value: Value, new: Any) -> None:
    def within(argument: Any) -> Any:
        if type(argument) is list or type(argument) is tuple:
            return type(argument)(map(within, argument))
        return new if argument is value else argument

    node.args, node.kwargs = within(node.args), {name: within(argument) for name, argument in node.kwargs.items()}
    for block in node.blocks:
        block.outputs = within(block.outputs)
        for inner in block.nodes:
            rewrite(inner, value, new)
