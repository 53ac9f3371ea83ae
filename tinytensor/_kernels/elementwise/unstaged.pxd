"""The commonest formulas on floats, in loops that need no stage.

They widen and round half types in registers, and take an input that has one value for each row. Their results
are the very same as those of the dense loops.
"""

from libc.stdint cimport uint16_t

from tinytensor._kernels.elements cimport BFLOAT16, FLOAT16, FLOAT32, FLOAT64, is_half_type, item_size
from tinytensor._kernels.halves cimport widen
from tinytensor._kernels.parallel.iterator cimport Axis
from tinytensor._kernels.simd cimport vectors
from tinytensor._kernels.simd.intrinsics cimport HAS_HALF_VECTORS, VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport doubles, floats, read_as, reals, write_as

# Op codes.
cdef enum:
    NO_OP
    ADD
    SUBTRACT
    MULTIPLY
    DIVIDE
    RECTIFY

cdef enum:
    NARROWEST_UNSTAGED_ROW = VECTOR_BYTES // 4  # a whole vector of any type

# Rows of the result (operand 0) and of the inputs, all of one dtype. But input `single`, if that is not 0, has one
# element for each row, and may be of the dtype that the formula computes in.
ctypedef struct Rows:
    char* data[3]
    Py_ssize_t steps[3]
    Py_ssize_t count
    Py_ssize_t length
    int single
    int single_type


cdef inline bint is_binary(int op) noexcept nogil:
    return op in (ADD, SUBTRACT, MULTIPLY, DIVIDE)


cdef inline bint has_unstaged_loop(int op, int typenum, int loop_type) noexcept nogil:
    if is_half_type(typenum):
        return HAS_HALF_VECTORS and loop_type == FLOAT32 and op != NO_OP
    return typenum == loop_type and (typenum == FLOAT32 or typenum == FLOAT64) and is_binary(op)


cdef inline void run_unstaged(int op, const int* typenums, char** data, const Axis* across,
                              const Axis* down) noexcept nogil:
    cdef int operand, last = 2 if is_binary(op) else 1
    cdef Rows rows
    rows.count, rows.length, rows.single = down.size, across.size, 0
    for operand in range(3):
        rows.data[operand], rows.steps[operand] = data[min(operand, last)], down.step[min(operand, last)]
        if operand <= last and across.step[operand] == 0:
            rows.single = operand
    rows.single_type = typenums[rows.single]
    if typenums[0] == FLOAT32:
        by_op(<floats*>NULL, &rows, FLOAT32, op)
    elif typenums[0] == FLOAT64:
        by_op(<doubles*>NULL, &rows, FLOAT64, op)
    elif HAS_HALF_VECTORS and typenums[0] == FLOAT16:
        by_op(<floats*>NULL, &rows, FLOAT16, op)
    elif HAS_HALF_VECTORS:
        by_op(<floats*>NULL, &rows, BFLOAT16, op)


# Each step turns one more argument into a constant, so that the compiler writes a loop for each combination.

cdef inline void by_op(reals* kind, const Rows* rows, int typenum, int op) noexcept nogil:
    if op == ADD:
        by_single(kind, rows, typenum, ADD)
    elif op == SUBTRACT:
        by_single(kind, rows, typenum, SUBTRACT)
    elif op == MULTIPLY:
        by_single(kind, rows, typenum, MULTIPLY)
    elif op == DIVIDE or not is_half_type(typenum):
        by_single(kind, rows, typenum, DIVIDE)
    else:
        run_rows(kind, rows[0], typenum, RECTIFY, 0)


cdef inline void by_single(reals* kind, const Rows* rows, int typenum, int op) noexcept nogil:
    if rows.single == 0:
        run_rows(kind, rows[0], typenum, op, 0)
    elif rows.single == 1:
        run_rows(kind, rows[0], typenum, op, 1)
    else:
        run_rows(kind, rows[0], typenum, op, 2)


cdef inline void run_rows(reals* kind, Rows rows, int typenum, int op, int single) noexcept nogil:
    cdef Py_ssize_t at, step = VECTOR_BYTES // 2 if is_half_type(typenum) else VECTOR_BYTES
    cdef Py_ssize_t last = rows.length * item_size(typenum) - step
    cdef char* out = rows.data[0]
    cdef const char* a = rows.data[1]
    cdef const char* b = rows.data[2]
    cdef reals repeated, value, ending
    vectors.clear(&repeated)
    for _ in range(rows.count):
        if single:
            repeat(&repeated, a if single == 1 else b, rows.single_type if is_half_type(typenum) else typenum)
        # The last vector overlaps its neighbour, so it is read before that is written.
        evaluate(&ending, a, b, last, &repeated, typenum, op, single)
        at = 0
        while at < last:
            evaluate(&value, a, b, at, &repeated, typenum, op, single)
            write_as(out + at, &value, typenum)
            at += step
        write_as(out + last, &ending, typenum)
        out, a, b = out + rows.steps[0], a + rows.steps[1], b + rows.steps[2]


cdef inline void evaluate(reals* value, const char* a, const char* b, Py_ssize_t at, const reals* repeated, int typenum,
                          int op, int single) noexcept nogil:
    cdef reals other = repeated[0]
    if single == 1:
        value[0] = repeated[0]
    else:
        read_as(value, a + at, typenum)
    if single != 2 and is_binary(op):
        read_as(&other, b + at, typenum)
    if op == ADD:
        value[0] += other
    elif op == SUBTRACT:
        value[0] -= other
    elif op == MULTIPLY:
        value[0] *= other
    elif op == DIVIDE:
        value[0] /= other
    elif reals is floats:
        vectors.drop_negatives(value)


cdef inline void repeat(reals* value, const char* at, int typenum) noexcept nogil:
    cdef float wide
    if reals is floats:
        if is_half_type(typenum):
            wide = widen((<const uint16_t*>at)[0], typenum)
            at = <const char*>&wide
    vectors.splat(value, at)
