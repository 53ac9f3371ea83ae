import pytest
from support import allocations, output_of

import tinytensor as tt

MEGABYTE = 1 << 20
CHANGES_IN_STATS = """
    import tinytensor as tt
    tensor = tt.empty(130_000, dtype=tt.uint8)
    print(tt.memory_stats()["active_bytes"], tensor.data_ptr() % 64)
    del tensor
    print(tt.memory_stats()["active_bytes"], tt.memory_stats()["cached_bytes"])
"""


@pytest.mark.parametrize("nbytes", [1, 16, 17, 128, 129, 5000, 2 * MEGABYTE - 1, 2 * MEGABYTE, 5 * MEGABYTE + 1])
def test_a_block_is_aligned_counted_and_zeroed_when_asked(nbytes):
    before = tt.memory_stats()
    tensor = tt.ones(nbytes, dtype=tt.uint8)
    assert tensor.data_ptr() % 64 == 0
    assert allocations() == before["allocations"] + 1
    assert nbytes <= tt.memory_stats()["active_bytes"] - before["active_bytes"] <= nbytes * 1.25 + 16
    del tensor
    assert tt.memory_stats()["active_bytes"] == before["active_bytes"]
    assert bytes(tt.zeros(nbytes, dtype=tt.uint8)) == bytes(nbytes)


def test_a_huge_block_is_cached_and_comes_back_as_zeros():
    assert output_of("""
        import tinytensor as tt

        block = tt.empty(10 << 20)
        block[[0, -1]], address = 1, block.data_ptr()
        del block
        block = tt.zeros(10 << 20)
        print(block.data_ptr() == address, block[[0, -1]].tolist(), end=" ")
        del block
        tt.empty_cache()
        print(tt.memory_stats()["cached_bytes"])
    """, TINYTENSOR_NO_REUSE="0").strip() == "True [0.0, 0.0] 0"


def test_an_empty_tensor_has_no_block():
    before = allocations()
    assert tt.zeros(3, 0).data_ptr() == 0
    assert allocations() == before


@pytest.mark.parametrize(("setting", "lines"), [("0", ["131072 0", "0 131072"]), ("1", ["130000 0", "0 0"])])
def test_reuse_can_be_turned_off(setting, lines):
    assert output_of(CHANGES_IN_STATS, TINYTENSOR_NO_REUSE=setting).splitlines() == lines


def test_the_cache_is_reused_bounded_and_emptied():
    assert output_of("""
        import tinytensor as tt

        def show():
            print(tt.memory_stats()["cached_bytes"] >> 20, end=" ")

        blocks = [tt.empty(1 << 20) for _ in range(5)]
        del blocks
        show()
        kept = tt.empty(1 << 20)
        show()
        tt.set_cache_limit(9 << 20)
        show()
        del kept
        tt.empty(1 << 22)
        show()
        tt.empty_cache()
        show()
    """, TINYTENSOR_NO_REUSE="0") == "20 16 8 8 0"


@pytest.mark.parametrize(("limit", "error"), [(-1, ValueError), (1.5, TypeError)])
def test_a_bad_limit_changes_nothing(limit, error):
    before = tt.memory_stats()["cache_limit"]
    with pytest.raises(error):
        tt.set_cache_limit(limit)
    assert tt.memory_stats()["cache_limit"] == before


@pytest.mark.parametrize("nbytes", [1 << 58, (1 << 63) - 1])
def test_an_allocation_that_cannot_be_had(nbytes):
    huge, tensor = tt.zeros(1, dtype=tt.uint8).expand(nbytes), tt.ones(2, dtype=tt.uint8)
    before = tt.memory_stats()["active_bytes"]
    for action in (
        lambda: tt.zeros(nbytes, dtype=tt.uint8), lambda: tt.UntypedStorage(nbytes), lambda: tensor.resize_(nbytes),
        huge.clone, huge.tolist, huge.unbind, lambda: tt.cat([huge]), lambda: tt.feed(huge, out=tensor),
    ):
        with pytest.raises(MemoryError):
            action()
    assert tensor.tolist() == [1, 1]
    assert tt.memory_stats()["active_bytes"] == before
