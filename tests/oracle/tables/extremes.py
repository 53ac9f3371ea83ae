"""Arguments at which a plausible but wrong result is easy to give."""

from operands import FLOATS
from oracle import Cases, Op

IMAGE = "torch.arange(35.).view(1, 1, 5, 7)"
POINTS = "torch.tensor([[[[np.nan, 0], [0, np.inf], [-np.inf, 0], [1e20, 0], [0, 0]]]])"
TALL = "torch.tensor([[4., 1, 0], [1, 0.5, 0.1], [3, 1, 0.2], [2, 0, 0]], dtype=torch.double)"

TABLE = [
    Op("hardshrink", "torch.tensor([0.3, 0.1], dtype=dtype), 0.3", "torch.tensor([0.1], dtype=dtype), 0.1",
       dtypes=FLOATS),
    Cases("nearest pixels", f"""
        [F.interpolate({IMAGE}, scale_factor=factor) for factor in (1.0001, 1.1, 2.1, (1.1, 2.1))]
        F.interpolate({IMAGE}.byte(), scale_factor=1.1, mode="nearest-exact")
        F.interpolate({IMAGE}, scale_factor=(30, 1.1)), F.interpolate({IMAGE}.byte(), scale_factor=(30, 1.1))
        F.interpolate({IMAGE}[0].byte(), scale_factor=1.1), F.interpolate({IMAGE}[None], scale_factor=1.1)
        F.interpolate(torch.arange(140.).view(1, 5, 7, 4).movedim(-1, 1), scale_factor=(30, 1.1))
        F.interpolate(torch.arange(140.).view(1, 1, 5, 7, 4).movedim(-1, 1), scale_factor=2.1)
        F.interpolate(torch.arange(140.).double().view(1, 1, 2, 70), (4, 15), mode="nearest-exact")
    """),
    Cases("values that are not numbers", f"""
        [F.grid_sample({IMAGE}, {POINTS}, mode, "zeros", False) for mode in ("bilinear", "bicubic", "nearest")]
        [F.grid_sample({IMAGE}, {POINTS}[:, :, :3], "bicubic", side, True) for side in ("border", "reflection")]
        F.grid_sample({IMAGE}.expand(2, 3, 5, 7), torch.linspace(-1, 1, 8).view(2, 1, 2, 2), align_corners=True)
        x[0, 0] = np.nan; F.interpolate(x[None, None], (3, 4), mode="bicubic")
        x[0, 0] = np.nan; torch.cdist(x, y, 0), torch.pdist(x, 0)
        F.gumbel_softmax(torch.tensor([np.nan, 1]), hard=True)
        torch.special.legendre_polynomial_p(x, np.nan)
        torch.linalg.cond(torch.tensor([[1, 0], [0, 1e-40]]), 1)
        torch.linalg.eigvalsh(torch.tensor([[1, np.nan], [2, 4]]))
        torch.special.airy_ai(torch.tensor([-1e7, -np.inf], dtype=torch.double)).round(decimals=6)
    """, tolerance=8),
    Cases("nothing is rounded early", """
        torch.gradient(torch.tensor([1., 2, 4]), spacing=[torch.tensor([0, 1, 3]) + 10**9])
        torch.gradient(torch.tensor([0, 1, 3]) + 10**9)
        torch.gradient(torch.tensor([0, 1, 3]) + 10**9, spacing=[torch.tensor([0, 1, 2], dtype=torch.double)])
        torch.addcdiv(x.double(), y, z), torch.addcdiv(x, y.half() * 1000, z.half() / 1000)
        torch.histogram(x * 1e-25, 2, weight=y.abs() * 1e-25, density=True).hist
        torch.linalg.vector_norm(torch.tensor([1e25]), 6)
    """),
    Cases("losses of two dtypes", """
        F.cross_entropy(x.half(), y.softmax(1)).dtype, F.cosine_embedding_loss(x.half(), y, torch.ones(3)).dtype
        F.gaussian_nll_loss(x.half(), y, z.abs()).dtype, F.multilabel_soft_margin_loss(x.half(), mask.float()).dtype
        F.huber_loss(x, y.double()), F.huber_loss(x, y.double(), "none")
    """),
    Cases("ranges into views", """
        torch.logspace(0, 5, 6, base=2, out=x[:, 2:]), torch.linspace(0, 5, 6, out=y[:, 2:])
        torch.fft.rfftfreq(10, out=x[:, 2:])
    """),
    Cases("least squares with a cut rank", f"""
        torch.linalg.lstsq(torch.ones(3, 2), x[:, :1], -1, driver="gelsd")[::2]
        torch.linalg.lstsq({TALL}, torch.ones(4).double(), 2, driver="gelsd")
        torch.linalg.lstsq({TALL}, torch.ones(4).double(), 1e-6)
        torch.linalg.inv_ex(torch.tensor([1e-20, 1, 0]).diag()).info
    """, tolerance=100),
]
