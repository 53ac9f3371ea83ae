from .harness import Family, Row

SMALL = "x = rand(8, 8); v = rand(8); i = rand(4, dtype='int64', high=8); m = rand(8, 8, dtype='bool')"
TABLE = "x = rand(100_000, 64); i = rand(4096, dtype='int64', high=100_000)"
MILLION = "x = rand(1_000_000); m = rand(1_000_000, dtype='bool')"


class Indexing(Family):
    """Indexing and rearranging"""

    tolerance = 1e-6
    rows = [
        *(Row(f"{call}, 8 x 8", SMALL, call) for call in ("x[3]", "x[:, 2:4]", "x[None, ..., 1]")),
        Row("x[indices], 8 x 8", SMALL, "x[i]"),
        Row("x[rows, columns], 8 x 8", SMALL, "x[i, i]"),
        Row("x[mask], 8 x 8", SMALL, "x[m]"),
        Row("x[3] = row, 8 x 8", SMALL, "x[3] = v", result="x"),
        Row("x[2, 3] = 1.0, 8 x 8", SMALL, "x[2, 3] = 1.0", result="x"),
        Row("x[mask] = 0, 8 x 8", SMALL, "x[m] = 0", result="x"),
        Row("4096 rows of a table of 100,000 x 64", TABLE, "x.index_select(0, i)", numpy="x.take(i, 0)"),
        Row("x[mask] of 1,000,000", MILLION, "x[m]", memory=True),
        Row("BGR to RGB, 224 x 224", "x = rand(224, 224, 3, dtype='uint8')", "x[..., [2, 1, 0]]"),
        Row("gather 16 of 512 in 32 rows", "x = rand(32, 512); i = rand(32, 16, dtype='int64', high=512)",
            "x.gather(1, i)", numpy="np.take_along_axis(x, i, 1)"),
        Row("scatter_add_ 3000 into 400", "x = rand(400); i = rand(3000, dtype='int64', high=400); v = rand(3000)",
            "x.scatter_add_(0, i, v)", numpy="np.add.at(x, i, v)", result="x"),
        Row("roll, 16 x 64", "x = rand(16, 64)", "lib.roll(x, -1, 1)"),
        Row("tril, 64 x 64", "x = rand(64, 64)", "lib.tril(x)"),
        Row("pad, 3 x 32 x 32", "x = rand(3, 32, 32)", "lib.nn.functional.pad(x, (4, 4, 4, 4))",
            numpy="np.pad(x, ((0, 0), (4, 4), (4, 4)))"),
    ]
