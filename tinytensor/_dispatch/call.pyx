"""The call context: what happens between a user's call and the function that was declared.

First the call passes the test of `seam.pxd`. Then every argument is read, so that no user code runs later: arrays
become tensors, ints and flags are checked, synonyms are resolved, and tensors get private headers that no other thread
or finalizer can change. Afterwards the result goes to `out` or back into the tensor, and an error gets the name that
the user called.
"""

import sys

cimport cython
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.stdint cimport uint32_t

from tinytensor._core.dtype cimport dtype
from tinytensor._core.free_threading cimport FREE_THREADED, make_immortal, start_the_world, stop_the_world
from tinytensor._core.naming cimport name_current_error
from tinytensor._core.tensor cimport Tensor, is_tensor, public_type, set_header, shallow_copy
from tinytensor._core.tuples cimport borrowed_tuple, give_back_tuple
from tinytensor._dispatch.seam cimport (
    AS_USUAL, CONJUGATE, FROZEN, META, OVERRIDES, SPARSE, STORAGE_ONLY, any_mode, divert, traits_of,
)
from tinytensor._engine.arguments cimport (
    check_placement, is_short_int, names_meta, read_flag, read_int, refuse_non_tensor,
)
from tinytensor._engine.checks cimport check_computable
from tinytensor._engine.outputs cimport IN_PLACE, deliver_cast, deliver_same_dtype, write_back
from tinytensor._interop.arrays cimport as_tensor_if_array

from tinytensor._core.forks import fork_guard
from tinytensor._dispatch.shapes import as_written
from tinytensor._engine.arguments import marked_for_grad


cdef extern from "Python.h":
    ctypedef struct TypeSlots "PyTypeObject":
        unsigned long tp_flags
        Py_ssize_t tp_vectorcall_offset

    ctypedef struct PyMethodDef:
        void* ml_meth
        int ml_flags

    ctypedef struct Builtin "PyCFunctionObject":
        PyMethodDef* m_ml

    int METH_FASTCALL, METH_KEYWORDS
    unsigned long Py_TPFLAGS_HAVE_VECTORCALL, Py_TPFLAGS_METHOD_DESCRIPTOR
    object PyMethod_New(object function, object instance)
    object PyVectorcall_Call(object, object, object)
    bint PyUnicode_CHECK_INTERNED(PyObject* text)
    void* PyVectorcall_Function(object)
    Py_ssize_t PyVectorcall_NARGS(size_t)
    object PyObject_Vectorcall(object function, PyObject** args, size_t count, PyObject* keywords)


cdef dict READERS = {"Tensor": AS_TENSOR, "Operand": AS_OPERAND, "Value": AS_OPERAND, "Int": AS_INT, "int": AS_INT,
                     "Flag": AS_FLAG, "StrictBool": AS_FLAG}
cdef dict ROLES = {"passed": PASSED, "renamed": RENAMED, "delivered": DELIVERED, "placement": PLACEMENT}
cdef str DEVICE = sys.intern("device"), REQUIRES_GRAD = sys.intern("requires_grad")
cdef type COMPILED = type(lambda: None)

ctypedef struct Call:
    int count  # of the values so far
    int positional
    int owned_count
    uint32_t seen  # a bit for each parameter that has its argument
    bint requires_grad
    PyObject* target  # the first argument, as given
    PyObject* out
    PyObject* keywords
    PyObject* gathered
    PyObject* values[MOST_ARGUMENTS + 2]
    PyObject* owned[MOST_ARGUMENTS + 2]  # what stands in for an argument
    PyObject* originals[MOST_ARGUMENTS + 2]


