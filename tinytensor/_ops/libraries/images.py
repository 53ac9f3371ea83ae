"""The operators of `torch.ops.image`, through Pillow.

Its decoders are called directly, as `Image.load` joins the frames of a GIF in another way than torchvision, and can be
set to accept a damaged file.
"""

from __future__ import annotations

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import tinytensor as tt
from tinytensor._core.forks import fork_guard
from tinytensor._dispatch.declaring import decorators
from tinytensor._ops.libraries import png

if TYPE_CHECKING:
    from tinytensor._tensor import Tensor

function = decorators(namespace="ops.image", aten=[])[0]

UNCHANGED, GRAY, GRAY_ALPHA, RGB, RGB_ALPHA = range(5)  # but for the first, each is its number of channels
MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
PALETTE = 3
# By PNG's colour type: the channels, and the depths that it can have
PNG_TYPES = {0: (1, (1, 2, 4, 8, 16)), 2: (3, (8, 16)), PALETTE: (1, (1, 2, 4, 8)), 4: (2, (8, 16)), 6: (4, (8, 16))}
# By EXIF's orientation: the dims to flip. From 5 on, the image is transposed first.
FLIPS = {2: [2], 3: [1, 2], 4: [1], 5: [], 6: [2], 7: [1, 2], 8: [1]}
DAMAGE = OSError, ValueError, LookupError, OverflowError, SyntaxError, struct.error, zlib.error


@contextmanager
def pillow(format: str) -> Iterator[Any]:
    """`PIL.Image`. As in torchvision, whatever is wrong with a file is a RuntimeError."""
    with fork_guard:
        from PIL import Image

        try:
            yield Image
        except (*DAMAGE, Image.DecompressionBombError) as error:
            raise RuntimeError(f"bad {format} image: {error}") from error


def bytes_of(data: Tensor) -> bytes:
    if data.dtype != tt.uint8 or data.ndim != 1:
        raise RuntimeError(f"expected a 1-dimensional tensor of uint8; got {data.dtype} of shape {tuple(data.shape)}")
    return data.numpy().tobytes()


def tensor_of(data: bytes) -> Tensor:
    return tt.frombuffer(data, dtype=tt.uint8).clone() if data else tt.empty(0, dtype=tt.uint8, device="cpu")


def pixels_of(image: Any) -> Tensor:
    return tensor_of(image.tobytes()).view(image.height, image.width, len(image.getbands()))


def image_over(Image: Any, pixels: Tensor, mode: str) -> Any:
    """It shares their memory. For "RGB" they have a fourth channel, which is not used."""
    mode = "RGBX" if mode == "RGB" else mode
    image = Image.frombuffer(mode, pixels.shape[1::-1], pixels.numpy(), "raw", mode, 0, 1)
    image.readonly = 0  # or else a write would go to a copy
    return image


def check_size(Image: Any, pixels: int) -> None:
    if Image.MAX_IMAGE_PIXELS and pixels > 2 * Image.MAX_IMAGE_PIXELS:
        raise ValueError(f"its {pixels} pixels are over twice PIL.Image.MAX_IMAGE_PIXELS")


def upright(Image: Any, pixels: Tensor, exif: bytes | None) -> Tensor:
    """Channels first, and turned as the EXIF data says, if that can be read."""
    image, orientation = pixels.permute(2, 0, 1), 1
    if exif:
        with suppress(*DAMAGE):
            (tags := Image.Exif()).load(exif)
            orientation = tags.get(0x0112)
    if orientation not in FLIPS:
        return image
    return (image.mT if orientation >= 5 else image).flip(FLIPS[orientation])


def gray_of(colors: Tensor, chunks: dict[bytes, bytes]) -> Tensor:
    """As libpng does it: in linear light if the file gives a gamma, and otherwise without rounding at 8 bits."""
    stated = chunks.get(b"gAMA", b"")
    gamma = 0.45455 if b"sRGB" in chunks else int.from_bytes(stated if len(stated) == 4 else b"") / 1e5 or 1
    top, has_gamma = tt.iinfo(colors.dtype).max, abs(gamma - 1) > 0.05
    levels = tt.arange(top + 1, dtype=tt.float64, device="cpu") / top
    to_linear, from_linear = ((levels ** power * top + 0.5).int() for power in (round(1 / gamma, 5), gamma))
    given = colors.int()
    red, green, blue = (to_linear[given] if has_gamma else given).split(1, 2)
    gray = (red * 9794 + green * 19234 + blue * 3740 + (1 << 14 if has_gamma or top > 255 else 0)) >> 15
    if has_gamma:
        gray = tt.where((given == given[..., :1]).all(2, keepdim=True), given[..., :1], from_linear[gray])
    return gray.to(colors.dtype)


