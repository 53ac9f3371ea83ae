"""Every valid call again with subclasses, under a mode, and with meta tensors, beside its plain result."""

import itertools
import warnings
from contextlib import chdir
from functools import partial

import pytest
from spoiling import Marked, check_inside_storage, on_meta
from support import raw_bytes
from valid_calls import CALLABLES, Pair, collect, duplicate, settings_kept

import tinytensor as tt
from tinytensor._dispatch.call import Operation

OPERATIONS = [name for name, function in CALLABLES.items() if isinstance(function, Operation)]
TAKE_ONLY_A_SHAPE = "expand_as", "reshape_as", "resize_as_", "view_as"
GIVE_EACH_SLICE = "split", "unbind", "uncollate"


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
    if isinstance(value, Pair):
        return Pair(*mapped(tuple(value), convert))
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


def one_on_meta(position):
    positions = itertools.count()
    return lambda tensor: on_meta(tensor) if next(positions) == position else tensor


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_meta_tensor_in_any_position_gives_no_values(name, calls):
    """An error that the guard raises where it cannot be passed on would show as unraisable, or as a crash."""
    function = CALLABLES[name]
    for call in calls[name]:
        for position in range(len(tensors_in([call[0], list(call[1].values())]))):
            args, keywords = mapped(duplicate(call), one_on_meta(position))
            real = [tensor for tensor in tensors_in([args, list(keywords.values())]) if not tensor.is_meta]
            real = [tensor.to_dense() for tensor in real]
            before = [(tensor.shape, raw_bytes(tensor)) for tensor in real]
            try:
                with settings_kept(), warnings.catch_warnings(action="ignore"):
                    results = tensors_in(function(*args, **keywords))
            except (RuntimeError, TypeError, AssertionError, BufferError):
                assert [(tensor.shape, raw_bytes(tensor)) for tensor in real] == before
                continue
            if results and name.rpartition(".")[2] not in TAKE_ONLY_A_SHAPE:
                assert any(each.is_meta for each in results)


@pytest.mark.parametrize("name", OPERATIONS)
def test_vast_meta_tensors_take_no_memory(name, calls):
    """They stand for terabytes, so whatever is allocated to match them is a MemoryError."""
    function = CALLABLES[name]
    for call in calls[name]:
        ranks = [sum(size > 1 for size in tensor.shape) for tensor in tensors_in([call[0], list(call[1].values())])]
        if not any(ranks) or name.rpartition(".")[2] in GIVE_EACH_SLICE:
            continue
        try:
            results = run(function, call, partial(on_meta, factor=2 ** (40 // max(ranks))), tt.device("meta"))
        except (RuntimeError, TypeError, ValueError, IndexError, AssertionError, BufferError):
            continue
        for each in tensors_in(results):
            check_inside_storage(each)
