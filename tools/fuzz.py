"""Fuzz `load` and `export.load` with atheris: `python -m tools.fuzz FOLDER -max_total_time=600`.

It needs atheris, PyTorch and safetensors; the last two write the seeds. FOLDER keeps the corpus between runs, and gets
the first input for each kind of fault. Further arguments are libFuzzer's. Give a file for FOLDER to replay that input.

An input's first byte picks a container for the rest, so that no checksum or length hides a mutation from the parser.
"""

import io
import json
import pickle
import pickletools
import random
import struct
import subprocess
import sys
import time
import warnings
import zipfile
import zlib
from collections import Counter, OrderedDict
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

import tinytensor as tt

MOST_SECONDS, MOST_MEGABYTES, LONGEST_INPUT = 1, 64, 8192
WHOLE, ZIP_PICKLE, LEGACY_PICKLE, NPY_HEADER, NPZ_MEMBER, SAFETENSORS_HEADER, PT2_EDITS, SCRIPT = range(8)
PT2 = Path(__file__).parent.parent / "tests" / "graph" / "stored" / "pytorch-2.13.pt2"
SCRIPT_SAMPLE = PT2.with_name("language.jit")
STORAGES = {str(key): bytes(range(48)) for key in range(2)}
PLAIN = (type(None), bool, int, float, complex, str, bytes, bytearray)
EDGES: list[object] = [
    0, 1, -1, 2, 12, 48, 65, 2**28, 2**31, 2**32, 2**62, 2**63, 2**64, 0.5, None, True, "", "0", b"0", (), [], {},
]
KNOWN_PACKAGES = {*sys.stdlib_module_names, "atheris", "numpy", "tinytensor"}
FORBIDDEN_EVENTS = {"os.system", "os.exec", "os.posix_spawn", "subprocess.Popen", "pickle.find_class", "socket.connect"}
atheris: Any
seen_opcodes: list[bytes] = [pickle.dumps(value, 3)[2:-1] for value in EDGES]


