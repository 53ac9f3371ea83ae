"""The decorators that declare an operation. Its functions, methods, exports, stubs and API entry follow from that.

`@function` declares a function, `@method` a method of `Tensor`, and `@operation` both. The name that is decorated stays
the bare function, for its own module's use. The parameters' annotations say how `call.pyx` reads the arguments.
"""

from __future__ import annotations

from tinytensor._core.forks import fork_guard
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.shapes import needs_values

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
ATEN_PREFIXES = {"tinytensor.fft": "fft_", "tinytensor.linalg": "linalg_", "tinytensor.special": "special_"}
# As in PyTorch, these functions of `nn.functional` are the very objects at the top level. A handler can tell.
SHARED_WITH_FUNCTIONAL = {
    "adaptive_avg_pool1d", "avg_pool1d", "bilinear", "celu_", "channel_shuffle", "conv1d", "conv2d", "conv3d",
    "conv_transpose1d", "conv_transpose2d", "conv_transpose3d", "cosine_similarity", "hardshrink", "pairwise_distance",
    "pdist", "pixel_shuffle", "pixel_unshuffle", "prelu", "relu_", "rrelu_", "selu_", "threshold_",
}


def operation_at(owner: str, name: str, source: str | None = None) -> Operation:
    """It is made if there is none yet. `source` is the module to import when it is first used."""
    if owner == "tinytensor.nn.functional" and name in SHARED_WITH_FUNCTIONAL:
        fresh = operation_at("tinytensor", name, source)
    else:
        fresh = Operation(name, owner, source)
    return OPERATIONS.setdefault(owner, {}).setdefault(name, fresh)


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
    shape      Its rule in `shapes.py`, for meta tensors. Without one it refuses them.
    any_dtype  It only views, moves or casts elements, and so takes the dtypes that are for storage only too.
    takes_frozen  It gets a frozen tensor as it is, and not its unpacked values: it reads only the header, or
               has a way for packed weights, or only calls other operations. With `view`, or the shape
               `as_written`, it gets a conjugate as it is too. `view="always"` implies it.
    default_device  Whether `with device(...)` applies. It does to a factory whose first argument is no tensor.
    aten       The ATen operators whose work it does, where that is not just the one of its name: see `aten_names`.
               Their arguments and results may differ from its own, as those of `native_layer_norm` do.
    writes     Further parameters that it changes, each with the one that turns this on: see `written`.
    view       Its results share memory with an operand "always", or "maybe", as `reshape`'s do. With None they
               never do, unless they are what it writes.
    """

    def __init__(
        self, function: Callable[..., Any], is_function: bool, is_method: bool, *, name: str | None = None,
        aliases: Sequence[str] = (), namespace: str | None = None, out: Literal["same dtype", "cast"] | None = None,
        inplace: Literal["values", "header", "flag"] | None = None, spread: str | None = None,
        synonyms: Mapping[str, str] | None = None, factory: bool = False, borrows: bool = False,
        overloads: Sequence[str] = (), doc: str | None = None, source: str | None = None,
        seen_by: Literal["all", "modes", "none"] | None = None, shape: Rule = needs_values, any_dtype: bool = False,
        default_device: bool | None = None, takes_frozen: bool = False, aten: Sequence[str] | None = None,
        writes: Mapping[str, str] | None = None, view: Literal["always", "maybe"] | None = None,
    ) -> None:
        self.function, self.is_function, self.is_method = function, is_function, is_method
        self.name, self.doc = name or function.__name__, doc or function.__doc__
        self.source = source or function.__module__
        self.module = f"tinytensor.{namespace}" if namespace else "tinytensor"
        self.aliases, self.out, self.inplace, self.spread = aliases, out, inplace, spread
        self.synonyms, self.factory, self.borrows, self.overloads = synonyms or {}, factory, borrows, overloads
        self._seen_by, self.shape, self.any_dtype = seen_by, shape, any_dtype
        self.aten, self.writes, self.view = aten, writes or {}, view
        self.takes_frozen = takes_frozen or view == "always"
        self._writes_by_position: bool | None = None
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
        made = operation_at(owner, name)
        # An import may be tried again.
        if made._declared and made._declared.function.__code__ != self.function.__code__:
            raise ImportError(f"{name} is declared twice")
        made._declare(self, in_place)

    def doc_of(self, name: str, in_place: bool) -> str:
        with fork_guard:
            from inspect import cleandoc
        note = ""
        if in_place:
            note = f"`{self.name}`, in place."
        elif name != self.name:
            note = f"Another name for `{self.name}`."
        return f"{note}\n\n{cleandoc(self.doc or '')}".lstrip()

    @property
    def own_names(self) -> tuple[str, ...]:
        code = self.function.__code__
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]

    @property
    def seen_by(self) -> str:
        if self._seen_by is None:  # it is kept, as every diverted call asks
            given = [annotation for name, annotation in self.function.__annotations__.items() if name != "return"]
            self._seen_by = "modes" if self.default_device else "all" if any(map(takes_tensors, given)) else "none"
        return self._seen_by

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

    def aten_names(self, operation: Operation) -> list[str]:
        """Those of one of its forms, without `aten::` or an overload. A profile shows the first."""
        name = ATEN_PREFIXES.get(operation.__module__, "") + operation.__name__
        if self.aten is not None and name == ATEN_PREFIXES.get(self.module, "") + self.name:
            names = list(self.aten)
        elif self.seen_by == "none" or name.startswith("__") or self.module == "tinytensor.signal.windows":
            names = []
        else:
            names = [name]
        if names and "inplace" in self.own_names and not self.inplace:  # as `silu_`, which has no function of its own
            names.append(f"{names[0]}_")
        return names

    def written(self, in_place: bool, arguments: Mapping[str, Any] | None = None) -> tuple[str, ...]:
        """The parameters whose tensors a call may change. Its arguments, by name, can rule some out."""
        switches = dict(self.writes)
        if "inplace" in self.own_names and not in_place:
            switches[self.own_names[0]] = "inplace"
        if switches and arguments is not None:
            defaults = zip(reversed(self.positional_names), reversed(self.function.__defaults__ or ()), strict=False)
            values = {**dict(defaults), **arguments}
            switches = {name: switch for name, switch in switches.items()
                        if values.get(switch) is not None and values[switch] is not False}  # a `max_norm` of 0 is on
        if in_place or (self.name.endswith("_") and not self.name.endswith("__")):
            return self.own_names[0], *switches
        return ("out", *switches) if self.out or self.takes_out else tuple(switches)

    @property
    def writes_by_position(self) -> bool:
        if self._writes_by_position is None:  # it is kept, as every call with a conjugate asks
            self._writes_by_position = any(name in self.positional_names for name in self.written(False))
        return self._writes_by_position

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
