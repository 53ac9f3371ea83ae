"""An image, or a batch of them, as pictures."""

from __future__ import annotations

import struct
import zlib
from base64 import b64encode
from typing import TYPE_CHECKING

import tinytensor as tt
from tinytensor._printing.markup import FLOW, PURPLE, note, tag

if TYPE_CHECKING:
    from tinytensor._tensor import Tensor

SHORTEST_SIDE, WIDEST_RATIO = 16, 4  # beyond these it is more likely a filter, or the vectors of some tokens
MOST_IMAGES, SIDE_ALONE, SIDE_IN_BATCH = 16, 256, 128


def as_batch(tensor: Tensor) -> Tensor | None:
    """A view of shape (images, height, width, channels), if it looks like images."""
    shape = tensor.shape
    if tensor.ndim in (3, 4) and shape[-1] in (1, 3, 4):
        images = tensor
    elif tensor.ndim in (3, 4) and shape[-3] in (1, 3, 4):
        images = tensor.movedim(-3, -1)
    elif tensor.ndim in (2, 3) and tensor.dtype in (tt.uint8, tt.bool):
        images = tensor.unsqueeze(-1)
    else:
        return None
    short, long = sorted(images.shape[-3:-1])
    if tensor.is_complex() or short < SHORTEST_SIDE or long > WIDEST_RATIO * short:
        return None
    return images if images.ndim == 4 else images.unsqueeze(0)


def pictures(tensor: Tensor) -> str:
    """Nothing if it does not look like images."""
    if (batch := as_batch(tensor)) is None:
        return ""
    side, longest = SIDE_ALONE if len(batch) == 1 else SIDE_IN_BATCH, max(batch.shape[1:3])
    step = -(-longest // side)
    pixels, remarks = as_pixels(batch[:MOST_IMAGES, ::step, ::step])
    if len(batch) > MOST_IMAGES:
        remarks.append(f"the first {MOST_IMAGES} of {len(batch):,} images")
    width = pixels.shape[2] * max(side // longest, 1)
    style = f"width:{width}px;max-width:100%;margin:0;image-rendering:pixelated"
    sources = [f"data:image/png;base64,{b64encode(png(image)).decode()}" for image in pixels]
    images = [f'<img alt="image {number}" style="{style}" src="{source}"/>' for number, source in enumerate(sources)]
    return tag("div", f"{FLOW}gap:4px;margin:4px 0", "".join(images)) + (note("; ".join(remarks)) if remarks else "")


def as_pixels(batch: Tensor) -> tuple[Tensor, list[str]]:
    """Bytes of red, green, blue and opacity, and what a reader must know about them."""
    values, remarks = batch.double(), []
    is_finite = values.isfinite()
    low, high = map(float, values[is_finite].aminmax()) if is_finite.any() else (0.0, 0.0)
    white = 1 if batch.is_floating_point() or batch.dtype is tt.bool else 255
    if 0 <= low <= high <= white:
        values = values / white
    else:
        remarks.append(f"black is {low:.4g} and white is {high:.4g}")
        values = (values[..., :3] / 2 - low / 2) / (high / 2 - low / 2 or 1)  # halves, so that nothing overflows
        if batch.shape[-1] == 4:
            remarks.append("the fourth channel is left out")
    pixels = tt.full((*values.shape[:-1], 4), 255, dtype=tt.uint8, device="cpu")
    pixels[..., :max(values.shape[-1], 3)] = (values.nan_to_num(0, 0, 0) * 255).round()
    if not is_finite.all():
        pixels[~is_finite.all(-1)] = pixels.new_tensor([*map(int, PURPLE.split(",")), 255])
        remarks.append("purple is not finite")
    return pixels, remarks


def png(pixels: Tensor) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    height, width, _ = pixels.shape
    rows = tt.cat([pixels.new_zeros(height, 1), pixels.flatten(1)], 1)  # each starts with its filter, which is none
    header = struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)  # 8 bits for each of four channels
    chunks = chunk(b"IHDR", header), chunk(b"IDAT", zlib.compress(bytes(memoryview(rows)))), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunks)
