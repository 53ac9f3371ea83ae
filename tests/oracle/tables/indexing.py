from oracle import Cases, Op

ROWS = "torch.tensor([2, 0, 2])"
DISTINCT = "torch.tensor([2, 0, 1])"
GRID = "torch.tensor([[2, 0, 1], [0, 1, 2]])"
REPEATS = "torch.tensor([[0, 0, 2, 1], [0, 2, 2, 1]])"
PLAIN = ("contiguous", "transposed", "stepped")

TABLE = [
    Cases("reads", """
        x[1], x[-1, 2], x[:, 1:3], x[None, ..., None], x[...], x[()], x[::2, 1::3], x[5:], x[2:1]
        x[np.int64(1)], x[torch.tensor(1)], x[np.array(1)], x[torch.tensor(1):torch.tensor(3)]
        x[True], x[False], x[1, True], x[torch.tensor(True)], x[True, [0, 1]]
        x[[0, 2]], x[range(2)], x[np.array([2, 0])], x[[]], x[[[0, 1], [1, 2]]], x[(0, 1),], x[[True, False, True]]
        x[torch.tensor([[0], [2]]), torch.tensor([1, -1], dtype=torch.int32)]
        x[mask], x[mask.byte()], x[mask.numpy()], x[:, mask[0]], x[mask[:, 0], 1], x[None, mask]
        torch.arange(24).view(2, 3, 4)[0, :, [0, 1]]
        torch.arange(24).view(2, 3, 4)[[1, 0], :, [0, 1]]
        torch.tensor(3)[None], torch.tensor(3)[...], torch.tensor(3)[True], torch.tensor(3)[()]
        x[-10**30:10**30], x[::2**62].clone()
        x[::-1]  # differs: negative strides
        x[::0]
        x[3]
        x[0, -5]
        x[0, 0, 0]
        x[..., 0, ...]
        x[2**63]
        x[1.0]
        x[1.0:]
        x["a"]
        x[{0}]
        x[[0, 3]]
        x[torch.tensor([-4])]
        x[torch.tensor([0.0])]
        x[torch.tensor([0], dtype=torch.int16)]
        x[np.array([0], dtype=np.int16)]
        x[[0, 1], [0, 1, 2]]
        x[mask.t()]
        x[mask[0]]
        x[mask, 0]
        x[:0][[0]]
        x[:, :0][[7]]
        torch.tensor(3)[0]
        torch.tensor(3)[:]
        torch.tensor(3)[[0]]
        reversed(x)
    """, tolerance=0),
    Cases("writes", """
        x[1] = 2; x[0, 1] = True; x[:, 3] = np.float64(0.5); x
        x[1] = y[0].double(); x[2] = y[None, None, 1]; x[0] = y[0, 0]; x
        x[mask] = 0; y[mask] = z[mask]; z[mask] = torch.tensor(7); x
        x[[0, 0, 2]] = y; y[:, [1, 3]] = z[0, :2]; z[[0, 1], [2, 3]] = 9; x
        x[True] = y; y[False] = 1; z[None] = 3; x
        x[[]] = 1; x[:0] = y[0]; x
        a = x.half(); a[0] = 1e10; a
        a = mask.byte(); a[0] = -1; a
        a = mask.byte(); a[0] = 256; a
        a = x.long(); a[0] = 2.9; a[mask] = -1.5; a
        x[0] = 1j; x
        x[0] = y; x
        x[0] = [1, 2, 3, 4]; x
        x[0] = None; x
        x[0] = np.ones(4); x  # differs: ndarray operand
        x[[0]] = y[0].double(); x
        x[[0, 1]] = y; x
        x[mask] = y; x
        x[3] = y[0]; x
        x[[0, 3]] = 1; x
        x[1:] = x[:2]; x  # differs: overlap
        x[[1, 2, 0]] = x; x  # differs: overlap
        a = torch.zeros(4).expand(3, 4); a[:] = 1; a
        a = torch.zeros(4).expand(3, 4); a[:] = x; a
        del x[0]; x
    """, tolerance=0),
    Op("index_select", f"x, 0, {ROWS}", f"x, dim=-1, index={ROWS}.int()", "x, 0, torch.tensor(0)",
       f"x, 1, {ROWS}[:0]", tolerance=0),
    Op("gather", f"x, 0, {GRID}", f"x, dim=-1, index={GRID}.t()", f"x, 0, {ROWS}[:, None].expand(3, 4)",
       "x, 0, torch.tensor(0)", tolerance=0),
    Op("take", f"x, {GRID}", "x, torch.tensor([-1, 0])", "x, torch.tensor(0)", tolerance=0),
    Op("take_along_dim", f"x.contiguous(), {GRID}", f"x, {ROWS}[None], 1", f"x, {ROWS}[:, None], dim=0", tolerance=0),
    Op("masked_select", "x, mask", "x, torch.tensor([True, False, True, True])", tolerance=0),
    Op("nonzero argwhere", "x", tolerance=0),
    Op("nonzero", "x, as_tuple=True", forms=("function", "method")),
    Op("index_copy", f"x, 0, {DISTINCT}, y", "x, -1, torch.tensor([3, 0, 1, 2]), source=y", tolerance=0),
    Op("index_fill", f"x, 0, {ROWS}, 2", "x, -1, torch.tensor(-1), value=torch.tensor(1)", tolerance=0),
    Op("index_put", f"x, ({DISTINCT},), y", f"x, ({ROWS}, {ROWS}), torch.ones((), dtype=dtype), True",
       "x, [mask], torch.ones(1, dtype=dtype)", layouts=PLAIN, tolerance=0),
    Op("scatter", f"x, 0, {GRID}, y", f"x, 1, {GRID}, 3", f"x, dim=0, index={GRID}, value=True",
       f"x, 0, {REPEATS}, y, reduce='add'", f"x, 0, {REPEATS}, 2, reduce='multiply'", special=False),
    Op("scatter_add", f"x, 0, {REPEATS}, y", f"x, 0, {ROWS}[:, None].expand(3, 4), src=y", special=False),
    Op("scatter_reduce", *(f"x, 0, {REPEATS}, y, {name!r}, include_self={included}"
                           for name in ("sum", "prod", "mean", "amax", "amin") for included in (True, False)),
       special=False),
    Op("index_add", f"x, 0, {ROWS}, y", f"x, 0, {ROWS}.int(), source=y, alpha=2",
       "x, 1, torch.tensor([3, 3, 0, 1]), y", special=False),
    Op("masked_scatter", "x, mask, y", tolerance=0),
    Cases("lookups", """
        x.index_select(0, torch.tensor([3]))
        x.index_select(0, torch.tensor([-1]))
        x.index_select(1, torch.tensor([4]))
        x.index_select(2, torch.tensor([0]))
        x.index_select(0, torch.tensor([[0]]))
        x.index_select(0, torch.tensor([0.0]))
        x.index_select(0, [0])
        torch.index_select(x, 0, torch.tensor([1]), out=y)
        torch.index_select(x, 0, torch.tensor([1]), out=y.double())
        x.gather(0, torch.tensor([[3]]))
        x.gather(0, torch.tensor([[-1]]))
        x.gather(0, torch.tensor([0]))
        x.gather(0, torch.zeros(1, 5, dtype=torch.long))
        x.gather(0, torch.zeros(1, 1))
        x.gather(0, torch.zeros(0))
        x.take(torch.tensor([12]))
        x.take(torch.tensor([0], dtype=torch.int))
        x.take_along_dim(torch.tensor([[-1]]), 1)
        x.take_along_dim(torch.tensor([0]), 1)
        x.take_along_dim(torch.zeros(2, 1, dtype=torch.long), 1)
        x.masked_select(mask.byte())
        x.masked_select(mask.t())
        x[0].masked_select(mask)
        torch.nonzero(x, out=y)
    """, tolerance=0),
    Cases("scatters", """
        x.scatter_(0, torch.tensor([[3]]), 1)
        x.scatter_(0, torch.tensor([[-1]]), y)
        x.scatter_(0, torch.tensor([[0, 1]]), y[:, :1])
        x.scatter_(0, torch.tensor([[0]]), y.double())
        x.scatter_(0, torch.tensor([[0, 1]]), torch.tensor(1.0))
        x.scatter_(0, torch.tensor([[0]]), y, reduce="max")
        x.scatter_(0, torch.tensor([[0, 1]], dtype=torch.int), y)
        x.scatter_(0, torch.zeros(0, dtype=torch.long), y)
        torch.tensor(1.0).scatter_(0, torch.tensor(0), 5), torch.tensor(1.0).scatter_add(0, torch.tensor([0]), x[0])
        x.scatter_reduce(0, torch.tensor([[0]]), y, "median")
        a = torch.tensor([1.0, torch.nan]); a.scatter_reduce(0, torch.tensor([0, 1]), a.flip(0), "amax")
        x.index_add(0, torch.tensor([3]), y[:1])
        x.index_add(0, torch.tensor([0, 1]), y)
        x.index_add(0, torch.tensor([0]), y[:1, :2])
        x.index_add(0, torch.tensor([0]), y[:1].double())
        x.index_add(0, torch.tensor([0]), y[:1].long(), alpha=2)
        x.index_add(0, torch.tensor([0, 0]), y[:2], alpha=-0.5)
        x.index_copy(0, torch.tensor([3]), y[:1])
        x.index_copy(0, torch.tensor([0, 1]), y)
        x.index_copy(0, torch.tensor([0], dtype=torch.int), y[:1])
        x.index_copy(0, torch.tensor(1), y[:1]), x[0].index_copy(0, torch.tensor([1]), y[0, 0])
        x.index_fill(0, torch.tensor([3]), 1)
        x.index_fill(0, torch.tensor([0]), y)
        x.index_put((torch.tensor(1),), y[0]), x.index_put((torch.tensor(1), torch.tensor(2)), y[0, 0])
        x.index_put((torch.tensor([3]),), y[0])
        torch.index_put_(x, (torch.tensor([2]),), y[0])
        x.index_put((torch.tensor([0]),), y[0].double())
        x.index_put(torch.tensor([0]), y[0])
        x.masked_scatter(mask, y[0, :1])
        x.masked_scatter(mask[0], y), x[0].masked_scatter(mask, y)
        x[0].masked_scatter_(mask, y)
    """, tolerance=0),
]
