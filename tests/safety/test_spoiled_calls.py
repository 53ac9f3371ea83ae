"""Take valid calls of every public callable, and spoil one argument at a time.

A spoiled call must raise an ordinary exception and change nothing, or else give sound tensors and change only its
target. The usual run makes a fixed sample of the calls. With `-s`, the last line counts them.
"""

import faulthandler
import random
import sys
import warnings
from collections import Counter
from contextlib import chdir, nullcontext
from inspect import Parameter

import numpy as np
import pytest
import valid_calls
from spoiling import (
    DISGUISES,
    HARMS,
    MEDDLERS,
    ODD_TENSORS,
    WRONG_VALUES,
    Marked,
    Trap,
    check_inside_storage,
    contents,
    on_meta,
    sprung_by_collections,
    sprung_by_warnings,
)
from support import THOROUGH, raw_bytes
from valid_calls import CALLABLES, duplicate, parameters, settings_kept

import tinytensor as tt

SHARE = 1 if THOROUGH else 0.1
MOST_SPRINGS = 40 if THOROUGH else 6
# These are the marks of a fault in the package, not of a refusal.
NEVER_RAISED = SystemError, NameError

WRITERS = (
    "__init__", "__set__", "__setitem__", "__setstate__", "__array_ufunc__", "embedding", "embedding_bag",
    "_lfilter_core_loop", "_overdrive_core_loop",
)
TAKE_ANYTHING = (
    "is_tensor", "__eq__", "__ne__", "__exit__", "__setattr__", "__deepcopy__", "__array_function__",
    "__dlpack_device__",
)
TELL_OF_LAYOUT = (
    "data_ptr", "stride", "storage_offset", "is_contiguous", "untyped_storage", "as_strided", "view", "view_as", "set_",
    "resize_", "resize_as_", "view_as_complex", "__bytes__", "__reduce_ex__", "__sizeof__", "_repr_html_", "new",
    "empty", "empty_like", "new_empty", "__init__", "__hash__", "rand_like", "randn_like", "randint_like",
    "view_as_real", "collate", "as_strided_", "as_strided_scatter", "new_empty_strided", "is_set_to",
)

COUNTS = Counter()


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("spoiled")):
        yield valid_calls.collect(most=4)
    faulthandler.cancel_dump_traceback_later()
    print(f"\n{len(CALLABLES)} callables, {COUNTS['refused'] + COUNTS['accepted']} spoiled calls: {dict(COUNTS)}")


def places(value, path=()):
    """The path to each argument, to each item in one, and so on, with what is there."""
    if len(path) > 1:
        yield path, value
    if type(value) is slice:
        value = value.start, value.stop, value.step
    if type(value) in (list, tuple, dict) and len(path) < 5:
        keys = list(value) if type(value) is dict else range(len(value))
        for key in keys if len(keys) < 4 or len(path) < 2 else (keys[0], keys[-1]):
            yield from places(value[key], (*path, key))


def replaced(value, path, make):
    if not path:
        return make(value)
    kind, key = type(value), path[0]
    items = dict(value) if kind is dict else [value.start, value.stop, value.step] if kind is slice else list(value)
    items[key] = replaced(items.get(key) if kind is dict else items[key], path[1:], make)
    return slice(*items) if kind is slice else kind(items)


def omitted(function, arguments):
    """The paths and defaults of the arguments that the call leaves out."""
    for position, (name, parameter) in enumerate(parameters(function).items()):
        by_position = parameter.kind is not Parameter.KEYWORD_ONLY and position < len(arguments[0])
        if parameter.default is not Parameter.empty and not by_position and name not in arguments[1]:
            yield (1, name), parameter.default


def state_of(value):
    kind = type(value)
    if kind in (tt.Tensor, Marked):
        storage = value.untyped_storage()
        return value.dtype, value.shape, value.stride(), value.storage_offset(), storage, state_of(storage)
    if kind is tt.UntypedStorage:
        return len(value) if value.device.type == "meta" else bytes(value)
    if kind is tt.TensorDeque:
        return value.view().shape, raw_bytes(value.view())
    return value.tobytes() if kind is np.ndarray else None


def values_of(result):
    return [(each.dtype, each.shape, each.tolist()) for each in contents(result) if type(each) is tt.Tensor]


