"""Sort and select along slices.

Both read a slice once, into private keys, and go by radix from there. So their time is
linear for any input, and a thread that rewrites the input cannot lead them out of bounds.
"""

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy, memset

from tinytensor._kernels.elements cimport is_float_type, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.parallel.axis cimport INDICES, SOURCE, VALUES, slice_at, take_items
from tinytensor._kernels.parallel.pool cimport Task, interrupted, parallel_for
from tinytensor._kernels.sort.keys cimport (
    KEY_PADDING, bit_length, count_smaller, find_span, find_within, key, load_keys, nan_key,
)
from tinytensor._kernels.sort.radix cimport (
    LEAST_SHARED, MOST_FEW, Workspace, are_few, counts_for, digit_bits_for, sort_all, sort_positions,
)


cdef enum:
    MOST_SELECTED_QUANTILES = 2  # for more, one sort is faster

# One slice. The strides count items of `width` bytes: elements, or for ROWS, rows.
ctypedef struct Slice:
    const char* source
    Py_ssize_t source_stride
    char* values
    Py_ssize_t value_stride
    Py_ssize_t width
    int typenum
    bint descending
    void* keys
    const Py_ssize_t* order


cdef inline Py_ssize_t padded(Py_ssize_t length) noexcept nogil:
    return (length + KEY_PADDING + 7) & ~7


cdef Py_ssize_t ordering_scratch(Py_ssize_t length) noexcept nogil:
    length = min(length, <Py_ssize_t>1 << 56)  # an expanded tensor can be longer; this fails without overflowing
    return (3 * padded(length) + counts_for(length)) * sizeof(Py_ssize_t)


cdef void sort_rows(key* keys, const char* source, Py_ssize_t columns, int typenum,
                    const Workspace* space) noexcept nogil:
    """Each column sorts the runs of rows that tie so far. A row that continues a run has its position inverted."""
    cdef Py_ssize_t i, start, stop, column = 0, count = space.length
    cdef Py_ssize_t* order = space.order
    cdef bint tied = True
    order[0] = 0
    for i in range(1, count):
        order[i] = ~i
    while tied and column < columns:
        load_keys(keys, source + column * item_size(typenum), columns, count, typenum, False)
        column, start, tied = column + 1, 0, False
        while start < count:
            stop = start + 1
            while stop < count and order[stop] < 0:
                order[stop] = ~order[stop]
                stop += 1
            if stop - start > 1:
                sort_positions(keys, order + start, stop - start, space)
            for i in range(stop - 1, start, -1):
                if column < columns and keys[order[i]] == keys[order[i - 1]]:
                    order[i], tied = ~order[i], True
            start = stop


cdef key select_key(const key* keys, Py_ssize_t count, Py_ssize_t* rank, const Workspace* space) noexcept nogil:
    """The key at `rank` in order. `rank` becomes its place among its equals. `keys` may be the temporary array."""
    cdef key ranks[MOST_FEW]
    cdef key low
    cdef key* kept = <key*>space.temporary
    cdef Py_ssize_t* counts = space.counts
    cdef Py_ssize_t i, digit, wanted = rank[0], best = 0
    cdef uint64_t span, skipped
    cdef int shift
    while not are_few(keys, count):
        span = find_span(keys, count, &low)
        shift = max(0, bit_length(span) - digit_bits_for(count))
        memset(counts, 0, ((span >> shift) + 1) * sizeof(Py_ssize_t))
        for i in range(count):
            counts[(<uint64_t>keys[i] - <uint64_t>low) >> shift] += 1
        digit = 0
        while wanted >= counts[digit]:
            wanted -= counts[digit]
            digit += 1
        skipped = <uint64_t>digit << shift
        low = <key>(<uint64_t>low + skipped)
        if shift == 0:
            rank[0] = wanted
            return low
        span = min(span - skipped, (<uint64_t>1 << shift) - 1)
        count = find_within(space.order, counts[digit], keys, count, low, span)
        for i in range(count):
            kept[i] = keys[space.order[i]]
        keys = kept
    count_smaller(&ranks[0], keys, count)
    for i in range(count):
        best = max(best, ranks[i] * MOST_FEW + i if ranks[i] <= wanted else 0)  # a rank and its place: no branch
    rank[0] = wanted - best // MOST_FEW
    return keys[best % MOST_FEW]


cdef Py_ssize_t select_position(const key* keys, Py_ssize_t rank, const Workspace* space) noexcept nogil:
    cdef key chosen = select_key(keys, space.length, &rank, space)
    find_within(space.order, rank + 1, keys, space.length, chosen, 0)
    return space.order[rank]


cdef Py_ssize_t first_nan(const key* keys, int typenum, const Workspace* space) noexcept nogil:
    """Its position, or -1."""
    if is_float_type(typenum) and find_within(space.order, 1, keys, space.length, <key>nan_key(typenum), 0):
        return space.order[0]
    return -1