@function()
def decode_png(data: Tensor, mode: int, apply_exif_orientation: bool = False) -> Tensor:
    """(channels, height, width), in uint8 or uint16. Unchanged, an image with a palette gives its indices."""
    if not UNCHANGED <= mode <= RGB_ALPHA:
        raise RuntimeError(f"the mode {mode} is not supported for PNG files")
    with pillow("PNG") as Image:
        chunks = png.read_chunks(bytes_of(data))
        width, height, depth, kind, interlaced = struct.unpack(">IIBB2x?", chunks[b"IHDR"])
        channels, depths = PNG_TYPES[kind]
        if depth not in depths or not (0 < width < 1 << 31 and 0 < height < 1 << 31):
            raise ValueError(f"it claims {width} x {height} pixels of {depth} bits")
        check_size(Image, width * height)
        pixels = png.read_samples(chunks[b"IDAT"], width, height, channels, depth, interlaced)
        if depth < 8 and kind != PALETTE:
            pixels *= 255 // (2 ** depth - 1)
        if kind == PALETTE and mode != UNCHANGED:
            colors = tensor_of(chunks[b"PLTE"].ljust(768, b"\0")[:768]).view(256, 3)
            alphas = tensor_of(chunks.get(b"tRNS", b"").ljust(256, b"\xff")[:256]).view(256, 1)
            pixels, channels = (colors if mode == RGB else tt.cat([colors, alphas], 1))[pixels[..., 0].int()], 4
        if mode not in (UNCHANGED, pixels.shape[2]):
            colors = pixels[..., :3 if channels >= RGB else 1]
            if mode < RGB <= channels:
                colors = gray_of(colors, chunks)
            parts = [colors.expand(-1, -1, 3 if mode >= RGB else 1)]
            if mode in (GRAY_ALPHA, RGB_ALPHA):
                opaque = pixels.new_full((height, width, 1), tt.iinfo(pixels.dtype).max)
                parts.append(pixels[..., -1:] if channels in (GRAY_ALPHA, RGB_ALPHA) else opaque)
            pixels = tt.cat(parts, 2).contiguous()
        return upright(Image, pixels, chunks.get(b"eXIf") if apply_exif_orientation else None)


@function()
def decode_jpeg(data: Tensor, mode: int, apply_exif_orientation: bool = False) -> Tensor:
    """(channels, height, width). Unchanged, a CMYK image gives its four channels as they are stored."""
    if mode not in (UNCHANGED, GRAY, RGB):
        raise RuntimeError(f"the mode {mode} is not supported for JPEG files")
    with pillow("JPEG") as Image:
        header = Image.open(io.BytesIO(file := bytes_of(data)), formats=["JPEG"])
        stored, wanted = header.mode, MODES.get(mode, header.mode)
        if stored == "CMYK" != wanted:
            image = Image.frombytes(stored, header.size, file, "jpeg", "CMYK;I", "")
            pixels = pixels_of(image.convert("RGB").convert(wanted))
        else:
            gray = "L" in (stored, wanted)
            pixels = tt.empty(header.height, header.width, 1 if gray else 4, dtype=tt.uint8, device="cpu")
            image = image_over(Image, pixels, "L" if gray else stored)
            image.frombytes(file, "jpeg", image.mode, "")
            if wanted == "RGB":
                pixels = pixels[..., :3].expand(-1, -1, 3).contiguous()
        return upright(Image, pixels, header.info.get("exif") if apply_exif_orientation else None)


@function()
def decode_webp(encoded_data: Tensor, mode: int) -> Tensor:
    """(channels, height, width). The gray modes leave it unchanged."""
    with pillow("WebP") as Image:
        image = Image.open(io.BytesIO(bytes_of(encoded_data)), formats=["WEBP"])
        if image.is_animated:
            raise RuntimeError("animated WebP files are not supported")
        if mode in (RGB, RGB_ALPHA) and image.mode != MODES[mode]:
            image = image.convert(MODES[mode])
        return pixels_of(image).permute(2, 0, 1)


def gif_palette(file: io.BytesIO, flags: int) -> Tensor | None:
    return tensor_of(file.read(6 << (flags & 7)).ljust(768, b"\0")).view(256, 3) if flags & 128 else None


def gif_blocks(file: io.BytesIO) -> bytes:
    """Each with its length."""
    blocks = []
    while (length := file.read(1))[0]:
        blocks += [length, file.read(length[0])]
    return b"".join(blocks)


