"""Evenly spaced values."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport ceil, fabs, isfinite, trunc
from libc.stdint cimport int64_t, uint64_t

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.annotations cimport DType, Int, Out, Value
from tinytensor._core.dtype cimport default_complex, dtype_of, read_dtype, type_name
from tinytensor._core.gil cimport Section, release_gil, retake_gil
from tinytensor._core.tensor cimport Tensor, data_of, is_tensor, new_vector, new_view
from tinytensor._engine.copy cimport assign_tensor
from tinytensor._engine.outputs cimport read_out_type
from tinytensor._engine.scalars cimport Scalar, fits, read_scalar, store_scalar
from tinytensor._kernels.copy.ranges cimport Range, write_range
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX128, FLOAT64, INT64, NO_TYPE, UINT64, cdouble, is_complex_type, is_integer_type, is_integral_type,
    real_type,
)
from tinytensor._kernels.memoryviews cimport dims_at

from tinytensor._dispatch import shapes
from tinytensor._dispatch.blanks import blank
from tinytensor._dispatch.declaring import function
from tinytensor._engine.outputs import delivered_range


cdef extern from *:
    ctypedef long long int128 "__int128"


cdef Tensor new_range(Range* job, int typenum):
    cdef Tensor result = new_vector(typenum, job.count)
    job.data, job.typenum = data_of(result), typenum
    cdef Section section
    release_gil(&section, len(result.storage.bytes))
    write_range(job)
    retake_gil(&section)
    return result


cdef Py_ssize_t count_integers(int64_t start, int64_t end, int64_t step) except -1:
    check_direction(start < end, start > end, step)
    cdef uint64_t span = <uint64_t>end - <uint64_t>start if step > 0 else <uint64_t>start - <uint64_t>end
    cdef uint64_t count = (span - 1) // <uint64_t>(step if step > 0 else -step) + 1 if span else 0
    if count > <uint64_t>PY_SSIZE_T_MAX:
        raise RuntimeError(f"the range from {start} to {end} has too many elements")
    return count


cdef Py_ssize_t count_reals(double start, double end, double step) except -1:
    if not (isfinite(start) and isfinite(end)):
        raise RuntimeError(f"the bounds must be finite; got {start} and {end}")
    check_direction(start < end, start > end, step)
    cdef double count = ceil((end - start) / step)
    if not count < <double>PY_SSIZE_T_MAX:
        raise RuntimeError(f"the range from {start} to {end} has too many elements")
    return <Py_ssize_t>count


cdef int check_direction(bint rises, bint falls, double step) except -1:
    if not (step > 0 or step < 0):
        raise RuntimeError("step must be nonzero")
    if (rises and step < 0) or (falls and step > 0):
        raise RuntimeError("the sign of step leads away from end")
    return 0


cdef inline int plan_range(Range* job, object start, object end, object step, object out, object dtype) except -1:
    """Returns the dtype."""
    cdef Scalar[3] given
    cdef int64_t[3] integers
    cdef double[3] reals
    cdef bint all_integers = True
    cdef int i
    if end is None:
        start, end = None, start
    read_scalar(0 if start is None else start, &given[0], "start")
    read_scalar(end, &given[1], "end")
    read_scalar(step, &given[2], "step")
    for i in range(3):
        all_integers &= is_integral_type(given[i].typenum)
        store_scalar(&reals[i], FLOAT64, &given[i])
    cdef int typenum = read_out_type(out, read_dtype(dtype, NO_TYPE))
    if typenum == NO_TYPE:
        typenum = INT64 if all_integers else dtypes.default_float
    if typenum == BOOL or is_complex_type(typenum):
        raise NotImplementedError(f"there are no ranges of {type_name(typenum)}")

    job.exact = is_integer_type(typenum)
    if not (job.exact and all_integers):
        job.count = count_reals(reals[0], reals[1], reals[2])
    if job.exact:  # as in PyTorch, the arguments are truncated, not the values
        for i in range(3):
            store_scalar(&integers[i], INT64, &given[i])
        if typenum == INT64 and integers[2] == 0 and reals[2] != 0:
            raise ValueError(f"a step of {step} is 0 as an integer")
        if typenum == INT64 or all_integers:
            job.count = count_integers(integers[0], integers[1], integers[2])
        job.first_integer, job.step_integer = integers[0], integers[2]
    job.first, job.step, job.turn = reals[0], reals[2], job.count
    return typenum


@shapes.rule
def range_on_meta(call):
    cdef Range job
    job.count = 0
    given, out = call.given, call.given.get("out")
    cdef int typenum = plan_range(&job, given.get("start"), given.get("end"), given.get("step", 1), out,
                                  given.get("dtype"))
    call.run(lambda name, value: {"start": 0, "end": 0, "step": 1, "out": None}.get(name, value))  # for its checks
    return delivered_range(blank((job.count,), (1,), dtype_of(typenum), True), out)


@function(factory=True, shape=range_on_meta)
def arange(start: Value | None = None, end: Value | None = None, step: Value = 1, *, out: Out = None,
           dtype: DType | None = None) -> Tensor:
    """The values from `start` up to, but without, `end`, `step` apart. `arange(n)` starts at 0.

    >>> tt.arange(1, 10, 3)
    tensor([1, 4, 7])
    """
    cdef Range job
    result = new_range(&job, plan_range(&job, start, end, step, out, dtype))
    return result if out is None else delivered_range(result, out)  # the usual call stays in C


cdef Tensor spaced(double first, double last, Py_ssize_t count, int typenum):
    cdef Range job
    if is_integer_type(typenum):
        first, last = trunc(first), trunc(last)
    job.exact, job.count, job.turn = False, count, max(count // 2, 1)
    job.first, job.last, job.step = first, last, (last - first) / (count - 1) if count > 1 else 0
    if isfinite(first) and isfinite(last) and not isfinite(job.step):
        job.step = last / (count - 1) - first / (count - 1) if count > 2 else 0
    return new_range(&job, typenum)


cdef Tensor spaced_integers(int128 first, int128 last, Py_ssize_t count, int typenum):
    """For 64-bit integers that a double cannot hold."""
    cdef Tensor result = new_vector(typenum, count)
    cdef int64_t* values = <int64_t*>data_of(result)
    cdef Py_ssize_t i, gaps = max(count - 1, 1)
    for i in range(count):
        values[i] = <int64_t>((first * (gaps - i) + last * i) // gaps)
    return result


cdef inline int128 whole_part(const Scalar* number) noexcept:
    if number.typenum == FLOAT64:
        return <int128>number.value.real
    return <int128><uint64_t>number.value.integer if number.typenum == UINT64 else <int128>number.value.integer


@function(factory=True, shape=shapes.same_sizes("steps"))
def linspace(start: Value, end: Value, steps: Int, *, out: Out = None, dtype: DType | None = None) -> Tensor:
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])
    """
    cdef Scalar first, last
    cdef cdouble a, b
    cdef Tensor result
    cdef Py_ssize_t stride = 2
    for bound in (start, end):
        if is_tensor(bound) and (<Tensor>bound).rank:
            raise RuntimeError(f"a bound must be a number or a 0-d tensor; got shape {tuple(bound.shape)}")
    read_scalar(start, &first, "start")
    read_scalar(end, &last, "end")
    store_scalar(&a, COMPLEX128, &first)
    store_scalar(&b, COMPLEX128, &last)
    cdef bint any_complex = first.typenum == COMPLEX128 or last.typenum == COMPLEX128
    cdef int typenum = read_out_type(out, read_dtype(dtype, NO_TYPE))
    if typenum == NO_TYPE:
        typenum = default_complex() if any_complex else dtypes.default_float
    if steps < 0:
        raise RuntimeError(f"steps cannot be negative; got {steps}")
    if typenum == BOOL and steps > 1:
        raise NotImplementedError("there are no ranges of bool")
    if not is_complex_type(typenum):
        if any_complex:
            raise RuntimeError(f"complex bounds need a complex dtype; got {type_name(typenum)}")
        if (typenum == INT64 or typenum == UINT64) and fits(&first, typenum) and fits(&last, typenum):
            if max(fabs(a.real), fabs(b.real)) >= 2.0 ** 53 and (typenum == INT64 or min(a.real, b.real) >= 0):
                result = spaced_integers(whole_part(&first), whole_part(&last), steps, typenum)
                return delivered_range(result, out)
        return delivered_range(spaced(a.real, b.real, steps, typenum), out)
    result = new_vector(typenum, steps)
    typenum = real_type(typenum)
    assign_tensor(new_view(result.storage, typenum, dims_at(&steps, 1), dims_at(&stride, 1), 0),
                  spaced(a.real, b.real, steps, typenum))
    assign_tensor(new_view(result.storage, typenum, dims_at(&steps, 1), dims_at(&stride, 1), 1),
                  spaced(a.imag, b.imag, steps, typenum))
    return delivered_range(result, out)
