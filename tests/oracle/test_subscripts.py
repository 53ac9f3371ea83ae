"""Random index expressions, read and written in both libraries."""

import math
import warnings

import numpy as np
import torch
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from outcomes import first_mismatch, observe
from support import ONE_OF_EACH_WIDTH, ndarrays, noise, shapes

import tinytensor as tt


class AsTensor:
    """An array that each library gets as a tensor of its own, with the same strides."""

    def __init__(self, array):
        self.array = array

    def __repr__(self):
        return f"AsTensor({self.array!r}, strides={self.array.strides})"

    def within(self, library):
        strides = [abs(stride) // self.array.itemsize for stride in self.array.strides]
        reach = 1 + sum(max(size - 1, 0) * stride for size, stride in zip(self.array.shape, strides, strict=True))
        storage = np.zeros(reach, self.array.dtype)
        steps = [stride * storage.itemsize for stride in strides]
        np.ndarray(self.array.shape, storage.dtype, storage, 0, steps)[...] = self.array
        return library.from_numpy(storage).as_strided(self.array.shape, strides)


def within(library, value):
    if isinstance(value, tuple):
        return tuple(within(library, part) for part in value)
    return value.within(library) if isinstance(value, AsTensor) else value


def rarely(draw):
    return draw(st.integers(0, 24)) == 24


@st.composite
def spelled(draw, array):
    forms = ["tensor", "tensor", "strided", "narrow"]
    if array.dtype != bool or array.ndim < 2:  # PyTorch miscounts the dims of other masks; see the test of them below
        forms += ["ndarray", "list"]
    form = draw(st.sampled_from(forms))
    if form == "list":
        return array.tolist()
    if form == "strided":
        array = np.stack([array, array], -1).copy(draw(st.sampled_from("CF")))[..., 0]
    if form == "narrow":
        array = array.astype("uint8" if array.dtype == bool else "int32")
    return array if form == "ndarray" else AsTensor(array)


@st.composite
def keys(draw, shape):
    parts, dim, has_ellipsis = [], 0, False
    random = np.random.default_rng(draw(st.integers(0, 999)))
    common = draw(st.sampled_from([(2,), (3,), (1,), (2, 3), (5,), (0,), (2, 1, 2)]))
    for _ in range(draw(st.integers(0, len(shape) + 1))):
        kind = draw(st.sampled_from(["index", "slice", "int", "mask", "index", "slice", None, ..., "bool", "range"]))
        if kind is None or kind == "bool":
            parts.append(kind and draw(st.sampled_from([True, True, False, AsTensor(np.array(True))])))
            continue
        if kind is ...:
            if not has_ellipsis:
                parts.append(...)
                has_ellipsis, dim = True, draw(st.integers(min(dim, len(shape)), len(shape)))
            continue
        if dim >= len(shape) and not rarely(draw):
            continue
        size = (shape[dim] if dim < len(shape) else 1) + rarely(draw)
        if kind == "slice":
            ends = st.none() | st.integers(-size - 2, size + 2)
            parts.append(slice(draw(ends), draw(ends), draw(st.sampled_from([None, None, 1, 2, 3]))))
        elif kind == "int":
            value = draw(st.integers(-size, max(size - 1, 0)))
            parts.append(draw(st.sampled_from([value, np.int32(value), AsTensor(np.array(value))])))
        elif kind == "range":
            parts.append(range(min(size, common[-1])))
        elif kind == "index":
            sizes = [n if draw(st.integers(0, 3)) < 3 else 1 for n in common[draw(st.integers(0, len(common) - 1)) :]]
            parts.append(draw(spelled(random.integers(-size, max(size, 1), sizes))))
        else:
            sizes = (size, *shape[dim + 1 : dim + draw(st.integers(1, 3))])
            parts.append(draw(spelled(random.random(sizes) < 0.5)))
            dim += len(sizes) - 1
        dim += 1
    return parts[0] if len(parts) == 1 and draw(st.booleans()) else tuple(parts)


@st.composite
def subscripts(draw, broadcast):
    shape, dtype = draw(shapes()), draw(st.sampled_from(ONE_OF_EACH_WIDTH))
    array = draw(ndarrays(shape, dtype, broadcast=broadcast)) if draw(st.booleans()) else noise(shape, dtype)
    return AsTensor(array), draw(keys(shape))


def compare(action, target, *arguments):
    def outcome(library):
        x = target.within(library)
        with warnings.catch_warnings(action="ignore"):
            return observe(library, lambda: action(x, *within(library, arguments)), {"x": x})

    ours, theirs = outcome(tt), outcome(torch)
    assume("only supports boolean masks" not in str(theirs.error))  # it reads through uint8 masks, but cannot fill
    assert first_mismatch(ours, theirs, tolerance=0, strides=False) is None
    return theirs


@settings(max_examples=1500)
@given(subscripts(broadcast=True))
def test_reads(subscript):
    compare(lambda x, key: x[key], *subscript)


def test_a_mask_of_several_dims_acts_alike_however_it_is_spelled():
    values, mask = np.arange(24).reshape(2, 3, 4), np.array([[False, True, True], [True, False, True]])
    for rest in [(), (..., None), (..., 0), (slice(1, 3),), (None, -1)]:
        expected = torch.from_numpy(values)[(torch.from_numpy(mask), *rest)].tolist()
        for spelling in (mask, mask.tolist()):
            assert tt.from_numpy(values)[(spelling, *rest)].tolist() == expected


@settings(max_examples=1000)
@given(subscripts(broadcast=False), st.data())
def test_writes(subscript, data):
    target, key = subscript
    selected = compare(lambda x, key: x[key], target, key).result
    if selected is None or data.draw(st.integers(0, 3)) == 3:
        value = data.draw(st.sampled_from([7, 2.5, True]))
    else:
        sizes = [size if data.draw(st.integers(0, 4)) < 4 else 1 for size in selected.shape]
        sizes = data.draw(st.sampled_from([sizes, sizes, sizes[1:], [1, *sizes]]))
        if sizes and math.prod(sizes) and rarely(data.draw):
            sizes = [*sizes[:-1], sizes[-1] + 1]
        value = AsTensor(data.draw(ndarrays(tuple(sizes), target.array.dtype.name)))
    torch.use_deterministic_algorithms(True)  # or else it leaves open which of two writes is last
    try:
        compare(lambda x, key, value: x.__setitem__(key, value), target, key, value)
    finally:
        torch.use_deterministic_algorithms(False)
