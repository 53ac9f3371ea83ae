from collections.abc import Sequence

from tinytensor._tensor import Tensor

def deliver_all(results: Sequence[Tensor], out: Sequence[Tensor], op: str) -> list[Tensor]: ...
