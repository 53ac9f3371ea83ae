"""Read or write the elements at a list of byte offsets, and make such lists from indices and masks."""

from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.rows cimport copy_rows
from tinytensor._kernels.copy.runs cimport copy_run
from tinytensor._kernels.copy.transpose cimport MAX_CHANNELS, interleave_apart, is_word
from tinytensor._kernels.elements cimport (
    BOOL, COMPLEX64, FLOAT16, FLOAT32, FLOAT64, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, boolean,
    cdouble, cfloat, item_size,
)
from tinytensor._kernels.generic cimport is_nan
from tinytensor._kernels.halves cimport narrow_to_bfloat, narrow_to_half, widen
from tinytensor._kernels.parallel.iterator cimport Axis, merge_axes, simplify
from tinytensor._kernels.parallel.tiles cimport walk_tiles
from tinytensor._kernels.simd.intrinsics cimport (
    LANE_BYTES, VECTOR_BYTES, load, prefetch, word, word1, word2, word4, word8, zero_bytes,
)


cdef extern from * nogil:
    int trailing_zeros "__builtin_ctzll"(uint64_t value)
    int count_ones "__builtin_popcountll"(uint64_t value)


cdef enum:
    TILE_BYTES = 32 * 1024
    WIDEST_ITEM = 4096
    SHORT_RUN = 8
    GROUP = 4
    WIDENED_AT_ONCE = 256
    ROWS_AHEAD = 8  # of the row being copied, for prefetching

ctypedef struct Move:
    int action
    int typenum
    Py_ssize_t width

ctypedef struct HalfMove:
    int action
    int typenum
    const uint16_t* first  # the lowest place of the indexed tensor
    float* totals  # one for each place from there on

ctypedef fused total:
    int64_t
    float
    double

ctypedef fused number:
    boolean
    uint8_t
    uint16_t
    uint32_t
    uint64_t
    int8_t
    int16_t
    int32_t
    int64_t
    float
    double
    cfloat
    cdouble


