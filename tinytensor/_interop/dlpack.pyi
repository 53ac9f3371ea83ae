from typing import final

from typing_extensions import CapsuleType

from tinytensor._tensor import Tensor

@final
class Lease: ...

def export_dlpack(
    self: Tensor, *, stream: int | None = None, max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None, copy: bool | None = None,
) -> CapsuleType: ...
def dlpack_device(self: Tensor) -> tuple[int, int]: ...
