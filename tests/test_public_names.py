"""Every public name is permanent, and so is every name that a pickle holds."""

import inspect
import io
import pickle
import pkgutil
import re
from importlib import import_module

import pytest
from support import output_of

import tinytensor as tt
import tinytensor.array_api as xp

MODULES = [tt] + [
    import_module(found.name) for found in pkgutil.walk_packages(tt.__path__, "tinytensor.") if "._" not in found.name
]


def round_trip(value):
    stored = pickle.dumps(value, protocol=2)
    assert not [home for home in re.findall(rb"c(tinytensor[\w.]*)\n", stored) if b"._" in home], value
    return pickle.loads(stored)


def test_the_walk_finds_nested_modules():
    assert {"tinytensor.linalg", "tinytensor.nn.utils.rnn"} <= {module.__name__ for module in MODULES}


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_a_module_shows_only_what_it_exports(module):
    shown = {name for name, member in vars(module).items() if not name.startswith("_") and member is not module}
    assert shown - {"compat"} <= set(getattr(module, "__all__", ()))  # that one is there once it is imported


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_functions_and_classes_pickle_by_their_public_names(module):
    for name in getattr(module, "__all__", ()):
        member = getattr(module, name)
        if callable(member):
            assert round_trip(member) is member


@pytest.mark.parametrize("instance", [tt.ones(2), tt.TensorDeque(), tt.Generator(), tt.ones(2).untyped_storage()])
def test_methods_pickle_by_their_public_names(instance):
    for name, member in vars(type(instance)).items():
        if inspect.isroutine(member) and not name.startswith("_") and not isinstance(member, staticmethod):
            assert round_trip(member) is member


def test_a_bound_method_survives_pickling():
    assert round_trip(tt.arange(4).reshape)(2, 2).tolist() == [[0, 1], [2, 3]]


@pytest.mark.parametrize("source", [
    "tt.Generator()", "tt.TensorDeque()", "x.shape", "x.untyped_storage()", "x.device", "x.layout", "x.dtype",
    "tt.finfo()", "tt.no_grad()", "x.max(0)", "tt.pack([x])", "tt.linalg.qr(x)", "tt.linalg.LinAlgError()",
    "xp.linalg.svd(x)", "xp.linalg.eig(x)", "xp.linalg.slogdet(x)", "xp.unique_all(x)", "xp.unique_counts(x)",
    "xp.unique_inverse(x)", "xp.finfo(x)", "xp.iinfo(xp.int8)", "xp.__array_namespace_info__()",
])
def test_an_object_pickles_by_public_names(source):
    value = eval(source, {"tt": tt, "xp": xp, "x": tt.eye(2)})
    assert type(round_trip(value)) is type(value)


def test_an_index_error_pickles_by_a_public_name():
    with pytest.raises(IndexError) as caught:
        tt.ones(2)[tt.tensor([5])]
    assert type(round_trip(caught.value)) is caught.type


def test_an_error_of_load_pickles_by_a_public_name():
    with pytest.raises(ValueError) as caught:
        tt.load(io.BytesIO(b"no tensor"))
    restored = round_trip(caught.value)
    assert (type(restored), restored.args) == (caught.type, caught.value.args)


@pytest.mark.parametrize("name", [module.__name__ for module in MODULES[1:] if "compat" not in module.__name__])
def test_a_submodule_is_one_object_however_it_is_imported(name):
    assert output_of(f"""
        import sys, tinytensor
        first = {name}
        import {name} as second
        print(first is second is sys.modules[{name!r}], type(first) is type(sys))
    """) == "True True"
