"""`conj` as a view. It is a header on a storage without bytes, whose owner reads and writes those of the source.

A complex tensor on that storage is conjugated, and a real one, as from `imag`, negated. Users never get the storage
itself: as in PyTorch, `untyped_storage` gives the source's.
"""

from tinytensor._core.shape cimport same_sizes
from tinytensor._core.storage cimport BORROWED_READ_ONLY, UntypedStorage, borrow_storage
from tinytensor._core.tensor cimport new_view, set_header, shallow_copy, thawed
from tinytensor._engine.conjugates cimport is_lazy
from tinytensor._engine.elementwise cimport compute
from tinytensor._engine.outputs cimport resize
from tinytensor._kernels.elements cimport is_complex_type
from tinytensor._ops.pointwise.functions cimport UFUNCS

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

_, _, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


cdef class Conjugated:
    cdef Tensor source  # a tensor keeps its storage from shrinking

    def values_of(self, Tensor view not None, bint writable=False):
        values = conjugate_into(thawed(conjugate_view(view)), None)
        values.storage.readonly = 0 if writable else BORROWED_READ_ONLY
        return values

    def write(self, Tensor view not None, Tensor values not None):
        """As any `out`, the view takes the shape of the values."""
        target = conjugate_view(view)
        if not same_sizes(target.sizes, values.sizes):
            resize(target, values.sizes)
            set_header(view, conjugate_view(target))
        conjugate_into(values, target)


cdef Tensor conjugate_into(Tensor tensor, Tensor out):
    return compute(UFUNCS["conjugate" if is_complex_type(tensor.typenum) else "neg"], tensor, None, None, out)


cpdef Tensor conjugate_view(Tensor tensor):
    """A view that conjugates a complex tensor and negates a real one. That of such a view is a plain one again."""
    cdef UntypedStorage storage
    cdef Conjugated owner
    tensor = shallow_copy(tensor)
    if tensor.storage.is_meta:
        return tensor
    if is_lazy(tensor):
        storage = (<Conjugated>tensor.storage.owner).source.storage
    else:
        owner = Conjugated()
        owner.source = tensor
        storage = borrow_storage(NULL, len(tensor.storage.bytes), owner, True)
        storage.is_frozen = True
    return new_view(storage, tensor.typenum, tensor.sizes, tensor.strides, tensor.offset)


cpdef Tensor resolved(Tensor tensor):
    """A writable copy of a conjugated or negated view, and any other tensor itself."""
    return tensor.storage.owner.values_of(tensor, True) if is_lazy(tensor) else tensor


@operation(view="maybe")
def conj(input: Tensor) -> Tensor:
    """A view of the complex conjugates; a real tensor itself. `conj_physical` gives a copy.

    >>> x = tt.tensor([1 + 2j])
    >>> x.conj().add_(5j), x
    (tensor([1.+3.j]), tensor([1.-3.j]))
    """
    return conjugate_view(input) if is_complex_type(input.typenum) else input


@operation(borrows=True)
def is_conj(input: Tensor) -> bool:
    """Whether it is a view that conjugates its source.

    >>> tt.tensor([1j]).conj().is_conj()
    True
    """
    return is_lazy(input) and is_complex_type(input.typenum)


@operation(borrows=True)
def is_neg(input: Tensor) -> bool:
    """Whether it is a view that negates its source, as the imaginary parts of a conjugate do.

    >>> tt.tensor([1j]).conj().imag.is_neg()
    True
    """
    return is_lazy(input) and not is_complex_type(input.typenum)


@operation(view="maybe")
def resolve_conj(input: Tensor) -> Tensor:
    """A copy if `is_conj`, or else the tensor itself.

    >>> tt.resolve_conj(tt.tensor([1 + 2j]).conj()).is_conj()
    False
    """
    return resolved(input) if is_complex_type(input.typenum) else input


@operation(view="maybe")
def resolve_neg(input: Tensor) -> Tensor:
    """A copy if `is_neg`, or else the tensor itself.

    >>> tt.resolve_neg(tt.tensor([1 + 2j]).conj().imag).is_neg()
    False
    """
    return input if is_complex_type(input.typenum) else resolved(input)
