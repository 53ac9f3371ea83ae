"""Sort and select along slices.

Both read a slice once, into private keys, and go by radix from there. So their time is
linear for any input, and a thread that rewrites the input cannot lead them out of bounds.
"""

from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset

from tinytensor._kernels.elements cimport divide_up, is_float_type, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.parallel.axis cimport INDICES, SOURCE, VALUES, slice_at, take_items
from tinytensor._kernels.parallel.pool cimport interrupted
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.sort.keys cimport (
    KEY_PADDING, bit_length, count_smaller, find_span, find_within, key, load_keys, nan_key,
)


cdef enum:
    FEW_VECTORS = 16  # keys that fit in this many are ranked by counting
    MOST_FEW = 128
    TINY = 8
    LEAST_NEARLY_SORTED = 256
    WORDS_PER_CHECK = 1 << 20  # for an interrupt
    LEAST_DIGIT_BITS = 8
    MOST_DIGIT_BITS = 11
    MOST_PASSES = 3
    MOST_SELECTED_QUANTILES = 2  # for more, one sort is faster

# Each array has room for a slice and the padding.
ctypedef struct Workspace:
    Py_ssize_t length
    Py_ssize_t* order
    Py_ssize_t* temporary
    Py_ssize_t* counts  # a table for each pass


cdef inline int digit_bits_for(Py_ssize_t count) noexcept nogil:
    return max(<int>LEAST_DIGIT_BITS, min(bit_length(count) - 2, <int>MOST_DIGIT_BITS))


cdef inline Py_ssize_t padded(Py_ssize_t length) noexcept nogil:
    return (length + KEY_PADDING + 7) & ~7


cdef Py_ssize_t ordering_scratch(Py_ssize_t length) noexcept nogil:
    length = min(length, <Py_ssize_t>1 << 56)  # an expanded tensor can be longer; this fails without overflowing
    return (3 * padded(length) + (MOST_PASSES << digit_bits_for(length))) * sizeof(Py_ssize_t)


