"""What `save` and `load` must do in every format. A test class inherits these, and sets `suffix` and `dtypes`."""

import os
import re
import signal
import stat
from pathlib import Path

import pytest
from support import python

import tinytensor as tt

# Users have files like these, so they must load for good. Never regenerate them.
STORED = Path(__file__).parent / "serialization" / "stored"


def facts(tensor):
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


class AnyFormat:
    @pytest.fixture
    def path(self, tmp_path):
        return tmp_path / f"data{self.suffix}"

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
                assert facts(loaded) == facts(tensor) and loaded.is_contiguous()
                assert is_read_only(loaded) == mmap and loaded.untyped_storage().resizable() != mmap

    def test_a_mapped_tensor_is_read_only_and_outlives_a_new_save(self, path):
        tt.save(tt.arange(9.0), path)
        old = tt.load(path, mmap=True)
        with pytest.raises(RuntimeError, match="read-only"):
            old.zero_()
        tt.save(old[:2], path)
        assert old.tolist() == list(range(9))
        assert is_mapped(tt.load(path, mmap=True), path)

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

    def test_the_stored_tensor(self):
        assert facts(tt.load(STORED / f"tensor{self.suffix}")) == (tt.int16, (3, 2), [[0, 3], [1, 4], [2, 5]])


class ManyTensors:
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
        assert [set(bytes(tensor)) for tensor in loaded.values()] == [{1}] * len(self.dtypes)

    def test_the_stored_dict(self):
        assert {key: facts(tensor) for key, tensor in tt.load(STORED / f"dict{self.suffix}").items()} == {
            "layer/weight": (tt.float32, (2,), [1.5, -2]), "flag": (tt.bool, (), True),
        }
