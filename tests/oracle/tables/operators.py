from operands import ALL
from oracle import Cases, Op

ARITHMETIC = "add sub mul truediv floordiv mod pow and or xor lshift rshift".split()


def special(names, prefix=""):
    return " ".join(f"__{prefix}{name}__" for name in names)


EITHER_SIDE = ("x, y", "x, s", "s, y")
OPERATOR = {"forms": ("operator",), "special": False}

TABLE = [
    Op(special(name for name in ARITHMETIC if name not in ("truediv", "pow")), *EITHER_SIDE, **OPERATOR),
    Op("__truediv__", *EITHER_SIDE[:2], **OPERATOR),
    # PyTorch rounds the reciprocal before it multiplies.
    Op("__truediv__", "s, y", dtypes=[dtype for dtype in ALL if dtype != "bfloat16"], **OPERATOR),
    Op("__truediv__", "2, y", "-1.5, y", dtypes=["bfloat16"], **OPERATOR),
    Op("__pow__", *EITHER_SIDE, **OPERATOR, differs={"result strides": "call == 's, y' and layout == 'transposed'"}),
    Op("__eq__ __ne__", *EITHER_SIDE, **OPERATOR),
    Op("__lt__ __le__ __gt__ __ge__", *EITHER_SIDE, **OPERATOR,
       differs={"exact comparison": "s == -3 and not dtype.is_signed"}),
    Op(special(ARITHMETIC, "i"), "x, y", "x, s", **OPERATOR),
    Op(special("neg pos abs invert".split()), **OPERATOR),
    Cases("operator corners", """
        x == None, x != None, x == "a"
        x < None
        x + None
        x + "a"
        x + [1]
        [1] * torch.tensor(2)
        "a" * torch.tensor(2)
        x * [1]
        x @ y.T
        x @= y.T; x
        x @ 2
        2 @ x
        divmod(x, 2)
        pow(x, 2, 3)
        round(x)
        sum([x, y, z])
        0 in x, 100 in x, y[0] in y
        "a" in x
        len({x, x, y})
        x.__add__(y), x.__radd__(1), x.__rsub__(1), x.__rpow__(2), x.__eq__(y)
        x[1:] += 1; x[:, 0] *= y[:, 1]; x
        x[mask] -= 2; x
        a = x; a += y; a is x
        x + y.numpy()
        x * y.double().numpy()
        y.numpy() + x  # differs: numpy calls
        y.numpy() > x  # differs: numpy calls
        x += y.numpy(); x  # differs: ndarray operand
        np.exp(x)
        np.float64(2) * x, np.float32(2) - x.half(), np.int64(2) ** x, np.float64(0) < x
        np.True_ & mask  # differs: numpy calls
    """),
]
