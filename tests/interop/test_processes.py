import gzip
import multiprocessing
import pickle
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.shared_memory import SharedMemory

import pytest
from support import THREADED_BYTES, WINDOWS, forks_pytest, output_of, posix_only, raw_bytes, threads_after_fork

import tinytensor as tt

# Python warns of any fork beside threads. The pool's are the point here: it starts afresh in the child.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(params=[pytest.param("fork", marks=[posix_only, threads_after_fork, forks_pytest]), "spawn"])
def pool(request, threads):
    tt.ones(THREADED_BYTES).clone()
    if not WINDOWS:  # a forked worker would start its own, which reports our shared memory as leaked
        resource_tracker.ensure_running()
    with multiprocessing.get_context(request.param).Pool(1) as pool:
        yield pool


def fill_row(name, row):
    memory = SharedMemory(name)
    tt.frombuffer(memory.buf, dtype=tt.int32, count=6).view(2, 3)[row] = 7
    memory.close()


def test_tensors_go_to_a_worker_and_back(pool):
    parts = [tt.arange(THREADED_BYTES).view(-1, 2).t(), tt.ones(2, 3).bfloat16()]
    joined = pool.apply_async(tt.cat, (parts, 1)).get(60)
    assert joined.dtype is tt.bfloat16 and tt.equal(joined, tt.cat(parts, 1))


@pytest.mark.parametrize("protocol", range(2, 6))
@pytest.mark.parametrize("dump", [pickle.dump, pickle._dump], ids=["compiled", "pure"])
def test_a_large_tensor_pickles_to_any_file(protocol, dump, tmp_path):
    base = tt.arange(300_000)
    tensors = [base, base.view(500, -1).t(), base[::2], base.bfloat16(), tt.frombuffer(raw_bytes(base), dtype=tt.int64)]
    for opener in (open, partial(open, buffering=0), partial(gzip.open, compresslevel=0)):
        with opener(tmp_path / "pickle", "wb") as file:
            dump(tensors, file, protocol)
        with opener(tmp_path / "pickle", "rb") as file:
            loaded = pickle.load(file)
        assert all(tt.equal(*pair) for pair in zip(loaded, tensors, strict=True))


@posix_only
@pytest.mark.parametrize(("start", "distinct"), [
    ("", 3), ("tt.rand(1)", 3), ("tt.manual_seed(1).seed()", 3), ("tt.manual_seed(1)", 1),
    ("tt.manual_seed(1); tt.rand(1)", 1), ("tt.manual_seed(1).set_state(tt.Generator().get_state())", 1),
])
def test_forked_children_draw_alike_only_after_a_seed(start, distinct):
    draws = output_of(f"""
        import os, warnings
        import tinytensor as tt

        warnings.simplefilter("ignore", DeprecationWarning)
        {start}
        for _ in range(2):
            if os.fork() == 0:
                print(tt.randint(2**60, ()).item(), flush=True)
                os._exit(0)
            os.wait()
        print(tt.randint(2**60, ()).item())
    """).split()
    assert (len(draws), len(set(draws))) == (3, distinct)


def test_a_worker_writes_to_shared_memory(pool):
    memory = SharedMemory(create=True, size=24)
    try:
        tensor = tt.frombuffer(memory.buf, dtype=tt.int32, count=6).view(2, 3)
        pool.apply_async(fill_row, (memory.name, 1)).get(60)
        with pytest.raises(BufferError):
            memory.close()  # it would unmap the tensor's data
        assert tensor.tolist() == [[0, 0, 0], [7, 7, 7]]
        del tensor
        memory.close()
    finally:
        memory.unlink()
