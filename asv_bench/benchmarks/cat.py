from .harness import Family, Row


def joining(name: str, items: str, dim: int = 0, *, memory: bool = False) -> Row:
    return Row(name, f"xs = {items}", f"lib.cat(xs, {dim})", numpy=f"np.concatenate(xs, {dim})", memory=memory)


def short_vectors(count: int) -> Row:
    return joining(f"{count:,} vectors of 4", f"[rand(4) for _ in range({count})]")


class Cat(Family):
    """cat and stack"""

    rows = [
        short_vectors(2),
        short_vectors(100),
        short_vectors(10_000),
        joining("2 of 64 kB", "[rand(128, 128), rand(128, 128)]"),
        joining("KV cache: (8, 512, 64) and one step", "[rand(8, 512, 64), rand(8, 1, 64)]", 1),
        joining("3 columns of 100,000", "[rand(100_000, 1) for _ in range(3)]", 1),
        joining("widths 1, 7 and 24, 20,000 rows", "[rand(20_000, n) for n in (1, 7, 24)]", 1),
        joining("(512, 512) and a transposed one", "[rand(512, 512), rand(512, 512).T]"),
        joining("uint8 and float32, 500,000 each", "[rand(500_000, dtype='uint8'), rand(500_000)]"),
        joining("8 of 8 MB", "[rand(2048, 1024) for _ in range(8)]", memory=True),
        Row("8 of 8 MB into out=", "xs = [rand(2048, 1024) for _ in range(8)]; out = rand(16384, 1024)",
            "lib.cat(xs, out=out)", numpy="np.concatenate(xs, out=out)", memory=True),
        Row("stack 256 vectors of 16", "xs = [rand(16) for _ in range(256)]", "lib.stack(xs)", numpy="np.array(xs)"),
        Row("stack 32 uint8 images", "xs = [rand(3, 224, 224, dtype='uint8') for _ in range(32)]", "lib.stack(xs)"),
    ]


class CostPerInput:
    """What one more input adds to a cat, apart from the cost of the call."""

    unit = "ns"

    def track_cat(self) -> float:
        few, many, calls = 10, 1010, 200
        short, long = (
            min(short_vectors(count).prepare("tinytensor").timer().repeat(7, calls)) for count in (few, many)
        )
        return (long - short) / calls / (many - few) * 1e9
