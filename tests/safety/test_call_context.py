"""What the call context promises, tried on a valid call of every operation."""

import inspect
import re
from contextlib import chdir
from itertools import product

import pytest
import valid_calls
from spoiling import contents
from valid_calls import CALLABLES, duplicate, settings_kept

import tinytensor as tt

OPERATIONS = {name: each for name, each in CALLABLES.items() if hasattr(each, "_declaration")}
# These concern the object itself, which an ndarray cannot stand for.
OF_THE_OBJECT = ("is_tensor", "set_", "new", "to", "collate", "uncollate", "default_collate", "assert_close")


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("calls")):
        return valid_calls.collect(most=2)


def values(result):
    return repr([each.tolist() for each in contents(result) if tt.is_tensor(each)] or result)


@pytest.mark.parametrize("name", [name for name in OPERATIONS if name.rpartition(".")[2] not in OF_THE_OBJECT])
def test_an_ndarray_is_taken_wherever_an_input_tensor_is(name, calls):
    function = OPERATIONS[name]
    is_target = name.endswith("_") or next(iter(inspect.signature(function).parameters), "") == "self"
    for valid in calls[name] if name not in valid_calls.ALWAYS_REFUSED else ():
        for place, given in enumerate(valid[0]):
            is_dense = type(given) is tt.Tensor and given.layout is tt.strided
            if is_dense and given.dtype is not tt.bfloat16 and not (is_target and place == 0):
                results = []
                for convert in (lambda x: x, tt.Tensor.numpy):
                    args, keywords = duplicate(valid)
                    args[place] = convert(args[place])
                    tt.manual_seed(0)
                    results.append(function(*args, **keywords))
                assert "empty" in name or values(results[0]) == values(results[1])


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_error_names_the_function_that_was_called(name, calls):
    function = OPERATIONS[name]
    for valid in calls[name][:2]:
        for place, wrong in product(range(len(valid[0]) + 1), ("text", 99, tt.ones(7, 1, 5) * 1j)):
            args, keywords = duplicate(valid)
            args[place : place + 1] = [duplicate(wrong)]
            try:
                with settings_kept():
                    function(*args, **keywords)
            except (AssertionError, Warning):
                pass
            except Exception as error:
                assert re.match(rf"{function.__name__}(\(\) |: )", error.args[0]), repr(error)


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_argument_under_both_its_names_is_refused(name):
    function = OPERATIONS[name]
    table = function._declaration.parameters(function._in_place)
    for spelling, own, _, annotation, role in table:
        if role == "renamed" and spelling != own:
            value = True if "Flag" in annotation else tt.ones(1) if annotation == "Tensor" else 0
            first = next(row[0] for row in table if row[1] == own)
            with pytest.raises(TypeError, match=f"got {own} twice"):
                function(**{first: value, spelling: value})
