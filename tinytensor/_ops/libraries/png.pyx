"""Read the chunks and the samples of a PNG file. Pillow would narrow 16 bits to 8, and takes twice as long."""

from libc.stdint cimport uint8_t

from tinytensor._core.tensor cimport Tensor, data_of
from tinytensor._engine.tasks cimport run_tasks
from tinytensor._kernels.libraries.png cimport LANES, Scanlines, plan_unfilter
from tinytensor._kernels.parallel.pool cimport Tasks

import struct
import zlib

import tinytensor as tt

# The first row and column of each pass over an interlaced image, and the steps between them
ADAM7 = (0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)


def read_chunks(file: bytes) -> dict[bytes, bytes]:
    """Those up to the end of the pixels, whose parts are joined."""
    if not file.startswith(b"\x89PNG\r\n\x1a\n"):
        raise ValueError("it lacks the signature")
    chunks, parts, at = {}, [], 8
    while at + 8 <= len(file) and (file[at + 4:at + 8] == b"IDAT" or not parts):
        length, name = struct.unpack_from(">I4s", file, at)
        body, at = memoryview(file)[at + 8:at + 8 + length], at + 12 + length
        if zlib.crc32(body, zlib.crc32(name)).to_bytes(4) != file[at - 4:at]:
            if name[:1].isupper():  # the others are optional
                raise ValueError(f"its chunk {name!r} is damaged or cut short")
        elif name == b"IDAT":
            parts.append(body)
        else:
            chunks.setdefault(name, bytes(body))
    return chunks | {b"IDAT": b"".join(parts)}


cdef Tensor read_pass(stream, bytes data, rows, columns, channels, depth):
    cdef Tasks tasks
    length, step = (columns * channels * depth + 7) // 8, max(channels * depth // 8, 1)
    cdef bytes lines = stream.decompress(data, rows * (1 + length))
    if len(lines) != rows * (1 + length) or max(lines[::1 + length]) > 4:
        raise ValueError("it has too few rows, or an unknown filter")
    cdef Tensor padded = tt.zeros(1 + rows, step + length + LANES, dtype=tt.uint8, device="cpu")
    lines += bytes(LANES)
    cdef Scanlines job = Scanlines(<uint8_t*>data_of(padded), lines, rows, length, step)
    plan_unfilter(&job, &tasks)
    run_tasks(&tasks, padded)
    samples = padded[1:, step:step + length]
    if depth == 16:
        samples = samples.unflatten(1, (-1, 2)).flip(2).contiguous().view(tt.uint16)
    elif depth < 8:
        samples = samples[..., None] >> samples.new_tensor(range(8 - depth, -1, -depth)) & (1 << depth) - 1
    return samples.flatten(1)[:, :columns * channels].unflatten(1, (columns, channels)).contiguous()


def read_samples(data: bytes, width: int, height: int, channels: int, depth: int, interlaced: bool) -> Tensor:
    """(height, width, channels), in uint8 or uint16."""
    stream = zlib.decompressobj()
    if not interlaced:
        return read_pass(stream, data, height, width, channels, depth)
    samples = tt.empty(height, width, channels, dtype=tt.uint16 if depth == 16 else tt.uint8, device="cpu")
    for top, left, down, across in ADAM7:
        if (part := samples[top::down, left::across]).numel():
            part.copy_(read_pass(stream, data, len(part), part.size(1), channels, depth))
            data = stream.unconsumed_tail
    return samples
