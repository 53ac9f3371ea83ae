from operands import FLOATS
from oracle import Cases, Op

ONE_DIM = ("x, 0", "x, -1, True", "x, axis=1, keepdims=True")
ANY_DIMS = ("x", *ONE_DIM, "x, (0, 1)", "x, dim=[-1], keepdim=True", "x, ()", "x, None")
ORDINARY = {"special": False}
EVERY_DTYPE = {"positive": True, "layouts": ("contiguous", "stepped")}

TABLE = [
    Op("sum nansum", *ANY_DIMS, differs={"wide unsigned": "dtype == torch.uint64"}),
    Op("mean all any", *ANY_DIMS),
    Op("nanmean", *ANY_DIMS, differs={"intermediate overflow": "dtype == torch.float16 and layout == 'special'"}),
    Op("amax amin", *ANY_DIMS[:-1]),
    Op("sum prod mean", "x, 0, dtype=w.dtype", **EVERY_DTYPE),
    Op("nansum nanmean", "x, 0, dtype=w.dtype", **EVERY_DTYPE, differs={"more dtypes": "w.is_complex()"}),
    Op("prod", "x", *ONE_DIM, differs={"wide unsigned": "dtype == torch.uint64"}),
    Op("max min argmax argmin", "x", *ONE_DIM),
    Op("argmax argmin", "x, keepdim=True", "x, None"),
    Op("aminmax", "x", "x, dim=0", "x, dim=-1, keepdim=True", "x, keepdim=True"),
    Op("count_nonzero", "x", "x, 0", "x, (0, 1)", "x, axis=-1", "x, ()"),
    Op("var std var_mean std_mean", *ANY_DIMS[:2], *ANY_DIMS[3:], "x, False", "x, 1, False, True", "x, unbiased=False",
       "x, 0, correction=2", "x, correction=0.5, keepdim=True", "x, 0, correction=5", **ORDINARY),
    Op("norm", "x", "x, dim=0", "x, 1, -1, True", "x, p=torch.inf", "x, -torch.inf, 1", "x, 0", "x, 3, (0, 1)",
       "x, -1.5, 0", "x, 'fro', (0, 1)", "x, 'nuc'", "x, dtype=torch.float64", "x, keepdim=True",
       tolerance=2, **ORDINARY),
    Op("logsumexp", *ONE_DIM, "x, (0, 1)"),
    Op("softmax log_softmax", "x, 0", "x, dim=-1", "x, axis=1", "x, 1, torch.float64", "x, -1, dtype=torch.float16"),
    Op("diff", "x", "x, 2", "x, 9", "x, prepend=y, append=z"),
    Op("diff", "x, 0", differs={"result strides": "form == 'out' and layout == 'transposed'"}),
    Op("diff", "x, dim=0", "x, axis=0, append=y.float()", layouts=("contiguous", "transposed", "stepped")),
    Op("nn.functional.softmax nn.functional.log_softmax", "x", "x, 0", "x, dim=-1, dtype=torch.float64"),
    Op("nn.functional.linear", "x, y", "x, y, z[:, 0]", "x[0], y, bias=z[:, 0]", "x.expand(2, 3, 4), y", dtypes=FLOATS,
       layouts=("contiguous", "transposed", "stepped"), forms=("function",), tolerance=4),
    Op("nn.functional.normalize", "x", "x, 1, 0", "x, dim=-1, eps=4", "x, dim=(0, 1)", **ORDINARY),
    Op("nn.functional.cosine_similarity", "x, y", "x, y[:1], 0", "x, y, dim=-1, eps=4", **ORDINARY),
    Op("nn.functional.layer_norm", "x, (4,)", "x, x.shape, y, z", "x, [4], bias=torch.ones(4, dtype=dtype), eps=0.5",
       **ORDINARY),
    Cases("reduction corners", """
        x.max(1).values, x.min(dim=0).indices, x.aminmax().min, x.aminmax(dim=1).max
        x.sum(torch.tensor(1)), x.sum(np.int64(1)), x.sum(torch.Size([0]))
        x.sum(dtype=torch.float64), x.prod(dtype=torch.float64), x.mean(dtype=torch.float64)
        x.sum(0, 1)
        x.var(torch.tensor(1)), x.std(np.int64(0))
        x.norm(torch.tensor(2))
        x.norm(dim=[0], p=None)
        x.view(3, 2, 2).norm(dim=(0, 1, 2))
        x.view(3, 2, 2).permute(2, 0, 1).sum(1)
        x.view(3, 2, 2).permute(2, 0, 1).max(1)
        x.view(3, 2, 2).permute(2, 0, 1).softmax(1)
        torch.sum(x, 0, out=torch.empty(0, dtype=torch.float64))
        torch.sum(x, 0, out=torch.empty(0, dtype=torch.int64))
        torch.mean(x, 0, out=torch.empty(0, dtype=torch.float64))
        torch.var(x, 0, out=torch.empty(0, dtype=torch.float64))
        torch.var(x.half() * 1000, 0, out=torch.empty(0)), torch.std(x / 3, 1, out=torch.empty(0, dtype=torch.float64))
        torch.var(torch.complex(x, y), 0, out=torch.empty(0, dtype=torch.float64))
        torch.empty(0, 3).diff(dim=0), torch.empty(0, 3).diff(2, 0, append=x[:1, :3])
        torch.nn.functional.linear(x, y, out=torch.empty(0))
        torch.nn.functional.linear(x, y, z[:, 0], out=torch.empty(3, 3))
        torch.nn.functional.cosine_similarity(x.double(), y).float()
        torch.max(x, out=torch.empty(0))
        tuple(torch.max(x, 0, out=[torch.empty(0), torch.empty(0, dtype=torch.int64)]))
        torch.ones(70_000).half().mean(), torch.ones(3000).half().sum(), torch.ones(3000).bfloat16().sum()
        torch.full((4,), 6e4).half().norm(), torch.full((4,), 300.0).half().norm()
        torch.tensor([1, torch.nan, 3]).var(), torch.tensor([1, torch.inf]).std()
        torch.tensor([1, torch.nan]).norm(), torch.tensor([1, torch.inf]).norm(), torch.tensor([1, torch.nan]).norm(0)
        torch.tensor([1, torch.nan]).norm(torch.inf), torch.tensor([0.0, 1]).norm(-1)
        torch.full((2, 3), -torch.inf).logsumexp(1), torch.full((2, 3), -torch.inf).softmax(1)
        torch.tensor([1e4, 0, -torch.inf]).log_softmax(0), torch.tensor([1e4, 1e4]).logsumexp(0)
        torch.empty(0, 0).max(1)
        torch.empty(0, 3).logsumexp(0), torch.empty(0, 3).softmax(0), torch.empty(0, 3).argmax(1)
        torch.tensor([0.5, 0.25]).sum(dtype=torch.bool), torch.tensor([1, -1]).sum(dtype=torch.bool)
        torch.nn.functional.layer_norm(x.half(), (4,), y[0], z[0])
    """),
    Cases("reduction refusals", """
        x.sum(2)
        x.sum((0, 0))
        x.sum(0.0)
        x.sum(0, axis=0)
        x.sum(dtype="float32")
        x.prod((0, 1))
        x.max((0, 1))
        x.max(keepdim=True)
        x.argmax((0,))
        x.var(0, True, correction=1)
        x.logsumexp()
        x.softmax()
        x.softmax(2)
        x.norm("max")
        x.norm(dtype=torch.float16)
        x[0].norm("nuc")
        x.diff(-1)
        x.diff(dim=2)
        x.diff(True)
        torch.diff(torch.empty(0, 3), dim=0, out=torch.empty(0))
        torch.diff(x, 0, out=torch.empty(0, dtype=torch.float64))
        torch.nn.functional.linear(x, y, out=torch.empty(0, dtype=torch.float64))
        x.diff(prepend=y[0])
        torch.sum(x, 0, dtype=torch.float64, out=torch.empty(0))
        torch.amax(x, 0, out=torch.empty(0, dtype=torch.float64))
        torch.argmax(x, 0, out=torch.empty(0))
        torch.max(x, 0, out=y)
        torch.any(x, 0, out=torch.empty(0))
        torch.nn.functional.layer_norm(x, (3,))
        torch.nn.functional.layer_norm(x, (4,), y)
    """),
]
