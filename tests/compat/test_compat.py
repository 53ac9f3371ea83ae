"""`compat.install` changes the whole process, so each test has one of its own."""

import hashlib
import os
import py_compile
import subprocess
import sys
import textwrap
import zipapp

import pytest
from support import PACKAGE, output_of, posix_only, python

import tinytensor as tt


def under_compat(code, **environment):
    start = "import tinytensor.compat; tinytensor.compat.install(); import torch, pytest\n"
    return output_of(start + textwrap.dedent(code), **environment)


def test_importing_it_changes_nothing():
    assert output_of("""
        import sys, tinytensor.compat
        print("torch" in sys.modules, tinytensor.float32, tinytensor.Generator().algorithm)
    """) == "False tinytensor.float32 sfc64"


def test_it_refuses_after_another_torch():
    code = "import sys, tinytensor.compat; sys.modules['torch'] = sys; tinytensor.compat.install()"
    assert "RuntimeError: install: torch is imported already" in python("-c", code).stderr


def test_it_answers_for_the_package():
    assert under_compat("""
        from importlib import metadata, util
        import torch.nn.functional as F
        from torch.nn.modules.batchnorm import _BatchNorm
        from torch.nn.utils.weight_norm import weight_norm
        tinytensor.compat.install()
        assert util.find_spec("torch") and F.relu is tinytensor.nn.functional.relu and not hasattr(tinytensor, "fx")
        assert issubclass(torch.nn.BatchNorm2d, _BatchNorm) and torch.nn.utils.weight_norm is weight_norm
        assert (2, 4) < torch.__version__ < "2.100" and not hasattr(torch, "no_such_name")
        print(metadata.version("torch").removesuffix("+tinytensor"), torch.ones(1).dtype,
              torch.randperm(5, generator=torch.manual_seed(0)))
    """) == "2.13.0 torch.float32 tensor([4, 0, 1, 3, 2])"


def test_what_is_absent_can_be_named_and_asked_about_but_not_used():
    assert under_compat("""
        import torch.distributed.tensor as sharded
        from torch.optim.swa_utils import SWALR
        class Schedule(SWALR): ...
        def slope(x: sharded.DTensor | None, later: torch.futures.Future[int]): ...
        torch.library.define("other::kernel", "(int x) -> int")
        for use in (Schedule, lambda: torch.func.grad(slope), lambda: torch.optim.Adam([torch.ones(1)]).step(),
                    lambda: torch.autocast("cpu"), lambda: torch.jit.trace(torch.nn.ReLU(), torch.ones(1)).save("file"),
                    lambda: torch.ops.other.kernel(1), lambda: torch.ops.aten.add.Tensor(1, 2),
                    lambda: torch.cuda.is_anything(), lambda: torch.cuda.has_half or 1, lambda: torch.int4 or 1,
                    lambda: torch.backends.cudnn.benchmark_limit > 1, lambda: 1 in torch.cuda.default_generators,
                    lambda: int(torch._inductor.config.compile_threads), lambda: not torch.int4.is_signed,
                    lambda: torch.backends.quantized.engine != "x86"):
            with pytest.raises(NotImplementedError, match=r"torch\\.[\\w.]+ is not available"):
                use()
        assert Schedule and not hasattr(Schedule, "anything") and torch.qint8 not in ("auto", torch.int8)
        print(torch.cuda.is_available(), torch.distributed.is_initialized(), torch.jit.is_tracing(),
              torch.cuda.device_count(), isinstance(torch.ones(1), sharded.DTensor))
    """) == "False False False 0 False"


def test_an_absent_dtype_is_refused():
    under_compat("""
        x = torch.ones(1)
        for dtype in torch.qint8, torch.complex32, torch.uint4:
            for use in (x.to, x.view, x.type, torch.finfo, torch.iinfo, torch.nn.ReLU().to, torch.set_default_dtype,
                        lambda dtype: torch.scalar_tensor(1, dtype=dtype), lambda dtype: x.sum(dtype=dtype),
                        lambda dtype: torch.tensor([1], dtype=dtype), lambda dtype: torch.randn(1, dtype=dtype),
                        lambda dtype: torch.nn.Linear(1, 1, dtype=dtype), lambda dtype: x.softmax(0, dtype)):
                with pytest.raises((TypeError, NotImplementedError)):
                    use(dtype)
    """)


def test_what_would_change_a_result_unseen_is_refused():
    under_compat("""
        own = torch.library.custom_op("mine::same", lambda x: x, mutates_args=())
        for use in (lambda: torch.compile(torch.relu, backend=lambda graph, inputs: abs),
                    lambda: torch.library.Library("aten", "IMPL").impl("relu", abs, "CPU"),
                    lambda: torch.library.register_kernel(torch.ops.aten.relu.default, "cpu", abs),
                    lambda: torch.library.Library("_", "IMPL").fallback(abs, "CPU"),
                    lambda: torch.library.impl("mine::same", "Autograd", abs)):
            with pytest.raises(NotImplementedError, match="is not available"):
                use()
        torch.library.Library("aten", "IMPL").impl("relu", abs, "CUDA")
    """)


