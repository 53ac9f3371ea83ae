from operands import COMPLEX, FLOATS, REAL
from oracle import Cases, Op

LAPACK = (*FLOATS[2:], *COMPLEX)
FULL = ("contiguous", "transposed", "stepped", "broadcast")
ORDINARY = {"special": False, "strides": False, "tolerance": 4}
SOME = ORDINARY | {"dtypes": ("int64", "bfloat16", "float32", "float64", "complex64")}
MATRICES = {"dtypes": LAPACK, "layouts": (*FULL, "empty"), "shape": (2, 3, 3), "strides": False, "tolerance": 40}
REGULAR = "x + 9 * torch.eye(3)"
DEFINITE = "x @ x.mH + torch.eye(3)"
TRAPEZOIDS = "x", "x, y", "x, dx=0.5, dim=0", "x, torch.arange(4) ** 2"
WINDOWS = "bartlett blackman cosine exponential gaussian general_hamming hamming hann kaiser nuttall".split()

TABLE = [
    Op("linalg.inv_ex linalg.lu linalg.lu_factor linalg.lu_factor_ex linalg.cond linalg.matrix_rank logdet slogdet "
       "pinverse", REGULAR, **MATRICES),
    Op("linalg.cholesky_ex", DEFINITE, f"{DEFINITE}, upper=True", **MATRICES),
    Op("linalg.solve_ex", f"{REGULAR}, y", f"{REGULAR}, y[..., 0]", **MATRICES),
    Op("linalg.lu", "x[..., :2]", "x[..., :2, :]", **MATRICES),
    Op("lu_unpack", f"*torch.linalg.lu_factor({REGULAR}.flip(0))", **MATRICES),
    Op("linalg.lu_solve", *(f"*torch.linalg.lu_factor(({REGULAR}).flip(1)), y, left={left}, adjoint={adjoint}"
                            for left in (True, False) for adjoint in (True, False)), **MATRICES),
    Op("linalg.solve_triangular", f"{REGULAR}, y, upper=True", f"{REGULAR}, y[:1, :2], upper=False, left=False",
       "x, y, upper=False, unitriangular=True", **MATRICES),
    Op("linalg.solve_triangular", "x / 9 + 9 * torch.eye(37), y[:, :2], upper=False", **MATRICES | {"shape": (37, 37)}),
    Op("cholesky_solve", f"y, {REGULAR}", f"y[..., :1], {REGULAR}, True", **MATRICES),
    Op("cholesky_inverse", f"({REGULAR}).tril()", f"({REGULAR}).triu(), True", **MATRICES | {"dtypes": LAPACK[:2]}),
    Op("matrix_exp linalg.matrix_exp", "x / 4", **MATRICES),
    Op("matrix_power", "x, 3", **MATRICES),
    Op("linalg.cond", *(f"{REGULAR}, {p}" for p in ("'fro'", "'nuc'", 1, -2, "torch.inf")), **MATRICES),
    Op("linalg.matrix_rank", "x[..., :1] * y[..., :1, :]", "x, atol=3", "x, rtol=0.5", f"{DEFINITE}, 2.0, True",
       **MATRICES),
    Op("linalg.matrix_norm", "x", "x, 'nuc'", "x, -1, (0, 2), True", **MATRICES | {"layouts": FULL}),
    Op("svd", "x, compute_uv=False", **MATRICES),
    Op("linalg.tensorinv", f"({REGULAR})[0, :, None], 1", **MATRICES | {"layouts": FULL}),
    Op("linalg.tensorsolve", f"({REGULAR})[0, :, None], y[0, 0]", **MATRICES | {"layouts": FULL}),
    Op("addbmm", "x[0], y, z", "x[0], y, z, beta=0, alpha=2", **MATRICES | {"layouts": FULL[:3]}),
    Op("addmv", "x[:, 0], y, z[0]", "x[:, 0], y, z[0], beta=2, alpha=3", layouts=FULL[:3], **SOME),
    Op("addr", "x, y[:, 0], z[0]", "x, y[:, 0], z[0], beta=0, alpha=3", layouts=FULL[:3], **SOME),
    Op("inner kron dist", "x, y", **SOME),
    Op("kron", "x, y[..., None]", **SOME, differs={"odd layouts": "layout == 'transposed' and error"}),
    Op("vdot ger linalg.vecdot linalg.matmul", "x, y", shape=(12,), **SOME),
    Op("linalg.cross", "x, y, dim=0", layouts=FULL, **SOME),
    Op("linalg.multi_dot", "[x, y.T, z]", "[x[0], y.T, z, x[1]]", layouts=FULL, **SOME),
    Op("linalg.vander", "x, N=3", **SOME),
    Op("vander", "x", "x, 2, True", shape=(4,), **SOME | {"dtypes": ("int64", "float32")}),
    Op("renorm", "x, 2, 0, 4.0", "x, 1, -1, 5.0", **SOME | {"layouts": (*FULL[:3], "empty")}),
    Op("adjoint", dtypes=REAL, layouts=FULL),
    Op("linalg.diagonal", "x", "x, offset=1", layouts=FULL),
    Op("fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.hfft2 fft.ihfft2 fft.hfftn fft.ihfftn", "x",
       "x, (5, 2), (0, 2), 'ortho'", **MATRICES | {"shape": (2, 3, 4), "layouts": FULL, "forms": ("function", "out")}),
    Op("fft.fftshift fft.ifftshift", "x", "x, 0", layouts=(*FULL, "empty"), strides=False),
    Op(" ".join(f"signal.windows.{name}" for name in WINDOWS), "0, dtype=dtype", "1, dtype=dtype", "6, dtype=dtype",
       "5, sym=False, dtype=dtype", dtypes=FLOATS[2:], tolerance=4),
    Op("signal.windows.general_cosine", "6, a=[0.5, 0.25, 0.125], dtype=dtype", dtypes=FLOATS[2:]),
    Op("bartlett_window blackman_window kaiser_window", "1, dtype=dtype", "6, dtype=dtype", "5, False, dtype=dtype",
       dtypes=FLOATS[2:], tolerance=4),
    Op("cumulative_trapezoid", *TRAPEZOIDS, **SOME),
    Op("trapezoid trapz", *TRAPEZOIDS, **SOME, differs={"odd layouts": "layout == 'empty' and dtype is torch.int64"}),
    Op("gradient", "x", "x, spacing=0.5, edge_order=2",
       "x, spacing=[torch.tensor([0, 1, 4, 9], dtype=x.real.dtype)], dim=1, edge_order=2", layouts=FULL, **SOME),
    Op("cov corrcoef", **SOME),
    Op("cov", "x, correction=0", "x, fweights=torch.arange(4), aweights=torch.arange(2., 6)", layouts=FULL, **SOME),
    Op("logcumsumexp", "x, 0", "x, -1", dtypes=FLOATS, strides=False, tolerance=4),
    Op("logcumsumexp", "x, -1", dtypes=COMPLEX, **ORDINARY),
    Op("sum_to_size", "x, 1, 4", "x, (4,)", "x, ()", **SOME),
    Op("msort", dtypes=REAL, strides=False),
    Op("nanmedian", dtypes=REAL, layouts=(*FULL, "0-d", "special")),
    Op("nanmedian", "x.where(y > 0, torch.nan), 1", "x, 0, True", dtypes=FLOATS, layouts=FULL[:3], strides=False),
    Op("nanquantile", "x.where(y > 0, torch.nan), 0.3", "x.where(y > 2, torch.nan), z[0].sigmoid(), 1, True",
       *(f"x.where(y > -2, torch.nan), 0.4, 0, interpolation='{kind}'" for kind in ("lower", "midpoint", "nearest")),
       dtypes=FLOATS[2:], **ORDINARY),
    Op("mode", "x", "x, 0, True", dtypes=REAL[1:], layouts=(*FULL[:3], "0-d", "empty"), strides=False),
    Op("histogram", "x, 3", "x, 4, range=(-1, 3), weight=y, density=True", "x, torch.arange(-2, 3, dtype=dtype)",
       dtypes=FLOATS[2:], **ORDINARY),
    Op("histogramdd", "x[:, :2], 2", "x[:, :2], [2, 3], [-4, 4, -2, 3], y[:, 0].abs(), True", dtypes=FLOATS[2:],
       layouts=FULL, **ORDINARY),
    Op("put", "x, torch.tensor([[0], [-1]]), y.flatten()[:2]", "x, torch.tensor([3, 3, 3, 0]), y[0], True",
       layouts=FULL[:3], **SOME),
    Op("index_reduce", *(f"x, 1, torch.tensor([0, 2, 0, 0]), y, '{kind}', include_self={own}"
                         for kind in ("prod", "mean", "amax") for own in (True, False)),
       layouts=(*FULL[:3], "empty"), **ORDINARY, dtypes=("int64", "float32")),
    Op("segment_reduce", *(f"x, '{kind}', {segments}" for kind in "sum mean prod max min".split() for segments in (
        "lengths=torch.tensor([2, 0, 1])", "offsets=torch.tensor([1, 1, 2]).int(), initial=2",
        "lengths=torch.tensor([[1, 3], [4, 0], [2, 2]]), axis=1",
    )), layouts=FULL, **ORDINARY, dtypes=FLOATS, forms=("function",)),
    Op("select_scatter", "x, y[:, 0], 1, -2", layouts=(*FULL, "empty"), strides=False),
    Op("slice_scatter", "x, y[:, :2], 1, 1, None, 2", layouts=(*FULL, "empty"), strides=False),
    Op("diagonal_scatter", "x, y[:, 0], 1", layouts=FULL, strides=False),
    Op("as_strided_scatter", "x, y[:2, :2], (2, 2), (1, 5), 1", layouts=FULL[:3], strides=False),
    Op("fill_diagonal_", "x, 9", "x.T, 1, True", layouts=FULL[:3], dtypes=("bool", "float32"), shape=(2, 7),
       differs={"odd layouts": "'setStorage' in str(error)"}),
    Op("unravel_index", "x, (2, 3)", "x, 5", dtypes=("uint8", "int32", "int64", "float32"), **ORDINARY),
    Op("nonzero_static", "x, size=2", "x, size=15, fill_value=7", layouts=FULL, **SOME),
    Op("cartesian_prod", "x", "x, y[:2], z", shape=(4,), **SOME),
    Op("combinations", "x", "x, 3, True", "x, 5", "x, 0", shape=(4,), **SOME),
    Op("diagflat", "x", "x, -2", **SOME),
    Op("dsplit", "x, 2", "x, [1, 3]", shape=(2, 3, 4), **SOME),
    Op("narrow_copy", "x, 1, 1, 2", **SOME, differs={"odd layouts": "form == 'strided out'"}),
    Op("swapdims swapaxes", "x, 0, 1", **SOME),
    Op("row_stack", "[x, y]", **SOME),
    Op("fill", "x, 3", forms=("function",), **SOME),
    Op("is_signed is_conj is_neg get_device is_pinned is_shared sparse_dim dense_dim to_dense ndimension is_storage",
       dtypes=("uint8", "float32")),
    Op("dim_order", "x", "x.permute(1, 2, 0)", shape=(2, 3, 4), layouts=FULL[:3]),
    Op("is_same_size is_set_to", "x, y", "x, x", "x, x[None]", dtypes=("float32",)),
    Cases("long tail corners", """
        (x.flatten() % 2).mode().values, torch.tensor([5, 1, 5, 1, 0]).mode().values
        u, s, v = torch.svd_lowrank(x.double(), 3); (u * s @ v.mT).float(), s.float(), u.shape, v.shape
        u, s, v = torch.pca_lowrank(x.double().T); (u * s @ v.mT).float(), u.shape, v.shape
        F.ctc_loss(torch.ones(6, 3, 4), torch.ones(3, 2).int(), [6, 6, 7], [2, 2, 2])
        F.ctc_loss(torch.ones(6, 3, 4), torch.ones(3, 2).int(), [6, 6, 6], [2, 2, 3])
        F.ctc_loss(torch.ones(6, 3, 4), torch.ones(5).int(), [6, 6, 6], [2, 2, 2])
        F.ctc_loss(torch.ones(6, 3, 4), torch.ones(3, 2).int(), [6, 6], [2, 2])
        F.ctc_loss(torch.ones(6, 3, 4), torch.ones(3, 2).int(), [6, 6, 6], [2, 2, 2], 4)
        torch.segment_reduce(x.float(), "sum", lengths=torch.tensor([2, 2]))
        torch.segment_reduce(x.float(), "sum", lengths=torch.tensor([4, -1]))
        torch.segment_reduce(x.float(), "any", lengths=torch.tensor([3]))
        torch.nn.Parameter(torch.ones(1)).register_hook(print).remove()
        torch.nn.Parameter(torch.ones(1), False).register_hook(print)
        torch.pca_lowrank(x, 4)
        torch.linalg.inv_ex(torch.stack([torch.ones(3, 3), torch.eye(3), torch.zeros(3, 3)])).info
        torch.linalg.solve_ex(torch.eye(3) * torch.tensor([1, 1, 0]), x).info
        torch.linalg.cholesky_ex(torch.stack([torch.eye(4), torch.tensor([1., 1, -1, 1]).diag()])).info
        [part.contiguous() for part in torch.linalg.lu_factor_ex(torch.ones(3, 3))]
        torch.linalg.solve_triangular(torch.zeros(2, 2), x[:2], upper=True).isfinite().contiguous()
        torch.linalg.cond(torch.zeros(2, 2), 1)
        torch.linalg.inv_ex(torch.ones(2, 2), check_errors=True)
        torch.linalg.lu_factor(torch.zeros(2, 2))
        torch.linalg.lu(x, pivot=False)
        torch.lu_unpack(x, torch.tensor([9, 1, 1], dtype=torch.int32))
        u, s, v = torch.svd(x); u * s @ v.T
        x[0].addbmm_(y[None], z.T[None, :, :].repeat(1, 1, 2)[..., :4])
        torch.fft.ihfftn(x, dim=0, out=torch.zeros(2, 4, dtype=torch.cfloat))  # differs: unwritten out
        torch.scalar_tensor(2), x.new_empty_strided((2, 3), (1, 2)).stride(), x.as_strided_((2,), (5,))
        x.apply_(lambda a: a * a), y.map_(z[0], max)
        torch.zero_(x), torch.fill_(y, 2), torch.resize_as_(z, x.T), z.swapaxes_(0, 1), z.swapdims_(0, 1)
        torch.is_nonzero(x[0, 0]), x[0, 1].is_nonzero(), x.requires_grad_(False), x.is_sparse, x.grad, x.H, x.mH
        x.is_nonzero()
        x.clone().detach_(), torch.ones(1, requires_grad=True).detach_().requires_grad
        torch.is_autocast_enabled(), torch.get_default_device(), torch.are_deterministic_algorithms_enabled()
        torch.use_deterministic_algorithms(False), torch.set_float32_matmul_precision('highest')
        torch.get_float32_matmul_precision(), torch.set_default_device(None)
        x.backward()
        x.retain_grad()
        x.register_hook(print)
        x.put_(torch.tensor([12]), y[0, :1])
        torch.cov(x, fweights=torch.arange(-1, 3))
        torch.gradient(x[:1])
        torch.histogram(x / 0)
        torch.signal.windows.hann(-1)
        torch.signal.windows.exponential(4, center=1.0, tau=2.0, sym=False), torch.signal.windows.kaiser(4, beta=1.0)
    """, tolerance=16),
    Cases("channels last", """
        a = torch.arange(120.).view(2, 3, 4, 5).contiguous(memory_format=torch.channels_last); a, a + 1, a.clone()
        a = x.view(1, 3, 2, 2).to(memory_format=torch.channels_last); a
        [a.is_contiguous(memory_format=torch.channels_last) for a in (x, x[None, None], x.view(1, 3, 2, 2))]
        x.view(1, 2, 2, 3).permute(0, 3, 1, 2).is_contiguous(memory_format=torch.channels_last)
        torch.empty(2, 3, 4, 5, 6, memory_format=torch.channels_last_3d).stride()
        torch.ones_like(x.view(1, 3, 2, 2), memory_format=torch.channels_last)
        x.view(1, 3, 2, 2).clone(memory_format=torch.channels_last).half(memory_format=torch.contiguous_format)
        x.contiguous(memory_format=torch.channels_last)
        torch.empty(2, 3, 4, 5, memory_format=torch.channels_last_3d)
    """),
]
