"""The ways in which tinytensor may differ from PyTorch. Each is explained in docs/differences.md."""

import re

DIFFERENCES = {
    "negative strides": "they are views here, and refused by PyTorch",
    "read-only": "a read-only source gives a read-only tensor, which PyTorch writes through",
    "overlap": "a source that overlaps its destination is read first, where PyTorch refuses or is wrong",
    "failure changes nothing": "PyTorch keeps the new shape after a failed resize_, set_ or out=",
    "pinned storage": "a storage cannot grow while, and only while, it is exported, and never shrinks under a tensor",
    "overflow": "sizes that overflow, misaligned data and INT_MIN / -1 are right or refused",
    "exact comparison": "PyTorch wraps a scalar that lies outside the dtype before comparing",
    "wide unsigned": "uint16, uint32 and uint64 are complete, and promote and sum as the Array API says",
    "ties": "the lowest index comes first, where PyTorch leaves it open",
    "float to int": "the cast saturates and NaN gives 0, where PyTorch depends on the CPU",
    "buffers": "tensors export the buffer protocol",
    "masked array": "one that hides an element is refused, where PyTorch passes the hidden values off as data",
    "numpy calls": "NumPy's functions run on views of tensors",
    "ndarray operand": "an ndarray is accepted wherever a tensor is read",
    "row-major join": "stack never gives channels-last",
    "pickled view": "a pickle holds a view's own elements, not its whole storage",
    "random stream": "the distributions are the same, but the numbers are not",
    "limits": "more than 64 dims, and polynomials of a degree above 2**20, are refused",
    "cpu only": "other devices raise RuntimeError, and pin_memory means nothing",
    "no complex32": "a call that would give it is refused",
    "contiguous format": "to() and the casts honour contiguous_format where PyTorch returns a strided tensor as it is",
    "any real leaf": "nested data converts any real number to any integer dtype; PyTorch refuses some pairs",
    "lax arguments": "an int may be any one-element integer tensor, and of two faults either may be reported",
    "memory error": "an allocation that cannot be had raises MemoryError",
    "complex infinities": "where a complex operand or result is not finite, the infinities and NaNs may fall otherwise",
    "intermediate overflow": "a step on the way may overflow on one side only, as in a fused product or a huge fmod",
    "result strides": "a few results follow their input's order of strides, where PyTorch's are row-major",
    "more dtypes": "a few calls work on dtypes for which PyTorch has no kernel",
    "expanded target": "writing to an expanded tensor is always refused, where PyTorch lets a few operations through",
    "one pixel wide": "PyTorch repeats the first row of an antialiased image that is one pixel wide",
    "Bessel functions": "PyTorch's airy_ai, bessel_j0, bessel_j1 and bessel_y1 lose digits, and differ on huge inputs",
    "odd layouts": "a few calls that PyTorch refuses or gets wrong for an empty or strided operand work",
    "unwritten out": "PyTorch's ihfft2 and ihfftn along one dim leave `out` as it was",
}


def needs_complex32(theirs, ours):
    """Like the next, this difference needs no naming in a table, as what the libraries give or say does that."""
    if "ComplexHalf" in str(theirs.error) or "complex32" in str(ours.error):
        return True
    return "dtype='complex32'" in str(theirs.record) and ours.error is not None


def is_wide_unsigned_gap(error):
    return isinstance(error, RuntimeError) and bool(
        re.search(r"(not implemented|not supported|unsupported).*UInt(16|32|64)", str(error), re.IGNORECASE)
    )
