"""Layers on random shapes, settings and layouts, large enough to cross the kernels' tiles and blocks."""

import os
import random
import warnings

import numpy as np
import pytest
import torch

import tinytensor as tt

ROUNDS = int(os.environ.get("TINYTENSOR_ROUNDS", "120"))
TOLERANCES = {
    "float16": 4e-3,
    "bfloat16": 3e-2,
    "float32": 3e-5,
    "float64": 1e-11,
    "complex64": 3e-5,
    "complex128": 1e-11,
}
FLOATS = ["float32", "float32", "float32", "float64", "float16", "bfloat16"]


class Dice(random.Random):
    def size(self, *usual):
        return self.choice(usual or (1, 2, 3, 5, 7, 16, 17, 33, 50))

    def ints(self, count, low, high):
        return tuple(self.randint(low, high) for _ in range(count))

    def flag(self):
        return self.random() < 0.5

    def image(self, rank):
        return [self.size(*[(1, 9, 400, 3001), (1, 4, 7, 20, 57, 130), (1, 3, 6, 15)][rank - 1]) for _ in range(rank)]

    def tensor(self, dtype, *shape):
        order = self.sample(range(len(shape)), len(shape)) if self.random() < 0.3 else range(len(shape))
        step = 2 if self.random() < 0.15 else 1
        values = torch.randn(*(shape[dim] for dim in order), step, dtype=torch.cdouble if "complex" in dtype else None)
        values = (values * 60 + 128).clamp(0, 255) if "int" in dtype else values
        return values.to(getattr(torch, dtype))[..., 0].permute([list(order).index(dim) for dim in range(len(shape))])


def convolution(dice):
    rank, groups, dtype, transposed = dice.randint(1, 3), dice.size(1, 1, 1, 2, 5), dice.choice(FLOATS), dice.flag()
    inputs, outputs, kernel = dice.size(1, 1, 3, 9, 40), dice.size(1, 2, 3, 9, 70), dice.ints(rank, 1, 7 - rank)
    channels = (groups * inputs, outputs) if transposed else (groups * outputs, inputs)
    settings = {"stride": dice.ints(rank, 1, dice.size(1, 2, 5)), "padding": dice.ints(rank, 0, dice.size(0, 2, 6)),
                "dilation": dice.ints(rank, 1, dice.size(1, 2, 9)), "groups": groups}
    if transposed:
        settings["output_padding"] = [
            dice.randrange(max(pair)) for pair in zip(settings["stride"], settings["dilation"], strict=True)
        ]
    elif dice.random() < 0.15:
        settings |= {"stride": 1, "padding": "same"}
    return f"conv{'_transpose' * transposed}{rank}d", (
        dice.tensor(dtype, dice.size(1, 2), groups * inputs, *dice.image(rank)), dice.tensor(dtype, *channels, *kernel),
        dice.tensor(dtype, groups * outputs) if dice.flag() else None,
    ), settings


