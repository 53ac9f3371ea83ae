"""The commonest formulas on floats, in loops that need no stage.

They widen and round half types in registers, and take an input that has one value for each row. Their results
are the very same as those of the dense loops in `arithmetic`.
"""

from libc.stdint cimport uint16_t

from tinytensor._kernels cimport formulas as f, vectors
from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, FLOAT64, item_size
from tinytensor._kernels.halves cimport widen
from tinytensor._kernels.nest cimport Axis
from tinytensor._kernels.simd cimport HAS_HALF_VECTORS, VECTOR_BYTES
from tinytensor._kernels.vectors cimport doubles, floats, read_as, reals, write_as


cdef enum:
    NARROWEST_BASIC_ROW = 8  # a whole vector of any type

# Rows of the result (operand 0) and of the inputs, all of one dtype. But input `single`, if that is not 0, has one
# element for each row, and may be of the dtype that the formula computes in.
ctypedef struct Rows:
    char* data[3]
    Py_ssize_t steps[3]
    Py_ssize_t count
    Py_ssize_t length
    int single
    int single_code


cdef inline bint is_basic(int number, int code, int loop_code) noexcept nogil:
    if code == FLOAT16 or code == BFLOAT16:
        return HAS_HALF_VECTORS and loop_code == FLOAT32 and (
            f.PLUS <= number <= f.OVER or number == f.NEGATE or number == f.ABSOLUTE or number == f.RECTIFY
        )
    return code == loop_code and (code == FLOAT32 or code == FLOAT64) and f.PLUS <= number <= f.OVER


cdef inline void apply_basic(int number, const int* codes, char** data, const Axis* across,
                             const Axis* down) noexcept nogil:
    cdef int operand, last = 2 if number >= f.PLUS else 1
    cdef Rows rows
    rows.count, rows.length, rows.single = down.size, across.size, 0
    for operand in range(3):
        rows.data[operand], rows.steps[operand] = data[min(operand, last)], down.step[min(operand, last)]
        if operand <= last and across.step[operand] == 0:
            rows.single = operand
    rows.single_code = codes[rows.single]
    if codes[0] == FLOAT32:
        by_formula(<floats*>NULL, &rows, FLOAT32, number)
    elif codes[0] == FLOAT64:
        by_formula(<doubles*>NULL, &rows, FLOAT64, number)
    elif HAS_HALF_VECTORS and codes[0] == FLOAT16:
        by_formula(<floats*>NULL, &rows, FLOAT16, number)
    elif HAS_HALF_VECTORS:
        by_formula(<floats*>NULL, &rows, BFLOAT16, number)


# Each step turns one more argument into a constant, so that the compiler writes a loop for each combination.

cdef inline void by_formula(reals* kind, const Rows* rows, int code, int number) noexcept nogil:
    if number == f.PLUS:
        by_single(kind, rows, code, f.PLUS)
    elif number == f.MINUS:
        by_single(kind, rows, code, f.MINUS)
    elif number == f.TIMES:
        by_single(kind, rows, code, f.TIMES)
    elif number == f.OVER or code >= FLOAT32:
        by_single(kind, rows, code, f.OVER)
    elif number == f.NEGATE:
        run_rows(kind, rows[0], code, f.NEGATE, 0)
    elif number == f.ABSOLUTE:
        run_rows(kind, rows[0], code, f.ABSOLUTE, 0)
    else:
        run_rows(kind, rows[0], code, f.RECTIFY, 0)


cdef inline void by_single(reals* kind, const Rows* rows, int code, int number) noexcept nogil:
    if rows.single == 0:
        run_rows(kind, rows[0], code, number, 0)
    elif rows.single == 1:
        run_rows(kind, rows[0], code, number, 1)
    else:
        run_rows(kind, rows[0], code, number, 2)


cdef inline void run_rows(reals* kind, Rows rows, int code, int number, int single) noexcept nogil:
    cdef Py_ssize_t at, step = VECTOR_BYTES if code >= FLOAT32 else VECTOR_BYTES // 2
    cdef Py_ssize_t last = rows.length * item_size(code) - step
    cdef char* out = rows.data[0]
    cdef const char* a = rows.data[1]
    cdef const char* b = rows.data[2]
    cdef reals repeated, value, ending
    vectors.clear(&repeated)
    for _ in range(rows.count):
        if single:
            repeat(&repeated, a if single == 1 else b, code if code >= FLOAT32 else rows.single_code)
        # The last vector overlaps its neighbour, so it is read before that is written.
        evaluate(&ending, a, b, last, &repeated, code, number, single)
        at = 0
        while at < last:
            evaluate(&value, a, b, at, &repeated, code, number, single)
            write_as(out + at, &value, code)
            at += step
        write_as(out + last, &ending, code)
        out, a, b = out + rows.steps[0], a + rows.steps[1], b + rows.steps[2]


cdef inline void evaluate(reals* value, const char* a, const char* b, Py_ssize_t at, const reals* repeated, int code,
                          int number, int single) noexcept nogil:
    cdef reals other = repeated[0]
    if single == 1:
        value[0] = repeated[0]
    else:
        read_as(value, a + at, code)
    if single != 2 and number >= f.PLUS:
        read_as(&other, b + at, code)
    if number == f.PLUS:
        vectors.add(value, &other)
    elif number == f.MINUS:
        vectors.subtract(value, &other)
    elif number == f.TIMES:
        vectors.multiply(value, &other)
    elif number == f.OVER:
        vectors.divide(value, &other)
    elif reals is floats:
        if number == f.NEGATE:
            vectors.negate(value)
        elif number == f.ABSOLUTE:
            vectors.drop_signs(value)
        else:
            vectors.drop_negatives(value)


cdef inline void repeat(reals* value, const char* at, int code) noexcept nogil:
    cdef float wide
    if reals is floats:
        if code < FLOAT32:
            wide = widen((<const uint16_t*>at)[0], code)
            at = <const char*>&wide
    vectors.splat(value, at)
