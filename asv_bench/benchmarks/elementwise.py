from .harness import Family, Row

SMALL = "x, y = rand(16), rand(16)"
LARGE = "x, y = rand(1_000_000), rand(1_000_000)"


def applying(function: str, dtype: str = "float32") -> Row:
    return Row(f"{function} of 1,000,000 {dtype}", f"x = rand(1_000_000, dtype='{dtype}') + 0.5", f"lib.{function}(x)")


class Elementwise(Family):
    """Elementwise"""

    tolerance = 1e-6
    rows = [
        Row("x + y, 16 elements", SMALL, "x + y"),
        Row("x * 2.5, 16 elements", SMALL, "x * 2.5"),
        Row("add 16 into out=", SMALL, "lib.add(x, y, out=x)"),
        Row("exp of 16", SMALL, "lib.exp(x)"),
        Row("clamp 16", SMALL, "x.clip(0.2, 0.8)"),
        Row("add a bias to (32, 64)", "x, y = rand(32, 64), rand(64)", "x + y"),
        Row("x + y, 1,000,000", LARGE, "x + y", memory=True),
        Row("x > y, 1,000,000", LARGE, "x > y"),
        Row("where, 1,000,000", f"{LARGE}; mask = x > y", "lib.where(mask, x, y)"),
        Row("x + y.T, (1000, 1000)", "x, y = rand(1000, 1000), rand(1000, 1000)", "x + y.T"),
        Row("scale the 3 channels of 720p", "x, y = rand(720, 1280, 3), rand(3)", "x * y"),
        Row("uint8 times float32, 1,000,000", f"{LARGE}; x = rand(1_000_000, dtype='uint8')", "x * y", memory=True),
        Row("x // 7, 1,000,000 int64", "x = rand(1_000_000, dtype='int64')", "x // 7"),
        applying("exp"),
        applying("log"),
        applying("tanh"),
        applying("sin"),
        applying("atan"),
        applying("exp", "float64"),
    ]
