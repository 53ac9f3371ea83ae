ctypedef struct Block:
    char* data  # 64-byte aligned
    int shift  # how far `data` lies past the address that the system gave
    bint zeroed

cdef bint reuse

cdef int allocate(Block* block, Py_ssize_t nbytes) except -1
cdef void release(char* data, int shift, Py_ssize_t nbytes) noexcept
cdef int allocate_scratch(Block* block, Py_ssize_t nbytes) except -1
cdef void release_scratch(const Block* block, Py_ssize_t nbytes) noexcept
cdef int allocate_lasting(Block* block, Py_ssize_t nbytes) except -1
cdef void release_lasting(const Block* block, Py_ssize_t nbytes) noexcept
cdef bint zero_lazily(char* data, Py_ssize_t nbytes) noexcept
cdef bint drop_cache() noexcept
cdef Py_ssize_t capacity_for(Py_ssize_t nbytes) noexcept
