"""Reads a `.pt2` file: a zip archive of a program's JSON, and of its weights as raw bytes."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from tinytensor import Tensor, UntypedStorage
from tinytensor._graph.pt2.nodes import numbered, sizes_in
from tinytensor._serialization.archives import Archive
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.reading import Source, elements
from tinytensor.nn import Parameter

MOST_JSON_BYTES = 256 << 20


class Package:
    def __init__(self, source: Source) -> None:
        self.archive = Archive(source)
        self.folder = self.archive.folder_of("archive_format")
        if self.folder is None:
            is_old = "serialized_exported_program.json" in self.archive.members
            raise LoadError("PyTorch 2.7 or an earlier one wrote it; export it again" if is_old else
                            "it is not a file that torch.export.save wrote")
        for name, wanted in {"archive_format": b"pt2", "archive_version": b"0", "byteorder": b"little"}.items():
            if self.has(name) and (found := self.read(name)) != wanted:
                raise LoadError(f"its {name} is {found[:20]!r}, and only {wanted!r} is supported")
        if not self.has("models/model.json"):
            raise LoadError("it holds no exported program called 'model'; what AOTInductor compiles needs PyTorch")
        source.copy_on_write = True

    def has(self, name: str) -> bool:
        return f"{self.folder}/{name}" in self.archive.members

    def find(self, name: str) -> Any:
        if not self.has(name):
            raise LoadError(f"it is damaged: it lacks the member {name!r}")
        return self.archive.members[f"{self.folder}/{name}"]

    def read(self, name: str) -> bytes:
        if (member := self.find(name)).file_size > MOST_JSON_BYTES:
            raise LoadError(f"{name!r} has more than {MOST_JSON_BYTES >> 20} MiB")
        with self.archive.open(member) as stream:
            return stream.read()

    def extra_files(self) -> dict[str, str]:
        start = f"{self.folder}/extra/"
        names = [name.removeprefix(start) for name in self.archive.members if name.startswith(start)]
        return {name: self.read(f"extra/{name}").decode() for name in names}

    def storage(self, name: str) -> UntypedStorage:
        member, source = self.find(name), self.archive.source
        if (offset := self.archive.offset(member)) is not None:
            return source.storage(source.file, member.file_size, 8, offset)
        with self.archive.open(member) as stream:
            return source.storage(stream, member.file_size, 8, None)

    def tensors(self, kind: str) -> dict[str, Tensor]:
        """The "weights" or the "constants", by name. Tied ones are one object."""
        storage, made = cache(self.storage), dict[Any, Tensor]()
        found = {}
        for name, entry in json.loads(self.read(f"data/{kind}/model_{kind}_config.json"))["config"].items():
            if entry["use_pickle"]:
                raise LoadError(f"{name!r} is no plain tensor, but a pickled object, which could run code")
            meta, path = entry["tensor_meta"], f"data/{kind}/{entry['path_name']}"
            numbered("as_layout", meta["layout"])
            dtype, sizes = numbered("as_scalar_type", meta["dtype"]), sizes_in(meta["sizes"])
            layout = tuple(sizes), tuple(sizes_in(meta["strides"])), meta["storage_offset"]["as_int"]
            if 0 not in sizes and not len(storage(path)):
                raise LoadError(f"it has no values for {name!r}, which was a meta or fake tensor")
            if (key := (path, dtype, layout, entry["is_param"]) if 0 not in sizes else name) not in made:
                tensor = elements(storage(path), dtype).as_strided(*layout)
                made[key] = Parameter(tensor, meta["requires_grad"]) if entry["is_param"] else tensor
            found[name] = made[key]
        return found
