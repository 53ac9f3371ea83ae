"""Runs a graph: a slot for each value, and a step for each node, which calls its function on some of the slots.

Each run has slots of its own, so threads can share a program.
"""

from sys import intern

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.tuple cimport PyTuple_GET_ITEM

from tinytensor._core.modes cimport this_thread
from tinytensor._dispatch.overrides cimport call_handlers, has_mode
from tinytensor._dispatch.seam cimport FROZEN, any_mode, traits_of

from tinytensor._graph.graph import Fused, Value, values_in


cdef extern from "Python.h":
    object PyObject_Vectorcall(object function, PyObject** args, size_t count, PyObject* keywords)
    int Py_EnterRecursiveCall(const char* where) except -1
    void Py_LeaveRecursiveCall()


cdef enum:
    CALL
    FUSED
    BRANCH
    LOOP
    TURNS_PER_PAUSE = 256  # of a loop, between chances for other threads to take the GIL

cdef dict KINDS = {"prim::If": BRANCH, "prim::Loop": LOOP}


# A run of the program's places, which lie together because large weights leave nothing in the caches. A place from 0 on
# is a slot. One below 0 is the complement of a position among the constants.
ctypedef struct Places:
    int first
    int count


@cython.final
cdef class Step:
    cdef int kind
    cdef object function
    cdef tuple keywords  # of the last operands
    cdef Places operands, results, released
    cdef bint unpacks
    cdef list blocks


@cython.final
cdef class Block:
    cdef list steps
    cdef Places inputs, outputs, released


ctypedef struct Frame:
    PyObject** slots
    PyObject** arguments  # room for those of any one call
    PyObject* constants
    const int* places


@cython.final
@cython.binding(False)
cdef class Program:
    """Program(graph, resolve)

    `resolve(node)` gives the function to call, its arguments and its keywords, or raises. A call of the program takes
    the graph's inputs, and returns a list of its outputs.
    """

    cdef Block body
    cdef tuple constants
    cdef int* places
    cdef Py_ssize_t slot_count, most_operands

    def __cinit__(self, graph, resolve):
        cdef Planner planner = Planner(resolve)
        self.body, self.constants = planner.plan_block(graph), tuple(planner.constants)
        self.slot_count, self.most_operands = planner.slot_count, planner.most_operands
        self.places = <int*>PyMem_Calloc(len(planner.places) + 1, sizeof(int))
        if self.places == NULL:
            raise MemoryError()
        for i, place in enumerate(planner.places):
            self.places[i] = place

    def __dealloc__(self):
        PyMem_Free(self.places)

    def __call__(self, *inputs):
        cdef Frame frame
        cdef Py_ssize_t i
        frame.slots = <PyObject**>PyMem_Calloc(self.slot_count + self.most_operands + 1, sizeof(PyObject*))
        if frame.slots == NULL:
            raise MemoryError()
        frame.arguments, frame.constants = frame.slots + self.slot_count, <PyObject*>self.constants
        frame.places = self.places
        try:
            return run_block(self.body, &frame, inputs)
        finally:
            for i in range(self.slot_count):
                Py_XDECREF(frame.slots[i])
            PyMem_Free(frame.slots)


cdef list run_block(Block block, Frame* frame, object inputs):
    cdef Step step
    Py_EnterRecursiveCall(" in an exported program")
    try:
        store_each(frame, block.inputs, inputs)
        for step in block.steps:
            run_step(step, frame)
            release(frame, step.released)
            PyErr_CheckSignals()
        outputs = load_each(frame, block.outputs)
        release(frame, block.released)
        return outputs
    finally:
        Py_LeaveRecursiveCall()


cdef inline int run_step(Step step, Frame* frame) except -1:
    cdef Py_ssize_t i
    if step.kind == CALL:
        for i in range(step.operands.count):
            frame.arguments[i] = load(frame, frame.places[step.operands.first + i])
        result = PyObject_Vectorcall(step.function, frame.arguments, step.operands.count - len(step.keywords),
                                     <PyObject*>step.keywords if step.keywords else NULL)
    elif step.kind == FUSED:
        result = run_fused(step, frame)
    elif step.kind == BRANCH:
        condition, = load_each(frame, step.operands)
        first, second = step.blocks
        result = run_block(first if condition else second, frame, ())
    else:
        result = run_loop(step, frame)
    if step.unpacks:
        store_each(frame, step.results, result)
    else:
        store(frame, frame.places[step.results.first], <PyObject*>result)
    return 0


cdef object run_fused(Step step, Frame* frame):
    cdef Py_ssize_t i
    cdef int traits = 0
    for i in range(step.operands.count):
        frame.arguments[i] = load(frame, frame.places[step.operands.first + i])
        traits |= traits_of(frame.arguments[i])
    if traits & ~FROZEN:
        result = None
    elif any_mode() and has_mode():
        result = None  # a mode may change what the nodes do, and so gets them one by one unless it says otherwise
        if all([takes_fused_nodes(mode) for mode in this_thread().modes]):
            result = call_handlers(step.function, [], tuple(load_each(frame, step.operands)), {})
    else:
        result = PyObject_Vectorcall(step.function, frame.arguments, step.operands.count, NULL)
    if result is not None:
        return result
    outputs = run_block(step.blocks[0], frame, ())
    return outputs if step.unpacks else outputs[0]


cdef bint takes_fused_nodes(object mode) except -1:
    return getattr(mode, "_takes_fused_nodes", False) or getattr(mode, "_is_passive", False)


cdef list run_loop(Step step, Frame* frame):
    cdef Py_ssize_t turn = 0, most
    block, = step.blocks
    most, condition, *carried = load_each(frame, step.operands)
    while turn < most and condition:
        condition, *carried = run_block(block, frame, [turn, *carried])
        turn += 1
        if turn % TURNS_PER_PAUSE == 0:
            with nogil:
                pass
            PyErr_CheckSignals()
    return carried


