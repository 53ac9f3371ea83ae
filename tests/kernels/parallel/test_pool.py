import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from support import assert_same, noise, output_of, threads_after_fork

import tinytensor as tt

COUNT = "import tinytensor as tt; print(tt.get_num_threads())"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="counts threads and CPUs as Linux does")


@pytest.mark.parametrize(("setting", "count"), [("3", 3), ("5,2", 5), ("9999", 256)])
def test_the_count_follows_omp_num_threads(setting, count):
    assert output_of(COUNT, OMP_NUM_THREADS=setting) == str(count)


@linux_only
@pytest.mark.parametrize("setting", ["", "0", "many"])
def test_otherwise_the_count_follows_affinity(setting):
    one_cpu = f"import os; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}]); "
    assert output_of(one_cpu + COUNT, OMP_NUM_THREADS=setting) == "1"


@pytest.mark.parametrize("count", [0, -1, 1.5, None])
def test_a_bad_count_changes_nothing(count, threads):
    with pytest.raises(RuntimeError, match="positive"):
        tt.set_num_threads(count)
    assert tt.get_num_threads() == threads


@linux_only
@threads_after_fork
def test_workers_start_on_first_need_and_again_after_a_fork():
    assert output_of("""
        import os, warnings
        import tinytensor as tt

        def work(size):
            right = bytes(tt.cat([tt.ones(size, dtype=tt.uint8)] * 2)) == bytes([1]) * 2 * size
            print(right, len(os.listdir("/proc/self/task")), flush=True)

        work(100)
        work(1 << 20)
        warnings.simplefilter("ignore", DeprecationWarning)  # Python warns of any fork beside threads
        if os.fork() == 0:
            work(100)
            work(1 << 20)
        else:
            assert os.wait()[1] == 0
    """, OMP_NUM_THREADS="4").splitlines() == ["True 1", "True 4"] * 2


def test_python_threads_share_the_pool(threads):
    def work(seed):
        array = noise((300, 400), seed=seed)
        for _ in range(20):
            assert_same(tt.cat([array.T, array.T]), np.concatenate([array.T, array.T]))

    with ThreadPoolExecutor(4) as executor:
        list(executor.map(work, range(4)))


def test_an_input_may_be_rebound_while_it_is_read(threads):
    shared = tt.ones(1 << 18)

    def read():
        for _ in range(100):
            assert (tt.cat([shared, shared]).numpy() == 1).all() and (shared.double().numpy() == 1).all()

    with ThreadPoolExecutor(1) as executor:
        reading = executor.submit(read)
        while not reading.done():
            with suppress(RuntimeError):  # refused while a kernel uses the storage
                shared.untyped_storage().resize_(1 << 22)
            shared.set_(tt.ones(1 << 18))
        reading.result()


@pytest.mark.parametrize("count", [1, 4])
def test_every_thread_flushes_subnormals_just_when_the_caller_does(count):
    assert output_of("""
        import tinytensor as tt
        tiny, halves = tt.full((1 << 21,), 1e-38), tt.arange(1024, dtype=tt.int16).view(tt.float16)
        def kept():
            return {int((tiny / 64).view(tt.int32).count_nonzero()) for _ in range(20)}
        print(tt.set_flush_denormal(True), kept(), halves.float().half().equal(halves),
              int(halves.float().count_nonzero()))
        print(tt.set_flush_denormal(False), kept())
    """, OMP_NUM_THREADS=str(count)) == "True {0} True 1023\nTrue {2097152}"
