"""What the sweep times. A case is a `Row` whose set-up can also use `n`, the elements in its largest tensor."""

from dataclasses import dataclass, replace

from benchmarks.harness import NO_NUMPY, Row

import tinytensor

ONE_OF_EACH_WIDTH = ("uint8", "float16", "float32", "int64", "complex128")
FLOATS = ("float16", "bfloat16", "float32", "float64")


@dataclass(frozen=True)
class Case:
    row: Row
    dtype: str  # of the largest tensor
    least: int  # the elements of its smallest form: one, or one row

    def at(self, nbytes: int, check_values: bool = True) -> Row | None:
        """With 0 bytes, the smallest form. None if that is larger than `nbytes`."""
        count = nbytes // getattr(tinytensor, self.dtype).itemsize if nbytes else self.least
        if count < self.least:
            return None
        return replace(self.row, setup=f"n = {count}; {self.row.setup}", check_values=check_values)


def case(name: str, dtype: str, inputs: str, call: str, numpy: str | None = None, *, least: int = 1,
         result: str | None = None) -> Case:
    """In `inputs`, `new(*shape)` is a random tensor of the case's dtype."""
    setup = f"new = lambda *shape: rand(*shape, dtype={dtype!r}); {inputs}"
    return Case(Row(f"{name}, {dtype}", setup, call, numpy=numpy, result=result), dtype, least)


# Sides for a matrix of about n elements: odd, or a power of two, whose rows compete for the same cache sets.
ODD_SQUARE = "r = c = (int(n**0.5) - 1) | 1"
EVEN_SQUARE = "c = 1 << n.bit_length() // 2; r = n // c"
SQUARES = {"odd sides": ODD_SQUARE, "2ⁿ sides": EVEN_SQUARE}


def cat(name: str, dtype: str, items: str, dim: int, least: int, sides: str = "pass") -> Case:
    return case(f"cat {name}", dtype, f"{sides}; xs = {items}", f"lib.cat(xs, {dim})", f"np.concatenate(xs, {dim})",
                least=least)


def cat_columns(dtype: str, *widths: int) -> Case:
    name = f"{len(widths)} × {widths[0]}" if len(set(widths)) == 1 else " + ".join(map(str, widths))
    return cat(f"{name} columns", dtype, f"[new(n // {sum(widths)}, w) for w in {widths}]", 1, sum(widths))


def stack(dtype: str, count: int, dim: int, width: int = 1) -> Case:
    shape = f"n // {count * width}" + (f", {width}" if width > 1 else "")
    return case(f"stack {count} {'vectors' if width == 1 else f'of (*, {width})'} on dim {dim}", dtype,
                f"xs = [new({shape}) for _ in range({count})]", f"lib.stack(xs, {dim})", f"np.stack(xs, {dim})",
                least=count * width)


JOINS = [
    *(cat("2 vectors", dtype, "[new(n // 2), new(n // 2)]", 0, 2) for dtype in ("uint8", "float32", "complex128")),
    cat("32 vectors", "float32", "[new(n // 32) for _ in range(32)]", 0, 32),
    *(cat_columns("uint8", width, width) for width in (1, 3, 7, 33, 100)),
    *(cat_columns("float32", width, width) for width in (1, 3, 16, 250, 1024)),
    cat_columns("uint8", 3, 1),
    cat_columns("float16", 5, 5, 5),
    cat_columns("float32", 1, 7, 24),
    cat_columns("float32", *[1] * 10),
    cat_columns("complex128", 1, 1),
    cat("a matrix and a transposed one", "float32", "[new(r, c), new(c, r).T]", 0, 2, f"n //= 2; {ODD_SQUARE}"),
    cat("2 stepped", "float32", "[new(n)[:n // 2 * 2:2] for _ in range(2)]", 0, 2),
    cat("uint8 with", "float32", "[rand(n // 2, dtype='uint8'), new(n // 2)]", 0, 2),
    stack("float32", 2, 0),
    stack("uint8", 32, 0),
    stack("uint8", 3, 1),
    stack("uint8", 8, 1),
    stack("float16", 5, 1),
    stack("float32", 2, 1),
    stack("float32", 32, 1),
    stack("int64", 6, 1),
    stack("float32", 4, 1, width=16),
]


def packed(name: str, dtype: str, view: str, least: int = 1, sides: str = "pass") -> Case:
    return case(name, dtype, f"{sides}; x = {view}", "x.clone(memory_format=lib.contiguous_format)", "x.copy()",
                least=least)


