from .harness import Family, Row


def cloning(name: str, shape: str, *, memory: bool = False) -> Row:
    return Row(f"clone {name}", f"x = rand({shape})", "x.clone()", numpy="x.copy()", memory=memory)


def reordering(name: str, source: str, order: tuple[int, ...], *, memory: bool = False) -> Row:
    return Row(name, f"x = {source}", f"x.permute{order}.contiguous()", numpy=f"x.transpose{order}.copy()",
               memory=memory)


def casting(source: str, target: str) -> Row:
    return Row(f"1,000,000 {source} to {target}", f"x = rand(1_000_000, dtype='{source}')", f"x.to(lib.{target})",
               numpy=f"x.astype(np.{target})")


class Copies(Family):
    """Copies, casts and new tensors"""

    rows = [
        cloning("16 elements", "16"),
        cloning("128 kB", "32_768"),
        cloning("64 MB", "4096, 4096", memory=True),
        reordering("transpose (1000, 1000)", "rand(1000, 1000)", (1, 0), memory=True),
        reordering("HWC to CHW, 720p uint8", "rand(720, 1280, 3, dtype='uint8')", (2, 0, 1)),
        reordering("swap the heads of (8, 128, 12, 64)", "rand(8, 128, 12, 64)", (0, 2, 1, 3)),
        casting("uint8", "float32"),
        casting("float32", "float16"),
        casting("float32", "int32"),
        casting("float64", "int64"),
        casting("int64", "float32"),
        Row("zeros(4, 4)", "", "lib.zeros(4, 4)", numpy="np.zeros((4, 4), np.float32)"),
        Row("zeros of 64 MB, never read", "", "lib.zeros(4096, 4096)", numpy="np.zeros((4096, 4096), np.float32)",
            memory=True),
        Row("fill_ 4 MB", "x = rand(1_000_000)", "x.fill_(2.5)", numpy="x.fill(2.5)", result="x"),
        Row("arange(1,000,000)", "", "lib.arange(1_000_000)"),
    ]
