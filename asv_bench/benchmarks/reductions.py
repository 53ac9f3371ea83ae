from .harness import Family, Row

SQUARE = "x = rand(1000, 1000)"


def softmax(rows: int, columns: int) -> Row:
    return Row(f"softmax of ({rows}, {columns})", f"x = rand({rows}, {columns})", "x.softmax(1)",
               numpy="(e := np.exp(x - x.max(1, keepdims=True))) / e.sum(1, keepdims=True)")


class Reductions(Family):
    """Reductions and scans"""

    tolerance = 1e-4  # NumPy adds up columns in float32, one row after another
    rows = [
        Row("sum of 16", "x = rand(16)", "x.sum()"),
        Row("mean of each row of (8, 32)", "x = rand(8, 32)", "x.mean(1)"),
        Row("argmax of 100", "x = rand(100)", "x.argmax()"),
        softmax(4, 10),
        Row("sum of 1,000,000", SQUARE, "x.sum()"),
        Row("sum of each row of (1000, 1000)", SQUARE, "x.sum(1)"),
        Row("sum of each column of (1000, 1000)", SQUARE, "x.sum(0)"),
        Row("sum of each row of (300,000, 3)", "x = rand(300_000, 3)", "x.sum(1)"),
        Row("max of 1,000,000", SQUARE, "x.max()"),
        Row("argmax of each row of (1000, 1000)", SQUARE, "x.argmax(1)"),
        Row("std of each column of (1000, 1000)", SQUARE, "x.std(0)", numpy="x.std(0, ddof=1)", memory=True),
        Row("any of 1,000,000 bools", f"{SQUARE}; x = x > 0.5", "x.any()"),
        Row("cumsum of each row of (1000, 1000)", SQUARE, "x.cumsum(1)"),
        softmax(256, 4096),
    ]
