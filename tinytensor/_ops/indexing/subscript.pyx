"""`x[key]` and `x[key] = value`, by PyTorch's rules.

The key is read whole first, since that can run user code. Ints, slices, None and `...` then make a
view; index tensors and masks select from that view.
"""

from cpython.number cimport PyIndex_Check
from cpython.object cimport PyObject
from cpython.pyport cimport PY_SSIZE_T_MAX
from cpython.ref cimport Py_DECREF, Py_INCREF
from cpython.sequence cimport PySequence_Check, PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.string cimport memmove

from tinytensor._core.dtype cimport type_name
from tinytensor._core.shape cimport (
    Layout, append_dim, as_tuple, broadcast_into, broadcasts_to, count_elements, insert_dim, refuse_rank,
    row_major_strides, same_sizes, sizes_of, strides_in_same_order,
)
from tinytensor._core.storage cimport first_byte, new_meta_storage, refuse_meta
from tinytensor._core.tensor cimport (
    check_writable, data_of, describe_header, describe_tensor, is_tensor, new_empty, new_vector, new_view,
    shallow_copy, view_with,
)
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.arguments cimport is_short_int, read_int, short_int
from tinytensor._engine.copy cimport assign, copy_tensor, fill, row_major_as
from tinytensor._engine.indexing cimport (
    Selection, add_offsets, fill_selection, masked_offsets, quickly_fill_masked, quickly_read_masked, quickly_read_rows,
    read_selection, write_selection,
)
from tinytensor._engine.overlap cimport check_distinct_elements
from tinytensor._engine.scalars cimport Element, Scalar, numpy_scalar_type, read_number, store_scalar
from tinytensor._interop.arrays cimport as_array, as_operand
from tinytensor._kernels.copy.cast cimport cast
from tinytensor._kernels.copy.gather cimport UNBOUNDED, WRITE
from tinytensor._kernels.copy.rows cimport copy_bytes
from tinytensor._kernels.elements cimport (
    BOOL, FLOAT64, INT32, INT64, MAX_DIMS, NO_TYPE, UINT8, Array, is_float_type, is_integer_type, item_size,
)
from tinytensor._kernels.memoryviews cimport array_sizes, dims_at, pointer_to
from tinytensor._kernels.parallel.pool cimport LARGE_BYTES
from tinytensor._ops.creation.sequences cimport LIKE_PYTORCH, from_sequence


cdef extern from "Python.h":
    ctypedef struct PySliceObject:
        PyObject* start
        PyObject* stop
        PyObject* step
    int PySlice_Unpack(object key, Py_ssize_t* start, Py_ssize_t* stop, Py_ssize_t* step) except -1


cdef enum:
    MOST_PARTS = 2 * MAX_DIMS + 1
    LONGEST_LIST_AS_TUPLE = 31
    MODEST_STEP = 1 << 30  # a longer step over a single slice is dropped, so that no stride overflows

cdef enum:
    INTEGER
    SLICE
    NEW_DIM
    ELLIPSIS
    INDEX
    MASK
    TRUTH  # True or False: a new dim, under a mask of one element

ctypedef struct Part:
    int kind
    int dim  # of the view, for the kinds that have a tensor
    Py_ssize_t start
    Py_ssize_t stop
    Py_ssize_t step
    PyObject* tensor  # private, and owned by the part

ctypedef struct Key:
    int count
    int used_dims
    int tensors
    bint has_meta_mask  # then the number of elements that it selects is unknown
    Part parts[MOST_PARTS]


cdef inline int read_key(Key* key, object given) except -1:
    """On success, the caller must `drop_key`."""
    cdef PyObject* alone = <PyObject*>given
    key.tensors, key.has_meta_mask = 0, False
    if isinstance(given, tuple):
        return read_parts(key, PySequence_Fast_ITEMS(given), PyTuple_GET_SIZE(given))
    if type(given) is list and stands_for_tuple(<list>given):
        items = tuple(<list>given)
        return read_parts(key, PySequence_Fast_ITEMS(items), len(items))
    return read_parts(key, &alone, 1)


