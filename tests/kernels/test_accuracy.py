"""The float32 functions against float64. `asv_bench/accuracy.py` does the same with far more inputs."""

from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from support import python

from tinytensor._kernels.cpu import available

SCRIPT = str(Path(__file__).parents[2] / "asv_bench" / "accuracy.py")
ACCURACY = run_path(SCRIPT)


@pytest.mark.parametrize("instruction_set", available)
def test_every_function_is_within_two_ulp(instruction_set):
    finished = python(SCRIPT, "--stride", "20011", TINYTENSOR_ISA=instruction_set)
    assert (finished.returncode, finished.stderr) == (0, "")
    header, _, *rows = [line.split("|") for line in finished.stdout.splitlines()]
    assert instruction_set in header[2] and len(rows) == len(ACCURACY["REFERENCES"])
    assert [row for row in rows if not float(row[2]) <= 2] == []


def test_the_measure_sees_errors():
    got = np.array([1 + 3 * 2.0**-23, 0, np.nan, np.nan, 1, np.inf, np.finfo(np.float32).max])
    exact = np.array([1, 5 * 2.0**-149, np.nan, 1, np.nan, 1e300, np.inf])
    assert ACCURACY["ulp_errors"](got, exact, exact).tolist() == [3, 5, 0, np.inf, np.inf, 0, 1]