@cython.final
@cython.binding(False)
cdef class Operation:
    def __cinit__(self, str name not None, str owner not None, str source=None):
        """The owner is a public module, or "Tensor". The source is a module to import on first use."""
        self.entry, self.name, self.owner, self.source = <void*>enter, name, owner, source

    def _declare(self, declaration, bint in_place):
        if self.parameters != NULL:
            raise ImportError(f"{self.name} is in use already")
        self._declared, self._in_place = declaration, in_place

    @property
    def _declaration(self):
        if self.source is not None:
            with fork_guard:
                __import__(self.source)
        if self._declared is None:
            raise ImportError(f"{self.name} is in the index but not declared; run `python tools/build.py`")
        return self._declared

    def __dealloc__(self):
        PyMem_Free(self.parameters)

    def __call__(self, *args, **keywords):
        return PyVectorcall_Call(self, args, keywords)

    def __get__(self, instance, owner):
        return self if instance is None else PyMethod_New(self, instance)

    def __reduce__(self):
        return self.__qualname__

    def __repr__(self):
        return f"<function {self.__qualname__}>"

    @property
    def __name__(self):
        return self.name

    @property
    def __qualname__(self):
        return f"Tensor.{self.name}" if self.owner == "Tensor" else self.name

    @property
    def __module__(self):
        return "tinytensor" if self.owner == "Tensor" else self.owner

    @property
    def __doc__(self):
        return self._declaration.doc_of(self.name, self._in_place)

    @property
    def __annotations__(self):
        return {}

    @property
    def __kwdefaults__(self):
        """Libraries look here for a keyword that only newer releases of PyTorch have."""
        parameters = self.__signature__.parameters.values()
        return {each.name: each.default for each in parameters
                if each.kind is each.KEYWORD_ONLY and each.default is not each.empty} or None

    @property
    def __signature__(self):
        with fork_guard:
            from tinytensor._dispatch.signatures import bare, signature_of
        return bare(signature_of(self._declaration, self._in_place))


cdef void add_short_cut(Operation operation, ShortCut short_cut) noexcept:
    make_immortal(operation)  # a call that takes it never comes to `prepare`
    operation.short_cut = short_cut


cdef int prepare(Operation self) except -1:
    declaration = self._declaration
    cdef list table = declaration.parameters(self._in_place)
    cdef Parameter* parameters = <Parameter*>PyMem_Malloc(len(table) * sizeof(Parameter))
    if parameters == NULL:
        raise MemoryError()
    names = tuple([(sys.intern(row[0]), sys.intern(row[1])) for row in table])
    cdef PyTypeObject* usual
    for i, (_, own_name, position, annotation, role) in enumerate(table):
        kind = annotation.removesuffix(" | None")
        is_self = position == 0 and (own_name == "self" or self.name.endswith("_"))
        reader = AS_SELF if is_self else READERS.get(kind, AS_GIVEN)
        usual = <PyTypeObject*>int if reader == AS_INT else <PyTypeObject*>bool if reader == AS_FLAG else NULL
        usual = public_type if usual == NULL and declaration.borrows else usual
        parameters[i] = Parameter(<PyObject*>names[i][0], <PyObject*>names[i][1], usual, position, reader, ROLES[role],
                                  kind != annotation)
    function, positional = declaration.function, declaration.function.__code__.co_argcount
    positional = len([i for i, row in enumerate(table[:positional]) if row[2] == i])  # a form may lack the last
    cdef int count = len(table), fixed = positional if declaration.spread is None else positional - 1
    cdef bint borrows = declaration.borrows, spreads = fixed < positional, gathers = declaration.spread == "args"
    cdef int traits = SPARSE | (OVERRIDES if declaration.seen_by == "all" else 0)
    if declaration.shape is not as_written:
        traits |= META
    if not declaration.takes_frozen:
        traits |= FROZEN
    if not (declaration.takes_frozen and (declaration.view or declaration.shape is as_written)):
        traits |= CONJUGATE
    if not declaration.any_dtype:
        traits |= STORAGE_ONLY
    cdef bint places = traits & META and (declaration.factory or "device" in declaration.own_names)
    cdef int device_position = -1 if declaration.device_position is None else declaration.device_position
    cdef tuple keyword = None
    if self._in_place and (declaration.takes_out or declaration.inplace == "flag"):
        keyword = ("inplace",) if declaration.inplace == "flag" else ("out",)
    cdef Vectorcall call_function = entry_of(function)
    for permanent in (self, function):
        make_immortal(permanent)
    stop_the_world()
    if self.parameters == NULL:  # or another thread was quicker
        self.function, self.call_function, self.in_place_keyword = function, call_function, keyword
        self.names, self.count, self.positional = names, count, fixed
        self.borrows, self.spreads, self.gathers = borrows, spreads, gathers
        self.diverting_traits, self.places, self.device_position = traits, places, device_position
        self.is_direct = not (self._in_place or gathers or (spreads and fixed > 1))
        self.parameters, parameters = parameters, NULL
    start_the_world()
    PyMem_Free(parameters)
    return 0


cdef Vectorcall entry_of(object function) except NULL:
    """Cython's functions begin as built-in ones do, and most have a C function that is called in the same way."""
    if type(function) is COMPILED and (<Builtin*>function).m_ml.ml_flags == METH_FASTCALL | METH_KEYWORDS:
        return <Vectorcall>(<Builtin*>function).m_ml.ml_meth
    cdef Vectorcall own = <Vectorcall>PyVectorcall_Function(function)
    return own if own != NULL else <Vectorcall>PyObject_Vectorcall


