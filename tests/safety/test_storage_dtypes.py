"""No kernel misreads a dtype that is for storage only: each call gives what float32 gives, or it raises."""

import warnings
from contextlib import chdir

import pytest
from valid_calls import CALLABLES, collect, duplicate, settings_kept

import tinytensor as tt

FLOAT8 = tt.float8_e4m3fn
# Their results are uninitialised, or tell of the dtype or the bytes.
INCOMPARABLE = (
    "empty", "resize", ".new", "size", "nbytes", "data_ptr", "storage", "stride", "__", "dtype", ".type", "view",
    "numpy", "set_", "info", "dlpack", "result_type", "frombuffer", "_repr_html_",
)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("calls")):
        yield collect(3)


def converted(value, dtype, chosen, found):
    """With the `chosen` float32 tensor, or all of them, rounded to 8 bits and in `dtype`."""
    if type(value) in (list, tuple):
        return type(value)(converted(item, dtype, chosen, found) for item in value)
    if type(value) is dict:
        return {key: converted(item, dtype, chosen, found) for key, item in value.items()}
    if type(value) is not tt.Tensor or value.dtype is not tt.float32 or value.is_meta:
        return value
    found.append(value)
    return value.to(FLOAT8).to(dtype) if chosen in (None, len(found) - 1) else value


def run(function, call, dtype, chosen):
    args, keywords = converted(duplicate(call), dtype, chosen, [])
    tt.manual_seed(0)
    with settings_kept(), warnings.catch_warnings(action="ignore"):
        return function(*args, **keywords)


def assert_alike(got, expected):
    if isinstance(got, tuple | list):
        for pair in zip(got, expected, strict=True):
            assert_alike(*pair)
    elif isinstance(got, tt.Tensor):
        tt.testing.assert_close(got, expected.to(got.dtype), equal_nan=True)
    elif isinstance(got, bool | float):
        assert got == expected


@pytest.mark.parametrize("name", CALLABLES)
def test_a_call_is_right_or_refused(name, calls):
    function = CALLABLES[name]
    for call in calls[name]:
        converted(call, FLOAT8, None, tensors := [])
        for chosen in [None, *range(len(tensors))] if tensors else []:
            try:
                got = run(function, call, FLOAT8, chosen)
            except (RuntimeError, TypeError, ValueError, IndexError, BufferError, AssertionError, AttributeError):
                continue
            if not any(word in name for word in INCOMPARABLE):
                assert_alike(got, run(function, call, tt.float32, chosen))


@pytest.mark.parametrize("call", [
    lambda x: x + x, lambda x: x * 2, lambda x: -x, lambda x: x @ x, lambda x: x.sum(), lambda x: tt.exp(input=x),
    lambda x: tt.einsum("ij->", [x]), lambda x: tt.ones(2).sum(dtype=x.dtype), lambda x: tt.rand(2, dtype=x.dtype),
    lambda x: tt.exp(tt.ones(2, 2), out=x), lambda x: tt.nn.functional.linear(tt.ones(2), x),
])
def test_arithmetic_is_refused_by_name(call):
    with pytest.raises(NotImplementedError, match="float8_e4m3fn is for storage only"):
        call(tt.ones(2, 2, dtype=FLOAT8))
