from operands import COMPLEX
from oracle import Op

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
]
