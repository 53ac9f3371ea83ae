from oracle import Cases, Op

TABLE = [
    Op("size stride", "x", "x, 0", "x, dim=-1", dtypes=("int8",)),
    Op("dim numel nelement storage_offset element_size is_contiguous is_floating_point is_complex is_tensor"),
    Op("tolist item", tolerance=0),
    Op("result_type", "x, w", "x, s", "s, x", "s, 2"),
    Op("promote_types can_cast", "dtype, w.dtype", layouts=("contiguous",)),
    Op("Tensor.__int__ Tensor.__float__ Tensor.__complex__ Tensor.__bool__ Tensor.__index__ Tensor.__len__"),
    Op("Tensor.__repr__", "x", "x.new_zeros(2)"),
    Cases("attributes", """
        x.shape, x.ndim, x.nbytes, x.itemsize, x.dtype, x.device, x.layout, x.is_cpu, x.is_cuda, x.requires_grad
        x.T, x.mT, x.data, x.view(2, 3, 2).mT, x.view(-1).T
        x.view(-1).mT
        torch.tensor(1).T, torch.tensor(1).mT
        x.size(2)
        x.size(True)
        x.stride(-3)
        x.requires_grad = False; x
        isinstance(x.layout, torch.layout)
        x.note = "a"; x, x.note
        list(x), list(torch.zeros(0))
        iter(torch.tensor(1))
        [1, 2, 3][torch.tensor(1)], range(torch.tensor([2])), f"{torch.tensor(1.239):.2f}", f"{x}"
        f"{x:.2f}"
        int(torch.tensor(float("nan")))
        x in {x: 1}, hash(x) == hash(x), torch.is_tensor(np.zeros(1))
        torch.pi, torch.e, torch.inf, torch.nan, torch.newaxis, torch.cuda.is_available()
        torch.short, torch.int, torch.long, torch.half, torch.float, torch.double, torch.cfloat, torch.cdouble
        torch.strided, torch.contiguous_format, torch.preserve_format
        torch.no_grad()(lambda: 1)(), torch.no_grad(lambda: 2)(), torch.inference_mode(False)(lambda: 3)()
        torch.set_num_threads(0)
        torch.set_num_threads(1.0)
        torch.set_default_dtype(torch.int)
        torch.set_default_dtype("float")
        torch.get_default_dtype()
        torch.promote_types(torch.int, None)
    """),
    Cases("Size", """
        a = x.shape; a, a[0], a[:1], a[::-1], a + (1,), (1,) + a, a * 2, a.numel(), a == (3, 4), repr(a), len(a)
        torch.Size(), torch.Size([np.int8(1), torch.tensor(2)]) == (1, 2), torch.Size(range(2))
        hash(x.shape) == hash((3, 4))
        torch.Size([1.5])
        x.shape[2]
        x.shape + [1]
        torch.broadcast_shapes((2, 1), [3], 1), torch.broadcast_shapes(), torch.broadcast_shapes((0,), (1,))
        torch.broadcast_shapes((2,), (3,))
        torch.broadcast_shapes((-1,))
    """),
    Cases("dtype and device", """
        [(d.itemsize, d.is_floating_point, d.is_complex, d.is_signed) for d in (torch.bool, torch.half, torch.cfloat)]
        torch.cdouble.to_real(), torch.float.to_complex(), torch.int.to_real(), torch.bfloat16.to_complex()
        torch.half.to_complex()  # differs: no complex32
        torch.dtype()
        [torch.finfo(d) for d in (torch.half, torch.bfloat16, torch.float, torch.double, torch.cfloat, float)]
        f = torch.finfo(torch.bfloat16); f.bits, f.eps, f.max, f.min, f.tiny, f.resolution, f.dtype, torch.finfo()
        [torch.iinfo(d) for d in (torch.uint8, torch.int8, torch.int, torch.long, torch.uint64, int)]
        i = torch.iinfo(torch.long); i.bits, i.min, i.max, i.dtype, i == torch.iinfo(torch.long)
        torch.finfo(torch.int)
        torch.iinfo(torch.float)
        torch.iinfo(torch.bool)
        d = torch.device("cuda:1"); d, str(d), d.type, d.index, d == torch.device("cuda", 1), torch.device(d)
        x.device == torch.device("cpu"), x.device == "cpu", x.device == torch.device("cpu:0")
        torch.device("cpu:-1")
        torch.device(None)
    """),
    Cases("repr", """
        repr(torch.arange(2000.0).view(2, 10, 100)), repr(torch.arange(1001)), repr(torch.arange(40))
        repr(torch.tensor([1e-5, 1.0])), repr(torch.tensor([1e9, 1e9])), repr(torch.tensor([1.0, 2000.0]))
        repr(torch.tensor([1e8])), repr(torch.tensor([0.5, 1e4])), repr(torch.tensor([float("nan"), 1.0]))
        repr(torch.zeros(0, 3, dtype=torch.long)), repr(torch.zeros(0, dtype=torch.bool)), str(torch.tensor(-0.0))
        repr(torch.linspace(0, 1, 24).view(1, 2, 3, 4).double()), repr(torch.zeros(1001, 2, dtype=torch.bool))
        repr(torch.linspace(0, 1j, 1500)), repr(torch.linspace(-1, 1, 30))
    """),
]
