"""Fourier transforms of many signals: a vector holds one element of several, so the arithmetic needs no shuffles.

A block of rows or columns is copied to a stage and transformed there in place, by decimation in frequency. That leaves
the frequencies in the order of their reversed digits. A real signal of even length is taken for a complex one of half
the length; signals are never mixed, so a loud or NaN one cannot spoil another.
"""

from libc.math cimport M_PI, cos, sin
from libc.string cimport memcpy, memset

from tinytensor._kernels.copy.transpose cimport transpose
from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.generic cimport floating
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES, word8
from tinytensor._kernels.simd.vectors cimport clear, doubles, filled, floats, lane_bytes, reals, splat, times_plus


cdef extern from "tinytensor/_kernels/simd/shuffles.h" nogil:
    void split_complex "tt_split_complex"(void* target, const void* source, int width)
    void join_complex "tt_join_complex"(void* target, const void* source, int width)
    void transpose_square "tt_transpose_square"(char* target, Py_ssize_t target_step, const char* source,
                                                Py_ssize_t source_step, int width)


cdef enum:
    BURST = 64  # points of each signal that are stored at a time
    CACHED_POINTS = 16 * 1024 // (2 * VECTOR_BYTES)  # so many stay in the first cache

# Up to one signal for each lane. The steps are in bytes: from row to row, or for columns, from point to point.
ctypedef struct Block:
    char* target
    Py_ssize_t target_step
    const char* source
    Py_ssize_t source_step
    Py_ssize_t signals


cdef inline Py_ssize_t points_of(const Transform* job) noexcept nogil:
    """Of the complex transform."""
    return job.length // 2 if job.kind != COMPLEX and job.length % 2 == 0 else job.length


cdef inline Py_ssize_t radix_of(Py_ssize_t points) noexcept nogil:
    cdef Py_ssize_t radix = 2
    if points % 4 == 0:
        return 4
    while points % radix:
        radix += 1
    return radix


# The tables: exp(-2 pi i k / length) for each k, and then where each frequency is found.

cdef Py_ssize_t table_bytes(Py_ssize_t length) noexcept nogil:
    return length * (16 + sizeof(Py_ssize_t))


cdef inline Py_ssize_t* places_of(const Transform* job) noexcept nogil:
    return <Py_ssize_t*>(job.tables + 16 * job.length)


cdef void fill_tables(const Transform* job) noexcept nogil:
    cdef Py_ssize_t k, i, radix, done = 1, points = points_of(job)
    cdef Py_ssize_t* places = places_of(job)
    cdef double real, imag
    for k in range(job.length):
        real = 0 if 4 * k in (job.length, 3 * job.length) else cos(2 * M_PI * k / job.length)
        imag = 0 if 2 * k == job.length else -sin(2 * M_PI * k / job.length)
        if job.typenum == FLOAT32:
            (<float*>job.tables)[2 * k], (<float*>job.tables)[2 * k + 1] = <float>real, <float>imag
        else:
            (<double*>job.tables)[2 * k], (<double*>job.tables)[2 * k + 1] = real, imag
    places[0] = 0
    while points > 1:
        radix = radix_of(points)
        points //= radix
        for i in range(done, done * radix):
            places[i] = places[i - done] + points
        done *= radix


# Blocks

