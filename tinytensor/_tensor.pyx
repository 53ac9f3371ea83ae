"""The Tensor class: its properties and Python's protocols. Its methods are declared in `_ops`, and added at the end."""

cimport cython
from cpython.number cimport PyNumber_Float, PyNumber_Long
from cpython.object cimport PyObject, PyTypeObject
from cpython.type cimport PyType_IsSubtype

from tinytensor._core.annotations cimport Any
from tinytensor._core.classes cimport class_has
from tinytensor._core.dtype cimport dtype_of
from tinytensor._core.naming cimport publish
from tinytensor._core.sparse cimport is_sparse
from tinytensor._core.tensor cimport (
    Tensor as TensorBase, attributes_of, register_public_type, set_attributes, set_header, shallow_copy,
)
from tinytensor._dispatch.overrides cimport hand_over, hand_over_property, has_handler
from tinytensor._dispatch.seam cimport any_mode, is_plain, is_unusual
from tinytensor._engine.arguments cimport check_placement, read_tensor
from tinytensor._interop.buffer cimport export_buffer, note_refused_index, release_buffer
from tinytensor._kernels.elements cimport is_integral_type, item_size
from tinytensor._ops.indexing.diverting cimport get_unusual_item, set_unusual_item
from tinytensor._ops.indexing.subscript cimport get_item, get_row, names_row, set_item
from tinytensor._ops.indexing.values cimport only_number, real_number
from tinytensor._ops.pointwise.operators cimport Operators
from tinytensor._ops.views.dims cimport transposed, with_dims_reversed
from tinytensor._ops.views.properties cimport shape_of
from tinytensor._ops.views.slices cimport iterate

from tinytensor._core.device import CPU, META, sparse_coo, sparse_csr, strided
from tinytensor._core.forks import fork_guard
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import method as declare_method
from tinytensor._dispatch.overrides import DisableTorchFunction, default_handler
from tinytensor._engine.arguments import marked_for_grad
from tinytensor._ops.exports import operations_of
from tinytensor._ops.creation import legacy
from tinytensor._printing.text import as_text


cdef extern from "Python.h":
    ctypedef struct TypeSlots "PyTypeObject":
        PyObject* tp_dict
        object (*tp_new)(PyTypeObject* cls, tuple args, PyObject* keywords)

    int set_attribute "_PyObject_GenericSetAttrWithDict"(object instance, object name, PyObject* value,
                                                         dict attributes) except -1
    void PyType_Modified(type cls)

cdef dict FUNCTIONS = operations_of("tinytensor")
# The properties that are the same for every tensor.
cdef dict CONSTANTS = {"is_leaf": True, "grad_fn": None,
                       **dict.fromkeys(["is_cuda", "is_mps", "is_xpu", "is_quantized", "is_nested", "is_mkldnn",
                                        "retains_grad"], False)}
