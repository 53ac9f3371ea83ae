"""Subclasses and modes. tests/oracle/test_dispatch.py compares what each kind of call hands over with PyTorch."""

import copy
import io
import pickle
import threading
from unittest import mock

import numpy as np
import pytest
from support import output_of, posix_only

import tinytensor as tt
from tinytensor._C import DisableTorchFunction, DisableTorchFunctionSubclass
from tinytensor.overrides import TorchFunctionMode

F = tt.nn.functional


class Boxes(tt.Tensor):
    pass


class Corners(Boxes):
    pass


class Masks(tt.Tensor):
    pass


class Log(TorchFunctionMode):
    def __init__(self):
        self.seen = []

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.seen.append(func)
        return func(*args, **kwargs)


def boxes():
    return tt.ones(2, 2).as_subclass(Boxes)


def through_a_file(value):
    tt.save(value, file := io.BytesIO())
    return tt.load(io.BytesIO(file.getvalue()), weights_only=False)


@pytest.mark.parametrize("duplicate", [
    copy.copy, copy.deepcopy, through_a_file, lambda x: pickle.loads(pickle.dumps(x)),
])
def test_a_subclass_survives_with_its_attributes(duplicate):
    x = boxes()
    x.canvas = 640, 480
    twin = duplicate(x)
    assert (type(twin), twin.canvas, twin.tolist()) == (Boxes, (640, 480), x.tolist())


def test_the_deepest_subclass_wins_and_strangers_are_refused():
    assert type(boxes() + boxes().as_subclass(Corners)) is Corners
    with pytest.raises(TypeError, match="no __torch_function__ implements add; asked Boxes, Masks"):
        tt.add(boxes(), boxes().as_subclass(Masks))


@pytest.mark.parametrize("count", [1, 2, 200, 5000])
@pytest.mark.parametrize("join", [tt.cat, tt.stack, tt.vstack, tt.utils.data.default_collate])
def test_the_last_item_of_a_list_is_seen(join, count):
    assert type(join([*[tt.ones(2, 2)] * (count - 1), boxes()])) is Boxes


def test_any_class_can_take_part():
    class Diagonal:
        @classmethod
        def __torch_function__(cls, func, types, args=(), kwargs=None):
            return func, types, args, kwargs

    x, other = tt.ones(2), Diagonal()
    assert tt.mul(x, other=other) == (tt.mul, (Diagonal,), (x,), {"other": other})
    assert tt.cat([x, other], dim=0)[::3] == (tt.cat, {"dim": 0})
    assert tt.concat(other)[0] is tt.concat
    assert (x @ other)[0] is tt.Tensor.matmul


def test_a_parameter_gives_plain_tensors_and_keeps_another_subclass():
    assert type(tt.nn.Parameter(tt.ones(2)).clone()) is tt.Tensor
    layer = tt.nn.Linear(2, 2)
    layer.weight = tt.nn.Parameter(boxes())
    assert type(layer.weight) is Boxes and isinstance(layer.weight, tt.nn.Parameter) and layer.weight.requires_grad
    assert type(layer(tt.ones(2))) is Boxes and len(list(layer.parameters())) == 2


def test_a_class_that_relies_on_torch_dispatch_has_no_instances():
    class Logged(tt.Tensor):
        __torch_function__ = tt._C._disabled_torch_function_impl
        __torch_dispatch__ = classmethod(print)

    for make in Logged, lambda: tt.ones(1).as_subclass(Logged), lambda: Logged._make_wrapper_subclass(Logged, [1]):
        with pytest.raises(NotImplementedError, match="Logged (has|needs) a __torch_dispatch__"):
            make()


def test_a_mode_sees_the_very_function_once():
    x = tt.ones(2, 2)
    with Log() as log:
        F.normalize(x), tt.concat([x]), x.view(4), tt.einsum("ij->", x), x[0], x.T, tt.get_default_dtype(), repr(x)
    expected = F.normalize, tt.concat, tt.Tensor.view, tt.einsum, tt.Tensor.__getitem__, tt.Tensor.T.__get__
    assert log.seen == [*expected, tt.Tensor.__repr__]


def test_modes_nest_and_come_before_subclasses():
    x = boxes()
    with Log() as outer, Log() as inner:
        result = tt.exp(x)
    assert type(result) is Boxes and outer.seen == inner.seen == [tt.exp]


def test_a_mode_belongs_to_its_thread():
    x = tt.ones(2)
    with Log() as log:
        thread = threading.Thread(target=x.exp)
        thread.start()
        thread.join()
    assert log.seen == []


def test_a_mode_is_open_again_after_an_error_and_closed_after_its_block():
    x = tt.ones(2)
    with Log() as log:
        with pytest.raises(RuntimeError, match="^view: "):
            x.view(3)
        x.exp()
    x.log()
    assert log.seen == [tt.Tensor.view, tt.Tensor.exp]


def test_disabling():
    x = boxes()
    with Log() as log:
        with DisableTorchFunctionSubclass():
            assert type(x.exp()) is tt.Tensor
        with DisableTorchFunction():
            assert type(x.log()) is tt.Tensor and not tt.overrides.has_torch_function([x])
    assert log.seen == [tt.Tensor.exp] and type(x.exp()) is Boxes


def test_an_ndarray_beside_a_subclass():
    assert type(boxes() * np.ones(2, np.float32)) is Boxes
    assert np.asarray(boxes()).tolist() == [[1, 1], [1, 1]]


def test_a_subclass_prints_under_its_name():
    assert repr(boxes()) == "Boxes([[1., 1.],\n       [1., 1.]])"
    assert "<table" in boxes()._repr_html_()


def test_an_operation_is_an_ordinary_callable():
    assert mock.Mock(side_effect=tt.neg)(tt.ones(1)).item() == tt.neg.__call__(tt.ones(1)).item() == -1


@posix_only
def test_another_threads_mode_does_not_come_along_in_a_fork():
    assert output_of("""
        import os, threading, warnings
        import tinytensor as tt
        warnings.simplefilter("ignore")
        opened, done = threading.Event(), threading.Event()
        def hold():
            with tt.device("meta"):
                opened.set()
                done.wait()
        threading.Thread(target=hold).start()
        opened.wait()
        if os.fork() == 0:
            print(tt.ones(1).device, flush=True)
            os._exit(0)
        os.wait()
        done.set()
    """) == "cpu"


def test_every_method_and_property_has_a_name():
    unseen = {"__torch_function__", "_make_subclass", "_make_wrapper_subclass"}
    for name in set(dir(tt.Tensor)) - set(dir(object)) - unseen:
        member = getattr(tt.Tensor, name)
        if callable(member):
            assert getattr(tt.Tensor, tt.overrides.resolve_name(member).removeprefix("tinytensor.Tensor.")) is member
        elif hasattr(member, "__get__"):
            assert tt.overrides.resolve_name(member.__get__) == f"tinytensor.Tensor.{name}.__get__"
    for other in (len, str.join, property(len).__get__, property().__get__, tt.Tensor.T.__repr__):
        assert tt.overrides.resolve_name(other) is None
