"""Nested samples to one batch, and back.

The samples are transposed level by level into columns, and a column of arrays or numbers becomes a
tensor in one call. With `out=`, a first pass checks everything and a second one writes.
"""

cimport cython
from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS
from cpython.tuple cimport PyTuple_New

from tinytensor._batching.columns cimport plain_numbers, take_column
from tinytensor._batching.nesting cimport (
    ARRAY, MAPPING, NUMBER, OTHER, RECORD, SEQUENCE, TEXT, Path, children_of, descend, keys_of, kind_name, node_kind,
    place, rebuilt, spelled, with_children,
)
from tinytensor._batching.outputs cimport prepare_outputs
from tinytensor._core.annotations cimport Any
from tinytensor._core.dtype cimport type_name
from tinytensor._core.free_threading cimport FREE_THREADED, snapshot
from tinytensor._core.promotion cimport can_cast_type, promote
from tinytensor._core.shape cimport as_tuple, same_sizes
from tinytensor._core.tensor cimport Tensor, is_tensor, shallow_copy, thawed
from tinytensor._core.tuples cimport read_items
from tinytensor._engine.checks cimport check_target
from tinytensor._engine.copy cimport assign_tensor
from tinytensor._engine.outputs cimport resize
from tinytensor._engine.scalars cimport numpy_scalar_type
from tinytensor._interop.arrays cimport as_array, as_operand, describe, keep_sizes
from tinytensor._interop.foreign cimport share
from tinytensor._kernels.elements cimport FLOAT64, MAX_DIMS, NO_TYPE, Array, item_size
from tinytensor._kernels.memoryviews cimport array_sizes, dims_at
from tinytensor._ops.creation.sequences cimport LIKE_PYTORCH, from_sequence
from tinytensor._ops.joining.cat cimport STACKS, STAGES_OVERLAP, join
from tinytensor._ops.views.slices cimport narrowed

from tinytensor._core.naming import is_foreign
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import OPERATIONS, decorators

function, _, _ = decorators(shape=shapes.as_written, seen_by="none", any_dtype=True)


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* container)
    Py_ssize_t PyDict_GET_SIZE(PyObject* mapping)


cdef object STACK = OPERATIONS["tinytensor"]["stack"]  # by way of the seam, as a sample may be of a subclass

cdef tuple LEAF_ERRORS = (RuntimeError, TypeError, ValueError, BufferError, OverflowError)

# PyTorch's functions by type, which a program may edit, and the same unedited. `utils.data` fills both.
default_collate_fn_map = {}
usual_collate_fn_map = {}


@cython.final
@cython.no_gc
@cython.freelist(2)
cdef class Batching:
    cdef object convert
    cdef dict handlers  # by type, or None
    cdef bint lenient  # as PyTorch is: keys that the first sample lacks are ignored
    cdef bint dry_run  # check against `out`, and write nothing
    cdef list targets  # the leaves of `out` that the dry run has met, as tensors
    cdef list sources  # what to write to each: a tensor, or arrays to stack


cdef tuple as_rows(tuple samples, int kind, list keys, bint lenient, const Path* path):
    """The samples as plain dicts, lists or tuples of the right length, which they usually are already."""
    cdef PyObject** sample = PySequence_Fast_ITEMS(samples)
    cdef Py_ssize_t i = 0, count = len(samples), width = len(keys)
    while i < count and is_row(sample[i], kind, width):
        i += 1
    if i == count:
        return tuple([snapshot(row) for row in samples]) if FREE_THREADED else samples
    return tuple([
        [getattr(samples[i], key) for key in keys] if kind == RECORD and sample[i].ob_type == sample[0].ob_type
        else children_of(samples[i], kind, keys, lenient, i, path)
        for i in range(count)
    ])


cdef inline bint is_row(PyObject* sample, int kind, Py_ssize_t width) noexcept:
    if kind == MAPPING:
        return type(<object>sample) is dict and PyDict_GET_SIZE(sample) == width
    return (kind == SEQUENCE and (type(<object>sample) is list or isinstance(<object>sample, tuple))
            and PySequence_Fast_GET_SIZE(<object>sample) == width)