cdef object enter(Operation self, PyObject** args, size_t flagged_count, PyObject* given_keywords):
    """What Python calls."""
    cdef Py_ssize_t given = PyVectorcall_NARGS(flagged_count)
    cdef PyObject* keywords = given_keywords
    cdef bint failed = True
    if keywords != NULL and are_in_order(self, given, <tuple>keywords):
        given, keywords = given + PyTuple_GET_SIZE(<tuple>keywords), NULL
    try:
        if self.short_cut != NULL and keywords == NULL and not any_mode():
            result = self.short_cut(args, given)
            if result is not None:
                failed = False
                return result
        if self.parameters == NULL:
            prepare(self)
        if is_diverted(self, args, given, keywords):
            result = divert_operation(self, args, PyVectorcall_NARGS(flagged_count), given_keywords)
            if result is not AS_USUAL:
                failed = False
                return result
        if keywords != NULL or not self.is_direct or not are_ready(self, args, min(given, self.positional)):
            result = enter_with_context(self, args, given, keywords)
        elif self.spreads and given > self.positional and not is_one_sequence(args + self.positional,
                                                                              given - self.positional):
            result = call_spread(self, args, given)
        else:
            result = self.call_function(self.function, args, given, NULL)
        failed = False
    finally:
        if failed:
            name_current_error(self.name)
    return result


cdef inline bint is_diverted(Operation self, PyObject** args, Py_ssize_t given, PyObject* keywords) except -1:
    return any_mode() or traits_of_call(self, args, given, keywords) != 0


cdef inline int traits_of_call(Operation self, PyObject** args, Py_ssize_t given, PyObject* keywords) except -1:
    """Those that this operation cannot ignore."""
    cdef Py_ssize_t i, count = given + (PyTuple_GET_SIZE(<tuple>keywords) if keywords != NULL else 0)
    cdef int traits = 0
    if self.places and asks_for_meta(self, args, given, keywords):
        traits = META
    for i in range(count):
        traits |= traits_of(args[i])
    return traits & self.diverting_traits


cdef inline bint asks_for_meta(Operation self, PyObject** args, Py_ssize_t given, PyObject* keywords) except -1:
    cdef PyObject* name
    cdef Py_ssize_t i
    if 0 <= self.device_position < given:
        return names_meta(<object>args[self.device_position])
    if keywords != NULL:
        for i in range(PyTuple_GET_SIZE(<tuple>keywords)):
            name = PyTuple_GET_ITEM(<tuple>keywords, i)
            if name == <PyObject*>DEVICE or (not PyUnicode_CHECK_INTERNED(name) and <str>name == DEVICE):
                return names_meta(<object>args[given + i])
    return False


cdef object divert_operation(Operation self, PyObject** args, Py_ssize_t given, PyObject* keywords):
    cdef tuple names = () if keywords == NULL else <tuple>keywords
    cdef tuple values = tuple([<object>args[i] for i in range(given + len(names))])
    cdef int traits = traits_of_call(self, args, given, keywords)
    declaration = self._declared
    named = dict(zip(names, values[given:]))
    requires_grad = named.get("requires_grad")
    result = divert(self, declaration.seen_by != "none", traits, declaration.shape, values[:given], named)
    if requires_grad is True and is_tensor(result):  # a shape rule or a handler makes a header of its own
        marked_for_grad(result)
    if result is AS_USUAL and traits & STORAGE_ONLY:
        check_dtypes(values)
    return result


cdef int check_dtypes(object values, bint in_lists=True) except -1:
    for value in values:
        if is_tensor(value):
            check_computable((<Tensor>value).typenum)
        elif type(value) is dtype:
            check_computable((<dtype>value).typenum)
        elif in_lists and isinstance(value, (tuple, list)):
            check_dtypes(value, False)
    return 0


cdef inline bint are_in_order(Operation self, Py_ssize_t given, tuple keywords) noexcept:
    """Whether the keywords name the very next positions, and so can be dropped."""
    cdef Py_ssize_t i, count = PyTuple_GET_SIZE(keywords)
    if self.parameters == NULL or given + count > self.positional:
        return False
    for i in range(count):
        if self.parameters[given + i].name != PyTuple_GET_ITEM(keywords, i):
            return False
    return True


