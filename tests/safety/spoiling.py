"""What to put in the place of a valid argument: wrong values, odd tensors, and objects that meddle with the call."""

import gc
import warnings
from collections.abc import Sequence
from contextlib import contextmanager

import numpy as np
from support import DTYPES, raw_bytes

import tinytensor as tt
from tinytensor._ops.sparse.header import parts_of

HUGE = 2**63 - 1


def contents(value, depth=6):
    """The value and all that it holds. No method of a subclass is called."""
    if type(value) in (tt.Tensor, Marked) and (parts := parts_of(value)):
        return [*parts.indices, parts.values]
    found = [value]
    for base, items in (list, list.__iter__), (tuple, tuple.__iter__), (dict, dict.values):
        if depth and isinstance(value, base):
            for item in items(value):
                found += contents(item, depth - 1)
    return found


def check_inside_storage(tensor):
    if tensor.numel():
        spans = [(size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True)]
        lowest = tensor.storage_offset() + sum(span for span in spans if span < 0)
        highest = tensor.storage_offset() + sum(span for span in spans if span > 0)
        assert lowest >= 0 and (highest + 1) * tensor.itemsize <= tensor.untyped_storage().nbytes(), "out of bounds"
    assert min(tensor.shape, default=0) >= 0 and tensor.numel() == tensor.shape.numel(), "a broken shape"


def containing_itself(container, key):
    container[key] = container
    return container


def nested(depth):
    return [nested(depth - 1)] if depth else 1


def uninitialised(cls):
    return lambda: cls.__new__(cls)


class Failing:
    """Claims to be everything, and fails when it is asked."""

    def fail(self, *args, **keywords):
        raise ZeroDivisionError

    __index__ = __float__ = __bool__ = __len__ = __iter__ = __getitem__ = __hash__ = __eq__ = __array__ = fail


class Lying:
    """Claims to be an array, and gives something else."""

    def __dlpack__(self, **keywords):
        return 5

    def __index__(self):
        return "five"


PLAIN_VALUES = (
    None, True, 0, 1, -1, 2, -3, 7, 64, 65, 2**40, 2**61, 2**62, HUGE, -HUGE, -HUGE - 1, HUGE + 1, 2**64, -(2**200),
    0.5, -1e300, 1e19, float("nan"), float("inf"), 1j, np.uint64(2**64 - 1), np.float16(3), np.True_, "", "text",
    b"text", ..., (), (None,), (-1, -1), (HUGE, HUGE), (0, HUGE), (0,) * 64, (1,) * 65, range(2**62), slice(None),
    slice(HUGE, -HUGE - 1, -HUGE - 1), tt.bool, tt.uint64, tt.bfloat16, tt.complex128, tt.Tensor, int, len,
)
WRONG_VALUES = {repr(value)[:40]: lambda value=value: value for value in PLAIN_VALUES} | {
    "object()": object, "[]": list, "{}": dict, "a failing object": Failing, "a lying object": Lying,
    "an iterator": lambda: iter([1]), "[[], [1]]": lambda: [[], [1]], "a deep list": lambda: nested(200),
    "a list in itself": lambda: containing_itself([0], 0), "a dict in itself": lambda: containing_itself({}, "a"),
    "a 0-d ndarray": lambda: np.array(300, "int16"), "an ndarray of objects": lambda: np.array([None]),
    "a swapped ndarray": lambda: np.ones((2, 3), ">i4"), "a 0-d tensor": lambda: tt.tensor(HUGE),
    "an empty tensor": lambda: tt.zeros(0, 3), "a vector": lambda: tt.tensor([-HUGE - 1, 5, HUGE]),
    "a 0-d meta tensor": lambda: tt.tensor(1, device="meta"), "'meta'": lambda: "meta",
    "a meta storage": lambda: tt.UntypedStorage(64, device="meta"),
    "a Size of text": lambda: tuple.__new__(tt.Size, ["a"]),
    **{f"a bare {cls.__name__}": uninitialised(cls) for cls in (
        tt.Tensor, tt.UntypedStorage, tt.TensorDeque, tt.Generator, tt.Size,
    )},
}


