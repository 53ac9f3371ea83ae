"""What `save` and `load` must do in every format. A test class inherits these, and sets `suffix` and `dtypes`."""

import errno
import gc
import gzip
import io
import itertools
import os
import re
import signal
import stat
import struct
import sys
import tempfile
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from support import WINDOWS, output_of, posix_only, python, raw_bytes

import tinytensor as tt

# Users have files like these, so they must load for good. Never regenerate them.
STORED = Path(__file__).parent / "serialization" / "stored"


def properties(tensor):
    return tensor.dtype, tensor.shape, tensor.tolist()


def is_read_only(tensor):
    return memoryview(tensor.untyped_storage()).readonly


def is_mapped(tensor, path):
    """Whether the tensor changes when the file is overwritten in place."""
    before = bytes(tensor.untyped_storage())
    with open(path, "r+b") as file:
        file.write(b"\x01" * path.stat().st_size)
    return bytes(tensor.untyped_storage()) != before


def refused(path, cause, **options):
    with pytest.raises(ValueError, match=f"(?s){re.escape(path.name)}.*{cause}"):
        tt.load(path, **options)


def failing(code):
    return mock.Mock(side_effect=OSError(code, os.strerror(code)))


def access_list(*entries):
    """Each entry is a kind, permissions and an id, as Linux stores them."""
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


def set_or_skip(path, name, value):
    try:
        os.setxattr(path, name, value)
    except (AttributeError, OSError):
        pytest.skip(f"the file system has no {name}")


def interrupted_at_each_line(action, error):
    """Run `action` again and again, and raise `error` at one line after another, as a signal handler could.

    It yields what reached the caller, until a run gets to its end. Only the lines of the formats' code count.
    """
    for target in itertools.count():
        lines = itertools.count()

        def trace(frame, event, argument, lines=lines, target=target):
            if "_serialization" not in frame.f_code.co_filename:
                return None
            if event == "line" and next(lines) == target:
                raise error.with_traceback(None)
            return trace

        outcome, before = None, sys.gettrace()
        sys.settrace(trace)
        try:
            action()
        except BaseException as caught:
            outcome = caught
        finally:
            sys.settrace(before)
        if next(lines) <= target:
            assert outcome is None and target > 20
            return
        yield outcome


class Trickle(io.RawIOBase):
    """Moves a few bytes at a time, as a socket may, and only forwards unless told otherwise."""

    def __init__(self, name, data=b"", can_seek=False, room=None):
        self.name, self.inner, self.can_seek, self.room = name, io.BytesIO(data), can_seek, room

    def seekable(self):
        return self.can_seek

    def seek(self, *where):
        return self.inner.seek(*where) if self.can_seek else super().seek(*where)

    def read(self, count):
        return self.inner.read(min(count, 1001))

    def write(self, data):
        if self.room is not None and self.inner.tell() >= self.room:
            return None  # a non-blocking file that is full
        return self.inner.write(data[:1001])


