"""What a declaration says that it writes, and its operators. `safety/test_declared_facts.py` runs every operation."""

import pytest
from support import output_of

import tinytensor as tt
from tinytensor._ops.aten import operation_for

F = tt.nn.functional
RUNNING = "running_mean", "running_var"


@pytest.mark.parametrize(("target", "expected"), [
    ("aten.add.Tensor", (tt.add, {})), ("torch.ops.aten.add_.Tensor", (tt.Tensor.add_, {})),
    ("aten::_softmax", (tt.softmax, {})), ("aten::native_layer_norm", (tt.layer_norm, {})),
    ("aten::batch_norm", (tt.batch_norm, {})), ("aten::linear", (F.linear, {})), ("aten::to.dtype", (tt.Tensor.to, {})),
    ("aten::unfold", (tt.Tensor.unfold, {})), ("aten::im2col", (F.unfold, {})), ("aten::norm", (tt.norm, {})),
    ("aten::linalg_norm", (tt.linalg.norm, {})), ("aten::special_softmax", (tt.special.softmax, {})),
    ("aten::silu_", (F.silu, {"inplace": True})), ("aten::dropout_", (F.dropout, {"inplace": True})),
    ("aten::collate", None), ("aten::set_num_threads", None), ("aten::__reduce_ex__", None), ("aten::apply_", None),
    ("aten::rfft", None), ("prim::add", None), ("add", None), ("", None),
])
def test_an_operator_is_found_by_any_spelling(target, expected):
    assert operation_for(target) == expected


def test_a_lookup_loads_only_what_it_finds():
    assert output_of("""
        import sys
        from tinytensor._ops.aten import operation_for
        print(operation_for("aten::native_layer_norm")[0].__name__, "tinytensor._ops.spectral.fft" in sys.modules)
    """) == "layer_norm False"


@pytest.mark.parametrize(("operation", "arguments", "expected"), [
    (tt.add, None, ("out",)), (tt.Tensor.add_, None, ("input",)), (tt.Tensor.copy_, None, ("self",)), (tt.t, None, ()),
    (F.silu, None, ("input",)), (F.silu, {}, ()), (F.silu, {"inplace": True}, ("input",)), (F.relu_, {}, ("input",)),
    (F.batch_norm, None, RUNNING), (F.batch_norm, {}, ()), (tt.batch_norm, {"training": True}, RUNNING),
    (F.instance_norm, {}, RUNNING), (F.instance_norm, {"use_input_stats": False}, ()),
    (F.embedding, {}, ()), (F.embedding, {"max_norm": 0.0}, ("weight",)), (F.embedding_bag, {}, ()),
])
def test_what_is_written_follows_the_arguments(operation, arguments, expected):
    assert operation._declaration.written(operation._in_place, arguments) == expected
