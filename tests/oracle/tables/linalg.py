from operands import COMPLEX
from oracle import Cases, Op

# Small values around a heavy diagonal: invertible, and positive definite by either triangle.
HEAVY = "(x.diagonal(0, 1, 2).fill_(20), x)[1]"
# PyTorch's results are column-major, as LAPACK leaves them.
MATRICES = {"layouts": ("contiguous", "transposed", "stepped"), "shape": (2, 3, 3), "tolerance": 50, "strides": False}
TALL = MATRICES | {"shape": (2, 5, 3)}
FEW_INEXACT = {"dtypes": ("int64", "float16", "float32", "float64", "complex64"), "special": False}
VECTOR = "y.select(0, 0).select(1, 0)"

TABLE = [
    Op("linalg.inv linalg.det inverse det linalg.cholesky linalg.pinv", HEAVY, **MATRICES),
    Op("linalg.inv linalg.det linalg.cholesky linalg.pinv", "x", layouts=("empty", "0-d"), shape=(2, 3, 3),
       dtypes=("int64", "float32", "float64", *COMPLEX)),
    Op("linalg.cholesky", f"{HEAVY}, upper=True", **MATRICES),
    Op("linalg.solve", f"{HEAVY}, y", f"{HEAVY}, {VECTOR}", f"{HEAVY}, y.select(2, 0)", f"{HEAVY}, y, left=False",
       **MATRICES),
    Op("linalg.pinv", "x", "x.mT", "x, 0.5", "x, atol=4.0", "x, rtol=torch.tensor([0.1, 0.6])", **TALL),
    Op("linalg.pinv", f"{HEAVY}, hermitian=True", **MATRICES),
    Op("linalg.qr", "x", "x, 'complete'", "x.mT, mode='r'", **TALL | {"tolerance": None}),
    Op("linalg.svd", "x", "x, False", "x.mT, full_matrices=False", **TALL | {"tolerance": None}),
    Op("linalg.eigh", "x", "x, 'U'", **MATRICES | {"tolerance": None}),
    Op("linalg.lstsq", "x, y", "x, y.select(2, 0)", "x, y, driver='gelsd'", "x, y, driver='gels'",
       "x.mT, y.narrow(1, 0, 3), driver='gelss'", **TALL),
    Op("linalg.vector_norm", "x", "x, 1, 0", "x, ord=3, dim=(0, 1), keepdim=True", "x, float('inf'), -1",
       "x, dtype=torch.float64", **FEW_INEXACT, tolerance=4, strides=False),
    Op("linalg.norm", "x", "x, 'fro'", "x, 'nuc'", "x, 1", "x, -1, (1, 0), True", "x, 2", "x, -2", "x, float('inf')",
       "x, 3, 1", "x, dim=0", "x, 1, dtype=torch.float64", **FEW_INEXACT, tolerance=8, strides=False),
    Op("linalg.eigvalsh", "x", "x, 'U'", **MATRICES),
    Op("linalg.svdvals", "x", **TALL),
    Op("linalg.slogdet", "x + 9 * torch.eye(3)", **MATRICES),
    Op("linalg.matrix_power", "x, 0", "x, 3", "x + 9 * torch.eye(3), -2", **MATRICES),
    Cases("general eigenvalues", """
        found = torch.linalg.eig(torch.tensor([[1., 2.], [0., 3.]])); found.eigenvalues, found[1].abs().contiguous()
        torch.linalg.eigvals(torch.tensor([[0., -1.], [1., 0.]], dtype=torch.double))
        torch.linalg.eig(x)
    """),
    Cases("transforms of several dims", """
        torch.fft.fftn(x).contiguous(), torch.fft.ifftn(x, (2, 5), norm="ortho").contiguous()
        torch.fft.rfftn(x, dim=(1, 0)).contiguous(), torch.fft.irfftn(x, (-1, 4)).contiguous()
        torch.fft.fftn(x, dim=()), torch.fft.fftn(x.int(), (3,)).contiguous(), torch.fft.irfftn(x).contiguous()
        torch.fft.hfft(x), torch.fft.ihfft(x, 3) + 0
        torch.fft.fftfreq(5), torch.fft.rfftfreq(4, 0.5, dtype=torch.double), torch.fft.fftfreq(0)
        torch.fft.fftn(x, dim=(0, 0))
        torch.fft.fftn(x, (1, 2, 3))
        torch.fft.fftn(x, (2,), (0, 1))
        torch.fft.rfftn(x, dim=())
        torch.fft.rfftn(x.cfloat())
    """),
    Op("fft.fft fft.ifft fft.rfft fft.irfft", "x", "x, 5", "x, n=2, dim=0", "x, norm='ortho'", "x, 7, -2, 'forward'",
       layouts=("contiguous", "transposed", "stepped", "broadcast", "0-d"), tolerance=8, strides=False),
    Op("hann_window hamming_window", "0, dtype=dtype", "1, dtype=dtype", "8, dtype=dtype", "7, False, dtype=dtype",
       dtypes=("float16", "bfloat16", "float32", "float64"), tolerance=2),
    Op("logspace", "0, 2, 5, dtype=dtype", "-1.5, 2.5, 3, base=2, dtype=dtype", "1, 2, 0", "1, 2, 1", tolerance=4),
    Cases("decompositions", """
        q, r = torch.linalg.qr(x.T); q @ r, q.T @ q, r.select(0, 2).narrow(0, 0, 2).tolist()
        found = torch.linalg.svd(x, False); found.S, found.U.T @ x @ found.Vh.T
        found = torch.linalg.eigh(x @ x.T); v = found.eigenvectors; found.eigenvalues, v.T @ x @ x.T @ v
        torch.linalg.eigh(x.narrow(1, 0, 3), UPLO='U').eigenvalues
        torch.linalg.lstsq(torch.ones(3, 2), x.select(1, 0)).solution
        torch.linalg.det(torch.empty(0, 0))
        torch.linalg.svd(torch.empty(0, 2)).S
        torch.linalg.pinv(torch.empty(0, 2))
        torch.linalg.lstsq(torch.empty(0, 2), torch.empty(0, 3)).solution.contiguous()
    """, tolerance=20),
    Cases("linalg refusals", """
        issubclass(torch.linalg.LinAlgError, RuntimeError)
        torch.linalg.inv(torch.ones(2, 2))
        torch.linalg.inv(x)
        torch.linalg.inv(torch.eye(2), out=torch.empty(0).double())
        torch.linalg.solve(torch.eye(3), x.double())
        torch.linalg.solve(torch.eye(2), x)
        torch.linalg.solve(torch.eye(2), torch.ones(2), left=False)
        torch.linalg.solve(torch.ones(2, 2), torch.ones(2))
        torch.linalg.cholesky(torch.full((2, 2), float('nan')))
        torch.linalg.cholesky(torch.zeros(2, 2))
        torch.linalg.svd(torch.full((2, 2), float('nan')))
        torch.linalg.svd(x, driver='gesvd')
        torch.linalg.qr(x, 'thin')
        torch.linalg.eigh(torch.eye(2), 'X')
        torch.linalg.lstsq(x, y, driver='any')
        torch.linalg.lstsq(x, y.unsqueeze(0))
        torch.linalg.norm(x, 3)
        torch.linalg.norm(x.flatten(), 'fro')
        torch.linalg.norm(x, 'nuc', (0, 0))
        torch.linalg.norm(x, 1, (0, 2))
        torch.linalg.norm(x.double(), dtype=torch.float32)
        torch.linalg.vector_norm(x, 'fro')
    """),
    Cases("signal corners", """
        torch.fft.fft(x, 0)
        torch.fft.fft(x, 2.0)
        torch.fft.fft(x, dim=2)
        torch.fft.fft(x, norm='both')
        torch.fft.fft(torch.empty(2, 0), 2)
        torch.fft.irfft(torch.ones(1))
        torch.fft.fft(x, out=torch.empty(0))
        torch.fft.fft(x.int(), out=torch.empty(0, dtype=torch.complex128))
        torch.hann_window(-1)
        torch.hann_window(3, 1)
        torch.hann_window(3, dtype=torch.int64)
        torch.hamming_window(5, True, 0.5, 0.4)
        torch.logspace(0, 1j, 3)
        torch.logspace(torch.tensor(1.0), 2, 3, -2)
        torch.logspace(0, 1, -1)
    """),
]
