from oracle import Cases, Op

PAIRS = ("x, w", "x, s", "x[..., None, :], y[..., None]")
FUNCTION = {"forms": ("function", "out", "strided out")}
EXACT = {"tolerance": 0}
EXPANDED = {"expanded target": "form == 'in-place' and layout == 'broadcast'"}
BOOL_BOUND = {"more dtypes": "dtype == torch.bool and s is True"}
WRAPPED = {"exact comparison": "not dtype.is_signed and (s == -3 or call == 'x, w' and w.ndim == 0 and w.is_signed())"}
TRANSCENDENTAL = (
    "reciprocal sqrt rsqrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh "
    "atanh sigmoid"
)

TABLE = [
    Op("neg sign square relu floor ceil round trunc frac erf real imag"),
    Op("abs angle", differs={"result strides": "dtype.is_complex and layout == 'transposed'"}),
    Op("conj"),
    Op(TRANSCENDENTAL),
    Op("asin acos atanh", "x / 8"),
    Op("isnan isinf isfinite logical_not bitwise_not"),
    Op("round", "x * 1.2345, decimals=2", "x * 33, decimals=-1", special=False),
    Op("nan_to_num", "x", "x, 1, 2, -3", "x, neginf=0.5", **EXACT, differs={
        "result strides": "form == 'out' and layout == 'transposed'",
        **EXPANDED,
    }),
    Op("add sub", *PAIRS, "x, y, alpha=s",
       differs={"intermediate overflow": "layout == 'special' and 'alpha' in call"}),
    Op("mul div floor_divide", *PAIRS),
    Op("pow", *PAIRS, differs={"complex infinities": "dtype.is_complex and layout == 'special'"}),
    Op("remainder fmod", *PAIRS, differs={"intermediate overflow": "layout == 'special' and call == 'x, w'"}),
    Op("subtract multiply divide true_divide", "x, y", "x, 2"),
    Op("div", "x, y, rounding_mode='floor'", "x, y, rounding_mode='trunc'", "x, s, rounding_mode='trunc'"),
    Op("pow", "x, 3", "x, 0.5", "x, -1", "x, 1", "x, 1.0", "x, 2.0"),
    Op("pow", "x, -2", differs={"complex infinities": "dtype.is_complex and layout == 'special'"}),
    Op("pow", "x, -0.5"),
    Op("pow", "s, x", differs={"result strides": "layout == 'transposed'"}),
    Op("add sub mul div floor_divide remainder bitwise_and bitwise_left_shift", "s, x"),
    Op("maximum minimum max min atan2 hypot logaddexp", "x, w"),
    Op("copysign", *PAIRS),
    Op("sinc special.sinc", differs={"intermediate overflow": "layout == 'special'"}),
    Op("deg2rad"),
    Op("signbit"),
    Op("special.erf special.exp2 special.expit special.expm1 special.log1p", dtypes=("int64", "float32")),
    Op("nextafter", "x, y", "x, x", "x * 0, y", **EXACT),
    Op("eq", *PAIRS),
    Op("lt", *PAIRS, differs=WRAPPED),
    Op("ne le gt ge", "x, y", "x, 2", "x, 1.5"),
    Op("logical_and", "x, w"),
    Op("logical_or logical_xor", "x, y", "x, mask"),
    Op("bitwise_and bitwise_left_shift", *PAIRS),
    Op("bitwise_or bitwise_xor bitwise_right_shift", "x, y", "x, s"),
    Op("clamp", "x, 1, 3", "x, min=s", "x, max=s", "x, s, 4", "x, y, z", "x, 3, 1", "x, max=w", differs=BOOL_BOUND),
    Op("clip", "x, 1, 3", "x, max=y"),
    Op("clamp_min clamp_max", "x, y", "x, s", differs=BOOL_BOUND),
    Op("lerp", "x, y, s", "x, y, z", special=False, tolerance=4,
       differs={"more dtypes": "error is not None and call == 'x, y, s' and torch.result_type(x, s) != dtype"}),
    Op("addcmul", "x, y, w", "x, y, z, value=s", special=False, tolerance=4),
    Op("isclose allclose", "x, y", "x, x", "x, y, atol=2, equal_nan=True", "x, x, equal_nan=True"),
    Op("isclose allclose", "x, y, 0.5, 1", special=False),  # PyTorch rounds the bound to a half type
    Op("where", "mask, x, w", "mask, x, s", "mask, s, x", "mask, s, 2", "x", **FUNCTION),
    Op("where", "x, mask, y", "x, mask, s", forms=("method",)),
    Op("masked_fill", "x, mask, s", "x, mask, torch.tensor(2.5)", "x, torch.tensor([True, False, True, True]), 1",
       differs=EXPANDED),
    Op("complex polar", "x, y", "x, y[..., :1]", special=False),
    Op("outer", "x, y", "x, w", shape=(12,), special=False),
    Op("nn.functional.relu nn.functional.silu", "x", "x, inplace=True"),
    Op("nn.functional.gelu", "x", "x, approximate='tanh'", forms=("function", "out")),  # PyTorch skips a strided out
    Cases("pointwise corners", """
        torch.add(2, 3)
        torch.mul(2, 1.5)
        torch.div(1, 2)
        torch.add(input=x, other=y)
        torch.pow(input=x, exponent=2)
        torch.pow(self=2, exponent=x), torch.remainder(self=2, other=y)
        torch.bitwise_and(self=6, other=x.long()), torch.bitwise_or(self=6, other=x.long())
        torch.bitwise_xor(self=6, other=x.long()), torch.bitwise_left_shift(self=6, other=mask.long())
        torch.bitwise_right_shift(self=6, other=mask.long())
        torch.where(mask, self=2, other=x), torch.where(mask, self=2, other=3)
        h = torch.tensor([300, 0.1]).half(); h.addcmul(h, torch.tensor([0.001, 7]).half(), value=1000)
        h = torch.tensor([0.01]).half(); h.addcmul_(h, h, value=1e6)
        torch.max(x, other=y)
        torch.clamp(x, torch.tensor(0), 1)
        x.clamp(min=torch.tensor(0.5), max=torch.tensor(1))
        x.long().clamp(0, torch.inf)
        x.clamp(-1e300, 1e300)
        x.byte().clamp(0, 300)
        x.int().clamp(max=2**40)
        x.add(y, alpha=torch.tensor(2))
        x.lerp(y, torch.tensor(0.25, dtype=torch.float64))
        x.addcmul(y, z, value=torch.tensor(2))
        torch.add(x, y, out=torch.empty(0, dtype=torch.float64))
        torch.add(x, y, out=torch.empty(0, dtype=torch.float16))
        torch.add(x, y, out=torch.zeros(2))
        torch.add(x.T, y.T, out=torch.empty(0))
        torch.add(x, y, out=x)
        torch.exp(x.long(), out=torch.empty(0, dtype=torch.float64))
        torch.lt(x, y, out=torch.empty(0))
        torch.logical_and(x, y, out=torch.empty(0, dtype=torch.int8))
        torch.abs(x.cfloat(), out=torch.empty(0, dtype=torch.cfloat))
        torch.where(condition=mask, input=x, other=y)
        torch.where(mask.byte(), x, y)
        x.half().masked_fill(mask, -torch.inf)
        x.half().masked_fill(mask, -1e9)
        torch.where(mask, x.half(), -1e9)
        x[0].masked_fill(mask, 2)
        x.half() * 1e5 / 1e5
        torch.tensor([1e-3]).half() * torch.tensor(1e5)
        1e5 * torch.tensor([1e-3]).half()
        1e5 / torch.tensor([1e3]).half()
        torch.tensor([-6e4]).half() + 7e4
        torch.tensor([0.1]).half() == 0.1
        torch.tensor([0.1]) == 0.1
        torch.tensor([2**24 + 1]) == 2.0**24
        torch.tensor([0.5, 1.5, 2.5, -0.5]).round()
        torch.tensor([2**63 - 1]).isclose(torch.tensor([2**63 - 2]), 0, 0)
        torch.tensor([1]) + 2**63
        torch.tensor([1.0]) + 2**63
        torch.tensor([1.0]) * 10**30
        torch.tensor([True]) == 2
        torch.tensor([100], dtype=torch.uint8) // 300
        torch.tensor([100], dtype=torch.uint8) / 300
        c = torch.complex(x, y); c.real.zero_(); c.imag.mul_(2); c
        c = torch.complex(x, y); c.real = z; c.imag = 2; c
        c = torch.complex(x, y); d = c.conj(); c.zero_(); d
    """),
    Cases("pointwise refusals", """
        x.add(y.T)
        x.add("1")
        x.add(None)
        torch.pow(x)
        torch.pow(2, x, self=2)
        torch.remainder(x)
        x[0].half().addcmul_(y.half(), z.half(), value=2)
        x.add([1])
        x[0].add_(y)
        x.long().add_(y)
        x.long().div_(2)
        x.long().sqrt_()
        x.expand(2, 3, 4).add_(1)
        torch.add(x, y, out=z.long())
        torch.add(x, y, out=[z])
        torch.add(x, y, out=z[0].expand(3, 4))
        torch.neg(x, out=z.double())
        torch.exp(2.0)
        x.long().add(1, alpha=0.5)
        x.div(y, rounding_mode="up")
        x.div(y, rounding_mode=1)
        x.long() // 0
        x.long() % 0
        x.long() ** -1
        x.clamp()
        x.round(decimals=0.5)
        x.nan_to_num("0")
        x.lerp(y.double(), 0.5)
        x.isclose(y.double())
        x.isclose(y, -1)
        torch.where(x, y, z)
        torch.where(mask, x)
        x.masked_fill(y, 0)
        x.masked_fill(mask, y)
        x.masked_fill(mask.T, 0)
        x[0].masked_fill_(mask, 0)
        x.byte().masked_fill(mask, 300)
        torch.complex(x, y.double())
        torch.complex(x, y, out=z)
        torch.outer(x, y)
        torch.nn.functional.gelu(x, approximate="fast")
    """),
]