COPIES = [
    *(case("clone", dtype, "x = new(n)", "x.clone()", "x.copy()") for dtype in ("uint8", "float32")),
    case("copy_", "float32", "x, y = new(n), new(n)", "y.copy_(x)", "y[...] = x", result="y"),
    *(case("fill_", dtype, "x = new(n)", "x.fill_(3)", "x.fill(3)", result="x") for dtype in ONE_OF_EACH_WIDTH[::2]),
    *(packed(f"transpose, {name}", dtype, "new(r, c).T", sides=sides)
      for name, sides in SQUARES.items() for dtype in ONE_OF_EACH_WIDTH),
    *(packed(f"{width} of {width + 2} columns", "uint8", f"new(n // {width}, {width + 2})[:, 1:-1]", width)
      for width in (1, 3, 13, 70, 1022)),
    *(packed("every 2nd", dtype, "new(2 * n)[::2]") for dtype in ("uint8", "float32", "complex128")),
    *(packed(f"{width} channels to planes", dtype, f"new(n // {width}, {width}).T", width)
      for dtype, width in (("uint8", 3), ("uint8", 5), ("float32", 6))),
    *(packed(f"{width} planes to channels", dtype, f"new({width}, n // {width}).T", width)
      for dtype, width in (("uint8", 3), ("uint8", 5), ("float32", 6))),
    *(packed(f"expand a row of {width}", "float32", f"lib.broadcast_to(new({width}), (n // {width}, {width}))", width)
      for width in (3, 100)),
    *(packed(f"expand a column to {width}", "float32",
             f"lib.broadcast_to(new(n // {width}, 1), (n // {width}, {width}))", width) for width in (3, 100)),
    packed("swap 4 heads of 16", "float32", "new(n // 64, 4, 16).swapaxes(0, 1)", 64),
    case("flip", "float32", "x = new(n)", "x.flip(0)", "x[::-1].copy()"),
    case("flip 3 channels", "uint8", "x = new(n // 3, 3)", "x.flip(1)", "x[:, ::-1].copy()", least=3),
    case("write every 2nd", "float32", "x, y = new(n), new(2 * n)[::2]", "y.copy_(x)", "y[...] = x", result="y"),
]


def cast(source: str, target: str, name: str = "", inputs: str = "x = {}(n)") -> Case:
    wider = max(source, target, key=lambda dtype: getattr(tinytensor, dtype).itemsize)
    inputs = f"old = lambda *shape: rand(*shape, dtype={source!r}); {inputs.format('old')}"
    made = case("", wider, inputs, f"x.to(lib.{target})", f"x.astype(lib.{target})")
    return replace(made, row=replace(made.row, name=f"{source} to {target}{name}"))


CASTS = [
    *(cast(dtype, "float32") for dtype in ("bool", "uint8", "int16", "int32", "int64", *FLOATS[:2], "float64")),
    *(cast("float32", dtype) for dtype in ("bool", "uint8", "int32", "int64", *FLOATS[:2], "float64", "complex64")),
    cast("int64", "int32"),
    cast("int32", "int64"),
    cast("int64", "uint8"),
    cast("bool", "int64"),
    cast("int64", "float64"),
    cast("float64", "int64"),
    cast("float64", "float16"),
    cast("uint8", "float16"),
    cast("float16", "bfloat16"),
    cast("complex128", "complex64"),
    cast("uint8", "float32", ", stepped", "x = {}(2 * n)[::2]"),
]

ONE, TWO = "x = new(n)", "x, y = new(n), new(n)"


def function(name: str, dtype: str, numpy: str | None = None) -> Case:
    return case(name, dtype, ONE, f"lib.{name}(x)", numpy)


