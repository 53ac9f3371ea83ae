from pathlib import Path

import pytest
from support import output_of, python

from tinytensor._kernels import cpu

REPORT = "from tinytensor._kernels import cast; print(cast.__spec__.loader_state)"


@pytest.mark.parametrize("name", cpu.available)
def test_the_variable_picks_the_build(name):
    assert output_of(REPORT, TINYTENSOR_ISA=name) == name


def test_the_best_build_is_the_default():
    assert output_of(REPORT, TINYTENSOR_ISA="") == cpu.available[-1]


def test_an_unknown_instruction_set_is_refused():
    assert "ImportError: TINYTENSOR_ISA is 'mmx'" in python("-c", REPORT, TINYTENSOR_ISA="mmx").stderr


@pytest.mark.parametrize("name", [name for name in cpu.available if name != cpu.instruction_set])
def test_the_kernels_pass_in_the_other_builds(name):
    stems = ("cast", "copy", "cat_kernel", "map", "basics", "division", "reduce", "fold")
    files = [Path(__file__).with_name(f"test_{stem}.py") for stem in stems]
    finished = python("-m", "pytest", "-qx", "-p", "no:cacheprovider", "-k", "not serial", *files, TINYTENSOR_ISA=name)
    assert finished.returncode == 0, finished.stdout + finished.stderr
