import pytest
from support import output_of

pytest.importorskip("scipy")

CALLS = [
    "special.softmax(x, axis=1)", "special.logsumexp(x, axis=0)", "special.erf(x)", "fft.rfft(x)", "fft.dct(x)",
    "stats.zscore(x)", "stats.skew(x)", "stats.ttest_ind(x[0], x[1]).pvalue", "stats.pearsonr(x[0], x[1]).statistic",
    "integrate.trapezoid(x)", "vq.whiten(x)", "ndimage.gaussian_filter(x, 1)", "signal.fftconvolve(x[0], x[1])",
]


def test_scipy_takes_and_returns_tensors():
    """SciPy reads its switch at import, so this needs an interpreter of its own."""
    assert output_of(f"""
        import numpy as np, tinytensor as tt
        from scipy import fft, integrate, ndimage, signal, special, stats
        from scipy.cluster import vq

        values = np.random.default_rng(0).normal(size=(4, 16))
        for call in {CALLS}:
            result, expected = (eval(call, globals(), dict(x=x)) for x in (tt.feed(values), values))
            np.testing.assert_allclose(result.numpy(), expected, atol=1e-12, strict=True, err_msg=call)
            print(type(result).__name__)
    """, SCIPY_ARRAY_API="1").split() == ["Tensor"] * len(CALLS)