class AnyDestination:
    """Whatever does not depend on what a format can hold."""

    @pytest.fixture
    def path(self, tmp_path):
        return tmp_path / f"data{self.suffix}"

    def test_any_letter_case_and_kind_of_path(self, tmp_path):
        path = tmp_path / f"é {'n' * 235}{self.suffix.upper()}"
        tt.save(tt.ones(2), str(path))
        assert list(tmp_path.iterdir()) == [path] and tt.load(path).tolist() == [1, 1]

    @pytest.mark.parametrize("mmap", [False, True])
    def test_every_truncation_is_refused(self, path, mmap):
        tt.save(tt.arange(5), path)
        for length in reversed(range(path.stat().st_size)):
            os.truncate(path, length)
            refused(path, "(truncated|EOF)", mmap=mmap)

    def test_a_missing_file_or_folder_is_named(self, path):
        with pytest.raises(FileNotFoundError, match=path.name):
            tt.load(path)
        with pytest.raises(FileNotFoundError, match=path.name):
            tt.save(tt.ones(1), path.parent / "missing" / path.name)

    @posix_only
    def test_permissions_and_links_are_kept(self, path):
        link, plain = path.with_stem("link"), path.with_stem("plain")
        link.symlink_to(path.name)
        plain.touch()
        tt.save(tt.ones(1), link)
        assert path.stat().st_mode == plain.stat().st_mode
        path.chmod(0o640)
        tt.save(tt.zeros(1), link)
        assert link.is_symlink() and tt.load(path).item() == 0 and stat.S_IMODE(path.stat().st_mode) == 0o640

    def test_an_interrupted_save_leaves_only_the_old_file(self, path, monkeypatch):
        def interrupt(descriptor):
            raise KeyboardInterrupt

        tt.save(tt.ones(1), path)
        monkeypatch.setattr(os, "fsync", interrupt)
        with pytest.raises(KeyboardInterrupt):
            tt.save(tt.zeros(1), path)
        assert tt.load(path).item() == 1 and list(path.parent.iterdir()) == [path]

    @posix_only
    @pytest.mark.parametrize("killed", [False, True])
    def test_running_out_of_room_leaves_the_old_file(self, path, killed):
        tt.save(tt.ones(1), path)
        finished = python("-B", "-c", f"""if True:
            import resource, signal, tinytensor as tt
            signal.signal(signal.SIGXFSZ, signal.{"SIG_DFL" if killed else "SIG_IGN"})
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))
            tt.save(tt.zeros(9999), {str(path)!r})
        """)
        assert tt.load(path).item() == 1
        if killed:
            assert finished.returncode == -signal.SIGXFSZ
        else:
            assert re.search(f"OSError: .*{path.name}", finished.stderr) and list(path.parent.iterdir()) == [path]

    @pytest.fixture
    def large(self):
        return tt.arange(1_500_000, dtype=tt.int32)

    @posix_only
    def test_the_very_last_byte_must_be_written(self, path):
        tt.save(tt.zeros(100_000), path)
        room = path.stat().st_size - 1
        tt.save(tt.ones(1), path)
        assert output_of(f"""
            import errno, os, resource, signal, tinytensor as tt
            from file_checks import failing
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))
            def in_a_locked_folder(path, *rest, open=os.open):
                return failing(errno.EACCES)() if path.endswith(".tmp") else open(path, *rest)
            for os.open in os.open, in_a_locked_folder:
                try:
                    tt.save(tt.zeros(100_000), {str(path)!r})
                except OSError as error:
                    print(error.errno == errno.EFBIG, tt.load(error.filename).item())
        """, PYTHONDONTWRITEBYTECODE="1").split() == ["True", "1.0"] * 2

    @pytest.mark.parametrize("old", [None, b"", b"old"])
    def test_a_failure_at_the_end_changes_nothing(self, path, monkeypatch, old):
        if old is not None:
            path.write_bytes(old)
        monkeypatch.setattr(os, "fsync", failing(errno.EIO))
        with pytest.raises(OSError, match=f"Input/output.*{path.name}"):
            tt.save(tt.ones(1), path)
        assert [file.read_bytes() for file in path.parent.iterdir()] == ([] if old is None else [old])

    @pytest.mark.skipif(WINDOWS or not os.path.exists("/dev/full"), reason="needs a device that is always full")
    def test_a_full_device(self, path, monkeypatch):
        monkeypatch.delattr(os, "replace")  # even a faulty save must not rename a file over the device
        path.symlink_to("/dev/full")
        with pytest.raises(OSError, match=f"No space.*{path.name}"):
            tt.save(tt.ones(1), path)
        with pytest.raises(OSError, match="No space"), open(path, "wb", buffering=0) as file:
            tt.save(tt.ones(1), file)

    @pytest.mark.parametrize(("call", "code"), [
        ("fchmod", errno.EPERM), ("replace", errno.ENOSYS), ("replace", errno.EBUSY), ("fsync", errno.EINVAL),
    ])
    def test_a_file_system_that_lacks_a_call(self, path, monkeypatch, call, code):
        monkeypatch.setattr(os, call, failing(code), raising=not WINDOWS)
        for length in 999, 3, 99:
            tt.save(tt.arange(length), path)
            assert tt.load(path).tolist() == list(range(length)) and list(path.parent.iterdir()) == [path]
            assert path.stat().st_size < 8 * length + 999

    def test_a_mapped_file_is_not_overwritten_in_place(self, path, monkeypatch):
        tt.save(tt.arange(9999), path)
        mapped = tt.load(path, mmap=True)
        monkeypatch.setattr(os, "replace", failing(errno.EBUSY))
        with pytest.raises(OSError, match="mmap=True"):
            tt.save(tt.ones(1), path)
        assert mapped[-1] == 9998
        del mapped
        tt.save(tt.ones(1), path)
        assert tt.load(path).item() == 1

    @pytest.mark.skipif(WINDOWS or os.geteuid() != 0, reason="only root can give a file away")
    @pytest.mark.parametrize("may_chown", [True, False])
    def test_the_owner_is_kept(self, path, monkeypatch, may_chown):
        tt.save(tt.ones(1), path)
        os.chown(path, 1234, 4321)
        inode = path.stat().st_ino
        if not may_chown:
            monkeypatch.setattr(os, "fchown", failing(errno.EPERM))
        tt.save(tt.zeros(1), path)
        new = path.stat()
        assert (new.st_uid, new.st_gid, new.st_ino != inode, tt.load(path).item()) == (1234, 4321, may_chown, 0)

    def test_an_access_control_list_is_kept(self, path):
        tt.save(tt.ones(1), path)
        acl = access_list((1, 6, -1), (2, 4, 1234), (4, 0, -1), (16, 4, -1), (32, 0, -1))  # user 1234, not the group
        set_or_skip(path, "system.posix_acl_access", acl)
        tt.save(tt.zeros(1), path)
        assert os.getxattr(path, "system.posix_acl_access") == acl

    def test_the_folders_access_control_list_never_takes_effect(self, path):
        tt.save(tt.ones(1), path)
        path.chmod(0o640)
        inherited = access_list((1, 7, -1), (2, 7, 1234), (4, 5, -1), (16, 7, -1), (32, 0, -1))
        set_or_skip(path.parent, "system.posix_acl_default", inherited)
        seen = []

        def look(frame, event, argument):
            for file in path.parent.iterdir():  # with a list, the group's bits are the most that it grants
                seen.append((file == path, "system.posix_acl_access" in os.listxattr(file), file.stat().st_mode & 0o77))

        sys.setprofile(look)
        try:
            tt.save(tt.zeros(1), path)
        finally:
            sys.setprofile(None)
        assert set(seen) == {(True, False, 0o40), (False, True, 0), (False, False, 0), (False, False, 0o40)}

    def test_an_extended_attribute_is_kept(self, path):
        tt.save(tt.ones(1), path)
        set_or_skip(path, "user.origin", b"the hub")
        tt.save(tt.zeros(1), path)
        assert os.getxattr(path, "user.origin") == b"the hub" and tt.load(path).item() == 0

    @pytest.mark.parametrize("through", ["path", "file object"])
    @pytest.mark.parametrize("length", [300, 600, 900])
    def test_a_save_in_place_is_never_a_mixture(self, path, monkeypatch, through, length):
        """A process can be killed between any two calls of the system."""
        old, new = tt.ones(600), tt.full((length,), 2.0)
        tt.save(old, path)
        monkeypatch.setattr("tinytensor._serialization.replacing.should_replace", lambda *_: False)
        monkeypatch.setattr("tinytensor._serialization.streams.CHUNK_BYTES", 500)
        states = {}
        sys.setprofile(lambda *_: states.setdefault(path.read_bytes()))
        try:
            with nullcontext(path) if through == "path" else open(path, "r+b", buffering=0) as target:
                tt.save(new, target)
        finally:
            sys.setprofile(None)
        outcomes = []
        for state in states:
            path.write_bytes(state)
            try:
                outcomes.append(tt.load(path).tolist())
                assert outcomes[-1] in (old.tolist(), new.tolist())
            except ValueError as error:
                outcomes.append("interrupted" in str(error))
        assert outcomes.count(True) >= 3
        assert outcomes[-1] == new.tolist() or (through == "file object" and length < 600)  # old bytes then follow

    def test_a_file_object_that_appends_wherever_it_stands(self, path):
        path.write_bytes(b"old")
        with open(path, "a+b") as file:
            file.seek(0)
            tt.save(tt.ones(1), file)
            file.seek(3)
            assert tt.load(file).item() == 1

    @pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
    @pytest.mark.parametrize("kind", [ValueError, KeyError, TimeoutError, KeyboardInterrupt])
    def test_a_signal_handlers_error_reaches_the_caller(self, path, kind):
        error = kind("too late")
        tt.save(tt.ones(1), path)
        tt.load(path)
        for action in lambda: tt.load(path), lambda: tt.save(tt.zeros(1), path):
            for outcome in interrupted_at_each_line(action, error):
                assert outcome is error and error.args == ("too late",)
                notes = vars(error).pop("__notes__", [])
                assert all(note.startswith("when serializing") for note in notes)  # Python 3.14's pickler adds those
                assert tt.load(path).item() in (0, 1)
        gc.collect()  # unlike a signal, a tracer can come between a `with` block and its exit, and leave a file open

    def test_damage_is_named_while_the_caller_handles_an_error(self, path):
        path.write_bytes(b"damaged" * 9)
        try:
            raise LookupError
        except LookupError:
            refused(path, "")

    def test_a_folder_is_refused(self, path):
        with pytest.raises(OSError):
            tt.save(tt.ones(1), f"{path}/")
        path.mkdir()
        with pytest.raises(PermissionError if WINDOWS else IsADirectoryError):
            tt.save(tt.ones(1), path)

    @posix_only
    def test_an_open_temporary_file(self, tmp_path):
        with tempfile.NamedTemporaryFile(suffix=self.suffix, dir=tmp_path) as file:
            tt.save(tt.ones(1), file.name)
            assert tt.load(file).item() == 1
            tt.save(tt.zeros(1), f"/dev/fd/{file.fileno()}")
            file.seek(0)
            assert tt.load(file).item() == 0

    @posix_only
    def test_a_named_pipe(self, path, large):
        os.mkfifo(path)
        with ThreadPoolExecutor(1) as pool:
            loaded = pool.submit(tt.load, path, mmap=True)
            tt.save(large, path)
        assert tt.equal(loaded.result(), large) and path.is_fifo()

    @pytest.mark.parametrize("can_seek", [False, True])
    def test_short_writes_and_reads(self, path, large, can_seek):
        tt.save(large, path)
        tt.save(large, sink := Trickle(path.name))
        assert sink.inner.getvalue() == path.read_bytes() and not sink.closed
        assert tt.equal(tt.load(Trickle(None, path.read_bytes(), can_seek)), large)
        with pytest.raises(BlockingIOError):
            tt.save(large, Trickle(path.name, room=5000))

    def test_a_file_object_is_flushed(self, path):
        sink = SimpleNamespace(name=path.name, write=lambda data: None, flush=failing(errno.ENOSPC))
        with pytest.raises(OSError, match="No space"):
            tt.save(tt.ones(1), sink)

    def test_a_failed_read_is_not_taken_for_damage(self, path):
        file = Trickle(path.name, bytes(99), can_seek=True)
        file.read = failing(errno.EIO)
        with pytest.raises(OSError, match="Input/output"):
            tt.load(file)

    @pytest.mark.parametrize("mmap", [False, True])
    @pytest.mark.parametrize("start", [3, 64])
    def test_a_file_object_past_its_start(self, path, large, start, mmap):
        path.write_bytes(b"x" * start)
        with open(path, "ab") as file:
            tt.save(large, file)
        with open(path, "rb") as file:
            file.read(start)
            assert tt.equal(tt.load(file, mmap=mmap), large) and file.read() == b""

    def test_the_content_tells_the_format(self, path, large):
        tt.save(large, path)
        for name in "data", "data.npy", "data.npz", "data.safetensors", "data.pt", "data.index.json":
            path = path.rename(path.with_name(name))
            assert tt.equal(tt.load(path), large)
        assert tt.equal(tt.load(io.BytesIO(path.read_bytes()), mmap=True), large)
        path.write_bytes(gzip.compress(path.read_bytes(), 0))
        with gzip.open(path) as file:
            assert tt.equal(tt.load(file, mmap=True), large)

    @posix_only
    def test_mapped_tensors_hold_no_descriptor(self, path):
        tt.save(tt.ones(9), path)
        before = len(os.listdir("/dev/fd"))
        mapped = [tt.load(path, mmap=True) for _ in range(20)]
        assert len(os.listdir("/dev/fd")) <= before and is_mapped(mapped[-1], path)


