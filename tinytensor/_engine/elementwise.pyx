"""The one driver of elementwise operations: operands, promotion, broadcasting, `out=`, and the kernel's call."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.object cimport PyObject
from libc.math cimport INFINITY

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.dtype cimport type_name
from tinytensor._core.free_threading cimport FREE_THREADED, make_immortal
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.promotion cimport PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, number_type, promote, promote_ranked
from tinytensor._core.shape cimport (
    Layout, as_tuple, broadcast_into, row_major_strides, same_sizes, sizes_of, strides_in_order_of, strides_of,
)
from tinytensor._core.tensor cimport Tensor, data_of, describe_tensor, is_tensor, new_dense, new_empty
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.checks cimport check_computable
from tinytensor._engine.copy cimport assign_tensor, copy_tensor
from tinytensor._engine.outputs cimport check_result_type, deliver, fit_out, lay_out_if_empty
from tinytensor._engine.overlap cimport overlaps, same_elements
from tinytensor._engine.scalars cimport Element, Scalar, holds_exactly, load_scalar, read_number, store_scalar
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT32, FLOAT64, INT64, MAX_DIMS, NO_TYPE, TYPE_COUNT, UINT64, Array, is_complex_type, is_integer_type,
    is_integral_type, item_size, kind_of, magnitude, real_type,
)
from tinytensor._kernels.elementwise cimport unstaged
from tinytensor._kernels.elementwise.map cimport STAGE_BYTES, Map, run_map
from tinytensor._kernels.memoryviews cimport array_sizes
from tinytensor._kernels.parallel.iterator cimport add_operand, begin_iter
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES, watch_for
from tinytensor._kernels.simd.intrinsics cimport stack_buffer


cdef enum:
    MOST_INPUTS = 3
    FUNCTION_COST = 4  # how many times longer than a sum a transcendental function takes, at the least

cdef enum:
    HAS_LOOP
    TO_BOOL
    TO_INT64
    TO_FLOAT
    TO_DOUBLE
    REFUSED
    MISSING

cdef enum:
    COMPARES = 1  # exactly, even with a number that is outside the dtype
    CONDITION = 2  # the first operand is bool, and takes no part in promotion
    DIVIDES = 4  # so it can fail on integers
    NO_BOOLS = 8
    NUMBERS_MUST_FIT = 16  # a Python number outside the dtype is an error, where otherwise it wraps
    ROW_MAJOR = 32  # whatever the layout of the operands
    SAME_OUT = 64  # `out` must have the result's very dtype
    WIDE_NUMBERS = 128  # with a half type, a second operand that is a number keeps float32 precision
    GIVES_BOOL = 256
    GIVES_REAL = 512
    COSTLY = 1024
    EXPECTS_TENSORS = 2048  # PyTorch takes no number, so one that goes with an unfit dtype is a TypeError

cdef dict POLICIES = {
    "to bool": TO_BOOL, "to int64": TO_INT64, "to the default dtype": TO_FLOAT, "to float64": TO_DOUBLE,
    "RuntimeError": REFUSED, "NotImplementedError": MISSING,
}
cdef dict OPTIONS = {
    "compares": COMPARES, "condition": CONDITION, "divides": DIVIDES | COSTLY, "no bools": NO_BOOLS,
    "numbers must fit": NUMBERS_MUST_FIT, "row major": ROW_MAJOR, "same out": SAME_OUT, "wide numbers": WIDE_NUMBERS,
    "tensors": EXPECTS_TENSORS, "costly": COSTLY,
}
cdef dict RESULTS = {None: 0, "bool": GIVES_BOOL, "real": GIVES_REAL}
cdef dict UNSTAGED = {
    None: unstaged.NO_OP, "add": unstaged.ADD, "subtract": unstaged.SUBTRACT, "multiply": unstaged.MULTIPLY,
    "divide": unstaged.DIVIDE, "rectify": unstaged.RECTIFY,
}

ctypedef struct Call:
    int arity
    int options
    int common  # the dtype that the operands are brought to
    int computed  # the same, or float32 for a half type
    int result
    int loop_types[MOST_INPUTS + 1]  # of the result, then of each input
    Loop loop
    const double* parameters
    PyObject* tensors[MOST_INPUTS]  # borrowed; NULL for a number
    Scalar numbers[MOST_INPUTS]
    Element elements[MOST_INPUTS]


@cython.final
@cython.no_gc
cdef class Ufunc:
    def __cinit__(self, declared, size_t loops):
        self.name, self.arity, self.loops = declared.name, declared.arity, <const Loop*>loops
        self.unstaged = UNSTAGED[declared.unstaged]
        make_immortal(self)
        self.options = RESULTS[declared.result] | (COSTLY if declared.fallback64 else 0)
        for option in declared.options:
            self.options |= OPTIONS[option]
        for kind, formula in enumerate(declared.by_kind):
            self.policies[kind] = POLICIES.get(formula, HAS_LOOP)
        cdef int typenum
        if not declared.parameters:
            for typenum in range(TYPE_COUNT):
                fails = self.options & DIVIDES and is_integral_type(typenum)
                narrows = self.options & GIVES_REAL and is_complex_type(typenum)
                if self.loops[typenum] != NULL and not fails and not narrows:
                    self.plain_types |= 1 << typenum


cdef object refuse_operands(Ufunc ufunc, tuple operands):
    given = ", ".join([type(item).__name__ for item in operands[:ufunc.arity]])
    raise TypeError(f"expected tensors, ndarrays or numbers; got {given}")


cdef object compute_into(Ufunc ufunc, object a, object b, object c, object out, bint in_place,
                         const double* parameters):
    """In place, `out` keeps its shape. The result is NotImplemented if an operand is no tensor or number."""
    if ufunc.arity < 3 and is_tensor(a) and (out is None or out is a) and (ufunc.arity == 1 or is_tensor(b)):
        result = take_short_cut(ufunc, <Tensor>a, <Tensor>(a if ufunc.arity == 1 else b), out is a)
        if result is not None:
            return result
    return compute_any(ufunc, a, b, c, out, in_place, parameters)


cdef Tensor take_short_cut(Ufunc ufunc, Tensor a, Tensor b, bint in_place):
    """Small row-major operands of one shape and dtype have nothing to promote, broadcast or stage. None for others."""
    cdef Py_ssize_t nbytes = a.count * item_size(a.typenum)
    cdef int typenum = BOOL if ufunc.options & GIVES_BOOL else a.typenum
    cdef char* runs[MOST_INPUTS + 1]
    if not (a.typenum == b.typenum and ufunc.plain_types >> a.typenum & 1 and a.row_major and b.row_major
            and nbytes < LARGE_BYTES // cost_of(ufunc.options) and same_sizes(a.sizes, b.sizes)):
        return None
    runs[1], runs[2] = data_of(a), data_of(b)
    if in_place and (typenum != a.typenum or a.storage.readonly or 0 < magnitude(runs[1] - runs[2]) < nbytes):
        return None
    cdef Tensor result = a if in_place else new_empty(typenum, a.sizes)
    runs[0] = data_of(result)
    ufunc.loops[a.typenum](runs, a.count, NULL)
    return result


cdef inline int cost_of(int options) noexcept:
    return FUNCTION_COST if options & COSTLY else 1


cdef object compute_any(Ufunc ufunc, object a, object b, object c, object out, bint in_place, const double* parameters):
    cdef Call call
    cdef int arity = ufunc.arity
    call.arity, call.options, call.parameters = arity, ufunc.options, parameters
    if not (read_operand(&call, 0, a) and (arity < 2 or read_operand(&call, 1, b))
            and (arity < 3 or read_operand(&call, 2, c))):
        return NotImplemented
    choose_loop(&call, ufunc)
    if out is not None and (read_tensor(out, "out").typenum != call.result or (<Tensor>out).storage.readonly):
        check_result_type(call.result, <Tensor>out, call.options & SAME_OUT)
    result = run_dense(&call, out)
    if result is None:
        result = run_strided(&call, ufunc.unstaged, out, in_place)
    if in_place and result is not out:
        assign_tensor(<Tensor>out, result)
        return out
    return deliver(result, out)


cdef inline bint read_operand(Call* call, int i, object given) except -1:
    call.tensors[i] = <PyObject*>given if is_tensor(given) else NULL
    return call.tensors[i] != NULL or read_number(given, &call.numbers[i])


cdef inline int promoted(const Call* call, int first) except -1:
    cdef int[3] by_rank = [NO_TYPE, NO_TYPE, NO_TYPE]
    cdef int i, rank, typenum
    for i in range(first, call.arity):
        if call.tensors[i] == NULL:
            rank, typenum = PYTHON_NUMBER, number_type(call.numbers[i].typenum)
        else:
            rank = WITH_DIMS if (<Tensor>call.tensors[i]).rank else ZERO_DIM
            typenum = (<Tensor>call.tensors[i]).typenum
        by_rank[rank] = typenum if by_rank[rank] == NO_TYPE else promote(by_rank[rank], typenum)
    if by_rank[ZERO_DIM] == NO_TYPE and kind_of(by_rank[PYTHON_NUMBER]) <= kind_of(by_rank[WITH_DIMS]):
        return by_rank[WITH_DIMS]
    return promote_ranked(by_rank[WITH_DIMS], promote_ranked(by_rank[ZERO_DIM], by_rank[PYTHON_NUMBER]))


cdef int common_type(object a, object b) except -1:
    cdef Call call
    call.arity = 2
    if not (read_operand(&call, 0, a) and read_operand(&call, 1, b)):
        raise TypeError(f"expected tensors or numbers, got {type(a).__name__} and {type(b).__name__}")
    return promoted(&call, 0)


cdef inline int choose_loop(Call* call, Ufunc ufunc) except -1:
    cdef int i, options = call.options, common = promoted_for(call, ufunc)
    cdef int computed = common
    if ufunc.loops[common] == NULL:
        check_computable(common)
        computed = FLOAT32
    call.common, call.computed, call.loop = common, computed, ufunc.loops[computed]
    call.result = BOOL if options & GIVES_BOOL else real_type(common) if options & GIVES_REAL else common
    call.loop_types[0] = computed if call.result == common else call.result
    for i in range(call.arity):
        call.loop_types[i + 1] = BOOL if options & CONDITION and i == 0 else computed
        if call.tensors[i] == NULL or computed != common:
            convert_number(call, i)
    return 0


cdef inline int promoted_for(Call* call, Ufunc ufunc) except -1:
    cdef bint logical = ufunc.policies[kind_of(FLOAT32)] == TO_BOOL  # then even dtypes that do not promote will do
    cdef int i, common = BOOL if logical else promoted(call, call.options & CONDITION != 0)
    cdef int policy = ufunc.policies[kind_of(common)]
    if call.options & NO_BOOLS:
        for i in range(call.arity):
            if (call.numbers[i].typenum if call.tensors[i] == NULL else (<Tensor>call.tensors[i]).typenum) == BOOL:
                raise RuntimeError("not defined for bool; use ~ to invert a mask, or ^ for a difference")
    if policy == HAS_LOOP:
        return compare_exactly(call, common) if call.options & COMPARES and is_integer_type(common) else common
    if policy == MISSING and call.options & EXPECTS_TENSORS and (call.tensors[0] == NULL or call.tensors[1] == NULL):
        raise TypeError(f"a number goes only with floats; got {type_name(common)}")
    if policy == REFUSED or policy == MISSING:
        raise (RuntimeError if policy == REFUSED else NotImplementedError)(f"not defined for {type_name(common)}")
    return dtypes.default_float if policy == TO_FLOAT else INT64 if policy == TO_INT64 else FLOAT64


cdef int compare_exactly(Call* call, int common) except -1:
    """A number outside an integer dtype lies beyond all of its values, as an infinity does."""
    cdef Scalar number
    cdef int i
    for i in range(2):
        if call.tensors[i] == NULL:
            number = call.numbers[i]
        elif (<Tensor>call.tensors[i]).rank == 0 and (<Tensor>call.tensors[i]).typenum != common:
            load_scalar(&number, data_of(<Tensor>call.tensors[i]), (<Tensor>call.tensors[i]).typenum)
        else:
            continue
        if not holds_exactly(common, &number):
            call.tensors[i], call.numbers[i].typenum = NULL, FLOAT64
            is_below = number.typenum != UINT64 and number.value.integer < 0
            call.numbers[i].value.real = -INFINITY if is_below else INFINITY
            return FLOAT64
    return common


cdef inline int convert_number(Call* call, int i) except -1:
    """Make an element of a number; and of a 0-d tensor, when it must be rounded to a half type first."""
    cdef Scalar* number = &call.numbers[i]
    cdef int loop_type = call.loop_types[i + 1], typenum
    cdef bint may_stay_wide = i > 0 or call.tensors[i] == NULL  # a first operand too, if it is no tensor
    cdef Element rounded
    if call.tensors[i] != NULL:
        if (<Tensor>call.tensors[i]).rank:
            return 0
        load_scalar(number, data_of(<Tensor>call.tensors[i]), (<Tensor>call.tensors[i]).typenum)
        call.tensors[i] = NULL
    elif call.options & NUMBERS_MUST_FIT:
        store_scalar(&rounded, call.common, number)
    typenum = INT64 if number.typenum == BOOL else number.typenum
    if loop_type == FLOAT32 and call.common == FLOAT32 and typenum == FLOAT64:
        (<float*>&call.elements[i])[0] = <float>number.value.real
    elif loop_type == call.common or loop_type == BOOL or (call.options & WIDE_NUMBERS and may_stay_wide):
        cast(&call.elements[i], loop_type, &number.value, typenum, 1)
    else:
        cast(&rounded, call.common, &number.value, typenum, 1)
        cast(&call.elements[i], loop_type, &rounded, call.common, 1)
    return 0


cdef inline bint can_fail(const Call* call) noexcept:
    """Then the result is not written straight to `out`, which a failure must leave as it was."""
    return call.options & DIVIDES and is_integral_type(call.common)


cdef int refuse_division_by_zero() except -1:
    raise RuntimeError("ZeroDivisionError: an integer was divided by zero")


cdef inline bint rounds_first(const Call* call, Tensor out) noexcept:
    """Whether the result must be rounded to its own dtype on its way from the loop to `out`."""
    return call.result != call.loop_types[0] and out.typenum != call.result


cdef inline Py_ssize_t cost_in_bytes(const Call* call, Py_ssize_t count) noexcept:
    cdef Py_ssize_t each = item_size(call.computed) * cost_of(call.options)
    return min(count, <Py_ssize_t>LARGE_BYTES) * each


cdef inline Tensor run_dense(Call* call, object out):
    """A small call on numbers, and row-major tensors of one shape or its last dims, needs no iterator. Else None."""
    cdef char* runs[MOST_INPUTS + 1]
    cdef PyObject* model = NULL
    cdef Tensor tensor, result
    cdef Py_ssize_t width, count, own
    cdef int i
    for i in range(call.arity):
        if call.tensors[i] == NULL:
            continue
        tensor = <Tensor>call.tensors[i]
        if tensor.typenum != call.loop_types[i + 1] or not tensor.row_major:
            return None
        if model != NULL and not end_alike(tensor, <Tensor>model):
            return None
        if model == NULL or tensor.rank > (<Tensor>model).rank:
            model = call.tensors[i]
    if model == NULL or call.result != call.loop_types[0]:
        return None
    tensor = <Tensor>model
    count = tensor.count
    if cost_in_bytes(call, count) >= LARGE_BYTES:
        return None
    runs[2] = runs[3] = NULL
    for i in range(call.arity):
        if call.tensors[i] != NULL and (<Tensor>call.tensors[i]).count == count:
            runs[i + 1] = data_of(<Tensor>call.tensors[i])
            continue
        width = item_size(call.loop_types[i + 1])
        if count * width > STAGE_BYTES:
            return None
        runs[i + 1] = stack_buffer(count * width)
        if call.tensors[i] == NULL:
            copy_rows(runs[i + 1], width, <char*>&call.elements[i], 0, width, count)
        elif count:
            own = (<Tensor>call.tensors[i]).count
            copy_rows(runs[i + 1], own * width, data_of(<Tensor>call.tensors[i]), 0, own * width, count // own)
    if out is None:
        result = new_empty(call.result, tensor.sizes)
    else:
        result = <Tensor>out
        if not (result.row_major and result.typenum == call.result and not can_fail(call)
                and same_sizes(result.sizes, tensor.sizes) and is_apart(call, result, runs)):
            return None
    runs[0] = data_of(result)
    if call.loop(runs, count, call.parameters):
        refuse_division_by_zero()
    return result


cdef inline bint end_alike(Tensor a, Tensor b) noexcept:
    cdef int back, rank = min(a.rank, b.rank)
    for back in range(1, rank + 1):
        if a.sizes[a.rank - back] != b.sizes[b.rank - back]:
            return False
    return True


cdef inline bint is_apart(const Call* call, Tensor result, char** runs) except -1:
    """Whether each dense input is the result's own run, or shares nothing with it."""
    cdef const char* start = data_of(result)
    cdef Py_ssize_t nbytes, result_bytes = result.count * item_size(result.typenum)
    cdef int i
    for i in range(1, call.arity + 1):
        nbytes = result.count * item_size(call.loop_types[i])
        if runs[i] < start + result_bytes and start < runs[i] + nbytes and (runs[i] != start or nbytes != result_bytes):
            return False
    return True


