from tinytensor._kernels.elementwise.loop cimport Loop

# Row-major rows of float32 or float64. The two arrays are apart.
ctypedef struct Softmax:
    char* target
    const char* source
    int typenum
    Loop exp
    bint logarithm
    Py_ssize_t rows
    Py_ssize_t length

cdef void run_softmax(Softmax* job, bint threaded) noexcept nogil