class AnyFormat(AnyDestination):
    """For the formats that hold each tensor's values by themselves."""

    @pytest.mark.parametrize("mmap", [False, True])
    def test_every_dtype_and_layout_round_trips(self, path, mmap):
        for dtype in self.dtypes:
            base = tt.arange(24).to(getattr(tt, dtype)).view(2, 3, 4)
            for tensor in (
                base, base.permute(2, 1, 0), base[1], base[:, 1, ::2], base[1, 2, 3], base[:, :0],
                base.expand(2, 2, 3, 4), base.as_strided((3,), (-2,), 9),
            ):
                tt.save(tensor, path)
                loaded = tt.load(path, mmap=mmap)
                assert properties(loaded) == properties(tensor) and loaded.is_contiguous()
                assert is_read_only(loaded) == mmap and loaded.untyped_storage().resizable() != mmap
                del loaded  # Windows cannot replace a mapped file

    def test_a_mapped_tensor_is_read_only_and_outlives_a_new_save(self, path):
        tt.save(tt.arange(9.0), path)
        old = tt.load(path, mmap=True)
        with pytest.raises(RuntimeError, match="read-only"):
            old.zero_()
        with pytest.raises(OSError, match="mmap=True") if WINDOWS else nullcontext():
            tt.save(old[:2], path)
        assert old.tolist() == list(range(9))
        assert is_mapped(tt.load(path, mmap=True), path)

    def test_what_is_more_than_values_is_refused(self, path):
        noted, parameter = tt.ones(1), tt.nn.Parameter(tt.ones(1))
        for plain in parameter, tt.nn.Buffer(noted):
            tt.save(plain, path)
        noted.persistent = parameter.scale = 0.5
        for value, cause in (
            (noted, "attribute 'persistent'"), (parameter, "attribute 'scale'"), (tt.empty(1, device="meta"), "meta"),
            (tt.zeros(1).as_subclass(type("Mask", (tt.Tensor,), {})), "class Mask"),
        ):
            with pytest.raises(TypeError, match=cause):
                tt.save(value, path)
        assert tt.load(path).item() == 1

    def test_the_stored_tensor(self):
        assert properties(tt.load(STORED / f"tensor{self.suffix}")) == (tt.int16, (3, 2), [[0, 3], [1, 4], [2, 5]])


