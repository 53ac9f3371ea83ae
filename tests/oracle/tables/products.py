from operands import ALL, FLOATS, LAYOUTS
from oracle import FORMS, Cases, Op

# Where infinities meet, the order of a sum decides between them and NaN.
WITH_DIMS = {"layouts": [layout for layout in LAYOUTS if layout not in ("0-d", "special")], "tolerance": 4}
BATCH = WITH_DIMS | {"shape": (2, 3, 4)}
FEW = {"dtypes": ("bool", "int16", "bfloat16", "float32", "complex128")}
NUMBERS = {"dtypes": ALL[1:]}
ROW = "y.select(0, 1)"
FILLED = {"layouts": ("contiguous", "transposed", "stepped", "broadcast")}

TABLE = [
    Op("matmul mm", "x, y.T", "x.T, y", **WITH_DIMS),
    Op("matmul mm", "x, w.T", **WITH_DIMS | FILLED),
    Op("matmul mv", f"x, {ROW}", "x.T, y.select(1, 0)", **WITH_DIMS | FILLED),
    Op("matmul dot", f"x.select(0, 0), {ROW}", "x.select(1, 2), y.select(1, 0)", **WITH_DIMS | FILLED),
    Op("matmul bmm", "x, y.mT", "x.mT, y", **BATCH),
    Op("matmul", f"{ROW}, x.mT", f"{ROW}.select(1, 0), x", "x.unsqueeze(1), y.mT", **BATCH | FILLED, strides=False),
    # PyTorch fails on a strided out for these.
    Op("matmul", f"x, {ROW}.T", f"x, {ROW}.select(0, 0)", **BATCH | FILLED, forms=FORMS[:-1]),
    Op("addmm", "x, y, torch.eye(4, dtype=dtype)", "x.narrow(1, 0, 3), y, z.T, beta=2, alpha=3",
       "x.select(1, 0), y, z.T, beta=0", "x.narrow(1, 0, 3), y, z.T, alpha=0", **WITH_DIMS | FILLED | NUMBERS),
    Op("addmm", "x.narrow(1, 0, 3), y, z.T, alpha=s", "x.narrow(1, 0, 3), y, z.T, beta=s",
       layouts=("contiguous",), dtypes=("uint8", "int64", "float32", "float64"), tolerance=4),
    Op("baddbmm", "x.narrow(2, 0, 3), y, z.mT", "x.narrow(2, 0, 1), y, z.mT, beta=2, alpha=3", **BATCH | NUMBERS,
       differs={"overlap": "form == 'in-place' and layout == 'broadcast'"}),
    Op("einsum", "'abc->cab', x", "'abc', x", "'...c->c...', x", "'abc->b', x", "'abc->', x",
       "'abb->ba', x.narrow(2, 0, 3)", "'abb', x.narrow(2, 1, 3)", "'abc,abc->abc', x, y", "'abc,abc->a', x, y",
       "'bik,bjk->bij', x, y", "'bik,bjk->bji', [x, y]", "'...k,...k', x, y", "'abc,dbe->aced', x, y",
       "'abc,def->ad', x, y", "'abc,dec', x, y", "'abc,adc,adf->fb', x, y, z", "x, [0, 1, 2], y, [0, 3, 2], [3, 1]",
       "x, [..., 30], y, [..., 30]", **BATCH | FEW | FILLED),
    Op("tensordot", "x, y, 0", "x, y, 3", "x, y.permute(2, 1, 0), 1", "x, y, ([0, -1], [0, 2])",
       "x, y, dims=torch.tensor([[1], [1]])", **BATCH | NUMBERS | FILLED),
    Op("cross", "x, y", "x, y, dim=1", "x, y.narrow(2, 0, 1), -2", **BATCH),
    Op("trace", "x", "x.T", special=False),
    Op("cdist", "x, y", "x, y, 1", "x, y, p=0", "x, y, float('inf')", "x, y, 0.5", "x, y, 3.0", **BATCH),
    Op("cdist", "x, y.narrow(0, 0, 1)", "x, y, compute_mode='donot_use_mm_for_euclid_dist'",
       **WITH_DIMS | FILLED | {"shape": (2, 30, 5), "dtypes": FLOATS[2:]}),
    Cases("product operators and corners", """
        x @ y.T
        x.__rmatmul__(y.T)
        a = x; a @= y.T; a
        x @ 2
        2 @ x
        x @ [[1.0]] * 4
        torch.mm(x, np.ones((4, 2), np.float32))  # differs: ndarray operand
        x @ y
        x @ torch.tensor(1.0)
        torch.ones(2, 3, 4) @ torch.ones(3, 4, 2)
        torch.ones(3, 0) @ torch.ones(0, 2)
        torch.ones(0) @ torch.ones(0)
        torch.tensor([[float('inf'), 1.0]]) @ torch.tensor([[0.0, 1.0], [1.0, 1.0]])
        torch.mm(x, y.T, out=torch.empty(0, dtype=torch.float64))
        torch.mm(x, y.T, out=torch.zeros(7))
        torch.mm(x, y.T, out=3)
        torch.mm(x.select(0, 0), y.T)
        torch.mv(x, y.T)
        torch.dot(x, y)
        torch.bmm(torch.ones(1, 2, 2), torch.ones(3, 2, 2))
        torch.addmm(torch.full((3, 3), float('nan')), x, y.T, beta=0)
        torch.addmm(torch.ones(2), x, y.T)
        torch.addmm(torch.ones(1, 3, 3), x, y.T)
        torch.addmm(torch.ones(3).double(), x, y.T)
        torch.ones(3).addmm_(x, y.T)
        torch.addmm(torch.ones(3, 2), torch.ones(3, 0), torch.ones(0, 2), beta=2)
    """, tolerance=4),
    Cases("einsum corners", """
        torch.einsum('ij,jk', torch.ones(2, 1), x)
        torch.einsum('ij,jk', torch.ones(2, 1).int(), x.int())
        torch.einsum('ij,ij->ij', x, y.double())
        torch.einsum('ij,kj', x, y.double())
        torch.einsum('ij,jk', torch.ones(2, 0), torch.ones(0, 3))
        torch.einsum('bij,bjk->bik', torch.ones(0, 2, 3), torch.ones(1, 3, 2))
        torch.einsum('...j,...j->...', torch.ones(2, 1, 4), x)
        torch.einsum('...j->j', x)
        torch.einsum('bhqd,bhkd->bhqk', x.view(1, 3, 1, 4), torch.stack([y, z], 1).unsqueeze(0))
        torch.einsum('iij,k', torch.ones(1, 1, 2), torch.ones(1))
        torch.einsum('ii,k', torch.ones(1, 2), torch.ones(1))
        torch.einsum('aB', x)
        torch.einsum(x, [26, 0])
        torch.einsum(' i j , k j -> i k ', x, y)
        torch.einsum(',ij', torch.tensor(2.0), x)
        torch.einsum('', torch.tensor(2.0))
        torch.einsum('iii->i', torch.arange(8).view(2, 2, 2))
        torch.einsum('ii', x)
        torch.einsum('ij,jk', x, y)
        torch.einsum('ij,ij->ij', x, y.T)
        torch.einsum('ij->ii', x)
        torch.einsum('ij->k', x)
        torch.einsum('i1', x)
        torch.einsum('i', x)
        torch.einsum('ij,ij', x)
        torch.einsum('...i...', x)
        torch.einsum('ij')
        torch.einsum('ij', [])
        torch.einsum('ij', 1)
        torch.einsum(x, [0, 52])
    """, tolerance=4),
    Cases("tensordot, cross and cdist corners", """
        torch.tensordot(x, y)
        torch.tensordot(x, y.T, torch.tensor(1))
        torch.tensordot(torch.ones(2, 1), x, 1)
        torch.tensordot(x, y, 1)
        torch.tensordot(mask, mask.T, 1)
        torch.tensordot(x, y, -1)
        torch.tensordot(x, y, 3)
        torch.tensordot(x, y, 1.0)
        torch.tensordot(x, y.double(), 0)
        torch.tensordot(x, y, ([0], [0, 1]))
        torch.tensordot(x, y, ([0, 0], [0, 1]))
        torch.tensordot(x, y, ([2], [0]))
        torch.cross(torch.ones(2), torch.ones(2))
        torch.cross(x, y, 1)
        torch.cross(x, y, 2)
        torch.cross(x, y.double(), 0)
        torch.cross(x, y.select(1, 0), 0)
        torch.cdist(x, y.T)
        torch.cdist(x, y, -1)
        torch.cdist(x, y.double())
        torch.cdist(x, y.select(0, 0))
        torch.cdist(x, y, compute_mode='fast')
        torch.cdist(x, torch.ones(2, 4), compute_mode='use_mm_for_euclid_dist')
        torch.cdist(torch.ones(2, 0), torch.ones(3, 0))
        torch.cdist(torch.linspace(0, 1, 6000).view(60, 100), torch.linspace(2, 1, 7000).view(70, 100), 1)
    """, tolerance=4),
]