cdef tuple column_of(tuple rows, Py_ssize_t position, PyObject* key, const Path* path):
    column = PyTuple_New(len(rows))
    PyObject_GC_UnTrack(<PyObject*>column)  # nothing may see it half filled
    cdef Py_ssize_t taken = take_column(PySequence_Fast_ITEMS(column), rows, position, key)
    if taken < len(rows):
        raise KeyError(f"{place(taken, path)}: missing, though sample 0 has it")
    return column


cdef object handler_for(dict handlers, object sample):
    if type(sample) in handlers:
        return handlers[type(sample)]
    for types, handler in list(handlers.items()):
        if isinstance(sample, types):
            return handler
    return None


cdef object batched(Batching job, tuple samples, object out, bint as_list, const Path* path):
    """`as_list` is for strings, which PyTorch gathers in a list, but in a tuple when they are in a sequence."""
    cdef Path child
    cdef Py_ssize_t i
    if job.handlers is not None:
        handler = handler_for(job.handlers, samples[0])
        if handler is not None:
            return handler(list(samples) if as_list else samples, collate_fn_map=job.handlers)
    cdef int kind = node_kind(samples[0])
    if kind == ARRAY or kind == NUMBER:
        return batched_leaves(job, samples, kind, out, path)
    if kind == TEXT:
        if not job.lenient:
            check_kinds(samples, TEXT, path)
        return list(samples) if as_list else samples
    if kind == OTHER:
        raise TypeError(
            f"{place(0, path)}: expected a tensor, an array, a number, a string or a container of them; "
            f"got {type(samples[0]).__name__}"
        )
    cdef list keys = keys_of(samples[0], kind), children = []
    cdef tuple rows = as_rows(samples, kind, keys, job.lenient, path)
    cdef list old = None if out is None else children_of(out, kind, keys, False, "out", path)
    for i, key in enumerate(keys):
        descend(&child, path, kind, key)
        if old is not None and old[i] is None:
            raise TypeError(f"{place('out', &child)}: got None")
        numbers = plain_numbers(rows, i, <PyObject*>key) if old is None and job.handlers is None else None
        if numbers is not None:
            children.append(converted(job, numbers))
        else:
            column = column_of(rows, i, <PyObject*>key, &child)
            children.append(batched(job, column, None if old is None else old[i], kind != SEQUENCE, &child))
    if job.dry_run:
        return out
    if out is not None and all([new is before for new, before in zip(children, old)]):
        return out
    if out is not None and job.convert is None and (kind == RECORD or hasattr(out, "__setitem__")):
        return with_children(out, kind, keys, children)
    return rebuilt(samples[0], kind, keys, children)


cdef object batched_leaves(Batching job, tuple samples, int kind, object out, const Path* path):
    if job.dry_run:
        return rehearse_leaf(job, samples, kind, out, path)
    if out is not None:
        return write_leaf(job, out)
    return converted(job, stacked(samples, kind, path))


cdef inline object converted(Batching job, object tensor):
    if job.convert is None:
        return tensor
    return job.convert(tensor)


cdef inline object stacked(tuple samples, int kind, const Path* path):
    try:
        if kind != ARRAY:
            return from_numbers(samples)
        return STACK(samples)
    except LEAF_ERRORS as error:
        if kind == ARRAY:
            checked_arrays(samples, path)
        else:
            check_kinds(samples, kind, path)
        raise located(error, "the batch", path) from None


cdef object located(object error, object whose, const Path* path):
    """An error like another, that says where it arose. One of a user's own class is left as it is."""
    if type(error) not in LEAF_ERRORS and is_foreign(error):
        return error
    for cls in LEAF_ERRORS:
        if isinstance(error, cls):
            return cls(f"{place(whose, path)}: {error}")


cdef inline Tensor from_numbers(tuple samples):
    first = samples[0]
    cdef bint doubles = type(first) is float or (isinstance(first, float) and numpy_scalar_type(first) == NO_TYPE)
    return from_sequence(samples, FLOAT64 if doubles else NO_TYPE, LIKE_PYTORCH)


cdef int check_kinds(tuple samples, int kind, const Path* path) except -1:
    for i, sample in enumerate(samples):
        if node_kind(sample) != kind:
            raise TypeError(
                f"{place(i, path)}: got {type(sample).__name__} where sample 0 has {kind_name(kind)}"
            ) from None
    return 0


