"""PNG and GIF files of the kinds that Pillow does not write."""

import struct
import zlib

import numpy as np

ADAM7 = [(0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)]
# Each colour type, with its channels and a depth
PNG_KINDS = [(kind, channels, depth) for kind, channels, depths in [
    (0, 1, (1, 2, 4, 8, 16)), (2, 3, (8, 16)), (3, 1, (1, 2, 4, 8)), (4, 2, (8, 16)), (6, 4, (8, 16)),
] for depth in depths]


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


def png(samples, kind, depth, interlaced=False, height=None, **chunks):
    """`samples` is (height, width, channels). Every other row is filtered by the one above it."""
    rows = b""
    for top, left, down, across in ADAM7 if interlaced else [(0, 0, 1, 1)]:
        part, above = samples[top::down, left::across], 0
        for number, row in enumerate(part if part.size else []):
            packed = np.packbits(row.reshape(-1, 1).astype(int) >> np.arange(depth)[::-1] & 1)
            rows += b"\2" + bytes(packed - above) if number % 2 else b"\0" + bytes(packed)
            above = packed
    header = struct.pack(">IIBBBBB", samples.shape[1], height or len(samples), depth, kind, 0, 0, interlaced)
    data = zlib.compress(rows)
    parts = [("IHDR", header), *chunks.items(), ("IDAT", data[:9]), ("IDAT", data[9:]), ("IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(name.encode(), body) for name, body in parts)


def exif(orientation):
    return struct.pack(">2sHIHHHIHHI", b"MM", 42, 8, 1, 0x0112, 3, 1, orientation, 0, 0)


def gif_frame(indices, left=0, top=0, disposal=0, transparent=None, palette=b"", interlaced=False):
    """Of up to 128 colours, and 100 pixels: each code is then one byte."""
    height, width = indices.shape
    if interlaced:
        indices = np.concatenate([indices[::8], indices[4::8], indices[2::4], indices[1::2]])
    codes = bytes([128, *indices.flatten().tolist(), 129])
    control = struct.pack("<3sBHBx", b"!\xf9\4", disposal << 2 | (transparent is not None), 0, transparent or 0)
    place = struct.pack("<c4HB", b",", left, top, width, height, (0x86 if palette else 0) | 64 * interlaced)
    return control + place + palette + bytes([7, len(codes)]) + codes + b"\0"


def gif(width, height, palette, background, *frames):
    header = struct.pack("<6sHHBBx", b"GIF89a", width, height, 0x86 if palette else 0, background)
    return header + palette + b"".join(frames) + b";"
