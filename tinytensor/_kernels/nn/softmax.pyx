"""Softmax: along dense rows, or with a vector of neighbouring columns at a time. Short rows are turned into columns."""

from libc.math cimport INFINITY, log

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, divide_up, is_half_type, item_size, working_type
from tinytensor._kernels.elementwise cimport float32
from tinytensor._kernels.gemm.blocks cimport copy_matrix
from tinytensor._kernels.gemm.microkernels cimport Matrix, part_of
from tinytensor._kernels.nn.exponentials cimport peak_of, raised_exp, scale_row, sum_of_exps
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport doubles, filled, floats, keep_higher, read_some, reals, write_some


cdef enum:
    EXP_COST = 4  # how many times longer than a copy it takes
    SHORT_ROW = 24
    BLOCK_BYTES = 16 * 1024
    STRETCH = 64  # of a column, added up by itself
    RAISED = 64  # the exponentials are 2**64 times too large, so that only the last step can give a subnormal


cdef void plan_softmax(Softmax* job, Tasks* tasks) noexcept nogil:
    cdef Py_ssize_t width = max(item_size(job.typenum), 4), lanes = VECTOR_BYTES // width
    cdef bint widens = is_half_type(job.typenum)
    tasks.job, tasks.cost = job, <double>EXP_COST * job.outer * job.length * job.inner * width
    if job.inner == 1 and (job.length >= SHORT_ROW or job.outer < 16):
        tasks.run, tasks.count, tasks.scratch_bytes = run_rows, job.outer, job.length * width if widens else 0
        return
    job.block = max(BLOCK_BYTES // VECTOR_BYTES // job.length, 1) * lanes
    tasks.run, tasks.scratch_bytes = run_columns, job.length * job.block * width if widens or job.inner == 1 else 0
    tasks.count = divide_up(job.outer, job.block) if job.inner == 1 else job.outer * divide_up(job.inner, job.block)


cdef void run_rows(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Softmax* job = <const Softmax*>context
    cdef Py_ssize_t row, step = job.length * item_size(job.typenum)
    for row in range(begin, end):
        if job.typenum == FLOAT64:
            along_row(<doubles*>NULL, job.target + row * step, job.source + row * step, step, job.logarithm)
        elif job.typenum == FLOAT32:
            along_row(<floats*>NULL, job.target + row * step, job.source + row * step, step, job.logarithm)
        else:
            cast(scratch, FLOAT32, job.source + row * step, job.typenum, job.length)
            along_row(<floats*>NULL, scratch, scratch, 2 * step, job.logarithm)
            cast(job.target + row * step, job.typenum, scratch, FLOAT32, job.length)


cdef void along_row(const reals* kind, char* target, const char* source, Py_ssize_t nbytes,
                    bint logarithm) noexcept nogil:
    cdef double peak = peak_of(kind, source, nbytes)
    if not logarithm:
        scale_row(kind, target, nbytes, 1 / sum_of_exps(kind, target, source, nbytes, peak, RAISED))
        return
    cdef double total = sum_of_exps(kind, NULL, source, nbytes, peak, 0)
    cdef reals some, peaks = filled(kind, peak), logs = filled(kind, log(total))
    while nbytes > 0:
        read_some(&some, source, nbytes)
        write_some(target, some - peaks - logs, nbytes)
        source, target, nbytes = source + VECTOR_BYTES, target + VECTOR_BYTES, nbytes - VECTOR_BYTES


cdef void run_columns(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Softmax* job = <const Softmax*>context
    cdef int typenum = working_type(job.typenum)
    cdef Py_ssize_t task, first, count, stored = item_size(job.typenum), width = item_size(typenum)
    cdef Py_ssize_t columns = job.outer if job.inner == 1 else job.inner, blocks = divide_up(columns, job.block)
    cdef Matrix source, target, stage = Matrix(scratch, job.block * width, width)
    for task in range(begin, end):
        source = Matrix(job.source + task // blocks * job.length * job.inner * stored, job.inner * stored,
                        job.length * stored if job.inner == 1 else stored)
        first = task % blocks * job.block
        source, count = part_of(source, 0, first), min(job.block, columns - first)
        target = source
        target.data = job.target + (source.data - job.source)
        if scratch != NULL:
            copy_matrix(stage, typenum, source, job.typenum, job.length, count)
        if typenum == FLOAT32:
            down_columns(<floats*>NULL, job, stage if scratch else target, stage if scratch else source, count * width)
        else:
            down_columns(<doubles*>NULL, job, stage if scratch else target, stage if scratch else source, count * width)
        if scratch != NULL:
            copy_matrix(target, job.typenum, stage, typenum, job.length, count)


cdef void down_columns(const reals* kind, const Softmax* job, Matrix target, Matrix source,
                       Py_ssize_t nbytes) noexcept nogil:
    cdef reals some, peaks, sums, totals
    cdef Py_ssize_t row, length = job.length, step = source.row_step
    cdef bint logarithm = job.logarithm
    while nbytes > 0:
        peaks, sums, totals = filled(kind, -INFINITY), filled(kind, 0), filled(kind, 0)
        for row in range(length):
            read_some(&some, source.data + row * step, nbytes)
            keep_higher(&peaks, &some)
        for row in range(length):
            read_some(&some, source.data + row * step, nbytes)
            some = some - peaks
            if logarithm:
                write_some(target.data + row * step, some, nbytes)
            some = raised_exp(some, RAISED)
            if not logarithm:
                write_some(target.data + row * step, some, nbytes)
            sums += some
            if row % STRETCH == STRETCH - 1:
                totals, sums = totals + sums, filled(kind, 0)
        totals += sums
        totals = logs_of(totals * filled(kind, 0.5 ** <double>RAISED)) if logarithm else filled(kind, 1) / totals
        for row in range(length):
            read_some(&some, target.data + row * step, nbytes)
            write_some(target.data + row * step, some - totals if logarithm else some * totals, nbytes)
        source.data, target.data, nbytes = source.data + VECTOR_BYTES, target.data + VECTOR_BYTES, nbytes - VECTOR_BYTES


cdef inline reals logs_of(reals values) noexcept nogil:
    cdef int i
    if reals is floats:
        for i in range(VECTOR_BYTES // 4):
            (<float*>&values)[i] = float32.log((<float*>&values)[i])
    else:
        for i in range(VECTOR_BYTES // 8):
            (<double*>&values)[i] = log((<double*>&values)[i])
    return values
