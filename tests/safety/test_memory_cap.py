"""Every family under a limit on the address space, which rises until the call succeeds."""

import sys

import pytest
from calls import READING, WRITING, listed
from support import SANITIZED, output_of

pytestmark = pytest.mark.skipif(
    SANITIZED or sys.platform != "linux", reason="needs Linux's RLIMIT_AS, and ASan reserves terabytes of addresses"
)

CAPPED = """
    import gc, resource, warnings
    from contextlib import contextmanager
    import tinytensor as tt

    tt.set_cache_limit(0)

    @contextmanager
    def room_for(nbytes):
        before = resource.getrlimit(resource.RLIMIT_AS)
        with open("/proc/self/statm") as pages:
            used = int(pages.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + nbytes, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_AS, before)
"""
# Large blocks are mapped one by one, so that freed ones leave no room behind.
EXACT_MALLOC = {"MALLOC_MMAP_THRESHOLD_": "65536", "MALLOC_TOP_PAD_": "0", "OPENBLAS_NUM_THREADS": "1"}


def test_a_call_that_runs_out_of_memory_changes_nothing():
    *faults, failed = output_of(CAPPED + """
    from safety.calls import READING, WRITING, Operands, contents, listed

    warnings.simplefilter("ignore")
    gc.freeze()
    failed = set()
    for call in listed(READING, WRITING):
        operands = Operands(256, call)
        expected = contents(operands.run())  # it also imports what it needs, and NumPy's BLAS takes its buffers
        operands.renew()
        gc.collect()
        before, active = contents(operands.tensors()), tt.memory_stats()["active_bytes"]
        for room in range(1 << 15, 1 << 26, 1 << 17):
            try:
                with room_for(room):
                    result = operands.run()
                break
            except MemoryError:
                failed.add(call)
            if contents(operands.tensors()) != before:
                print("changed:", call)
                break
            if not all(tensor.untyped_storage().resizable() for tensor in operands.tensors()):
                print("pinned:", call)
            if call in listed(READING) and tt.memory_stats()["active_bytes"] != active:
                print("leaked:", call)
        if call in listed(READING) and contents(result) != expected:
            print("wrong:", call)
        result = None
    print(*failed, sep=";")
    """, **EXACT_MALLOC).splitlines()
    assert not faults, "\n".join(faults)
    for family in READING | WRITING:
        assert set(failed.split(";")) & {*READING.get(family, []), *WRITING.get(family, [])}, family
    assert len(failed.split(";")) > len(listed(READING, WRITING)) / 2


def test_the_cache_gives_way_before_a_call_fails():
    assert output_of(CAPPED + """
    tt.set_cache_limit(1 << 30)
    tt.empty(1 << 26, dtype=tt.uint8)
    with room_for(1 << 20):
        print(tt.memory_stats()["cached_bytes"], len(tt.empty(1 << 25, dtype=tt.uint8)))
    """).split() == [str(1 << 26), str(1 << 25)]


def test_work_goes_on_when_no_thread_can_start():
    assert output_of(CAPPED + """
    import os

    tt.set_num_threads(1)
    x = tt.ones(1 << 20)
    tt.set_num_threads(4)
    with room_for(1 << 15):  # less than any thread's stack
        total = x.add_(1).sum().item()
    print(total == 2 << 20, len(os.listdir("/proc/self/task")))
    print(x.sum().item() == total, len(os.listdir("/proc/self/task")))
    """).splitlines() == ["True 1", "True 4"]
