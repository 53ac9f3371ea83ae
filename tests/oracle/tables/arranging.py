from oracle import Cases, Op

FUNCTION = ("function",)
EXPANDED = {"overlap": "layout == 'broadcast' and form == 'in-place'"}

TABLE = [
    Op("repeat", "x, 2, 3", "x, (2, 1, 2)", "x, 0, 1", "x, repeats=[1, 1]", tolerance=0),
    Op("tile", "x, (2,)", "x, dims=(2, 1, 3)", "x, ()", tolerance=0),
    Op("repeat_interleave", "x, 2", "x, 3, 0", "x, torch.tensor([1, 0, 2, 3]), dim=-1", "x, torch.tensor([2]), 1",
       "x, 0, 1", tolerance=0),
    Op("flip", "x, [0]", "x, (-1, 0)", "x, dims=()", tolerance=0),
    Op("fliplr flipud", "x", tolerance=0),
    Op("roll", "x, 1", "x, -5, 1", "x, (1, 2), dims=(0, -1)", "x, 0, 0", tolerance=0),
    Op("rot90", "x", "x, 2", "x, -1, (1, 0)", "x, k=4", "x, 3", tolerance=0),
    Op("tril triu", "x", "x, 1", "x, diagonal=-2", "x, 9", "x, -9", tolerance=0, differs=EXPANDED),
    Op("tril triu", "x", "x, -1", shape=(2, 4, 3), tolerance=0, differs=EXPANDED),
    Op("diag", "x", "x, -1", "x.flatten(), 2", tolerance=0),
    Op("diag_embed", "x", "x, -1, 0, 2", "x, offset=2, dim1=-1, dim2=0", tolerance=0),
    Op("block_diag", "x, y", "x, x.flatten(), y.double()", tolerance=0),
    Op("meshgrid", "x.flatten(), y.flatten()", "[x.flatten(), y.flatten(), z.flatten()], indexing='xy'",
       forms=FUNCTION, special=False, tolerance=0),
    Op("hsplit vsplit", "x, 1", "x, [1, 2]", tolerance=0),
    Op("nn.functional.pad", "x, (1, 2)", "x, (0, -1, 2, 1), value=3", "x, (-1, -1)", "x, ()", forms=FUNCTION,
       tolerance=0),
    Op("nn.functional.pad", *(f"x, {widths}, {mode!r}" for mode in ("reflect", "replicate", "circular")
                              for widths in ((1, 2), (2, 0, 1, 1), (-1, 2))),
       shape=(2, 3, 4), dtypes=("float32", "int64"), forms=FUNCTION, tolerance=0),
    Op("nn.functional.embedding", "torch.tensor([[2, 0], [2, 1]]), x", "torch.tensor(1).int(), x, padding_idx=-1",
       forms=FUNCTION, layouts=("contiguous", "transposed", "stepped", "broadcast", "empty"), tolerance=0),
    Op("nn.utils.rnn.pad_sequence", "[x, y[1:]]", "[x[:1], y], True, 2, 'left'", "x", forms=FUNCTION, tolerance=0),
    Cases("rearranging", """
        x.repeat(2)
        x.repeat(-1, 1)
        x.tile(2, 2), torch.tensor(1).repeat(3)
        torch.repeat_interleave(torch.tensor([1, 0, 3])), torch.repeat_interleave(torch.tensor([2], dtype=torch.int))
        x.repeat_interleave(-1)
        x.repeat_interleave(torch.tensor([1, 2]), 0)
        x.repeat_interleave(torch.tensor([1, -1, 1]), 0)
        x.repeat_interleave(torch.tensor([1.0, 1, 1]), 0)
        x.repeat_interleave(2, 2)
        x.repeat_interleave(2, 0, output_size=6)
        x.repeat_interleave(torch.tensor([1, 2, 1]), 0, output_size=5)
        x.flip(0, 1), x.flip(-1)
        x.flip(0, 0)
        x.flip(2)
        x.roll((1, 2), 0)
        x.roll(1, 2)
        x.roll(())
        x.rot90(1, (0, 0))
        x.rot90(1, (0, 1, 2))
        x[None].diag()
        x.diag_embed(0, 1, 1)
        x.hsplit(2), x[0].hsplit(4), x.vsplit(3)
        x.hsplit(3)
        x.hsplit(0)
        torch.tril_indices(3, 4), torch.tril_indices(4, 2, -1), torch.tril_indices(0, 3), torch.tril_indices(3, 3, 9)
        torch.triu_indices(3, 4), torch.triu_indices(4, 2, -1), torch.triu_indices(3, 3, 9, dtype=torch.int)
        torch.tril_indices(-1, 2)
        torch.block_diag()
        torch.block_diag(x[None])
        torch.meshgrid(x[0], torch.tensor(1.0), indexing="ij"), torch.meshgrid(x[0], indexing="xy")
        torch.meshgrid(x, indexing="ij")
        torch.meshgrid(x[0], x[0].long(), indexing="ij")
        torch.meshgrid(x[0], indexing="ji")
    """, tolerance=0),
    Cases("padding and encoding", """
        torch.nn.functional.pad(x, (1,))
        torch.nn.functional.pad(x, (1, 1, 1, 1, 1, 1))
        torch.nn.functional.pad(x, (-3, -2))
        torch.nn.functional.pad(x, (1.0, 1))
        torch.nn.functional.pad(x, (4, 0), "reflect")
        torch.nn.functional.pad(x, (5, 0), "circular")
        torch.nn.functional.pad(x, (1, 1), "replicate", 1)
        torch.nn.functional.pad(x[0], (1, 1), "reflect")
        torch.nn.functional.pad(x, (1, 1), "mirror")
        torch.nn.utils.rnn.pad_sequence([x, y[:, :2]])
        torch.nn.utils.rnn.pad_sequence([x.long(), y[:1]])
        torch.nn.utils.rnn.pad_sequence([])
        torch.nn.utils.rnn.pad_sequence([x], padding_side="top")
        torch.nn.functional.one_hot(torch.tensor([[2], [0]]), 4), torch.nn.functional.one_hot(torch.tensor(1), 2)
        torch.nn.functional.one_hot(torch.tensor([2, 0]))
        torch.nn.functional.one_hot(torch.tensor([2]), 2)
        torch.nn.functional.one_hot(torch.tensor([-1]))
        torch.nn.functional.one_hot(torch.zeros(0, dtype=torch.long), 3)
        torch.nn.functional.one_hot(torch.zeros(0, dtype=torch.long))
        torch.nn.functional.one_hot(x)
        torch.nn.functional.embedding(torch.tensor([3]), x)
        torch.nn.functional.embedding(torch.tensor([-1]), x)
        torch.nn.functional.embedding(torch.tensor([0.0]), x)
        torch.nn.functional.embedding(torch.tensor([0]), x[0])
        torch.nn.functional.embedding(torch.tensor([0]), x, padding_idx=3)
        torch.nn.functional.embedding(torch.tensor([0, 2, 0]), x, max_norm=2.0)
    """),
]
