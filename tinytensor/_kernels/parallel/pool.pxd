from libc.stdint cimport int64_t


cdef enum:
    # Work on fewer bytes than this keeps the GIL and stays on one thread.
    LARGE_BYTES = 192 * 1024

ctypedef void (*Task)(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil

# How the threads of a long call learn that it is to stop.
cdef struct Interrupt:
    bint (*check)(Interrupt*) noexcept nogil  # the main thread calls this now and then: whether to stop
    int64_t due  # when to do that next; 0 until the first `interrupted`
    int64_t raised

# Work that comes in `count` parts, for threads that each need scratch memory of their own.
ctypedef struct Tasks:
    void (*run)(const void* job, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil
    const void* job
    Py_ssize_t count
    Py_ssize_t scratch_bytes  # for one thread; the first word starts as zero
    double cost  # roughly how many bytes could be copied in the time of it all

cdef void parallel_for(Task task, void* context, Py_ssize_t count) noexcept nogil
cdef void parallel_for_on(int threads, Task task, void* context, Py_ssize_t count) noexcept nogil
cdef int thread_number() noexcept nogil
cdef Interrupt* watch_for(Interrupt* interrupt) noexcept nogil
cdef bint interrupted() noexcept nogil
cdef int thread_count() noexcept nogil
cdef void set_thread_count(Py_ssize_t count) noexcept nogil
