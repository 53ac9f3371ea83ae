"""Fourier transforms of many rows: a vector holds one element of several, so the arithmetic needs no shuffles.

A block of rows is transposed to a stage and transformed there in place, by decimation in frequency. That leaves the
frequencies in the order of their reversed digits. A real row of even length is taken for a complex one of half the
length; rows are never mixed, so a loud or NaN one cannot spoil another.
"""

from libc.math cimport M_PI, cos, sin

from tinytensor._kernels.elements cimport FLOAT32, divide_up, item_size
from tinytensor._kernels.gemm.blocks cimport copy_matrix
from tinytensor._kernels.gemm.microkernels cimport flipped, part_of
from tinytensor._kernels.simd.intrinsics cimport VECTOR_BYTES
from tinytensor._kernels.simd.vectors cimport clear, doubles, filled, floats, lane_bytes, reals, splat, times_plus


cdef enum:
    BURST = 64  # numbers of each row that are stored at a time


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


cdef void plan_transform(const Transform* job, Tasks* tasks) noexcept nogil:
    tasks.run, tasks.job = run_blocks, job
    tasks.count = divide_up(job.rows, VECTOR_BYTES // item_size(job.typenum))
    tasks.scratch_bytes = (2 * job.length + 2 + 2 * BURST) * VECTOR_BYTES
    tasks.cost = 16.0 * tasks.count * job.length * VECTOR_BYTES


cdef void run_blocks(const void* context, Py_ssize_t begin, Py_ssize_t end, char* scratch) noexcept nogil:
    cdef const Transform* job = <const Transform*>context
    cdef Py_ssize_t block, lanes = VECTOR_BYTES // item_size(job.typenum)
    for block in range(begin, end):
        if job.typenum == FLOAT32:
            transform_block(<floats*>scratch, job, block * lanes, min(lanes, job.rows - block * lanes))
        else:
            transform_block(<doubles*>scratch, job, block * lanes, min(lanes, job.rows - block * lanes))


cdef void transform_block(reals* burst, const Transform* job, Py_ssize_t row, Py_ssize_t rows) noexcept nogil:
    """The inverse transform is the conjugate of the forward one of the conjugate."""
    cdef reals* x = burst + 2 * BURST
    cdef Py_ssize_t i, n = job.length, points = points_of(job), kept = n // 2 + 1
    cdef Py_ssize_t given = 2 * n if job.kind == COMPLEX else n if job.kind == FROM_REAL else 2 * kept
    for i in range(given if rows * lane_bytes(x) < VECTOR_BYTES else 0):
        clear(&x[i])
    copy_matrix(Matrix(<char*>x, VECTOR_BYTES, lane_bytes(x)), job.typenum, flipped(part_of(job.source, row, 0)),
                job.typenum, given, rows)
    for i in range(given // 2 if job.inverse and job.kind != FROM_REAL else 0):
        x[2 * i + 1] = -x[2 * i + 1]
    if job.kind == FROM_REAL and points == n:
        for i in range(n - 1, -1, -1):
            x[2 * i], x[2 * i + 1] = x[i], filled(x, 0)
    elif job.kind == TO_REAL:
        mirror_spectrum(x, job, points)
    if points > 1:
        decimate(x, points, job.tables, n // points * 2 * lane_bytes(x))
    write_results(burst, x, job, row, rows)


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


cdef void write_results(reals* burst, const reals* x, const Transform* job, Py_ssize_t row,
                        Py_ssize_t rows) noexcept nogil:
    cdef const Py_ssize_t* places = places_of(job)
    cdef Py_ssize_t i, k, count, points = points_of(job), first = 0
    cdef bint halved = points < job.length, unfolds = halved and job.kind == FROM_REAL
    cdef Py_ssize_t total = job.length // 2 + 1 if job.kind == FROM_REAL else points
    cdef Py_ssize_t parts = 1 if job.kind == TO_REAL and not halved else 2
    cdef reals scale = filled(x, job.scale / 2 if unfolds else job.scale), real, imag
    cdef reals imag_scale = -scale if job.inverse and job.kind != TO_REAL else scale
    cdef reals zero = filled(x, -0.0 if job.kind == FROM_REAL
                             else 0)  # a conjugated 0 keeps the sign that NumPy gives it
    cdef const reals* a
    cdef const reals* b
    cdef reals odd[2]
    while first < total:
        count = min(<Py_ssize_t>BURST, total - first)
        for i in range(count):
            k = first + i
            a = x + 2 * places[k if k < points else 0]
            real, imag = a[0], a[1]
            if unfolds:  # into the spectra of the even and of the odd samples
                b = x + 2 * places[points - k if k else 0]
                rotate(&odd[0], imag + b[1], b[0] - real, job.tables + 2 * k * lane_bytes(x))
                real, imag = real + b[0] + odd[0], imag - b[1] + odd[1]
            burst[parts * i], burst[parts * i + 1] = real * scale, times_plus(imag, imag_scale, zero)
        copy_matrix(part_of(job.target, row, parts * first), job.typenum,
                    Matrix(<char*>burst, lane_bytes(x), VECTOR_BYTES), job.typenum, rows, parts * count)
        first += count


cdef void decimate(reals* x, Py_ssize_t points, const char* roots, Py_ssize_t root_step) noexcept nogil:
    """Depth first, so that the parts soon fit the cache. The roots of this length are `root_step` bytes apart."""
    cdef Py_ssize_t i, radix = radix_of(points), part = points // radix
    if radix == 4:
        for i in range(part):
            four_points(x + 2 * i, 2 * part, roots, i * root_step)
    elif radix == 2:
        for i in range(part):
            two_points(x + 2 * i, 2 * part, roots + i * root_step)
    elif radix == 3:
        odd_points(x, part, roots, root_step, 3)
    elif radix == 5:
        odd_points(x, part, roots, root_step, 5)
    else:
        odd_points(x, part, roots, root_step, radix)
    if part == 4:  # the commonest calls of all
        for i in range(radix):
            four_points(x + 8 * i, 2, roots, 0)
    elif part > 1:
        for i in range(radix):
            decimate(x + 2 * i * part, part, roots, radix * root_step)


cdef inline void two_points(reals* x, Py_ssize_t gap, const char* root) noexcept nogil:
    cdef reals real = x[0] - x[gap], imag = x[1] - x[gap + 1]
    x[0], x[1] = x[0] + x[gap], x[1] + x[gap + 1]
    rotate(x + gap, real, imag, root)


cdef inline void four_points(reals* x, Py_ssize_t gap, const char* roots, Py_ssize_t turn) noexcept nogil:
    cdef reals* b = x + gap
    cdef reals* c = x + 2 * gap
    cdef reals* d = x + 3 * gap
    cdef reals even_real = x[0] + c[0], even_imag = x[1] + c[1], odd_real = b[0] + d[0], odd_imag = b[1] + d[1]
    cdef reals first_real = x[0] - c[0], first_imag = x[1] - c[1], second_real = b[0] - d[0], second_imag = b[1] - d[1]
    x[0], x[1] = even_real + odd_real, even_imag + odd_imag
    turn_by(b, first_real + second_imag, first_imag - second_real, roots, turn)
    turn_by(c, even_real - odd_real, even_imag - odd_imag, roots, 2 * turn)
    turn_by(d, first_real - second_imag, first_imag + second_real, roots, 3 * turn)


cdef inline void turn_by(reals* target, reals real, reals imag, const char* roots, Py_ssize_t turn) noexcept nogil:
    if turn:
        rotate(target, real, imag, roots + turn)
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
            turn_by(x + k * gap, even[0] - odd[1], even[1] + odd[0], roots, i * k * root_step)
            turn_by(x + (radix - k) * gap, even[0] + odd[1], even[1] - odd[0], roots, i * (radix - k) * root_step)
        x += 2
