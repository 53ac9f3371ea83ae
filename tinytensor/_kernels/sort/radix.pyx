"""Stably sort positions by their keys: a few by counting, and many by radix.

For that, each position shares a *word* with the leading bits of its key. A long slice is first dealt into buckets by
its leading digit, so that the other passes stay in the cache, and the threads can share them.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memset

from tinytensor._kernels.elements cimport divide_up
from tinytensor._kernels.parallel.pool cimport interrupted, parallel_for
from tinytensor._kernels.sort.keys cimport count_smaller, distribute, find_span, greatest_key


cdef enum:
    TINY = 8
    LEAST_NEARLY_SORTED = 256
    WORDS_PER_CHECK = 1 << 20  # for an interrupt
    WORD_BITS = 63  # `next_tie` needs the sign
    MOST_PASSES = 3
    DIGITS = 1 << MOST_DIGIT_BITS
    COUNTS_PER_PART = MOST_PASSES * DIGITS + 8  # and a line, or all parts would compete for one set of the cache
    MOST_PARTS = 64
    BUCKET = 2048  # neighbouring digits make one bucket, until it has this many words
    COMPARED_AT_ONCE = 32
    PACKED_AT_ONCE = 256

# The steps of a long sort.
cdef enum:
    FIND_ENDS
    COUNT_DIGITS
    DEAL_WORDS
    SORT_BUCKETS

# A word is (key - low) >> dropped << position_bits | position.
ctypedef struct Packing:
    uint64_t low
    int dropped
    int position_bits
    int key_bits  # that are left

# The sort of a long slice. Each of its steps comes in `parts`, which have their own counts.
ctypedef struct SharedSort:
    const void* keys
    bint wide  # whether the keys have 64 bits
    const Workspace* space
    int step
    int64_t ends[2 * MOST_PARTS]  # the least and the greatest key of each part
    Packing packing
    int digit_shift  # of a word
    Py_ssize_t parts
    Py_ssize_t* starts  # of each leading digit in the order, and then the length


cdef inline Py_ssize_t parts_for(Py_ssize_t length) noexcept nogil:
    return min(2 * divide_up(length, 2 * LEAST_SHARED), <Py_ssize_t>MOST_PARTS)


cdef Py_ssize_t counts_for(Py_ssize_t length) noexcept nogil:
    if length < LEAST_SHARED:
        return MOST_PASSES << digit_bits_for(length)
    return parts_for(length) * COUNTS_PER_PART + DIGITS + 1


cdef inline void sort_tiny(const key* keys, Py_ssize_t* order, Py_ssize_t count, int room) noexcept nogil:
    """With a constant `room` this unrolls into registers. The filling ties after every real key."""
    cdef key gathered[TINY]
    cdef Py_ssize_t before[TINY]
    cdef int ranks[TINY]
    cdef int i, j, swapped
    for i in range(room):
        before[i], ranks[i] = order[i] if i < count else 0, i
        gathered[i] = keys[before[i]] if i < count else <key>greatest_key(sizeof(key))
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
    if count <= TINY // 2:
        sort_tiny(keys, order, count, TINY // 2)
    elif count <= TINY:
        sort_tiny(keys, order, count, TINY)
    elif are_few(keys, count):
        sort_few(keys, order, count)
    elif not in_order(keys, order, count):
        sort_many(keys, order, count, space)


cdef inline bint in_order(const key* keys, const Py_ssize_t* order, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(1, count):
        if keys[order[i]] < keys[order[i - 1]]:
            return False
    return True


# By radix

cdef inline Packing packing_for(const key* keys, Py_ssize_t count, const Workspace* space) noexcept nogil:
    """For keys from the least to the greatest of these."""
    cdef key low
    cdef int span_bits = bit_length(find_span(keys, count, &low)), position_bits = bit_length(space.length)
    cdef int key_bits = min(span_bits, WORD_BITS - position_bits)
    return Packing(<uint64_t>low, span_bits - key_bits, position_bits, key_bits)


cdef inline uint64_t packed(Packing packing, key value, Py_ssize_t position) noexcept nogil:
    return (<uint64_t>value - packing.low) >> packing.dropped << packing.position_bits | position


cdef void sort_many(const key* keys, Py_ssize_t* order, Py_ssize_t count, const Workspace* space) noexcept nogil:
    cdef key* gathered = <key*>space.temporary
    cdef Py_ssize_t i
    for i in range(count):
        gathered[i] = keys[order[i]]
    cdef Packing packing = packing_for(gathered, count, space)
    for i in range(count):
        order[i] = packed(packing, gathered[i], order[i])
    sort_words(keys, order, count, packing, MOST_PASSES, space)


cdef void sort_words(const key* keys, Py_ssize_t* order, Py_ssize_t count, Packing packing, int most_passes,
                     const Workspace* space) noexcept nogil:
    """Turn the words in `order` into sorted positions. Those that tie on their leading bits are sorted again."""
    cdef int widest = digit_bits_for(count), bits = min(packing.key_bits, most_passes * widest)
    cdef int shift = packing.position_bits + packing.key_bits - bits
    cdef const uint64_t* words = sort_by_digits(<uint64_t*>order, count, shift, bits, widest, space)
    cdef uint64_t position_mask = (<uint64_t>1 << packing.position_bits) - 1
    cdef bint exact = bits == packing.key_bits and not packing.dropped
    cdef bint settled = exact or (count > WORDS_PER_CHECK and interrupted())
    cdef Py_ssize_t i, start, stop, done = 0
    cdef Workspace inner = space[0]
    while done < count:
        start = stop = count if settled else next_tie(words, done, count, shift)
        while stop < count and words[stop] >> shift == words[start] >> shift:
            stop += 1
        for i in range(done, stop):
            order[i] = words[i] & position_mask
        if stop > start:
            inner.temporary = space.temporary + start  # the later words may be in the rest of it
            sort_positions(keys, order + start, stop - start, &inner)
        done = stop


cdef inline Py_ssize_t next_tie(const uint64_t* words, Py_ssize_t at, Py_ssize_t count, int shift) noexcept nogil:
    """The first word from `at` on whose leading bits are those of the next, or `count`."""
    cdef Py_ssize_t i
    cdef uint64_t signs
    while at + COMPARED_AT_ONCE < count:
        signs = 0
        for i in range(COMPARED_AT_ONCE):
            signs |= ((words[at + i] ^ words[at + i + 1]) >> shift) - 1
        if <int64_t>signs < 0:
            break
        at += COMPARED_AT_ONCE
    for i in range(at, count - 1):
        if words[i] >> shift == words[i + 1] >> shift:
            return i
    return count


cdef uint64_t* sort_by_digits(uint64_t* words, Py_ssize_t count, int shift, int bits, int widest,
                              const Workspace* space) noexcept nogil:
    """Sort by the `bits` from `shift` up, least digit first. The result is in `words` or in the temporary array."""
    if bits == 0:
        return words
    cdef int passes = <int>divide_up(bits, widest), digit_bits = <int>divide_up(bits, passes), _
    cdef Py_ssize_t i, total, done, digits = 1 << digit_bits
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
        for i in range(divide_up(count, WORDS_PER_CHECK)):
            if i > 0 and interrupted():
                return words  # out of order, but all there
            done = i * WORDS_PER_CHECK
            distribute(target, starts, words + done, min(count - done, <Py_ssize_t>WORDS_PER_CHECK), shift, mask,
                       count <= 2 * BUCKET)
        words, target = target, words
        starts += digits
        shift += digit_bits
    return words


# Long slices

cdef bint sort_in_buckets(const key* keys, const Workspace* space) noexcept nogil:
    """False if it was interrupted."""
    cdef Py_ssize_t digit, part, found, total = 0, parts = parts_for(space.length)
    cdef SharedSort job
    job.keys, job.wide, job.space = keys, key is int64_t, space
    job.parts, job.starts = parts, space.counts + parts * COUNTS_PER_PART
    if not run_step(&job, FIND_ENDS):
        return False
    job.packing = packing_for(&job.ends[0], 2 * parts, space)
    job.digit_shift = job.packing.position_bits + max(job.packing.key_bits - MOST_DIGIT_BITS, 0)
    if not run_step(&job, COUNT_DIGITS):
        return False
    for digit in range(DIGITS):  # each count becomes the place of that part's first word with that digit
        job.starts[digit] = total
        for part in range(parts):
            found = space.counts[part * COUNTS_PER_PART + digit]
            space.counts[part * COUNTS_PER_PART + digit] = total
            total += found
    job.starts[<int>DIGITS] = total
    return run_step(&job, DEAL_WORDS) and run_step(&job, SORT_BUCKETS)


cdef bint run_step(SharedSort* job, int step) noexcept nogil:
    job.step = step
    parallel_for(run_parts, job, job.parts)
    return not interrupted()


cdef void run_parts(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef SharedSort* job = <SharedSort*>context
    cdef Py_ssize_t part
    for part in range(begin, end):
        if interrupted():
            return
        if job.wide:
            run_part(<const int64_t*>job.keys, job, part)
        else:
            run_part(<const int32_t*>job.keys, job, part)


cdef void run_part(const key* keys, SharedSort* job, Py_ssize_t part) noexcept nogil:
    cdef Py_ssize_t size = divide_up(job.space.length, job.parts)
    cdef Py_ssize_t first = part * size, stop = min(first + size, job.space.length)
    cdef Py_ssize_t* counts = job.space.counts + part * COUNTS_PER_PART
    cdef uint64_t span
    cdef key low
    if job.step == FIND_ENDS:
        span = find_span(keys + first, stop - first, &low)
        job.ends[2 * part], job.ends[2 * part + 1] = low, <int64_t>(<uint64_t>low + span)
    elif job.step == COUNT_DIGITS:
        count_digits(counts, keys + first, stop - first, job.packing.low,
                     job.digit_shift - job.packing.position_bits + job.packing.dropped)
    elif job.step == DEAL_WORDS:
        deal_words(<uint64_t*>job.space.order, counts, keys, first, stop, job.packing, job.digit_shift)
    else:
        sort_buckets(keys, job, first, stop, counts)


cdef inline void count_digits(Py_ssize_t* counts, const key* keys, Py_ssize_t count, uint64_t low,
                              int shift) noexcept nogil:
    cdef Py_ssize_t i
    memset(counts, 0, DIGITS * sizeof(Py_ssize_t))
    for i in range(count):
        counts[(<uint64_t>keys[i] - low) >> shift] += 1


cdef inline void deal_words(uint64_t* words, Py_ssize_t* places, const key* keys, Py_ssize_t first, Py_ssize_t stop,
                            Packing packing, int shift) noexcept nogil:
    cdef uint64_t some[PACKED_AT_ONCE]
    cdef Py_ssize_t i, count
    while first < stop:
        count = min(stop - first, <Py_ssize_t>PACKED_AT_ONCE)
        for i in range(count):
            some[i] = packed(packing, keys[first + i], first + i)
        distribute(words, places, some, count, shift, DIGITS - 1, False)
        first += count


cdef void sort_buckets(const key* keys, const SharedSort* job, Py_ssize_t first, Py_ssize_t stop,
                       Py_ssize_t* counts) noexcept nogil:
    """Sort the words of each leading digit that starts from `first` up to `stop`."""
    cdef const Py_ssize_t* starts = job.starts
    cdef Py_ssize_t i, end, count, digit = 0
    cdef Packing packing = job.packing
    cdef Py_ssize_t* words
    while starts[digit] < first:
        digit += 1
    cdef Workspace space = Workspace(job.space.length, NULL, job.space.temporary + starts[digit], counts)
    while starts[digit] < stop and not interrupted():
        if starts[digit + 1] == starts[digit]:
            digit += 1
            continue
        end = digit + 1
        while starts[end] < stop and starts[end + 1] - starts[digit] <= BUCKET:
            end += 1
        words, count = job.space.order + starts[digit], starts[end] - starts[digit]
        for i in range(count):
            words[i] -= digit << job.digit_shift
        packing.key_bits = job.digit_shift - packing.position_bits + bit_length(end - digit - 1)
        sort_words(keys, words, count, packing, 2 if count <= 8 * BUCKET else MOST_PASSES, &space)
        digit = end


# Nearly sorted slices

cdef inline Py_ssize_t end_of_run(const key* keys, Py_ssize_t at, Py_ssize_t count, bint falling) noexcept nogil:
    """The first position from `at` on whose key is less than the one before, or if `falling`, is not."""
    cdef Py_ssize_t i
    cdef key broken = 0
    while at + COMPARED_AT_ONCE <= count:
        for i in range(at, at + COMPARED_AT_ONCE):
            broken |= (keys[i] < keys[i - 1]) != falling
        if broken:
            break
        at += COMPARED_AT_ONCE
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
        if gaps > 0 and bounds[2 * gaps - 1] > top:  # the last gap joins the one that starts at `top`
            gaps -= 1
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
    cdef Py_ssize_t i, gap, first, low, high, middle, stray, written = 0, waiting = count - aside
    for gap in range(gaps + 1):
        first = bounds[2 * gap - 1] if gap else 0
        while first < bounds[2 * gap]:
            high = bounds[2 * gap]
            low = first if waiting < count else high
            while low < high:
                middle, stray = (low + high) // 2, order[waiting]
                if keys[middle] < keys[stray] or (keys[middle] == keys[stray] and middle < stray):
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
    if count >= LEAST_SHARED and sort_in_buckets(keys, space):
        return
    for i in range(count):
        order[i] = i
    if count < LEAST_SHARED:
        sort_positions(keys, order, count, space)
