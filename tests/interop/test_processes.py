import multiprocessing
from multiprocessing import resource_tracker
from multiprocessing.shared_memory import SharedMemory

import pytest
from support import THREADED_BYTES

import tinytensor as tt

# Python warns of any fork beside threads. The pool's are the point here: it starts afresh in the child.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(params=["fork", "spawn"])
def pool(request, threads):
    tt.ones(THREADED_BYTES).clone()
    resource_tracker.ensure_running()  # or a forked worker starts its own, which reports our shared memory as leaked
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