cdef inline int read_parts(Key* key, PyObject** items, Py_ssize_t count) except -1:
    cdef Py_ssize_t i, used_dims = 0
    cdef Part* part
    if count > MOST_PARTS:
        raise IndexError(f"too many indices: got {count}")
    for i in range(count):
        part = &key.parts[i]
        if is_short_int(<object>items[i]):
            part.kind, part.start = INTEGER, short_int(<object>items[i])
            used_dims += 1
        elif is_plain_slice(items[i]):
            part.kind, part.start, part.step = SLICE, plain_end((<PySliceObject*>items[i]).start, 0), 1
            part.stop = plain_end((<PySliceObject*>items[i]).stop, PY_SSIZE_T_MAX)
            used_dims += 1
        elif <object>items[i] is None or <object>items[i] is Ellipsis:
            part.kind = NEW_DIM if <object>items[i] is None else ELLIPSIS
        else:
            key.count = i
            used_dims += read_other_part(key, part, <object>items[i])
    key.count, key.used_dims = count, used_dims
    return 0


cdef inline void drop_key(Key* key) noexcept:
    cdef int i
    if key.tensors:
        for i in range(key.count):
            if key.parts[i].kind >= INDEX:
                Py_DECREF(<object>key.parts[i].tensor)


cdef bint stands_for_tuple(list items) except -1:
    """PyTorch reads a short list of anything but numbers, such as `x[[rows, columns]]`, as a tuple."""
    if len(items) > LONGEST_LIST_AS_TUPLE:
        return False
    for item in items:
        if type(item) is int:
            continue
        if item is None or item is Ellipsis or type(item) is slice or is_tensor(item) or PySequence_Check(item):
            return True
    return False


cdef inline bint is_plain_slice(PyObject* given) noexcept:
    """Whether it is a slice without a step, whose ends are small ints or None."""
    cdef PySliceObject* ends = <PySliceObject*>given
    return (type(<object>given) is slice and ends.step == <PyObject*>None
            and (ends.start == <PyObject*>None or is_short_int(<object>ends.start))
            and (ends.stop == <PyObject*>None or is_short_int(<object>ends.stop)))


cdef inline Py_ssize_t plain_end(PyObject* end, Py_ssize_t default) noexcept:
    return default if end == <PyObject*>None else short_int(<object>end)


cdef int read_other_part(Key* key, Part* part, object given) except -1:
    """Returns how many dims the part uses. On failure, it drops the parts before it."""
    cdef Py_ssize_t one = 1
    cdef Tensor index
    try:
        if type(given) is slice:
            part.kind = SLICE
            PySlice_Unpack(given, &part.start, &part.stop, &part.step)
            return 1
        index = shallow_copy(<Tensor>given) if is_tensor(given) else as_index(given)
        if index is None or (index.rank == 0 and is_integer_type(index.typenum) and index.typenum != UINT8):
            if index is not None:
                given = index
            part.kind, part.start = INTEGER, read_int(given, "an index")
            return 1
        if index.typenum == BOOL or index.typenum == UINT8:
            part.kind = MASK if index.rank else TRUTH
        elif index.typenum == INT64 or index.typenum == INT32:
            part.kind = INDEX
        else:
            raise IndexError(f"an index tensor must be int64, int32, bool or uint8; got {type_name(index.typenum)}")
        if part.kind == TRUTH:
            index = new_view(index.storage, index.typenum, dims_at(&one, 1), dims_at(&one, 1), index.offset)
    except BaseException:
        drop_key(key)
        raise
    Py_INCREF(index)
    part.tensor = <PyObject*>index
    key.tensors += 1
    return 1 if part.kind == INDEX else index.rank if part.kind == MASK else 0


