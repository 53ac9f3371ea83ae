"""Layers on channels-last batches give PyTorch's values and its memory format."""

import numpy as np
import pytest
import torch

import tinytensor as tt

CALLS = [
    "conv(x, weight(40, c, 1), vector(40))", "conv(x, weight(70, c, 3), vector(70), padding=1)",
    "conv(x, weight(64, c, 3), stride=2)", "conv(x, weight(64, c, 1), stride=2)",
    "conv(x, weight(c, 1, 3), vector(c), padding=2, dilation=2, groups=c)", "conv(x, weight(2 * c, 1, 2), groups=c)",
    "conv(x.contiguous(), last(weight(8, c, 2)))", "conv(x, last(weight(64, c, 3)), padding='same')",
    "transposed(x, weight(c, 10, 3), vector(10), 2, 1)", "transposed(x, weight(c, 1, 3), groups=c)",
    "pool('max')(x, 2)", "pool('max')(x, 3, 2, 1, ceil_mode=True)", "pool('max')(x, 2, return_indices=True)[1]",
    "pool('avg')(x, 3, 2, 1)", "pool('adaptive_avg')(x, 3)", "pool('adaptive_avg')(x, 1)", "pool('adaptive_max')(x, 2)",
    "pool('lp')(x, 2, 2)", "F.batch_norm(x, vector(c), vector(c) + 2, vector(c), vector(c))",
    "F.batch_norm(x, None, None, training=True)", "F.group_norm(x + 3, 2, vector(c), vector(c))", "F.instance_norm(x)",
    "F.interpolate(x, scale_factor=2)", "F.interpolate(x, 2)", "F.interpolate(x, 3, mode='area')",
    "F.interpolate(x, 9, mode=['linear', 'bilinear', 'trilinear'][rank - 1])", "lib.cat([x, x[:, :2] * 2], 1)",
    "lib.cat([x, x], -1)", "lib.cat([x, x.contiguous()])", "F.pad(x, (1, 2))", "F.pad(x, (1, 2) * rank, 'reflect')",
    "F.pad(x, (1, 2) * rank, 'circular')",
]


def run(lib, call, shape, cropped):
    def normal(*sizes):
        return lib.from_numpy(np.random.default_rng(0).standard_normal(sizes, np.float32))

    def last(tensor):
        return tensor.movedim(1, -1).contiguous().movedim(-1, 1)

    F, rank, x = lib.nn.functional, len(shape) - 2, last(normal(*shape))
    return eval(call, {
        "lib": lib, "F": F, "x": x[..., 1:] if cropped else x, "c": shape[1], "rank": rank, "last": last,
        "conv": getattr(F, f"conv{rank}d"), "transposed": getattr(F, f"conv_transpose{rank}d"),
        "vector": lambda count: normal(count).sin(),
        "weight": lambda outputs, inputs, taps: normal(outputs, inputs, *[taps] * rank) / 8,
        "pool": lambda kind: getattr(F, f"{kind}_pool{rank}d"),
    })


@pytest.mark.parametrize("call", CALLS)
def test_a_layer_gives_the_format_that_pytorch_gives(call):
    for shape in (2, 20, 9), (2, 4, 6, 7), (1, 70, 19, 18), (2, 32, 5, 6), (2, 12, 4, 5, 6):
        for cropped in False, True:
            ours, theirs = run(tt, call, shape, cropped), run(torch, call, shape, cropped)
            if len(shape) == 5 and call.startswith(("conv", "transposed")):  # PyTorch's depends on its backend
                theirs = theirs.clone(memory_format=torch.channels_last_3d)
            assert ours.stride() == theirs.stride(), (shape, cropped)
            np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-4, 1e-4)
