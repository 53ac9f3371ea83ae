from .harness import Family, Row


def sorting(name: str, shape: str) -> Row:
    return Row(f"stable argsort of {name}", f"x = rand({shape})", "x.argsort(stable=True)")


def top(k: int, rows: int, columns: int) -> Row:
    return Row(f"top {k} of each row of ({rows}, {columns:,})", f"x = rand({rows}, {columns})", f"x.topk({k}).values",
               numpy=f"np.sort(np.partition(x, -{k})[:, -{k}:])[:, ::-1]")


class Sorting(Family):
    """Sorting, searching and counting"""

    rows = [
        sorting("16", "16"),
        sorting("each row of (1000, 100)", "1000, 100"),
        sorting("200,000", "200_000"),
        Row("sort 200,000, for the values only", "x = rand(200_000)", "x.sort().values", numpy="np.sort(x)"),
        top(3, 4, 20),
        top(50, 8, 50_000),
        Row("median of 200,001", "x = rand(200_001)", "lib.median(x)"),
        Row("searchsorted 100,000 in 1,000", "edges, x = lib.asarray(np.sort(ndarray(1000))), rand(100_000)",
            "lib.searchsorted(edges, x)"),
        Row("unique of 200,000 int64", "x = rand(200_000, dtype='int64', high=5000)", "lib.unique(x)"),
        Row("bincount of 1,000,000", "x = rand(1_000_000, dtype='int64')", "lib.bincount(x)"),
    ]