class Trial:
    """The spoiled calls of one callable."""

    def __init__(self, name):
        self.name, self.function, self.last_name = name, CALLABLES[name], name.rpartition(".")[2]
        self.chance, self.faults = random.Random(name).random, {}
        # What is written in Python takes its `self`, and the parts of a protocol, on trust.
        is_member = name.rpartition(".")[0] in CALLABLES
        on_trust = is_member and (name.endswith("__") or name[0].islower())
        self.never_raised = NEVER_RAISED if on_trust else (*NEVER_RAISED, AttributeError, RecursionError)
        in_place = name.endswith("_") and not name.endswith("__") or self.last_name.startswith("__i")
        in_place |= "inplace" in parameters(self.function)
        self.writes = in_place or self.last_name in WRITERS or name.startswith("TensorDeque")

    def chosen(self, options, share=SHARE):
        return [option for option in options if self.chance() < share]

    def attempt(self, arguments, label, trap=None, around=None):
        """Gives the result, or the exception."""
        args, keywords = arguments
        given = contents(args) + contents(keywords)
        watched = [(each, state) for each in given if (state := state_of(each)) is not None]
        outs = set(map(id, contents(keywords.get("out"))))
        if trap:
            trap.victims = [each for each in given if each is not args and each is not keywords]
        self.label = label
        try:
            with around or nullcontext(), settings_kept() if self.last_name.startswith("set_") else nullcontext():
                outcome = self.function(*args, **keywords)
        except Exception as error:
            outcome = error.with_traceback(None)
        failed = isinstance(outcome, Exception)
        COUNTS["refused" if failed else "accepted"] += 1
        try:
            for each in given + contents(outcome):
                if type(each) in (tt.Tensor, Marked):
                    check_inside_storage(each)
            assert not isinstance(outcome, self.never_raised), repr(outcome)
            if not (trap and trap.sprung) and (failed or not self.writes):
                changed = {id(each) for each, state in watched if state_of(each) != state}
                assert changed <= (set() if failed else outs), "an argument changed"
        except AssertionError as error:
            self.note(str(error).partition("\n")[0])
        return outcome

    def note(self, fault):
        self.faults.setdefault(fault[:14], f"{fault}: {self.label}")

    def spoil(self, valid, paths, make, how, **options):
        arguments = duplicate(valid)
        for path in paths:
            arguments = replaced(arguments, path, make)
        return self.attempt(arguments, f"{paths} {how} in {self.call}", **options)

    def run(self, valid):
        self.call = f"{self.name}{valid_calls.outline(valid)}"
        given = [(path, value) for path, value in places(valid) if not (self.name == "Size.numel" and path == (0, 0))]
        given = [(path, value) for path, value in given if type(value) is not tt.Tensor or value.layout is tt.strided]
        tensors = [path for path, value in given if type(value) is tt.Tensor]
        # A `convert` that fails does so after `out` has been written.
        everywhere = given + [place for place in omitted(self.function, valid) if "convert" not in place[0]]
        self.give_objects(valid, given)
        for path, _ in everywhere:
            for how, make in self.chosen(WRONG_VALUES.items()):
                self.spoil(valid, [path], lambda _, make=make: make(), how)
        for paths in [[path] for path in tensors] + [tensors] * (len(tensors) > 1):
            for how, make in self.chosen(ODD_TENSORS.items()):
                self.spoil(valid, paths, make, how)
        self.disguise(valid, tensors)
        self.divert(valid, tensors, everywhere)
        for path, value in everywhere:
            for meddler in MEDDLERS.get(type(value), ()):
                self.meddle(lambda trap, how, path=path, value=value, meddler=meddler: self.spoil(
                    valid, [path], lambda old: meddler(value if old is None else old, trap), how, trap=trap
                ))
        self.meddle(lambda trap, how: self.spoil(
            valid, [], None, f"a collection {how}", trap=trap, around=sprung_by_collections(trap)
        ))
        self.misshape_out(valid, [path for path in tensors if path[1] == "out"])

    def give_objects(self, valid, given):
        for path, value in given:
            is_free = self.last_name in TAKE_ANYTHING or self.name.startswith("Size.") or "max_version" in path
            is_free |= self.name == "save" and not str(valid[0][1]).endswith((".npy", ".npz"))  # pickle takes anything
            if type(value) in (tt.Tensor, int, tt.dtype) and not is_free:
                outcome = self.spoil(valid, [path], lambda _: object(), "object()")
                if not isinstance(outcome, Exception) and outcome is not NotImplemented:
                    self.note("not refused")

    def disguise(self, valid, tensors):
        def result_with(make, how):
            tt.manual_seed(0)
            return self.spoil(valid, tensors, make, how)

        for how, make in self.chosen(DISGUISES.items()) if tensors else ():
            plain, disguised = result_with(lambda tensor: tensor, "plain"), result_with(make, how)
            if self.last_name not in TELL_OF_LAYOUT and repr(values_of(plain)) != repr(values_of(disguised)):
                self.note(f"gave {disguised!r}, not {plain!r}")

    def divert(self, valid, tensors, everywhere):
        """Wrong values again, in calls that go to a handler or a shape rule."""
        routes = {"a subclass": lambda tensor: tensor.as_subclass(Marked), "meta": on_meta, "a mode": None}
        for route, convert in routes.items():
            for path, _ in everywhere:
                for how, make in self.chosen(WRONG_VALUES.items(), SHARE / 5):
                    arguments = duplicate(valid)
                    for each in tensors if convert else ():
                        arguments = replaced(arguments, each, convert)
                    mode = None if convert else tt.overrides.BaseTorchFunctionMode()
                    self.attempt(replaced(arguments, path, lambda _, make=make: make()),
                                 f"{path} {how} by way of {route} in {self.call}", around=mode)

    def meddle(self, call):
        """Do each harm at the first chance that the call gives, then at the second, and so on."""
        for how, harm in self.chosen(HARMS.items()):
            for nth in range(MOST_SPRINGS):
                trap = Trap(harm, nth)
                call(trap, f"that {how} at chance {nth}")
                COUNTS["of which meddled with"] += trap.sprung
                if not trap.sprung:
                    break
            if nth == 0:
                return

    def misshape_out(self, valid, outs):
        def misshapen(tensor):
            return tensor.new_ones(1, 1, 1, 1)

        for path in outs:
            self.spoil(valid, [path], misshapen, "warnings as errors", around=warnings.catch_warnings(action="error"))
            self.meddle(lambda trap, how, path=path: self.spoil(
                valid, [path], misshapen, f"a warning {how}", trap=trap, around=sprung_by_warnings(trap)
            ))


@pytest.mark.parametrize("name", CALLABLES)
def test_spoiled_calls(name, calls):
    assert calls[name], f"{name} needs an example that calls it"
    faulthandler.dump_traceback_later(1800, exit=True, file=sys.__stderr__)  # a call that hangs ends the run
    trial = Trial(name)
    with warnings.catch_warnings(action="ignore"):
        for valid in calls[name]:
            trial.run(valid)
    assert not trial.faults, "\n".join(trial.faults.values())
