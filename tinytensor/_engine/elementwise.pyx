"""The one driver of elementwise operations: operands, promotion, broadcasting, `out=`, and the kernel's call."""

cimport cython
from cpython.object cimport PyObject
from libc.math cimport INFINITY

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport (
    alias, check_writable, data_of, describe_tensor, is_tensor, new_dense, new_empty, take_over,
)
from tinytensor._core.dtype cimport code_name
from tinytensor._core.promotion cimport (
    PYTHON_NUMBER, WITH_DIMS, ZERO_DIM, can_cast_code, kind_of, number_code, promote, promote_ranked,
)
from tinytensor._core.shape cimport Layout, as_tuple, broadcast_into, same_sizes, strides_in_order_of
from tinytensor._engine.arguments cimport read_tensor
from tinytensor._engine.outputs cimport deliver, fit_out
from tinytensor._engine.overlap cimport overlaps, same_elements
from tinytensor._engine.scalars cimport Element, Scalar, holds_exactly, load_scalar, read_number, store_scalar
from tinytensor._engine.transfer cimport assign_tensor, copy_tensor, hold, let_go
from tinytensor._kernels cimport formulas as f
from tinytensor._kernels.arithmetic cimport apply
from tinytensor._kernels.cast cimport cast
from tinytensor._kernels.elements cimport (
    BFLOAT16, BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, MAX_DIMS, NO_CODE, UINT8, UINT64, Array, is_integer_code,
    item_size, magnitude, real_code,
)
from tinytensor._kernels.formulas cimport Formula
from tinytensor._kernels.map cimport STAGE_BYTES, Map, run_map
from tinytensor._kernels.nest cimport add_operand, begin_nest
from tinytensor._kernels.pool cimport LARGE_BYTES
from tinytensor._kernels.rows cimport copy_rows
from tinytensor._kernels.simd cimport stack_buffer


cdef enum:
    MOST_INPUTS = 3
    FUNCTION_COST = 4  # how many times longer than a sum a transcendental function takes, at the least

ctypedef struct Call:
    int arity
    int common  # the dtype that the operands are brought to
    int result
    int loop_codes[MOST_INPUTS + 1]  # of the result, then of each input
    Formula formula
    PyObject* tensors[MOST_INPUTS]  # borrowed; NULL for a number
    Scalar numbers[MOST_INPUTS]
    Element elements[MOST_INPUTS]


@cython.final
@cython.no_gc
cdef class Rule:
    pass


cdef Rule new_rule(str name, int formula, int arity, str kinds, int flags):
    """`kinds` has a letter each for bool, integer, float and complex; they stand for SAME and the others, in order."""
    cdef Rule rule = Rule.__new__(Rule)
    cdef int code
    rule.name, rule.formula, rule.arity, rule.flags = name, formula, arity, flags
    for kind, letter in enumerate(kinds):
        rule.by_kind[kind] = "=flbdruRN".index(letter)
    if arity == 2 and formula < f.FIRST_FUNCTION and not f.FLOOR_DIVIDE <= formula <= f.FMOD and formula != f.CLOSE:
        for code in range(UINT8, FLOAT64 + 1):
            rule.plain_codes |= (rule.by_kind[kind_of(code)] == SAME and code != FLOAT16 and code != BFLOAT16) << code
    return rule


cdef object compute(Rule rule, object a, object b, object c, object out, int form, const double* parameters):
    """Each operand is a tensor or a number. For anything else, the result is NotImplemented."""
    if is_tensor(a) and is_tensor(b) and (out is None or out is a) and are_alike(rule, <TensorBase>a, <TensorBase>b):
        result = run_alike(rule, <TensorBase>a, <TensorBase>b, out is a)
        if result is not None:
            return result
    return compute_any(rule, a, b, c, out, form, parameters)


cdef inline bint are_alike(Rule rule, TensorBase a, TensorBase b) noexcept:
    return (a.code == b.code and rule.plain_codes >> a.code & 1 and a.row_major and b.row_major
            and a.count * item_size(a.code) < LARGE_BYTES and same_sizes(a.sizes, a.rank, b.sizes, b.rank))


