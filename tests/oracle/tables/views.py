from operands import COMPLEX
from oracle import Cases, Op

FEW = {"dtypes": ("bool", "int16", "float32", "complex128"), "tolerance": 0, "special": False}
CUBE = FEW | {"shape": (2, 3, 4)}

TABLE = [
    Op("view", "x, -1", "x, 4, 3", "x, (3, 2, -1)", "x, size=[1, 3, 1, 4]", "x, ()", "x, 0, 7", **FEW),
    Op("view", "x, w.dtype", "x, dtype=torch.uint8", tolerance=0),
    Op("reshape", "x, (-1,)", "x, [4, 3]", "x, shape=(3, 2, -1)", "x, 2, 6", "x, ()", **FEW),
    Op("view_as reshape_as", "x, y", "x, other=torch.empty(2, 6)", **FEW),
    Op("flatten", "x", "x, 1", "x, 0, 1", "x, start_dim=-1", "x, end_dim=-2", **CUBE),
    Op("unflatten", "x, 1, (2, 2)", "x, dim=-1, sizes=[-1, 1]", **FEW),
    Op("ravel t atleast_1d atleast_2d atleast_3d unbind", "x", **FEW),
    Op("detach", forms=("function", "method"), **FEW),
    Op("atleast_1d atleast_2d atleast_3d", "x, y.flatten()", "[x, y]", **FEW),
    Op("squeeze", "x", "x, 0", "x, 1", "x, (0, 2)", "x, dim=-2", "x, ()", **FEW | {"shape": (1, 3, 1)}),
    Op("squeeze", "x, 0, 2", forms=("method", "in-place"), **FEW | {"shape": (1, 3, 1)}),
    Op("unsqueeze", "x, 0", "x, -1", "x, dim=1", "x, axis=2", **FEW),
    Op("permute", "x, (2, 0, 1)", "x, dims=[-1, 1, 0]", "x, 1, 0, 2", "x, ()", **CUBE),
    Op("transpose", "x, 0, -1", "x, dim0=1, dim1=1", **CUBE),
    Op("swapaxes", "x, 0, -1", "x, axis0=1, axis1=2", forms=("function", "method"), **CUBE),
    Op("movedim moveaxis", "x, 0, -1", "x, (0, 1), (2, 0)", "x, source=2, destination=0", **CUBE),
    Op("expand broadcast_to", "x, (2, 3, 4)", "x, 2, -1, -1", "x, size=[0, 3, 4]", **FEW | {"shape": (3, 1)}),
    Op("expand_as", "x, torch.empty(2, 3, 4)", **FEW),
    Op("broadcast_tensors", "x, torch.zeros(2, 1, 1)", "x", "", **FEW),
    Op("narrow", "x, 1, 1, 2", "x, dim=-1, start=-3, length=0", "x, 0, torch.tensor(1), 2", **FEW),
    Op("select", "x, 0, 1", "x, dim=-1, index=-4", **FEW),
    Op("diagonal", "x", "x, 1, 1, 2", "x, offset=-1, dim1=-1, dim2=0", "x, 9", **CUBE),
    Op("unfold", "x, 1, 2, 1", "x, dimension=0, size=1, step=2", "x, -1, 0, 3", **FEW),
    Op("as_strided", "x, (2, 2), (1, 2)", "x, size=[3], stride=[0], storage_offset=5",
       forms=("function", "method"), **FEW),
    Op("split", "x, 2", "x, 3, 1", "x, [1, 0, 3], dim=-1", "x, 0", **FEW),
    Op("split_with_sizes", "x, [1, 2]", "x, split_sizes=(4, 0), dim=1", **FEW),
    Op("chunk", "x, 2", "x, chunks=3, dim=1", "x, 9, -1", **FEW),
    Op("tensor_split", "x, 2", "x, sections=5, dim=1", "x, [3, 1, -1, 9], 1", "x, indices=()",
       "x, torch.tensor([1, 2])", "x, torch.tensor(2)", **FEW),
    Op("unbind", "x, 1", "x, dim=-1", **FEW),
    Op("view_as_real", dtypes=COMPLEX, tolerance=0),
    Op("view_as_complex", shape=(3, 2), dtypes=("int32", "float32", "float64"), tolerance=0),
    Cases("view", """
        x.view(3, 4), x.reshape(3, 4), x.contiguous()
        x.view(-1, -1)
        x.view(-2, 6)
        x.view(5)
        x.view(2**62, 2**62)
        x.view()
        x.view(12.0)
        x.view(True, 12)
        x.view(12, True)
        x.view(2**63)
        x.view([np.int8(2), torch.tensor(6)])
        x.view(None)
        x.view((2, 6), 1)
        x.t().view(12)
        torch.zeros(0).view(-1), torch.zeros(0).view(-1, 3), torch.zeros(0).view(2, 0, 3).stride()
        torch.zeros(0).view(-1, 0)
        torch.zeros(0, 3).t().view(3, 0).stride()
        torch.zeros(0).view(0, 2**40, 2**40).shape  # differs: overflow
        torch.tensor(1).view(-1), torch.ones(1, 1).view(())
        torch.zeros(1).expand(4, 6).view(2, 12)
        x.t().view(4, 1, 3, 1).stride(), x.as_strided((1, 4), (7, 1)).view(1, 4).stride()
        torch.ones(1).view([1] * 300).ndim  # differs: limits
        x.narrow(1, 1, 2).view(torch.double)
        x.narrow(1, 0, 3).view(torch.double)
        torch.zeros(0, 3).view(torch.double)
        b = torch.tensor([2], dtype=torch.uint8).view(torch.bool); b.item(), b.int(), torch.cat([b]).view(torch.uint8)
        x.as_strided((2,), (1,), 11)
        x.select(0, 1).as_strided((2,), (1,)), x.select(0, 1).as_strided((2,), (1,), 0)
        x.as_strided((-1,), (1,))
        x.as_strided((2,), (-1,), 3)  # differs: negative strides
        x.as_strided((2,), (1,), -1)
        x.as_strided((2,), (1, 1))
        x.as_strided((3,), (2**62,))
        x.as_strided((0,), (1,), 1000).storage_offset()
    """, tolerance=0),
    Cases("bad dims", """
        x.flatten(1, 0)
        x.flatten(2)
        x.unflatten(1, ())
        x.unflatten(1, (3, -1))
        x.unflatten(2, (1,))
        x.squeeze(2)
        x.squeeze((0, 0))
        x.squeeze(None)
        x.unsqueeze(3)
        x.unsqueeze()
        x.unsqueeze(2**70)
        x.permute(0)
        x.permute(0, 0)
        x.permute(0, 2)
        x.transpose(0, 2)
        x.view(2, 3, 2).t()
        x.movedim((0, 0), (0, 1))
        x.movedim((0,), (0, 1))
        x.movedim(0, (1,))
        x.expand(4)
        x.expand(3, 5)
        x.expand(-1, 3, 4)
        x.expand(2**62, 3, 4).shape
        torch.broadcast_tensors(x, x.t())
        torch.broadcast_tensors(x, 1)
        x.narrow(0, 4, 0)
        x.narrow(0, 2, 2)
        x.narrow(0, 0, -1)
        x.select(0, 3)
        x.select(0, 1.0)
        x.diagonal(0, 1, 1)
        x.unfold(0, 4, 1)
        x.unfold(0, 1, 0)
        x.split(-1)
        x.split(2**63 - 1)
        x.split([1, 1])
        x.split([4, -1])
        x.split(1.0)
        x.split(torch.tensor(2))
        x.chunk(0)
        x.tensor_split(0)
        x.tensor_split(torch.tensor([1.0]))
        x.unbind(2)
        x.unbind(torch.tensor([1]))  # differs: lax arguments
        x.chunk(0, 5)  # differs: lax arguments
        torch.view_as_real(x)
        torch.view_as_complex(x)
        torch.view_as_complex(x.narrow(1, 1, 2))
        torch.view_as_complex(x.view(6, 2).half()).shape  # differs: no complex32
    """),
]
