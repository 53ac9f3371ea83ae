"""No operation takes a sparse tensor for a dense one."""

import io
import operator
import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

import tinytensor as tt
from tinytensor._ops.exports import operations_of
from tinytensor._ops.sparse.parts import AS_USUAL, ON_VALUES

X = tt.tensor([[0.0, 1], [0, 0]])
REFUSAL = "only holds and converts tinytensor.sparse_c.. tensors"


class Marked(tt.Tensor):
    pass


@pytest.fixture(params=["coo", "csr", "parameter", "subclass"])
def sparse(request):
    made = X.to_sparse_csr() if request.param == "csr" else X.to_sparse()
    return {"parameter": tt.nn.Parameter(made), "subclass": made.as_subclass(Marked)}.get(request.param, made)


def test_every_other_operation_refuses_by_name(sparse):
    for owner in "tinytensor", "Tensor", "tinytensor.nn.functional", "tinytensor.linalg":
        for called, operation in list(operations_of(owner).items()):
            is_own = "sparse" in operation._declaration.source
            if not is_own and called not in AS_USUAL | ON_VALUES | {"stride", "is_contiguous"}:
                with pytest.raises(NotImplementedError, match=f"^{called}: tinytensor {REFUSAL}"):
                    operation(sparse)


def test_what_is_no_operation_refuses_too(sparse):
    for use in (
        lambda s: s + 1, lambda s: X @ s, lambda s: X * s, operator.neg, lambda s: s == s, lambda s: s[0], list,
        lambda s: X[s], lambda s: X.clone().__setitem__(..., s), lambda s: s.__setitem__(0, 1), lambda s: s.T,
        lambda s: s.mT, lambda s: s.H, lambda s: s.real, lambda s: s.view(2, 2), lambda s: tt.cat([X, s]),
        lambda s: tt.stack([s, s]), lambda s: tt.tensor([[s]]), lambda s: tt.tensor([[[[[s]]]]]), np.asarray,
        lambda s: tt.add(X, X, out=s), lambda s: tt.collate([s, s]), lambda s: tt.pad_stack([s, s]), tt.from_dlpack,
        lambda s: tt.TensorDeque().append(s), lambda s: tt.Tensor([s]), lambda s: 1 in s, reversed, memoryview,
    ):
        with pytest.raises((NotImplementedError, BufferError), match=REFUSAL):
            use(sparse)
    assert sparse.to_dense().tolist() == X.tolist()


@pytest.mark.parametrize("use", [bool, float, tt.Tensor.item])
def test_one_value_is_not_read(use):
    with pytest.raises(NotImplementedError, match=REFUSAL):
        use(tt.ones(1).to_sparse())


@pytest.mark.parametrize("suffix", ["npy", "npz", "safetensors"])
def test_a_flat_format_refuses(suffix, tmp_path):
    with pytest.raises(TypeError, match="is sparse"):
        tt.save(X.to_sparse(), tmp_path / f"x.{suffix}")


def test_a_vast_one_costs_only_its_values():
    vast = tt.sparse_coo_tensor([[5], [1 << 29]], [1.0], (1 << 30, 1 << 30))
    assert sys.getsizeof(vast) < 2000 and vast._repr_html_() is None and vast.coalesce()._nnz() == 1


def test_the_profiler_and_a_modules_display_allow_for_it(sparse):
    with tt.profiler.profile(profile_memory=True) as profile:
        layer = tt.nn.ParameterList([sparse.clone()])
    assert sum(event.cpu_memory_usage for event in profile.events()) > 0 and "ParameterList" in layer._repr_html_()


def test_freezing_leaves_it(sparse):
    layer = tt.nn.Linear(2, 2)
    layer.weight = tt.nn.Parameter(sparse)
    assert tt.weight_format(tt.freeze(layer).weight) is None and layer.weight.to_dense().tolist() == X.tolist()


@pytest.mark.parametrize("is_zip", [True, False])
@pytest.mark.parametrize("layout", [tt.sparse_coo, tt.sparse_csr])
@pytest.mark.parametrize("index", [-1, 2])
def test_indices_out_of_range_are_refused(layout, index, is_zip):
    spoiled = X.to_sparse(layout=layout)
    (spoiled.indices() if spoiled.is_sparse else spoiled.col_indices())[-1] = index
    tt.save(spoiled, file := io.BytesIO(), _use_new_zipfile_serialization=is_zip)
    for use in spoiled.to_dense, lambda: tt.load(io.BytesIO(file.getvalue())):
        with pytest.raises(RuntimeError, match=f"the index {index} is out of range"):
            use()


def test_a_stored_pickle_opens():
    coordinates, compressed, storage = pickle.loads(Path(__file__).with_name("stored.pickle").read_bytes())
    assert coordinates.is_coalesced() and compressed.is_sparse_csr and storage.tolist() == X.flatten().tolist()
    assert coordinates.to_dense().tolist() == compressed.to_dense().tolist() == X.tolist()
