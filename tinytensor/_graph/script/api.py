"""`jit.load`: the archive, and the pickles in it."""

from __future__ import annotations

import io
import os
from contextlib import closing
from typing import IO, Any

from tinytensor import jit
from tinytensor._core.device import CPU
from tinytensor._graph.script.code import Class, Code
from tinytensor._graph.script.module import ScriptModule
from tinytensor._graph.script.objects import Instance, set_attribute
from tinytensor._graph.script.operators import OPERATORS, Error, run
from tinytensor._graph.script.values import ScriptObject, is_data, named_tuple
from tinytensor._serialization.archives import Archive
from tinytensor._serialization.errors import LoadError
from tinytensor._serialization.formats import check_location, is_path, read_file
from tinytensor._serialization.pytorch.loading import ZipReader
from tinytensor._serialization.pytorch.quantized import LINEAR, QuantizedTensor
from tinytensor._serialization.pytorch.unpickling import RestrictedUnpickler
from tinytensor._serialization.reading import Options, Source

NEWEST_VERSION = 10
MOST_CODE_BYTES = 32 << 20
MOST_MODULES, MOST_LEVELS = 1_000_000, 100  # a shared module counts in each of its places
# They only note the type of a list or a dict.
TAGS = "restore_type_tag", "build_intlist", "build_doublelist", "build_boollist", "build_tensorlist"


def untagged(container: Any, tag: object = None) -> Any:
    return container


class Unpickler(RestrictedUnpickler):
    """It also makes instances of the file's own classes."""

    def __init__(self, code: Code, reader: ZipReader, name: str) -> None:
        reader.storage_folder = name
        reader.storages.clear()
        pickled = bytes(reader.member(f"{name}.pkl"))
        super().__init__(io.BytesIO(pickled), len(pickled), reader.rebuilder, reader.persistent_load,
                         reader.source.options)
        self.code = code
        self.functions.add(id(untagged))
        self.unfinished: dict[int, Any] = {}
        self.checked: dict[int, Any] = {}
        self.extents: dict[int, tuple[int, int]] = {}  # of each module: the count of those in it, and their depth

    def load(self) -> Any:
        loaded = super().load()
        if self.unfinished or not is_data(loaded, self.checked):
            raise LoadError("it is damaged: an object in it lacks its state, or is none of TorchScript's")
        return loaded

    def find(self, module: object, name: object) -> Any:
        if module == "torch.jit._pickle" and name in TAGS:
            return untagged
        if type(module) is str and type(name) is str and module.partition(".")[0] == "__torch__":
            return LINEAR if f"{module}.{name}" == LINEAR else self.code[f"{module}.{name}"]
        return super().find(module, name)

    def refuse(self, name: str, remedy: str) -> Any:
        raise LoadError(f"it names {name}, which TorchScript does not need")

    def create(self, cls: Any, arguments: Any, keywords: Any = None) -> Any:
        if type(cls) is Class and cls.kind in ("Module", "Class"):
            made: Any = ScriptModule(cls) if cls.kind == "Module" else ScriptObject(cls)
        elif cls is LINEAR:
            made = []  # for its weight and its bias
        else:
            raise LoadError("it is damaged: its pickle makes an object of something that is no class of its own")
        self.unfinished[id(made)] = made
        return made

    def call(self, function: Any, arguments: Any) -> Any:
        if type(function) is Class:
            if found := [member for member in function.members if arguments in (member.value, (member.value,))]:
                return found[0]
        if id(function) not in self.functions and type(function) is not type:  # not the file's own functions
            raise LoadError(f"it is damaged: its pickle calls a {type(function).__name__}")
        return super().call(function, arguments)

    def set_attributes(self, target: Any, state: Any) -> None:
        if self.unfinished.pop(id(target), None) is None or not is_data(state, self.checked):
            raise LoadError("it is damaged: its pickle gives an object a state that it cannot have")
        if not isinstance(target, Instance):
            ending = "" if isinstance(state[0], QuantizedTensor) else "_fp16"
            target += OPERATORS[f"quantized::linear_prepack{ending}"](*state)
            return
        cls = target._class_
        if method := cls.methods.get("__setstate__"):
            run(method.program or method.compile(), [target, state])
        elif type(state) is dict and state.keys() == cls.attributes.keys():
            self.count_copy(state)
            for name, value in state.items():
                set_attribute(target, name, value)
        else:
            raise LoadError(f"it is damaged: a {cls.name} in it does not have the attributes of its class")
        if isinstance(target, ScriptModule):
            target._fill_tables_()
            inner = [self.extents[id(child)] for child in target._modules.values()]  # each must be finished
            count, depth = 1 + sum(count for count, _ in inner), 1 + max((depth for _, depth in inner), default=0)
            if count > MOST_MODULES or depth > MOST_LEVELS:
                raise LoadError(f"it has over {MOST_MODULES} modules, or they are nested over {MOST_LEVELS} deep")
            self.extents[id(target)], self.checked[id(target)] = (count, depth), target


