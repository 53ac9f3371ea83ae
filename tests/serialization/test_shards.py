"""Sharded checkpoints."""

import io
import json
from collections import OrderedDict

import numpy as np
import pytest
from file_checks import refused
from support import WINDOWS

import tinytensor as tt


@pytest.fixture
def index(tmp_path):
    (tmp_path / "model").mkdir()
    return tmp_path / "model" / "model.index.json"


def write(index, weight_map, encoding="utf-8"):
    index.write_text(json.dumps({"metadata": {"total_size": 0}, "weight_map": weight_map}, indent=2), encoding)


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("suffix", ["safetensors", "bin"])
def test_the_shards_are_merged_in_the_order_of_the_index(index, suffix, encoding, mmap):
    one, two = f"1.{suffix}", f"2.{suffix}"
    tt.save({"a": tt.tensor(1), "c": tt.tensor(3), "unlisted": tt.tensor(4)}, index.with_name(one))
    tt.save({"b": tt.tensor(2), "a": tt.tensor(1)}, index.parent.with_name("blob." + suffix))
    if WINDOWS:  # where a link takes a privilege
        index.parent.with_name("blob." + suffix).rename(index.with_name(two))
    else:
        index.with_name(two).symlink_to(f"../blob.{suffix}")  # as in a download cache
    write(index, {"a": one, "b": two, "c": one}, encoding)
    with open(index, "rb") as file:
        for loaded in tt.load(index, mmap=mmap), tt.load(file, mmap=mmap):
            assert list(loaded.items()) == [("a", 1), ("b", 2), ("c", 3), ("unlisted", 4)]


def test_text_is_kept(index):
    np.savez(index.with_name("1.npz"), a=np.ones(1), names=np.array(["x"]))
    write(index, {"a": "1.npz", "names": "1.npz"})
    assert tt.load(index)["names"].tolist() == ["x"]


@pytest.mark.parametrize("key", ["a", "unlisted"])
@pytest.mark.parametrize("other", [tt.tensor(2), tt.tensor([1]), tt.tensor(1).view(tt.float64), "text"], ids=repr)
def test_a_key_with_two_values_is_refused(index, key, other):
    tt.save(dict.fromkeys(["a", "unlisted"], tt.tensor(1)), index.with_name("1.bin"))
    tt.save({"b": tt.tensor(1), key: other}, index.with_name("2.bin"))
    write(index, {"a": "1.bin", "b": "2.bin"})
    refused(index, f"'2.bin' has another '{key}'")


def test_the_shards_metadata_is_merged(index):
    for key in "ab":
        shard = OrderedDict({key: tt.ones(1)})
        shard.metadata, shard._metadata = {"format": "pt", "part": key}, {key: {"version": 2}}
        tt.save(shard, index.with_name(f"{key}.safetensors"))
    write(index, {"a": "a.safetensors", "b": "b.safetensors"})
    assert vars(tt.load(index)) == {
        "metadata": {"format": "pt", "part": "a", "b.safetensors/part": "b"},
        "_metadata": {"a": {"version": 2}, "b": {"version": 2}},
    }


def test_a_shard_with_several_spellings_loads_once(index):
    tt.save(dict.fromkeys("ab", tt.ones(1)), index.with_name("1.bin"))
    write(index, {"a": "1.bin", "b": ".//1.bin"})
    loaded = tt.load(index)
    assert loaded["a"] is loaded["b"]


def test_bad_indexes(index):
    outside = index.parent.with_name("outside.bin")
    for path in outside, index.with_name("1.bin"):
        tt.save({"a": tt.ones(1)}, path)
    tt.save(tt.ones(1), index.with_name("lone.bin"))
    for weight_map, cause in (
        ({"a": "../outside.bin"}, "outside its folder"), ({"a": str(outside)}, "outside its folder"),
        ({"a": "..\\outside.bin"}, "outside its folder"), ({"a": "C:1.bin"}, "outside its folder"),
        ({"b": "1.bin"}, "'1.bin' lacks 'b'"), ({"a": "lone.bin"}, "not a dict"), ({"a": index.name}, "none of"),
        ({"a": 1}, "weight_map"), ([], "weight_map"),
    ):
        write(index, weight_map)
        refused(index, cause)
    write(index, {"a": "1.bin", "b": "2.bin"})
    with pytest.raises(FileNotFoundError, match=r"2\.bin"):
        tt.load(index)
    with pytest.raises(ValueError, match="no path"):
        tt.load(io.BytesIO(index.read_bytes()))
    index.write_bytes(index.read_bytes()[:-1])
    refused(index, "truncated")
