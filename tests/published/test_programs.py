"""Other people's libraries on published models, against PyTorch. They download the models: see `.ci/release`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from programs import PROGRAMS
from quantized import MODELS

pytestmark = pytest.mark.skipif(not os.environ.get("TINYTENSOR_DOWNLOADS"), reason="set TINYTENSOR_DOWNLOADS=1")
EXAMPLES = Path(__file__).parents[2] / "docs" / "examples" / "models"


def last_line(*arguments):
    finished = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=900)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.splitlines()[-1]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_gives_pytorchs_result(name):
    script = Path(__file__).with_name("programs.py")
    (library, ours), (peer, theirs) = (json.loads(last_line(script, name, *choice)) for choice in ([], ["torch"]))
    assert (library, peer) == ("tinytensor", "torch")
    for part, expected in zip(ours, theirs, strict=True):
        largest = np.abs(expected).max()
        assert 0 < largest < np.inf
        np.testing.assert_allclose(part, expected, 1e-3, 1e-3 * min(largest, 1), strict=True)


@pytest.mark.parametrize("name", MODELS)
def test_a_model_stays_close_at_8_bits(name):
    cosine, share = json.loads(last_line(Path(__file__).with_name("quantized.py"), name))
    assert cosine > 0.995 and share > 0.85


@pytest.mark.parametrize(("name", "arguments", "expected"), [
    ("search.py", ["How do I bake bread?"], "dough"), ("chat.py", ["What is the capital of France?"], "Paris"),
    ("embed_on_dask.py", [], "embedded 512 texts"),
])
def test_an_example(name, arguments, expected):
    assert expected in last_line(EXAMPLES / name, *arguments)