cdef Tensor as_index(object given):
    """A bool, sequence or array as a private index tensor or mask; None for something like an int."""
    cdef Tensor index
    cdef int typenum = numpy_scalar_type(given)
    if type(given) is bool or typenum == BOOL:
        return from_sequence(given, BOOL, 0)
    if isinstance(given, int) or is_integer_type(typenum):
        return None
    if isinstance(given, (str, bytes)):
        raise TypeError(f"an index cannot be a {type(given).__name__}")
    array = as_array(given) if typenum == NO_TYPE else None
    if array is not None:
        index = shallow_copy(as_operand(array, "an index"))
    elif PySequence_Check(given) and typenum == NO_TYPE:
        index = from_sequence(given if isinstance(given, list) else read_items(given), NO_TYPE, LIKE_PYTORCH)
    elif PyIndex_Check(given):
        return None
    else:
        raise IndexError(
            f"expected an int, a slice, None, ..., or a tensor, array or list of indices; got {type(given).__name__}"
        )
    if index.typenum in (BOOL, UINT8, INT64):
        return index
    return copy_tensor(index, INT64, True)


cdef inline Py_ssize_t wrap_index(Py_ssize_t index, Py_ssize_t size, int dim) except -1:
    if not -size <= index < size:
        raise IndexError(f"index {index} is out of range for dim {dim} of size {size}")
    return index + size if index < 0 else index


cdef inline Py_ssize_t clamp_end(Py_ssize_t end, Py_ssize_t size, bint backwards) noexcept:
    if end < 0:
        return max(end + size, -1 if backwards else 0)
    return min(end, size - 1 if backwards else size)


cdef inline bint make_plain_view(Tensor tensor, object given, Layout* view) except -1:
    """The usual key is small ints and plain slices, runs no user code, and so needs no `Key`. False for any other."""
    cdef PyObject* item = <PyObject*>given
    cdef const Py_ssize_t* sizes = pointer_to(tensor.sizes)
    cdef const Py_ssize_t* strides = pointer_to(tensor.strides)
    cdef bint several = type(given) is tuple
    cdef Py_ssize_t count = PyTuple_GET_SIZE(given) if several else 1, dims = tensor.rank
    cdef Py_ssize_t dim, start, stop, rank = 0, offset = tensor.offset
    if count > dims:
        return False
    for dim in range(dims):
        start, stop = 0, sizes[dim]
        if dim < count:
            item = PyTuple_GET_ITEM(given, dim) if several else item
            if is_short_int(<object>item) and -stop <= short_int(<object>item) < stop:
                offset += wrap_index(short_int(<object>item), stop, dim) * strides[dim]
                continue
            if not is_plain_slice(item):
                return False
            start = clamp_end(plain_end((<PySliceObject*>item).start, 0), stop, False)
            stop = clamp_end(plain_end((<PySliceObject*>item).stop, stop), stop, False)
            offset += start * strides[dim]
        view.sizes[rank], view.strides[rank] = max(stop - start, 0), strides[dim]
        rank += 1
    view.rank, view.offset = rank, offset
    return True


cdef inline int make_view(Tensor tensor, Key* key, Layout* view) except -1:
    """Apply the parts that have no tensor. The dims for the others are kept whole."""
    cdef const Py_ssize_t* sizes = pointer_to(tensor.sizes)
    cdef const Py_ssize_t* strides = pointer_to(tensor.strides)
    cdef Py_ssize_t start, length, step, whole, rank = 0, dim = 0, offset = tensor.offset
    cdef Py_ssize_t skipped = tensor.rank - key.used_dims
    cdef Part* part
    if skipped < 0:
        raise IndexError(f"too many indices: got {key.used_dims} for a tensor of {tensor.rank} dims")
    if tensor.rank + key.count > MAX_DIMS:
        check_view_rank(tensor.rank, key)
    for part in key.parts[:key.count]:
        if part.kind == SLICE:
            step = part.step
            start = clamp_end(part.start, sizes[dim], step < 0)
            length = clamp_end(part.stop, sizes[dim], step < 0) - start
            if step != 1:
                length = (length - (1 if step > 0 else -1)) // step + 1 if length and (length > 0) == (step > 0) else 0
                step = step if length > 1 or -MODEST_STEP < step < MODEST_STEP else 1
            offset += start * strides[dim]
            view.sizes[rank], view.strides[rank] = max(length, 0), strides[dim] * step
            rank, dim = rank + 1, dim + 1
        elif part.kind == INTEGER:
            offset += wrap_index(part.start, sizes[dim], dim) * strides[dim]
            dim += 1
        elif part.kind == NEW_DIM or part.kind == TRUTH:
            view.sizes[rank], view.strides[rank] = 1, sizes[dim] * strides[dim] if dim < tensor.rank else 1
            part.dim, rank = rank, rank + 1
        else:
            whole = skipped if part.kind == ELLIPSIS else 1 if part.kind == INDEX else (<Tensor>part.tensor).rank
            part.dim, skipped = rank, 0 if part.kind == ELLIPSIS else skipped
            for _ in range(whole):
                view.sizes[rank], view.strides[rank] = sizes[dim], strides[dim]
                rank, dim = rank + 1, dim + 1
    while dim < tensor.rank:
        view.sizes[rank], view.strides[rank] = sizes[dim], strides[dim]
        rank, dim = rank + 1, dim + 1
    view.rank, view.offset = rank, offset
    return 0


