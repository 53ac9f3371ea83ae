"""The decorators that declare an operation. Its functions, methods, exports, stubs and API entry follow from that.

`@function` declares a function, `@method` a method of `Tensor`, and `@operation` both. The name that is decorated stays
the bare function, for its own module's use. The parameters' annotations say how `call.pyx` reads the arguments.
"""

from __future__ import annotations

from tinytensor._core.forks import fork_guard
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.shapes import at_full_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any, Literal, Protocol, TypeVar

    from tinytensor._dispatch.shapes import Rule

    Function = TypeVar("Function", bound=Callable[..., Any])

    class Decorator(Protocol):
        def __call__(self, **options: Any) -> Callable[[Function], Function]: ...

OPERATIONS: dict[str, dict[str, Operation]] = {}  # by owner, which is a public module or "Tensor", and then by name

NUMPY_SYNONYMS = {"axis": "dim", "keepdims": "keepdim"}  # PyTorch takes these everywhere
PLACEMENT = {"layout": "DeviceLayout | None", "device": "Device | None", "requires_grad": "bool", "pin_memory": "bool"}
_OPERANDS = "Tensor", "Operand", "Value", "Out", "ArrayLike", "Data", "Any", "object", "tuple"


def takes_tensors(annotation: Any) -> bool:
    """Whether a parameter is for operands, and not for sizes, dims or settings."""
    return any(word in annotation for word in _OPERANDS)


