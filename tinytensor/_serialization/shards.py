"""A sharded checkpoint: a JSON index whose `weight_map` tells, for each tensor, which file beside it holds that."""

import errno
import os
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.flat import parse_json, row_major_bytes, with_attributes
from tinytensor._serialization.reading import Source
from tinytensor._tensor import Tensor

LONGEST_INDEX = 100_000_000


def read_index(source: Source, load_shard: Callable[[str], Any]) -> dict[str, Any]:
    """All that the shards hold, in the order of the index. What that does not list comes last."""
    weight_map = read_weight_map(source)
    if source.name is None:
        raise LoadError("it is the index of a sharded checkpoint, and has no path by which to find the shards")
    paths = {shard: shard_path(source.name, shard) for shard in dict.fromkeys(weight_map.values())}
    shards = {shard: load_shard(path) for shard, path in paths.items()}
    for shard, contents in shards.items():
        if not isinstance(contents, dict):
            raise LoadError(f"its shard {shard!r} holds a {type(contents).__name__}, not a dict")
    found: dict[str, Any] = {}
    for key, shard in weight_map.items():
        if key not in shards[shard]:
            raise LoadError(f"its shard {shard!r} lacks {key!r}")
        found[key] = shards[shard][key]
    for shard, contents in shards.items():
        for key, value in contents.items():
            if not is_same(found.setdefault(key, value), value):
                raise LoadError(f"its shard {shard!r} has another {key!r} than a second one; load them one by one")
    return with_attributes(found, merged_attributes(shards))


def is_same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if not isinstance(first, Tensor) or not isinstance(second, Tensor):
        return False
    if first.dtype != second.dtype or first.shape != second.shape or vars(first) != vars(second):
        return False
    if first.is_meta or second.is_meta:
        return first.is_meta and second.is_meta
    if first.nbytes > len(first.untyped_storage()):  # a small file can hold a huge expanded one
        return False
    return row_major_bytes(first) == row_major_bytes(second)


def merged_attributes(shards: dict[str, Any]) -> dict[str, Any]:
    """Such as the metadata. Where a shard disagrees with an earlier one, its name goes before the key."""
    merged: dict[str, Any] = {}
    for shard, contents in shards.items():
        for name, entries in getattr(contents, "__dict__", {}).items():
            if not isinstance(entries, dict):
                raise LoadError(f"the attribute {name!r} of its shard {shard!r} is no dict, and cannot be merged")
            for key, value in entries.items():
                if merged.setdefault(name, {}).setdefault(key, value) != value:
                    merged[name][f"{shard}/{key}"] = value
    return merged


def read_weight_map(source: Source) -> dict[str, str]:
    if source.size > LONGEST_INDEX:
        raise LoadError("it looks like JSON, but is too long for the index of a sharded checkpoint")
    try:
        index = parse_json(source.file.read())  # given bytes, it honours a byte order mark
    except ValueError as error:
        raise LoadError(f"it is truncated or damaged JSON ({error})") from None
    match index:
        case {"weight_map": dict(weight_map)} if all(isinstance(shard, str) for shard in weight_map.values()):
            return {key: os.path.normpath(shard) for key, shard in weight_map.items()}  # or one could load many times
    raise LoadError("it is JSON without a 'weight_map' of file names, and so no index of a sharded checkpoint")


def shard_path(index: str, shard: str) -> str:
    """Links are followed wherever they lead, because a download cache consists of them."""
    name = PureWindowsPath(shard)  # it knows both separators, and drives, so an index means the same everywhere
    if name.anchor or os.pardir in name.parts:
        raise LoadError(f"its shard {shard!r} lies outside its folder")
    path = os.path.join(os.path.dirname(index), shard)
    if not os.path.isfile(path):
        raise FileNotFoundError(errno.ENOENT, f"load: {index!r}: a shard is missing", path)
    return path