cdef int check_view_rank(int rank, Key* key) except -1:
    cdef Part* part
    for part in key.parts[:key.count]:
        if part.kind == NEW_DIM or part.kind == TRUTH:
            rank += 1
        elif part.kind == INTEGER:
            rank -= 1
    return refuse_rank(rank) if rank > MAX_DIMS else 0


cdef Tensor select(Tensor tensor, Key* key, Selection* selection):
    """Fill in the selection for a key that has tensors, and return its offsets."""
    cdef Py_ssize_t width = item_size(tensor.typenum)
    cdef Layout view, indexed
    cdef Layout* layout = &selection.layout
    cdef Tensor index = None
    cdef Part* part
    cdef int i, dim = 0, first = -1
    cdef bint adjacent = True
    make_view(tensor, key, &view)
    layout.rank, layout.offset, indexed.rank = 0, view.offset, 0
    for part in key.parts[:key.count]:
        if part.kind < INDEX:
            continue
        adjacent &= first < 0 or part.dim == dim
        first = part.dim if first < 0 else first
        for i in range(dim, part.dim):
            append_dim(layout, view.sizes[i], view.strides[i])
        dim = part.dim + (1 if part.kind == INDEX else (<Tensor>part.tensor).rank)
        if part.kind != INDEX:
            key.has_meta_mask |= (<Tensor>part.tensor).storage.is_meta
            unmask(part, &view, width)
        index = <Tensor>part.tensor
        try:
            broadcast_into(&indexed, index.sizes)
        except RuntimeError as error:
            raise IndexError(*error.args) from None
    for i in range(dim, view.rank):
        append_dim(layout, view.sizes[i], view.strides[i])
    first = first if adjacent else 0  # index dims that stand apart move to the front
    selection.trailing = layout.rank - first
    for i in range(indexed.rank):
        insert_dim(layout, first + i, indexed.sizes[i], 0)
    if tensor.storage.is_meta:
        return None
    if key.has_meta_mask:
        refuse_meta()
    if key.tensors == 1 and key.parts[last_tensor(key)].kind != INDEX:
        return index
    return sum_offsets(key, &view, &indexed, width, count_elements(sizes_of(layout), width) != 0)


cdef inline int last_tensor(const Key* key) noexcept:
    cdef int i = key.count - 1
    while key.parts[i].kind < INDEX:
        i -= 1
    return i


cdef int unmask(Part* part, const Layout* view, Py_ssize_t width) except -1:
    """Replace a part's mask by the offsets of its true elements."""
    cdef Tensor mask = <Tensor>part.tensor
    if not same_sizes(mask.sizes, dims_at(&view.sizes[part.dim], mask.rank)):
        raise IndexError(
            f"a mask of shape {as_tuple(mask.sizes)} does not match the sizes "
            f"{as_tuple(dims_at(&view.sizes[part.dim], mask.rank))} of the dims that it indexes"
        )
    offsets = new_vector(INT64, 1) if mask.storage.is_meta else masked_offsets(mask, &view.strides[part.dim], width)
    Py_INCREF(offsets)
    part.tensor = <PyObject*>offsets
    Py_DECREF(mask)
    return 0