@function()
def decode_gif(data: Tensor) -> Tensor:
    """(frames, 3, height, width), without the first if there is one frame."""
    with pillow("GIF") as Image:
        file, control = io.BytesIO(bytes_of(data)), bytes(5)
        signature, width, height, flags, background = struct.unpack("<3s3xHHBBx", file.read(13))
        if signature != b"GIF":
            raise ValueError("it lacks the signature")
        shared = gif_palette(file, flags)
        frames: list[Tensor] = []
        while (kind := file.read(1)) in (b"!", b","):
            if kind == b"!":
                label, blocks = file.read(1), gif_blocks(file)
                control = blocks if label == b"\xf9" else control
                continue
            left, top, wide, tall, flags = struct.unpack("<4HB", file.read(9))
            own = gif_palette(file, flags)
            if (colors := shared if own is None else own) is None:
                raise ValueError("it has no palette")
            if not frames:
                width, height = max(width, wide), max(height, tall)
            check_size(Image, max((len(frames) + 1) * width * height, wide * tall))
            bits = file.read(1)[0]
            indices = pixels_of(Image.frombytes("P", (wide, tall), gif_blocks(file), "gif", bits, flags & 64, -1))
            if frames and control[1] >> 2 & 7 != 2:  # as in torchvision, a frame's disposal applies before it
                frames.append(frames[-1].clone())
            else:
                frames.append((colors.new_zeros(3) if shared is None else shared[background]).repeat(height, width, 1))
            canvas = frames[-1][top:top + tall, left:left + wide]
            indices = indices[:canvas.shape[0], :canvas.shape[1]]
            drawn = colors[indices[..., 0].int()]
            canvas.copy_(tt.where(indices == control[4], canvas, drawn) if control[1] & 1 else drawn)
            control = bytes(5)
        if kind != b";" or not frames:
            raise ValueError("it is damaged or cut short")
        return tt.stack(frames).permute(0, 3, 1, 2).squeeze(0)


@function()
def decode_image(data: Tensor, mode: int, apply_exif_orientation: bool = False) -> Tensor:
    """A JPEG, PNG, GIF or WebP file, whichever it is."""
    start = bytes_of(data[:12] if data.ndim == 1 else data)
    if start.startswith(b"\xff\xd8\xff"):
        return decode_jpeg(data, mode, apply_exif_orientation)
    if start.startswith(b"\x89PNG"):
        return decode_png(data, mode, apply_exif_orientation)
    if start.startswith((b"GIF87a", b"GIF89a")):
        return decode_gif(data)
    if start.startswith(b"RIFF") and start.endswith(b"WEBP"):
        return decode_webp(data, mode)
    raise RuntimeError(f"Unsupported image file: expected JPEG, PNG, GIF or WebP; it starts with {start!r}")


def encoded(data: Tensor, format: str, **options: int) -> Tensor:
    if data.dtype != tt.uint8 or data.ndim != 3 or len(data) not in (GRAY, RGB) or not data.numel():
        raise RuntimeError(f"expected uint8 of shape (1 or 3, height, width); got {data.dtype}, {tuple(data.shape)}")
    with pillow(format) as Image:
        pixels = tt.stack([*data, data[0]] if len(data) == RGB else [*data], 2).contiguous()
        image = image_over(Image, pixels, MODES[len(data)])
        (image if format == "JPEG" else image.convert(MODES[len(data)])).save(file := io.BytesIO(), format, **options)
    return tensor_of(file.getvalue())


@function()
def encode_png(data: Tensor, compression_level: int) -> Tensor:
    """The bytes of a PNG file."""
    if not 0 <= compression_level <= 9:
        raise RuntimeError(f"compression_level must be from 0 to 9; got {compression_level}")
    return encoded(data, "PNG", compress_level=compression_level)


@function()
def encode_jpeg(data: Tensor, quality: int) -> Tensor:
    """The bytes of a JPEG file."""
    return encoded(data, "JPEG", quality=min(max(quality, 1), 100))


# These two are not declared, so that no exported program can call them.

def read_file(filename: str) -> Tensor:
    try:
        with open(filename, "rb") as file:
            contents = file.read()
    except OSError as error:
        raise RuntimeError(str(error)) from error
    if not contents:
        raise RuntimeError(f"expected a file that is not empty: {filename!r}")
    return tensor_of(contents)


def write_file(filename: str, data: Tensor) -> Tensor:
    contents = bytes_of(data)
    try:
        with open(filename, "wb") as file:
            file.write(contents)
    except OSError as error:
        raise RuntimeError(str(error)) from error
    return data
