from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
from support import DTYPES, output_of

import tinytensor as tt

distributed = pytest.importorskip("distributed")

needs_install = pytest.mark.skipif(
    not entry_points(group="dask.sizeof", name="tinytensor"), reason="only an installed tinytensor has entry points"
)


@pytest.fixture(scope="module")
def client():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster, distributed.Client(cluster) as client:
        yield client


def test_tensors_travel_between_workers(client):
    first, second = client.nthreads()
    for dtype in DTYPES:
        tensor = tt.arange(6).to(getattr(tt, dtype)).view(2, 3).t()
        sent = client.scatter([tensor], workers=[first])[0]
        joined = client.submit(tt.cat, [sent, sent], workers=[second]).result()
        assert (joined.dtype, joined.tolist()) == (tensor.dtype, tensor.tolist() * 2)


def test_a_large_tensor_arrives_writable(client):
    assert client.submit(tt.ones, 1_000_000).result().add_(1).sum().item() == 2_000_000


@needs_install
def test_the_scheduler_knows_the_size(client):
    future = client.submit(tt.zeros, 1000, 250)
    distributed.wait(future)
    assert client.nbytes([future.key], summary=False) == {future.key: 1_000_000}


@needs_install
def test_the_size_of_views_and_borrowed_memory():
    from dask.sizeof import sizeof

    tensor = tt.from_numpy(np.zeros((10, 100)))
    assert [sizeof(view) for view in (tensor, tensor[0], tensor.expand(99, 10, 100))] == [8000, 800, 8000]


def test_importing_tinytensor_does_not_import_dask():
    assert output_of("import sys, tinytensor._interop.dask; print('dask' in sys.modules)") == "False"


def test_an_exported_module_runs_on_a_worker(client):
    module = tt.freeze(tt.export.load(Path(__file__).parents[1] / "graph" / "stored" / "pytorch-2.13.pt2").module())
    sent = client.scatter(module, broadcast=True)
    result = client.submit(lambda model: model(tt.ones(1, 2), mask=tt.ones(1).bool()), sent).result()
    assert result["y"].tolist() == [[42, 92]]