cdef void move_indexed(StridedIter* it, int action, int typenum, bint threaded) noexcept nogil:
    """The iterator must have an element. Arithmetic is not for the half types."""
    cdef Move move = Move(action, typenum, item_size(typenum))
    cdef Axis* axes = it.axes
    cdef int i
    if action == READ:
        simplify(it)
    else:
        merge_axes(it)
    if (action <= WRITE and it.rank > 1 and axes[0].step[OFFSETS] == 0 and axes[0].size * move.width <= WIDEST_ITEM
            and axes[0].step[VALUES] == axes[0].step[PLACES] == move.width):
        move.width *= axes[0].size  # a dense row moves as one item
        it.rank -= 1
        for i in range(it.rank):
            axes[i] = axes[i + 1]
    if action == READ and reads_columns(it, move.width):
        walk_tiles(it, TILE_BYTES // move.width, True, threaded, transpose_tile, &move)
        return
    walk_tiles(it, TILE_BYTES // move.width if threaded else 1 << 30, False, threaded and action == READ,
               move_tile, &move)


cdef inline bint reads_columns(const StridedIter* it, Py_ssize_t width) noexcept nogil:
    """Whether each offset leads to a dense run, which becomes a column of the values."""
    cdef const Axis* across = &it.axes[0]
    cdef const Axis* down = &it.axes[1]
    return (it.rank > 1 and is_word(width) and across.step[VALUES] == down.step[PLACES] == width
            and down.step[OFFSETS] == 0 and down.size * width >= VECTOR_BYTES)


cdef void transpose_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const char* runs[MAX_CHANNELS]
    cdef Py_ssize_t i, count, first = 0, width = (<const Move*>context).width, fewest = LANE_BYTES // width
    if across.size < fewest:
        move_tile(context, data, across, down)
        return
    while first < across.size:
        first = min(first, across.size - fewest)
        count = min(across.size - first, <Py_ssize_t>MAX_CHANNELS)
        for i in range(count):
            runs[i] = place(data[PLACES], data[OFFSETS], across, first + i)
        interleave_apart(data[VALUES] + first * width, down.step[VALUES] // width, runs, count, width, down.size)
        first += count


cdef void move_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const Move* move = <const Move*>context
    cdef Py_ssize_t row, width = move.width
    cdef char* values
    cdef char* places
    cdef const char* offsets
    if move.action == READ and across.size < SHORT_RUN and across.size < down.size:
        across, down = down, across
    for row in range(down.size):
        values, places = data[VALUES] + row * down.step[VALUES], data[PLACES] + row * down.step[PLACES]
        offsets = data[OFFSETS] + row * down.step[OFFSETS]
        if move.action > WRITE:
            combine_typed(move, values, places, offsets, across)
        elif across.step[OFFSETS] == 0:
            places += (<const int64_t*>offsets)[0]
            if move.action == READ:
                copy_rows(values, across.step[VALUES], places, across.step[PLACES], width, across.size)
            else:
                copy_rows(places, across.step[PLACES], values, across.step[VALUES], width, across.size)
        elif width == 4:
            move_words(<word4*>values, places, offsets, across[0], move.action)
        elif width == 8:
            move_words(<word8*>values, places, offsets, across[0], move.action)
        elif width == 1:
            move_words(<word1*>values, places, offsets, across[0], move.action)
        elif width == 2:
            move_words(<word2*>values, places, offsets, across[0], move.action)
        else:
            move_items(values, places, offsets, across[0], move.action, width)


cdef inline char* place(char* places, const char* offsets, const Axis* axis, Py_ssize_t i) noexcept nogil:
    return places + i * axis.step[PLACES] + (<const int64_t*>(offsets + i * axis.step[OFFSETS]))[0]


cdef inline void move_words(word* values, char* places, const char* offsets, Axis axis, int action) noexcept nogil:
    cdef Py_ssize_t i
    if action == READ:
        for i in range(axis.size):
            (<word*>(<char*>values + i * axis.step[VALUES]))[0] = (<word*>place(places, offsets, &axis, i))[0]
    else:
        for i in range(axis.size):
            (<word*>place(places, offsets, &axis, i))[0] = (<word*>(<char*>values + i * axis.step[VALUES]))[0]


cdef inline void move_items(char* values, char* places, const char* offsets, Axis axis, int action,
                            Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t i, line
    cdef const char* ahead
    for i in range(axis.size):
        if action == WRITE:
            copy_run(place(places, offsets, &axis, i), values + i * axis.step[VALUES], width)
            continue
        if i + ROWS_AHEAD < axis.size:
            ahead = place(places, offsets, &axis, i + ROWS_AHEAD)
            for line in range(0, min(width, 256), 64):
                prefetch(ahead + line)
        copy_run(values + i * axis.step[VALUES], place(places, offsets, &axis, i), width)


cdef inline void combine_one(number* target, number value, int action) noexcept nogil:
    cdef number old = target[0]
    if number is boolean:
        if action == ADD or action == MAXIMISE:
            target.bits = (old.bits | value.bits) != 0
        else:
            target.bits = (old.bits != 0) & (value.bits != 0)
    elif number is cfloat or number is cdouble:
        if action == ADD:
            target.real, target.imag = old.real + value.real, old.imag + value.imag
        else:
            target.real = old.real * value.real - old.imag * value.imag
            target.imag = old.real * value.imag + old.imag * value.real
    elif action == ADD:
        target[0] = old + value
    elif action == MULTIPLY:
        target[0] = old * value
    elif action == MAXIMISE:
        target[0] = value if (value > old) | is_nan(value) else old
    else:
        target[0] = value if (value < old) | is_nan(value) else old


cdef void combine(const number* values, char* places, const char* offsets, Axis axis, int action) noexcept nogil:
    cdef Py_ssize_t i, j, group, width = sizeof(number), grouped = axis.size - axis.size % GROUP
    cdef number* targets[GROUP]
    cdef number* row = <number*>place(places, offsets, &axis, 0)
    if action == ADD and axis.step[OFFSETS] == 0 and axis.step[VALUES] == axis.step[PLACES] == width:
        for i in range(axis.size):
            combine_one(row + i, values[i], ADD)
        return
    if number is float:
        if action == MAXIMISE and axis.step[OFFSETS] == 0 and axis.step[VALUES] == axis.step[PLACES] == width:
            for i in range(axis.size):
                combine_one(row + i, values[i], MAXIMISE)
            return
    # Loads may have to wait for the address of an earlier store, so a group's addresses are found first.
    for group in range(grouped // GROUP):
        i = group * GROUP
        for j in range(GROUP):
            targets[j] = <number*>place(places, offsets, &axis, i + j)
        for j in range(GROUP):
            combine_one(targets[j], (<const number*>(<const char*>values + (i + j) * axis.step[VALUES]))[0], action)
    for i in range(grouped, axis.size):
        combine_one(<number*>place(places, offsets, &axis, i),
                    (<const number*>(<const char*>values + i * axis.step[VALUES]))[0], action)


cdef inline void combine_typed(const Move* move, const char* values, char* places, const char* offsets,
                               const Axis* axis) noexcept nogil:
    cdef int typenum = move.typenum, action = move.action
    if typenum == FLOAT32:
        combine(<const float*>values, places, offsets, axis[0], action)
    elif typenum == FLOAT64:
        combine(<const double*>values, places, offsets, axis[0], action)
    elif typenum == BOOL:
        combine(<const boolean*>values, places, offsets, axis[0], action)
    elif typenum == UINT8:
        combine(<const uint8_t*>values, places, offsets, axis[0], action)
    elif typenum == UINT16:
        combine(<const uint16_t*>values, places, offsets, axis[0], action)
    elif typenum == UINT32:
        combine(<const uint32_t*>values, places, offsets, axis[0], action)
    elif typenum == UINT64:
        combine(<const uint64_t*>values, places, offsets, axis[0], action)
    elif typenum == INT8:
        combine(<const int8_t*>values, places, offsets, axis[0], action)
    elif typenum == INT16:
        combine(<const int16_t*>values, places, offsets, axis[0], action)
    elif typenum == INT32:
        combine(<const int32_t*>values, places, offsets, axis[0], action)
    elif typenum == INT64:
        combine(<const int64_t*>values, places, offsets, axis[0], action)
    elif typenum == COMPLEX64:
        combine(<const cfloat*>values, places, offsets, axis[0], action)
    else:
        combine(<const cdouble*>values, places, offsets, axis[0], action)


cdef void combine_halves(StridedIter* it, int action, int typenum, const char* first, float* totals) noexcept nogil:
    """Arithmetic on a half type: the totals stay in float32, and only the selected places are read or written.

    If no place is selected twice, `totals` may be NULL.
    """
    cdef HalfMove move = HalfMove(WIDEN, typenum, <const uint16_t*>first, totals)
    merge_axes(it)
    if totals != NULL:
        walk_tiles(it, TILE_BYTES, False, False, half_tile, &move)
    move.action = action
    walk_tiles(it, TILE_BYTES, False, False, half_tile, &move)


cdef void half_tile(void* context, char** data, const Axis* across, const Axis* down) noexcept nogil:
    cdef const HalfMove* move = <const HalfMove*>context
    cdef bint dense = across.step[OFFSETS] == 0 and across.step[VALUES] == across.step[PLACES] == 2
    cdef Py_ssize_t row, i
    cdef const char* values
    cdef char* places
    cdef char* offsets
    cdef uint16_t* target
    cdef float* total
    cdef float alone
    for row in range(down.size):
        values = data[VALUES] + row * down.step[VALUES]
        places, offsets = data[PLACES] + row * down.step[PLACES], data[OFFSETS] + row * down.step[OFFSETS]
        if dense:
            target = <uint16_t*>place(places, offsets, across, 0)
            total = NULL if move.totals == NULL else move.totals + (target - move.first)
            combine_half_row(move, target, total, <const uint16_t*>values, across.size)
            continue
        for i in range(across.size):
            target = <uint16_t*>place(places, offsets, across, i)
            if move.totals == NULL:
                total, alone = &alone, widen(target[0], move.typenum)
            else:
                total = move.totals + (target - move.first)
            if move.action == WIDEN:
                total[0] = widen(target[0], move.typenum)
            else:
                combine_one(total, widen((<const uint16_t*>(values + i * across.step[VALUES]))[0], move.typenum),
                            move.action)
                target[0] = narrow_to_half(total[0]) if move.typenum == FLOAT16 else narrow_to_bfloat(total[0])


cdef void combine_half_row(const HalfMove* move, uint16_t* target, float* totals, const uint16_t* values,
                           Py_ssize_t count) noexcept nogil:
    cdef float wide[WIDENED_AT_ONCE]
    cdef float own[WIDENED_AT_ONCE]
    cdef float* sums
    cdef Py_ssize_t i, part, done = 0
    cdef int action = move.action
    if action == WIDEN:
        cast(totals, FLOAT32, target, move.typenum, count)
        return
    while done < count:
        part = min(count - done, <Py_ssize_t>WIDENED_AT_ONCE)
        cast(wide, FLOAT32, values + done, move.typenum, part)
        if totals == NULL:
            cast(own, FLOAT32, target + done, move.typenum, part)
        sums = &own[0] if totals == NULL else totals + done
        if action == ADD:
            for i in range(part):
                sums[i] += wide[i]
        else:
            for i in range(part):
                combine_one(sums + i, wide[i], action)
        cast(target + done, move.typenum, sums, FLOAT32, part)
        done += part


cdef void find_offsets(int64_t* offsets, Py_ssize_t offset_step, const int64_t* indices, Py_ssize_t index_step,
                       Py_ssize_t count, Bounds* bounds) noexcept nogil:
    """Steps count elements. Each index is read once, so that no other thread can slip one past the check."""
    cdef Py_ssize_t i, size = bounds.size, step = bounds.step, wrap_by = size if bounds.wraps else 0
    cdef int64_t index, broken = 0, kept = -<int64_t>bounds.adds
    for i in range(count):
        index = indices[i * index_step]
        index += wrap_by if index < 0 else 0
        broken |= index | (size - 1 - index)  # negative exactly when the index is out of range
        offsets[i * offset_step] = (offsets[i * offset_step] & kept) + index * step
    if broken < 0 and size != UNBOUNDED and not bounds.broken:
        bounds.broken = True
        for i in range(count):
            bounds.bad_index = indices[i * index_step]
            if not -wrap_by <= bounds.bad_index < size:
                break


cdef inline void copy_item(char* target, const char* source, Py_ssize_t width) noexcept nogil:
    if width == 4:
        (<word4*>target)[0] = (<const word4*>source)[0]
    elif width == 8:
        (<word8*>target)[0] = (<const word8*>source)[0]
    elif width == 1:
        target[0] = source[0]
    else:
        copy_run(target, source, width)


cdef bint take_rows(char* values, const char* rows, Py_ssize_t size, Py_ssize_t width, const int64_t* indices,
                    Py_ssize_t count, bint wraps) noexcept nogil:
    """Check and copy in one pass, from `size` adjacent rows of `width` bytes. False at an index out of range."""
    cdef Py_ssize_t wrap_by = size if wraps else 0
    if width == 4:
        return take_rows_of(values, rows, size, 4, indices, count, wrap_by)
    if width == 1:
        return take_rows_of(values, rows, size, 1, indices, count, wrap_by)
    if width == 8:
        return take_rows_of(values, rows, size, 8, indices, count, wrap_by)
    return take_rows_of(values, rows, size, width, indices, count, wrap_by)


cdef inline bint take_rows_of(char* values, const char* rows, Py_ssize_t size, Py_ssize_t width,
                              const int64_t* indices, Py_ssize_t count, Py_ssize_t wrap_by) noexcept nogil:
    cdef int64_t index
    cdef Py_ssize_t i
    for i in range(count):
        index = indices[i]
        if <uint64_t>index >= <uint64_t>size:
            if not -wrap_by <= index < 0:
                return False
            index += wrap_by
        copy_item(values + i * width, rows + index * width, width)
    return True


cdef bint all_below(const int64_t* indices, Py_ssize_t count, Py_ssize_t size) noexcept nogil:
    """And none negative."""
    cdef int64_t signs = 0
    cdef Py_ssize_t i
    for i in range(count):
        signs |= indices[i] | (size - 1 - indices[i])
    return signs >= 0


cdef void add_at(char* totals, Py_ssize_t size, const int64_t* indices, const char* values, int typenum,
                 Py_ssize_t count) noexcept nogil:
    if typenum == FLOAT32:
        add_each(<float*>totals, size, indices, <const float*>values, count)
    elif typenum == FLOAT64:
        add_each(<double*>totals, size, indices, <const double*>values, count)
    else:
        add_each(<int64_t*>totals, size, indices, <const int64_t*>values, count)


cdef inline void add_each(total* totals, uint64_t size, const volatile int64_t* indices, const total* values,
                          Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint64_t index
    for i in range(count):
        index = indices[i]
        if index < size:
            totals[index] += values[i]


cdef void move_marked(char* values, Py_ssize_t value_step, char* rows, Py_ssize_t width, const uint64_t* bits,
                      Py_ssize_t count, int action) noexcept nogil:
    """Read or write, among `count` adjacent rows of `width` bytes, those whose bit is set."""
    if width == 4:
        move_marked_of(values, value_step, rows, 4, bits, count, action)
    elif width == 1:
        move_marked_of(values, value_step, rows, 1, bits, count, action)
    elif width == 8:
        move_marked_of(values, value_step, rows, 8, bits, count, action)
    else:
        move_marked_of(values, value_step, rows, width, bits, count, action)


cdef inline void move_marked_of(char* values, Py_ssize_t value_step, char* rows, Py_ssize_t width,
                                const uint64_t* bits, Py_ssize_t count, int action) noexcept nogil:
    cdef Py_ssize_t block
    cdef uint64_t rest
    cdef char* row
    for block in range((count + 63) // 64):
        rest = bits[block]
        if ~rest == 0:  # masks often have long runs
            row, rest = rows + 64 * block * width, 0
            if action == READ:
                copy_run(values, row, 64 * width)
            elif width == 1 and value_step == 0:
                memset(row, values[0], 64)
            else:
                copy_rows(row, width, values, value_step, width, 64)
            values += 64 * value_step
        while rest:
            row = rows + (64 * block + trailing_zeros(rest)) * width
            copy_item(values if action == READ else row, row if action == READ else values, width)
            values += value_step
            rest &= rest - 1


cdef Py_ssize_t pack_mask(uint64_t* bits, const char* mask, Py_ssize_t count) noexcept nogil:
    """One bit for each byte, set unless the byte is zero. Returns how many are set."""
    cdef uint64_t packed
    cdef Py_ssize_t i, block, total = 0
    for block in range(count // 64):
        packed = 0
        for i in range(64 // VECTOR_BYTES):
            packed |= <uint64_t>zero_bytes(load(mask + 64 * block + i * VECTOR_BYTES)) << (i * VECTOR_BYTES)
        bits[block] = ~packed
        total += count_ones(~packed)
    if count % 64:
        packed = 0
        for i in range(count % 64):
            packed |= <uint64_t>(mask[count - count % 64 + i] != 0) << i
        bits[count // 64] = packed
        total += count_ones(packed)
    return total


cdef void list_set_bits(int64_t* offsets, const uint64_t* bits, Py_ssize_t count, Py_ssize_t step) noexcept nogil:
    """Write `step` times the position of each set bit among the first `count`."""
    cdef Py_ssize_t block
    cdef uint64_t rest
    for block in range((count + 63) // 64):
        rest = bits[block]
        while rest:
            offsets[0] = (64 * block + trailing_zeros(rest)) * step
            offsets += 1
            rest &= rest - 1