cdef tuple API_VERSIONS = (None, "2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class Tensor(Operators):
    """Tensor(*args, size=None, device=None)\n--

    A strided view of a storage, with a dtype.

    Make one with `tensor`, `feed`, `from_numpy` or a factory such as `zeros`. As in PyTorch,
    `Tensor(2, 3)` is uninitialised and `Tensor([1, 2])` has the default dtype.

    >>> tt.Tensor([1, 2])
    tensor([1., 2.])
    >>> tt.Tensor(2, 3).shape
    tinytensor.Size([2, 3])
    """

    __slotnames__ = []  # or `copyreg` works them out for each pickle, in a bare `except` that swallows Ctrl-C

    def __cinit__(self, *args, size=None, device=None):
        if type(self) is not Tensor:  # as in PyTorch, a subclass gets its values in `__new__`
            if class_has(self, "__torch_dispatch__"):
                raise NotImplementedError(f"{type(self).__name__} has a __torch_dispatch__, which is not supported")
            legacy.initialise(self, True, args, size, device)

    def __init__(self, *args, **keywords):
        if type(self) is Tensor:
            legacy.initialise(self, False, args, **keywords)

    @staticmethod
    def _make_subclass(cls, data, requires_grad=False):
        return marked_for_grad(as_subclass(data, cls)) if requires_grad else as_subclass(data, cls)

    @staticmethod
    def _make_wrapper_subclass(cls, *args, **keywords):
        raise NotImplementedError(f"{cls.__name__} needs a __torch_dispatch__, which is not supported")

    @property
    def __dict__(self):
        return attributes_of(self)

    @__dict__.setter
    def __dict__(self, dict attributes not None):
        set_attributes(self, attributes)

    def __setattr__(self, name, value):
        # Python would write to the dict that plain tensors share, or borrow one that another thread can replace.
        set_attribute(self, name, <PyObject*>value, attributes_of(self))

    def __delattr__(self, name):
        set_attribute(self, name, NULL, attributes_of(self))

    # What it is

    @property
    def shape(self):
        """The size of each dim.

        >>> tt.zeros(2, 3).shape
        tinytensor.Size([2, 3])
        """
        if has_handler(self):
            return hand_over_property("shape", (self,))
        return shape_of(self)

    def sizes(self):
        """The size of each dim: the same object as `shape`.

        >>> tt.zeros(2, 3).sizes()
        tinytensor.Size([2, 3])
        """
        return shape_of(self)

    @property
    def dtype(self):
        """The type of the elements.

        >>> tt.tensor([1, 2]).dtype
        tinytensor.int64
        """
        if has_handler(self):
            return hand_over_property("dtype", (self,))
        return dtype_of(self.typenum)

    @property
    def ndim(self):
        """The number of dims.

        >>> tt.zeros(2, 3).ndim
        2
        """
        if has_handler(self):
            return hand_over_property("ndim", (self,))
        return self.rank

    @property
    def itemsize(self):
        """The size of one element in bytes.

        >>> tt.zeros(3, dtype=tt.int16).itemsize
        2
        """
        if has_handler(self):
            return hand_over_property("itemsize", (self,))
        return item_size(self.typenum)

    @property
    def nbytes(self):
        """The size of all the elements in bytes.

        >>> tt.zeros(3, dtype=tt.int16).nbytes
        6
        """
        if has_handler(self):
            return hand_over_property("nbytes", (self,))
        return self.count * item_size(self.typenum)

    @property
    def device(self):
        """The CPU, or "meta" for a tensor without values.

        >>> tt.ones(2).device
        device(type='cpu')
        """
        if has_handler(self):
            return hand_over_property("device", (self,))
        return META if is_on_meta(self) else CPU

    @property
    def is_cpu(self):
        """True, unless it is a meta tensor.

        >>> tt.ones(2).is_cpu
        True
        """
        if has_handler(self):
            return hand_over_property("is_cpu", (self,))
        return not is_on_meta(self)

    @property
    def is_meta(self):
        """Whether it is on the meta device, where it has a shape, strides and a dtype, but no values.

        >>> tt.ones(2).is_meta, tt.ones(2, device="meta").is_meta
        (False, True)
        """
        if has_handler(self):
            return hand_over_property("is_meta", (self,))
        return is_on_meta(self)

    @property
    def layout(self):
        """`strided`, unless the tensor is sparse.

        >>> tt.ones(2).layout
        tinytensor.strided
        """
        if has_handler(self):
            return hand_over_property("layout", (self,))
        return layout_of(self)

    @property
    def is_sparse(self):
        """Whether the layout is `sparse_coo`.

        >>> tt.ones(2).is_sparse, tt.ones(2).to_sparse().is_sparse
        (False, True)
        """
        return hand_over_property("is_sparse", (self,)) if has_handler(self) else layout_of(self) is sparse_coo

    @property
    def is_sparse_csr(self):
        """Whether the layout is `sparse_csr`.

        >>> tt.eye(2).to_sparse_csr().is_sparse_csr
        True
        """
        return hand_over_property("is_sparse_csr", (self,)) if has_handler(self) else layout_of(self) is sparse_csr

    @property
    def requires_grad(self):
        """Only remembered, and passed on to no result: there is no autograd.

        >>> tt.ones(2).requires_grad
        False
        """
        if has_handler(self):
            return hand_over_property("requires_grad", (self,))
        return is_marked_for_grad(self)

    @requires_grad.setter
    def requires_grad(self, value):
        if has_handler(self):
            hand_over_property("requires_grad", (self, value))
        elif value:
            marked_for_grad(self)
        elif is_marked_for_grad(self):
            attributes_of(self).pop("requires_grad", None)

    @property
    def grad(self):
        """Always None, which is all that can be assigned.

        >>> tt.ones(2).grad is None
        True
        """
        if has_handler(self):
            return hand_over_property("grad", (self,))
        return None

    @grad.setter
    def grad(self, value):
        if has_handler(self):
            hand_over_property("grad", (self, value))
            return
        if value is not None:
            raise RuntimeError("grad can only be None: tinytensor has no autograd")

    # Views

    @property
    def T(self):
        """A view with the dims in reverse order.

        >>> tt.tensor([[1, 2], [3, 4]]).T
        tensor([[1, 3],
                [2, 4]])
        """
        if has_handler(self):
            return hand_over_property("T", (self,))
        return with_dims_reversed(dense(self, "T"))

    @property
    def mT(self):
        """A view with the last two dims swapped.

        >>> tt.zeros(5, 2, 3).mT.shape
        tinytensor.Size([5, 3, 2])
        """
        if has_handler(self):
            return hand_over_property("mT", (self,))
        return matrix_transposed(self)

    @property
    def H(self):
        """The conjugate transpose of a matrix.

        >>> tt.tensor([[1j, 2j]]).H.shape
        tinytensor.Size([2, 1])
        """
        if has_handler(self):
            return hand_over_property("H", (self,))
        if self.rank > 2:
            raise RuntimeError(f"H: expected a matrix, got {self.rank} dims; mH takes a batch")
        return adjoint(self)

    @property
    def mH(self):
        """`mT`, conjugated.

        >>> tt.tensor([[1j]]).mH
        tensor([[0.-1.j]])
        """
        if has_handler(self):
            return hand_over_property("mH", (self,))
        return adjoint(self)

    @property
    def data(self):
        """A view of the whole tensor. Assigning a tensor makes this one a view of that.

        >>> x = tt.zeros(2)
        >>> x.data[0] = 9
        >>> x
        tensor([9., 0.])
        """
        if has_handler(self):
            return hand_over_property("data", (self,))
        return shallow_copy(self)

    @data.setter
    def data(self, value):
        if has_handler(self):
            hand_over_property("data", (self, value))
            return
        set_header(self, read_tensor(value, "the value"))

    # Indexing

    def __getitem__(self, key):
        if names_row(self, key) and is_plain(self) and not any_mode():
            return get_row(self, key)
        return any_item(self, key)

    def __setitem__(self, key, value):
        if any_mode() or is_unusual(self) or is_unusual(key, 2) or is_unusual(value):
            set_unusual_item(self, key, value)
        else:
            set_item(self, key, value)

    def __delitem__(self, key):
        raise TypeError("the elements of a tensor cannot be deleted")

    def __reversed__(self):
        if has_handler(self):
            return hand_over("__reversed__", (self,))
        return self.flip(0) if self.rank else self

    @property
    def real(self):
        """A view of the real parts; a real tensor itself.

        >>> tt.tensor([1 + 2j, 3 + 4j]).real
        tensor([1., 3.])
        """
        if has_handler(self):
            return hand_over_property("real", (self,))
        return FUNCTIONS["real"](self)

    @real.setter
    def real(self, value):
        if has_handler(self):
            hand_over_property("real", (self, value))
            return
        FUNCTIONS["real"](self)[...] = value

    @property
    def imag(self):
        """A view of the imaginary parts.

        >>> x = tt.tensor([1 + 2j])
        >>> x.imag = 9
        >>> x
        tensor([1.+9.j])
        """
        if has_handler(self):
            return hand_over_property("imag", (self,))
        return FUNCTIONS["imag"](self)

    @imag.setter
    def imag(self, value):
        if has_handler(self):
            hand_over_property("imag", (self, value))
            return
        FUNCTIONS["imag"](self)[...] = value

    # As Python values

    def __len__(self):
        if has_handler(self):
            return hand_over("__len__", (self,))
        if self.rank == 0:
            raise TypeError("a 0-d tensor has no len()")
        if type(self) is not Tensor:  # as in PyTorch, by what a subclass may override
            return self.shape[0]
        return (<TensorBase>self).sizes[0]

    def __iter__(self):
        if self.rank and (has_handler(self) or (type(self) is not Tensor and type(self).unbind is not Tensor.unbind)):
            return iter(self.unbind(0))
        return iterate(dense(self, "__iter__"))

    def __bool__(self):
        if has_handler(self):
            return hand_over("__bool__", (self,))
        return only_number(self, RuntimeError) != 0

    def __int__(self):
        if has_handler(self):
            return hand_over("__int__", (self,))
        return PyNumber_Long(real_number(self))

    def __float__(self):
        if has_handler(self):
            return hand_over("__float__", (self,))
        return PyNumber_Float(real_number(self))

    def __complex__(self):
        if has_handler(self):
            return hand_over("__complex__", (self,))
        return complex(only_number(self, ValueError))

    def __index__(self):
        if has_handler(self):
            return hand_over("__index__", (self,))
        if not is_integral_type(self.typenum) or self.count != 1:
            note_refused_index(self)
            raise TypeError("only an integer tensor of one element can be an index")
        return PyNumber_Long(only_number(self, TypeError))

    def __repr__(self):
        if has_handler(self):
            return hand_over("__repr__", (self,))
        return as_text(self)

    def __format__(self, str spec not None):
        if has_handler(self):
            return hand_over("__format__", (self, spec))
        has_one_value = self.rank == 0 and not self.storage.is_meta
        return format(only_number(self, TypeError), spec) if has_one_value else object.__format__(self, spec)

    def _repr_html_(self):
        with fork_guard:
            from tinytensor._printing.html import render
        with DisableTorchFunction():
            return None if self.storage.is_meta or is_sparse(self.storage) else render(self)

    # Exchange

    def __array_namespace__(self, /, *, api_version=None):
        """The module `tinytensor.array_api`, which serves each version of the Array API standard up to 2025.12.

        >>> tt.ones(2).__array_namespace__().__name__
        'tinytensor.array_api'
        """
        if api_version not in API_VERSIONS:
            raise ValueError(f"__array_namespace__: api_version must be one of {API_VERSIONS}; got {api_version!r}")
        with fork_guard:
            import tinytensor.array_api
        return tinytensor.array_api

    def to_device(self, device not None, /, *, stream=None):
        """This tensor, which is on the CPU already. It is the Array API's way to say `to(device)`.

        >>> tt.ones(2).to_device("cpu")
        tensor([1., 1.])
        """
        check_placement("device", device)
        if stream is not None:
            raise ValueError("to_device: the CPU has no streams, so stream must be None")
        return self

    def __array_function__(self, function, types, args, kwargs):
        with fork_guard:
            from tinytensor._ops.numpy_overrides import call_function
        return call_function(function, args, kwargs)

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        with fork_guard:
            from tinytensor._ops.numpy_overrides import call_ufunc
        return call_ufunc(ufunc, method, inputs, kwargs)

    def __getbuffer__(self, Py_buffer* view, int flags):
        export_buffer(self, view, flags)

    def __releasebuffer__(self, Py_buffer* view):
        release_buffer(view)


cdef object any_item(Tensor tensor, object key):
    if any_mode() or is_unusual(tensor) or is_unusual(key, 2):
        return get_unusual_item(tensor, key)
    return get_item(tensor, key)


cdef object layout_of(Tensor tensor):
    return tensor.storage.owner.layout if is_sparse(tensor.storage) else strided


cdef inline bint is_on_meta(Tensor tensor) except -1:
    return tensor.storage.is_meta or (is_sparse(tensor.storage) and tensor.storage.owner.values.is_meta)


cdef inline Tensor dense(Tensor tensor, str name):
    """For the views that do not pass the seam."""
    if is_sparse(tensor.storage):
        tensor.storage.owner.refuse(name)
    return tensor


cdef bint is_marked_for_grad(TensorBase tensor) except -1:
    if tensor.attributes == NULL:
        return False
    attributes = <dict>tensor.attributes
    return attributes.get("requires_grad") is True


cdef object matrix_transposed(Tensor tensor):
    if tensor.rank == 1:
        raise RuntimeError("mT: expected a matrix or a batch of matrices, got 1 dim")
    return transposed(dense(tensor, "mT"), -2 if tensor.rank else 0, -1)


cdef object adjoint(Tensor tensor):
    return FUNCTIONS["conj"](matrix_transposed(tensor))


@declare_method(any_dtype=True, shape=shapes.as_written, seen_by="none", view="always")
def as_subclass(self: Tensor, cls: Any) -> Any:
    """A view of the whole tensor that is an instance of `cls`, whose `__new__` and `__init__` are not called.

    >>> class Weight(tt.Tensor): ...
    >>> type(tt.ones(2).as_subclass(Weight)).__name__
    'Weight'
    """
    if self is None or not (isinstance(cls, type) and PyType_IsSubtype(<type>cls, Tensor)):
        raise TypeError(f"expected a tensor and a subclass of Tensor, got {cls!r}")
    result = (<TypeSlots*>Tensor).tp_new(<PyTypeObject*>cls, (), NULL)
    set_header(<TensorBase>result, self, is_new=True)
    return result


cdef object constant(str name, object value):
    def getter(TensorBase tensor not None):
        return hand_over_property(name, (tensor,)) if has_handler(tensor) else value

    getter.__objclass__, getter.__name__ = Tensor, name  # for `resolve_name`
    return property(getter, doc=f"Always {value}.\n\n>>> print(tt.ones(2).{name})\n{value}\n")


publish(Tensor, "tinytensor.Tensor")
register_public_type(Tensor)
(<dict>(<TypeSlots*>Tensor).tp_dict).update(operations_of("Tensor"))
for _name, _method in {"__abs__": "abs", "__neg__": "neg", "__pos__": "positive"}.items():  # one object in PyTorch too
    (<dict>(<TypeSlots*>Tensor).tp_dict)[_name] = getattr(Tensor, _method)
(<dict>(<TypeSlots*>Tensor).tp_dict)["__torch_function__"] = classmethod(default_handler)
for _name, _value in CONSTANTS.items():
    (<dict>(<TypeSlots*>Tensor).tp_dict)[_name] = constant(_name, _value)
PyType_Modified(Tensor)