ELEMENTWISE = [
    *(case("x + y", dtype, TWO, "x + y") for dtype in ("uint8", "int16", "int64", *FLOATS, "complex128")),
    *(case("x * y", dtype, TWO, "x * y") for dtype in ("int64", "complex64")),
    *(case("x * 3", dtype, ONE, "x * 3") for dtype in ("uint8", "bfloat16", "float32")),
    *(case("x / y", dtype, f"{TWO}; y += 1", "x / y") for dtype in ("float32", "complex64")),
    case("x *= y", "float32", "x = new(n); y = lib.ones_like(x)", "x.mul_(y)", "x.__imul__(y)"),
    *(case("x // 7", dtype, ONE, "x // 7") for dtype in ("int32", "int64")),
    case("x % 0.3", "float32", ONE, "x % 0.3"),
    *(case("x > y", dtype, TWO, "x > y") for dtype in ("uint8", "float16", "float32", "int64")),
    case("x & y", "bool", TWO, "x & y"),
    case("maximum", "float32", TWO, "lib.maximum(x, y)"),
    case("clamp", "float32", ONE, "x.clip(0.25, 0.75)"),
    case("where", "float32", f"{TWO}; mask = x > y", "lib.where(mask, x, y)"),
    *(case(f"add a row of {width}", "float32", f"x, y = new(n // {width}, {width}), new({width})", "x + y",
           least=width) for width in (3, 17, 64, 1000)),
    *(case(f"add a column to {width}", "float32", f"x, y = new(n // {width}, {width}), new(n // {width}, 1)", "x + y",
           least=width) for width in (3, 17, 64, 1000)),
    case("outer sum", "float32", f"{ODD_SQUARE}; x, y = new(r, 1), new(c)", "x + y"),
    *(case(f"x + y.T, {name}", "float32", f"{sides}; x, y = new(r, c), new(c, r).T", "x + y")
      for name, sides in SQUARES.items()),
    case("x + stepped", "float32", "x, y = new(n), new(2 * n)[::2]", "x + y"),
    case("uint8 times", "float32", "x, y = rand(n, dtype='uint8'), new(n)", "x * y"),
    *(function("abs", dtype) for dtype in ("float16", "float32", "complex64")),
    *(function("sqrt", dtype) for dtype in ("float32", "float64")),
    *(function("exp", dtype) for dtype in ("float16", "float32", "float64")),
    *(function(name, dtype) for name in ("log", "tanh", "sin") for dtype in ("float32", "float64")),
    function("sigmoid", "float32", "1 / (1 + np.exp(-x))"),
    function("atan", "float32"),
    case("x ** 1.7", "float32", ONE, "x**1.7"),
]


def along(name: str, dtype: str, width: int, dim: int, numpy: str | None = None) -> Case:
    return case(f"{name} of {'rows of' if dim else 'columns,'} {width}", dtype, f"x = new(n // {width}, {width})",
                f"x.{name}({dim})", numpy, least=2 * width if name == "std" else width)


REDUCTIONS = [
    *(case("sum", dtype, ONE, "x.sum()") for dtype in ("bool", "int32", "int64", *FLOATS[1:], "complex64")),
    case("sum", "uint8", ONE, "x.sum()", "x.sum(dtype=np.int64)"),
    case("mean", "float16", ONE, "x.mean()"),
    *(case("max", dtype, ONE, "x.max()") for dtype in ("uint8", "int64", "float16", "float32")),
    *(case("argmax", dtype, ONE, "x.argmax()") for dtype in ("uint8", "int64", "float32", "float64")),
    case("any, none true", "bool", "x = new(n); x[...] = False", "x.any()"),
    case("any, half true", "bool", ONE, "x.any()"),
    case("all, all true", "bool", "x = new(n); x[...] = True", "x.all()"),
    case("prod", "float32", "x = new(n); x[...] = 1", "x.prod()"),
    case("std", "float32", ONE, "x.std()", "x.std(ddof=1)", least=2),
    case("norm", "float32", ONE, "x.norm()", "np.linalg.norm(x)"),
    case("sum of stepped", "float32", "x = new(2 * n)[::2]", "x.sum()"),
    *(along("sum", "float32", width, dim) for dim in (1, 0) for width in (3, 17, 100, 1024)),
    along("sum", "int64", 8, 1),
    along("mean", "bfloat16", 768, 1),
    along("mean", "float16", 100, 0, "x.mean(0)"),
    *(along("amax", "float32", width, dim, f"x.max({dim})") for dim in (1, 0) for width in (10, 1000)),
    *(along("argmax", "float32", width, dim) for dim in (1, 0) for width in (10, 1000)),
    along("std", "float32", 100, 0, "x.std(0, ddof=1)"),
]


def of_torch(name: str, inputs: str, call: str, least: int = 1, dtype: str = "float32") -> Case:
    """NumPy has no such call. A random result is compared through `isnan`."""
    return case(name, dtype, f"F = lib.nn.functional; {inputs}", call, NO_NUMPY, least=least)


