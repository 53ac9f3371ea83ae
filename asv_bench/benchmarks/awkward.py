from .harness import NO_NUMPY, Family, Row

MILLION = "x = rand(1_000_000)"


class Awkward(Family):
    """Awkward shapes and values"""

    tolerance = 1e-3
    rows = [
        Row("exp of 1,000,000 -inf", f"{MILLION}; x[:] = -np.inf", "lib.exp(x)"),
        Row("log of 1,000,000, half of them 0", f"{MILLION}; x[x < 0.5] = 0; np.seterr(divide='ignore')", "lib.log(x)"),
        Row("x ** y of 1,000,000", f"{MILLION}; y = rand(1_000_000)", "x**y"),
        Row("x ** 5 of 1,000,000 int32", "x = rand(1_000_000, dtype='int32')", "x**5"),
        Row("negate 50,000 bfloat16", "x = rand(50_000, dtype='bfloat16')", "-x"),
        Row(
            "masked_fill_ of 1,000,000 float16, at random",
            "x, mask = rand(1_000_000, dtype='float16'), rand(1_000_000, dtype='bool')",
            "x.masked_fill_(mask, 1)",
            numpy=NO_NUMPY,
        ),
        Row("asinh of 1,000,000", MILLION, "lib.asinh(x)"),
        Row(
            "softmax under a causal mask",
            "x = rand(8, 512, 512) + lib.full((512, 512), -np.inf).triu(1)",
            "x.softmax(-1)",
            numpy=NO_NUMPY,
        ),
        Row("softmax over 3 channels", "x = rand(4, 3, 224, 224)", "x.softmax(1)", numpy=NO_NUMPY),
        Row("amax over the middle of (200,000, 5, 2)", "x = rand(200_000, 5, 2)", "lib.amax(x, 1)"),
        Row("any of each column of (2000, 2000)", "x = rand(2000, 2000) > 2", "x.any(0)"),
        Row("1,000,000 large int64 // 10⁹", "x = rand(1_000_000, dtype='int64', high=2**62)", "x // 10**9"),
        Row(
            "argsort of 1,000,000 sorted and 100 more",
            "x = lib.concatenate([lib.arange(1e6), rand(100) * 1e6])",
            "x.argsort(stable=True)",
        ),
        Row("unique of 1,000,000 floats", MILLION, "lib.unique(x)"),
        Row(
            "one search in 1,000,000 float16",
            "x = lib.asarray(np.sort(ndarray(1_000_000, dtype='float16'))); v = x[5:6]",
            "lib.searchsorted(x, v)",
        ),
        Row("take 10 of a transposed (2000, 2000)", "x, i = rand(2000, 2000).T, lib.arange(10)", "x.take(i)"),
        Row(
            "128 columns of a transposed table",
            "x, i = rand(50_000, 384).T, rand(128, dtype='int64', high=50_000)",
            "x[:, i]",
        ),
        Row(
            "scatter_add_ 1,000,000 into 1,000",
            f"{MILLION}; t, i = rand(1000), rand(1_000_000, dtype='int64', high=1000)",
            "t.scatter_add_(0, i, x)",
            numpy=NO_NUMPY,
        ),
        Row(
            "einsum ij,jk,k->i of 600",
            "a, v = rand(600, 600), rand(600)",
            "lib.einsum('ij,jk,k->i', a, a, v)",
            numpy="np.einsum('ij,jk,k->i', a, a, v, optimize=True)",
        ),
        Row(
            "10,000 inverses of 3x3", "x = rand(10_000, 3, 3) + 3 * lib.eye(3, dtype=lib.float32)", "lib.linalg.inv(x)"
        ),
        Row("10,000 times 4x4 by a column", "x, y = rand(10_000, 4, 4), rand(10_000, 4, 1)", "x @ y"),
        Row("fftn of (512, 512)", "x = rand(512, 512)", "lib.fft.fftn(x)"),
    ]
