import numpy as np
import pytest
from support import assert_same, noise

import tinytensor as tt

einops = pytest.importorskip("einops")
standard = pytest.importorskip("einops.array_api")

IMAGES = noise((2, 4, 6, 3))


@pytest.mark.parametrize(("name", "arguments", "sizes"), [
    ("rearrange", ["b (h p) w c -> b c (h w) p"], {"p": 2}),
    ("repeat", ["b h w c -> b h (w n) c"], {"n": 2}),
    *[("reduce", ["b (h 2) (w 2) c -> b c h w", how], {}) for how in ("min", "max", "sum", "mean", "prod")],
])
def test_a_pattern_gives_what_it_gives_on_an_ndarray(name, arguments, sizes):
    expected = getattr(einops, name)(IMAGES, *arguments, **sizes)
    result = getattr(standard, name)(tt.feed(IMAGES), *arguments, **sizes)
    assert type(result) is tt.Tensor
    np.testing.assert_allclose(result.numpy(), expected, rtol=1e-6, strict=True)


def test_a_list_is_stacked():
    assert_same(standard.rearrange(list(tt.feed(IMAGES)), "b h w c -> c b h w"), IMAGES.transpose(3, 0, 1, 2))


def test_pack_and_unpack():
    parts = [IMAGES, IMAGES[:, 0, 0]]
    packed, shapes = standard.pack([tt.feed(part) for part in parts], "b * c")
    assert_same(packed, einops.pack(parts, "b * c")[0])
    for result, part in zip(standard.unpack(packed, shapes, "b * c"), parts, strict=True):
        assert_same(result, part)


def test_asnumpy():
    np.testing.assert_array_equal(standard.asnumpy(tt.feed(IMAGES)), IMAGES, strict=True)
