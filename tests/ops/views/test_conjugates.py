"""`conj` is a copy, so a write that PyTorch would pass on to the source is refused."""

import numpy as np
import pytest

import tinytensor as tt


@pytest.mark.parametrize("conjugate", [
    tt.conj, tt.adjoint, lambda x: x.mH, lambda x: x.H, lambda x: x[:1].conj()[0], lambda x: x.conj().imag,
    lambda x: x.conj().conj(),
])
def test_a_write_that_should_reach_the_source_is_refused(conjugate):
    source = tt.tensor([[1 + 2j, 3j], [4, 5]])
    result = conjugate(source)
    before = result.tolist()
    for write in (result.zero_, lambda: result.mul_(2), lambda: result.__setitem__(0, 1)):
        with pytest.raises(RuntimeError, match=r"conj\(\).*clone"):
            write()
    assert result.tolist() == before


def test_it_can_be_written_once_the_source_is_gone():
    source = tt.tensor([1 + 2j])
    result, view = source.conj(), source[:]
    del source
    with pytest.raises(RuntimeError, match="read-only"):
        result.mul_(2)
    del view
    assert result.mul_(2).tolist() == [2 - 4j] and result.resize_(9)[0] == 2 - 4j
    assert result.resolve_conj() is result


def test_borrowed_memory_may_outlive_its_tensor():
    with pytest.raises(RuntimeError, match="read-only"):
        tt.from_numpy(np.array([1j])).conj().zero_()


def test_the_source_and_resolved_copies_can_be_written():
    source = tt.tensor([1 + 2j])
    for copy in (source.conj().resolve_conj(), source.conj().clone(), source.conj_physical()):
        assert copy.mul_(2).tolist() == [2 - 4j]
    source *= source.conj()
    assert source.tolist() == [5]
