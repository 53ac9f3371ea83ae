from oracle import Cases, Op

TABLE = [
    Op("cat stack", "[x, y]", "(x, y, z), 1", "tensors=[x], dim=-1", "[x, w], axis=0", tolerance=0),
    Op("concat concatenate", "[x, y], 1", tolerance=0),
    Op("hstack vstack dstack column_stack", "[x, y]", "(x.flatten(), y.flatten())", "tensors=[z, x]", tolerance=0),
    Cases("cat", """
        torch.cat([])
        torch.stack([])
        torch.hstack([])
        torch.cat(t for t in [x])
        torch.cat(x)
        torch.vstack(x)
        torch.cat([x, 1])
        torch.cat([x, np.zeros((1, 4))])  # differs: ndarray operand
        torch.cat([x], None)
        torch.cat([x], True)
        torch.cat([x, y], np.int64(-1))
        torch.cat([x], 2)
        torch.cat([x], -3)
        torch.stack([x], 2), torch.stack([x], -3)
        torch.stack([x], 3)
        torch.cat([torch.tensor(1)])
        torch.stack([torch.tensor(1), torch.tensor(2.5)])
        torch.cat([x, x.flatten()])
        torch.cat([x, x.t()])
        torch.cat([torch.zeros(0, 4), torch.zeros(2, 3)])
        torch.cat([torch.zeros(0, 3), torch.ones(2, 3)])
        torch.cat([torch.tensor([]), torch.ones(1, 2, 3, 4, dtype=torch.half)], dim=-2)
        torch.cat([mask, torch.tensor([]), mask], 1)
        torch.cat([torch.tensor([]), torch.tensor([])], 5)
        torch.stack([torch.zeros(0), torch.zeros(3)])
        torch.cat([x.to(torch.uint16), x.to(torch.uint16)]).shape
        torch.cat([mask.to(torch.uint16), mask.int()])  # differs: wide unsigned
        torch.cat([mask.to(torch.uint64), mask.int()])
        a = x.view(1, 2, 2, 3).permute(0, 3, 1, 2); torch.cat([a, a])
        a = x.view(1, 2, 2, 3).permute(0, 3, 1, 2); torch.stack([a, a])  # differs: row-major join
    """, tolerance=0),
    Cases("cat into out", """
        torch.cat([x, y], out=z)
        torch.cat([x], out=torch.zeros(4, 3).t())
        torch.cat([torch.tensor([300])], out=torch.zeros(1, dtype=torch.int8))
        torch.cat([x], out=torch.zeros(3, 4, dtype=torch.int))
        torch.cat([x.cfloat()], out=y)
        torch.cat([mask.int()], out=mask)
        torch.cat([torch.tensor([2**24 + 1]), torch.ones(1)], out=torch.zeros(2, dtype=torch.double))
        torch.cat([x], out=x)
        torch.cat([x, y], out=x)
        torch.cat([x], out=torch.zeros(4).expand(3, 4))
        torch.cat([x.select(0, 0)], out=x.select(0, 1))
        torch.cat([x.select(1, 0)], out=x.select(1, 1))
        torch.cat([x.select(1, 0)], out=x.view(-1).narrow(0, 3, 3))  # differs: overlap
        torch.stack([x, y], 1, out=z)
        torch.stack([x], out=torch.zeros(0, dtype=torch.int))
        torch.cat([x], out=np.zeros((3, 4)))
    """, tolerance=0),
]