cdef tuple checked_arrays(tuple samples, const Path* path):
    """The samples as `describe` takes them, and their promoted dtype. Names the first that does not fit."""
    cdef Array array
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int rank = 0
    cdef int typenum = NO_TYPE
    cdef list arrays = []
    check_kinds(samples, ARRAY, path)
    for sample in samples:
        try:
            held = as_array(sample)
            if describe(held, &array) == NULL:
                raise TypeError(f"{type(sample).__name__} is no array")
            typenum = promote(typenum, array.typenum) if arrays else array.typenum
        except LEAF_ERRORS as error:
            raise located(error, len(arrays), path) from None
        arrays.append(held)
        if len(arrays) == 1:
            keep_sizes(&array, sizes)
            rank = array.rank
        if not same_sizes(array_sizes(&array), dims_at(sizes, rank)):
            raise RuntimeError(
                f"{place(len(arrays) - 1, path)}: got shape {array_shape(held)} "
                f"where sample 0 has {array_shape(arrays[0])}"
            ) from None
    return arrays, typenum


cdef tuple array_shape(object held):
    cdef Array array
    describe(held, &array)
    return as_tuple(array_sizes(&array))


cdef Tensor leaf_of_out(object out, const Path* path):
    """A leaf that `convert` made is written through a tensor on its memory."""
    cdef Array array
    if is_tensor(out):
        return thawed(<Tensor>out)  # which is then refused as read-only
    if node_kind(out) != ARRAY:
        raise TypeError(f"{place('out', path)}: expected a tensor, got {type(out).__name__}")
    where = place("out", path)  # spelling a key can run user code, so it comes first
    held = as_array(out, may_copy=False)
    if describe(held, &array) == NULL:
        raise TypeError(f"{where}: {type(out).__name__} is no array")
    return share(&array, held)


cdef object write_leaf(Batching job, object out):
    cdef Tensor target = job.targets.pop()
    cdef Py_ssize_t sizes[MAX_DIMS]
    cdef int dim
    source = job.sources.pop()
    cdef Py_ssize_t count = len(source)
    if target.rank and target.sizes[0] != count:
        if target is out:
            for dim in range(target.rank):
                sizes[dim] = target.sizes[dim] if dim else count
            resize(target, dims_at(sizes, target.rank))
        else:
            target = out = narrowed(target, 0, 0, min(count, target.sizes[0]))
    if is_tensor(source):
        assign_tensor(target, <Tensor>source)
    else:
        join(source, 0, NO_TYPE, target, STACKS | STAGES_OVERLAP)
    return converted(job, target) if target is out else out


cdef object rehearse_leaf(Batching job, tuple samples, int kind, object out, const Path* path):
    cdef Tensor target = leaf_of_out(out, path)
    if kind == NUMBER:
        source = stacked(samples, kind, path)
        shape, typenum = (), (<Tensor>source).typenum
    else:
        source, typenum = checked_arrays(samples, path)
        shape = array_shape(source[0])
    where = place("out", path)
    found = array_shape(target)
    if not found or found[1:] != shape:
        raise RuntimeError(f"{where}: has shape {found}, but the batch has {(len(samples), *shape)}")
    if not can_cast_type(typenum, target.typenum):
        raise TypeError(f"{where}: is {type_name(target.typenum)}, which cannot take {type_name(typenum)} values")
    try:
        check_target(target)
    except RuntimeError as error:
        raise RuntimeError(f"{where}: {error}") from None
    if len(samples) != found[0] and not can_hold(target, target is out, len(samples), shape):
        raise RuntimeError(f"{where}: holds {found[0]} samples, and cannot be resized to hold {len(samples)}")
    job.targets.append(target)
    job.sources.append(source)
    return out


cdef bint can_hold(Tensor target, bint is_ours, Py_ssize_t count, tuple shape) except -1:
    """A tensor of ours is resized. Another library's can only be narrowed."""
    if not is_ours:
        return count < target.sizes[0]
    needed = <object>count
    for size in shape:
        needed *= size
    fits = (target.offset + needed) * item_size(target.typenum) <= len(target.storage.bytes)
    return target.row_major and (fits or target.storage.resizable())


