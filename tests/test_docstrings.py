"""Every public docstring has an example, and the example is right."""

import doctest
import inspect

import numpy as np
import pytest

import tinytensor as tt

MODULES = [tt, tt.cuda, tt.linalg, tt.fft, tt.special, tt.signal.windows, tt.testing, tt.nn.functional, tt.nn.utils.rnn,
           tt.utils.data, tt.nn.init, tt.nn.utils, tt.nn.utils.parametrizations]
CLASSES = [tt.Tensor, tt.TensorDeque, tt.UntypedStorage, tt.Size, tt.dtype, tt.device, tt.Generator]


def public_docstrings():
    """By name. Something that has several names is listed under the first."""
    found = {}
    for owner in *MODULES, *CLASSES:
        for name in owner.__all__ if owner in MODULES else vars(owner):
            member = getattr(owner, name)
            if owner is tt.utils.data and isinstance(member, type) and ">>>" not in member.__doc__:
                continue  # a base class, or a variant of one that has an example
            if not name.startswith("_") and (callable(member) or inspect.isdatadescriptor(member)):
                found.setdefault(member, f"{owner.__name__}.{name}")
    return {name: member.__doc__ or "" for member, name in found.items()}


def settings():
    return tt.get_default_dtype(), tt.get_num_threads(), tt.memory_stats()["cache_limit"], repr(tt.tensor(tt.pi))


DOCSTRINGS = public_docstrings()


def test_the_walk_finds_each_kind_of_member():
    kinds = {"tinytensor.exp", "tinytensor.Size", "tinytensor.fft.rfft", "Tensor.exp_", "Tensor.T", "device.type"}
    assert kinds <= set(DOCSTRINGS)


@pytest.mark.parametrize("name", DOCSTRINGS)
def test_a_docstring_has_an_example_that_holds(name):
    test = doctest.DocTestParser().get_doctest(DOCSTRINGS[name], {"tt": tt, "np": np}, name, None, 0)
    assert test.examples, f"{name} has no example"
    before = settings()
    assert doctest.DocTestRunner(verbose=False).run(test).failed == 0
    assert settings() == before
