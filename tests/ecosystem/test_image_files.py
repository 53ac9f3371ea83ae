"""The operators behind `torchvision.io`. `tests/published/compiled.py` compares them with the real ones."""

import io
from contextlib import suppress

import numpy as np
import pytest
from image_files import PNG_KINDS, exif, gif, gif_frame, png

import tinytensor as tt
from tinytensor._ops.aten import LIBRARIES
from tinytensor._ops.libraries.images import read_file, write_file

Image, ImageFile, ImageOps = (pytest.importorskip(f"PIL.{name}") for name in ("Image", "ImageFile", "ImageOps"))

OPERATORS = LIBRARIES["image"]
RANDOM = np.random.default_rng(0)
FORMATS = "PNG", "JPEG", "GIF", "WEBP"


def decoded(file, mode=0, turn=False):
    """Channels last."""
    return OPERATORS["decode_image"](tt.tensor(list(file), dtype=tt.uint8), mode, turn).movedim(-3, -1).numpy()


def saved(mode, format, **options):
    Image.frombytes(mode, (19, 13), RANDOM.bytes(19 * 13 * len(mode))).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def by_pillow(file, mode):
    return np.atleast_3d(Image.open(io.BytesIO(file)).convert(mode))


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (9, 11)])
@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(("kind", "channels", "depth"), PNG_KINDS)
def test_each_kind_of_png_in_each_mode(kind, channels, depth, interlaced, size):
    samples, top = RANDOM.integers(2**depth, size=(*size, channels)), 65535 if depth == 16 else 255
    palette = RANDOM.integers(256, size=(2**min(depth, 8), 4), dtype=np.uint8)
    chunks = {"PLTE": palette[:, :3].tobytes(), "tRNS": palette[:, 3].tobytes()} if kind == 3 else {}
    full = palette[samples[..., 0]].astype(int) if kind == 3 else samples * (top // (2**depth - 1))
    colors = full[..., :3] if full.shape[2] > 2 else full[..., [0, 0, 0]]
    alpha = full[..., -1:] if full.shape[2] % 2 == 0 else np.full((*size, 1), top)
    gray = colors @ [[0.2989], [0.587], [0.1141]]
    expected = samples if kind == 3 else full, gray, np.dstack([gray, alpha]), colors, np.dstack([colors, alpha])
    for mode, wanted in enumerate(expected):
        got = decoded(png(samples, kind, depth, interlaced, **chunks), mode)
        assert got.shape == wanted.shape and np.iinfo(got.dtype).max == top
        assert abs(got - wanted).max() <= (0 if mode not in (1, 2) else 1.02 if top == 255 else 3)


def test_gray_is_mixed_in_linear_light_if_the_file_has_a_gamma():
    colors = np.array([[[255, 0, 0], [7, 7, 7]]])
    assert decoded(png(colors, 2, 8), 1).flatten().tolist() == [76, 7]
    assert decoded(png(colors, 2, 8, sRGB=b"\0"), 1).flatten().tolist() == [147, 7]
    assert decoded(png(colors, 2, 8, gAMA=b"damaged" * 99), 1).flatten().tolist() == [76, 7]


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA"])
def test_every_filter_of_png(mode):
    file = saved(mode, "PNG", optimize=True)  # noise gets them all
    assert np.array_equal(decoded(file), by_pillow(file, mode))


@pytest.mark.parametrize("stored", ["L", "RGB", "CMYK"])
def test_jpeg(stored):
    file = saved(stored, "JPEG")
    assert np.array_equal(decoded(file), 255 - by_pillow(file, stored) if stored == "CMYK" else by_pillow(file, stored))
    assert np.array_equal(decoded(file, 3), by_pillow(file, "RGB"))
    assert np.median(abs(decoded(file, 1).astype(int) - by_pillow(file, "L"))) == 0
    with pytest.raises(RuntimeError, match="mode 4 is not supported"):
        decoded(file, 4)


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("orientation", range(10))
def test_orientation(format, orientation):
    file = saved("RGB", format, exif=b"Exif\0\0" + exif(orientation))
    assert np.array_equal(decoded(file, 0, True), ImageOps.exif_transpose(Image.open(io.BytesIO(file))))
    assert np.array_equal(decoded(file), by_pillow(file, "RGB"))


@pytest.mark.parametrize("stored", ["RGB", "RGBA"])
def test_webp(stored):
    file = saved(stored, "WEBP")
    for mode, wanted in enumerate([stored, stored, stored, "RGB", "RGBA"]):
        assert np.array_equal(decoded(file, mode), by_pillow(file, wanted))
    with pytest.raises(RuntimeError, match="animated"):
        decoded(saved(stored, "WEBP", save_all=True, append_images=[Image.new(stored, (19, 13))]))


def test_gif():
    file = saved("RGB", "GIF", interlace=True)
    assert np.array_equal(decoded(file), by_pillow(file, "RGB"))
    grays, row = bytes(np.arange(128, dtype=np.uint8).repeat(3)), lambda *indices: np.array([indices])
    frames = [gif_frame(row(1, 1, 1, 0), transparent=0), gif_frame(row(2, 0), 1, transparent=0),
              gif_frame(row(0, 0, 0), 2, disposal=2, palette=grays[::-1])]
    assert decoded(gif(4, 1, grays, 9, *frames))[:, 0, :, 0].tolist() == [[1, 1, 1, 9], [1, 2, 1, 9], [9, 9, 127, 127]]


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_is_cut_short_is_refused_whatever_pillow_is_set_to(format, monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    file = saved("RGB", format)
    for end in range(0, len(file) - 12, 7):
        with pytest.raises(RuntimeError):
            decoded(file[:end])
    with pytest.raises(RuntimeError, match="too few rows"):
        decoded(png(np.zeros((3, 4, 1)), 0, 8, height=4))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", FORMATS)
def test_damage_gives_an_image_or_a_runtime_error(format, monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10_000)
    file = saved("L", format, exif=b"Exif\0\0" + exif(6))
    for at in range(len(file)):
        with suppress(RuntimeError):
            assert decoded(file[:at] + RANDOM.bytes(1) + file[at + 1:], 3, True).shape[-1] == 3


def test_a_header_cannot_claim_vast_memory():
    frame = gif_frame(np.eye(2, dtype=int))
    for file in png(np.zeros((1, 9, 1)), 0, 8, height=2**30), gif(60000, 60000, bytes(384), 0, frame):
        with pytest.raises(RuntimeError, match="MAX_IMAGE_PIXELS"):
            decoded(file)


@pytest.mark.parametrize("channels", [1, 3])
def test_encoding_and_files(channels, tmp_path):
    image, path = tt.tensor(RANDOM.integers(256, size=(channels, 9, 14), dtype=np.uint8)).mT, str(tmp_path / "image")
    write_file(path, OPERATORS["encode_png"](image, 6))
    assert tt.equal(OPERATORS["decode_png"](read_file(path), 0), image)
    Image.open(path).save(expected := io.BytesIO(), "JPEG", quality=60)
    assert bytes(OPERATORS["encode_jpeg"](image, 60).numpy()) == expected.getvalue()
    with pytest.raises(RuntimeError, match="uint8"):
        write_file(path, image.float())
    assert len(read_file(path)) > 60
    with pytest.raises(RuntimeError, match="No such file"):
        read_file(f"{path}.png")
