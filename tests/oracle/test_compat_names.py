"""Every name that `compat` lists is in PyTorch, and is the same kind of thing, with the same signature and answers."""

import json

import compat_probes
import pytest
from support import python

from tinytensor.compat._names import NAMES

# What we lack, and so deny, as a build of PyTorch without it does
NOT_BUILT_IN = {
    "torch._C._has_mkldnn", "torch.backends.mkl.is_available", "torch.backends.mkldnn.is_available",
    "torch.backends.nnpack.is_available", "torch.backends.openmp.is_available", "torch.distributed.is_available",
    "torch.distributed.is_gloo_available", "torch.backends.opt_einsum.is_available", "torch.profiler.kineto_available",
    "torch.distributed.rpc.is_available",
}
OUR_OWN = {
    "torch.version.git_version": ["None"],
    "torch.utils.checkpoint.SAC_IGNORED_OPS": ["set()"],  # of PyTorch's own operators
    "torch.backends.cpu.get_cpu_capability": [{"it()": repr(name)} for name in ("DEFAULT", "AVX2", "AVX512")],
}
SAFER_DEFAULT = {"torch.hub.load_state_dict_from_url", "torch.utils.model_zoo.load_url"}
OTHER_SIGNATURES = {
    "torch.autograd.no_grad", "torch.autograd.grad_mode.no_grad",  # PyTorch's does not show the function that it takes
    "torch._C.dtype", "torch.types._dtype", "torch.cuda.CudaError",  # no program makes one
    "torch.utils.weak.WeakIdKeyDictionary",  # without `ref_type`
    "torch.jit.trace", "torch.jit.trace_module",  # the default of `_compilation_unit` is an object of PyTorch's
}
ANY_ARGUMENTS = [["args", "VAR_POSITIONAL", "_empty"], ["kwargs", "VAR_KEYWORD", "_empty"]]


def probed(*arguments):
    finished = python(compat_probes.__file__, *arguments)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def ours():
    return probed()


@pytest.fixture(scope="module")
def theirs():
    return probed("torch")


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_as_in_pytorch(name, ours, theirs):
    got, expected = ours[name], theirs[name]
    assert got["kind"] == expected["kind"]
    if name in OTHER_SIGNATURES:
        assert got["signature"] != expected["signature"]
    elif name in SAFER_DEFAULT:
        assert got["signature"] == [*expected["signature"][:-1], ["weights_only", "POSITIONAL_OR_KEYWORD", "None"]]
    elif expected.get("signature") not in (None, ANY_ARGUMENTS):
        assert got["signature"] == expected["signature"]
    if name in NOT_BUILT_IN:
        assert got["answers"] in ("False", {"it()": "False"})
    elif name in OUR_OWN:
        assert got["answers"] in OUR_OWN[name]
    else:
        assert got["answers"] == expected["answers"]


def test_each_function_has_a_use_that_works(theirs):
    failing = [name for name in NAMES if theirs[name]["kind"] in ("function", "class")
               and all(answer.startswith("raises") for answer in theirs[name]["answers"].values())]
    assert failing == ["torch.ops.load_library"]


def test_no_use_is_miswritten(theirs):
    assert "raises NameError" not in str(theirs) and "raises SyntaxError" not in str(theirs)


@pytest.mark.parametrize("name", compat_probes.PROGRAMS)
def test_a_program_sees_what_it_does_in_pytorch(name, ours, theirs):
    assert ours[name] == theirs[name]


def test_each_module_and_stand_in_is_in_pytorch(ours, theirs):
    assert ours["missing"] == theirs["missing"] == []