cdef object run(object samples, object out, object convert, bint lenient, dict handlers=None):
    cdef Batching job = Batching.__new__(Batching)
    if isinstance(samples, (dict, str, bytes)):
        raise TypeError(f"expected a sequence of samples, not {type(samples).__name__}")
    cdef tuple column = read_items(samples)
    if not column:
        raise (IndexError if lenient else ValueError)("expected at least one sample, got none")
    if convert is not None and not callable(convert):
        raise TypeError(f"convert must be callable, not {type(convert).__name__}")
    job.convert, job.lenient, job.handlers = convert, lenient, handlers
    if out is not None:
        job.dry_run, job.targets, job.sources = True, [], []
        batched(job, column, out, True, NULL)
        job.dry_run = False
        prepare_outputs(job.targets, job.sources)
        job.targets.reverse()
        job.sources.reverse()
    return batched(job, column, out, not isinstance(samples, tuple), NULL)


@function(aten=[])
def collate(samples: Iterable[object], *, out: Any = None, convert: Callable[[Tensor], object] | None = None) -> Any:
    """Turn a sequence of samples into one batch of the same structure, with a tensor for each array or number.

    A sample is any nesting of dicts, tuples, named tuples, dataclasses and lists around tensors, arrays,
    numbers and strings. `out` is an earlier batch to overwrite, and `convert` is applied to each tensor.

    >>> tt.collate([{"x": np.array([1, 2]), "name": "a"}, {"x": np.array([3, 4]), "name": "b"}])
    {'x': tensor([[1, 2],
            [3, 4]]), 'name': ['a', 'b']}
    """
    return run(samples, out, convert, False)


@function(namespace="utils.data", aten=[])
def default_collate(batch: Iterable[object]) -> Any:
    """`collate` by PyTorch's name, which ignores keys that the first sample lacks.

    >>> tt.utils.data.default_collate([(1, True), (2, False)])
    [tensor([1, 2]), tensor([ True, False])]
    """
    return collate_by_type(batch, default_collate_fn_map)


cpdef object collate_by_type(object batch, object handlers):
    if handlers is None or handlers == usual_collate_fn_map:
        return run(batch, None, None, True)
    return run(batch, None, None, True, handlers if type(handlers) is dict else dict(handlers))


cdef list unbatched(object batch, const Path* path):
    """The samples; None for a part that is empty, and so says nothing of their number."""
    cdef Path child
    cdef Tensor tensor
    cdef Py_ssize_t i, count = -1
    cdef int kind = node_kind(batch)
    if kind == ARRAY:
        tensor = shallow_copy(as_operand(batch, "each leaf"))
        if tensor.rank == 0:
            raise RuntimeError(f"batch{spelled(path)} is 0-d, and has no dim of samples")
        return list(tensor.unbind())
    if kind < MAPPING:
        raise TypeError(f"batch{spelled(path)} is a {type(batch).__name__}, not a tensor or a container")
    cdef list keys = keys_of(batch, kind), columns = children_of(batch, kind, keys, False, "the batch", path)
    if kind == SEQUENCE and columns and all([node_kind(item) == TEXT for item in columns]):
        return columns
    cdef list parts = list(columns)
    for i, key in enumerate(keys):
        descend(&child, path, kind, key)
        columns[i] = column = unbatched(parts[i], &child)
        if column is not None and 0 <= count != len(column):
            raise RuntimeError(f"batch{spelled(&child)} has {len(column)} samples; expected {count}")
        count = count if column is None else len(column)
    if count < 0:
        return None
    return [
        rebuilt(batch, kind, keys, [part if column is None else column[i] for part, column in zip(parts, columns)])
        for i in range(count)
    ]


@function(view="maybe", takes_frozen=True)
def uncollate(batch: object) -> list[Any]:
    """The reverse of `collate`: a list of the samples, whose tensors are views of the batch's.

    >>> tt.uncollate({"x": tt.tensor([1, 2]), "name": ["a", "b"]})
    [{'x': tensor(1), 'name': 'a'}, {'x': tensor(2), 'name': 'b'}]
    """
    samples = unbatched(batch, NULL)
    if samples is None:
        raise ValueError("the batch holds no tensor or string by which to count its samples")
    return samples
