from operands import BOOL, FLOATS, INTEGERS, LAYOUTS
from oracle import Cases, Op

EXACT = {"tolerance": 0}
NO_TIES = EXACT | {"special": False, "layouts": ("contiguous", "transposed", "stepped", "empty", "0-d")}
TIES = {"differs": {"ties": "layout in ('special', 'broadcast')"}}
UINT64_WITH_SIGNED = {"differs": {"wide unsigned": "dtype == torch.uint64"}}
LINE = {"shape": (12,)}

TABLE = [
    Op("sort argsort", "x, stable=True", "x, dim=0, descending=True, stable=True", "x, axis=-1, stable=True",
       strides=False, **EXACT),  # a resized out is row-major here; the next line compares the other strides
    Op("sort argsort", "x", "x, 0, True", forms=("function", "method"), **NO_TIES),
    Op("topk", "x, 1", "x, 2, 0", "x, k=3, dim=-1, largest=False", "x, 0", "x, 4, axis=1", **EXACT | TIES),
    Op("kthvalue", "x, 1", "x, 2, 0, True", "x, k=4, axis=1, keepdims=True", **EXACT | TIES),
    Op("median", "x, 0", "x, -1, True", "x, axis=1, keepdims=True",
       layouts=[layout for layout in LAYOUTS if layout != "broadcast"], **EXACT),  # PyTorch misreads a stride of 0
    Op("median", "x", differs={"float to int": "layout == 'empty'"}),
    Op("quantile", "x, 0.3", "x, 0.5, 1", "x, 1, 0, True", "x, q=0.9, keepdim=True", "x, 0.2, axis=0, keepdims=True",
       "x, torch.tensor([0.7, 0, 0.25, 1]).to(dtype), -1", "x, torch.tensor([0.5]).to(dtype), keepdim=True",
       *(f"x, 0.5, -1, interpolation='{kind}'" for kind in ("lower", "higher", "midpoint", "nearest")), special=False),
    Op("searchsorted", "x.sort()[0], y", "x.sort()[0], y, right=True", "x.sort()[0], x, side='right', out_int32=True",
       "x, y, sorter=x.argsort()", "x.flatten().sort()[0], w", special=False, **EXACT),
    Op("searchsorted", "x.sort()[0], s", special=False, **LINE,
       differs={"exact comparison": "s == -3 and not dtype.is_signed"}),
    Op("bucketize", "x, y.flatten().sort()[0]", "x, torch.tensor([-1, 0, 0, 2.5]), right=True, out_int32=True",
       special=False),
    Op("bucketize", "x, torch.tensor([0, 0, 1, 100], dtype=dtype)", "x, torch.tensor([0, 1], dtype=dtype), right=True"),
    # PyTorch fails on some strided test elements.
    Op("isin", "x, y.contiguous()", "x, torch.tensor([0, 1, 5])", "x, y.contiguous(), invert=True",
       **UINT64_WITH_SIGNED),
    Op("isin", "x, w.contiguous()", "x, s", "s, x.contiguous()", "x, torch.arange(-40, 4)", special=False,
       **UINT64_WITH_SIGNED),
    Op("cumsum cumprod", "x, 0", "x, dim=-1", "x, axis=1"),
    Op("cumsum cumprod", "x, 0, dtype=w.dtype", positive=True, special=False, tolerance=2),
    Op("cummax cummin", "x, 0", "x, dim=-1", "x, axis=1", **EXACT),
    Op("unique unique_consecutive", "x", "x, return_counts=True", "x, return_inverse=True, dim=0",
       "x, return_inverse=True, return_counts=True", "x, return_counts=True, dim=-1", special=False),
    Op("bincount", "x", "x, minlength=20", "x, w", dtypes=BOOL + INTEGERS + FLOATS, positive=True, special=False,
       **LINE),
    Op("histc", "x, 4", "x, bins=5, min=-2, max=3", "x, 3, 1, 1", special=False),
    Op("histc", "x", dtypes=("float32", "float64"), special=False),  # PyTorch's bfloat16 cannot tell 100 bins apart
    Cases("order corners", """
        torch.tensor([1, torch.nan, 0, torch.nan]).topk(3).values
        torch.tensor([1, torch.nan, 0, torch.nan]).kthvalue(3).values
        torch.tensor([1, torch.nan, 0]).quantile(0.1)
        torch.tensor([1, torch.inf]).quantile(0)
        torch.tensor([1, torch.nan, 1, torch.nan]).unique(return_inverse=True, return_counts=True)
        torch.tensor([torch.nan, torch.nan, 0, -0.0]).unique_consecutive(return_counts=True)
        torch.tensor([[1, 2], [0, 5], [1, 2], [1, 0]]).unique(return_inverse=True, return_counts=True, dim=0)
        torch.empty(0, 0).unique(dim=0)
        torch.tensor([3, 1, 2]).unique(sorted=False)
        torch.tensor([1e30]).histc(4)
        torch.tensor([1, torch.nan, 0]).histc(2, 0, 1)
        torch.tensor([1, torch.nan]).histc(2)
        torch.tensor([1e30, 1e30, 1e-30]).cumprod(0)
        torch.ones(3000).half().cumsum(0)
        torch.full((100_000,), 0.1).cumsum(0)
        p = torch.zeros(4, dtype=torch.int64); torch.cumsum(torch.tensor([1, 2, 3]), dim=0, out=p.narrow(0, 1, 3)); p
        torch.cumsum(x, 1, out=torch.empty(0, dtype=torch.int64))
        torch.sort(x, out=(x, torch.empty(0, dtype=torch.int64)))[0]
        torch.searchsorted(torch.arange(4), self=2)
        torch.searchsorted(torch.tensor([0.1]), 0.1, right=True)
        torch.isin(element=2, test_elements=torch.arange(3))
        torch.isin(elements=torch.arange(3), test_element=2)
        torch.isin(torch.tensor([44], dtype=torch.uint8), 300)  # differs: exact comparison
        torch.isin(torch.arange(3), np.arange(2))  # differs: ndarray operand
    """),
    Cases("order refusals", """
        x.sort(2)
        x.sort(None)
        x.sort(1, 1)
        x.sort(dim=1, axis=1)
        torch.sort(x, out=y)
        torch.sort(x, out=(y, z))
        torch.topk(x, 1, out=(y.double(), z.long()))
        x.topk(5)
        x.topk(-1)
        x.topk(1.0)
        x.kthvalue(0)
        x.kthvalue(5)
        x.median(None)
        x.median(keepdim=True)
        x.quantile(1.5)
        x.quantile(torch.nan)
        x.quantile([0.5])
        x.quantile(torch.tensor([[0.5]]))
        x.quantile(torch.tensor(0.5).double())
        x.quantile(0.5, interpolation="cubic")
        torch.searchsorted(x, y.T)
        torch.searchsorted(x, 1)
        torch.searchsorted(x, y, side="top")
        torch.searchsorted(x, y, side="left", right=True)
        torch.searchsorted(x, y, sorter=z)
        torch.searchsorted(x, y, sorter=torch.full((3, 4), 4))
        torch.searchsorted(x, y, sorter=torch.full((3, 4), -1))
        torch.searchsorted(x, y, out=z)
        torch.bucketize(x, y)
        torch.bucketize(x)
        torch.bucketize(self=2, boundaries=torch.arange(4))
        torch.isin(1, 2)
        torch.isin(x, [1])
        torch.isin(x, y, out=z)
        x.cumsum()
        x.cumsum(2)
        x.cumsum_(0, dtype=torch.float64)
        x.unique(dim=2)
        torch.tensor([1, -1]).bincount()
        torch.tensor([2**63 - 1]).bincount()
        torch.tensor([1]).bincount(minlength=-1)
        torch.tensor([1]).bincount(torch.ones(2))
        x.histc(0)
        x.histc(2, 3, 1)
        x.histc(2, 0, torch.inf)
    """),
]
