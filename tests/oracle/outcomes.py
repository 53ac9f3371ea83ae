"""What a call did, in terms that do not depend on the library, and where two such records part."""

from dataclasses import dataclass

import numpy as np

# The relative error that a tolerance of 1 allows. Near zero, it is also the absolute one.
ROUNDING = {
    "float16": 2e-3, "bfloat16": 1.6e-2, "float32": 2e-6, "float64": 1e-14, "complex64": 4e-6, "complex128": 2e-14,
}
_READ_AS = {"bfloat16": "float32", "complex32": "complex64"}  # NumPy has neither


@dataclass
class Seen:
    """A tensor or an ndarray."""

    kind: str
    dtype: str
    values: np.ndarray
    strides: tuple
    origin: str | None = None  # the operand that it is, or is a view of


@dataclass
class Outcome:
    error: Exception | None
    result: object = None
    record: object = None


def observe(library, action, operands):
    try:
        result = action()
    except Exception as error:
        return Outcome(error)
    after = {name: _record(library, tensor, {}) for name, tensor in operands.items()}
    return Outcome(None, result, {"result": _record(library, result, operands)} | after)


def _origin(tensor, operands):
    for name, operand in operands.items():
        if tensor is operand:
            return name
        if tensor.untyped_storage() is operand.untyped_storage():
            return f"a view of {name}" + (f" from {tensor.storage_offset()}" if tensor.numel() else "")
    return None


def _record(library, value, operands):
    if isinstance(value, library.Tensor):
        dtype = str(value.dtype).partition(".")[2]
        # Exporting pins a storage, so the values are read from a copy.
        values = value.to(getattr(library, _READ_AS.get(dtype, dtype)), copy=True).numpy(force=True)
        return Seen("Tensor", dtype, values, value.stride(), _origin(value, operands))
    if isinstance(value, np.ndarray):
        return Seen("ndarray", value.dtype.name, value.copy(), value.strides)
    if isinstance(value, tuple | list):
        parts = {f"[{i}]": _record(library, part, operands) for i, part in enumerate(value)}
        return {"type": type(value).__name__, "length": len(value)} | parts
    if isinstance(value, float | complex):
        return Seen(type(value).__name__, np.array(value).dtype.name, np.array(value), ())
    return repr(value).replace("tinytensor.", "torch.")


def first_mismatch(ours, theirs, tolerance, strides=True):
    if ours.error is None and theirs.error is None:
        return _compare(ours.record, theirs.record, tolerance, strides)
    if theirs.error is not None:
        builtin = next(cls for cls in type(theirs.error).__mro__ if cls.__module__ == "builtins")
        if isinstance(ours.error, builtin):
            return None
    said = ["a result" if outcome.error is None else f"{outcome.error!r:.200}" for outcome in (ours, theirs)]
    return f"got {said[0]}; PyTorch {said[1]}"


def _compare(ours, theirs, tolerance, strides):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in theirs:
            if mismatch := _compare(ours.get(key), theirs[key], tolerance, strides):
                return f"{key}: {mismatch}"
        return None
    if not (isinstance(ours, Seen) and isinstance(theirs, Seen)):
        return None if ours == theirs else f"got {ours}; PyTorch {theirs}"
    properties = [(seen.kind, seen.dtype, seen.values.shape, seen.origin) for seen in (ours, theirs)]
    if properties[0] != properties[1]:
        return f"got {properties[0]}; PyTorch {properties[1]}"
    if (strides or theirs.origin) and _telling_strides(ours) != _telling_strides(theirs):
        return f"got strides {ours.strides}; PyTorch {theirs.strides}"
    if tolerance is None or ours.values.tobytes() == theirs.values.tobytes():
        return None
    wrong = ~_agree(ours.values, theirs.values, tolerance * ROUNDING.get(theirs.dtype, 0))
    if wrong.any():
        return f"at {np.argwhere(wrong)[:3].tolist()} got {ours.values[wrong][:3]}; PyTorch {theirs.values[wrong][:3]}"
    return None


def _telling_strides(seen):
    sizes = seen.values.shape
    return [stride for size, stride in zip(sizes, seen.strides, strict=True) if size > 1 and 0 not in sizes]


def _agree(ours, theirs, error):
    if theirs.dtype.kind not in "fc":
        return ours == theirs
    with np.errstate(all="ignore"):
        close = np.isclose(ours.astype(complex), theirs.astype(complex), rtol=error, atol=error, equal_nan=True)
    if theirs.dtype.kind == "c":  # the difference "complex infinities"
        close |= ~np.isfinite(ours) & ~np.isfinite(theirs)
    if error == 0:
        close &= (np.signbit(ours.real) == np.signbit(theirs.real)) | np.isnan(theirs)
    return close
