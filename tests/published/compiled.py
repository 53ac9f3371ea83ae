"""Our operators against the compiled halves of torchvision and torchaudio, which need PyTorch's build for CUDA.

    python compiled.py torch FILE    records their results
    python compiled.py tinytensor FILE    compares ours with those

`.ci/release operators` runs both.
"""

import io
import itertools
import pickle
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))
from image_files import PNG_KINDS, exif, gif, gif_frame, png

RANDOM = np.random.default_rng(0)


def normal(*sizes, dtype=np.float32):
    return torch.from_numpy(RANDOM.normal(size=sizes).astype(dtype))


def boxes(count, dtype):
    corners = normal(count, 2, dtype=dtype) * 12 + 10
    return torch.cat([corners, corners + (normal(count, 2, dtype=dtype) + 1.5) * 10], 1)


def operators(dtype):
    ops = torch.ops.torchvision
    for count, threshold in itertools.product((0, 1, 40, 3000), (0, 0.3, 0.7)):
        scores = normal(count, dtype=dtype).round(decimals=1)
        yield partial(ops.nms, boxes(count, dtype), scores, threshold)
        yield partial(ops.nms, boxes(count, dtype).div(4).round(), scores, 0.5)
    for channels, count, scale in itertools.product((6, 78), (0, 2, 90), (1, 0.3)):
        images = normal(2, channels, 19, 23, dtype=dtype)
        rois = torch.cat([(torch.arange(count) % 2)[:, None], boxes(count, dtype)], 1)
        yield from (partial(op, images, rois, scale, 2, 3) for op in (ops.roi_pool, ops.ps_roi_pool))
        for samples in -1, 1, 2, 5:
            yield partial(ops.ps_roi_align, images, rois, scale, 2, 3, samples)
            yield partial(ops.roi_align, images, rois, scale, 7, 4, samples, False)
            proper = rois[(rois[:, 3:] >= rois[:, 1:3]).all(1)] if samples < 0 else rois  # the others fail there
            yield partial(ops.roi_align, images, proper, scale, 7, 4, samples, True)
    for groups, offset_groups, use_mask in itertools.product((1, 2), (1, 3), (False, True)):
        shapes = (2, 12, 9, 11), (4, 12 // groups, 3, 2), (2, 12 * offset_groups, 5, 13), (2, 6 * offset_groups, 5, 13)
        operands = [normal(*shape, dtype=dtype) for shape in (*shapes, (4,))]
        yield partial(ops.deform_conv2d, *operands, 2, 1, 1, 2, 1, 2, groups, offset_groups, use_mask)
    turned = torch.cat([normal(60, 2, dtype=dtype), normal(60, 2, dtype=dtype).abs() + 1, normal(60, 1) * 90], 1)
    yield partial(ops.box_iou_rotated, turned[:25], turned[20:])


def sounds(dtype):
    waves = normal(3, 2, 500, dtype=dtype) / 4
    for order in 1, 2, 3, 7:
        a, b = normal(2, 2, order, dtype=dtype) / 8
        a[:, 0] = 1.5
        yield partial(torchaudio.functional.lfilter, waves, a, b, clamp=False)
    yield partial(torchaudio.functional.overdrive, waves[0])
    for frames, length in (1, 1), (9, 4), (200, 30):
        targets = torch.from_numpy(RANDOM.integers(1, 5, (1, length)))
        yield partial(torchaudio.functional.forced_align, normal(1, frames, 5, dtype=dtype).log_softmax(2), targets)


def saved(mode, format, **options):
    samples = RANDOM.integers(256, size=37 * 21 * len(mode), dtype=np.uint8)
    Image.frombytes(mode, (37, 21), samples).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def files():
    """Each with the modes to try. In the others, torchvision gives memory that it has not set, or too low an alpha."""
    palette, every = RANDOM.bytes(768), range(5)
    for (kind, channels, depth), interlaced in itertools.product(PNG_KINDS, (False, True)):
        make = partial(png, RANDOM.integers(2**depth, size=(11, 13, channels)), kind, depth, interlaced)
        if kind == 3:
            yield make(PLTE=palette[:3 << depth]), [0, 1, 3] if depth == 8 else [1, 3]
            yield make(PLTE=palette[:3 << depth], tRNS=b"\x10\x80"), [1, 2, 3, 4]
        else:
            yield make(), every if depth >= 8 else [0, 1, 3]
        if kind in (2, 6):
            yield from ((make(**chunk), every) for chunk in ({"sRGB": b"\0"}, {"gAMA": (60000).to_bytes(4)}))
        if kind == 2:
            yield make(tRNS=bytes(6)), every
    for orientation in range(10):
        yield png(RANDOM.integers(256, size=(3, 4, 3)), 2, 8, eXIf=exif(orientation)), [0]
        yield saved("RGB", "JPEG", exif=b"Exif\0\0" + exif(orientation)), [0]
    for mode, options in itertools.product(("L", "RGB", "CMYK"), ({}, {"progressive": True}, {"subsampling": 0})):
        yield saved(mode, "JPEG", **options), every
    for mode, lossless in itertools.product(("RGB", "RGBA"), (False, True)):
        yield saved(mode, "WEBP", lossless=lossless), every
    indices = partial(RANDOM.integers, 4)
    for disposals, shared in itertools.product(itertools.product(range(4), repeat=2), (palette[:384], b"")):
        own = b"" if shared else palette[384:]
        yield gif(9, 10, shared, 5, gif_frame(indices(size=(10, 9)), 0, 0, disposals[0], 1, own, True),
                  gif_frame(indices(size=(3, 4)), 2, 1, disposals[1], 2, palette[384:]),
                  gif_frame(indices(size=(2, 2)), 8, 0, disposals[0], None, own)), [0]
    yield saved("RGB", "GIF"), every


def images():
    ops = torch.ops.image
    for file, modes in files():
        data = torch.tensor(list(file), dtype=torch.uint8)
        yield from (partial(ops.decode_image, data, mode, True) for mode in modes)
    for channels in 1, 2, 3:
        image = torch.from_numpy(RANDOM.integers(256, size=(channels, 20, 30), dtype=np.uint8))
        yield from (partial(ops.encode_jpeg, image, quality) for quality in (1, 75, 100))
        yield partial(lambda image: ops.decode_png(ops.encode_png(image, 6), 0), image)


def outcome(call):
    try:
        result = call()
    except RuntimeError:
        return []
    return [each.numpy() for each in (result if isinstance(result, tuple) else [result])]


def agree(ours, theirs):
    if (ours.dtype, ours.shape) != (theirs.dtype, theirs.shape):
        return False
    tolerance = {"float32": 2e-5, "float64": 1e-9}.get(ours.dtype.name, 0)
    return np.allclose(ours, theirs, tolerance, tolerance, equal_nan=True)


if __name__ == "__main__":
    library, path = sys.argv[1], Path(sys.argv[2])
    if library == "tinytensor":
        import tinytensor.compat

        tinytensor.compat.install()
    import torch
    import torchaudio
    import torchvision  # noqa: F401 (it defines the operators)

    warnings.simplefilter("ignore")
    calls = [call for dtype in (np.float32, np.float64) for call in (*operators(dtype), *sounds(dtype))] + [*images()]
    outcomes = [outcome(call) for call in calls]
    if library == "torch":
        path.write_bytes(pickle.dumps(outcomes))
    else:
        pairs = zip(calls, outcomes, pickle.loads(path.read_bytes()), strict=True)
        wrong = [f"{number}: {call}" for number, (call, ours, theirs) in enumerate(pairs)
                 if len(ours) != len(theirs) or not all(map(agree, ours, theirs))]
        print(*wrong, f"{len(calls) - len(wrong)} of {len(calls)} calls agree", sep="\n")
        sys.exit(bool(wrong))
