"""A conjugate and its source share memory as PyTorch's do."""

import copy
import io
import pickle

import numpy as np
import pytest
import torch

import tinytensor as tt

VIEWS = """
x.conj(); x.mH; x.H; x.adjoint(); torch.conj(x.T); x.conj().conj(); x.mH.mH; x[1:].conj()[0]; x.conj().real; x.mH.imag
x.conj().imag.T[1]; x.conj().view(-1); x.conj().reshape(4); x.mH.reshape(4); x.conj().contiguous(); x.mH.contiguous()
x.conj().to(x.dtype); x.conj().to(torch.complex128); x.conj().detach(); x.conj().data; +x.conj(); x.conj().clone()
x.conj().resolve_conj(); x.conj().resolve_neg(); x.conj().imag.resolve_conj(); x.conj().imag.resolve_neg()
x.conj().conj_physical(); torch.atleast_3d(x.conj()); x.conj().hsplit(2)[1]; torch.linalg.diagonal(x.conj())
torch.broadcast_tensors(x.conj(), x)[0]; torch.meshgrid(x.conj()[0], indexing="ij")[0]; torch.einsum("ij->ji", x.conj())
torch.as_tensor(x.conj()); torch.asarray(x.conj()); x.new(x.conj()); list(x.conj())[1]; x.conj()[[1, 0]]; x.conj().t_()
copy.copy(x.conj()); copy.deepcopy(x.conj()); copy.deepcopy(x.conj().imag); x.conj().as_strided((2,), (2,), 1)
torch.nn.Parameter(x.conj(), requires_grad=False); torch.from_numpy(x.conj().numpy(force=True)); x[:0].conj()
x.conj().resize_(3); x.conj().set_(x.untyped_storage(), 1, (2,), (1,)); x.new_empty(0).set_(x.conj().untyped_storage())
"""
WRITES = """
y *= 2j; y += x; x *= y; y *= y; y /= 1 + 1j; y **= 2; y.copy_(z); y.copy_(x); x.copy_(y); y.fill_(1j)
y.zero_(); y.neg_(); y.masked_fill_(z.real > 1, 1j); torch.cat([z[:1], z[1:]], out=y)
y[0] = 1j; y[0, 1] += 2j; y[:, 0] = z[0]; y[[1, 0]] = z; y[z.real > 1] = 5j; y[...] = z.conj(); x[0] = y[1]; y[0] = y[1]
y.real = 9; y.imag = z.real; y.imag += 1; y.imag[0].abs_(); y.real.mul_(2); y.conj_physical_()
torch.add(z, 1j, out=y); torch.mul(y, z, out=y); torch.matmul(z, z, out=y); y.addmm_(z, z.mH)
torch.sum(z, 0, out=y[0]); torch.sort(z.real, out=(y.imag, torch.zeros(2, 2).long()))[0].add_(1); y.add_(1j).mul_(2j)
torch.nn.functional.relu(y.imag, inplace=True); y.index_add_(0, torch.tensor([1, 1]), z); y.tril_(); y.mT[0].cumsum_(0)
y = torch.fft.fft(x).conj()\\ny *= 2; y = x.new_empty(0).conj()\\ntorch.add(z, 1j, out=y); y.resize_(9)[4:] = 1j
"""


def statements(text):
    return [each.replace("\\n", "\n") for each in text.strip().replace("\n", "; ").split("; ")]


def names_for(library):
    x = library.tensor([[1 + 2j, 3 - 4j], [5 + 6j, 7 + 8j]])
    return {"torch": library, "copy": copy, "x": x, "y": x.conj(), "z": library.tensor([[1j, 2], [3 + 1j, 1]])}


def described(tensor):
    return tensor.tolist(), tensor.stride(), tensor.storage_offset(), tensor.is_conj(), tensor.is_neg()


@pytest.mark.parametrize("expression", statements(VIEWS))
def test_writes_show_in_both_directions(expression):
    def history(library):
        names = names_for(library)
        source, view = names["x"], eval(expression, names)
        yield described(view), view.data_ptr() == source.data_ptr(), view.untyped_storage() is source.untyped_storage()
        source.mul_(1 + 1j)
        yield view.tolist()
        view.add_(1j if view.is_complex() else 1)
        yield view.tolist(), source.tolist()

    assert list(history(tt)) == list(history(torch))


@pytest.mark.parametrize("statement", statements(WRITES))
def test_a_write_reaches_the_source(statement):
    ours, theirs = names_for(tt), names_for(torch)
    for names in ours, theirs:
        exec(statement, names)
    for name in "xyz":
        assert ours[name].is_conj() == theirs[name].is_conj()
        torch.testing.assert_close(torch.tensor(ours[name].tolist()), torch.tensor(theirs[name].tolist()))


@pytest.mark.parametrize("zipped", [True, False])
@pytest.mark.parametrize(("writer", "reader"), [(tt, tt), (tt, torch), (torch, tt)])
def test_a_checkpoint_keeps_the_views(writer, reader, zipped):
    names, file = names_for(writer), io.BytesIO()
    writer.save([names["x"], names["y"].T], file, _use_new_zipfile_serialization=zipped)
    writer.save([names["x"].imag, names["y"].imag], parts := io.BytesIO(), _use_new_zipfile_serialization=zipped)
    source, view = reader.load(io.BytesIO(file.getvalue()))
    assert source.mul_(2).mH.tolist() == view.tolist() == (names["y"].T * 2).tolist()
    source, view = reader.load(io.BytesIO(parts.getvalue()))
    assert source.mul_(2).neg().tolist() == view.tolist() == [[-4, 8], [-12, -16]]


def test_a_pickle_has_the_values():
    assert pickle.loads(pickle.dumps(names_for(tt)["y"].T)).tolist() == names_for(torch)["y"].T.tolist()


@pytest.mark.parametrize("position", [tt.tensor(1), np.int32(1)])
def test_any_kind_of_integer_selects_a_view(position):
    source = tt.zeros(2, 2, dtype=tt.complex64)
    source.conj()[position].add_(1j)
    assert source.tolist() == [[0, 0], [-1j, -1j]]
