import signal
import sys
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

import tinytensor as tt

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

pytest.register_assert_rewrite("file_checks", "spoiling", "support")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts with it ignored

# That of `python -m tinytensor.compat install` is no oracle, and importing it would change this whole process.
if (spec := find_spec("torch")) and not spec.submodule_search_locations:
    sys.modules["torch"] = None


@pytest.fixture(autouse=True)
def default_grad_mode():
    """A bare `set_grad_enabled(False)` would last into the next test."""
    with tt.inference_mode(False):
        yield


@pytest.fixture(params=[1, 3], ids=["serial", "threaded"])
def threads(request):
    from support import with_threads  # only now that its assertions are rewritten

    with with_threads(request.param):
        yield request.param
