"""Every public operation is compared with PyTorch in some table, or else tested by a file that is named here."""

import re
from pathlib import Path
from runpy import run_path

import pytest

import tinytensor as tt

TESTS = Path(__file__).parents[1]
ELSEWHERE = {
    "core/test_allocator.py": "empty_cache memory_stats set_cache_limit",
    "core/test_objects.py": "sizes",
    "serialization/test_files.py": "load save",
    "kernels/test_pool.py": "get_num_threads",
    "ops/test_collate.py": "collate uncollate",
    "ops/test_deque.py": "TensorDeque",
    "ops/test_feed.py": "feed",
    "ops/test_ragged.py": "pack pad_stack unpack",
    "oracle/test_with_pytorch.py": "memory_format set_printoptions",
    "test_array_api.py": "to_device",
}


def words_of(entry):
    if hasattr(entry, "text"):
        return re.findall(r"\.(\w+)", entry.text)
    names = [name.rpartition(".")[2] for name in entry.names.split()]
    in_place = [f"{name}_" for name in names if "in-place" in entry.forms]
    return names + in_place + re.findall(r"\.(\w+)", " ".join(entry.calls))


def public_operations():
    for owner in (tt, tt.Tensor, tt.linalg, tt.fft, tt.nn.functional):
        for name in getattr(owner, "__all__", dir(owner)):
            if not name.startswith("_") and callable(getattr(owner, name)):
                yield name


def test_every_operation_is_in_a_table_or_listed():
    tables = [run_path(str(path))["TABLE"] for path in TESTS.glob("oracle/tables/*.py")]
    tabled = {word for table in tables for entry in table for word in words_of(entry)}
    assert sorted(set(public_operations()) - tabled - set(" ".join(ELSEWHERE.values()).split())) == []


@pytest.mark.parametrize("path", ELSEWHERE)
def test_a_listed_file_uses_its_operations(path):
    assert set(ELSEWHERE[path].split()) <= set(re.findall(r"\w+", (TESTS / path).read_text()))
