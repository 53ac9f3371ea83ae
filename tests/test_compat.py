"""`compat.install` changes the whole process, so each test has one of its own."""

import hashlib
import textwrap

import pytest
from support import output_of, posix_only, python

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
        assert util.find_spec("torch") and F.relu is tinytensor.nn.functional.relu and not hasattr(tinytensor, "jit")
        assert issubclass(torch.nn.BatchNorm2d, _BatchNorm) and torch.nn.utils.weight_norm is weight_norm
        assert (2, 4) < torch.__version__ < "2.100" and not hasattr(torch, "no_such_name")
        print(metadata.version("torch"), torch.ones(1).dtype, torch.randperm(5, generator=torch.manual_seed(0)))
    """) == "2.13.0 torch.float32 tensor([4, 0, 1, 3, 2])"


def test_what_is_absent_can_be_named_and_asked_about_but_not_used():
    assert under_compat("""
        import torch.distributed.tensor as sharded
        from torch.optim.lr_scheduler import LambdaLR
        class Schedule(LambdaLR): ...
        @torch.func.grad
        def slope(x: sharded.DTensor | None): ...
        for use in (Schedule, lambda: slope(1), lambda: torch.optim.Adam([]), lambda: torch.autocast("cpu"),
                    lambda: torch.jit.trace(torch.nn.ReLU(), ()), lambda: torch.ops.other.kernel(1),
                    lambda: torch.nn.modules.module.register_module_forward_hook(slope)):
            with pytest.raises(NotImplementedError, match=r"torch\\.[\\w.]+ is not available"):
                use()
        print(torch.cuda.is_available(), torch.distributed.is_initialized(), torch.jit.is_tracing(),
              torch.cuda.device_count(), isinstance(torch.ones(1), sharded.DTensor))
    """) == "False False False 0 False"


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
