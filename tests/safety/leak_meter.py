"""Repeat the calls of each family, failing ones included, and print what has grown. It needs a process of its own."""

import ctypes
import gc
import sys
import warnings

from safety.calls import READING, WRITING, Operands
from support import raw_bytes

import tinytensor as tt

# These never release the GIL or need much memory, so only this measure has a use for them.
LIGHT = {
    "view": [
        "a.view(-1)", "a.t().view(-1)", "a[1:, None, ::-1]", "a.expand(2, n, n)", "a.as_strided((2,), (3,))",
        "a.view([1] * 7 + [-1]).shape", "a.unbind()", "a.split([1, n - 1])", "list(a)", "a.view(tt.uint8)",
        "a.permute(1, 0).unfold(0, 2, 1)", "tt.broadcast_tensors(a, v)",
    ],
    "rebind": [
        "a.clone().resize_(99)", "a.detach().resize_([1] * 8)", "a.detach().set_(b)", "a.detach().t_()",
        "a.new().set_(b.untyped_storage(), 1, (2,))", "a.untyped_storage().resize_(1)", "tt.Tensor(a)",
    ],
    "exchange": [
        "a.numpy()", "tt.from_numpy(array)", "memoryview(a)", "tt.asarray(memoryview(a))", "a.__dlpack__()",
        "tt.from_dlpack(a)", "np.from_dlpack(a.flip(0))", "tt.from_dlpack(array)", "tt.frombuffer(a, dtype=tt.int8)",
        "tt.from_dlpack(a[::-1])", "tt.cat([memoryview(a), b])",
    ],
    "values": [
        "a.tolist()", "h.tolist()", "a[0, 0].item()", "float(a)", "repr(v)", "tt.tensor([[1, 2.5], [True, v[0]]])",
        "tt.tensor([[1, 2], [a]])", "a.shape, a.stride(), a.dtype, a.device",
    ],
    "batch": ["tt.uncollate({'x': a, 'y': [i]})", "tt.unpack(a, [0, 1, n])", "deque.popleft(0)", "deque.popleft(9)"],
}
SPOILERS = [
    lambda tensor: None,
    lambda tensor: tensor.new_full((3, 5), 99),
    lambda tensor: tt.frombuffer(raw_bytes(tensor), dtype=tensor.dtype) if tensor.numel() else tensor,  # read-only
]
SHARED = [None, True, False, NotImplemented, (), tt.Tensor, tt.UntypedStorage, tt.float32, tt.int64, tt.half, tt.bool]
LEAST_REPEATS = 40  # so a leak in any one call outweighs the tolerance
TOLERANCE = {"blocks": 20, "heap bytes": 600, "tensor bytes": 0, "shared references": 20, "operand references": 0}


class MallocInfo(ctypes.Structure):
    _fields_ = [("counts", ctypes.c_size_t * 10)]


libc = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


def heap_bytes():
    if hasattr(libc, "__sanitizer_get_current_allocated_bytes"):
        return libc["__sanitizer_get_current_allocated_bytes"]()
    if not hasattr(libc, "mallinfo2"):
        return 0
    libc.mallinfo2.restype = MallocInfo
    counts = libc.mallinfo2().counts
    return counts[4] + counts[7]  # in mappings of their own, and in the arenas


def variants(call):
    """The call as it is, and with each of its tensors spoilt in each way."""
    yield Operands(4, call)
    for name in Operands(4, call).names:
        for spoil in SPOILERS:
            operands = Operands(4, call)
            if isinstance(operands[name], tt.Tensor):
                operands[name] = spoil(operands[name])
                yield operands


def repeat(runs, times):
    """Returns how many calls failed."""
    failures = 0
    for run in runs:
        for _ in range(times):
            try:
                run()
            except (RuntimeError, TypeError, ValueError, IndexError, AttributeError, BufferError):
                failures += 1
    return failures


def measure(everything):
    gc.collect()
    tt.empty_cache()
    # The cache of types keeps names alive, and None in its empty entries.
    sys._clear_internal_caches() if sys.version_info >= (3, 13) else sys._clear_type_cache()
    tensors = [tensor for operands in everything for tensor in operands.tensors()]
    held = [*tensors, *(tensor.untyped_storage() for tensor in tensors)]
    held += [operands[name] for operands in everything for name in operands.names if operands[name] is not None]
    return {
        "operand references": sum(map(sys.getrefcount, held)), "shared references": sum(map(sys.getrefcount, SHARED)),
        "tensor bytes": tt.memory_stats()["active_bytes"], "blocks": sys.getallocatedblocks(),
        "heap bytes": heap_bytes(),
    }


def growth(everything, times):
    """A cache fills up once, while a leak shows in every round. A count of references must not fall, either."""
    runs = [operands.run for operands in everything]
    repeat(runs, min(times, 10))
    for _ in range(4):
        before = measure(everything)
        failures = repeat(runs, times)
        changes = {name: amount - before[name] for name, amount in measure(everything).items()}
        faults = {
            name: change for name, change in changes.items()
            if (abs(change) if "references" in name else change) > TOLERANCE[name]
        }
        if not faults:
            break
    return len(runs) * times, failures, faults


def main(thorough, families):
    warnings.simplefilter("ignore")
    gc.freeze()
    for family in families or READING | WRITING | LIGHT:
        large = READING.get(family, []) + WRITING.get(family, [])
        # A save waits for the disk, so the long form repeats it only with the large calls.
        calls = [call for call in large + LIGHT.get(family, []) if not (thorough and "saved" in call)]
        everything = [operands for call in calls for operands in variants(call)]
        times = -(-1_000_000 // len(everything)) if thorough else LEAST_REPEATS
        print(family, *growth(everything, times), sep=";", flush=True)
        if large:  # without the GIL, a call takes references of its own
            print(f"large {family}", *growth([Operands(448, call) for call in large], 40 if thorough else 2), sep=";")


if __name__ == "__main__":
    main("thorough" in sys.argv, [word for word in sys.argv[1:] if word != "thorough"])
