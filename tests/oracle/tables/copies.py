from operands import BOOL, COMPLEX, FLOATS, INTEGERS
from oracle import Cases, Op

CASTS = "bool half bfloat16 float double cfloat cdouble"
INTEGER_CASTS = "byte char short int long"
# PyTorch leaves it to the CPU what a negative float gives in the wider unsigned types.
IN_RANGE = {"positive": True, "special": False, "tolerance": 0}

TABLE = [
    Op("clone contiguous", "x", "x, memory_format=torch.contiguous_format",
       "x, memory_format=torch.preserve_format", shape=(2, 3, 4), tolerance=0),
    Op(CASTS + " cpu", "x", "x, memory_format=torch.preserve_format", tolerance=0),
    Op("to float cpu", "x, memory_format=torch.contiguous_format", tolerance=0,
       differs={"contiguous format": "not x.is_contiguous()"}),
    Op(INTEGER_CASTS, dtypes=BOOL + INTEGERS, tolerance=0),
    Op(INTEGER_CASTS, dtypes=FLOATS + COMPLEX, special=False, tolerance=0),
    Op("to", "x, w.dtype", "x, w", "x, 'cpu'", "x, 'cpu', torch.half, True, True", "x, dtype, copy=True", "x",
       "x, device=x.device, dtype=None, non_blocking=True", **IN_RANGE),
    Op("type_as copy_", "x, w", "x, other=y", **IN_RANGE),
    Op("copy_", "x, 2", "x, 2.5, True", "x, y.select(0, 0)", **IN_RANGE),
    Op("fill_", "x, s", "x, value=torch.tensor(3.5)", forms=("method",), tolerance=0),
    Op("zero_", forms=("method",), tolerance=0),
    Op("equal", "x, x", "x, y", "x, x.clone()", "x, other=x.to(w.dtype)", "x, x.unsqueeze(0)", positive=True),
    Cases("casts", """
        torch.tensor([float("nan"), 1e30, -1e30]).int()  # differs: float to int
        torch.tensor([-1.5, 256.0, 300.7, -1e10, 3e9]).byte(), torch.tensor([2.0**40 + 7], dtype=torch.double).byte()
        torch.tensor([-1.9, 1.9]).int(), torch.tensor([300, -129]).char(), torch.tensor([2**24 + 1]).float()
        x.to("float32")
        x.to(None), x.to(float), x.to(torch.float, False, True)
        x.to("cpu", torch.int, dtype=torch.int)
        x.to(torch.int, 1)
        x.to("meta").shape
        x.view(2, 3, 2).permute(2, 0, 1).clone(), x.view(2, 3, 2).permute(1, 2, 0).narrow(0, 0, 2).double()
        x.copy_(torch.zeros(5))
        x.copy_(torch.zeros(1, 3, 4))
        x.copy_("a")
        x.copy_(np.ones(4))  # differs: ndarray operand
        x.copy_(x)
        x.narrow(0, 1, 2).copy_(x.narrow(0, 0, 2))  # differs: overlap
        x.fill_(y)
        x.fill_("a")
        x.fill_(1e39)
        x.fill_(1j)
        x.equal(1)
    """, tolerance=0),
    Cases("set_ and resize_", """
        x.set_()
        x.set_(y)
        x.set_(source=y.t())
        x.set_(mask)
        x.set_(torch.zeros(10, dtype=torch.uint8).untyped_storage())
        x.set_(y.untyped_storage(), 1, (2, 2), (1, 3))
        x.set_(y.untyped_storage(), storage_offset=2, size=(2, 3))
        x.set_(y, 1, (2,), (2,))
        x.set_(y.untyped_storage(), 10, (4,), (1,)).zero_(), y.untyped_storage().nbytes()
        x.set_(y.untyped_storage(), -1, (2,), (1,))
        x.set_(y.untyped_storage(), 3, (2,), (-1,))  # differs: negative strides
        x.set_([1])
        v = x.select(0, 1); x.resize_(100).narrow(0, 12, 88).zero_(); x.narrow(0, 4, 1).fill_(9); v
        x.narrow(0, 1, 2).resize_(20).untyped_storage().nbytes()
        x.resize_(2, 2), x.untyped_storage().nbytes()
        x.t().resize_(4, 3), x.t().resize_(2, 6), x.t().resize_(4, 3, memory_format=torch.contiguous_format)
        x.resize_(()), y.resize_(size=(0, 3))
        x.resize_as_(torch.empty(2, 3))
        x.resize_(-1)
        x.resize_(2**62, 4)
        torch.from_numpy(np.zeros(4)).resize_(2, 2)
        torch.from_numpy(np.zeros(4)).resize_(5)
        a = x.numpy(); x.resize_(13)
        x.numpy(); x.resize_(13).zero_()  # differs: pinned storage
        c = x.__dlpack__(); x.resize_(13).zero_()  # differs: pinned storage
        torch.zeros(3).untyped_storage().resize_(0).nbytes()
        a = torch.zeros(3); a.untyped_storage().resize_(0).nbytes()  # differs: pinned storage
        x.untyped_storage() is x.t().untyped_storage(), torch.empty(0).data_ptr()
        x.data = y.t(); x
        x.data.zero_()
    """, tolerance=0),
    Cases("storage", """
        a = torch.UntypedStorage([1, 2, 300]); a.tolist(), len(a), a.nbytes(), a.size(), a[-1], a.element_size()
        torch.UntypedStorage().nbytes(), torch.UntypedStorage(3).fill_(7).tolist(), torch.UntypedStorage(1).device
        a = torch.UntypedStorage([1, 2]); b = a.clone(); b[0] = 5; list(a), list(b), a.copy_(b).tolist()
        torch.UntypedStorage(2)[2]
        torch.UntypedStorage(-1)
        torch.UntypedStorage(2).copy_(torch.UntypedStorage(3))
        x.untyped_storage().resizable(), torch.from_numpy(np.zeros(1)).untyped_storage().resizable()
        x.untyped_storage().data_ptr() == x.data_ptr()
    """),
]
