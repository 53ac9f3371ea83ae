"""Every family under a limit on the address space, which rises until the call succeeds."""

import sys

import pytest
from calls import READING, WRITING, listed
from file_checks import STORED
from support import EMULATED, SANITIZED, output_of

pytestmark = pytest.mark.skipif(
    EMULATED or SANITIZED or sys.platform != "linux",
    reason="needs Linux's RLIMIT_AS, which QEMU ignores, and ASan reserves terabytes of addresses",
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


DECOMPOSITIONS = [
    "tt.linalg.inv(x)", "tt.linalg.svd(z)", "tt.linalg.svd(x[:, :40])", "z @ z", "tt.linalg.eigh(x)", "x.det()",
    "tt.linalg.qr(x)", "tt.linalg.cholesky(x)", "tt.linalg.solve(x, x)", "tt.linalg.pinv(x)", "x.norm('nuc')",
    "tt.linalg.eigvals(x)", "tt.linalg.matrix_norm(x, 2)", "tt.linalg.lu_factor(x)", "tt.linalg.matrix_exp(x / 300)",
]
RISING = """
    x = tt.eye(300) + 1
    z = x.to(tt.complex64)
    for megabytes in range(2, 8000, {step}):
        try:
            with room_for(megabytes << 20):
                {call}
            break
        except MemoryError:
            pass
        except SystemError as error:  # how Python 3.11 reports that it has no room for a Python function's frame
            assert str(error) == "error return without exception set" or str(error).startswith("<function ")
    print(megabytes < 7000)
"""


@pytest.mark.parametrize("call", DECOMPOSITIONS)
def test_openblas_does_not_end_the_process(call):
    assert output_of(CAPPED + RISING.format(call=call, step=1), OPENBLAS_NUM_THREADS="2") == "True"


@pytest.mark.parametrize("call", [
    "x.numpy()", "x.__array__()", "tt.rand(1)", "tt.fft.fft(x, 37)", "tt.special.zeta(x[0], 2)",
    "tt.testing.assert_close(x, x)", "x.__array_namespace__().asarray(1)", "tt.utils.data.DataLoader",
    f"tt.load({str(STORED / 'tensor.npy')!r})",
])
def test_nor_does_loading_it(call):
    assert output_of(CAPPED + RISING.format(call=call, step=4), OPENBLAS_NUM_THREADS="2") == "True"


def test_nor_do_calls_from_several_threads():
    assert output_of(CAPPED + """
    from concurrent.futures import ThreadPoolExecutor

    x = tt.eye(200) + 1
    with ThreadPoolExecutor(4) as executor:
        list(executor.map(lambda _: (__import__("time").sleep(0.1), x.numpy().copy()), range(4)))
        with room_for(80 << 20):
            print(len(list(executor.map(tt.linalg.inv, [x] * 40))))
    """, OPENBLAS_NUM_THREADS="2") == "40"


def test_the_cache_gives_way_before_a_call_fails():
    assert output_of(CAPPED + """
    tt.set_cache_limit(1 << 30)
    tt.empty(1 << 26, dtype=tt.uint8)
    with room_for(1 << 20):
        print(tt.memory_stats()["cached_bytes"], len(tt.empty(1 << 25, dtype=tt.uint8)))
    """).split() == [str(1 << 26), str(1 << 25)]


@pytest.mark.parametrize("call", ["x.tolist()", "bytes(x.expand(8, -1))", "tt.fft.fft(x)", "tt.randperm(1 << 22)"])
def test_the_cache_gives_way_when_another_allocator_fails(call):
    assert output_of(CAPPED + f"""
    tt.set_num_threads(1)
    x = tt.ones(4)
    tt.fft.fft(x), tt.rand(1)
    x = tt.ones(1 << 19)
    tt.set_cache_limit(1 << 30)
    tt.empty(1 << 28, dtype=tt.uint8)
    with room_for(1 << 20):
        print(len({call}) > 0)
    """) == "True"


def test_under_a_cap_the_cache_leaves_room_for_the_rest_of_the_program():
    assert output_of(CAPPED + """
    tt.set_cache_limit(1 << 30)
    with room_for(300 << 20):
        tt.empty(200 << 20, dtype=tt.uint8)
        print(len(bytearray(200 << 20)) >> 20)
        blocks = [tt.empty(1 << 20, dtype=tt.uint8) for _ in range(200)]
        blocks.clear()
        print(tt.memory_stats()["cached_bytes"] <= resource.getrlimit(resource.RLIMIT_AS)[0] / 16)
    """).split() == ["200", "True"]


def test_cached_blocks_do_not_keep_the_freed_heap_resident():
    assert int(output_of("""
        import resource
        import tinytensor as tt

        def resident():
            with open("/proc/self/statm") as pages:
                return int(pages.read().split()[1]) * resource.getpagesize()

        before = resident()
        tensors = [tt.ones(25_000) for _ in range(6000)]
        del tensors
        print(resident() - before - tt.memory_stats()["cached_bytes"] >> 20)
    """)) < 48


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