def test_a_compiled_module_and_the_version_can_be_saved():
    assert under_compat("""
        import io, pickle
        torch.save([torch.compile(torch.nn.PReLU()), torch.__version__], file := io.BytesIO())
        model, version = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
        assert b"compat._" not in file.getvalue()
        assert version == torch.__version__ and version.startswith("2.13.0+")
        print(*model.state_dict(), pickle.loads(b"ctinytensor.compat._running\\nVersion\\n.")("2.10") > "2.9")
    """) == "_orig_mod.weight True"


def test_what_only_prepares_runs_as_written():
    assert under_compat("""
        class Doubled(torch.autograd.Function):
            @staticmethod
            def forward(ctx, x):
                ctx.save_for_backward(x)
                return 2 * x
        @torch.compile(fullgraph=True)
        @torch.jit.script
        def run(x):
            with torch.autocast("cpu", enabled=False):
                return torch.utils.checkpoint.checkpoint(Doubled.apply, x, use_reentrant=False)
        print(torch.utils._pytree.tree_map(run, {"a": [1, (2,)]}))
    """) == "{'a': [2, (4,)]}"


def test_weights_download_into_the_cache_if_their_hash_is_right(tmp_path):
    tt.save({"w": tt.ones(1)}, tmp_path / "w-0000.pth")
    right = tmp_path / f"w-{hashlib.sha256((tmp_path / 'w-0000.pth').read_bytes()).hexdigest()[:8]}.pth"
    right.hardlink_to(tmp_path / "w-0000.pth")
    assert under_compat(f"""
        with pytest.raises(RuntimeError, match="hash"):
            torch.hub.load_state_dict_from_url("{tmp_path.as_uri()}/w-0000.pth", check_hash=True)
        print(torch.hub.load_state_dict_from_url("{right.as_uri()}", check_hash=True))
    """, TORCH_HOME=str(tmp_path)) == "{'w': tensor([1.])}"
    assert [path.name for path in (tmp_path / "hub/checkpoints").iterdir()] == [right.name]


@pytest.mark.parametrize("method", ["spawn", pytest.param("forkserver", marks=posix_only)])
def test_a_script_and_its_workers_get_it(method, tmp_path):
    (tmp_path / "script.py").write_text(textwrap.dedent("""
        import multiprocessing, sys
        import torch
        def draw():
            return torch.Tensor.__module__, round(torch.rand((), generator=torch.manual_seed(0)).item(), 4)
        if __name__ == "__main__":
            with multiprocessing.get_context(sys.argv[2]).Pool(1) as pool:
                print(sys.argv[1], pool.apply(draw))
    """))
    finished = python("-m", "tinytensor", tmp_path / "script.py", "-m", method)
    assert (finished.stderr, finished.stdout) == ("", "-m ('tinytensor', 0.4963)\n")


def test_threads_of_a_worker_can_import_it_at_once():
    folder = os.pathsep.join([str(PACKAGE / "compat" / "_path"), str(PACKAGE.parent)])
    assert output_of("""
        import sys, time
        from concurrent.futures import ThreadPoolExecutor
        def use(name):
            while name and "tinytensor" not in sys.modules:  # until the first thread is in the middle of it
                time.sleep(0.001)
            return __import__(name or "torch").ones(1).item()
        with ThreadPoolExecutor(4) as pool:
            print(*pool.map(use, ["torch", "torch.nn", "torch.utils.data", None]))
    """, PYTHONPATH=folder) == "1.0 1.0 1.0 1.0"


@pytest.mark.parametrize("program", [["app/__main__.py"], ["app"], ["app.zip"], ["app.pyc"], ["-m", "app"]])
def test_the_launcher_runs_a_program_as_python_does(program, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__main__.py").write_text(textwrap.dedent("""
        import atexit, pickle, sys
        class Net: ...
        atexit.register(lambda: print(pickle.dumps(Net), sys.argv))
        print(__name__, __file__, __package__, [each for each in sys.path if not each.endswith("_path")][:2])
        sys.exit(3)
    """))
    zipapp.create_archive(tmp_path / "app", tmp_path / "app.zip")
    py_compile.compile(tmp_path / "app/__main__.py", tmp_path / "app.pyc")
    plain, launched = (
        subprocess.run([sys.executable, *launcher, *program, "--", "-h"], cwd=tmp_path, capture_output=True,
                       env=os.environ | {"PYTHONPATH": str(PACKAGE.parent)})
        for launcher in ([], ["-m", "tinytensor"])
    )
    assert (launched.returncode, launched.stderr, launched.stdout) == (3, b"", plain.stdout)