def pooling(dice):
    rank, kind = dice.randint(1, 3), dice.choice(["max", "max", "avg", "adaptive_max", "adaptive_avg"])
    dtype = dice.choice(FLOATS + ["uint8", "int64"] * (kind == "max" and rank > 1))
    input, kernel = dice.tensor(dtype, *dice.ints(dice.randint(1, 2), 1, 4), *dice.image(rank)), dice.ints(rank, 1, 5)
    settings = {"return_indices": dice.flag()} if "max" in kind else {}
    if "max" in kind and input.is_floating_point():
        input.masked_fill_(input > 2.5, dice.choice([torch.nan, -torch.inf]))
    if "adaptive" in kind:
        return f"{kind}_pool{rank}d", (input, dice.ints(rank, 1, dice.size(1, 9, 30))), settings
    settings |= {"stride": dice.ints(rank, 1, 3), "padding": [dice.randint(0, size // 2) for size in kernel],
                 "ceil_mode": dice.flag()}
    settings |= {"dilation": dice.ints(rank, 1, 2)} if kind == "max" else {"count_include_pad": dice.flag()}
    return f"{kind}_pool{rank}d", (input, kernel), settings


def resizing(dice):
    mode = dice.choice(
        ["nearest", "nearest-exact", "area", "linear", "trilinear", "lanczos", *["bilinear", "bicubic"] * 2]
    )
    rank = {"linear": 1, "trilinear": 3}.get(mode, dice.randint(1, 3) if mode[0] in "na" else 2)
    settings = {"size": dice.image(rank)} if dice.flag() else {
        "scale_factor": dice.choice([0.3, 0.5, 1.01, 1.7, 2, 3]), "recompute_scale_factor": dice.flag()
    }
    if mode[0] not in "na":
        settings |= {
            "align_corners": mode != "lanczos" and dice.flag(),
            "antialias": rank == 2 and (mode == "lanczos" or dice.flag()),
        }
    shape = dice.image(rank)
    if rank == 2:  # PyTorch repeats the first row of a result that is one pixel wide
        shape[1] += 7
        settings |= {"size": (settings["size"][0], settings["size"][1] + 1)} if "size" in settings else {}
    dtype = dice.choice(["float32", "float64"] + ["uint8"] * (rank == 2 and mode != "area"))
    return (
        "interpolate",
        (dice.tensor(dtype, dice.size(1, 2), dice.size(1, 3, 4, 20), *shape),),
        settings | {"mode": mode},
    )


def sampling(dice):
    rank, dtype, batch = dice.randint(2, 3), dice.choice(["float32", "float64"]), dice.size(1, 2)
    return (
        "grid_sample",
        (
            dice.tensor(dtype, batch, dice.size(1, 3), *dice.image(rank)),
            dice.tensor(dtype, batch, *dice.image(rank), rank),
            dice.choice(["bilinear", "nearest", "bicubic"][: 5 - rank]),
            dice.choice(["zeros", "border", "reflection"]),
            dice.flag(),
        ),
        {},
    )


def attention(dice):
    dtype, batch, groups, heads = dice.choice(FLOATS), dice.size(1, 2), dice.size(1, 2), dice.size(1, 1, 3)
    queries, keys, depth = dice.size(1, 1, 3, 17, 150), dice.size(1, 5, 70, 400, 900), dice.size(1, 8, 40, 64)
    shape = [size if dice.flag() else 1 for size in (batch, groups * heads, queries, keys)][dice.randint(0, 2) :]
    masks = [None, None, dice.tensor("float32", *shape) > dice.choice([0, 2.5]), dice.tensor(dtype, *shape)]
    mask = dice.choice(masks)
    return "scaled_dot_product_attention", (
        dice.tensor(dtype, batch, groups * heads, queries, depth), dice.tensor(dtype, batch, groups, keys, depth),
        dice.tensor(dtype, batch, groups, keys, dice.size(depth, depth, 5, 200)), mask,
    ), {"is_causal": mask is None and dice.flag(), "enable_gqa": True, "scale": dice.choice([None, 0.3])}


def norms(dice):
    dtype, groups, kind = (
        dice.choice(FLOATS),
        dice.size(1, 2, 3),
        dice.choice(["layer", "rms", "group", "batch", "instance"]),
    )
    input = dice.tensor(dtype, dice.size(2, 5), groups * dice.size(4, 11), *dice.image(dice.randint(1, 2)))
    shape = input.shape[dice.randint(1, 2) :] if kind in ("layer", "rms") else input.shape[1:2]
    weight, bias = (dice.tensor(dtype, *shape) if dice.flag() else None for _ in range(2))
    running = dice.tensor(dtype, *shape), dice.tensor(dtype, *shape).abs() + 0.5
    return f"{kind}_norm", (input, *{
        "layer": (shape, weight, bias), "rms": (shape, weight, 1e-3), "group": (groups, weight, bias),
    }.get(kind, (*running, weight, bias, dice.flag()))), {}


def softmax(dice):
    input = dice.tensor(dice.choice(FLOATS), dice.size(), dice.size(1, 3, 23, 24, 100, 1100), dice.size()) * dice.size(
        1, 30
    )
    input.masked_fill_(input < -2, -torch.inf)
    return dice.choice(["softmax", "log_softmax"]), (input, dice.randrange(3)), {}


def transforms(dice):
    name = dice.choice(["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
    dtype = dice.choice(["float32", "float64"] + ["complex64", "complex128"] * (name not in ("rfft", "ihfft")))
    input = dice.tensor(dtype, dice.size(), dice.size(dice.randint(2, 130), 256, 400, 961, 1024))
    return f"torch.fft.{name}", (input, dice.choice([None, dice.randint(1, 70)]), dice.size(0, 1, 1),
                                 dice.choice([None, "forward", "ortho"])), {}


def short_time(dice):
    points, dtype, inverse = dice.size(8, 30, 37, 400), dice.choice(["float32", "float64", "complex64"]), dice.flag()
    width = dice.size(points, points - 3)
    settings = {"n_fft": points, "hop_length": dice.randint(1, width // 2), "win_length": width, "center": dice.flag(),
                "window": dice.tensor("float64" if dtype == "float64" else "float32", width).abs() + 0.5,
                "normalized": dice.flag()}
    signal = dice.tensor(dtype, *dice.ints(dice.randint(0, 1), 1, 3), dice.size(401, 1500))
    if not inverse:
        return (
            "torch.stft",
            (signal,),
            settings | {"return_complex": dice.flag(), "pad_mode": dice.choice(["reflect", "constant"])},
        )
    spectra = torch.stft(signal, **settings, return_complex=True)
    return (
        "torch.istft",
        (spectra,),
        settings | {"length": dice.size(None, 300, 2000), "return_complex": signal.is_complex()},
    )


def products(dice):
    dtype = dice.choice([*FLOATS, "int16", "int64"])
    rows, depth, columns = (dice.size(1, 2, 3, 7, 9, 16, 33, 100, 300, 900) for _ in range(3))
    batch, shapes = dice.size(1, 1, 3), [(columns,), (rows, 1), (rows, columns), ()]
    return "torch.baddbmm", (
        dice.tensor(dtype, *dice.choice(shapes)), dice.tensor(dtype, batch, rows, depth),
        dice.tensor(dtype, dice.size(1, batch), depth, columns).expand(batch, -1, -1),
    ), {"alpha": dice.size(1, 1, 2), "beta": dice.size(1, 1, 0, 3)}


def ours(value):
    return tt.from_dlpack(value) if isinstance(value, torch.Tensor) else value


def widened(value):
    return (
        value.float()
        if isinstance(value, torch.Tensor) and value.is_floating_point() and value.itemsize == 2
        else value
    )


def call(library, name, convert, args, keywords):
    function = eval(name, vars(library.nn.functional) | {"torch": library})
    result = function(*map(convert, args), **{key: convert(value) for key, value in keywords.items()})
    return result if isinstance(result, tuple) else (result,)


def described(value):
    if isinstance(value, tuple | dict):
        return [described(item) for item in (value.items() if isinstance(value, dict) else value)]
    return f"{value.dtype}{list(value.shape)}{value.stride()}" if isinstance(value, torch.Tensor) else value


@pytest.mark.parametrize("make", [
    convolution, pooling, resizing, sampling, attention, norms, softmax, transforms, short_time, products,
])
def test_same_as_pytorch(make):
    compared = 0
    for seed in range(ROUNDS):
        torch.manual_seed(seed)
        with warnings.catch_warnings(action="ignore"):
            name, args, keywords = make(Dice(seed))
            case = f"seed {seed}: {name}{described(args)} {described(keywords)}"
            try:  # half types round once here, so they are held to the float32 result
                expected = call(
                    torch,
                    name,
                    lambda value: widened(value.clone() if torch.is_tensor(value) else value),
                    args,
                    keywords,
                )
            except (RuntimeError, ValueError):
                continue
        compared += 1
        for found, wanted in zip(call(tt, name, ours, args, keywords), expected, strict=True):
            found = torch.from_dlpack(found)
            assert (widened(found).dtype, found.shape) == (wanted.dtype, wanted.shape), case
            tolerance, wanted = TOLERANCES.get(str(found.dtype)[6:], 0), wanted.resolve_conj().numpy()
            scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
            np.testing.assert_allclose(widened(found).numpy(), wanted, tolerance, tolerance * scale, err_msg=case)
    assert compared > ROUNDS // 2
