"""Every operation writes and shares only what its declaration says."""

import inspect
from contextlib import chdir

import pytest
from calls import contents, leaves
from valid_calls import CALLABLES, collect, duplicate, settings_kept

import tinytensor as tt

F = tt.nn.functional
OPERATIONS = {name: each for name, each in CALLABLES.items() if hasattr(each, "_declaration")}
BATCH, ONES = tt.arange(0.0, 24, 2).view(2, 2, 3), tt.ones(2)
WRITING = {
    "nn.functional.batch_norm": (BATCH, ONES, ONES, ONES, ONES, True),
    "nn.functional.instance_norm": (BATCH, ONES, ONES, ONES, ONES),
    "batch_norm": (BATCH, ONES, ONES, ONES, ONES, True, 0.1, 1e-5, False),
    "instance_norm": (BATCH, ONES, ONES, ONES, ONES, True, 0.1, 1e-5, False),
    "nn.functional.embedding": (tt.tensor([1]), BATCH[0], None, 1.0),
    "nn.functional.embedding_bag": (tt.tensor([[1]]), BATCH[0], None, 1.0),
    "nn.functional.silu": (BATCH, True),
}


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("calls")):
        return collect(9)


def addresses(value):
    return {tensor.untyped_storage().data_ptr() for tensor in leaves(value) if tensor.numel() and not tensor.is_meta}


def by_name(operation, args, keywords):
    declaration = operation._declaration
    own = {row[0]: row[1] for row in declaration.parameters(operation._in_place)}
    named = dict(zip(declaration.positional_names, args, strict=False))
    named["the rest"] = args[len(named):]
    return named | {own[keyword]: value for keyword, value in keywords.items()}


def run(operation, call):
    """The result, the arguments by name, the names of those that changed, and of those that were declared to."""
    args, keywords = duplicate(call)
    named = by_name(operation, args, keywords)
    operands = {name: value for name, value in named.items() if addresses(value)}
    before = {name: contents(value) for name, value in operands.items()}
    with settings_kept():
        result = operation(*args, **keywords)
    changed = {name for name, value in operands.items() if contents(value) != before[name]}
    return result, named, changed, set(operation._declaration.written(operation._in_place, named))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_keeps_to_its_declaration(name, calls):
    operation = OPERATIONS[name]
    flagged = "inplace" in inspect.signature(operation).parameters
    for call in calls[name] + [(args, keywords | {"inplace": True}) for args, keywords in calls[name] if flagged]:
        try:
            result, named, changed, written = run(operation, call)
        except (RuntimeError, TypeError, NotImplementedError):  # it is always refused, or has its flag by position
            continue
        assert changed <= written
        view = operation._declaration.view
        if view == "always":
            assert addresses(result) <= addresses(named) or not addresses(named)
        elif view is None:
            assert not addresses(result) & addresses([named[each] for each in named.keys() - written])


@pytest.mark.parametrize("name", WRITING)
def test_what_a_switch_turns_on_is_written(name):
    _, _, changed, written = run(OPERATIONS[name], (WRITING[name], {}))
    assert changed == written != set()