cdef inline TensorBase run_alike(Rule rule, TensorBase a, TensorBase b, bint in_place):
    """The commonest call of all has nothing to promote, broadcast or stage. None if it cannot be done in place."""
    cdef bint predicate = rule.formula >= f.FIRST_PREDICATE
    cdef char* runs[MOST_INPUTS + 1]
    cdef Formula formula
    runs[1], runs[2], runs[3] = data_of(a), data_of(b), NULL
    if in_place and (predicate or a.storage.readonly or 0 < magnitude(runs[1] - runs[2]) < a.count * item_size(a.code)):
        return None
    cdef TensorBase result = a if in_place else new_empty(BOOL if predicate else a.code, a.rank, a.sizes)
    formula.number, formula.code, runs[0] = rule.formula, a.code, data_of(result)
    apply(&formula, runs, a.count)
    return result


cdef object compute_any(Rule rule, object a, object b, object c, object out, int form, const double* parameters):
    cdef Call call
    call.arity = rule.arity
    if not (read_operand(&call, 0, a) and (rule.arity < 2 or read_operand(&call, 1, b))
            and (rule.arity < 3 or read_operand(&call, 2, c))):
        return NotImplemented
    choose_dtypes(&call, rule)
    if parameters != NULL:
        call.formula.p[0], call.formula.p[1], call.formula.p[2] = parameters[0], parameters[1], parameters[2]
    if out is not None:
        check_out(&call, rule, out)
    result = run_dense(&call, out)
    if result is None:
        result = run_strided(&call, rule, out, form)
    if call.formula.divided_by_zero:
        raise RuntimeError(f"{rule.name}: ZeroDivisionError: an integer was divided by zero")
    if out is None or result is out:
        return result
    if form & IN_PLACE:
        assign_tensor(<TensorBase>out, result, rule.name)
        return out
    return deliver(result, out, rule.name)


cdef inline bint read_operand(Call* call, int i, object given) except -1:
    call.tensors[i] = <PyObject*>given if is_tensor(given) else NULL
    return call.tensors[i] != NULL or read_number(given, &call.numbers[i])


cdef inline int promoted(const Call* call, int first) except -1:
    cdef int[3] by_rank = [NO_CODE, NO_CODE, NO_CODE]
    cdef int i, rank, code
    for i in range(first, call.arity):
        if call.tensors[i] == NULL:
            rank, code = PYTHON_NUMBER, number_code(call.numbers[i].code)
        else:
            rank = WITH_DIMS if (<TensorBase>call.tensors[i]).rank else ZERO_DIM
            code = (<TensorBase>call.tensors[i]).code
        by_rank[rank] = code if by_rank[rank] == NO_CODE else promote(by_rank[rank], code)
    if by_rank[ZERO_DIM] == NO_CODE and kind_of(by_rank[PYTHON_NUMBER]) <= kind_of(by_rank[WITH_DIMS]):
        return max(by_rank[WITH_DIMS], BOOL)
    return promote_ranked(by_rank[WITH_DIMS], promote_ranked(by_rank[ZERO_DIM], by_rank[PYTHON_NUMBER]))


cdef int common_code(object a, object b, str op) except -1:
    cdef Call call
    call.arity = 2
    if not (read_operand(&call, 0, a) and read_operand(&call, 1, b)):
        raise TypeError(f"{op}: expected tensors or numbers, got {type(a).__name__} and {type(b).__name__}")
    return promoted(&call, 0)


cdef inline int choose_dtypes(Call* call, Rule rule) except -1:
    cdef bint chooses = rule.formula == f.CHOOSE
    cdef int i, loop_code, common = BOOL if rule.by_kind[BOOL] == AS_BOOL else promoted(call, chooses)
    cdef int treatment = rule.by_kind[kind_of(common)]
    cdef bint predicate = f.FIRST_PREDICATE <= rule.formula < f.FIRST_FUNCTION
    call.formula.number, call.formula.divided_by_zero = rule.formula, False
    if treatment != SAME or rule.flags & NO_BOOLS:
        common = treated(call, rule, common, treatment)
    if f.EQUAL <= rule.formula <= f.AT_LEAST and is_integer_code(common):
        common = compare_exactly(call, common)
    loop_code = FLOAT32 if (common == FLOAT16 or common == BFLOAT16) and not chooses else common
    call.common, call.formula.code = common, loop_code
    call.result = BOOL if predicate else real_code(common) if treatment == TO_REAL else common
    call.loop_codes[0] = BOOL if predicate else real_code(loop_code) if treatment == TO_REAL else loop_code
    for i in range(call.arity):
        call.loop_codes[i + 1] = BOOL if chooses and i == 0 else loop_code
        if call.tensors[i] == NULL or loop_code != common:
            convert_number(call, i, rule)
    return 0


