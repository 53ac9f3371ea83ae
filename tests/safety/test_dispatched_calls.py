"""Every valid call again with subclasses, under a mode, and with meta tensors, beside its plain result."""

import warnings
from contextlib import chdir

import pytest
from valid_calls import CALLABLES, collect, duplicate, settings_kept

import tinytensor as tt
from tinytensor._dispatch.call import Operation

OPERATIONS = [name for name, function in CALLABLES.items() if isinstance(function, Operation)]


class Marked(tt.Tensor):
    pass


class Log(tt.overrides.TorchFunctionMode):
    def __init__(self):
        self.seen = []

    def __torch_function__(self, func, types, args=(), kwargs=None):
        self.seen.append(func)
        return func(*args, **kwargs)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("calls")):
        yield collect(3)


def mapped(value, convert):
    if type(value) in (list, tuple):
        return type(value)(mapped(item, convert) for item in value)
    if type(value) is dict:
        return {key: mapped(item, convert) for key, item in value.items()}
    return convert(value) if type(value) is tt.Tensor else value


def tensors_in(value):
    if isinstance(value, tuple | list):
        return [tensor for item in value for tensor in tensors_in(item)]
    return [value] if isinstance(value, tt.Tensor) else []


def outline(result):
    return [(tensor.dtype, tensor.shape) for tensor in tensors_in(result)]


def run(function, call, convert=lambda tensor: tensor, mode=None):
    args, keywords = mapped(duplicate(call), convert)
    with settings_kept(), warnings.catch_warnings(action="ignore"), mode or tt.device("cpu"):
        return function(*args, **keywords)


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_mode_sees_the_call_and_nothing_inside_it(name, calls):
    function = CALLABLES[name]
    if function._declaration.seen_by != "none":
        for call in calls[name]:
            try:
                expected = outline(run(function, call))
            except (RuntimeError, TypeError):  # it is always refused
                continue
            assert outline(run(function, call, mode=(log := Log()))) == expected
            assert log.seen == [function]


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_subclass_propagates(name, calls):
    function = CALLABLES[name]
    for call in calls[name]:
        if function._declaration.seen_by == "all" and tensors_in([call[0], list(call[1].values())]):
            try:
                expected = outline(run(function, call))
            except (RuntimeError, TypeError):
                continue
            result = run(function, call, lambda tensor: tensor.as_subclass(Marked))
            assert outline(result) == expected and all(type(each) is Marked for each in tensors_in(result))


def on_meta(tensor):
    return tensor.new_empty_strided(tensor.shape, [abs(stride) for stride in tensor.stride()], device="meta")


@pytest.mark.parametrize("name", OPERATIONS)
def test_meta_tensors_give_the_shapes_or_are_refused(name, calls):
    function = CALLABLES[name]
    for call in calls[name]:
        try:
            expected = outline(run(function, call))
        except (RuntimeError, TypeError):
            continue
        try:
            result = run(function, call, on_meta, tt.device("meta"))
        except RuntimeError as error:
            if "no values" in str(error) or "cannot move" in str(error) or "one device" in str(error):
                continue
            raise
        assert outline(result) == expected
