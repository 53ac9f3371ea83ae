from .harness import Family, Row


def multiplying(left: tuple[int, ...], right: tuple[int, ...]) -> Row:
    return Row(f"{left} @ {right}", f"x, y = rand{left}, rand{right}", "x @ y")


class Products(Family):
    """Products, linalg and FFT"""

    tolerance = 1e-4
    rows = [
        multiplying((4, 4), (4, 4)),
        multiplying((64, 64), (64,)),
        multiplying((64, 64), (64, 64)),
        multiplying((10_000, 3, 3), (10_000, 3, 3)),
        multiplying((100_000, 3), (3, 3)),
        multiplying((1, 1024), (1024, 1024)),
        multiplying((256, 256), (256, 256)),
        multiplying((1024, 1024), (1024, 1024)),
        multiplying((2048, 2048), (2048, 2048)),
        Row("q @ k.mT, 8 heads of (128, 64)", "q, k = rand(8, 128, 64), rand(8, 128, 64)", "q @ k.mT"),
        Row("dot of every other of 200,000", "x, y = rand(2, 200_000)[:, ::2]", "lib.dot(x, y)"),
        Row("einsum bi,bi->b of (64, 32)", "x, y = rand(64, 32), rand(64, 32)", "lib.einsum('bi,bi->b', x, y)"),
        Row("solve (8, 8)", "a, b = rand(8, 8) + 8 * lib.eye(8, dtype=lib.float32), rand(8)", "lib.linalg.solve(a, b)"),
        Row("rfft of each row of (64, 1024)", "x = rand(64, 1024)", "lib.fft.rfft(x)"),
    ]
