"""What a file may do: the safe globals, `weights_only` and its environment variables, beside PyTorch's."""

import enum
import io
import os
import pickle
import warnings
from argparse import Namespace
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from pytorch_files import call, legacy, storage, tensor, zipped

import tinytensor as tt

both_libraries = pytest.mark.parametrize("library", [torch, tt], ids=["pytorch", "ours"])
Wide = namedtuple("Wide", [f"field{i}" for i in range(20)])


class Colour(enum.Enum):
    RED = 1


@dataclass(slots=True)
class Slotted:
    value: int


@dataclass
class Doubled:
    value: int

    def __getstate__(self):
        return [2 * self.value]

    def __setstate__(self, state):
        self.value = state[0] // 2


class Theirs(torch.Tensor):
    pass


class Ours(tt.Tensor):
    pass


@pytest.fixture(autouse=True)
def no_safe_globals():
    before = torch.serialization.get_safe_globals()  # importing parts of PyTorch adds some
    torch.serialization.clear_safe_globals()
    yield
    tt.serialization.clear_safe_globals()
    torch.serialization.clear_safe_globals()
    torch.serialization.add_safe_globals(before)


def saved(value, library=torch, **options):
    library.save(value, file := io.BytesIO(), **options)
    return file.getvalue()


def load(library, data, **options):
    return library.load(io.BytesIO(data), **options)


REBUILD_ARRAY, REBUILD_SCALAR = np.ones(1).__reduce__()[0], np.int64(1).__reduce__()[0]
CASES = [
    (Namespace(lr=0.1), [Namespace]), (Colour.RED, [Colour]), (Slotted(1), [Slotted]), (Doubled(3), [Doubled]),
    (Wide(*range(20)), [Wide]), (range(3), [range]), (int, [int]),
    (np.int64(3), [REBUILD_SCALAR, np.dtype, type(np.dtype("int64"))]),
    (np.arange(3.0), [REBUILD_ARRAY, np.ndarray, np.dtype, type(np.dtype("float64"))]),
]


@both_libraries
@pytest.mark.parametrize(("value", "needed"), CASES, ids=lambda value: type(value).__name__)
def test_a_value_needs_each_of_its_globals(library, value, needed):
    data = saved(value)
    for missing in needed:
        with library.serialization.safe_globals([each for each in needed if each is not missing]):
            with pytest.raises(pickle.UnpicklingError, match="add_safe_globals"):
                load(library, data)
    library.serialization.add_safe_globals(needed)
    assert repr(load(library, data)) == repr(value)
    assert library.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data)) == []


@pytest.mark.parametrize("options", [{"pickle_protocol": 4}, {"_use_new_zipfile_serialization": False}], ids=str)
def test_other_protocols_and_a_large_legacy_file(options):
    values = [value for value, _ in CASES]
    tt.serialization.add_safe_globals(each for _, needed in CASES for each in needed)
    loaded, large = load(tt, saved([values, torch.ones(1 << 21)], **options))
    assert repr(loaded) == repr(values) and large.sum() == 1 << 21


@both_libraries
def test_the_list_of_safe_globals(library):
    module = library.serialization
    module.add_safe_globals([range, range, (Colour, "old.Colour")])
    with module.safe_globals([range, Namespace]) as entered:
        assert entered is None and set(module.get_safe_globals()) == {range, Namespace, (Colour, "old.Colour")}
    module.get_safe_globals().clear()
    assert module.get_safe_globals() == [(Colour, "old.Colour")]
    module.clear_safe_globals()
    assert module.get_safe_globals() == []


@pytest.mark.parametrize(("entry", "error"), [((range,), ValueError), ((range, 1), TypeError), ([], TypeError)])
def test_a_bad_entry_adds_nothing(entry, error):
    with pytest.raises(error):
        tt.serialization.add_safe_globals([Namespace, entry])
    assert tt.serialization.get_safe_globals() == []


@both_libraries
def test_what_can_never_be_allowed(library):
    with library.serialization.safe_globals([os.getpid]), pytest.raises(pickle.UnpicklingError, match="getpid"):
        load(library, saved(os.getpid))


def test_a_subclass_in_both_directions():
    theirs = torch.ones(2).as_subclass(Theirs)
    theirs.unit = "m"
    tt.serialization.add_safe_globals([(Ours, f"{__name__}.Theirs")])
    torch.serialization.add_safe_globals([(Theirs, f"{__name__}.Ours")])
    ours = load(tt, saved(theirs))
    back = load(torch, saved(ours, tt))
    assert [(type(each), vars(each), each.tolist()) for each in (ours, back)] == [
        (cls, {"unit": "m"}, [1, 1]) for cls in (Ours, Theirs)
    ]


def test_a_layer_of_ours_stands_for_pytorchs():
    layer = torch.nn.Linear(2, 1)
    with tt.serialization.safe_globals([tt.nn.Linear]):
        assert load(tt, saved(layer))(tt.zeros(2)).item() == layer.bias.item()


def test_the_unsafe_globals_are_pytorchs():
    data = saved([[value for value, _ in CASES], torch.nn.Linear(1, 1), torch.ones(1, dtype=torch.uint16), {1}, b"a"])
    found = [sorted(each.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data))) for each in (tt, torch)]
    assert found[0] == found[1] and "argparse.Namespace" in found[0]
    with pytest.raises(ValueError, match="get_unsafe_globals_in_checkpoint: .*no zip archive"):
        tt.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(legacy(1, {})))


def test_listing_the_unsafe_globals_runs_nothing(tmp_path):
    data = zipped([call("os.mkdir", str(tmp_path / "marker")), tensor(storage("missing"))])
    assert tt.serialization.get_unsafe_globals_in_checkpoint(io.BytesIO(data)) == ["os.mkdir"]
    assert not list(tmp_path.iterdir())


def outcome(library, data, **options):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            result = load(library, data, **options)
        except pickle.UnpicklingError:
            result = "refused"
        except RuntimeError:
            result = "contradictory"
    return result, [(each.category, each.filename) for each in caught]


@pytest.mark.parametrize("on", ["", "0", "on", "1", "Y", "yes", "TRUE"])
@pytest.mark.parametrize("off", ["", "no", "True"])
def test_weights_only_is_decided_as_in_pytorch(monkeypatch, on, off):
    monkeypatch.setenv("TORCH_FORCE_WEIGHTS_ONLY_LOAD", on)
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", off)
    data = saved(Namespace(lr=1))
    for weights_only in {}, {"weights_only": None}, {"weights_only": True}, {"weights_only": False}:
        for module in None, pickle:
            options = {"pickle_module": module, **weights_only}
            assert outcome(tt, data, **options) == outcome(torch, data, **options), options


@pytest.mark.parametrize("weights_only", [True, False])
def test_the_names_of_python_2_need_fix_imports(weights_only):
    with pytest.raises((pickle.UnpicklingError, ModuleNotFoundError), match="__builtin__"):
        load(tt, saved({1}), weights_only=weights_only, fix_imports=False)
