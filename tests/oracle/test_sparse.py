"""Sparse tensors and typed storages against PyTorch's, by their text, which shows every part."""

import copy
import io
import pickle

import pytest
import torch

import tinytensor as tt

pytestmark = pytest.mark.filterwarnings("ignore:(Sparse|TypedStorage|Validating)")

START = """
x = torch.tensor([[0., 1, 0, 0], [2, 0, 0, 3], [0, 0, 0, 0], [0, 4, 5, 0]])
s, c, i, v = x.to_sparse(), x.to_sparse_csr(), torch.tensor([[1, 0, 1], [0, 1, 0]]), torch.tensor([1., 2, 3])
u, batch, hybrid = torch.sparse_coo_tensor(i, v, (2, 2)), torch.stack([x, x.T]), torch.stack([x, 2 * x], 2)
"""
MADE = """
s; c; u; x.to_sparse_csc(); x.to_sparse_bsr((2, 1)); x.to_sparse_bsc((2, 2)); x.to_sparse(1); hybrid.to_sparse(2)
batch.to_sparse_csr(); batch.to_sparse_csc(); hybrid.to_sparse_csr(1)
hybrid.to_sparse_bsr((2, 2), 1); x.bool().to_sparse(); x.cfloat().to_sparse_csr(); x.half().to_sparse()
(0 * x).to_sparse(); (0 * x).long().to_sparse_csr(); x[:0].to_sparse(); x[1, 0].to_sparse(); u.coalesce(); u.long()
u.to_sparse_csr(); s.to_sparse_csc(); s.to_sparse_bsr((2, 2)); c.to_sparse(); c.to_sparse_csc(); c.double()
x.to_sparse_csc().to_sparse(); x.to_sparse(layout=torch.sparse_csc)
torch.sparse_coo_tensor(i, v); torch.sparse_coo_tensor(size=(2, 3)); torch.sparse_coo_tensor([[]], [])
torch.sparse_coo_tensor(i.int(), v, dtype=torch.int8); torch.sparse_coo_tensor([[0, 2]], [[1, 2], [3, 4]])
torch.sparse_csr_tensor([0, 1, 2], [1, 0], [1, 2]); torch.sparse_csc_tensor(i[1].sort()[0].int(), i[0, :1].int(), [5.])
torch.sparse_bsr_tensor(crow_indices=[0, 1], col_indices=[1], values=[[[1, 2]]])
torch.sparse_bsc_tensor([0, 1], [1], [[[1, 2]]], (3, 2)); u.clone().copy_(s.double()); c.clone().copy_(c.long())
torch.sparse_compressed_tensor([0, 2], [0, 3], [1, 2], layout=torch.sparse_csc); torch.nn.Parameter(s)
torch.nn.Parameter(c)
"""
ASKED = """
s.to_sparse() is s.coalesce() is s.cpu() is s.to(torch.float32) is torch.as_tensor(s) is s; c.to_sparse_csr() is c
s.stride(), s.is_contiguous(), s.type(), len(s), s.numel(), s.size(1), s.dim(), s.device, s.is_meta, s.dtype
[(t.is_sparse, t.is_sparse_csr, t.layout, t.sparse_dim(), t.dense_dim()) for t in (x, s, c, hybrid.to_sparse_csc(1))]
s.indices(), s.values(), u._indices(), u._values(), u._nnz(), u.is_coalesced(), c.to_sparse().is_coalesced()
c.crow_indices(), c.col_indices(), c.values(), (t := x.to_sparse_csc()).ccol_indices(), t.row_indices()
u._values().data_ptr() == v.data_ptr(), u.clone()._values().data_ptr() == v.data_ptr(), s.detach(), s.data
s.values().mul_(2), s; x.to_dense(torch.int8), x.double().to(s).dtype; x.to_sparse_bsr((2, 2)).to_sparse().coalesce()
(t := s.to("meta")).is_meta, t.device, t.layout, t.shape
(t := x[1].storage()).tolist(), len(t), t.size(), t.nbytes(), t.element_size(), t[-3], t.dtype, t.device, list(t)
(t := x.storage()).data_ptr() == x.data_ptr(), t.untyped().nbytes(), torch.is_storage(t), t.fill_(2).tolist(), x
torch.Tensor(x.storage()), x.new(x.storage()), torch.empty(0).set_(x.storage(), 1, (2,), (3,)), x.storage().clone()[1]
[t := torch.TypedStorage([1, 2], dtype=torch.int16), t.resize_(1), t.copy_(torch.UntypedStorage([3, 1])).tolist()][2]
torch.TypedStorage.from_buffer(b"abcde", "big", 2, 1, dtype=torch.int16).tolist()
"""
REFUSED = """
u.indices(); u.values(); c.indices(); c.coalesce(); c.stride(); x.is_coalesced(); x.values(); s.crow_indices()
c.ccol_indices(); s.to_sparse(1); x.to_sparse(0); x.to_sparse(3); x.to_sparse_bsr((3, 1)); s.to_dense(torch.double)
torch.stack([x, 0 * x]).to_sparse_csr()
torch.sparse_coo_tensor([0, 1], [1, 2], (2,)); torch.sparse_coo_tensor(i, v[:2])
x.copy_(s); s.copy_(x); c.copy_(s); c.copy_(x.add(1).to_sparse_csr()); s.untyped_storage(); s.data_ptr(); s.tolist()
torch.sparse_coo_tensor(i, v, (1, 2), check_invariants=True)
torch.sparse_coo_tensor(-i, v, (2, 2), check_invariants=True)
torch.sparse_coo_tensor(i, v, (2, 2), is_coalesced=True, check_invariants=True); torch.LongTensor(x.storage())
torch.sparse_csr_tensor([0, 2, 1], [0], [1], (2, 2), check_invariants=True)
torch.sparse_csr_tensor([0, 1], [2], [1], (1, 2), check_invariants=True)
"""