SIGNED, ROWS = "x = new(n) * 8 - 4", "x, y = new(n // 50, 50), new(n // 50, 50)"
CLASSES = f"{ROWS}; i = rand(n // 50, dtype='int64', high=50)"
IMAGES = "s = int((n // 4) ** 0.5) // 2 * 2; x = new(1, 4, s, s)"
LONG_TAIL = [
    *(of_torch(name, ONE, f"lib.{name}(x)") for name in ("erfc", "erfinv", "lgamma", "digamma", "logit", "rad2deg")),
    *(of_torch(name, TWO, f"lib.{name}(x, y)") for name in ("xlogy", "logaddexp2", "fmax", "heaviside", "float_power")),
    of_torch("gcd", TWO, "lib.gcd(x, y)", dtype="int64"),
    of_torch("ndtr", SIGNED, "lib.special.ndtr(x)"),
    *(of_torch(name, SIGNED, f"F.{name}(x)") for name in (
        "elu", "leaky_relu", "hardswish", "hardtanh", "mish", "softplus", "logsigmoid", "softsign", "softshrink",
    )),
    of_torch("glu", ROWS, "F.glu(x)", 50),
    of_torch("prelu", f"{IMAGES}; w = new(4)", "F.prelu(x, w)", 16),
    of_torch("dropout", ONE, "F.dropout(x).isnan()"),
    *(of_torch(name, TWO, f"F.{name}(x, y)") for name in (
        "l1_loss", "mse_loss", "huber_loss", "binary_cross_entropy", "binary_cross_entropy_with_logits",
    )),
    of_torch("kl_div", TWO, "F.kl_div(x, y, reduction='sum')"),
    *(of_torch(name, CLASSES, f"F.{name}(x, i)", 50) for name in ("nll_loss", "cross_entropy")),
    of_torch("pairwise_distance", ROWS, "F.pairwise_distance(x, y)", 50),
    of_torch("pdist", "x = new(int(n**0.5), 16)", "F.pdist(x)", 4),
    of_torch("embedding_bag", "w, i = new(999, 32), rand(n // 256, 8, dtype='int64')", "F.embedding_bag(i, w)", 256),
    of_torch("pixel_shuffle", IMAGES, "F.pixel_shuffle(x, 2)", 16),
    of_torch("unfold", IMAGES, "F.unfold(x, 2, stride=2)", 16),
    of_torch("fold", f"{IMAGES}; x = x.reshape(1, 16, -1)", "F.fold(x, (s, s), 2, stride=2)", 16),
    of_torch("local_response_norm", IMAGES, "F.local_response_norm(x, 3)", 16),
    *(of_torch(name, ROWS, f"lib.{name}(x, 1)", 50) for name in ("logcumsumexp", "nanmedian")),
    of_torch("mode", ROWS, "x.mode(1).values", 50, "int64"),
    of_torch("trapezoid", ROWS, "lib.trapezoid(x)", 50),
    of_torch("gradient", ONE, "lib.gradient(x)", 2),
    of_torch("cov", ROWS, "x.T.cov()", 100),
    of_torch("histogram", ONE, "x.histogram(10)"),
    of_torch("kron", "x, y = new(n // 16, 1), new(4, 4)", "x.kron(y)", 16),
    of_torch("addmv", f"{ROWS}; u, v = new(n // 50), new(50)", "u.addmv(x, v)", 50),
    of_torch("renorm", ROWS, "x.renorm(2, 0, 1)", 50),
    of_torch("slice_scatter", f"{ROWS}; y = y[:, :9]", "x.slice_scatter(y, 1, 0, 9)", 50),
    of_torch("index_reduce", f"{CLASSES} % len(x)", "x.index_reduce(0, i, y, 'amax')", 50),
    of_torch("fftshift", ROWS, "lib.fft.fftshift(x)", 50),
    of_torch("exponential_", ONE, "x.exponential_().isnan()"),
]

FAMILIES = {
    "cat and stack": JOINS, "Copies": COPIES, "Casts": CASTS, "Elementwise": ELEMENTWISE, "Reductions": REDUCTIONS,
    "The long tail": LONG_TAIL,
}
# These are timed again while a second process makes the same calls on the same cores.
CONTENDED = [
    case for cases in FAMILIES.values() for case in cases
    if case.row.name in (
        "cat 2 vectors, float32", "stack 3 vectors on dim 1, uint8", "transpose, odd sides, float32",
        "uint8 to float32", "x + y, float32", "exp, float32", "sum, float32",
    )
]
