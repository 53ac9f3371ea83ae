"""Operations whose obvious formula holds far more than their operands and result."""

import numpy as np
import pytest
from support import output_of, reads_peak_memory

import tinytensor as tt
from tinytensor.nn import functional


@reads_peak_memory
@pytest.mark.parametrize(("call", "megabytes"), [
    ("F.avg_pool1d(tt.ones(1, 100_000), 501, 1, 250)", 16),
    ("F.lp_pool1d(tt.ones(1, 100_000), 2, 501, 1)", 16),
    ("F.bilinear(tt.ones(4096, 16), tt.ones(4096, 64), tt.ones(128, 16, 64))", 32),
    ("F.scaled_dot_product_attention(tt.ones(2, 4), tt.ones(6000, 4), tt.ones(6000, 4), dropout_p=0.1)", 16),
    ("F.grid_sample(tt.ones(1, 1, 512, 512).expand(99, 1, -1, -1), tt.ones(99, 1, 1, 2), align_corners=True)", 16),
    ("tt.cdist(tt.ones(1, 64), tt.ones(1, 64).expand(1 << 18, 64), 1)", 16),
    ("tt.cdist(tt.ones(3000, 2), tt.ones(3000, 2))", 128),
    ("F.cross_entropy(tt.ones(4096, 4096, dtype=tt.half), tt.zeros(4096, dtype=tt.long))", 64),
    ("F.adaptive_max_pool2d(tt.ones(1, 16, 1024, 1024, dtype=tt.half), 2)", 64),
    ("tt.i0(tt.ones(1 << 21))", 48),
])
def test_the_peak_stays_small(call, megabytes):
    growth = int(output_of(f"""
        import numpy
        import tinytensor as tt
        from peak_memory import peak
        from tinytensor.nn import functional as F

        tt.set_num_threads(1)
        before = peak()
        {call}
        print(peak() - before)
    """))
    assert growth < megabytes << 20


def test_results_that_are_made_in_pieces():
    random = np.random.default_rng(0)
    a, b, weight = random.normal(size=(1100, 3)), random.normal(size=(2, 1100, 3)), random.normal(size=(400, 3, 3))
    np.testing.assert_allclose(tt.cdist(a, b), np.linalg.norm(a[:, None] - b[:, None], axis=-1), rtol=1e-9)
    many = random.normal(size=(100_000, 3))
    np.testing.assert_allclose(tt.cdist(a[:2], many, 1), abs(a[:2, None] - many).sum(-1))
    np.testing.assert_allclose(functional.bilinear(a, b[0], weight), np.einsum("ni,oij,nj->no", a, weight, b[0]),
                               atol=1e-12)
    for values in (many, many.T, many[::-2], np.broadcast_to(many[:, :1], many.shape)):
        np.testing.assert_allclose(tt.i0(values), np.i0(values))


def test_batches_that_are_widened_in_slabs():
    x, classes = tt.arange(6 * 2.0**18).sin().half().view(3, 2, 512, 512), tt.arange(3 << 18).view(3, 512, 512) % 3
    values, places = functional.adaptive_max_pool2d(x, 3, return_indices=True)
    tt.testing.assert_close((values.float(), places), functional.adaptive_max_pool2d(x.float(), 3, True))
    kept = classes != 2
    logs = x.float().log_softmax(1).gather(1, (classes * kept)[:, None])[:, 0]
    tt.testing.assert_close(functional.cross_entropy(x, classes, ignore_index=2), -logs[kept].mean().half())


@pytest.mark.parametrize("options", [
    {}, {"is_causal": True}, {"attn_mask": tt.arange(15).view(3, 5) > 6}, {"attn_mask": tt.arange(5.0), "scale": 2},
], ids=["plain", "causal", "bool mask", "float mask"])
def test_attention_with_hardly_any_dropout_is_attention(options):
    query, key = tt.arange(48.0).sin().view(4, 3, 4), tt.arange(40.0).cos().view(2, 5, 4)
    results = [functional.scaled_dot_product_attention(query, key, key, dropout_p=chance, enable_gqa=True, **options)
               for chance in (1e-12, 0)]
    tt.testing.assert_close(*results)