def split(text):
    return [each.strip() for each in text.strip().replace("\n", ";").split(";")]


def evaluate(library, expression):
    exec(START, names := {"torch": library})
    return eval(expression, names)


def text(value):
    """The longer name of the package moves the ends of lines."""
    return " ".join(repr(value).replace("tinytensor.", "torch.").split())


@pytest.mark.parametrize("expression", split(MADE))
def test_a_sparse_tensor_is_made_copied_and_saved(expression):
    ours, theirs = evaluate(tt, expression), evaluate(torch, expression)
    for each in ours, copy.copy(ours), copy.deepcopy(ours), pickle.loads(pickle.dumps(ours)):
        assert text(each) == text(theirs)
    assert ours.to_dense().tolist() == theirs.to_dense().tolist()
    for writer, value, reader in (tt, ours, torch), (torch, theirs, tt), (tt, ours, tt):
        for zipped in True, False:
            writer.save(value, file := io.BytesIO(), _use_new_zipfile_serialization=zipped)
            loaded = reader.load(io.BytesIO(file.getvalue()))
            assert text(loaded) == text(theirs)
            assert not theirs.is_sparse or loaded.is_coalesced() == theirs.is_coalesced()
            if reader is tt:
                outline = tt.load(io.BytesIO(file.getvalue()), map_location="meta")
                assert outline.is_meta and (outline.shape, outline.layout) == (ours.shape, ours.layout)


@pytest.mark.parametrize("expression", split(ASKED))
def test_a_question(expression):
    assert text(evaluate(tt, expression)) == text(evaluate(torch, expression))


@pytest.mark.parametrize("expression", split(REFUSED))
def test_a_refusal(expression):
    for library in torch, tt:
        with pytest.raises(RuntimeError):
            evaluate(library, expression)


def test_lines_break_as_pytorchs_do():
    for expression in "u", "hybrid.to_sparse(2)":
        assert repr(evaluate(tt, expression)).replace("tinytensor.", "torch.") == repr(evaluate(torch, expression))


@pytest.mark.parametrize("assign", [False, True])
def test_a_module_holds_them(assign):
    def run(library):
        def graph(text):
            module = library.nn.Linear(1, 1, bias=False)
            module.weight = library.nn.Parameter(evaluate(library, text))
            module.register_buffer("edges", evaluate(library, text))
            return module

        module = graph("s")
        module.load_state_dict(graph("x.T.triu().to_sparse()").state_dict(), assign=assign)
        module.edges = module.edges.to_sparse_csr()
        return text([dict(module.to("cpu", library.float64).state_dict()), module.weight])

    assert run(tt) == run(torch)
