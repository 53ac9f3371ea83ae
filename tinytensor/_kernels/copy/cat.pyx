"""Join pieces along a dim.

Plain pieces (dense runs of the output's dtype) fill the output in order, one tile at a time.
The others go through the copy engine, into the gaps that the plain ones leave.
"""

from tinytensor._kernels.copy.rows cimport NARROWEST_STREAMED_ROW, copy_rows, stream_rows
from tinytensor._kernels.copy.runs cimport copy_run
from tinytensor._kernels.copy.strided cimport Copy, run_copy
from tinytensor._kernels.copy.transpose cimport MAX_CHANNELS, interleave, is_word
from tinytensor._kernels.elements cimport divide_up, item_size
from tinytensor._kernels.memoryviews cimport Dims, bytes_at, dims_at, start_of
from tinytensor._kernels.parallel.iterator cimport Axis
from tinytensor._kernels.parallel.pool cimport parallel_for, thread_count
from tinytensor._kernels.simd cimport cpu
from tinytensor._kernels.simd.intrinsics cimport CACHE_LINE, Line


cdef enum:
    TILE_LINES = 256
    TILE_BYTES = TILE_LINES * CACHE_LINE
    NARROW_PIECE_BYTES = 256
    ROWS_OF_NARROW_PIECES = 16

ctypedef struct Fill:
    const Join* join
    char* storage  # a struct cannot hold a memoryview, so each thread makes its own of these two
    Py_ssize_t storage_bytes
    Py_ssize_t unit  # bytes of one row for one step along the joined dim
    Py_ssize_t row_bytes
    Py_ssize_t tile_rows
    Py_ssize_t tile_bytes  # of each row
    Py_ssize_t tiles_per_row
    Py_ssize_t longest_shared  # a longer piece is split over threads; shorter ones are dealt out whole
    bint interleaves
    bint streaming
    bint stages  # narrow pieces are put together in the cache, and streamed out from there


cdef void join_small(unsigned char[::1] output, const Join* join) noexcept nogil:
    cdef Fill fill
    cdef const Piece* piece
    cdef Py_ssize_t unit, rows, width, at = join.first_byte
    begin_fill(&fill, output, join)
    if join.rows * fill.row_bytes > TILE_BYTES and join.rows > 1:
        fill_tiles(&fill, 0, cut_tiles(&fill))
        copy_other_pieces(&fill, 0, join.count)
    elif fill.interleaves:
        interleave_rows(&fill, run_at(output, at, join.rows * fill.row_bytes), 0, join.rows)
    else:
        unit, rows = fill.unit, join.rows
        for piece in join.pieces[:join.count]:
            width = piece.length * unit
            if not is_plain(join, piece):
                copy_piece(&fill, piece)
            elif rows == 1 and width:
                copy_run(run_at(output, at, width), piece.data, width)
            elif width:
                copy_rows(run_at(output, at, (rows - 1) * fill.row_bytes + width), fill.row_bytes, piece.data,
                          piece.row_step, width, rows)
            at += width


cdef void join_large(unsigned char[::1] output, const Join* join) noexcept nogil:
    cdef Fill fill
    cdef Py_ssize_t i, other_length = 0
    cdef bint any_shared = False
    begin_fill(&fill, output, join)
    fill.streaming = join.rows * fill.row_bytes >= cpu.streaming_bytes // 2
    for i in range(join.count):
        if not is_plain(join, &join.pieces[i]):
            other_length += join.pieces[i].length
    fill.stages = (fill.streaming and other_length == 0 and fill.row_bytes // join.count < NARROWEST_STREAMED_ROW
                   and fill.row_bytes * ROWS_OF_NARROW_PIECES <= TILE_BYTES)
    if other_length < join.sizes[join.dim]:
        parallel_for(fill_tiles, &fill, cut_tiles(&fill))

    # A strided output may overlap itself, so its pieces are written one after another.
    fill.longest_shared = other_length // (4 * thread_count()) if join.row_major else 0
    if other_length:
        for i in range(join.count):
            if is_plain(join, &join.pieces[i]):
                continue
            if join.pieces[i].length > fill.longest_shared:
                copy_piece(&fill, &join.pieces[i])
            else:
                any_shared = True
    if any_shared:
        parallel_for(copy_other_pieces, &fill, join.count)


cdef inline bint is_plain(const Join* join, const Piece* piece) noexcept nogil:
    return piece.steps == NULL and piece.typenum == join.typenum and not piece.quirks and join.row_major


cdef inline char* run_at(unsigned char[::1] output, Py_ssize_t first, Py_ssize_t nbytes) noexcept nogil:
    """The address of some bytes. The debug build checks both their ends."""
    return min(<char*>&output[first], <char*>&output[first + nbytes - 1] - (nbytes - 1))


cdef inline void begin_fill(Fill* fill, unsigned char[::1] output, const Join* join) noexcept nogil:
    fill.join, fill.storage, fill.storage_bytes = join, start_of(output), len(output)
    fill.unit = join.inner * item_size(join.typenum)
    fill.row_bytes = join.sizes[join.dim] * fill.unit
    fill.longest_shared = join.sizes[join.dim]
    fill.interleaves = join.rows > 1 and are_equal_narrow_columns(join, fill.unit)
    fill.streaming = fill.stages = False


cdef bint are_equal_narrow_columns(const Join* join, Py_ssize_t unit) noexcept nogil:
    cdef Py_ssize_t i, width = join.pieces[0].length * unit
    cdef const Piece* piece
    if not (2 <= join.count <= MAX_CHANNELS and is_word(width)):
        return False
    for i in range(join.count):
        piece = &join.pieces[i]
        if not is_plain(join, piece) or piece.length * unit != width or piece.row_step != width:
            return False
    return True


