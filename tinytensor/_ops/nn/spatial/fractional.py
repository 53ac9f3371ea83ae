"""Max pooling whose windows lie at pseudo-random steps, after Graham's "Fractional Max-Pooling"."""

from __future__ import annotations

import tinytensor as tt
from tinytensor._dispatch import shapes
from tinytensor._dispatch.declaring import function
from tinytensor._engine.checks import require_floats, require_same_dtype
from tinytensor._ops.nn.spatial.windows import per_dim

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from tinytensor._types import Int, Ints, Tensor


def _declare(rank: int) -> None:
    def fractional_max_pool(
        input: Tensor, kernel_size: Int | Ints, output_size: Int | Ints | None = None, output_ratio: Any = None,
        return_indices: bool = False, _random_samples: Tensor | None = None,
    ) -> Any:
        require_floats(input)
        if output_size is None and output_ratio is None:
            raise ValueError("expected an output_size or an output_ratio")
        if input.ndim - rank not in (1, 2):
            raise RuntimeError(f"expected {rank + 1} or {rank + 2} dims, got {input.ndim}")
        batch, sizes = input if input.ndim == rank + 2 else input[None], input.shape[-rank:]
        if output_size is None:
            ratios = output_ratio if isinstance(output_ratio, tuple | list) else [output_ratio] * rank
            output_size = [int(size * ratio) for size, ratio in zip(sizes, ratios, strict=True)]
        kernel, counts = per_dim(kernel_size, rank, "kernel_size", 1), per_dim(output_size, rank, "output_size", 1)
        shape, samples = (*batch.shape[:2], rank), _random_samples
        if samples is None:
            samples = tt.rand(shape, dtype=input.dtype, device=input.device)
        require_same_dtype(input, samples, "_random_samples")
        # In two dims, the first sample is for the width.
        samples = samples[: len(batch)].flip(-1) if rank == 2 else samples[: len(batch)]
        if samples.shape != shape or any(n + k - 1 > size for n, k, size in zip(counts, kernel, sizes, strict=True)):
            raise RuntimeError(f"expected {shape} samples, and room for {counts} windows of {kernel} in {sizes}")
        places = batch.new_zeros(*shape[:2], 1, 1, dtype=tt.int64)  # of each tap of each window
        for size, taps, count, shift in zip(sizes, kernel, counts, samples.split(1, -1), strict=True):
            step = samples.new_tensor(size - taps) / max(count - 1, 1)
            starts = ((tt.arange(count, device=input.device) + shift) * step).long() - (shift * step).long()
            starts[..., -1] = size - taps
            along = starts[:, :, None, :, None, None] + tt.arange(taps, device=input.device)
            places = (places[:, :, :, None, :, None] * size + along).flatten(4).flatten(2, 3)
        windows = batch.flatten(2).gather(2, places.flatten(2)).view(places.shape)
        values, tap = windows.max(-1, keepdim=True)
        tap = tap.where(values == values, windows.isnan().cumsum(-1).argmax(-1, keepdim=True))  # the last NaN
        results = [each.view(*input.shape[:-rank], *counts) for each in (values, places.gather(-1, tap))]
        return tuple(results) if return_indices else results[0]

    name = f"fractional_max_pool{rank}d"
    doc = (f"The largest element of each of `output_size` windows, whose steps vary at random.\n\n"
           f">>> tt.nn.functional.{name}(tt.ones(1{', 5' * rank}), 2, 3).numel()\n{3 ** rank}\n")
    function(name=name, namespace="nn.functional", doc=doc, shape=shapes.as_written)(fractional_max_pool)


_declare(2)
_declare(3)