cdef inline bint are_few(const key* _, Py_ssize_t count) noexcept nogil:
    return count <= <Py_ssize_t>(FEW_VECTORS * VECTOR_BYTES // sizeof(key))


# Sorting

cdef inline void sort_tiny(const key* keys, Py_ssize_t* order, Py_ssize_t count, int room) noexcept nogil:
    """With a constant `room` this unrolls into registers. The filling ties after every real key."""
    cdef key gathered[TINY]
    cdef Py_ssize_t before[TINY]
    cdef int ranks[TINY]
    cdef int i, j, swapped
    for i in range(room):
        before[i], ranks[i] = order[i] if i < count else 0, i
        gathered[i] = keys[before[i]] if i < count else <key>(~<uint64_t>0 >> (65 - 8 * sizeof(key)))
    for i in range(room):
        for j in range(i):
            swapped = gathered[i] < gathered[j]
            ranks[i], ranks[j] = ranks[i] - swapped, ranks[j] + swapped
    for i in range(room):
        if i < count:
            order[ranks[i]] = before[i]


cdef void sort_few(const key* keys, Py_ssize_t* order, Py_ssize_t count) noexcept nogil:
    cdef key gathered[MOST_FEW]
    cdef key ranks[MOST_FEW]
    cdef Py_ssize_t before[MOST_FEW]
    cdef uint8_t ties[MOST_FEW]
    cdef Py_ssize_t i, rank
    cdef key total = 0
    for i in range(count):
        before[i], gathered[i] = order[i], keys[order[i]]
    count_smaller(&ranks[0], &gathered[0], count)
    for i in range(count):
        total += ranks[i]
    if 2 * total == count * (count - 1):  # no two are equal
        for i in range(count):
            order[ranks[i]] = before[i]
        return
    memset(ties, 0, MOST_FEW)
    for i in range(count):
        rank = ranks[i]
        order[rank + ties[rank]] = before[i]
        ties[rank] += 1


cdef void sort_positions(const key* keys, Py_ssize_t* order, Py_ssize_t count, const Workspace* space) noexcept nogil:
    """Stably sort some positions by their keys."""
    if count <= TINY // 2:
        sort_tiny(keys, order, count, TINY // 2)
    elif count <= TINY:
        sort_tiny(keys, order, count, TINY)
    elif are_few(keys, count):
        sort_few(keys, order, count)
    elif not in_order(keys, order, count):
        sort_many(keys, order, count, space)


cdef void sort_many(const key* keys, Py_ssize_t* order, Py_ssize_t count, const Workspace* space) noexcept nogil:
    """Each position shares a word with the leading bits of its key. Words that tie on those are sorted again."""
    cdef Py_ssize_t i, start
    cdef key low
    cdef uint64_t span
    cdef uint64_t* words = <uint64_t*>order
    if count == space.length:
        span = find_span(keys, count, &low)
    else:
        for i in range(count):
            (<key*>space.temporary)[i] = keys[order[i]]
        span = find_span(<key*>space.temporary, count, &low)
    cdef int position_bits = bit_length(space.length), widest = digit_bits_for(count)
    cdef int bits = min(bit_length(span), MOST_PASSES * widest, 64 - position_bits), dropped = bit_length(span) - bits
    cdef uint64_t leading, position_mask = (<uint64_t>1 << position_bits) - 1
    for i in range(count):
        words[i] |= (<uint64_t>keys[order[i]] - <uint64_t>low) >> dropped << position_bits
    cdef const uint64_t* ordered = sort_words(words, count, position_bits, bits, widest, space)
    if count > WORDS_PER_CHECK and interrupted():
        dropped = 0
    if dropped and ordered != words:
        memcpy(words, ordered, count * sizeof(uint64_t))  # the temporary array is needed again
        ordered = words
    i = 1 if dropped else count
    while i < count:
        leading = words[i - 1] | position_mask
        if words[i] <= leading:
            start = i - 1
            words[start] &= position_mask
            while i < count and words[i] <= leading:
                words[i] &= position_mask
                i += 1
            sort_positions(keys, order + start, i - start, space)
        i += 1
    for i in range(count):
        words[i] = ordered[i] & position_mask


cdef inline bint in_order(const key* keys, const Py_ssize_t* order, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(1, count):
        if keys[order[i]] < keys[order[i - 1]]:
            return False
    return True


cdef inline void distribute(uint64_t* target, Py_ssize_t* starts, const uint64_t* words, int count, int shift,
                            uint64_t mask) noexcept nogil:
    """Up to four words, with all loads before the stores whose addresses come late."""
    cdef uint64_t held[4]
    cdef Py_ssize_t places[4]
    cdef int i
    for i in range(count):
        held[i] = words[i]
    for i in range(count):
        places[i] = starts[held[i] >> shift & mask]
        starts[held[i] >> shift & mask] = places[i] + 1
    for i in range(count):
        target[places[i]] = held[i]


cdef uint64_t* sort_words(uint64_t* words, Py_ssize_t count, int shift, int bits, int widest,
                          const Workspace* space) noexcept nogil:
    """Sort by the `bits` from `shift` up, least digit first. The result is in `words` or in the temporary array."""
    cdef int passes = <int>divide_up(bits, widest), digit_bits = <int>divide_up(bits, passes), _
    cdef Py_ssize_t i, total, digits = 1 << digit_bits
    cdef Py_ssize_t* starts = space.counts
    cdef uint64_t* target = <uint64_t*>space.temporary
    cdef uint64_t word, mask = digits - 1
    memset(starts, 0, passes * digits * sizeof(Py_ssize_t))
    for i in range(count):
        word = words[i] >> shift
        starts[word & mask] += 1
        if passes > 1:
            starts[digits + (word >> digit_bits & mask)] += 1
        if passes > 2:
            starts[2 * digits + (word >> 2 * digit_bits)] += 1
    for _ in range(passes):
        total = 0
        for i in range(digits):
            starts[i], total = total, total + starts[i]
        for i in range(count // 4):
            distribute(target, starts, words + 4 * i, 4, shift, mask)
            if i % WORDS_PER_CHECK == WORDS_PER_CHECK - 1 and interrupted():
                return words  # out of order, but all there
        for i in range(count & ~3, count):
            distribute(target, starts, words + i, 1, shift, mask)
        words, target = target, words
        starts += digits
        shift += digit_bits
    return words


cdef inline Py_ssize_t end_of_run(const key* keys, Py_ssize_t at, Py_ssize_t count, bint falling) noexcept nogil:
    """The first position from `at` on whose key is less than the one before, or if `falling`, is not."""
    cdef Py_ssize_t i
    cdef key broken = 0
    while at + 32 <= count and not broken:
        for i in range(at, at + 32):
            broken |= (keys[i] < keys[i - 1]) != falling
        at += 0 if broken else 32
    while at < count and (keys[at] < keys[at - 1]) == falling:
        at += 1
    return at


cdef inline bint reverse_if_falling(const key* keys, const Workspace* space) noexcept nogil:
    cdef Py_ssize_t i, count = space.length
    cdef Py_ssize_t* order = space.order
    if end_of_run(keys, 1, count, True) < count:
        return False
    for i in range(count):
        order[i] = count - 1 - i
    return True


cdef bint sort_if_nearly_sorted(const key* keys, const Workspace* space) noexcept nogil:
    """Set aside each key that falls, and the one that it falls from. If those are few, sort them and merge them back.
    """
    cdef Py_ssize_t i, gap, top, count = space.length, gaps = 0, aside = 0, at = end_of_run(keys, 1, count, False)
    cdef Py_ssize_t* bounds = space.temporary + count // 2  # where each gap in the kept keys starts, and where it stops
    top = at - 1
    while at < count:
        if top < 0 or keys[at] >= keys[top]:
            at = end_of_run(keys, at + 1, count, False)
            top = at - 1
            continue
        aside += 2
        if aside > at // 8 + 16:
            return False
        gaps -= gaps > 0 and bounds[2 * gaps - 1] > top
        if gaps == 0 or bounds[2 * gaps - 1] != top:
            bounds[2 * gaps], gaps = top, gaps + 1
        top, at = bounds[2 * gaps - 2] - 1, at + 1
        bounds[2 * gaps - 1] = at
    at = count - aside
    for gap in range(gaps):
        for i in range(bounds[2 * gap], bounds[2 * gap + 1]):
            space.order[at], at = i, at + 1
    if aside:
        sort_positions(keys, space.order + count - aside, aside, space)
    bounds[2 * gaps] = count
    merge_back(keys, space.order, count, aside, bounds, gaps)
    return True


cdef void merge_back(const key* keys, Py_ssize_t* order, Py_ssize_t count, Py_ssize_t aside, const Py_ssize_t* bounds,
                     Py_ssize_t gaps) noexcept nogil:
    """Those set aside are at the end of the order, and the merge never overtakes them."""
    cdef Py_ssize_t i, gap, first, low, high, middle, written = 0, waiting = count - aside
    for gap in range(gaps + 1):
        first = bounds[2 * gap - 1] if gap else 0
        while first < bounds[2 * gap]:
            low, high = first if waiting < count else bounds[2 * gap], bounds[2 * gap]
            while low < high:
                middle = (low + high) // 2
                if keys[middle] < keys[order[waiting]] or (keys[middle] == keys[order[waiting]]
                                                           and middle < order[waiting]):
                    low = middle + 1
                else:
                    high = middle
            for i in range(low - first):
                order[written + i] = first + i
            written, first = written + low - first, low
            if first < bounds[2 * gap]:
                order[written], written, waiting = order[waiting], written + 1, waiting + 1


cdef void sort_all(const key* keys, const Workspace* space) noexcept nogil:
    cdef Py_ssize_t i, count = space.length
    cdef Py_ssize_t* order = space.order
    if count >= LEAST_NEARLY_SORTED and (reverse_if_falling(keys, space) or sort_if_nearly_sorted(keys, space)):
        return
    for i in range(count):
        order[i] = i
    sort_positions(keys, order, count, space)


cdef void sort_rows(key* keys, const char* source, Py_ssize_t columns, int typenum,
                    const Workspace* space) noexcept nogil:
    """Each column sorts the runs of rows that tie so far. A row that continues a run has its position inverted."""
    cdef Py_ssize_t i, start, stop, column = 0, count = space.length
    cdef Py_ssize_t* order = space.order
    cdef bint tied = True
    for i in range(count):
        order[i] = ~i if i else 0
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


# Selecting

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
        best = max(best, ranks[i] * MOST_FEW + i if ranks[i] <= wanted else 0)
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


cdef void sort_slice(key* keys, const AxisIter* slices, const char* source, char* values, Py_ssize_t* indices,
                     const Workspace* space) noexcept nogil:
    cdef const Ordering* task = <const Ordering*>slices.task
    cdef Py_ssize_t i, position, picked = 1, width = item_size(slices.typenum)
    cdef Py_ssize_t stride = slices.along[SOURCE], value_stride = slices.along[VALUES]
    cdef Py_ssize_t index_stride = slices.along[INDICES]
    cdef const Py_ssize_t* order = space.order
    if task.pick == ROWS:
        sort_rows(keys, source, task.k, slices.typenum, space)
        picked, width, stride, value_stride = slices.length, width * task.k, 1, 1
    else:
        load_keys(keys, source, stride, slices.length, slices.typenum, task.descending)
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
        take_items(values, value_stride, source, stride, order, picked, width)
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