cdef void interleave_rows(const Fill* fill, char* target, Py_ssize_t row, Py_ssize_t rows) noexcept nogil:
    cdef const char* planes[MAX_CHANNELS]
    cdef Py_ssize_t i, width = fill.join.pieces[0].row_step
    for i in range(fill.join.count):
        planes[i] = fill.join.pieces[i].data + row * width
    interleave(target, planes, fill.join.count, width, rows)


cdef Py_ssize_t cut_tiles(Fill* fill) noexcept nogil:
    """Choose the tile's shape, and return the number of tiles."""
    cdef Py_ssize_t least_rows = 1
    if fill.row_bytes // fill.join.count < NARROW_PIECE_BYTES:
        least_rows = min(fill.join.rows, <Py_ssize_t>ROWS_OF_NARROW_PIECES)
    fill.tile_bytes = min(fill.row_bytes, TILE_BYTES // least_rows)
    fill.tile_rows = TILE_BYTES // fill.tile_bytes
    if fill.interleaves:
        fill.tile_bytes, fill.tile_rows = fill.row_bytes, TILE_BYTES // fill.row_bytes // 32 * 32  # whole vectors
    fill.tiles_per_row = divide_up(fill.row_bytes, fill.tile_bytes)
    return fill.tiles_per_row * divide_up(fill.join.rows, fill.tile_rows)


cdef void fill_tiles(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Fill* fill = <const Fill*>context
    cdef Line stage[TILE_LINES]
    cdef unsigned char[::1] output = bytes_at(fill.storage, fill.storage_bytes)
    cdef Py_ssize_t row, rows, column, tiles
    cdef char* target
    cdef char* band
    while begin < end:
        row, column = begin // fill.tiles_per_row * fill.tile_rows, begin % fill.tiles_per_row
        rows = min(fill.tile_rows, fill.join.rows - row)
        tiles = min(end - begin, fill.tiles_per_row - column)  # neighbours in a row are filled as one
        band = run_at(output, fill.join.first_byte + row * fill.row_bytes, rows * fill.row_bytes)
        target = <char*>stage if fill.stages else band
        if fill.interleaves:
            interleave_rows(fill, target, row, rows)
        else:
            fill_rectangle(fill, target, row, rows, column * fill.tile_bytes,
                           min((column + tiles) * fill.tile_bytes, fill.row_bytes))
        if fill.stages:
            stream_rows(band, 0, target, 0, rows * fill.row_bytes, 1)
        begin += tiles


cdef void fill_rectangle(const Fill* fill, char* target, Py_ssize_t row, Py_ssize_t rows, Py_ssize_t left,
                         Py_ssize_t right) noexcept nogil:
    """Write the bytes from `left` to `right` of some output rows, as far as plain pieces supply them."""
    cdef const Piece* piece = piece_at(fill, left)
    cdef const char* source
    cdef Py_ssize_t width
    while left < right:
        width = min((piece.start + piece.length) * fill.unit, right) - left
        if width and is_plain(fill.join, piece):
            source = piece.data + row * piece.row_step + left - piece.start * fill.unit
            if fill.streaming and not fill.stages:
                stream_rows(target + left, fill.row_bytes, source, piece.row_step, width, rows)
            else:
                copy_rows(target + left, fill.row_bytes, source, piece.row_step, width, rows)
        left += width
        piece += 1


cdef const Piece* piece_at(const Fill* fill, Py_ssize_t byte) noexcept nogil:
    """The last piece that starts at or before this byte of a row."""
    cdef Py_ssize_t middle, low = 0, high = fill.join.count
    while high - low > 1:
        middle = (low + high) // 2
        if fill.join.pieces[middle].start * fill.unit <= byte:
            low = middle
        else:
            high = middle
    return &fill.join.pieces[low]


cdef void copy_other_pieces(void* context, Py_ssize_t begin, Py_ssize_t end) noexcept nogil:
    cdef const Fill* fill = <const Fill*>context
    cdef const Piece* piece
    cdef Py_ssize_t i
    for i in range(begin, end):
        piece = &fill.join.pieces[i]
        if not is_plain(fill.join, piece) and piece.length <= fill.longest_shared:
            copy_piece(fill, piece)


cdef void copy_piece(const Fill* fill, const Piece* piece) noexcept nogil:
    cdef const Join* join = fill.join
    cdef unsigned char[::1] output = bytes_at(fill.storage, fill.storage_bytes)
    cdef Dims sizes = dims_at(join.sizes, join.rank), steps = dims_at(join.steps, join.rank)
    cdef Py_ssize_t size, dense_step = item_size(piece.typenum)
    cdef Copy copy
    cdef int dim
    if piece.length == 0:
        return
    copy.target_type, copy.source_type, copy.quirks = join.typenum, piece.typenum, piece.quirks
    copy.streaming = fill.streaming
    copy.it.rank, copy.it.operands = join.rank, 2
    copy.it.data[0] = <char*>&output[join.first_byte + piece.start * steps[join.dim]]
    copy.it.data[1] = <char*>piece.data
    for dim in range(join.rank - 1, -1, -1):
        size = piece.length if dim == join.dim else sizes[dim]
        copy.it.axes[join.rank - 1 - dim] = Axis(
            size, [steps[dim], piece.steps[dim] if piece.steps else dense_step, 0, 0]
        )
        dense_step = piece.row_step if dim == join.dim else dense_step * size
    run_copy(&copy)
