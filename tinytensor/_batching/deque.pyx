"""A tensor that grows at one end and shrinks at the other."""

cimport cython
from cpython.pythread cimport PyThread_get_thread_ident
from libc.stdint cimport int64_t

from tinytensor._core cimport dtype as dtypes
from tinytensor._core.forks cimport allow_forks, delay_forks
from tinytensor._core.naming cimport named, publish
from tinytensor._core.promotion cimport promote
from tinytensor._core.shape cimport Layout, as_tuple, same_sizes, sizes_of, wrap_dim
from tinytensor._core.tensor cimport Tensor, new_empty, new_vector, read_layout, shallow_copy, thawed
from tinytensor._engine.arguments cimport read_int
from tinytensor._engine.copy cimport assign_tensor
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.elements cimport add_overflows
from tinytensor._ops.views.dims cimport unsqueezed
from tinytensor._ops.views.slices cimport narrowed


cdef enum:
    UNLIMITED = -1


@cython.final
@cython.no_gc
@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class TensorDeque:
    """TensorDeque(dim=0, maxlen=None)\n--

    Slices along `dim`, added at the end in amortised constant time: the cure for `x = cat([x, new])`
    in a loop. With `maxlen`, the oldest slices make room. A view taken earlier keeps its values.

    >>> recent = tt.TensorDeque(maxlen=3)
    >>> recent.extend(tt.arange(5))
    >>> recent.view()
    tensor([2, 3, 4])
    """

    # The contents are `buffer[start:stop]` along `at`. A slot is written only once: when the buffer is
    # full, the contents move to a new one, and older views keep the old one alive. Readers take no `lock`,
    # so they read these fields in a critical section, and a writer sets them in one.
    cdef Tensor buffer
    cdef Py_ssize_t start, stop
    cdef int at
    cdef Py_ssize_t given_dim, limit
    cdef bint shaped  # whether what is added must fit the buffer's other dims
    cdef cython.pymutex lock  # a large copy releases the GIL halfway through a change
    cdef int64_t holder  # the thread that has the lock, or 0

    def __cinit__(self, dim=0, maxlen=None):
        self.buffer = new_vector(dtypes.default_float, 0)
        self.given_dim = read_int(dim, "TensorDeque: dim")
        self.limit = UNLIMITED if maxlen is None else read_int(maxlen, "TensorDeque: maxlen")
        if maxlen is not None and self.limit < 0:
            raise ValueError(f"TensorDeque: maxlen cannot be negative; got {maxlen}")

    def __len__(self):
        with cython.critical_section(self):
            return self.stop - self.start

    def __repr__(self):
        return f"<TensorDeque of shape {tuple(self.view().shape)}, dim={self.dim}, maxlen={self.maxlen}>"

    def __reduce__(self):
        return TensorDeque, (self.dim, self.maxlen), (self.view(),) if self.shaped else None

    def __setstate__(self, state):
        cdef TensorDeque fresh = TensorDeque(self.dim, self.maxlen)
        if type(state) is not tuple or len(state) != 1:
            raise TypeError("unpickling: the state of a TensorDeque must be a tuple of one tensor")
        fresh.extend(state[0])
        replace_contents(self, fresh)

    @property
    def dim(self):
        """The dim along which it grows.

        >>> tt.TensorDeque(dim=1).dim
        1
        """
        return self.given_dim

    @property
    def maxlen(self):
        """The most slices that it keeps, or None.

        >>> tt.TensorDeque(maxlen=3).maxlen
        3
        """
        return None if self.limit == UNLIMITED else self.limit

    def view(self):
        """The contents as one writable tensor, without a copy. Before anything is added, its shape is (0,).

        >>> deque = tt.TensorDeque(dim=1)
        >>> deque.extend(tt.ones(2, 3))
        >>> deque.view().shape
        tinytensor.Size([2, 3])
        """
        with cython.critical_section(self):
            return narrowed(self.buffer, self.at, self.start, self.stop - self.start)

    def append(self, x):
        """Add `x` as one slice, as `stack` would.

        >>> deque = tt.TensorDeque()
        >>> deque.append(tt.tensor([1, 2]))
        >>> deque.view()
        tensor([[1, 2]])
        """
        try:
            add(self, unsqueezed(thawed(as_operand(x, "x")), self.given_dim))
        except Exception as error:
            raise named(error, "append")

    def extend(self, x):
        """Add the slices of `x` along `dim`, as `cat` would.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.tensor([1, 2]))
        >>> deque.view()
        tensor([1, 2])
        """
        try:
            tensor = shallow_copy(thawed(as_operand(x, "x")))
            if tensor.rank == 0:
                raise RuntimeError("a 0-d tensor has no slices; use append")
            if tensor.rank > 1 or tensor.count:  # as in cat, shape (0,) stands for nothing
                add(self, tensor)
        except Exception as error:
            raise named(error, "extend")

    def popleft(self, n=1):
        """Remove the oldest `n` slices, and return them as a view.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.arange(5))
        >>> deque.popleft(2), deque.view()
        (tensor([0, 1]), tensor([2, 3, 4]))
        """
        cdef Py_ssize_t count = read_int(n, "popleft: n")
        if count < 0:
            raise ValueError(f"popleft: n cannot be negative; got {count}")
        begin_change(self)
        try:
            if count > self.stop - self.start:
                raise IndexError(f"popleft: asked for {count} slices of {self.stop - self.start}")
            oldest = narrowed(self.buffer, self.at, self.start, count)
            with cython.critical_section(self):
                self.start += count
        finally:
            end_change(self)
        return oldest

    def clear(self):
        """Remove everything and free the memory. What is added next may have any shape and dtype.

        >>> deque = tt.TensorDeque()
        >>> deque.extend(tt.arange(5))
        >>> deque.clear(); len(deque)
        0
        """
        cdef Layout shape
        cdef TensorDeque fresh = TensorDeque()
        with cython.critical_section(self):
            read_layout(self.buffer, &shape)
            shape.sizes[self.at] = 0
            fresh.at, fresh.buffer = self.at, new_empty(self.buffer.typenum, sizes_of(&shape))
        replace_contents(self, fresh)


