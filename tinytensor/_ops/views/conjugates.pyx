"""`conj`. PyTorch's is a view and ours a copy, so it refuses the writes that would have to reach its source."""

from cpython.weakref cimport PyWeakref_NewRef

from tinytensor._core.storage cimport UntypedStorage, borrow_storage
from tinytensor._core.tensor cimport Tensor, new_view
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._engine.elementwise cimport compute
from tinytensor._kernels.elements cimport is_complex_type
from tinytensor._kernels.memoryviews cimport start_of
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.as_written, takes_frozen=True)


cdef class Conjugated:
    """The owner of a conjugate's bytes."""

    cdef UntypedStorage values
    cdef object source  # a weak reference to the storage that they came from, or None if others may hold its bytes


cdef class Unlocker:
    """Called when the source is freed: from then on, no program can tell the copy from a view."""

    cdef object conjugate  # a weak reference to its storage

    def __call__(self, _):
        cdef UntypedStorage storage = self.conjugate()
        if storage is not None:
            storage.readonly, storage.can_grow = False, True


cdef UntypedStorage source_of(UntypedStorage storage):
    """The storage that PyTorch's view would share, or None if it is borrowed."""
    if type(storage.owner) is not Conjugated:
        return storage if storage.owner is None else None
    if not storage.readonly:
        return storage
    watched = (<Conjugated>storage.owner).source
    return None if watched is None else watched()


@operation(view="maybe")
def conj(input: Tensor) -> Tensor:
    """The complex conjugates; a real tensor itself.

    It is a copy, which does not follow later writes to `input`, and is read-only for as long as that exists.
    `conj_physical` gives one that can be written.

    >>> tt.conj(tt.tensor([1 + 2j]))
    tensor([1.-2.j])
    """
    if not is_complex_type(input.typenum):
        return input
    if input.storage.is_meta:
        return copy_tensor(input, input.typenum, False)
    cdef Tensor copy = compute(UFUNCS["conjugate"], input, None, None, None)
    if copy.count == 0:
        return copy
    cdef Conjugated owner = Conjugated()
    cdef Unlocker unlocker = Unlocker()
    owner.values = copy.storage
    storage = borrow_storage(start_of(copy.storage.bytes), len(copy.storage.bytes), owner, True)
    source = source_of(input.storage)
    if source is not None:
        unlocker.conjugate = PyWeakref_NewRef(storage, None)
        owner.source = PyWeakref_NewRef(source, unlocker)
    return new_view(storage, copy.typenum, copy.sizes, copy.strides, 0)


@operation(aliases=["resolve_neg"], view="maybe")
def resolve_conj(input: Tensor) -> Tensor:
    """A writable copy of a read-only result of `conj`, and any other tensor itself.

    >>> tt.resolve_conj(tt.tensor([1 + 2j]).conj())
    tensor([1.-2.j])
    """
    if type(input.storage.owner) is Conjugated and input.storage.readonly:
        return copy_tensor(input, input.typenum, False)
    return input