def read(archive: Archive, extra_files: dict[str, Any] | None = None) -> ScriptModule:
    if (folder := archive.folder_of("constants.pkl")) is None:
        old = archive.folder_of("model.json") is not None
        raise LoadError("it is from PyTorch 1.2 or earlier; have a later one save it anew" if old else
                        "it is no TorchScript file, as it lacks constants.pkl; `load` reads checkpoints")
    names = {path.removeprefix(f"{folder}/"): member.file_size for path, member in archive.members.items()}
    sources = [name for name in names if name.startswith("code/") and name.endswith(".py")]
    if sum(names[name] for name in sources) > MOST_CODE_BYTES:
        raise LoadError(f"it has over {MOST_CODE_BYTES >> 20} MiB of code")
    archive.source.options = archive.source.options._replace(safe_globals=(), weights_only=True)
    with closing(ZipReader(archive, folder)) as reader:
        version = int(bytes(reader.member(".data/version" if ".data/version" in names else "version")))
        if not 1 <= version <= NEWEST_VERSION:
            raise LoadError(f"it is in version {version} of TorchScript's format; 1 to {NEWEST_VERSION} are supported")
        reader.read_byte_order()
        code = Code({name[5:-3].replace("/", "."): bytes(reader.member(name)) for name in sources}, version)
        code.constants = tuple(Unpickler(code, reader, "constants").load())
        for function in code.functions():
            function.compile()
        module = Unpickler(code, reader, "data").load()
        if not isinstance(module, ScriptModule):
            raise LoadError("it is damaged: it holds no module")
        if extra_files:
            extra_files.update({name: bytes(reader.member(f"extra/{name}")) if f"extra/{name}" in names else b""
                                for name in extra_files})
    return module


def load(
    f: str | bytes | os.PathLike[str] | IO[bytes], map_location: Any = None, _extra_files: dict[str, Any] | None = None,
    _restore_shapes: bool = False, *, mmap: bool = False,
) -> ScriptModule:
    """The module in a file that `torch.jit.save` wrote. Nothing in the file is run as Python.

    An operator that tinytensor lacks is refused now, by name. Each key of `_extra_files` gets the bytes of that file.
    `mmap=True` leaves the weights on the file's own pages, copy-on-write.

    >>> tt.jit.load("missing.pt")
    Traceback (most recent call last):
    ValueError: jit.load: there is no file 'missing.pt'
    """
    if is_path(f) and (not os.path.exists(f) or os.path.isdir(f)):  # type: ignore[arg-type]
        raise ValueError(f"jit.load: there is no file {os.fsdecode(f)!r}")  # type: ignore[arg-type]
    check_location(map_location)

    def read_source(source: Source) -> ScriptModule:
        return read(Archive(source), _extra_files)

    with CPU:
        module: ScriptModule = read_file("jit.load", f, Options((), map_location, bool(mmap)), read_source)
    return module


EXPORTS: dict[str, Any] = {"load": load, "Error": Error, "ScriptModule": ScriptModule}
# Pickles name these too, but programs should not.
PICKLED: dict[str, Any] = {"_Code": Code, "_Object": ScriptObject, "_named_tuple": named_tuple}
for _name, _member in (EXPORTS | PICKLED).items():
    _member.__module__, _member.__qualname__ = jit.__name__, _name
    setattr(jit, _name, _member)
