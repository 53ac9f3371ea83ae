"""Set the elements under a mask. The others are not written at all, as another thread may be writing to them."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from tinytensor._kernels.parallel.iterator cimport Axis, simplify, writes_collide
from tinytensor._kernels.parallel.tiles cimport walk_tiles
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, load, vector, word, word1, word2, word4, word8


cdef extern from * nogil:
    uint64_t zero_bytes "tt_zero_bytes"(vector value)  # a bit for each
    int trailing_zeros "__builtin_ctzll"(uint64_t value)


cdef enum:
    TARGET = 0
    MASK = 1
    TILE_BYTES = 32 * 1024
    BLOCK = 64  # elements: a bit of a word for each

ctypedef struct Filler:
    const void* element
    Py_ssize_t width


cdef void fill_masked(StridedIter* it, const void* element, Py_ssize_t width, bint threaded) noexcept nogil:
    """The iterator has the target, then the mask, and must have an element."""
    cdef Filler filler = Filler(element, width)
    simplify(it)
    walk_tiles(it, TILE_BYTES // width, False, threaded and not writes_collide(it, width), fill_tile, &filler)


cdef void fill_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const Filler* filler = <const Filler*>context
    cdef Py_ssize_t row, width = filler.width
    cdef char* target
    cdef const char* mask
    for row in range(down.size):
        target, mask = data[TARGET] + row * down.step[TARGET], data[MASK] + row * down.step[MASK]
        if width == 1:
            fill_row(<word1*>target, mask, across[0], (<const word1*>filler.element)[0])
        elif width == 2:
            fill_row(<word2*>target, mask, across[0], (<const word2*>filler.element)[0])
        elif width == 4:
            fill_row(<word4*>target, mask, across[0], (<const word4*>filler.element)[0])
        elif width == 8:
            fill_row(<word8*>target, mask, across[0], (<const word8*>filler.element)[0])
        else:
            fill_wide_row(target, mask, across[0], filler)


cdef inline void fill_row(word* target, const char* mask, Axis axis, word value) noexcept nogil:
    cdef Py_ssize_t i, done = 0, width = sizeof(word)
    cdef word spare
    cdef word* place
    if axis.step[MASK] == 0 and not mask[0]:
        return
    if axis.step[MASK] == 0 and axis.step[TARGET] == width:
        for i in range(axis.size):
            target[i] = value
        return
    if axis.step[MASK] == 1 and axis.step[TARGET] == width:
        while done + BLOCK <= axis.size:
            fill_block(target + done, mask + done, value)
            done += BLOCK
    for i in range(done, axis.size):  # choosing the address needs no branch
        place = <word*>(<char*>target + i * axis.step[TARGET]) if mask[i * axis.step[MASK]] else &spare
        place[0] = value


cdef inline void fill_block(word* target, const char* mask, word value) noexcept nogil:
    cdef bint has_masked_stores = VECTOR_BYTES == 64 or (VECTOR_BYTES == 32 and sizeof(word) >= 4)
    cdef uint64_t bits = bits_of(mask)
    cdef Py_ssize_t i
    if ~bits == 0:  # masks often have long runs
        for i in range(BLOCK):
            target[i] = value
    elif bits and has_masked_stores:
        for i in range(BLOCK):
            if mask[i]:
                target[i] = value
    else:
        while bits:
            target[trailing_zeros(bits)] = value
            bits &= bits - 1


cdef inline uint64_t bits_of(const char* mask) noexcept nogil:
    cdef uint64_t zeros = 0
    cdef Py_ssize_t i
    for i in range(BLOCK // VECTOR_BYTES):
        zeros |= <uint64_t>zero_bytes(load(mask + i * VECTOR_BYTES)) << (i * VECTOR_BYTES)
    return ~zeros


cdef void fill_wide_row(char* target, const char* mask, Axis axis, const Filler* filler) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(axis.size):
        if mask[i * axis.step[MASK]]:
            memcpy(target + i * axis.step[TARGET], filler.element, filler.width)
