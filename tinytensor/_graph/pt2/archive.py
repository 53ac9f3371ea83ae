"""Reads a `.pt2` file: a zip archive of a program's JSON, and of its weights as raw bytes."""

from __future__ import annotations

import io
import json
from functools import cache
from typing import Any

from tinytensor import Tensor, UntypedStorage
from tinytensor._graph.pt2.nodes import numbered, sizes_in
from tinytensor._serialization import formats
from tinytensor._serialization.archives import Archive
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.reading import Options, Source, elements
from tinytensor.nn._module.parameter import Parameter

MOST_TEXT_BYTES = 256 << 20
PROGRAM = "models/model.json"
# Where PyTorch 2.7 had each member, in an archive with no folder at the top
OLD_NAMES = {"serialized_exported_program.json": PROGRAM, "serialized_state_dict.pt": "data/weights/model.pt",
             "serialized_constants.pt": "data/constants/model.pt"}


class Package:
    def __init__(self, source: Source) -> None:
        self.archive, source.copy_on_write = Archive(source), True
        found = self.archive.members
        if (folder := self.archive.folder_of("archive_format")) is not None:
            self.members = {name.removeprefix(f"{folder}/"): member for name, member in found.items()}
        else:
            self.members = {OLD_NAMES.get(name, name.replace("extra_files/", "extra/")): found[name] for name in found}
        for name, wanted in {"archive_format": b"pt2", "archive_version": b"0", "byteorder": b"little"}.items():
            if name in self.members and (text := self.read(name)) != wanted:
                raise LoadError(f"its {name} is {text[:20]!r}, and only {wanted!r} is supported")
        if PROGRAM not in self.members:
            raise LoadError("it holds no program of torch.export.save; what AOTInductor compiles needs PyTorch")

    def find(self, name: str) -> Any:
        if name not in self.members:
            raise LoadError(f"it is damaged: it lacks the member {name!r}")
        return self.members[name]

    def read(self, name: str) -> bytes:
        if (member := self.find(name)).file_size > MOST_TEXT_BYTES:
            raise LoadError(f"{name!r} has more than {MOST_TEXT_BYTES >> 20} MiB")
        with self.archive.open(member) as stream:
            return stream.read()

    def extra_files(self) -> dict[str, str]:
        return {name[6:]: self.read(name).decode() for name in self.members if name.startswith("extra/")}

    def storage(self, name: str) -> UntypedStorage:
        member, source = self.find(name), self.archive.source
        if (offset := self.archive.offset(member)) is not None:
            return source.storage(source.file, member.file_size, 8, offset)
        with self.archive.open(member) as stream:
            return source.storage(stream, member.file_size, 8, None)

    def tensors(self, kind: str) -> dict[str, Tensor]:
        """The "weights" or the "constants", by name. Tied ones are one object."""
        if (checkpoint := self.members.get(f"data/{kind}/model.pt")) is not None:  # up to PyTorch 2.8
            with self.archive.open(checkpoint) as stream:
                return dict(formats.load(io.BytesIO(stream.read()), Options(())))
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
