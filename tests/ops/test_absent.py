"""A question about what is out of scope gets the true answer, and a request an error."""

import sys

import pytest

import tinytensor as tt


def test_no_mode_turns_gradients_on():
    with tt.enable_grad(), tt.set_grad_enabled(True):
        x = tt.ones(1) * 2
        assert not tt.is_grad_enabled() and tt.is_inference_mode_enabled()
    assert tt.is_inference(x) and x.is_inference() and not x.requires_grad


@pytest.mark.parametrize(("request_", "lacking"), [
    (tt.Tensor.backward, "autograd"), (tt.Tensor.requires_grad_, "autograd"), (tt.Tensor.cuda, "GPU"),
    (tt.Tensor.to_sparse, "sparse"), (tt.Tensor.share_memory_, "shared"),
])
def test_a_request_names_what_is_lacking(request_, lacking):
    with pytest.raises(RuntimeError, match=lacking):
        request_(tt.ones(1))


def test_a_setting_without_effect_says_so():
    tt.set_num_interop_threads(4)
    assert tt.get_num_interop_threads() == 1
    assert tt.set_flush_denormal(True) is False
    assert (tt.tensor(1e-38) / 64).item() > 0


@pytest.mark.parametrize("call", [tt.special.bessel_j0, tt.linalg.lu])
def test_without_scipy_the_error_says_what_to_install(call, monkeypatch):
    for name in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match="pip install"):
        call(tt.eye(20))
