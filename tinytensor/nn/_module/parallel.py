"""The wrapper that would spread a batch over GPUs."""

from __future__ import annotations

from typing import Any

from tinytensor.nn._module.module import Module


class DataParallel(Module):
    """It calls `module`, as PyTorch's does without a GPU. Its keys start with `module.`.

    >>> list(tt.nn.DataParallel(tt.nn.PReLU()).state_dict())
    ['module.weight']
    """

    def __init__(self, module: Module, device_ids: Any = None, output_device: Any = None, dim: int = 0) -> None:
        super().__init__()
        self.module = module
        self.device_ids: list[int] = []

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        return self.module(*inputs, **kwargs)
