"""A sharded checkpoint: a JSON index whose `weight_map` tells, for each tensor, which file beside it holds that."""

import errno
import json
import os
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from tinytensor._serialization.reading import LoadError, Source

LONGEST_INDEX = 100_000_000


def read_index(source: Source, load_shard: Callable[[str], tuple[Any, dict[str, str]]]) -> dict[str, Any]:
    """All that the shards hold, in the order of the index. `load_shard` also tells what it left out."""
    weight_map = read_weight_map(source)
    if source.name is None:
        raise LoadError("it is the index of a sharded checkpoint, and has no path by which to find the shards")
    paths = {shard: shard_path(source.name, shard) for shard in dict.fromkeys(weight_map.values())}
    found: dict[str, Any] = {}
    for shard, path in paths.items():
        tensors, left_out = load_shard(path)
        if not isinstance(tensors, dict):
            raise LoadError(f"its shard {shard!r} holds a {type(tensors).__name__}, not a dict")
        found |= {key: value for key, value in tensors.items() if weight_map.get(key, shard) == shard}
        source.left_out |= left_out
    for key, shard in weight_map.items():
        if key not in found and repr(key) not in source.left_out:
            raise LoadError(f"its shard {shard!r} lacks {key!r}")
    return {key: found[key] for key in weight_map if key in found} | found


def read_weight_map(source: Source) -> dict[str, str]:
    if source.size > LONGEST_INDEX:
        raise LoadError("it looks like JSON, but is too long for the index of a sharded checkpoint")
    try:
        index = json.loads(source.file.read())  # given bytes, it honours a byte order mark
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
