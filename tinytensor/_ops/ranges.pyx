"""Evenly spaced values."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.math cimport ceil, fabs, isfinite, trunc
from libc.stdint cimport int64_t, uint64_t

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.base cimport TensorBase, alias, data_of, new_empty
from tinytensor._core.dtype cimport code_name, default_complex, read_dtype
from tinytensor._engine.arguments cimport check_placement, read_int
from tinytensor._engine.outputs cimport deliver, read_out_code
from tinytensor._engine.scalars cimport Scalar, fits, read_scalar, store_scalar
from tinytensor._engine.transfer cimport assign_tensor
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX128, FLOAT64, INT64, NO_CODE, UINT64, cdouble, is_complex_code, is_integer_code, item_size,
    real_code,
)
from tinytensor._kernels.pool cimport LARGE_BYTES
from tinytensor._kernels.ramp cimport Ramp, write_ramp


cdef extern from *:
    ctypedef long long int128 "__int128"


cdef TensorBase new_ramp(Ramp* ramp, int code):
    cdef TensorBase result = new_empty(code, 1, &ramp.count)
    ramp.data, ramp.code = data_of(result), code
    if ramp.count * item_size(code) < LARGE_BYTES:
        write_ramp(ramp)
    else:
        with nogil:
            write_ramp(ramp)
    return result


cdef TensorBase deliver_range(TensorBase result, object out, str op):
    """As in PyTorch, an `out` with the right number of elements keeps its shape."""
    if out is not None and (<TensorBase>out).count == result.count:
        result = result.view_as(out)
    return deliver(result, out, op)


cdef Py_ssize_t count_integers(int64_t start, int64_t end, int64_t step) except -1:
    check_direction(start < end, start > end, step)
    cdef uint64_t span = <uint64_t>end - <uint64_t>start if step > 0 else <uint64_t>start - <uint64_t>end
    cdef uint64_t count = (span - 1) // <uint64_t>(step if step > 0 else -step) + 1 if span else 0
    if count > <uint64_t>PY_SSIZE_T_MAX:
        raise RuntimeError(f"arange: the range from {start} to {end} has too many elements")
    return count


cdef Py_ssize_t count_reals(double start, double end, double step) except -1:
    if not (isfinite(start) and isfinite(end)):
        raise RuntimeError(f"arange: the bounds must be finite; got {start} and {end}")
    check_direction(start < end, start > end, step)
    cdef double count = ceil((end - start) / step)
    if not count < <double>PY_SSIZE_T_MAX:
        raise RuntimeError(f"arange: the range from {start} to {end} has too many elements")
    return <Py_ssize_t>count


cdef int check_direction(bint rises, bint falls, double step) except -1:
    if not (step > 0 or step < 0):
        raise RuntimeError("arange: step must be nonzero")
    if (rises and step < 0) or (falls and step > 0):
        raise RuntimeError("arange: the sign of step leads away from end")
    return 0


def arange(start=None, end=None, step=1, *, out=None, dtype=None, layout=None, device=None,
           requires_grad=False, pin_memory=False):
    """The values from `start` up to, but without, `end`, `step` apart. `arange(n)` starts at 0.

    >>> tt.arange(1, 10, 3)
    tensor([1, 4, 7])
    """
    cdef Scalar[3] given
    cdef int64_t[3] integers
    cdef double[3] reals
    cdef Ramp ramp
    cdef bint all_integers = True
    cdef int i
    check_placement(layout, device, requires_grad)
    if end is None:
        start, end = None, start
    read_scalar(0 if start is None else start, &given[0], "arange", "start")
    read_scalar(end, &given[1], "arange", "end")
    read_scalar(step, &given[2], "arange", "step")
    for i in range(3):
        all_integers &= given[i].code <= INT64
        store_scalar(&reals[i], FLOAT64, &given[i])
    cdef int code = read_out_code(out, read_dtype(dtype, NO_CODE), "arange")
    if code == NO_CODE:
        code = INT64 if all_integers else dtypes.default_float
    if code == BOOL or is_complex_code(code):
        raise NotImplementedError(f"arange: there are no ranges of {code_name(code)}")

    ramp.exact = is_integer_code(code)
    if not (ramp.exact and all_integers):
        ramp.count = count_reals(reals[0], reals[1], reals[2])
    if ramp.exact:  # as in PyTorch, the arguments are truncated, not the values
        for i in range(3):
            store_scalar(&integers[i], INT64, &given[i])
        if code == INT64 and integers[2] == 0 and reals[2] != 0:
            raise ValueError(f"arange: a step of {step} is 0 as an integer")
        if code == INT64 or all_integers:
            ramp.count = count_integers(integers[0], integers[1], integers[2])
        ramp.first_integer, ramp.step_integer = integers[0], integers[2]
    ramp.first, ramp.step, ramp.turn = reals[0], reals[2], ramp.count
    return deliver_range(new_ramp(&ramp, code), out, "arange")


cdef TensorBase spaced(double first, double last, Py_ssize_t count, int code):
    cdef Ramp ramp
    if is_integer_code(code):
        first, last = trunc(first), trunc(last)
    ramp.exact, ramp.count, ramp.turn = False, count, max(count // 2, 1)
    ramp.first, ramp.last, ramp.step = first, last, (last - first) / (count - 1) if count > 1 else 0
    if isfinite(first) and isfinite(last) and not isfinite(ramp.step):
        ramp.step = last / (count - 1) - first / (count - 1) if count > 2 else 0
    return new_ramp(&ramp, code)


cdef TensorBase spaced_integers(int128 first, int128 last, Py_ssize_t count, int code):
    """For 64-bit integers that a double cannot hold."""
    cdef TensorBase result = new_empty(code, 1, &count)
    cdef int64_t* values = <int64_t*>data_of(result)
    cdef Py_ssize_t i, gaps = max(count - 1, 1)
    for i in range(count):
        values[i] = <int64_t>((first * (gaps - i) + last * i) // gaps)
    return result


cdef inline int128 whole_part(const Scalar* number) noexcept:
    if number.code == FLOAT64:
        return <int128>number.value.real
    return <int128><uint64_t>number.value.integer if number.code == UINT64 else <int128>number.value.integer


def linspace(start, end, steps, *, out=None, dtype=None, layout=None, device=None, requires_grad=False,
             pin_memory=False):
    """`steps` evenly spaced values from `start` to `end`, both included.

    >>> tt.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])
    """
    cdef Scalar first, last
    cdef cdouble a, b
    cdef TensorBase result
    cdef Py_ssize_t stride = 2, count = read_int(steps, "linspace", "steps")
    check_placement(layout, device, requires_grad)
    read_scalar(start, &first, "linspace", "start")
    read_scalar(end, &last, "linspace", "end")
    store_scalar(&a, COMPLEX128, &first)
    store_scalar(&b, COMPLEX128, &last)
    cdef bint any_complex = first.code == COMPLEX128 or last.code == COMPLEX128
    cdef int code = read_out_code(out, read_dtype(dtype, NO_CODE), "linspace")
    if code == NO_CODE:
        code = default_complex() if any_complex else dtypes.default_float
    if count < 0:
        raise RuntimeError(f"linspace: steps cannot be negative; got {count}")
    if code == BOOL and count > 1:
        raise NotImplementedError("linspace: there are no ranges of bool")
    if not is_complex_code(code):
        if any_complex:
            raise RuntimeError(f"linspace: complex bounds need a complex dtype; got {code_name(code)}")
        if (code == INT64 or code == UINT64) and fits(&first, code) and fits(&last, code):
            if max(fabs(a.real), fabs(b.real)) >= 2.0 ** 53 and (code == INT64 or min(a.real, b.real) >= 0):
                result = spaced_integers(whole_part(&first), whole_part(&last), count, code)
                return deliver_range(result, out, "linspace")
        return deliver_range(spaced(a.real, b.real, count, code), out, "linspace")
    result = new_empty(code, 1, &count)
    code = real_code(code)
    assign_tensor(alias(result.storage, code, 1, &count, &stride, 0), spaced(a.real, b.real, count, code), "linspace")
    assign_tensor(alias(result.storage, code, 1, &count, &stride, 1), spaced(a.imag, b.imag, count, code), "linspace")
    return deliver_range(result, out, "linspace")