cdef inline bint are_ready(Operation self, PyObject** args, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        if not is_ready(&self.parameters[i], args[i]):
            return False
    return True


cdef inline bint is_ready(const Parameter* parameter, PyObject* value) noexcept:
    """Whether the function can have an argument just as it was given."""
    if value.ob_type == parameter.usual_type:
        return parameter.reader != AS_INT or is_short_int(<object>value)
    if parameter.reader == AS_OPERAND:
        return type(<object>value) is float or type(<object>value) is int
    return parameter.reader == AS_GIVEN


cdef inline bint is_one_sequence(PyObject** items, Py_ssize_t count) noexcept:
    return count == 1 and isinstance(<object>items[0], (tuple, list))


cdef inline object call_spread(Operation self, PyObject** args, Py_ssize_t given):
    """`f(2, 3)` stands for `f((2, 3))`. A `*args` in Cython would double the cost of a view."""
    cdef PyObject* values[2]
    values[0] = args[0]
    values[self.positional] = borrowed_tuple(args + self.positional, given - self.positional)
    try:
        return self.call_function(self.function, values, self.positional + 1, NULL)
    finally:
        give_back_tuple(values[self.positional])


cdef object enter_with_context(Operation self, PyObject** args, Py_ssize_t given, PyObject* keywords):
    cdef Call call
    cdef int i
    call.count = call.owned_count = call.requires_grad = 0
    call.gathered = call.out = NULL
    try:
        result = run(self, &call, args, given, keywords)
        return marked_for_grad(result) if call.requires_grad else result
    finally:
        for i in range(call.owned_count):
            Py_XDECREF(call.owned[i])
        if call.gathered != NULL:
            give_back_tuple(call.gathered)


cdef inline object run(Operation self, Call* call, PyObject** args, Py_ssize_t given, PyObject* keywords):
    cdef Py_ssize_t i, named_count = PyTuple_GET_SIZE(<object>keywords) if keywords != NULL else 0
    cdef Py_ssize_t fixed = min(given, <Py_ssize_t>self.positional)
    if named_count + (fixed if self.spreads else given) > MOST_ARGUMENTS:  # it takes `*args`, or will refuse
        return PyObject_Vectorcall(self.function, args, given, keywords)
    for i in range(fixed):
        add_value(self, call, &self.parameters[i], args[i])
    if self.spreads:
        add_spread(self, call, args + fixed, given - fixed)
    else:
        for i in range(fixed, given):
            call.values[i] = args[i]
        call.count = given
    call.positional, call.keywords = call.count, keywords
    if named_count:
        add_keywords(self, call, args + given, <tuple>keywords)
        if call.requires_grad:
            check_out_takes_grad(args + given, <tuple>keywords)
    elif self.in_place_keyword is not None:
        call.values[call.count], call.keywords = <PyObject*>IN_PLACE, <PyObject*>self.in_place_keyword
    result = self.call_function(self.function, call.values, call.positional, call.keywords)
    return finish(self, call, result) if call.owned_count or call.out != NULL or self._in_place else result


cdef int check_out_takes_grad(PyObject** values, tuple keywords) except -1:
    """Now, and not once `out` has been written."""
    cdef Py_ssize_t i
    for i in range(len(keywords)):
        if keywords[i] == "out" and is_tensor(<object>values[i]):
            marked_for_grad(shallow_copy(<Tensor>values[i]))
    return 0


cdef inline int add_value(Operation self, Call* call, const Parameter* parameter, PyObject* value) except -1:
    if parameter.position == 0:
        call.target = value
    if not is_ready(parameter, value):
        value = read(self, call, parameter, <object>value)
    call.values[call.count] = value
    call.count += 1
    return 0


cdef PyObject* read(Operation self, Call* call, const Parameter* parameter, object given) except NULL:
    """What the function gets for an argument. The call owns it."""
    cdef str name = <str>parameter.name
    if given is None and parameter.optional:
        return <PyObject*>given
    if parameter.reader == AS_FLAG:
        read_flag(given, name)
        return <PyObject*>given
    if parameter.reader == AS_INT:
        value = <object>read_int(given, name)
    elif is_tensor(given):
        value = given if self.borrows else shallow_copy(<Tensor>given)
    else:
        value = None if parameter.reader == AS_SELF else as_tensor_if_array(given, parameter.reader == AS_TENSOR)
        if value is None and parameter.reader == AS_OPERAND:
            return <PyObject*>given
        if value is None:
            refuse_non_tensor(given, name)
        if self.diverting_traits & STORAGE_ONLY:
            check_computable((<Tensor>value).typenum)
    return keep(call, value, <PyObject*>given)


cdef inline PyObject* keep(Call* call, object value, PyObject* original) noexcept:
    Py_INCREF(value)
    call.owned[call.owned_count], call.originals[call.owned_count] = <PyObject*>value, original
    call.owned_count += 1
    return <PyObject*>value


cdef inline int add_spread(Operation self, Call* call, PyObject** items, Py_ssize_t count) except -1:
    if is_one_sequence(items, count) and not self.gathers:
        call.values[call.count] = items[0]
    elif count or (self.gathers and call.count == self.positional):
        call.values[call.count] = call.gathered = borrowed_tuple(items, count)
    else:
        return 0
    call.count += 1
    return 0


cdef inline int add_keywords(Operation self, Call* call, PyObject** values, tuple keywords) except -1:
    cdef PyObject* passed[MOST_ARGUMENTS + 1]
    cdef const Parameter* parameter
    cdef Py_ssize_t i, count = 0
    cdef bint as_given = self.in_place_keyword is None
    call.seen = (1U << min(call.positional, self.positional + self.spreads)) - 1
    for i in range(len(keywords)):
        parameter = find_parameter(self, PyTuple_GET_ITEM(keywords, i))
        if parameter.role != PASSED:
            as_given = False
            if not passes_on(call, parameter, <object>values[i]):
                continue
        if call.seen >> parameter.position & 1:
            raise TypeError(f"got {<str>parameter.own_name} twice; it has several names, or comes by position too")
        call.seen |= 1U << parameter.position
        add_value(self, call, parameter, values[i])
        passed[count] = parameter.own_name
        count += 1
    if self.in_place_keyword is not None:
        call.values[call.count], passed[count] = <PyObject*>IN_PLACE, PyTuple_GET_ITEM(self.in_place_keyword, 0)
        count += 1
    if not as_given:
        call.keywords = keep(call, passed_keywords(self, passed, count), NULL) if count else NULL
    return 0


cdef inline const Parameter* find_parameter(Operation self, PyObject* name) except NULL:
    cdef int i
    for i in range(self.count):
        if self.parameters[i].name == name:
            return &self.parameters[i]
    for i in range(self.count):  # a name that was made at run time
        if <str>self.parameters[i].name == <str>name:
            return &self.parameters[i]
    raise TypeError(f"{self.name}() got an unexpected keyword argument {<object>name!r}")


cdef bint passes_on(Call* call, const Parameter* parameter, object value) except -1:
    """Deal with a keyword that the function does not know. Whether it gets the value under another name."""
    if parameter.role == DELIVERED and value is not None:
        call.out = <PyObject*>value
    elif parameter.role == PLACEMENT and parameter.name == <PyObject*>REQUIRES_GRAD:
        call.requires_grad = value
    elif parameter.role == PLACEMENT:
        check_placement(<str>parameter.name, value)
    elif type(value) is bool and <str>parameter.name == "axis":  # as `dim`, `var` would take it for `unbiased`
        raise TypeError("axis must be an int, not bool")
    return parameter.role == RENAMED and value is not None


cdef tuple passed_keywords(Operation self, PyObject** names, Py_ssize_t count):
    """They are usually the same as last time."""
    cdef Py_ssize_t i
    if self.last_passed is not None and len(self.last_passed) == count:
        for i in range(count):
            if PyTuple_GET_ITEM(self.last_passed, i) != names[i]:
                break
        else:
            return self.last_passed
    passed = tuple([<object>names[i] for i in range(count)])
    if not FREE_THREADED:
        self.last_passed = passed
    return passed


cdef object finish(Operation self, const Call* call, object result):
    cdef int i
    if self._in_place:
        if self.in_place_keyword is None and self._declared.inplace == "header":
            set_header(<Tensor>call.target, result)
        elif self.in_place_keyword is None:
            write_back(<Tensor>call.target, result)
        return <object>call.target
    if call.out != NULL:
        return (deliver_cast if self._declared.out == "cast" else deliver_same_dtype)(result, <object>call.out)
    if not is_tensor(result):  # a small int can be the very object that was read from a tensor
        return result
    for i in range(call.owned_count):
        if call.owned[i] == <PyObject*>result and call.originals[i] != NULL and is_tensor(<object>call.originals[i]):
            return <object>call.originals[i]  # the function has returned its argument
    return result


cdef void enable_vectorcall():
    cdef TypeSlots* slots = <TypeSlots*>Operation
    cdef Operation sample = None
    slots.tp_vectorcall_offset = <char*>&sample.entry - <char*><PyObject*>sample
    slots.tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL | Py_TPFLAGS_METHOD_DESCRIPTOR


enable_vectorcall()