def zipped(members: dict[str, bytes], compression: int = zipfile.ZIP_STORED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def places_in(tree: Any) -> list[tuple[Any, Any]]:
    keys = tree if isinstance(tree, dict) else range(len(tree)) if isinstance(tree, list) else ()
    return [place for key in keys for place in [(tree, key), *places_in(tree[key])]]


def edited_pt2(edits: bytes) -> bytes:
    """Each line puts a value at one place in the sample's JSON: an edge, what another place has, or edited text."""
    with zipfile.ZipFile(PT2) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    trees = {name: json.loads(data) for name, data in members.items() if name.endswith(".json")}
    places = [place for tree in trees.values() for place in places_in(tree)]
    for edit in (edit for edit in edits.split(b"\n")[:8] if len(edit) >= 5):
        at, how, number = struct.unpack_from("<HBH", edit)
        (owner, key), (other, other_key) = places[at % len(places)], places[number % len(places)]
        old, text = str(owner[key]), edit[5:].decode("latin-1")
        spliced = old[: number % (len(old) + 1)] + text + old[number % (len(old) + 1) + how // 4 :]
        owner[key] = [EDGES[number % len(EDGES)], deepcopy(other[other_key]), text, spliced][how % 4]
    return zipped(members | {name: json.dumps(tree, default=repr).encode() for name, tree in trees.items()})


@cache
def script_members() -> dict[str, bytes]:
    with zipfile.ZipFile(SCRIPT_SAMPLE) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def script_with(body: bytes, in_code: bool) -> bytes:
    """The sample, with a piece of its pickle or its code replaced. The first three bytes tell where, and how much."""
    members = script_members()
    name = max((name for name in members if name.endswith(".py" if in_code else "data.pkl")),
               key=lambda name: len(members[name]))
    start = int.from_bytes(body[:2]) % len(members[name])
    return zipped(members | {name: members[name][:start] + body[3:] + members[name][start + sum(body[2:3]) :]})


def file_of(kind: int, variant: bool, body: bytes) -> bytes:
    if kind == PT2_EDITS:
        return edited_pt2(body)
    if kind == ZIP_PICKLE:
        members = {"a/data.pkl": body, "a/byteorder": b"big" if variant else b"little"}
        return zipped(members | {f"a/data/{key}": data for key, data in STORAGES.items()})
    if kind == LEGACY_PICKLE:
        head = 0x1950A86A20F9469CFC6C, 1001, {"little_endian": not variant}
        tail = [struct.pack("<q", len(data) // 4) + data for data in STORAGES.values()]
        return b"".join([*(pickle.dumps(part, 2) for part in head), body, pickle.dumps(list(STORAGES), 2), *tail])
    if kind == SCRIPT:
        return script_with(body, variant)
    if kind == NPY_HEADER:
        return b"\x93NUMPY\1\0" + struct.pack("<H", len(body)) + body + STORAGES["0"]
    if kind == NPZ_MEMBER:
        return zipped({"a.npy": body}, zipfile.ZIP_DEFLATED if variant else zipfile.ZIP_STORED)
    if kind == SAFETENSORS_HEADER:
        return struct.pack("<Q", len(body)) + body + STORAGES["0"]
    return body


def write_seeds(corpus: Path) -> None:
    """Run in a process of its own, to keep PyTorch out of the one that is watched."""
    torch, safetensors = import_module("torch"), import_module("safetensors.torch")

    def written(save: Callable[[io.BytesIO], object]) -> bytes:
        save(file := io.BytesIO())
        return file.getvalue()

    a, b = torch.arange(12.0), torch.arange(12, dtype=torch.int32)
    noted = a[:2]
    noted.note = 1
    state = OrderedDict(a=a.view(3, 4).t(), tied=torch.nn.Parameter(a[2:]), b=b)
    vars(state)["_metadata"] = {"": {"version": 1}}
    plain = [{1, (2, "x")}, frozenset([2**70]), Counter("aab"), bytearray(b"a"), b"\xff", 1j, 0.5, None]
    objects = [
        state, [a, b, plain], (noted, b, a._neg_view(), torch.Size([2]), torch.device("cpu", 0), torch.strided),
        {"a": [a.to(torch.complex64)[:6].clone().conj()], "b": (b.view(torch.float8_e4m3fn), torch.int8)},
        {"a": a.view(torch.uint16), "b": b.untyped_storage()},
        torch.ao.quantization.quantize_dynamic(torch.nn.Sequential(torch.nn.GRUCell(1, 1))).state_dict(),
        torch.quantize_per_channel(a.view(2, 6), a[1:3], b[:2], 0, torch.quint8),
    ]
    seeds = [(WHOLE, b'{"weight_map": {"a": "shard"}}'), (PT2_EDITS, b""), (PT2_EDITS, b"\1\1\3\1\1 + 1\n")]
    for obj in objects:
        for protocol in 2, 4:
            new = written(lambda file: torch.save(obj, file, pickle_protocol=protocol))  # noqa: B023
            old = written(lambda file: torch.save(obj, file, pickle, protocol, False))  # noqa: B023
            with zipfile.ZipFile(io.BytesIO(new)) as archive:
                members = {name: archive.read(name) for name in archive.namelist()}
            pickled = members["archive/data.pkl"]
            with_views = b"".join(b"Nt" if (op, after) == (b"t", b"Q") else op for op, after in neighbours(pickled))
            seeds += [(WHOLE, new), (WHOLE, old), (ZIP_PICKLE, pickled), (LEGACY_PICKLE, with_views)]
        seeds.append((WHOLE, zipped(members, zipfile.ZIP_DEFLATED)))
    for code in "<f4", ">i2", "<c8", "?", "<M8[s]", "<U3", "O", "i4,(2,)f4":
        array = np.zeros(48 // np.dtype(code).itemsize, code).reshape(2, -1).T
        npy = written(lambda file: np.save(file, array))  # noqa: B023
        seeds += [(WHOLE, npy), (NPZ_MEMBER, npy), (NPY_HEADER, npy[10 : npy.index(b"}") + 1])]
    seeds.append((WHOLE, written(lambda file: np.savez(file, a=a.numpy(), b=b.numpy()))))
    seeds.append((NPY_HEADER, b"{'descr': '<m8[2s/1]', 'fortran_order': False, 'shape': (2L, 3L)}"))
    for compression in zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA:
        seeds.append((WHOLE, zipped({"a.npy": written(lambda file: np.save(file, a.numpy()))}, compression)))
    for tensors in {"a": a.view(3, 4)}, {"a": a[:8].clone(), "b": b[:4].clone().view(torch.float8_e5m2)}:
        data = safetensors.save(tensors, {"format": "pt"})
        seeds += [(WHOLE, data), (SAFETENSORS_HEADER, data[8:-48])]
    for path in sorted((Path(__file__).parent.parent / "tests" / "freezing" / "stored").glob("quantized.*")):
        seeds.append((WHOLE, path.read_bytes()))
    seeds += [(SCRIPT, b"\1\0\1N"), (SCRIPT | 8, b"\x20\0\0torch.add(x, [1], y=None)")]
    for number, (kind, body) in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(bytes([kind]) + body)


def opcodes_of(pickled: bytes) -> list[bytes]:
    """Each with its argument. What cannot be parsed stays with the last."""
    starts = []
    with suppress(Exception):
        for _, _, start in pickletools.genops(pickled):
            starts.append(start)
    return [pickled[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def neighbours(pickled: bytes) -> list[tuple[bytes, bytes]]:
    """Each opcode, and the next that is not about the memo."""
    ops = opcodes_of(pickled)
    return [(op, next((each for each in ops[i + 1 :] if each[:1] not in b"qr\x94"), b"")) for i, op in enumerate(ops)]


def mutate(data: bytes, longest: int, seed: int) -> bytes:
    """Half of the time, a pickle has whole opcodes replaced, added, dropped or repeated."""
    rng = random.Random(seed)
    if not (data and data[0] & 7 in (ZIP_PICKLE, LEGACY_PICKLE) and seed % 2 and (ops := opcodes_of(data[1:]))):
        return bytes(atheris.Mutate(data, longest))
    if (op := rng.choice(ops)) not in seen_opcodes and len(seen_opcodes) < 1000:
        seen_opcodes.append(op)
    at, count = rng.randrange(len(ops)), rng.randint(1, 8)
    run, other = ops[at : at + count], rng.choice(seen_opcodes[: rng.choice([len(EDGES), None])])
    ops[at : at + count] = rng.choice([[other, *run[1:]], [other, *run], [], run * rng.choice([2, 40, 1000])])
    return (data[:1] + b"".join(ops))[:longest]


def check_contents(loaded: object) -> None:
    pending, seen = [loaded], set()
    for value in pending:
        if id(value) in seen or type(value) in PLAIN:
            continue
        seen.add(id(value))
        if type(value).__name__ in ("QuantizedConstant", "PackedWeights", "QuantizedTensor"):
            pending += vars(value).values()
        elif isinstance(value, tt.Tensor):
            pending += vars(value).values()
            value = tt.detach(value)  # an attribute may hide a method
            if value.numel():
                reach = sum((size - 1) * stride for size, stride in zip(value.shape, value.stride(), strict=True))
                end = (value.storage_offset() + reach + 1) * value.element_size()
                assert min(value.stride(), default=0) >= 0 and end <= len(value.untyped_storage()), "outside a storage"
                value[(-1,) * value.dim()].item()
        elif isinstance(value, dict):
            pending += [*value, *value.values(), *getattr(value, "__dict__", {}).values()]
        elif isinstance(value, list | tuple | set | frozenset):
            pending += value
        else:
            is_ours = isinstance(value, tt.UntypedStorage | tt.dtype | tt.device | tt.layout | np.ndarray)
            is_name = getattr(value, "__module__", "").startswith(("tinytensor.", "_codecs")) or isinstance(value, type)
            assert is_ours or is_name, f"it gave a {type(value).__name__}"


def check_script(module: Any) -> None:
    """Its methods that have no loop which could go on for ever."""
    x = tt.ones(2, 3)
    check_contents(module.state_dict())
    for name, *args in ("forward", x), ("remember", x, 1), ("tensors", x, tt.int8), ("managed", x, False):
        with suppress(RuntimeError, tt.jit.Error):
            check_contents(getattr(module, name, lambda *args: None)(*args))


def check(data: bytes, path: Path) -> None:
    flags = data[0] if data else 0
    contents, mmap = file_of(flags & 7, bool(flags & 8), data[1:]), flags & 48 == 48
    if mmap:
        path.unlink(missing_ok=True)
        path.write_bytes(contents)
    tt.empty_cache()
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        try:
            file = path if mmap else io.BytesIO(contents)
            if flags & 7 == PT2_EDITS:  # it is not run, as a program may loop or allocate at will
                program = tt.export.load(file, mmap=mmap)
                check_contents([program.state_dict, program.constants])
                with suppress(NotImplementedError):
                    repr(program.module())
            elif flags & 7 == SCRIPT:
                check_script(tt.jit.load(file, mmap=mmap))
            else:
                check_contents(tt.load(file, mmap=mmap))
        except FileNotFoundError as error:
            assert "a shard is missing" in str(error)
        except pickle.UnpicklingError as error:
            assert isinstance(error, ValueError), "an undocumented error"
            assert str(error).startswith(("load: ", "export.load: ", "jit.load: ")), "an error without the call's name"
            assert not isinstance(error.__cause__, SystemError | AssertionError), repr(error.__cause__)
    assert time.process_time() - start < MOST_SECONDS, "slow"
    assert tt.memory_stats()["cached_bytes"] < MOST_MEGABYTES << 20, "a large storage"


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    is_foreign = event == "import" and arguments[0].partition(".")[0] not in KNOWN_PACKAGES
    assert event not in FORBIDDEN_EVENTS and not is_foreign, f"{event} of {arguments[0]}"


def main(folder: Path, options: list[str]) -> None:
    global atheris
    if folder.is_file():
        return check(folder.read_bytes(), folder.with_name("input"))
    if not (corpus := folder / "corpus").exists():
        corpus.mkdir(parents=True)
        script = "import pathlib, sys, tools.fuzz; tools.fuzz.write_seeds(pathlib.Path(sys.argv[1]))"
        subprocess.run([sys.executable, "-c", script, corpus], check=True)
    atheris, resource = import_module("atheris"), import_module("resource")
    for seed in corpus.glob("seed-*"):  # this imports every format
        with suppress(Exception):
            check(seed.read_bytes(), folder / "input")
    for name, module in list(sys.modules.items()):
        if name.startswith(("tinytensor._serialization.", "tinytensor._graph.", "zipfile", "numpy.lib._format")):
            classes = [each for each in vars(module).values() if isinstance(each, type) and each.__module__ == name]
            for member in (each for owner in (module, *classes) for each in vars(owner).values()):
                if type(member) is type(main) and member.__globals__ is vars(module):
                    atheris.instrument_func(member)
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (mapped + (1 << 30),) * 2)  # a huge allocation fails, even if never touched
    sys.addaudithook(audit)

    def run(data: bytes) -> None:
        try:
            check(data, folder / "input")
        except Exception as error:
            fault = f"{type(error).__name__}: {str(error)[:40]}"
            if not (path := folder / f"fault-{zlib.crc32(fault.encode(errors='replace')):08x}").exists():
                path.write_bytes(data)
                print(f"{path}: {fault}", file=sys.stderr)

    limits = [f"-max_len={LONGEST_INPUT}", "-timeout=20", f"-artifact_prefix={folder}/", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, *options], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
