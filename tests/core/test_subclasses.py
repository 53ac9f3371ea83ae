"""Subclasses of Tensor, and attributes on a tensor."""

import copy
import gc
import io
import pickle
import weakref

import pytest
from file_checks import STORED

import tinytensor as tt


class Parameter(tt.Tensor):
    def __new__(cls, data, label=""):
        return tt.Tensor._make_subclass(cls, data)

    def __init__(self, data, label=""):
        super().__init__()
        self.label = label


class Bare(tt.Tensor):
    pass


class Slotted(tt.Tensor):
    __slots__ = ("unit",)


def test_a_subclass_is_made_as_in_pytorch():
    data = tt.arange(4.0)
    weight = Parameter(data, "w")
    assert (type(weight), weight.label, weight.data_ptr()) == (Parameter, "w", data.data_ptr())
    assert (Bare([1, 2]).tolist(), Bare(2, 3).shape, Bare().shape) == ([1.0, 2.0], (2, 3), (0,))
    assert type(data.as_subclass(Bare)) is Bare and type(weight.as_subclass(tt.Tensor)) is tt.Tensor
    assert tt.is_tensor(weight) and isinstance(weight, tt.FloatTensor)


@pytest.mark.parametrize("cls", [int, tt.Tensor.__base__, "Bare"])
def test_as_subclass_refuses_other_classes(cls):
    with pytest.raises(TypeError, match="as_subclass: expected .* subclass of Tensor"):
        tt.ones(2).as_subclass(cls)


@pytest.mark.parametrize("call", [
    "x + 1", "2 * x", "x + x", "x.view(-1)", "x[0]", "x[x > 1]", "tt.cat([x, x])", "x @ x", "x.sum()", "x.detach()",
    "x.clone()", "x.data", "tt.collate([x, x])", "x.sort().values", "tt.linalg.inv(x)",
])
def test_an_operation_gives_the_subclass_and_the_values_of_a_plain_tensor(call):
    plain = tt.tensor([[1.0, 2], [3, 4]])
    result, expected = (eval(call, {"tt": tt, "x": x}) for x in (Parameter(plain), plain))
    assert type(result) is Parameter and tt.equal(result, expected)


def test_feeding_reads_a_subclass_as_data():
    assert type(tt.feed([Parameter(tt.ones(2))])) is tt.Tensor


def test_a_change_in_place_keeps_the_object():
    weight = before = Parameter(tt.ones(2, 3), "w")
    weight += 1
    assert weight.mul_(2).t_() is tt.add(weight, 1, out=weight) is before
    weight.data = weight.double()
    assert (weight.label, weight.dtype, weight.tolist()) == ("w", tt.float64, [[5.0] * 2] * 3)


def test_attributes_belong_to_one_tensor():
    first, second = tt.ones(2), tt.ones(2)
    first.note = "a"
    assert (vars(first), vars(second), hasattr(first.view(2), "note")) == ({"note": "a"}, {}, False)
    del first.note
    with pytest.raises(AttributeError):
        del second.note
    first.__dict__ = {"other": 1}
    del first
    assert not [name for each in [tt.ones(2) for _ in range(300)] for name in vars(each)]


def test_the_dict_of_attributes_can_be_replaced():
    tensor, fresh = tt.ones(2), {}
    tensor.note = "a"
    old, tensor.__dict__ = tensor.__dict__, fresh
    fresh["other"] = 1
    assert (old, tensor.other, hasattr(tensor, "note")) == ({"note": "a"}, 1, False)


def test_no_way_of_setting_an_attribute_reaches_other_tensors():
    first = tt.ones(2)
    try:
        object.__setattr__(first, "note", 1)
    except TypeError:  # before Python 3.13
        pass
    (first.__getstate__() or {})["note"] = 1
    assert not hasattr(tt.ones(2), "note")


def test_properties_stay_read_only():
    with pytest.raises(AttributeError):
        tt.ones(2).shape = (1, 2)


@pytest.mark.parametrize("cls", [tt.Tensor, Bare, Slotted])
def test_a_cycle_through_an_attribute_is_collected(cls):
    tensor = tt.ones(2).as_subclass(cls)
    tensor.unit = [tensor]
    alive = weakref.ref(tensor)
    del tensor
    gc.collect()
    assert alive() is None


def test_a_plain_tensor_is_no_work_for_the_collector():
    assert not gc.is_tracked(tt.ones(2) + 1)


def test_a_finalizer_runs_once_and_may_keep_the_tensor():
    kept = []

    class Kept(tt.Tensor):
        def __del__(self):
            kept.append(self)

    Kept([1, 2])
    assert [each.tolist() for each in kept] == [[1, 2]]
    kept.clear()
    assert not kept


@pytest.mark.parametrize("cls", [tt.Tensor, Parameter, Slotted])
@pytest.mark.parametrize("duplicate", [
    copy.copy, copy.deepcopy, *(lambda x, p=p: pickle.loads(pickle.dumps(x, p)) for p in (2, 5)),
])
def test_copies_and_pickles_keep_the_class_and_attributes(cls, duplicate):
    tensor = tt.arange(6.0).view(2, 3).t().as_subclass(cls)
    tensor.unit = ["m"]
    result = duplicate(tensor)
    assert (type(result), result.unit, result.stride()) == (cls, ["m"], (1, 3)) and tt.equal(result, tensor)
    assert (result.unit is tensor.unit) == (result.data_ptr() == tensor.data_ptr()) == (duplicate is copy.copy)


def test_an_attribute_may_lead_back_to_its_tensor():
    tensor = Bare([1])
    tensor.me = tensor
    for result in copy.deepcopy(tensor), pickle.loads(pickle.dumps(tensor)):
        assert result.me is result is not tensor


def test_the_stored_pickle_of_a_subclass_loads():
    weight, noted = pickle.loads((STORED / "subclass.pickle").read_bytes())
    assert (type(weight), weight.label, weight.tolist()) == (Parameter, "w", [1.0, 2.0])
    assert (type(noted), noted.note, noted.tolist()) == (tt.Tensor, "n", [3])


@pytest.mark.parametrize("cls", [Parameter, Bare, Slotted])
def test_a_file_keeps_the_class_and_attributes(cls):
    tensor = tt.ones(2).as_subclass(cls)
    tensor.unit, tensor.note = "m", 1
    tt.save({"w": tensor}, file := io.BytesIO())
    with pytest.raises(pickle.UnpicklingError, match=f"{cls.__name__}.*add_safe_globals"):
        tt.load(io.BytesIO(file.getvalue()))
    with tt.serialization.safe_globals([cls]):
        loaded = tt.load(io.BytesIO(file.getvalue()))["w"]
    assert (type(loaded), loaded.unit, loaded.note, loaded.tolist()) == (cls, "m", 1, [1, 1])


def test_protocols_use_the_overrides_that_pytorchs_use_and_no_others():
    class Overriding(tt.Tensor):
        shape = (7, 7)
        mT = mH = None

        def unbind(self, dim=0):
            return ("first", "second")

        def numpy(self):
            return super().numpy() + 1

    x = tt.eye(2).as_subclass(Overriding)
    assert len(x) == 7 and list(x) == ["first", "second"] and x.__array__().tolist() == [[2, 1], [1, 2]]
    assert x.H.tolist() == tt.linalg.pinv(x).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("name", ["foo", "cuda", "__matmul__", "shape"])
def test_the_class_refuses_a_patch_that_it_would_not_honour(name):
    with pytest.raises(TypeError, match=f"cannot set '{name}'.*immutable"):
        setattr(tt.Tensor, name, lambda *_: None)