class Declaration:
    """The options of the decorators:

    name       Its name, if that is not the function's.
    aliases    Further names. One such as "special.expit" is a function of that submodule.
    namespace  The submodule that exports it, such as "linalg".
    out        It gains `out=`, which must have the "same dtype" as the result, or one that this can be "cast" to.
               A function that can do better, by writing there directly, has an `out` parameter of its own instead.
    inplace    It gains the method `name_`, which takes over the result's "values", or its "header" if that is a view.
               A function with an `out` of its own gets `IN_PLACE` for that, and writes to its first argument.
               One with an `inplace` "flag" gains the function `name_` instead, which sets that.
    spread     Its last positional parameter, a sequence, may be written out, as in `view(2, 3)`.
               One called "args" always gets a tuple of all the further arguments.
    synonyms   Further keywords, and the parameters that they stand for.
    factory    It gains `layout`, `device`, `requires_grad` and `pin_memory`, which the call context deals with.
    borrows    It gets the caller's very tensors, not private headers, which saves some 15 ns for each. It must then not
               look at one again after anything that could let it change: see the safety rules in the architecture.
    overloads  Signatures for the stubs, where one cannot say what is returned.
    source     The module whose import declares it, if that is not the function's.

    These tell the dispatcher what it needs to know:

    seen_by    Whose `__torch_function__` gets the call: "all", only "modes", or "none". By default only modes see a
               factory, and nothing sees a function without a parameter for a tensor.
    shape      Its rule in `shapes.py`, for meta tensors.
    any_dtype  It only views, moves or casts elements, and so takes the dtypes that are for storage only too.
    takes_frozen  It gets a frozen tensor as it is, and not its unpacked values: it reads only the header, or
               has a way for packed weights, or only calls other operations.
    default_device  Whether `with device(...)` applies. It does to a factory whose first argument is no tensor.
    """

    def __init__(
        self, function: Callable[..., Any], is_function: bool, is_method: bool, *, name: str | None = None,
        aliases: Sequence[str] = (), namespace: str | None = None, out: Literal["same dtype", "cast"] | None = None,
        inplace: Literal["values", "header", "flag"] | None = None, spread: str | None = None,
        synonyms: Mapping[str, str] | None = None, factory: bool = False, borrows: bool = False,
        overloads: Sequence[str] = (), doc: str | None = None, source: str | None = None,
        seen_by: Literal["all", "modes", "none"] | None = None, shape: Rule = at_full_size, any_dtype: bool = False,
        default_device: bool | None = None, takes_frozen: bool = False,
    ) -> None:
        self.function, self.is_function, self.is_method = function, is_function, is_method
        self.name, self.doc = name or function.__name__, doc or function.__doc__
        self.source = source or function.__module__
        self.module = f"tinytensor.{namespace}" if namespace else "tinytensor"
        self.aliases, self.out, self.inplace, self.spread = aliases, out, inplace, spread
        self.synonyms, self.factory, self.borrows, self.overloads = synonyms or {}, factory, borrows, overloads
        self._seen_by, self.shape, self.any_dtype, self.takes_frozen = seen_by, shape, any_dtype, takes_frozen
        if default_device is None:
            default_device = factory and self.own_names[0] not in ("self", "input")
        self.default_device = default_device
        if not self.doc or out not in (None, "same dtype", "cast") or inplace not in (None, "values", "header", "flag"):
            raise ImportError(f"{self.name} lacks a docstring, or has an unknown option for out or inplace")

    def export(self) -> None:
        for alias in (self.name, *self.aliases):
            namespace, _, name = alias.rpartition(".")
            module = f"tinytensor.{namespace}" if namespace else self.module
            if self.is_function:
                self._bind(module, name, False)
            if self.is_method and not namespace:
                self._bind("Tensor", name, False)
            if self.inplace == "flag":
                self._bind(module, f"{name}_", True)
            elif self.inplace and not namespace:
                self._bind("Tensor", f"{name}_", True)

    def _bind(self, owner: str, name: str, in_place: bool) -> None:
        made = OPERATIONS.setdefault(owner, {}).setdefault(name, Operation(name, owner))
        # An import may be tried again.
        if made._declared and made._declared.function.__code__ != self.function.__code__:
            raise ImportError(f"{name} is declared twice")
        made._declare(self, in_place)

    def doc_of(self, name: str, in_place: bool) -> str:
        with fork_guard:
            from inspect import cleandoc
        note = f"`{self.name}`, in place." if in_place else f"Another name for `{self.name}`." * (name != self.name)
        return f"{note}\n\n{cleandoc(self.doc or '')}".lstrip()

    @property
    def own_names(self) -> tuple[str, ...]:
        code = self.function.__code__
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    @property
    def seen_by(self) -> str:
        if self._seen_by:
            return self._seen_by
        if self.default_device:
            return "modes"
        given = [annotation for name, annotation in self.function.__annotations__.items() if name != "return"]
        return "all" if any(map(takes_tensors, given)) else "none"

    @property
    def positional_names(self) -> tuple[str, ...]:
        return self.own_names[: self.function.__code__.co_argcount]

    @property
    def device_position(self) -> int | None:
        """None unless it takes a `device` by position."""
        return self.positional_names.index("device") if "device" in self.positional_names else None

    def device_among(self, args: Sequence[Any], keywords: Mapping[str, Any]) -> Any:
        position = self.device_position
        return args[position] if position is not None and position < len(args) else keywords.get("device")

    def written(self, in_place: bool) -> tuple[str, ...]:
        """The parameters whose tensors a call may change."""
        if in_place or (self.name.endswith("_") and not self.name.endswith("__")):
            return self.own_names[:1]
        return ("out",) if self.out or self.takes_out else ()

    @property
    def takes_out(self) -> bool:
        return "out" in self.own_names

    def parameters(self, in_place: bool) -> list[tuple[str, str, int, str, str]]:
        """For each keyword: its name, the parameter's name, position and annotation, and what becomes of it."""
        names, annotations = self.own_names, self.function.__annotations__
        table = {name: (name, name, i, annotations[name], "passed") for i, name in enumerate(names)}
        for synonym, name in (NUMPY_SYNONYMS | dict(self.synonyms)).items():
            if name in names and synonym not in names:
                table[synonym] = (synonym, *table[name][1:4], "renamed")
        if self.spread:  # None stands for its absence here too
            table[self.spread] = (*table[self.spread][:4], "renamed")
        if self.out:
            table["out"] = ("out", "out", len(names), "Out", "delivered")
        if self.factory:
            table |= {name: (name, name, len(names), PLACEMENT[name], "placement") for name in PLACEMENT}
        if in_place:
            table.pop("inplace" if self.inplace == "flag" else "out", None)
            if names[0] != "self":
                table.pop("self", None)  # a synonym
                table[names[0]] = (names[0] if self.inplace == "flag" else "self", *table[names[0]][1:])
        return list(table.values())


def _decorator(is_function: bool, is_method: bool, shared: Mapping[str, Any]) -> Decorator:
    def with_options(**options: Any) -> Callable[[Function], Function]:
        def declare(decorated: Function) -> Function:
            Declaration(decorated, is_function, is_method, **{**shared, **options}).export()
            return decorated

        return declare

    return with_options


def decorators(**shared: Any) -> tuple[Decorator, Decorator, Decorator]:
    """`function`, `method` and `operation`, with the options that all the declarations of a module share."""
    return _decorator(True, False, shared), _decorator(False, True, shared), _decorator(True, True, shared)


function, method, operation = decorators()
