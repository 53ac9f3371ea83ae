"""The facts of each declaration, against PyTorch's schemas, and which public functions are one object."""

from collections import defaultdict
from operator import attrgetter

import torch

import tinytensor as tt
from tinytensor._ops.aten import OWNERS, operation_for
from tinytensor._ops.exports import operations_of

FORMS = [(operation, operation._declaration) for owner in (*OWNERS, "tinytensor.signal.windows")
         for operation in list(operations_of(owner).values())]


def schemas(operator):
    return torch._C._jit_get_schemas_for_operator(f"aten::{operator}")


def tensor_arguments(operator):
    """Those of all its overloads that work on tensors, and not on TorchScript's lists."""
    return [argument for schema in schemas(operator) for argument in schema.arguments
            if str(argument.type) in ("Tensor", "Optional[Tensor]")]


def operators():
    return [(operator, operation, declaration) for operation, declaration in FORMS
            for operator in declaration.aten_names(operation)]


def test_every_declared_operator_exists_and_is_found():
    assert len(operators()) > 1000
    assert [name for name, _, _ in operators() if not schemas(name) or not operation_for(f"aten::{name}")] == []


def test_no_operation_denies_the_operator_of_its_name():
    denied = [operation for operation, declaration in FORMS if not declaration.aten_names(operation)
              and operation.__module__ != "tinytensor.signal.windows" and tensor_arguments(operation.__name__)]
    assert denied == []


def test_what_a_schema_writes_is_declared():
    wrong = set()
    for operator, operation, declaration in operators():
        written = declaration.written(operation._in_place)
        theirs = {each.name for each in tensor_arguments(operator) if each.is_write and not each.kwarg_only}
        if not {declaration.own_names[0] if name == "self" else name for name in theirs} <= set(written):
            wrong.add(operator)
        if operation.__name__.endswith("_") and not theirs:
            wrong.add(operator)
    assert wrong == {"retain_grad"}  # it is refused


def test_what_a_schema_aliases_is_declared_a_view():
    """The converse does not hold: the schemas of `dropout` and `einsum` hide that they can return their input."""
    aliasing = {name for name, _, _ in operators() if any(each.alias_info and not each.is_write
                                                          for each in tensor_arguments(name))}
    assert {"view", "split", "reshape", "to"} <= aliasing
    assert [each for name, each, declaration in operators() if name in aliasing and not declaration.view] == []


def test_functions_are_one_object_where_pytorchs_are():
    ours, theirs = defaultdict(set), defaultdict(set)
    for owner in ("torch", "Tensor", "nn.functional", "linalg", "fft", "special", "signal.windows", "nn.init"):
        mine, other = attrgetter(owner)(tt), attrgetter(owner)(torch)
        for name in set(dir(mine)) & set(dir(other)):
            if callable(getattr(mine, name)) and not isinstance(getattr(mine, name), type):
                ours[getattr(mine, name)].add(f"{owner}.{name}")
                theirs[getattr(other, name)].add(f"{owner}.{name}")
    assert {"torch.conv2d", "nn.functional.conv2d"} in ours.values()
    assert set(map(frozenset, ours.values())) == set(map(frozenset, theirs.values()))
