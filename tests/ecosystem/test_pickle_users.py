"""Libraries that pickle tensors for their users. From 64 KiB on, protocol 5 hands the buffer itself to the file."""

import pytest

import tinytensor as tt

cloudpickle = pytest.importorskip("cloudpickle")
dask = pytest.importorskip("dask")
joblib = pytest.importorskip("joblib")


@pytest.fixture(params=["float32", "bfloat16"])
def large(request):
    return tt.arange(1_000_000).to(getattr(tt, request.param)).view(1000, -1).t()


def test_cloudpickle(large):
    assert tt.equal(cloudpickle.loads(cloudpickle.dumps(large, 5)), large)


@pytest.mark.parametrize("compress", [0, 1])
def test_joblib_files(large, compress, tmp_path):
    joblib.dump({"x": large}, tmp_path / "x", compress, protocol=5)
    assert tt.equal(joblib.load(tmp_path / "x")["x"], large)


def test_joblib_hashes_and_workers(large):
    assert joblib.hash(large) == joblib.hash(large.clone()) != joblib.hash(large + 1)
    results = joblib.Parallel(2)(joblib.delayed(tt.neg)(part) for part in large.chunk(2))
    assert tt.equal(tt.cat(results), -large)


def test_dask_processes(large):
    assert tt.equal(dask.delayed(tt.neg)(large).compute(scheduler="processes", num_workers=1), -large)
