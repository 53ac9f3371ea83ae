"""`freeze` and `quantize`. What does the work is slow to import, and so waits for their first use."""

from __future__ import annotations

from tinytensor._core.forks import fork_guard
from tinytensor._core.naming import named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, TypeAlias, TypeVar

    from tinytensor.nn import Module

    _Model = TypeVar("_Model", bound=Module)
    _Modules: TypeAlias = str | type | Module | Iterable[str | type | Module]


def freeze(model: _Model, *, exclude: _Modules = (), progress: bool | None = None) -> _Model:
    """Pack the model's matrices and filters once, in place, so that it runs faster with the same results.

    They keep their values, dtypes and shapes, and can be read as before, but a write raises. Biases and buffers stay as
    they are. So do the modules in `exclude`, given as objects, classes, or names, which may have `*` in them.

    Progress goes to stderr once the work has taken two seconds; `progress=True` or `False` overrides that.

    >>> model = tt.freeze(tt.nn.Linear(3, 2))
    >>> model(tt.ones(3)).shape
    tinytensor.Size([2])
    >>> tt.weight_format(model.weight)
    'float32'
    """
    _prepare("freeze", model, None, exclude, progress)
    return model


def quantize(model: _Model, bits: int = 8, *, exclude: _Modules = (), progress: bool | None = None) -> _Model:
    """`freeze` the model with weights of 8 or 4 bits. Inputs are quantized as they come, so it needs no calibration.

    Embeddings, convolutions and the last matrix get at least 8 bits. Small weights, and those with an infinity or a
    NaN, stay exact. A quantized weight keeps its dtype and shape, and reads as its rounded values.

    >>> model = tt.quantize(tt.nn.Sequential(tt.nn.Linear(64, 64), tt.nn.Linear(64, 64)), bits=4)
    >>> [tt.weight_format(layer.weight) for layer in model]
    ['int4', 'int8']
    """
    if type(bits) is not int or bits not in (8, 4):
        raise ValueError(f"quantize: bits must be 8 or 4; got {bits!r}")
    _prepare("quantize", model, bits, exclude, progress)
    return model


def _prepare(name: str, model: Any, bits: int | None, exclude: Any, progress: bool | None) -> None:
    with fork_guard:
        from tinytensor.nn._freezing.weights import prepare

    if progress is not None and type(progress) is not bool:
        raise TypeError(f"{name}: progress must be True, False or None; got {progress!r}")
    try:
        prepare(model, bits, exclude, progress)
    except (TypeError, ValueError, RuntimeError) as error:
        raise named(error, name) from None