cdef void sort_first(const key* keys, Py_ssize_t k, const Workspace* space) noexcept nogil:
    """Put the positions of the least `k` keys at the front of the order.

    Deal the keys into groups: the k-th least of the groups' minima bounds the keys wanted, and lets few others by.
    """
    cdef Py_ssize_t i, row, found = 0, rank = k - 1, count = space.length, groups = (2 * k + 31) & ~31
    cdef key* minima = <key*>space.temporary
    cdef key bound, least = <key>(<uint64_t>1 << (8 * sizeof(key) - 1))
    if groups >= count:
        sort_all(keys, space)
        return
    memcpy(minima, keys, groups * sizeof(key))
    for row in range(1, count // groups):
        for i in range(groups):
            minima[i] = min(minima[i], keys[row * groups + i])
    bound = select_key(minima, groups, &rank, space)
    if bound > least:
        found = find_within(space.order, count, keys, count, least, <uint64_t>bound - <uint64_t>least - 1)
    if found < k:
        found += find_within(space.order + found, k - found, keys, count, bound, 0)
    sort_positions(keys, space.order, found, space)


cdef inline floating interpolate(floating below, floating above, double fraction) noexcept nogil:
    cdef floating gap = above - below, weight = <floating>fraction
    if gap - gap != 0:  # an end is infinite, or the gap overflows
        return <floating>(below * (1 - fraction) + above * fraction)
    return below + weight * gap if weight < 0.5 else above - gap * (1 - weight)


cdef void write_quantiles(floating* target, const floating* source, const key* keys, const AxisIter* slices,
                          const Workspace* space) noexcept nogil:
    cdef const Ordering* task = <const Ordering*>slices.task
    cdef bint has_nan = first_nan(keys, slices.typenum, space) >= 0, sorts = task.k > MOST_SELECTED_QUANTILES
    cdef Py_ssize_t i, rank, stride = slices.along[SOURCE]
    cdef floating below, above, result = NAN
    if sorts and not has_nan:
        sort_all(keys, space)
    for i in range(task.k):
        if not has_nan:
            rank = <Py_ssize_t>task.positions[i]
            result = below = source[stride * (space.order[rank] if sorts else select_position(keys, rank, space))]
            if task.positions[i] > rank:
                above = source[stride * (space.order[rank + 1] if sorts else select_position(keys, rank + 1, space))]
                result = interpolate(below, above, task.positions[i] - rank)
        target[i * slices.along[VALUES]] = result


cdef void read_keys(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Slice* job = <const Slice*>context
    cdef const char* source = job.source + begin * job.source_stride * job.width
    if job.width == 8:
        load_keys(<int64_t*>job.keys + begin, source, job.source_stride, end - begin, job.typenum, job.descending)
    else:
        load_keys(<int32_t*>job.keys + begin, source, job.source_stride, end - begin, job.typenum, job.descending)


cdef void write_values(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Slice* job = <const Slice*>context
    take_items(job.values + begin * job.value_stride * job.width, job.value_stride, job.source, job.source_stride,
               job.order + begin, end - begin, job.width)


cdef inline bint share_if_long(Task task, Slice* job, Py_ssize_t count) noexcept nogil:
    """False if it was interrupted."""
    if count < LEAST_SHARED:
        task(job, 0, count)
        return True
    parallel_for(task, job, count)
    return not interrupted()


cdef void sort_slice(key* keys, const AxisIter* slices, const char* source, char* values, Py_ssize_t* indices,
                     const Workspace* space) noexcept nogil:
    cdef const Ordering* task = <const Ordering*>slices.task
    cdef Py_ssize_t i, position, picked = 1, index_stride = slices.along[INDICES]
    cdef const Py_ssize_t* order = space.order
    cdef Slice job = Slice(source, slices.along[SOURCE], values, slices.along[VALUES], item_size(slices.typenum),
                           slices.typenum, task.descending, keys, order)
    if task.pick == ROWS:
        sort_rows(keys, source, task.k, slices.typenum, space)
        picked, job.width, job.source_stride, job.value_stride = slices.length, job.width * task.k, 1, 1
    elif task.pick != FIRST_K or task.k < slices.length:  # this thread alone goes on to select, from its own cache
        read_keys(&job, 0, slices.length)
    elif not share_if_long(read_keys, &job, slices.length):
        return
    if task.pick == QUANTILES:
        if key is int32_t:
            write_quantiles[float, int32_t](<float*>values, <const float*>source, keys, slices, space)
        else:
            write_quantiles[double, int64_t](<double*>values, <const double*>source, keys, slices, space)
        return
    if task.pick == FIRST_K:
        sort_first(keys, task.k, space)
        picked = task.k
    elif task.pick != ROWS:
        position = first_nan(keys, slices.typenum, space) if task.pick == KTH_OR_NAN else -1
        space.order[0] = position if position >= 0 else select_position(keys, task.k, space)
    if values != NULL:
        share_if_long(write_values, &job, picked)
    if indices != NULL and indices != order:
        for i in range(picked):
            indices[i * index_stride] = order[i]


cdef void sort_slices(const AxisIter* slices, char** data, Py_ssize_t count, char* scratch) noexcept nogil:
    cdef Py_ssize_t which, room = padded(slices.length)
    cdef Py_ssize_t* arrays = <Py_ssize_t*>scratch
    cdef Workspace space = Workspace(slices.length, &arrays[room], &arrays[2 * room], &arrays[3 * room])
    cdef const Ordering* task = <const Ordering*>slices.task
    cdef Py_ssize_t* indices
    cdef char* source
    cdef char* values
    for which in range(count):
        source, values = slice_at(slices, data, SOURCE, which), slice_at(slices, data, VALUES, which)
        indices = <Py_ssize_t*>slice_at(slices, data, INDICES, which)
        if indices != NULL and slices.along[INDICES] == 1 and task.pick == FIRST_K and task.k == slices.length:
            space.order = indices
        if item_size(slices.typenum) == 8:
            sort_slice(<int64_t*>scratch, slices, source, values, indices, &space)
        else:
            sort_slice(<int32_t*>scratch, slices, source, values, indices, &space)