cdef int treated(Call* call, Rule rule, int common, int treatment) except -1:
    cdef int i
    for i in range(call.arity if rule.flags & NO_BOOLS else 0):
        if (call.numbers[i].code if call.tensors[i] == NULL else (<TensorBase>call.tensors[i]).code) == BOOL:
            raise RuntimeError(f"{rule.name}: not defined for bool; use ~ to invert a mask, or ^ for a difference")
    if treatment >= REFUSED:
        error = RuntimeError if treatment == REFUSED else NotImplementedError
        raise error(f"{rule.name}: not defined for {code_name(common)}")
    if treatment == UNCHANGED:
        call.formula.number = f.IDENTITY
    if treatment == AS_FLOAT:
        return dtypes.default_float
    return INT64 if treatment == AS_INT64 else FLOAT64 if treatment == AS_DOUBLE else common


cdef int compare_exactly(Call* call, int common) except -1:
    """A number outside an integer dtype lies beyond all of its values, as an infinity does."""
    cdef Scalar number
    cdef int i
    for i in range(2):
        if call.tensors[i] == NULL:
            number = call.numbers[i]
        elif (<TensorBase>call.tensors[i]).rank == 0 and (<TensorBase>call.tensors[i]).code != common:
            load_scalar(&number, data_of(<TensorBase>call.tensors[i]), (<TensorBase>call.tensors[i]).code)
        else:
            continue
        if not holds_exactly(common, &number):
            call.tensors[i], call.numbers[i].code = NULL, FLOAT64
            call.numbers[i].value.real = -INFINITY if number.code != UINT64 and number.value.integer < 0 else INFINITY
            return FLOAT64
    return common


cdef inline int convert_number(Call* call, int i, Rule rule) except -1:
    """Make an element of a number; and of a 0-d tensor, when it must be rounded to a half type first."""
    cdef Scalar* number = &call.numbers[i]
    cdef int loop_code = call.loop_codes[i + 1], code
    cdef bint may_stay_wide = i > 0 or call.tensors[i] == NULL  # a first operand too, if it is no tensor
    cdef Element rounded
    if call.tensors[i] != NULL:
        if (<TensorBase>call.tensors[i]).rank:
            return 0
        load_scalar(number, data_of(<TensorBase>call.tensors[i]), (<TensorBase>call.tensors[i]).code)
        call.tensors[i] = NULL
    elif rule.flags & NUMBERS_MUST_FIT:
        store_scalar(&rounded, call.common, number)
    code = INT64 if number.code == BOOL else number.code
    if loop_code == FLOAT32 and call.common == FLOAT32 and code == FLOAT64:
        (<float*>&call.elements[i])[0] = <float>number.value.real
    elif loop_code == call.common or loop_code == BOOL or (rule.flags & WIDE_NUMBERS and may_stay_wide):
        cast(&call.elements[i], loop_code, &number.value, code, 1)
    else:
        cast(&rounded, call.common, &number.value, code, 1)
        cast(&call.elements[i], loop_code, &rounded, call.common, 1)
    return 0


cdef inline int check_out(const Call* call, Rule rule, object out) except -1:
    cdef int code = read_tensor(out, rule.name, "out").code
    if code != call.result and (rule.flags & SAME_OUT or not can_cast_code(call.result, code)):
        raise RuntimeError(f"{rule.name}: a {code_name(call.result)} result cannot be written to {code_name(code)}")
    return check_writable(<TensorBase>out, rule.name)


cdef inline bint can_fail(const Call* call) noexcept:
    """Then the result is not written straight to `out`, which a failure must leave as it was."""
    return f.FLOOR_DIVIDE <= call.formula.number <= f.FMOD and call.common <= INT64


cdef inline bint rounds_first(const Call* call, TensorBase out) noexcept:
    """Whether the result must be rounded to its own dtype on its way from the loop to `out`."""
    return call.result != call.loop_codes[0] and out.code != call.result


cdef inline Py_ssize_t cost_in_bytes(const Call* call, Py_ssize_t count) noexcept:
    cdef bint costly = call.formula.number >= f.FIRST_FUNCTION or f.FLOOR_DIVIDE <= call.formula.number <= f.FMOD
    return min(count, <Py_ssize_t>LARGE_BYTES) * item_size(call.formula.code) * (FUNCTION_COST if costly else 1)