class ManyTensors:
    def test_the_attributes_of_a_dict_round_trip(self, path):
        state = tt.nn.Sequential(*(tt.nn.BatchNorm1d(1) for _ in range(3))).state_dict()
        state._metadata["0"]["note"] = "é" * 20_000  # more than one comment of a zip archive holds
        state.metadata, state.step = {"licence": "MIT"}, None
        tt.save(state, path)
        loaded = tt.load(path)
        assert loaded == state and vars(loaded) == vars(state)
        tt.save(dict(state), path)
        assert type(tt.load(path)) is dict

    @pytest.mark.parametrize("value", [(1, 2), {1: 2}, {(1,): 2}, b"", tt.ones(2)], ids=repr)
    def test_an_attribute_of_a_dict_that_would_change_is_refused(self, path, value):
        state = OrderedDict(a=tt.ones(1))
        state.extra = value
        with pytest.raises(TypeError, match="attribute 'extra'"):
            tt.save(state, path)

    def test_the_stored_attributes(self):
        loaded = tt.load(STORED / f"attributes{self.suffix}")
        assert loaded == {"a": 1} and vars(loaded) == {"_metadata": {"": {"version": 2}}, "metadata": {"é": "text"}}

    def test_any_key_round_trips(self, path):
        keys = ["file", "allow_pickle", "a/b", "/a", "a/", "..", "a\\b", "a", "a.npy", "A", "", " \n\"", "重み🙂"]
        for chosen in (keys, ["arr_0"], ["tensor"], []):
            tensors = {key: tt.tensor(i) for i, key in enumerate(chosen)}
            tt.save(tensors, path)
            assert tt.load(path) == tensors

    def test_every_member_is_mapped(self, path):
        tt.save({"é" * i: tt.zeros(3, dtype=getattr(tt, dtype)) for i, dtype in enumerate(self.dtypes)}, path)
        loaded = tt.load(path, mmap=True)
        assert is_mapped(loaded[""], path)
        assert [set(raw_bytes(tensor)) for tensor in loaded.values()] == [{1}] * len(self.dtypes)

    def test_the_stored_dict(self):
        assert {key: properties(tensor) for key, tensor in tt.load(STORED / f"dict{self.suffix}").items()} == {
            "layer/weight": (tt.float32, (2,), [1.5, -2]), "flag": (tt.bool, (), True),
        }