cdef inline Py_ssize_t reals_in(const Transform* job, bint is_source) noexcept nogil:
    """How many real numbers a signal has in the source, or in the target."""
    if job.kind == COMPLEX:
        return 2 * job.length
    return job.length if is_source == (job.kind == FROM_REAL) else 2 * (job.length // 2 + 1)


cdef void plan_transform(const Transform* job, Tasks* tasks) noexcept nogil:
    cdef Py_ssize_t lanes = VECTOR_BYTES // item_size(job.typenum)
    tasks.run, tasks.job = run_blocks, job
    tasks.count = divide_up(job.rows, lanes) if job.columns == 1 else job.rows * divide_up(job.columns, lanes)
    tasks.scratch_bytes = (2 * job.length + 2 + 2 * BURST) * VECTOR_BYTES
    tasks.cost = 16.0 * tasks.count * job.length * VECTOR_BYTES


cdef inline Block block_of(const Transform* job, Py_ssize_t number) noexcept nogil:
    cdef Py_ssize_t width = item_size(job.typenum), lanes = VECTOR_BYTES // width, first, start
    cdef Py_ssize_t target_step = reals_in(job, False) * width, source_step = reals_in(job, True) * width
    if job.columns == 1:
        first = number * lanes
        return Block(job.target + first * target_step, target_step, job.source + first * source_step, source_step,
                     min(lanes, job.rows - first))
    cdef Py_ssize_t across = divide_up(job.columns, lanes), step = 2 * width * job.columns
    first = number % across * lanes
    start = number // across * job.length * step + 2 * width * first
    return Block(job.target + start, step, job.source + start, step, min(lanes, job.columns - first))


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Transform* job = <const Transform*>context
    cdef Py_ssize_t number
    for number in range(begin, end):
        if job.typenum == FLOAT32:
            transform_block(<floats*>scratch, job, block_of(job, number))
        else:
            transform_block(<doubles*>scratch, job, block_of(job, number))


cdef void transform_block(reals* burst, const Transform* job, Block block) noexcept nogil:
    """The inverse transform is the conjugate of the forward one of the conjugate."""
    cdef reals* x = burst + 2 * BURST
    cdef Py_ssize_t i, n = job.length, points = points_of(job), given = reals_in(job, True)
    if block.signals * lane_bytes(x) < VECTOR_BYTES:
        memset(x, 0, given * VECTOR_BYTES)
    if job.columns == 1:
        transpose_reals(x, <char*>x, VECTOR_BYTES, block.source, block.source_step, block.signals, given)
    else:
        read_columns(x, block, n)
    if job.inverse and job.kind != FROM_REAL:
        for i in range(given // 2):
            x[2 * i + 1] = -x[2 * i + 1]
    if job.kind == FROM_REAL and points == n:
        for i in range(n - 1, -1, -1):
            x[2 * i], x[2 * i + 1] = x[i], filled(x, 0)
    elif job.kind == TO_REAL:
        mirror_spectrum(x, job, points)
    decimate(x, points, job.tables, n // points * 2 * lane_bytes(x))
    if job.kind == FROM_REAL and points < n:
        write_unfolded(burst, x, job, block)
    else:
        write_results(burst, x, job, block)


cdef void transpose_reals(const reals* kind, char* target, Py_ssize_t target_step, const char* source,
                          Py_ssize_t source_step, Py_ssize_t rows, Py_ssize_t columns) noexcept nogil:
    """One side has at most a vector's lanes. The last square steps back over its neighbour."""
    cdef Py_ssize_t i, row, column, width = lane_bytes(kind), lanes = VECTOR_BYTES // width
    if min(rows, columns) < lanes:
        transpose(target, target_step, source, source_step, width, rows, columns)
        return
    for i in range(divide_up(max(rows, columns), lanes)):
        row, column = min(i * lanes, rows - lanes), min(i * lanes, columns - lanes)
        transpose_square(target + column * target_step + row * width, target_step,
                         source + row * source_step + column * width, source_step, width)


cdef inline void read_columns(reals* x, Block block, Py_ssize_t points) noexcept nogil:
    cdef Py_ssize_t i, nbytes = 2 * block.signals * lane_bytes(x)
    if nbytes == 2 * VECTOR_BYTES:
        for i in range(points):
            split_complex(x + 2 * i, block.source + i * block.source_step, lane_bytes(x))
        return
    for i in range(points):
        memcpy(x + 2 * i, block.source + i * block.source_step, nbytes)
    for i in range(points):
        split_complex(x + 2 * i, x + 2 * i, lane_bytes(x))


cdef inline void write_columns(Block block, Py_ssize_t first, reals* burst, Py_ssize_t points) noexcept nogil:
    cdef Py_ssize_t i, nbytes = 2 * block.signals * lane_bytes(burst)
    cdef char* target = block.target + first * block.target_step
    for i in range(points):
        if nbytes == 2 * VECTOR_BYTES:
            join_complex(target + i * block.target_step, burst + 2 * i, lane_bytes(burst))
        else:
            join_complex(burst + 2 * i, burst + 2 * i, lane_bytes(burst))
            memcpy(target + i * block.target_step, burst + 2 * i, nbytes)


cdef inline void rotate(reals* target, reals real, reals imag, const char* root) noexcept nogil:
    cdef reals cosine, sine
    splat(&cosine, root)
    splat(&sine, root + lane_bytes(target))
    target[0], target[1] = times_plus(-imag, sine, real * cosine), times_plus(real, sine, imag * cosine)


cdef void mirror_spectrum(reals* x, const Transform* job, Py_ssize_t points) noexcept nogil:
    """From half a spectrum to what transforms into the signal: if its length is even, with odd samples as imaginary."""
    cdef Py_ssize_t k, other
    cdef reals real, imag
    cdef reals odd[2]
    clear(&x[1])
    if points == job.length:
        for k in range(1, points // 2 + 1):
            x[2 * (points - k)], x[2 * (points - k) + 1] = x[2 * k], -x[2 * k + 1]
        return
    clear(&x[2 * points + 1])
    for k in range(points // 2 + 1):
        other = points - k
        real, imag = x[2 * k] + x[2 * other], x[2 * k + 1] - x[2 * other + 1]
        rotate(&odd[0], x[2 * k] - x[2 * other], x[2 * k + 1] + x[2 * other + 1], job.tables + 2 * k * lane_bytes(x))
        x[2 * k], x[2 * k + 1] = real - odd[1], imag + odd[0]
        x[2 * other], x[2 * other + 1] = real + odd[1], odd[0] - imag


cdef inline void write_burst(const Transform* job, Block block, Py_ssize_t first, reals* burst,
                             Py_ssize_t count) noexcept nogil:
    """`first` and `count` are in real numbers of a signal."""
    if job.columns == 1:
        transpose_reals(burst, block.target + first * lane_bytes(burst), block.target_step, <char*>burst, VECTOR_BYTES,
                        count, block.signals)
    else:
        write_columns(block, first // 2, burst, count // 2)


cdef void write_results(reals* burst, const reals* x, const Transform* job, Block block) noexcept nogil:
    cdef const Py_ssize_t* places = places_of(job)
    cdef Py_ssize_t i, count, first = 0, points = points_of(job)
    cdef Py_ssize_t total = job.length // 2 + 1 if job.kind == FROM_REAL else points
    cdef Py_ssize_t parts = 1 if job.kind == TO_REAL and points == job.length else 2
    cdef reals scale = filled(x, job.scale), imag_scale = -scale if job.inverse and job.kind != TO_REAL else scale
    # A conjugated 0 keeps the sign that NumPy gives it.
    cdef reals zero = filled(x, -0.0 if job.kind == FROM_REAL else 0)
    cdef const reals* point
    while first < total:
        count = min(<Py_ssize_t>BURST, total - first)
        for i in range(count):
            point = x + 2 * places[first + i]
            burst[parts * i], burst[parts * i + 1] = point[0] * scale, times_plus(point[1], imag_scale, zero)
        write_burst(job, block, parts * first, burst, parts * count)
        first += count


cdef void write_unfolded(reals* burst, const reals* x, const Transform* job, Block block) noexcept nogil:
    """Points k and -k give the spectra of the even and of the odd samples there, and so a frequency from each end."""
    cdef const Py_ssize_t* places = places_of(job)
    cdef const char* roots = job.tables
    cdef Py_ssize_t i, k, count, first = 0, points = points_of(job)
    cdef reals scale = filled(x, job.scale / 2), imag_scale = -scale if job.inverse else scale, real, imag
    cdef const reals* a
    cdef const reals* b
    cdef reals* high
    cdef reals odd[2]
    while first <= points // 2:
        count = min(<Py_ssize_t>BURST // 2, points // 2 + 1 - first)
        for i in range(count):
            k, high = first + i, burst + BURST + 2 * (count - 1 - i)
            a, b = x + 2 * places[k], x + 2 * places[points - k if k else 0]
            real, imag = a[0] + b[0], a[1] - b[1]
            rotate(&odd[0], a[1] + b[1], b[0] - a[0], roots + 2 * k * lane_bytes(x))
            burst[2 * i], burst[2 * i + 1] = (real + odd[0]) * scale, (imag + odd[1]) * imag_scale
            high[0], high[1] = (real - odd[0]) * scale, (odd[1] - imag) * imag_scale
        write_burst(job, block, 2 * (points + 1 - first - count), burst + BURST, 2 * count)
        write_burst(job, block, 2 * first, burst, 2 * count)
        first += count


cdef void mirror_rows(const void* mirror, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    """The value at frequency -k is the conjugate of that at k."""
    cdef const Mirror* job = <const Mirror*>mirror
    cdef Py_ssize_t row, width = 2 * item_size(job.typenum), kept = job.length // 2 + 1, rest = job.length - kept
    cdef char* target
    cdef const char* opposite
    for row in range(begin, end):
        target = job.target + row * job.length * width
        opposite = job.source + (job.opposites[row] * kept + 1) * width
        memcpy(target, job.source + row * kept * width, kept * width)
        if job.typenum == FLOAT32:
            reverse_conjugates(<float*>(target + kept * width), <const float*>opposite, rest)
        else:
            reverse_conjugates(<double*>(target + kept * width), <const double*>opposite, rest)


cdef inline void reverse_conjugates(floating* target, const floating* source, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        if floating is float:  # as one word, or the loop would not vectorise
            (<word8*>target)[i] = (<const word8*>source)[count - 1 - i] ^ (1ULL << 63)
        else:
            target[2 * i], target[2 * i + 1] = source[2 * (count - 1 - i)], -source[2 * (count - i) - 1]


# Butterflies

cdef void decimate(reals* x, Py_ssize_t points, const char* roots, Py_ssize_t root_step) noexcept nogil:
    """Depth first until a part fits the cache, then pass by pass. The roots of this length are `root_step` bytes apart.
    """
    cdef Py_ssize_t i, radix, groups = 1
    while points > 1:
        radix = radix_of(points)
        points //= radix
        run_pass(x, groups, radix, points, roots, root_step)
        root_step *= radix
        if radix * points > CACHED_POINTS:
            for i in range(radix):
                decimate(x + 2 * i * points, points, roots, root_step)
            return
        groups *= radix


cdef inline void run_pass(reals* x, Py_ssize_t groups, Py_ssize_t radix, Py_ssize_t part, const char* roots,
                          Py_ssize_t root_step) noexcept nogil:
    """Split each of some neighbouring transforms into `radix` of `part` points."""
    cdef Py_ssize_t i
    for _ in range(groups):
        if radix == 4:
            four_points(x, 2 * part, roots, 0, False)
            for i in range(1, part):
                four_points(x + 2 * i, 2 * part, roots, i * root_step, True)
        elif radix == 2:
            two_points(x, 2 * part, roots, False)
            for i in range(1, part):
                two_points(x + 2 * i, 2 * part, roots + i * root_step, True)
        elif radix == 3:
            odd_points(x, part, roots, root_step, 3)
        elif radix == 5:
            odd_points(x, part, roots, root_step, 5)
        else:
            odd_points(x, part, roots, root_step, radix)
        x += 2 * radix * part


cdef inline void two_points(reals* x, Py_ssize_t gap, const char* root, bint turns) noexcept nogil:
    cdef reals real = x[0] - x[gap], imag = x[1] - x[gap + 1]
    x[0], x[1] = x[0] + x[gap], x[1] + x[gap + 1]
    turn_by(x + gap, real, imag, root, turns)


cdef inline void four_points(reals* x, Py_ssize_t gap, const char* roots, Py_ssize_t turn, bint turns) noexcept nogil:
    cdef reals* b = x + gap
    cdef reals* c = x + 2 * gap
    cdef reals* d = x + 3 * gap
    cdef reals even_real = x[0] + c[0], even_imag = x[1] + c[1], odd_real = b[0] + d[0], odd_imag = b[1] + d[1]
    cdef reals first_real = x[0] - c[0], first_imag = x[1] - c[1], second_real = b[0] - d[0], second_imag = b[1] - d[1]
    x[0], x[1] = even_real + odd_real, even_imag + odd_imag
    turn_by(b, first_real + second_imag, first_imag - second_real, roots + turn, turns)
    turn_by(c, even_real - odd_real, even_imag - odd_imag, roots + 2 * turn, turns)
    turn_by(d, first_real - second_imag, first_imag + second_real, roots + 3 * turn, turns)


cdef inline void turn_by(reals* target, reals real, reals imag, const char* root, bint turns) noexcept nogil:
    """The first root of each pass is 1, and does not turn."""
    if turns:
        rotate(target, real, imag, root)
    else:
        target[0], target[1] = real, imag


cdef inline void odd_points(reals* x, Py_ssize_t part, const char* roots, Py_ssize_t root_step,
                            Py_ssize_t radix) noexcept nogil:
    """Points j and -j are paired: their sum meets the cosines, and their difference the sines."""
    cdef reals sums[LARGEST_RADIX]
    cdef reals differences[LARGEST_RADIX]
    cdef reals first[2]
    cdef reals even[2]
    cdef reals odd[2]
    cdef reals cosine, sine
    cdef Py_ssize_t i, j, k, side, angle, gap = 2 * part
    for i in range(part):
        for side in range(2):
            first[side] = x[side]
            for j in range(radix // 2):
                sums[2 * j + side] = x[(j + 1) * gap + side] + x[(radix - 1 - j) * gap + side]
                differences[2 * j + side] = x[(j + 1) * gap + side] - x[(radix - 1 - j) * gap + side]
                x[side] += sums[2 * j + side]
        for k in range(1, radix // 2 + 1):
            even[0], even[1], odd[0], odd[1], angle = first[0], first[1], filled(x, 0), filled(x, 0), 0
            for j in range(radix // 2):
                angle = angle + k if angle + k < radix else angle + k - radix
                splat(&cosine, roots + angle * part * root_step)
                splat(&sine, roots + angle * part * root_step + lane_bytes(x))
                for side in range(2):
                    even[side] = times_plus(sums[2 * j + side], cosine, even[side])
                    odd[side] = times_plus(differences[2 * j + side], sine, odd[side])
            turn_by(x + k * gap, even[0] - odd[1], even[1] + odd[0], roots + i * k * root_step, i > 0)
            turn_by(x + (radix - k) * gap, even[0] + odd[1], even[1] - odd[0], roots + i * (radix - k) * root_step,
                    i > 0)
        x += 2