cdef Tensor run_strided(Call* call, int unstaged_op, object out, bint in_place):
    cdef Array inputs[MOST_INPUTS]
    cdef Layout shape
    cdef Tensor result = None
    cdef int i
    if call.common != call.computed:
        _rounded = round_to_half(call)
    shape.rank = 0
    for i in range(call.arity):
        if call.tensors[i] == NULL:
            inputs[i] = Array(<char*>&call.elements[i], NULL, NULL, 0, 1, 0, call.loop_types[i + 1], 0, True, True)
        else:
            describe_tensor(<Tensor>call.tensors[i], &inputs[i])
            broadcast_into(&shape, array_sizes(&inputs[i]))
    # A result that `out` cannot take directly is made first, so that a failure leaves even an empty `out` as it was.
    cdef bint staged = out is not None and (can_fail(call) or rounds_first(call, <Tensor>out))
    staged |= FREE_THREADED and out is not None  # the inputs could change while `out` is resized
    choose_strides(call, &shape, inputs)
    if out is not None:
        if not (in_place or staged):
            lay_out_if_empty(<Tensor>out, sizes_of(&shape), strides_of(&shape))
        result = usable_out(call, <Tensor>out, &shape, inputs, in_place)
    if result is None:
        result = new_dense(call.result, sizes_of(&shape), strides_of(&shape))
    if result.count and run_kernel(call, unstaged_op, result, inputs, result is out):
        refuse_division_by_zero()
    if staged and not in_place:
        lay_out_if_empty(<Tensor>out, result.sizes, result.strides)
    return result


