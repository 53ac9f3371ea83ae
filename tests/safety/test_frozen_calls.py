"""Every callable, with each of its float tensors frozen in turn, does as with plain ones, or refuses to write."""

import numpy as np
import pytest
from valid_calls import ALWAYS_REFUSED, CALLABLES, collect, duplicate, settings_kept

import tinytensor as tt
from tinytensor._dispatch.blanks import view_on
from tinytensor._engine.packed import PackedMatrix
from tinytensor._freezing.values import Form, FrozenValues

pytestmark = pytest.mark.filterwarnings("ignore")
# Their results are uninitialised, or tell where or how the values are held.
UNLIKE = (
    "empty", "data_ptr", "__sizeof__", "__hash__", "__reduce", "__array_interface__", "weight_format", "resize",
    "_repr_html_", "Tensor.new", "Tensor.__init__", "__deepcopy__", "__dlpack__", "to_dlpack",
)
REFUSALS = "frozen weight cannot be written|read-only|borrowed bytes"


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("frozen"))
        yield collect(2)


def frozen(tensor):
    dense = tensor.clone()
    form = Form(PackedMatrix(dense) if dense.ndim == 2 else dense, tuple(dense.shape), dense.stride())
    return view_on(FrozenValues(form).new_storage(), dense.dtype, 0, dense.shape, dense.stride())


def with_one_frozen(value):
    """Each copy of the arguments in which one more tensor has been frozen."""
    if type(value) is tt.Tensor and value.layout is tt.strided:
        fills = value.nbytes == value.untyped_storage().nbytes() > 0 and value.clone().stride() == value.stride()
        if value.dtype is tt.float32 and not value.is_meta and not vars(value) and fills:
            yield frozen(value)
    elif type(value) in (list, tuple):
        for i, item in enumerate(value):
            for changed in with_one_frozen(item):
                yield type(value)([*duplicate(value[:i]), changed, *duplicate(value[i + 1:])])
    elif type(value) is dict:
        for key, item in value.items():
            yield from (duplicate(value) | {key: changed} for changed in with_one_frozen(item))


def assert_alike(actual, expected):
    if isinstance(expected, tt.Tensor) and expected.is_meta:
        assert actual.is_meta and actual.shape == expected.shape
    elif isinstance(expected, tt.Tensor):
        assert (actual.dtype, actual.shape, actual.layout) == (expected.dtype, expected.shape, expected.layout)
        assert_alike(np.array(actual.to_dense().tolist()), np.array(expected.to_dense().tolist()))
    elif isinstance(expected, np.ndarray):
        np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-6)
    elif isinstance(expected, list | tuple):
        for pair in zip(actual, expected, strict=True):
            assert_alike(*pair)
    elif isinstance(expected, dict):
        assert_alike(list(actual.items()), list(expected.items()))
    elif isinstance(expected, int | float | complex | str | bytes):
        assert repr(actual) == repr(expected)
    else:
        assert type(actual) is type(expected)


def outcome(function, arguments):
    tt.manual_seed(0)
    with settings_kept():
        return function(*arguments[0], **arguments[1])


def test_every_callable_reads_a_frozen_tensor_or_refuses_to_write_it(calls):
    faults, compared = [], 0
    for name in sorted(set(CALLABLES) - set(ALWAYS_REFUSED)):
        for arguments in calls[name]:
            for changed in with_one_frozen(tuple(arguments)):
                after = duplicate(tuple(arguments))
                expected = outcome(CALLABLES[name], after)
                try:
                    actual = outcome(CALLABLES[name], changed)
                    if not any(part in name for part in UNLIKE):
                        assert_alike((actual, changed), (expected, after))
                        compared += 1
                except Exception as error:
                    if not any(words in str(error) for words in REFUSALS.split("|")):
                        faults.append(f"{name}: {type(error).__name__}: {str(error)[:120]}")
    assert not faults, "\n".join(dict.fromkeys(faults))
    assert compared > 1000
