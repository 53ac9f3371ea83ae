"""Every callable reads, writes and views a conjugated or negated tensor as it does a plain one of the same values."""

from contextlib import chdir, suppress

import pytest
from calls import leaves
from test_frozen_calls import UNLIKE, assert_alike, outcome
from valid_calls import ALWAYS_REFUSED, CALLABLES, collect, duplicate

import tinytensor as tt
from tinytensor._ops.views.conjugates import conjugate_view

pytestmark = pytest.mark.filterwarnings("ignore")
EXPORTS = "numpy", "__array", "dlpack", "view_as_real", "Tensor.view"  # they can give a read-only copy
ABOUT_THE_VIEW = "is_conj", "is_neg", "resolve_conj", "resolve_neg", "is_set_to", "Tensor.set_"
REFUSALS = {"Tensor.__array_ufunc__": "read-only", "collate": "read-only", "view_as_complex": "resolve_neg"}


def floats_in(arguments):
    return [each for each in leaves(arguments) if each.dtype in (tt.float32, tt.complex64) and not each.is_meta]


def as_complex(arguments):
    arguments = duplicate(arguments)
    for tensor in floats_in(arguments):
        tensor.data = tensor * (1 + 0.5j)
    return arguments


def compare(name, arguments, chosen):
    plain, lazy = duplicate(arguments), duplicate(arguments)
    model, tensor = floats_in(plain)[chosen], floats_in(lazy)[chosen]
    tensor.data = conjugate_view(tensor)
    tensor.copy_(model)
    expected, actual = outcome(CALLABLES[name], plain), outcome(CALLABLES[name], lazy)
    if any(part in name for part in UNLIKE + ABOUT_THE_VIEW):
        return
    assert_alike((actual, lazy), (expected, plain))
    if not any(part in name for part in EXPORTS):
        for each in (model, tensor):
            each.fill_(7)
        assert_alike(actual, expected)


def test_every_callable(tmp_path):
    faults, compared = [], 0
    with chdir(tmp_path):
        calls = collect(2)
        for name in sorted(set(CALLABLES) - set(ALWAYS_REFUSED)):
            valid = [tuple(call) for call in calls[name]]
            for arguments in list(valid):
                with suppress(Exception):
                    outcome(CALLABLES[name], as_complex(arguments))
                    valid.append(as_complex(arguments))
            for arguments in valid:
                for chosen in range(len(floats_in(duplicate(arguments)))):
                    try:
                        compare(name, arguments, chosen)
                        compared += 1
                    except Exception as error:
                        if name not in REFUSALS or REFUSALS[name] not in str(error):
                            faults.append(f"{name}: {type(error).__name__}: {str(error)[:120]}")
    assert not faults, "\n".join(dict.fromkeys(faults))
    assert compared > 2000
