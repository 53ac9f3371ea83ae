from .harness import Family, Row


def feeding(name: str, data: str, dtype: str = "float32", *, torch: str | None = None, memory: bool = False) -> Row:
    return Row(name, f"data = {data}; dtype = lib.{dtype}", "lib.feed(data, dtype)", numpy="np.array(data, dtype)",
               torch=torch or "lib.tensor(data, dtype=dtype)", memory=memory)


THROUGH_NUMPY = "lib.from_numpy(np.array(data, np.float32))"  # PyTorch refuses the data, or warns that it is slow


class Feed(Family):
    """Data in and out"""

    rows = [
        feeding("feed a list of 4 floats", "[0.5, 1.5, 2.5, 3.5]"),
        feeding("feed a list of 100,000 floats", "ndarray(100_000).tolist()"),
        feeding("feed 64 lists of 128 ints", "ndarray(64, 128, dtype='int64', high=50_000).tolist()", "int64"),
        feeding("feed an ndarray of 16", "ndarray(16)"),
        feeding("feed a list of 256 ndarrays of 16", "[ndarray(16) for _ in range(256)]", torch=THROUGH_NUMPY),
        feeding("feed 1,000,000 float64 as float32", "ndarray(1_000_000, dtype='float64')"),
        feeding("feed 1,000,000 big-endian floats", "ndarray(1_000_000).astype('>f4')", torch=THROUGH_NUMPY),
        feeding("feed an ndarray of 64 MB", "ndarray(4096, 4096)", memory=True),
        Row("from_numpy", "a = ndarray(4, 4)", "lib.from_numpy(a)", numpy="a.view()"),
        Row("numpy()", "x = rand(4, 4)", "x.numpy()", numpy="x.view()"),
        Row("np.asarray", "x = rand(4, 4)", "np.asarray(x)"),
        Row("from_dlpack", "a = ndarray(4, 4)", "lib.from_dlpack(a)"),
        Row("item", "x = rand(1)", "x.item()"),
        Row("tolist of 10,000", "x = rand(10_000)", "x.tolist()"),
        Row("pickle and load 4 kB", "from pickle import dumps, loads; x = rand(1024)", "loads(dumps(x))"),
    ]
