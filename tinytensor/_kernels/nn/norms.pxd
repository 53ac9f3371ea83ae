from tinytensor._kernels.parallel.pool cimport Tasks

# What each row is brought to, before it is scaled and shifted.
cdef enum:
    UNCHANGED
    UNIT_MEAN_SQUARE
    STANDARD  # mean 0 and variance 1

# Row-major rows of one float type. The two arrays are apart.
ctypedef struct Norm:
    char* target
    const char* source
    const char* weights  # these two are dense, in the working type, or NULL
    const char* biases
    int typenum
    int kind
    double eps
    Py_ssize_t rows
    Py_ssize_t length
    Py_ssize_t run  # of neighbouring elements that share a weight
    Py_ssize_t sharing_rows  # so many neighbouring rows have one set of weights
    Py_ssize_t sets  # of weights, which then repeat

cdef void plan_norm(const Norm* job, Tasks* tasks) noexcept nogil
# Turn variances into the scales, and means into the shifts, that standardise and then apply a weight and a bias.
cdef void fold_statistics(double* variances, double* means, const double* weights, const double* biases, double eps,
                          Py_ssize_t count) noexcept nogil
# The same from float32, for values that are still to get `addends`. Those, the weights and the biases may be NULL.
cdef void fold_floats(float* scales, float* shifts, const float* variances, const float* means, const float* weights,
                      const float* biases, const float* addends, float eps, Py_ssize_t count) noexcept nogil
