"""What a declaration gives an operation, and what a faulty one does."""

import inspect
import typing

import numpy as np
import pytest
from support import python

import tinytensor as tt
from tinytensor._core.tensor import SLICE_BYTES
from tinytensor._dispatch.call import Operation
from tinytensor._dispatch.declaring import OPERATIONS, Declaration, function


def doubled(input: "Tensor", dim: "Int" = 0, *, exact: "Flag" = True) -> "Tensor":  # noqa: F821
    """Twice."""
    return tt.cat([input, input], dim) if exact else input * 2.0


def test_a_function_in_python_gets_out_an_in_place_form_and_checked_arguments():
    declaration = Declaration(doubled, True, True, out="same dtype", inplace="values")
    plain, in_place = Operation("doubled", "test"), Operation("doubled_", "test")
    plain._declare(declaration, False)
    in_place._declare(declaration, True)
    x = tt.ones(2)
    assert str(inspect.signature(plain)) == "(input, dim=0, *, exact=True, axis=None, out=None)"
    out = tt.empty(0)
    assert plain(np.ones(1, np.float32), axis=0, out=out) is out and out.tolist() == [1, 1]
    assert in_place(x, exact=False) is x and x.tolist() == [2, 2]
    for call, error, message in [
        (lambda: in_place(x), RuntimeError, "doubled_: the result has shape"),
        (lambda: in_place(np.ones(2)), TypeError, "doubled_: self must be a Tensor"),
        (lambda: plain(x, 0.5), TypeError, "doubled: dim must be an int"),
        (lambda: plain(x, exact=1), TypeError, "doubled: exact must be a bool"),
        (lambda: plain(x, out=tt.empty(0).int()), RuntimeError, "doubled: out must be float32"),
    ]:
        with pytest.raises(error, match=f"^{message}"):
            call()


@pytest.mark.parametrize(("options", "message"), [
    ({"name": "cat"}, "declared twice"), ({"out": "any"}, "unknown option"),
])
def test_a_faulty_declaration_is_an_import_error(options, message):
    with pytest.raises(ImportError, match=message):
        function(**options)(doubled)


@pytest.mark.parametrize(("call", "plain"), [
    ("tt.roll(x, 1, None)", "tt.roll(x, 1)"), ("tt.asarray(x, copy=np.True_)", "x"), ("tt.from_dlpack(x, copy=1)", "x"),
    ("tt.linalg.norm(x, keepdim=None)", "tt.linalg.norm(x)"),
    ("F.cosine_similarity(x, x + 1, None)", "F.cosine_similarity(x.view(-1), x.view(-1) + 1, 0)"),
])
def test_an_annotation_refuses_nothing_that_was_released(call, plain):
    names = {"tt": tt, "np": np, "F": tt.nn.functional, "x": tt.arange(4.0).view(2, 2)}
    tt.testing.assert_close(eval(call, names), eval(plain, names))


def test_a_size_that_equals_its_dim_is_still_an_int():
    assert type(tt.ones(3, 1).size(tt.tensor(1))) is int


def test_a_bool_is_no_axis():
    with pytest.raises(TypeError, match="std: axis must be an int"):
        tt.ones(2).std(axis=False)


def test_an_operation_can_be_asked_for_its_type_hints():
    assert typing.get_type_hints(tt.cat) == {}


def test_a_formula_that_was_edited_but_not_rebuilt_is_an_import_error():
    finished = python("-c", """if True:
        import importlib.machinery as machinery
        plain = machinery.SourceFileLoader.get_code
        def get_code(self, name):
            if not name.endswith("ufuncs.rounding"):
                return plain(self, name)
            return compile(self.get_source(name).replace('"floor(a)"', '"ceil(a)"'), name, "exec")
        machinery.SourceFileLoader.get_code = get_code
        import tinytensor
    """)
    assert "ImportError: floor has changed since its loops were built" in finished.stderr


def test_a_memoryview_slice_has_the_fields_that_we_fill():
    """An owner, a pointer, and a size, stride and suboffset for each of two dims. See `_kernels/memoryviews.pxd`."""
    assert SLICE_BYTES == 8 * (2 + 3 * 2)


def test_every_form_has_a_row_for_each_positional_parameter_in_order():
    """The call context indexes that table by position."""
    for operation in (each for table in list(OPERATIONS.values()) for each in list(table.values())):
        declaration = operation._declaration
        count = declaration.function.__code__.co_argcount - (operation._in_place and declaration.inplace == "flag")
        assert [row[2] for row in declaration.parameters(operation._in_place)[:count]] == [*range(count)], operation
