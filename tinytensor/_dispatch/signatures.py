"""The signature that callers see: the function's own, and what its declaration adds."""

import inspect
import math
from inspect import Parameter
from keyword import iskeyword

from tinytensor._dispatch.declaring import Declaration


def signature_of(declaration: Declaration, in_place: bool) -> inspect.Signature:
    own = inspect.signature(declaration.function)
    table = declaration.parameters(in_place)
    # A parameter that may come under another name is optional to Python, and so is any positional one after it.
    first_renamed = min((position for _, _, position, _, role in table if role == "renamed"), default=math.inf)
    parameters, flagged = [], declaration.inplace == "flag"
    for position, parameter in enumerate(own.parameters.values()):
        if in_place and position == 0 and not flagged:
            parameter = parameter.replace(name="self", annotation="Tensor")
        if parameter.name == declaration.spread:
            name = "args" if parameter.name.endswith("s") else f"{parameter.name}s"
            annotation = "Any" if parameter.name == "args" else f"Int | {parameter.annotation.removesuffix(' | None')}"
            parameters.append(Parameter(name, Parameter.VAR_POSITIONAL, annotation=annotation))
        elif parameter.name != ("inplace" if flagged else "out") or not in_place:
            parameters.append(_optional(parameter) if position >= first_renamed else parameter)
    for name, _, _, annotation, role in table:
        if role != "passed" and name != "args" and not iskeyword(name):
            if name == "out" and own.return_annotation != "Tensor":
                annotation = "Outs"
            added = Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation)
            parameters.append(
                added.replace(default=False) if annotation == "bool" and role == "placement" else _optional(added)
            )
    return own.replace(parameters=parameters, return_annotation="Tensor" if in_place else own.return_annotation)


def bare(signature: inspect.Signature) -> inspect.Signature:
    """Without the annotations, whose names mean something only in the stubs."""
    return inspect.Signature([each.replace(annotation=each.empty) for each in signature.parameters.values()])


def _optional(parameter: Parameter) -> Parameter:
    if parameter.default is not Parameter.empty:
        return parameter
    takes_none = parameter.annotation.endswith("None") or parameter.annotation in ("Out", "Outs", "Axes")
    return parameter.replace(default=None, annotation=parameter.annotation + ("" if takes_none else " | None"))