cdef inline TensorBase run_dense(Call* call, object out):
    """The usual small call goes straight to its loop: row-major tensors of one shape or its last dims, and numbers.

    Returns None for any other call.
    """
    cdef char* runs[MOST_INPUTS + 1]
    cdef PyObject* model = NULL
    cdef TensorBase tensor, result
    cdef Py_ssize_t width, count, own
    cdef int i
    for i in range(call.arity):
        if call.tensors[i] == NULL:
            continue
        tensor = <TensorBase>call.tensors[i]
        if tensor.code != call.loop_codes[i + 1] or not tensor.row_major:
            return None
        if model != NULL and not end_alike(tensor, <TensorBase>model):
            return None
        if model == NULL or tensor.rank > (<TensorBase>model).rank:
            model = call.tensors[i]
    if model == NULL or call.result != call.loop_codes[0]:
        return None
    tensor = <TensorBase>model
    count = tensor.count
    if cost_in_bytes(call, count) >= LARGE_BYTES:
        return None
    runs[2] = runs[3] = NULL
    for i in range(call.arity):
        if call.tensors[i] != NULL and (<TensorBase>call.tensors[i]).count == count:
            runs[i + 1] = data_of(<TensorBase>call.tensors[i])
            continue
        width = item_size(call.loop_codes[i + 1])
        if count * width > STAGE_BYTES:
            return None
        runs[i + 1] = stack_buffer(count * width)
        if call.tensors[i] == NULL:
            copy_rows(runs[i + 1], width, <char*>&call.elements[i], 0, width, count)
        elif count:
            own = (<TensorBase>call.tensors[i]).count
            copy_rows(runs[i + 1], own * width, data_of(<TensorBase>call.tensors[i]), 0, own * width, count // own)
    if out is None:
        result = new_empty(call.result, tensor.rank, tensor.sizes)
    else:
        result = <TensorBase>out
        if not (result.row_major and result.code == call.result and not can_fail(call)
                and same_sizes(result.sizes, result.rank, tensor.sizes, tensor.rank) and is_apart(call, result, runs)):
            return None
    runs[0] = data_of(result)
    apply(&call.formula, runs, count)
    return result


cdef inline bint end_alike(TensorBase a, TensorBase b) noexcept:
    cdef int rank = min(a.rank, b.rank)
    return same_sizes(a.sizes + a.rank - rank, rank, b.sizes + b.rank - rank, rank)


cdef inline bint is_apart(const Call* call, TensorBase result, char** runs) noexcept:
    """Whether each dense input is the result's own run, or shares nothing with it."""
    cdef const char* start = data_of(result)
    cdef Py_ssize_t nbytes, result_bytes = result.count * item_size(result.code)
    cdef int i
    for i in range(1, call.arity + 1):
        nbytes = result.count * item_size(call.loop_codes[i])
        if runs[i] < start + result_bytes and start < runs[i] + nbytes and (runs[i] != start or nbytes != result_bytes):
            return False
    return True


cdef TensorBase run_strided(Call* call, Rule rule, object out, int form):
    cdef Array inputs[MOST_INPUTS]
    cdef Array target
    cdef Layout shape
    cdef TensorBase result = None
    cdef int i
    if call.common != call.formula.code:
        _rounded = round_to_half(call)
    shape.rank = 0
    for i in range(call.arity):
        if call.tensors[i] == NULL:
            inputs[i] = Array(<char*>&call.elements[i], NULL, NULL, 0, 1, 0, call.loop_codes[i + 1], 0, True, True)
        else:
            describe_tensor(<TensorBase>call.tensors[i], &inputs[i])
            broadcast_into(&shape, inputs[i].sizes, inputs[i].rank, rule.name)
    # A result that `out` cannot take directly is made first, so that a failure leaves even an empty `out` as it was.
    cdef bint staged = out is not None and (can_fail(call) or rounds_first(call, <TensorBase>out))
    if out is not None:
        if not (form & IN_PLACE or staged):
            shape_if_empty(<TensorBase>out, &shape, choose_strides(call, &shape, inputs, rule), rule.name)
        result = usable_out(call, <TensorBase>out, &shape, inputs, form, rule.name)
    if result is None and choose_strides(call, &shape, inputs, rule):
        result = new_dense(call.result, shape.rank, shape.sizes, shape.strides)
    elif result is None:
        result = new_empty(call.result, shape.rank, shape.sizes)
    if result.count:
        describe_tensor(result, &target)
        run_kernel(call, &target, <PyObject*>result.storage, inputs)
    if staged and not (form & IN_PLACE or call.formula.divided_by_zero):
        shape_if_empty(<TensorBase>out, &shape, not result.row_major, rule.name)
    return result


cdef list round_to_half(Call* call):
    """Integers that meet a half type are rounded to it, as in PyTorch. Returns the copies, to keep them alive."""
    cdef list copies = []
    cdef int i
    for i in range(call.arity):
        if call.tensors[i] != NULL and (<TensorBase>call.tensors[i]).code != call.common:
            copies.append(copy_tensor(<TensorBase>call.tensors[i], call.common, False))
            call.tensors[i] = <PyObject*>copies[len(copies) - 1]
    return copies


cdef TensorBase usable_out(const Call* call, TensorBase out, const Layout* shape, const Array* inputs, int form,
                           str op):
    """`out` if the result can be written straight into it, or else None."""
    cdef Array target
    cdef int i
    cdef bint fits = same_sizes(out.sizes, out.rank, shape.sizes, shape.rank)
    if not fits and form & IN_PLACE:
        full = as_tuple(shape.sizes, shape.rank)
        raise RuntimeError(f"{op}: the result has shape {full}, and the target only {as_tuple(out.sizes, out.rank)}")
    if not fits or not fit_out(out, shape.rank, shape.sizes, op) or can_fail(call) or rounds_first(call, out):
        return None
    describe_tensor(out, &target)
    for i in range(call.arity):
        if call.tensors[i] != NULL and not same_elements(&target, &inputs[i]) and overlaps(&target, &inputs[i]):
            return None
    return out


cdef int shape_if_empty(TensorBase out, const Layout* shape, bint has_strides, str op) except -1:
    """An `out` without any bytes takes the layout of a new result. No input with elements can point into it."""
    cdef int dim
    if out.storage.length:
        return 0
    for dim in range(shape.rank):
        if shape.sizes[dim] == 0:
            return 0  # `out` may be an input, whose sizes are still in use
    fit_out(out, shape.rank, shape.sizes, op)
    if has_strides:
        take_over(out, alias(out.storage, out.code, shape.rank, shape.sizes, shape.strides, out.offset))
    return 0


cdef inline bint choose_strides(const Call* call, Layout* shape, const Array* inputs, Rule rule) noexcept:
    """Lay the result's dims in memory as the inputs' lie. False, with no strides set, means row-major."""
    cdef Py_ssize_t strides[MOST_INPUTS][MAX_DIMS]
    cdef const Py_ssize_t* models[MOST_INPUTS]
    cdef bint all_row_major = True
    cdef int i, dim, own
    for i in range(call.arity):
        all_row_major &= inputs[i].row_major
    if all_row_major or rule.flags & ROW_MAJOR:
        return False
    for i in range(call.arity):
        models[i] = strides[i]
        for dim in range(shape.rank):
            own = dim - (shape.rank - inputs[i].rank)
            strides[i][dim] = inputs[i].strides[own] if own >= 0 and inputs[i].sizes[own] == shape.sizes[dim] else 0
    strides_in_order_of(shape.sizes, shape.rank, models, call.arity, shape.strides)
    return True


cdef int run_kernel(Call* call, const Array* target, PyObject* storage, const Array* inputs) except -1:
    cdef PyObject* owners[MOST_INPUTS + 1]
    cdef Map job
    cdef int i
    job.formula, job.codes[0], job.loop_codes[0], owners[0] = call.formula, target.code, call.loop_codes[0], storage
    begin_nest(&job.nest, target.rank, target.sizes)
    add_operand(&job.nest, target)
    for i in range(call.arity):
        add_operand(&job.nest, &inputs[i])
        job.codes[i + 1], job.loop_codes[i + 1] = inputs[i].code, call.loop_codes[i + 1]
        owners[i + 1] = storage if call.tensors[i] == NULL else <PyObject*>(<TensorBase>call.tensors[i]).storage
    if cost_in_bytes(call, target.count) < LARGE_BYTES:
        run_map(&job, False)
    else:
        for i in range(call.arity + 1):
            hold(owners[i])
        with nogil:
            run_map(&job, True)
        for i in range(call.arity + 1):
            let_go(owners[i])
    call.formula.divided_by_zero = job.formula.divided_by_zero
    return 0
