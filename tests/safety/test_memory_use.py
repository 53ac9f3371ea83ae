"""Leaks, and the memory that many small tensors take."""

import sys
import tracemalloc

import pytest
from support import FREE_THREADED, SANITIZED, THOROUGH, output_of, python

import tinytensor as tt

USES_MALLOC = SANITIZED and not FREE_THREADED  # for Python's own objects


def test_no_family_leaks(capsys):
    finished = python(
        "-m", "safety.leak_meter", *["thorough"] * THOROUGH, timeout=None if THOROUGH else 900,
        GLIBC_TUNABLES="glibc.malloc.tcache_count=0",  # blocks in that cache count as in use
    )
    assert (finished.returncode, finished.stderr) == (0, "")
    rows = [line.split(";") for line in finished.stdout.splitlines()]
    assert len(rows) > 20 and [row for row in rows if row[3] != "{}"] == []
    assert all(0 < int(failures) < int(calls) for family, calls, failures, _ in rows if "large" not in family)
    if THOROUGH:
        with capsys.disabled():
            for family, calls, failures, _ in rows:
                print(f"{family}: {int(calls):,} calls, {int(failures):,} of them failing")


@pytest.mark.skipif(sys.platform != "linux", reason="asks glibc about its heap")
def test_the_meter_sees_each_kind_of_leak():
    leaks = {
        "kept.append(tt.ones(1))": "tensor bytes", "kept.append(object())": "heap bytes" if USES_MALLOC else "blocks",
        "kept.append(a.untyped_storage())": "operand references", "libc.malloc(16)": "heap bytes",
    }
    if not FREE_THREADED:  # there a dtype is immortal
        leaks["kept.append(a.dtype)"] = "shared references"
    found = output_of(f"""
        from safety.leak_meter import LEAST_REPEATS, Operands, gc, growth, libc

        gc.freeze()
        for leak in {list(leaks)}:
            operands = Operands(4, leak)
            operands.update(kept=[], libc=libc)
            print(growth([operands], LEAST_REPEATS))
    """)
    assert all(sign in line for sign, line in zip(leaks.values(), found.splitlines(), strict=True))


@pytest.mark.skipif(SANITIZED or sys.platform != "linux", reason="reads Linux's count of pages, which ASan inflates")
@pytest.mark.parametrize("dtype", ["float32", "int64"])
def test_a_tensor_of_four_elements_takes_at_most_512_bytes(dtype, capsys):
    each = float(output_of(f"""
        import mmap
        import tinytensor as tt

        def resident():
            with open("/proc/self/statm") as pages:
                return int(pages.read().split()[1]) * mmap.PAGESIZE

        tensors, before = [None] * 1_000_000, resident()
        for i in range(len(tensors)):
            tensors[i] = tt.ones(4, dtype=tt.{dtype})
        print((resident() - before) / len(tensors))
    """))
    if THOROUGH:
        with capsys.disabled():
            print(f"\n{dtype}: {each:.0f} bytes each")
    assert 16 < each <= 512 + 16 * FREE_THREADED  # there a storage has a longer header


@pytest.mark.parametrize(("join", "dim", "step", "words"), [(tt.cat, 0, 1, 7), (tt.stack, 1, 1, 7), (tt.cat, 0, 2, 8)])
def test_a_join_of_a_million_needs_only_a_few_words_for_each(join, dim, step, words):
    parts = list(tt.arange(4000.0).view(-1, 4)[:, ::step]) * 1000
    join(parts[:50_000], dim)  # whatever it imports
    words += FREE_THREADED  # for a copy of the list
    allocations = tt.memory_stats()["allocations"]
    tracemalloc.start()  # it sees all but the data of large tensors, and those are counted
    try:
        result = join(parts, dim)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert tt.memory_stats()["allocations"] == allocations + 1 and peak <= 8 * words * len(parts) + 10_000
    assert result.numel() == 4_000_000 // step and result.view(-1)[-1] == 4000 - step