def with_strides(tensor, stride_of):
    strides = [stride_of(size, stride) for size, stride in zip(tensor.shape, tensor.stride(), strict=True)]
    return tensor.as_strided(tensor.shape, strides)


def backwards(tensor):
    return tensor.flip(tuple(range(tensor.ndim)))[(slice(None, None, -1),) * tensor.ndim]


def with_other_truths(tensor):
    return (tensor.to(tt.uint8) * 254).view(tt.bool) if tensor.dtype is tt.bool else tensor


def read_only(tensor):
    return tt.frombuffer(raw_bytes(tensor) + bytes(16), dtype=tensor.dtype)[: tensor.numel()].view(tensor.shape)


class Marked(tt.Tensor):
    """Its calls go through the default `__torch_function__`."""


def on_meta(tensor, factor=1):
    """With each size above 1 multiplied by the factor."""
    if tensor.layout is not tt.strided:
        return tensor.to("meta")
    if factor > 1:
        return tensor.new_empty([size * factor if size > 1 else size for size in tensor.shape], device="meta")
    return tensor.new_empty_strided(tensor.shape, tensor.stride(), device="meta")


def emptied(tensor, sizes, stride=1, offset=0):
    return tensor.as_strided(sizes, [stride] * len(sizes), offset)


# Each has the values of the tensor that it is made from, so a call must give the same values too.
DISGUISES = {
    "backwards": backwards,
    "with gaps": lambda tensor: tt.stack([tensor, tensor], -1)[..., 1],
    "with huge unused strides": lambda tensor: with_strides(tensor, lambda size, old: old if size > 1 else HUGE // 3),
    "with 254 for True": with_other_truths,
}
ODD_TENSORS = {
    "read-only": read_only,
    "of a subclass": lambda tensor: tensor.as_subclass(Marked),
    "meta": on_meta,
    "meta and vast": lambda tensor: on_meta(tensor, 2 ** (36 // max(tensor.ndim, 1))),
    "meta and of a subclass": lambda tensor: on_meta(tensor).as_subclass(Marked),
    "an ndarray": lambda tensor: tensor.float().numpy() if tensor.dtype is tt.bfloat16 else tensor.numpy(),
    "expanded": lambda tensor: with_strides(tensor, lambda size, old: 0),
    "overlapping": lambda tensor: with_strides(tensor, lambda size, old: min(abs(old), 1)),
    "0-d": lambda tensor: tensor.new_ones(()),
    "one element with huge strides": lambda tensor: emptied(tensor.new_zeros(1), [1] * tensor.ndim, -HUGE - 1),
    "of 64 dims": lambda tensor: tensor[(None,) * (64 - tensor.ndim)],
    "of 63 dims": lambda tensor: tensor[(..., *[None] * (63 - tensor.ndim))],
    "empty at the front": lambda tensor: tensor.new_zeros((0, *tensor.shape[1:])),
    "empty at the back": lambda tensor: tensor.new_zeros((*tensor.shape[:-1], 0)),
    "empty and far away": lambda tensor: emptied(tensor, (*tensor.shape[:-1], 0), HUGE // 3, HUGE // 5),
    "empty and wide": lambda tensor: tensor.new_zeros((0, 2**58)),
    "empty and tall": lambda tensor: tensor.new_zeros((2**58, 0)),
    "a vast batch of empty matrices": lambda tensor: tensor.new_zeros((2**58, 0, 0)),
    "of stray bits": lambda tensor: tt.full_like(tensor, 254, dtype=tt.uint8).view(tt.bool),
    "of all ones": lambda tensor: (new := tensor.clone(), new.untyped_storage().fill_(255))[0],
    "of large values": lambda tensor: (new := tensor.clone(), new.untyped_storage().fill_(127))[0],
    **{dtype: lambda tensor, dtype=dtype: tensor.to(getattr(tt, dtype)) for dtype in DTYPES},
}


def replace_tensor(make):
    def harm(victim):
        if type(victim) is tt.Tensor:
            victim.data = make(victim)

    return harm


def move_bytes(victim):
    storage = victim.untyped_storage() if type(victim) is tt.Tensor else victim
    if type(storage) is tt.UntypedStorage and storage.resizable():
        storage.resize_(2 * storage.nbytes() + 200)


def clear(victim):
    if isinstance(victim, list | dict | tt.TensorDeque):
        victim.clear()


HARMS = {
    "empties tensors": replace_tensor(lambda tensor: tensor.new_empty(0)),
    "makes tensors 0-d bytes": replace_tensor(lambda tensor: tt.ones((), dtype=tt.uint8)),
    "makes tensors larger": replace_tensor(lambda tensor: tt.ones([2] * 7, dtype=tt.complex128)),
    "moves their bytes": move_bytes,
    "clears containers": clear,
}


class Trap:
    """Harms its victims when it is sprung for the nth time."""

    def __init__(self, harm, nth):
        self.harm, self.left, self.victims = harm, nth, []

    @property
    def sprung(self):
        return self.left < 0

    def __call__(self, *ignored):
        self.left -= 1
        if self.left == -1:
            for victim in self.victims:
                self.harm(victim)


def hooked(base, *names):
    """A subclass whose instances spring their `trap` in each of these methods."""

    def hook(name):
        def method(self, *args, **keywords):
            self.trap()
            return getattr(self.value if base in (object, Sequence) else super(cls, self), name)(*args, **keywords)

        return method

    cls = type(f"Hooked{base.__name__}", (base,), {name: hook(name) for name in names})
    if base is np.int64:  # NumPy 2.0.0 itself crashes in the repr of such a subclass
        cls.__repr__ = object.__repr__

    def make(value, trap):
        made = cls() if base in (object, Sequence) else cls(value)
        made.value, made.trap = value, trap
        return made

    return make


class Mortal(np.ndarray):
    def __del__(self):
        vars(self).get("trap", int)()


class Lender:
    """Lends an array that springs the trap when it is let go."""

    def __init__(self, value, trap):
        self.array, self.trap = np.array(value), trap

    def lend(self):
        self.trap()
        owner = self.array.copy().view(Mortal)
        owner.trap = self.trap
        return np.asarray(memoryview(owner))


class ArrayLender(Lender):
    def __array__(self, dtype=None, copy=None):
        return self.lend()


class CapsuleLender(Lender):
    def __dlpack__(self, **keywords):
        return self.lend().__dlpack__(**keywords)


COMPARED = "__eq__", "__ne__", "__hash__"
CONTAINED = "__len__", "__iter__", "__getitem__"
TRUTH = hooked(object, "__bool__")
SEQUENCE = hooked(Sequence, "__len__", "__getitem__")
MEDDLERS = {
    bool: [TRUTH],
    int: [
        hooked(object, "__index__"), hooked(np.int64, "__index__"),
        hooked(int, *COMPARED, "__bool__", "__lt__", "__ge__", "__and__"),
    ],
    float: [hooked(object, "__float__"), hooked(np.float32, "__float__", "__bool__", *COMPARED)],
    str: [hooked(str, *COMPARED, "__format__")],
    list: [hooked(list, *CONTAINED), SEQUENCE],
    tuple: [hooked(tuple, *CONTAINED), SEQUENCE],
    dict: [hooked(dict, *CONTAINED, "__contains__")],
    tt.Tensor: [ArrayLender, CapsuleLender],
    np.ndarray: [ArrayLender, CapsuleLender],
    type(None): [lambda value, trap: MEDDLERS[int][1](0, trap), lambda value, trap: MEDDLERS[str][0]("cpu", trap)],
}


@contextmanager
def sprung_by_collections(trap):
    """Python 3.11 collects inside an allocation, unless a free list serves it, so the callback drains those."""
    hoard = []

    def collected(phase, info):
        if phase == "stop" and not trap.sprung:
            trap()
            drain()

    def drain():
        hoard.extend([[[], {}, (n,), (n, n), (n, n, n), (n, n, n, n)] for n in range(12)])

    thresholds = gc.get_threshold()
    drain()
    gc.callbacks.append(collected)
    gc.set_threshold(1, 2**30, 2**30)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(collected)


@contextmanager
def sprung_by_warnings(trap):
    with warnings.catch_warnings(action="always"):
        warnings.showwarning = trap
        yield