cdef Tensor sum_offsets(Key* key, const Layout* view, const Layout* indexed, Py_ssize_t width, bint any_selected):
    cdef Tensor offsets = new_empty(INT64, sizes_of(indexed))
    cdef bint adds = False
    cdef Part* part
    for part in key.parts[:key.count]:
        if part.kind == INDEX and (any_selected or view.sizes[part.dim] == 0):
            add_offsets(offsets, adds, <Tensor>part.tensor, view.sizes[part.dim], view.strides[part.dim] * width, True,
                        part.dim)
        elif part.kind > INDEX:  # offsets already, and so beyond checking
            add_offsets(offsets, adds, <Tensor>part.tensor, UNBOUNDED, 1, False, part.dim)
        adds |= part.kind >= INDEX
    return offsets


cdef Tensor get_item(Tensor tensor, object given):
    cdef Layout view
    if make_plain_view(tensor, given, &view):
        return view_with(tensor, &view)
    return get_other_item(tensor, given)


cdef Tensor get_other_item(Tensor tensor, object given):
    cdef Selection selection
    cdef Key key
    if is_tensor(given) and (<Tensor>given).rank and not tensor.storage.is_meta:
        result = (quickly_read_masked(tensor, <Tensor>given) if (<Tensor>given).typenum == BOOL
                  else quickly_read_rows(tensor, <Tensor>given, True))
        if result is not None:
            return result
    read_key(&key, given)
    if key.tensors == 0:
        make_view(tensor, &key, &selection.layout)
        return view_with(tensor, &selection.layout)
    try:
        tensor = shallow_copy(tensor)
        offsets = select(tensor, &key, &selection)
        if key.has_meta_mask:
            refuse_meta()
        if tensor.storage.is_meta:
            return selected_on_meta(tensor, &selection.layout)
        return read_selection(tensor, &selection, offsets, False, None)
    finally:
        drop_key(&key)


cdef Tensor selected_on_meta(Tensor tensor, const Layout* selected):
    """With the strides that `read_selection` gives."""
    cdef Py_ssize_t strides[MAX_DIMS]
    cdef Py_ssize_t width = item_size(tensor.typenum)
    storage = new_meta_storage(count_elements(sizes_of(selected), width) * width)
    if tensor.row_major:
        row_major_strides(sizes_of(selected), dims_at(strides, selected.rank))
    else:
        strides_in_same_order(selected.sizes, selected.strides, selected.rank, strides)
    return new_view(storage, tensor.typenum, sizes_of(selected), dims_at(strides, selected.rank), 0)


cdef int set_item(Tensor tensor, object given, object value) except -1:
    cdef Selection selection
    cdef Tensor source = None
    cdef Scalar scalar
    cdef Element element
    cdef Key key
    if is_tensor(value):
        source = <Tensor>value
        if is_short_int(given) and fits_a_row(tensor, source):
            memmove(data_of(tensor) + wrap_index(short_int(given), tensor.sizes[0], 0) * source.count
                    * item_size(tensor.typenum), data_of(source), source.count * item_size(tensor.typenum))
            return 0
    elif not read_number(value, &scalar):
        source = as_operand(value, "a value that is no number")
    elif is_tensor(given) and (<Tensor>given).typenum == BOOL and holds_writable_values(tensor):
        store_assigned(&element, tensor.typenum, &scalar)
        if quickly_fill_masked(tensor, <Tensor>given, &element):
            return 0
    read_key(&key, given)
    try:
        check_writable(tensor)
        if source is None:
            store_assigned(&element, tensor.typenum, &scalar)
        if key.tensors == 0:
            make_view(tensor, &key, &selection.layout)
            return write_view(tensor, &selection.layout, source, &element)
        tensor = shallow_copy(tensor)
        if source is None:
            offsets = select(tensor, &key, &selection)
            return 0 if tensor.storage.is_meta else fill_selection(tensor, &selection, offsets, &element)
        # PyTorch casts a tensor into a selection only where it can stand for a number under a mask.
        if source is not value or (source.count == key.tensors == 1 and key.parts[last_tensor(&key)].kind > INDEX):
            source = row_major_as(shallow_copy(source), tensor.typenum)
        return write_values(tensor, &key, shallow_copy(source), WRITE)
    finally:
        drop_key(&key)