cdef list round_to_half(Call* call):
    """Integers that meet a half type are rounded to it, as in PyTorch. Returns the copies, to keep them alive."""
    cdef list copies = []
    cdef int i
    for i in range(call.arity):
        if call.tensors[i] != NULL and (<Tensor>call.tensors[i]).typenum != call.common:
            copies.append(copy_tensor(<Tensor>call.tensors[i], call.common, False))
            call.tensors[i] = <PyObject*>copies[len(copies) - 1]
    return copies


cdef Tensor usable_out(const Call* call, Tensor out, const Layout* shape, const Array* inputs, bint in_place):
    """`out` if the result can be written straight into it, or else None."""
    cdef Array target
    cdef int i
    cdef bint fits = same_sizes(out.sizes, sizes_of(shape))
    if not fits and in_place:
        full = as_tuple(sizes_of(shape))
        raise RuntimeError(f"the result has shape {full}, and the target only {as_tuple(out.sizes)}")
    if not fits or not fit_out(out, sizes_of(shape)) or can_fail(call) or rounds_first(call, out):
        return None
    describe_tensor(out, &target)
    for i in range(call.arity):
        if call.tensors[i] != NULL and not same_elements(&target, &inputs[i]) and overlaps(&target, &inputs[i]):
            return None
    return out


