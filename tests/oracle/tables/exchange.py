from operands import ALL
from oracle import Cases, Op

TABLE = [
    # bfloat16 depends on whether ml_dtypes is installed, and has tests of its own.
    Op("numpy", "x", "x, force=True", tolerance=0, dtypes=tuple(name for name in ALL if name != "bfloat16")),
    Op("from_dlpack", "x", "x.__dlpack__()", "x, copy=True", "x, device='cpu', copy=False", tolerance=0),
    Op("frombuffer", "bytearray(range(32)), dtype=dtype", "bytearray(range(64)), dtype=dtype, count=2, offset=16",
       tolerance=0),
    Cases("from_numpy", """
        a = np.zeros(3); torch.from_numpy(a).fill_(1); a
        x.numpy()[0] = 1; x
        np.asarray(x.t()), np.array(x, dtype=int), np.from_dlpack(x.t())
        a = np.zeros(3); a.flags.writeable = False; torch.from_numpy(a).fill_(1)  # differs: read-only
        torch.from_numpy(np.arange(3)[::-1])  # differs: negative strides
        torch.from_numpy(np.zeros(2, ">f4"))
        torch.from_numpy(np.zeros(2, "f4,i1")["f0"])
        torch.from_numpy(np.zeros(9, "u1")[1:].view("f4")).shape  # differs: overflow
        torch.from_numpy(np.array([None]))
        torch.from_numpy(np.array(["a"]))
        torch.from_numpy(np.zeros(1, "M8[s]"))
        torch.from_numpy(np.zeros(1, np.longdouble))
        torch.from_numpy(np.zeros(1, "f4,f4"))
        torch.from_numpy(np.float32(1))
        torch.from_numpy([1])
        torch.from_numpy(np.array(1)), torch.from_numpy(np.zeros((0, 2))), torch.from_numpy(np.eye(2, 3, order="F"))
        torch.from_numpy(np.broadcast_to(1, (2, 3))), torch.from_numpy(np.ma.array([1, 2], mask=[0, 0]))
        torch.from_numpy(np.ma.array([1, 2], mask=[0, 1]))  # differs: masked array
        t = torch.from_numpy(np.zeros(10)[2:9:3]); t.storage_offset(), t.untyped_storage().nbytes()
        a = np.zeros(2); torch.from_numpy(a).untyped_storage() is torch.from_numpy(a).untyped_storage()
        a = np.zeros(2); t = torch.from_numpy(a); a.resize(9)
        memoryview(x).tolist()  # differs: buffers
        import array; [torch.tensor(array.array(code, [1, 2])) for code in "bBhHiIlLfd"]
        torch.frombuffer(bytearray(), dtype=torch.uint8)
        torch.frombuffer(bytearray(5), dtype=torch.int)
        torch.frombuffer(bytearray(4), dtype=torch.int, count=2)
        torch.frombuffer(bytearray(4), dtype=torch.int, offset=4)
        torch.frombuffer([1], dtype=torch.int)
        torch.frombuffer(bytearray(4))
        torch.from_dlpack([1])
        c = x.__dlpack__(); torch.from_dlpack(c), torch.from_dlpack(c)
        tuple(map(int, x.__dlpack_device__()))
    """, tolerance=0),
    Cases("pickle and copy", """
        import pickle; pickle.loads(pickle.dumps([x, x.t(), x.dtype, x.shape, x.device]))
        import pickle; pickle.loads(pickle.dumps(x.select(0, 1))).untyped_storage().nbytes()  # differs: pickled view
        import copy; copy.copy(x), copy.deepcopy(x.t())
        import copy; a, b = copy.deepcopy([x, x.select(0, 1)]); b.zero_(); a
    """, tolerance=0),
]
