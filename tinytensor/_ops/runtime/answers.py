"""Questions that have one answer for every tensor."""

from __future__ import annotations

from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import decorators

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from tinytensor._types import Tensor

_, method, operation = decorators(shape=shapes.as_written, any_dtype=True, takes_frozen=True)


def _answer_for_tensors(declare: Callable[..., Any], name: str, answer: int, why: str, **options: Any) -> None:
    def question(input: Tensor) -> Any:
        return answer

    doc = f"Always {answer}: {why}.\n\n>>> tt.ones(1).{name}()\n{answer}\n"
    declare(name=name, doc=doc, borrows=True, **options)(question)


_answer_for_tensors(operation, "is_inference", True, "no tensor tracks gradients")
_answer_for_tensors(operation, "get_device", -1, "the CPU has no index")
_answer_for_tensors(method, "is_pinned", False, "there is no GPU to pin memory for")
_answer_for_tensors(method, "is_shared", False, "tensors go to other processes as copies", aten=[])
