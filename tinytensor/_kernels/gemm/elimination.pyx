"""Solutions and determinants of tiny systems, by Gaussian elimination with partial pivoting in float64."""

from libc.math cimport fabs

from tinytensor._kernels.elements cimport FLOAT32
from tinytensor._kernels.generic cimport floating


cdef extern from "tinytensor/_kernels/simd/inlining.h":
    pass


cdef void plan_systems(const Systems* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job, tasks.count, tasks.scratch_bytes = run_systems, job, job.count, 0
    tasks.cost = 16.0 * job.count * job.order * job.order * (job.order + job.columns)


cdef void run_systems(const void* context, Py_ssize_t begin, Py_ssize_t end, char* _scratch) noexcept nogil:
    cdef const Systems* job = <const Systems*>context
    cdef Py_ssize_t i
    for i in range(begin, end):
        if job.typenum == FLOAT32:
            by_order(<const float*>job.matrices, job, i)
        else:
            by_order(<const double*>job.matrices, job, i)


cdef inline void by_order(const floating* matrices, const Systems* job, Py_ssize_t i) noexcept nogil:
    """The loops of the usual orders are unrolled."""
    if job.order == 3:
        solve(matrices, job, i, 3)
    elif job.order == 4:
        solve(matrices, job, i, 4)
    else:
        solve(matrices, job, i, job.order)


cdef inline void solve(const floating* matrices, const Systems* job, Py_ssize_t which, Py_ssize_t n) noexcept nogil:
    cdef double factors[LARGEST_ORDER * LARGEST_ORDER]
    cdef double x[LARGEST_ORDER]
    cdef Py_ssize_t rows[LARGEST_ORDER]
    cdef Py_ssize_t i, j, column, columns = job.columns
    cdef floating* sides = <floating*>job.sides + which * n * columns if columns else NULL
    for i in range(n * n):
        factors[i] = matrices[which * n * n + i]
    cdef double determinant = factorise(factors, rows, n, job.singular)
    if job.determinants != NULL:
        (<floating*>job.determinants)[which] = <floating>determinant
    for column in range(columns):
        for i in range(n):
            x[i] = sides[rows[i] * columns + column]
            for j in range(i):
                x[i] -= factors[i * n + j] * x[j]
        for i in range(n - 1, -1, -1):
            for j in range(i + 1, n):
                x[i] -= factors[i * n + j] * x[j]
            x[i] /= factors[i * n + i]
            sides[i * columns + column] = <floating>x[i]


cdef inline double factorise(double* a, Py_ssize_t* rows, Py_ssize_t n, bint* singular) noexcept nogil:
    """Into L and U, of the rows in the order that `rows` gets. Returns the determinant."""
    cdef double determinant = 1
    cdef Py_ssize_t i, j, k, pivot
    for i in range(n):
        rows[i] = i
    for k in range(n):
        pivot = k
        for i in range(k + 1, n):
            pivot = i if fabs(a[i * n + k]) > fabs(a[pivot * n + k]) else pivot
        rows[k], rows[pivot] = rows[pivot], rows[k]
        for j in range(n):
            a[k * n + j], a[pivot * n + j] = a[pivot * n + j], a[k * n + j]
        determinant *= a[k * n + k] if pivot == k else -a[k * n + k]
        if a[k * n + k] == 0:
            singular[0] = True
            continue
        for i in range(k + 1, n):
            a[i * n + k] /= a[k * n + k]
            for j in range(k + 1, n):
                a[i * n + j] -= a[i * n + k] * a[k * n + j]
    return determinant + 0
