from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_a_module_is_rebuilt_when_anything_that_it_cimports_changes(monkeypatch):
    pytest.importorskip("Cython")
    pytest.importorskip("setuptools")
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(ROOT)
    from tools.compiling import with_declarations

    found = {path.as_posix() for path in with_declarations([Path("tinytensor/_interop/arrays.pyx")])}
    assert {"tinytensor/_engine/call.pxd", "tinytensor/_interop/arrays.pxd", "tinytensor/_core/storage.pxd"} <= found
