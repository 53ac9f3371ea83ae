from operands import COMPLEX, FLOATS, INTEGERS
from oracle import Cases, Op

NUMBERS = INTEGERS + FLOATS

TABLE = [
    Op("zeros ones", "2, 3, dtype=dtype", "size=(0, 2), dtype=dtype, device='cpu'", "(), dtype=dtype", tolerance=0),
    Op("empty", "2, 3, dtype=dtype", "size=[4], layout=torch.strided, requires_grad=False", tolerance=None),
    Op("full", "(2, 3), s, dtype=dtype", "size=[2], fill_value=s", "(), x.new_ones(())", tolerance=0),
    Op("zeros_like ones_like", "x", "input=x, dtype=torch.int8", "x, memory_format=torch.contiguous_format",
       tolerance=0),
    Op("empty_like", "x", "x, dtype=torch.half, memory_format=torch.preserve_format", tolerance=None),
    Op("full_like", "x, s", "x, fill_value=s, dtype=torch.double", tolerance=0),
    Op("new_zeros new_ones", "x, 2, 3", "x, size=(1,), dtype=torch.int", "x, ()", tolerance=0),
    Op("new_empty", "x, 2, 3", "x, [0], dtype=torch.int", tolerance=None),
    Op("new_full", "x, (2,), s", "x, size=[], fill_value=1, dtype=torch.bool", tolerance=0),
    Op("new_tensor", "x, [[1, 2]]", "x, data=y", "x, 2.5, dtype=torch.int", "x, np.arange(3)", tolerance=0),
    Op("empty_strided", "(2, 3), (1, 5), dtype=dtype", "size=[], stride=[]", "(2, 2), (0, 1)", tolerance=None),
    Op("eye", "3, dtype=dtype", "n=2, m=4, dtype=dtype", "3, 0", tolerance=0),
    Op("arange", "5, dtype=dtype", "2, 9, 3, dtype=dtype", "9, 1, -2, dtype=dtype", "0.5, 4, dtype=dtype",
       "1, 7.5, 1.5, dtype=dtype", "start=3, end=3", "end=2.5", "0, 1, 0.1", "1, 5, step=2"),
    Op("linspace", "0, 10, 7, dtype=dtype", "start=9.5, end=2.5, steps=4, dtype=dtype", "1, 2, 1, dtype=dtype",
       "1, 2, 0", dtypes=NUMBERS + COMPLEX),
    Op("tensor as_tensor asarray", "x", "x, dtype=torch.double", "x.tolist()", "x.tolist(), dtype=dtype", "s",
       "[s, 1]", tolerance=0),
    Op("tensor", "[[s], [True]], dtype=dtype", tolerance=0,
       differs={"any real leaf": "type(error) is TypeError and isinstance(s, float | np.number)"}),
    Op("asarray", "x, copy=True", "x, copy=False", "x, dtype=torch.float, copy=False", tolerance=0),
    Cases("factories", """
        torch.zeros(-1)
        torch.zeros(2.0)
        torch.zeros()
        torch.zeros(2, dtype="float32")
        torch.zeros(2, dtype=np.float32)
        [torch.zeros(2, dtype=kind).dtype for kind in (bool, int, float, complex)]
        torch.zeros(np.int64(2), torch.tensor(3))
        torch.zeros(x.shape, device=torch.device("cpu"))
        torch.zeros(2, device="cpu:0")
        torch.zeros(2, device="nowhere")
        torch.zeros(2, device="meta").shape
        torch.zeros(2, requires_grad=True).requires_grad, torch.ones(2, requires_grad=False).requires_grad
        repr(torch.tensor([1.5], requires_grad=True)), torch.ones(2).requires_grad_().detach().requires_grad
        torch.ones(2, device="meta", requires_grad=True).requires_grad, torch.ones(2).requires_grad_().grad
        torch.nn.Parameter(torch.ones(2).new_zeros(3, requires_grad=True), False).requires_grad
        torch.asarray([1.0], requires_grad=True).requires_grad, torch.ones(1).requires_grad_().requires_grad_(False)
        torch.frombuffer(bytearray(4), dtype=torch.float32, requires_grad=True).requires_grad
        torch.Tensor._make_subclass(torch.nn.Parameter, torch.ones(2), True).requires_grad
        torch.arange(3, requires_grad=True)
        torch.tensor([True]).requires_grad_()
        torch.zeros(2, pin_memory=True)  # differs: cpu only
        torch.zeros(2**62, 4)
        torch.zeros(2**63)
        torch.empty(2**60, dtype=torch.uint8)  # differs: memory error
        torch.zeros([1] * 65).shape  # differs: limits
        torch.zeros(2, out=x)
        torch.zeros(2, out=x, dtype=torch.int)
        torch.zeros(2, out=[0])
        torch.ones(2, out=mask)
        torch.full((2,), 1.5, out=torch.zeros(2, dtype=torch.int))
        torch.full(2, 1)
        torch.full((2,), "1")
        torch.full((2,), 300, dtype=torch.uint8)
        torch.full((2,), -1, dtype=torch.uint8)
        torch.full((2,), 1e39)
        torch.full((2,), 70000, dtype=torch.half)
        torch.full((2,), 2**63)
        torch.full((2,), 2**64)
        torch.full((2,), x)
        torch.eye(-1)
        torch.eye(2.0)
        torch.empty_strided((2,), (1, 1))
        torch.arange(0, 1, 0)
        torch.arange(0, 5, -1)
        torch.arange(5, 0)
        torch.arange(-3)
        torch.arange(float("inf"))
        torch.arange(0, 1, float("inf"))
        torch.arange(0, 1, float("nan"))
        torch.arange(1j)
        torch.arange()
        torch.arange(True)
        torch.arange(torch.tensor(4))
        torch.arange(torch.tensor(4.0))
        torch.arange(np.float32(3))
        torch.arange(2**62, 2**62 + 3)
        torch.arange(0, 3, 0.5, dtype=torch.long)
        torch.arange(250, 260, dtype=torch.uint8)
        torch.arange(0, 100, 0.37)
        torch.arange(12, out=x)
        torch.linspace(0, 1, -1)
        torch.linspace(0, 1, 2.0)
        torch.linspace(0, 1j, 3)
        torch.linspace(0, 1j, 3, dtype=torch.float)
        torch.linspace(torch.tensor(1), torch.tensor(2.0), 5)
        torch.linspace(-7, 7, 5, dtype=torch.int)
        torch.linspace(0, 1, 12, out=x)
    """),
    Cases("data", """
        torch.tensor([1.0]), torch.tensor(np.ones(1)), torch.Tensor(np.ones(1)), torch.tensor([np.float64(1)])
        torch.tensor([]), torch.tensor([[], []]), torch.tensor((), dtype=torch.int)
        torch.tensor(range(3)), torch.tensor([range(2), (3, 4.5)])
        torch.tensor([True, 2]), torch.tensor([1, 2.5, 1j]), torch.tensor([np.int8(1), np.uint8(2)])
        torch.tensor([np.float16(1), 2.0]), torch.tensor([np.bool_(True)]), torch.tensor(np.int16(3))
        torch.tensor([np.zeros(2), np.ones(2)]), torch.tensor([np.zeros(2, "i1"), [1.5, 2]])
        torch.tensor([torch.tensor(1), torch.tensor(2.5)]), torch.tensor([torch.ones(1), torch.ones(1, 1)])
        torch.tensor([x, y])  # differs: ndarray operand
        torch.tensor(np.arange(6).reshape(2, 3).T)
        torch.tensor(np.arange(3)[::-1])  # differs: negative strides
        torch.tensor([[1, 2], [3]])
        torch.tensor([[1], 2])
        torch.tensor([1, [2]])
        torch.tensor("ab")
        torch.tensor(["a"])
        torch.tensor([1, "a"])
        torch.tensor(b"ab")
        torch.tensor(None)
        torch.tensor([None])
        torch.tensor([None], dtype=torch.float)
        torch.tensor({1, 2})
        torch.tensor({1: 2})
        torch.tensor(i for i in (1, 2))
        torch.tensor(np.array(["a"]))
        torch.tensor(np.array([None]))
        a = []; a.append(a); torch.tensor(a)
        torch.tensor(2**63)
        torch.tensor([2**63, 1.0])
        torch.tensor(2**63, dtype=torch.uint64)
        torch.tensor(2**70, dtype=torch.float)
        torch.tensor(2**2000, dtype=torch.double)
        torch.tensor([300], dtype=torch.uint8)
        torch.tensor([-1], dtype=torch.uint8)
        torch.tensor([2**31], dtype=torch.int)
        torch.tensor([1e39, 1e-50]), torch.tensor([1e5], dtype=torch.half)
        torch.tensor([1.9, -1.9], dtype=torch.int), torch.tensor([0.1, 0], dtype=torch.bool)
        torch.tensor(bytearray(b"ab")), torch.tensor([bytearray(b"ab")] * 2), torch.as_tensor(memoryview(b"ab"))
        import array; torch.tensor(array.array("d", [0.1])), torch.as_tensor(array.array("h", [3]))
        import array; torch.tensor(array.array("d", [0.1]), dtype=torch.float64)
        a = np.zeros(2); torch.as_tensor(a).fill_(1); a
        a = np.zeros(2); torch.asarray(a).fill_(1); a
        a = np.zeros(2); torch.tensor(a).fill_(1), torch.as_tensor(a, dtype=torch.float).fill_(1), a
        torch.asarray(bytearray(8)), torch.asarray(bytearray(b"ab"), dtype=torch.int8)
        torch.asarray([1], copy=False)
    """, tolerance=0),
    Cases("legacy", """
        torch.Tensor(), torch.Tensor(2, 3).zero_(), torch.Tensor([1, 2]), torch.Tensor(x.shape).zero_()
        torch.Tensor(x), torch.Tensor(size=(2,)).zero_(), torch.Tensor((1, 2))
        torch.Tensor(2.5)
        torch.FloatTensor([1]), torch.DoubleTensor([1]), torch.LongTensor([[1.5]]), torch.IntTensor(2).zero_()
        torch.ByteTensor([1]), torch.BoolTensor([2, 0]), torch.LongTensor(np.arange(2)), torch.LongTensor()
        torch.LongTensor(x)
        isinstance(x, torch.FloatTensor), isinstance(x, torch.LongTensor), isinstance(1, torch.FloatTensor)
        x.new(), x.new(2, 3).zero_(), mask.new([1, 0]), x.new(y), x.new(x.shape).zero_()
        x.new(x.untyped_storage())
        x.type(), mask.type(), x.half().type(), x.cfloat().type(), x.char().type()
        x.type(torch.int), x.type(torch.LongTensor), x.type("torch.DoubleTensor"), x.type(torch.float)
        x.type("float")
        x.pin_memory()  # differs: cpu only
    """, tolerance=0),
]
TABLE += [Cases("narrow typed tensors", """
    torch.CharTensor([1]), torch.ShortTensor([1]), torch.HalfTensor([1]), torch.BFloat16Tensor([1])
""")]