cdef inline int begin_change(TensorDeque deque) except -1:
    cdef int64_t thread = PyThread_get_thread_ident()
    if deque.holder == thread:  # waiting for the lock would never end
        raise RuntimeError("a finalizer cannot change a TensorDeque in the middle of another change")
    delay_forks()
    deque.lock.acquire()
    deque.holder = thread
    return 0


cdef inline void end_change(TensorDeque deque) noexcept:
    deque.holder = 0
    deque.lock.release()
    allow_forks()


cdef int replace_contents(TensorDeque deque, TensorDeque fresh) except -1:
    begin_change(deque)
    with cython.critical_section(deque):
        deque.at, deque.start, deque.stop, deque.shaped = fresh.at, fresh.start, fresh.stop, fresh.shaped
        deque.buffer, fresh.buffer = fresh.buffer, deque.buffer  # the old one is freed later, outside the lock
    end_change(deque)
    return 0


cdef inline int add(TensorDeque deque, Tensor slices) except -1:
    begin_change(deque)
    try:
        return add_slices(deque, slices)
    finally:
        end_change(deque)


cdef int add_slices(TensorDeque deque, Tensor slices) except -1:
    """Works on copies of the fields and sets them all at the end, so a failure changes nothing."""
    cdef Tensor buffer = deque.buffer
    cdef int at = wrap_dim(deque.given_dim, slices.rank), typenum = slices.typenum
    cdef Py_ssize_t added = slices.sizes[at], start = deque.start, stop = deque.stop, length = 0
    cdef Layout shape
    read_layout(slices, &shape)
    if deque.shaped:
        shape.sizes[at] = buffer.sizes[deque.at]
        if not same_sizes(sizes_of(&shape), buffer.sizes):
            held = list(as_tuple(buffer.sizes))
            held[deque.at] = stop - start
            raise RuntimeError(
                f"slices of shape {as_tuple(slices.sizes)} do not fit a deque of shape "
                f"{tuple(held)} that grows along dim {deque.at}"
            )
        typenum = promote(buffer.typenum, typenum)
    if deque.limit != UNLIMITED:
        if added > deque.limit:
            slices, added = narrowed(slices, at, added - deque.limit, deque.limit), deque.limit
        start = max(start, stop - (deque.limit - added))
    if not deque.shaped or typenum != buffer.typenum or added > buffer.sizes[at] - stop:
        if add_overflows(stop - start, added, &length) or add_overflows(length, length, &shape.sizes[at]):
            raise RuntimeError("the deque's length overflows")
        kept, buffer = narrowed(buffer, deque.at, start, stop - start), new_empty(typenum, sizes_of(&shape))
        start, stop = 0, stop - start
        if stop:
            assign_tensor(narrowed(buffer, at, 0, stop), kept)
    assign_tensor(narrowed(buffer, at, stop, added), slices)
    with cython.critical_section(deque):
        deque.at, deque.start, deque.stop, deque.shaped, deque.buffer = at, start, stop + added, True, buffer
    return 0


publish(TensorDeque, "tinytensor.TensorDeque")