cdef inline PyObject* load(Frame* frame, Py_ssize_t place) noexcept:
    """The planner has made sure that the slot is filled."""
    return frame.slots[place] if place >= 0 else PyTuple_GET_ITEM(<tuple>frame.constants, ~place)


cdef inline list load_each(Frame* frame, Places places):
    return [<object>load(frame, frame.places[places.first + i]) for i in range(places.count)]


cdef inline void store(Frame* frame, Py_ssize_t slot, PyObject* value) noexcept:
    cdef PyObject* old = frame.slots[slot]
    if value != NULL:
        Py_INCREF(<object>value)
    frame.slots[slot] = value
    Py_XDECREF(old)


cdef inline int store_each(Frame* frame, Places slots, object values) except -1:
    if not isinstance(values, (list, tuple)):  # a tensor's rows would pass for results
        raise RuntimeError(f"the program expects {slots.count} values here, but got a {type(values).__name__}")
    cdef tuple items = tuple(values)
    if len(items) != slots.count:
        raise RuntimeError(f"the program expects {slots.count} values here, but got {len(items)}")
    for i in range(slots.count):
        store(frame, frame.places[slots.first + i], PyTuple_GET_ITEM(items, i))
    return 0


cdef inline void release(Frame* frame, Places slots) noexcept:
    cdef Py_ssize_t i
    for i in range(slots.count):
        store(frame, frame.places[slots.first + i], NULL)


def make_list(*items):
    return list(items)


def make_tuple(*items):
    return items


@cython.final
@cython.binding(False)
cdef class Planner:
    """Gives each value its place, and finds the step after which it is released."""

    cdef object resolve
    cdef list constants, places
    cdef dict slots  # of the values that are visible now
    cdef dict last_use  # for each slot, the step of its own block that uses it last
    cdef dict depth_of  # for each slot, how deep its block lies
    cdef list current  # for each open block, the step that is being planned, or None for its outputs
    cdef Py_ssize_t slot_count, most_operands

    def __cinit__(self, resolve):
        self.resolve, self.constants, self.places, self.current = resolve, [], [], []
        self.slots, self.last_use, self.depth_of = {}, {}, {}

    cdef Block plan_block(self, graph):
        cdef Block block = Block()
        cdef Step step
        cdef Py_ssize_t first = self.slot_count, depth = len(self.current)
        Py_EnterRecursiveCall(" in an exported program")
        try:
            self.current.append(None)
            block.steps, block.inputs = [], self.define(graph.inputs)
            for node in graph.nodes:
                self.plan_node(node, block.steps)
            outputs = [self.place_of(output, block.steps) for output in graph.outputs]
        finally:
            Py_LeaveRecursiveCall()
        self.current[depth] = None
        block.outputs = self.use(outputs)
        self.current.pop()
        released = {}
        for slot in range(first, self.slot_count):
            if self.depth_of[slot] == depth:
                released.setdefault(self.last_use[slot], []).append(slot)
        for step in block.steps:
            step.released = self.keep(released.get(step, []))
        block.released = self.keep(released.get(None, []))
        for value in [*graph.inputs, *[value for node in graph.nodes for value in node.results]]:
            del self.slots[value]
        return block

    cdef int plan_node(self, node, list steps) except -1:
        cdef Step step = Step()
        step.kind = CALL if not node.blocks else FUSED if type(node) is Fused else KINDS[node.operator]
        if step.kind == CALL:
            function, args, kwargs = self.resolve(node)
        else:
            function, args, kwargs = node.function if step.kind == FUSED else None, node.args, {}
        step.function, step.keywords = function, tuple([intern(name) for name in kwargs])
        operands = [self.place_of(argument, steps) for argument in [*args, *kwargs.values()]]
        self.begin(step, operands, steps)
        step.blocks = [self.plan_block(graph) for graph in node.blocks]
        step.unpacks, step.results = isinstance(node.result, list), self.define(node.results)
        return 0

    cdef int begin(self, Step step, list operands, list steps) except -1:
        self.current[len(self.current) - 1] = step
        step.operands, self.most_operands = self.use(operands), max(self.most_operands, len(operands))
        steps.append(step)
        return 0

    def place_of(self, argument, list steps):
        """A list or a tuple with values in it gets a step that makes it."""
        if type(argument) is Value:
            if argument not in self.slots:
                raise RuntimeError(f"the program uses {argument} where it has no value")
            return self.slots[argument]
        if next(values_in(argument), None) is None:
            self.constants.append(argument)
            return -len(self.constants)
        cdef Step step = Step()
        step.function, step.keywords = make_list if type(argument) is list else make_tuple, ()
        self.begin(step, [self.place_of(item, steps) for item in argument], steps)
        step.results = self.keep([self.new_slot()])
        return self.slot_count - 1

    cdef Places keep(self, list places) except *:
        self.places += places
        return Places(len(self.places) - len(places), len(places))

    cdef Places use(self, list places) except *:
        for place in places:
            if place >= 0:
                self.last_use[place] = self.current[self.depth_of[place]]
        return self.keep(places)

    cdef Places define(self, list values) except *:
        for value in values:
            if value in self.slots:
                raise RuntimeError(f"the program assigns {value} twice")
            self.slots[value] = self.new_slot()
        return self.keep([self.slots[value] for value in values])

    cdef Py_ssize_t new_slot(self) except -1:
        cdef Py_ssize_t depth = len(self.current) - 1
        self.depth_of[self.slot_count], self.last_use[self.slot_count] = depth, self.current[depth]
        self.slot_count += 1
        return self.slot_count - 1