cdef inline void choose_strides(const Call* call, Layout* shape, const Array* inputs) noexcept:
    """Lay the result's dims in memory as the inputs' lie."""
    cdef Py_ssize_t strides[MOST_INPUTS][MAX_DIMS]
    cdef const Py_ssize_t* models[MOST_INPUTS]
    cdef bint all_row_major = True
    cdef int i, dim, own
    for i in range(call.arity):
        all_row_major &= inputs[i].row_major
    if all_row_major or call.options & ROW_MAJOR:
        row_major_strides(sizes_of(shape), strides_of(shape))
        return
    for i in range(call.arity):
        models[i] = strides[i]
        for dim in range(shape.rank):
            own = dim - (shape.rank - inputs[i].rank)
            strides[i][dim] = inputs[i].strides[own] if own >= 0 and inputs[i].sizes[own] == shape.sizes[dim] else 0
    strides_in_order_of(shape.sizes, shape.rank, models, call.arity, shape.strides)


cdef bint run_kernel(Call* call, int unstaged_op, Tensor result, const Array* inputs, bint is_out) except -1:
    """Whether an integer was divided by zero. A signal cannot leave an `out` half written: it waits for the end."""
    cdef PyObject* owners[MOST_INPUTS]
    cdef Array target
    cdef Section section
    cdef Map job
    cdef int i
    describe_tensor(result, &target)
    job.loop, job.parameters, job.unstaged, job.divided_by_zero = call.loop, call.parameters, unstaged_op, False
    job.typenums[0], job.loop_types[0] = target.typenum, call.loop_types[0]
    begin_iter(&job.it, target.rank, target.sizes)
    add_operand(&job.it, &target)
    for i in range(MOST_INPUTS):
        owners[i] = <PyObject*>(<Tensor>call.tensors[i]).storage if i < call.arity and call.tensors[i] != NULL else NULL
    for i in range(call.arity):
        add_operand(&job.it, &inputs[i])
        job.typenums[i + 1], job.loop_types[i + 1] = inputs[i].typenum, call.loop_types[i + 1]
    cdef bint large = release_gil(&section, cost_in_bytes(call, target.count), <PyObject*>result.storage, owners[0],
                                  owners[1], owners[2])
    if large and is_out:
        watch_for(NULL)
    run_map(&job, large)
    retake_gil(&section)
    if large:
        PyErr_CheckSignals()
    return job.divided_by_zero
