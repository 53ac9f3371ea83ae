"""Make PyTorch's files by hand, so that they can hold what no honest writer would."""

import io
import pickle
import struct
import zipfile


class Raw(bytes):
    """Opcodes, to go into a pickle as they are."""


def opcodes(value):
    if isinstance(value, Raw):
        return value
    if type(value) is tuple:
        return b"(" + b"".join(map(opcodes, value)) + b"t"
    if type(value) is list:
        return b"](" + b"".join(map(opcodes, value)) + b"e"
    if type(value) is dict:
        return b"}(" + b"".join(opcodes(part) for item in value.items() for part in item) + b"u"
    return pickle.dumps(value, 3)[2:-1]


def name(full_name):
    return Raw("c{}\n{}\n".format(*full_name.rsplit(".", 1)).encode())


def call(function, *arguments):
    return Raw(name(function) + opcodes(arguments) + b"R")


def storage(key="0", count=2, cls="torch.FloatStorage", location="cpu", view=None):
    """The last item belongs to the legacy format, and a reader of zip archives ignores it."""
    return Raw(opcodes(("storage", name(cls), key, location, count, view)) + b"Q")


def tensor(on=None, offset=0, shape=(2,), strides=(1,), dtype=None, metadata=None):
    arguments = on or storage(), offset, shape, strides, False, None
    if dtype:
        return call("torch._utils._rebuild_tensor_v3", *arguments, name(f"torch.{dtype}"), metadata)
    return call("torch._utils._rebuild_tensor_v2", *arguments, metadata)


def pickled(value):
    return b"\x80\x02" + opcodes(value) + b"."


TWO_FLOATS = {"0": (2, struct.pack("<2f", 1.5, -2))}  # by key, the count of elements and the bytes


def zipped(value, storages=TWO_FLOATS, big_endian=False, compression=zipfile.ZIP_STORED, folder="archive", **others):
    members = {"data.pkl": pickled(value), "byteorder": "big" if big_endian else "little", "version": "3\n", **others}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", compression) as archive:
        for member, data in (members | {f"data/{key}": data for key, (_, data) in storages.items()}).items():
            archive.writestr(f"{folder}/{member}", data)
    return stream.getvalue()


def legacy(value, storages=TWO_FLOATS, big_endian=False):
    parts = 0x1950A86A20F9469CFC6C, 1001, {"little_endian": not big_endian}, value, list(storages)
    return b"".join([*map(pickled, parts), *(struct.pack("<q", count) + data for count, data in storages.values())])
