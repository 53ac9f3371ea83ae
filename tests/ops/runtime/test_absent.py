"""A question about what is out of scope gets the true answer, and a request an error."""

import sys

import pytest

import tinytensor as tt


def test_no_mode_makes_a_tensor_track_gradients():
    with tt.enable_grad(), tt.set_grad_enabled(True):
        x = tt.ones(1) * 2
        assert tt.is_grad_enabled() and not tt.is_inference_mode_enabled()
    assert tt.is_inference(x) and x.is_inference() and not x.requires_grad


def test_a_mode_ends_with_its_block_even_on_an_error():
    with pytest.raises(KeyError), tt.inference_mode():
        assert not tt.is_grad_enabled() and tt.is_inference_mode_enabled()
        raise KeyError
    assert tt.is_grad_enabled() and not tt.is_inference_mode_enabled()


@pytest.mark.parametrize(("request_", "lacking"), [
    (tt.Tensor.backward, "autograd"), (tt.Tensor.retain_grad, "autograd"), (tt.Tensor.cuda, "GPU"),
    (tt.Tensor.share_memory_, "shared"),
])
def test_a_request_names_what_is_lacking(request_, lacking):
    with pytest.raises(RuntimeError, match=lacking):
        request_(tt.ones(1))


def test_a_request_with_pytorchs_keywords_names_it_too():
    with pytest.raises(RuntimeError, match="autograd"):
        tt.ones(1).backward(retain_graph=True)
    with pytest.raises(RuntimeError, match="GPU"):
        tt.ones(1).cuda(non_blocking=True)


def test_a_setting_without_effect_reads_back():
    try:
        tt.set_num_interop_threads(4)
        tt.use_deterministic_algorithms(mode=True, warn_only=True)
        assert tt.get_num_interop_threads() == 4
        assert tt.are_deterministic_algorithms_enabled() and tt.is_deterministic_algorithms_warn_only_enabled()
    finally:
        tt.set_num_interop_threads(1)
        tt.use_deterministic_algorithms(False)


@pytest.mark.parametrize("call", [tt.special.bessel_j0, tt.linalg.lu])
def test_without_scipy_the_error_says_what_to_install(call, monkeypatch):
    for name in ["scipy", *(name for name in sys.modules if name.startswith("scipy."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ImportError, match="pip install"):
        call(tt.eye(20))
