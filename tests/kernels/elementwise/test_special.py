"""The special functions' kernels against SciPy, over their whole range."""

import numpy as np
import pytest
from scipy import special

import tinytensor as tt
import tinytensor.nn.functional as F

WIDE = np.concatenate([np.geomspace(1e-30, 1e30, 4001), np.linspace(0.01, 40, 4001)])
BOTH_SIGNS = np.concatenate([WIDE, -WIDE])
WITHIN_ONE = np.concatenate([np.linspace(-1, 1, 4001), 1 - np.geomspace(1e-15, 1, 999), np.geomspace(1e-30, 1, 999)])
BETWEEN_POLES = np.concatenate([WIDE, -np.linspace(0.05, 0.95, 19) - np.arange(30)[:, None]], None)
# The inputs, and the size below which a result's error is absolute: these functions have zeros.
FUNCTIONS = {
    "erfc": (tt.erfc, special.erfc, np.linspace(-6, 9, 9001), 0),
    "erfinv": (tt.erfinv, special.erfinv, WITHIN_ONE, 0),
    "lgamma": (tt.lgamma, special.gammaln, BETWEEN_POLES, 1),
    "digamma": (tt.digamma, special.digamma, BETWEEN_POLES, 4),
    "logit": (tt.logit, special.logit, abs(WITHIN_ONE), 1),
    "entr": (tt.special.entr, special.entr, WIDE, 0),
    "logsigmoid": (F.logsigmoid, special.log_expit, BOTH_SIGNS.clip(None, 80), 0),
    "mish": (F.mish, lambda x: x * np.tanh(np.logaddexp(0, x)), BOTH_SIGNS.clip(-80), 0),
    "elu": (F.elu, lambda x: np.where(x > 0, x, np.expm1(x.clip(None, 0))), BOTH_SIGNS, 0),
}


@pytest.mark.parametrize(("dtype", "ulps"), [("float32", 8), ("float64", 64)])  # SciPy's own error counts in float64
@pytest.mark.parametrize("name", FUNCTIONS)
def test_within_a_few_ulp(name, dtype, ulps):
    function, reference, inputs, floor = FUNCTIONS[name]
    inputs, error = inputs.astype(dtype), ulps * np.finfo(dtype).eps
    got = function(tt.from_numpy(inputs)).numpy()
    np.testing.assert_allclose(got, reference(inputs.astype(float)), rtol=error, atol=error * floor)


@pytest.mark.parametrize("dtype", [tt.float32, tt.float64])
def test_logarithms_at_the_ends_of_their_range(dtype):
    ends = tt.tensor([0, 1], dtype=dtype)
    assert F.binary_cross_entropy(ends, ends.flip(0), reduction="none").tolist() == [100, 100]
    assert tt.special.xlog1py(2, tt.tensor([-1, tt.inf], dtype=dtype)).tolist() == [-tt.inf, tt.inf]
