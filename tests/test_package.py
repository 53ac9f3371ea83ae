import re
import shutil
from pathlib import Path

import pytest
from support import PACKAGE, output_of, python

import tinytensor as tt

SOURCE = Path(__file__).parent.parent / "tinytensor"


def test_every_import_in_a_function_delays_forks():
    """The importer is itself within an import."""
    unguarded = []
    for path in (path for path in SOURCE.rglob("*.py*") if path.suffix in (".py", ".pyx") and path.stem != "_native"):
        blocks = []
        for line in re.sub(r'(?s)""".*?"""', "", path.read_text()).splitlines():
            if not line.strip():
                continue
            indent = len(line) - len(line.lstrip())
            blocks = [block for block in blocks if block[0] < indent] + [(indent, line.strip())]
            around = [text for _, text in blocks[:-1]]
            is_lazy = any(re.match(r"c?def |\) ->", text) for text in around) and "with fork_guard:" not in around
            if is_lazy and re.match(r"(from \S+ )?import ", line.strip()):
                unguarded.append(f"{path.name}: {line.strip()}")
    assert not unguarded


def test_one_module_uses_the_numpy_c_api():
    users = [path for path in SOURCE.rglob("*.p[xy][dx]") if re.search(r"cimport numpy\b", path.read_text())]
    assert users == [SOURCE / "_interop" / "numpy.pyx"]


def test_import_and_plain_use_load_nothing_slow():
    assert output_of("""
        import sys
        before = set(sys.modules)
        import tinytensor as tt
        repr(tt.cat([tt.feed([1.5, 2]), tt.zeros(2).view(-1)]))
        slow = {"numpy", "typing", "functools", "re", "enum", "dataclasses"}
        print(sorted(slow & set(sys.modules) - before))
    """) == "[]"


@pytest.mark.parametrize("use", [
    "tt.feed(a)", "tt.cat([a])", "tt.feed([a])", "tt.as_tensor(a)", "tt.Tensor(a)", "tt.zeros(2).copy_(a)",
])
def test_the_first_ndarray_may_arrive_anywhere(use):
    code = f"import tinytensor as tt, numpy; a = numpy.ones(2); print({use}.view(-1).tolist())"
    assert output_of(code) == "[1.0, 1.0]"


def test_a_subprocess_runs_the_package_under_test():
    assert output_of("import tinytensor; print(tinytensor.__file__)") == tt.__file__


def test_an_unbuilt_tree_says_how_to_build(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "tinytensor", ignore=shutil.ignore_patterns("*.so", "*.pyd", "__pycache__"))
    finished = python("-S", "-c", "import tinytensor", folder=tmp_path)
    assert re.search(r"ImportError: .* has not been built .*pip install", finished.stderr)


def test_every_exported_name_exists():
    assert [name for name in tt.__all__ if not hasattr(tt, name)] == []


def test_the_pyinstaller_hook_lists_what_compiled_code_imports():
    hook = (SOURCE / "_pyinstaller" / "hook-tinytensor.py").read_text(encoding="utf-8")
    sources = "\n".join(re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8")) for path in SOURCE.rglob("*.pyx"))
    imported = {"".join(names) for names in re.findall(r"^\s*(?:from (\S+) import|import (\S+))", sources, re.M)}
    always_there = {"_thread", "gc", "msvcrt", "os", "sys"}
    assert not {name for name in imported - always_there if "tinytensor" not in name and f'"{name}"' not in hook}
