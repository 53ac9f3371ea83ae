import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import output_of, python

import tinytensor as tt
from tinytensor._kernels.simd import cpu

REPORT = "from tinytensor._kernels.packed import microkernels as kernel; print(kernel.__spec__.loader_state)"
DOT_PRODUCTS = ("dotprod", "avxvnni", "avx512vnni")
PAIR_PRODUCTS = ("avx512bf16", "amx")
# The tests that are run again on the other instruction sets, and the kernels that each is there for.
RERUN = {
    "kernels/copy": "copy.cast copy.cat copy.masked copy.rows copy.strided copy.transpose",
    "kernels/elementwise": "elementwise.division elementwise.fallback elementwise.map elementwise.exponential_loops "
                           "elementwise.rounding_loops elementwise.trigonometric_loops elementwise.special_loops",
    "kernels/gemm": "gemm.gemm gemm.microkernels gemm.pairs",
    "kernels/fft": "fft.rows",
    "kernels/nn": "nn.attention nn.bags nn.convolution nn.depthwise nn.image_codes nn.moments nn.norms nn.patches "
                  "nn.pooling nn.resampling nn.sampling nn.softmax nn.windows nn.winograd",
    "kernels/packed": "packed.microkernels packed.packing packed.product packed.quantizing",
    "kernels/reduce": "reduce.distances reduce.loops reduce.strided",
    "graph/test_passes.py": "nn.rotary",
    "ops/libraries": "libraries.audio libraries.boxes libraries.regions",
    "ecosystem/test_image_files.py": "libraries.png",
    "nn/test_module.py": "nn.noise",
    "ops/indexing": "copy.gather copy.ranges elementwise.equal",
    "ops/pointwise": "elementwise.arithmetic_loops elementwise.comparison_loops elementwise.logic_loops "
                     "elementwise.choices_loops",
    "ops/test_short_cuts.py": "gemm.elimination",
    "ops/sorting": "reduce.scan sort.counting sort.radix sort.search sort.sort",
}


@pytest.mark.parametrize("name", cpu.available)
def test_the_variable_picks_the_build(name):
    report = REPORT.replace("packed import microkernels", "gemm import pairs") if name in PAIR_PRODUCTS else REPORT
    assert output_of(report, TINYTENSOR_ISA=name) == name


def test_the_best_proven_build_is_the_default():
    assert output_of(REPORT, TINYTENSOR_ISA="") == [name for name in cpu.available if name not in cpu.UNPROVEN][-1]


@pytest.mark.skipif("avx512" not in cpu.available, reason="the CPU or the build lacks AVX-512")
def test_the_copies_reuse_avx2():
    report = REPORT.replace("packed import microkernels", "copy import cast")
    assert output_of(report, TINYTENSOR_ISA="avx512") == output_of(report, TINYTENSOR_ISA=cpu.available[-1]) == "avx2"


def test_an_unknown_instruction_set_is_refused():
    assert "ImportError: TINYTENSOR_ISA is 'mmx'" in python("-c", REPORT, TINYTENSOR_ISA="mmx").stderr


@pytest.mark.parametrize("name", [name for name in cpu.available if name != cpu.instruction_set])
def test_the_kernels_pass_in_the_other_builds(name):
    differs_in_dots = name in DOT_PRODUCTS or (
        cpu.instruction_set in DOT_PRODUCTS and name == cpu.EXTENDS[cpu.instruction_set]
    )
    folders = [Path(__file__).parents[2] / folder for folder in (["kernels/packed"] if differs_in_dots else RERUN)]
    if name in PAIR_PRODUCTS:
        folders = [Path(__file__).parents[1] / "gemm" / "test_bfloat16_products.py"]
    chosen = "not serial and not ulp"  # those of accuracy in ulps try every build themselves
    finished = python("-m", "pytest", "-qx", "-p", "no:cacheprovider", "-k", chosen, *folders, TINYTENSOR_ISA=name)
    assert finished.returncode == 0, finished.stdout + finished.stderr


def test_the_rerun_covers_every_kernel():
    for name in "_engine.packed _graph.passes _ops.libraries.audio _ops.libraries.png _ops.libraries.vision".split():
        import_module(f"tinytensor.{name}")
    for name in dir(tt) + dir(tt.nn.functional) + dir(tt.fft) + dir(tt.nn):  # some kernels load on first use
        repr([getattr(owner, name, None).__doc__ for owner in (tt, tt.nn.functional, tt.fft)])
    kernels = [name for name, module in sys.modules.items() if name.startswith("tinytensor._kernels.")
               and module.__spec__.loader_state]
    assert sorted(kernels) == sorted(f"tinytensor._kernels.{name}" for name in " ".join(RERUN.values()).split())