cdef inline bint holds_writable_values(Tensor tensor) noexcept:
    return not (tensor.storage.readonly or tensor.storage.is_meta)


cdef inline bint fits_a_row(Tensor tensor, Tensor source) noexcept:
    return (tensor.typenum == source.typenum and tensor.row_major and source.row_major and holds_writable_values(tensor)
            and 0 < source.count * item_size(source.typenum) < LARGE_BYTES
            and same_sizes(dims_at(pointer_to(tensor.sizes) + 1, tensor.rank - 1), source.sizes))


cdef inline int store_assigned(Element* element, int typenum, const Scalar* scalar) except -1:
    """As in PyTorch, a number assigned to a narrow float may overflow."""
    cdef Element wide
    if not is_float_type(typenum) or item_size(typenum) > 2:
        return store_scalar(element, typenum, scalar)
    store_scalar(&wide, FLOAT64, scalar)  # it refuses a complex number
    cast(element, typenum, &scalar.value, INT64 if scalar.typenum == BOOL else scalar.typenum, 1)
    return 0


cdef inline int write_view(Tensor tensor, const Layout* view, Tensor source, const Element* element) except -1:
    """Write a tensor, or else the element, into a view that is never made an object."""
    cdef Py_ssize_t width = item_size(tensor.typenum)
    cdef Array target, array
    cdef int dim
    if tensor.storage.is_meta:
        return 0 if source is None else check_fit(source, view)
    if source is None and view.rank == 0:
        width = min(width, <Py_ssize_t>sizeof(Element))  # as it is already, but the compiler cannot tell
        copy_bytes(first_byte(tensor.storage) + view.offset * width, <const char*>element, width)
        return 0
    describe_tensor(tensor, &target)
    target.data, target.rank = first_byte(tensor.storage) + view.offset * width, view.rank
    target.sizes, target.strides = <const Py_ssize_t*>view.sizes, <const Py_ssize_t*>view.strides
    target.count, target.row_major = 1, True
    for dim in range(view.rank - 1, -1, -1):
        target.row_major &= view.sizes[dim] == 1 or view.strides[dim] == target.count
        target.count *= view.sizes[dim]
    target.row_major |= target.count == 0
    if source is None:
        check_distinct_elements(&target)
        return fill(&target, tensor.storage, element)
    describe_tensor(source, &array)
    drop_leading_ones(&array, view.rank)
    return assign(&target, tensor.storage, &array, source.storage)


cdef inline void drop_leading_ones(Array* array, int rank) noexcept:
    while array.rank > rank and array.sizes[0] == 1:
        array.rank -= 1
        array.sizes += 1
        array.strides += 1


cdef int check_fit(Tensor values, const Layout* selected) except -1:
    cdef Array array
    describe_header(values, &array)
    drop_leading_ones(&array, selected.rank)
    if not broadcasts_to(array_sizes(&array), sizes_of(selected)):
        raise RuntimeError(
            f"values of shape {as_tuple(values.sizes)} do not broadcast to the selected shape "
            f"{as_tuple(sizes_of(selected))}"
        )
    return 0


cdef int write_values(Tensor tensor, Key* key, Tensor values, int action) except -1:
    cdef Selection selection
    offsets = select(tensor, key, &selection)
    if not key.has_meta_mask:
        check_fit(values, &selection.layout)
    if values.typenum != tensor.typenum:
        raise RuntimeError(
            f"through index tensors, the values must have the target's dtype {type_name(tensor.typenum)}; "
            f"got {type_name(values.typenum)}"
        )
    return 0 if tensor.storage.is_meta else write_selection(tensor, &selection, offsets, values, action)


cdef int put_values(Tensor tensor, tuple indices, Tensor values, int action) except -1:
    """`index_put_`, in which even a 0-d tensor is an index tensor."""
    cdef Key key
    if not indices or not all([is_tensor(index) for index in indices]):
        raise (TypeError if indices else RuntimeError)("indices must be one tensor or more")
    read_key(&key, tuple([index.unsqueeze(0) if index.ndim == 0 else index for index in indices]))
    try:
        return write_values(shallow_copy(tensor), &key, shallow_copy(values), action)
    finally:
        drop_key(&key)
