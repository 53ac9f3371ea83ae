"""The runner, on graphs that are written out by hand."""

import _thread
import operator
import threading
import weakref

import pytest

from tinytensor._graph.graph import Graph, Node, Value
from tinytensor._graph.runner import Program


class Thing:
    pass


def program(inputs, nodes, outputs, **functions):
    def resolve(node):
        return functions.get(node.operator) or getattr(operator, node.operator), node.args, node.kwargs

    return Program(Graph(inputs, nodes, outputs), resolve)


def test_arguments_nest_and_results_unpack():
    x, a, b = Value(), Value(), Value()
    nodes = [Node("echo", [[x, 1, (x, [2])]], {"key": x}, [a, b])]
    run = program([x], nodes, [a, (b, 3), None], echo=lambda items, key: (items, key))
    assert run(5) == [[5, 1, (5, [2])], (5, 3), None]


def test_branches_and_loops_see_the_values_around_them():
    limit, turn, total, odd, chosen, added, more, last = (Value() for _ in range(8))
    branch = Node("prim::If", [odd], {}, [chosen], blocks=[Graph([], [], [turn]), Graph([], [], [limit])])
    body = [Node("mod", [turn, 2], {}, odd), branch, Node("add", [total, chosen], {}, added),
            Node("lt", [added, 30], {}, more)]
    loop = Node("prim::Loop", [limit, True, 0], {}, [last], blocks=[Graph([turn, total], body, [more, added])])
    run = program([limit], [loop], [last])
    assert (run(0), run(4), run(20)) == ([0], [4 + 1 + 4 + 3], [20 + 1 + 20])


def test_a_value_is_released_after_its_last_use():
    made, unused, before, after = (Value() for _ in range(4))
    alive = weakref.WeakSet()

    def make():
        alive.add(thing := Thing())
        return thing

    nodes = [Node("make", [], {}, made), Node("make", [], {}, unused), Node("count", [[made]], {}, before),
             Node("count", [], {}, after)]
    assert program([], nodes, [before, after], make=make, count=lambda *_: len(alive))() == [1, 0]


def test_a_graph_that_is_not_well_formed_is_refused():
    x, inner = Value("x"), Value("inner")
    block = Graph([], [Node("neg", [x], {}, inner)], [])
    with pytest.raises(RuntimeError, match="uses %inner where it has no value"):
        program([x], [Node("prim::If", [x], {}, [], blocks=[block, Graph([], [], [])])], [inner])
    with pytest.raises(RuntimeError, match="assigns %x twice"):
        program([x], [Node("neg", [x], {}, x)], [x])
    with pytest.raises(RuntimeError, match="expects 1 values here, but got 2"):
        program([x], [], [x])(1, 2)


def test_an_endless_loop_lets_other_threads_run_and_stops_at_an_interrupt():
    run = program([], [Node("prim::Loop", [2**62, True], {}, [], blocks=[Graph([Value()], [], [True])])], [])
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
        run()
