"""The smallest case of each way in which a call has been able to crash, hang or do half of its work."""

import warnings
import weakref

import numpy as np
import pytest
from spoiling import HUGE
from support import output_of

import tinytensor as tt
import tinytensor.array_api as xp


@pytest.mark.parametrize("method", [
    tt.Tensor.sizes, tt.UntypedStorage.clone, tt.TensorDeque.view, tt.Generator.initial_seed, tt.dtype.to_real,
    type(iter(tt.ones(1))).__length_hint__, type(tt.zeros).__reduce__,
])
def test_a_method_checks_what_it_is_called_on(method):
    with pytest.raises(TypeError, match="doesn't apply to a 'int'"):
        method(5)


@pytest.mark.parametrize("base", tt.Tensor.__mro__[1:-1])
def test_the_bases_of_tensor_have_no_instances(base):
    for cls in base, type("Derived", (base,), {}):
        with pytest.raises(TypeError, match="no instances"):
            cls()


def test_a_second_init_leaves_shared_constants_alone():
    tt.ones(1).device.__init__("cuda")
    tt.strided.__init__("other")
    assert (str(tt.ones(1).device), repr(tt.strided)) == ("cpu", "tinytensor.strided")


@pytest.mark.parametrize("version", [(), []])
def test_an_empty_dlpack_version_is_not_indexed(version):
    with pytest.raises(ValueError, match="unpack"):
        tt.ones(1).__dlpack__(max_version=version)


def test_searching_does_not_write_to_a_0d_ndarray():
    values, known = np.array([300, 1, 2, 3], "int16"), tt.tensor([1, 2], dtype=tt.int8)
    assert not tt.isin(values[0, ...], known) and tt.searchsorted(known, values[0, ...]).ndim == 0
    assert values.tolist() == [300, 1, 2, 3]


def test_searching_the_longest_sequence_ends():
    ones = tt.ones(1, dtype=tt.uint8).expand(HUGE)
    assert tt.searchsorted(ones, tt.tensor([0, 2], dtype=tt.uint8)).tolist() == [0, HUGE]


@pytest.mark.parametrize("call", [
    "x.clone()", "x + x", "x.sort()", "x.topk(1)", "x.median(0)", "x.kthvalue(1)", "x.cumsum(0)", "x.unique()",
    "x.nonzero()", "x[x.bool()]", "x.repeat(4)", "tt.cat([x] * 4)", "tt.pad_stack([x] * 4)", "x.tolist()", "x.unbind()",
    "bytes(x)", "x.roll(1)", "x.diag()", "tt.nn.functional.pad(x, (HUGE, 1))", "tt.TensorDeque().extend(x)",
    "tt.isin(x[0], x)", "tt.Size(range(HUGE))", "tt.UntypedStorage(range(HUGE))", "xp.expand_dims(x, range(HUGE // 2))",
])
@pytest.mark.parametrize("length", [2**61, 2**62 + 1, HUGE])
def test_vast_work_is_refused_before_it_starts(call, length):
    x = tt.ones(1, dtype=tt.uint8).expand(length)
    with pytest.raises((MemoryError, RuntimeError, OverflowError)):
        eval(call, {"tt": tt, "xp": xp, "x": x, "HUGE": HUGE})


@pytest.mark.parametrize("function", [tt.linalg.pinv, tt.linalg.qr, xp.linalg.matrix_rank, lambda x: x.norm("nuc")])
def test_numpy_is_spared_a_vast_empty_matrix(function):
    with pytest.raises(RuntimeError, match="too large"):
        function(tt.zeros(0, 2**58))


@pytest.mark.parametrize("function", [tt.sort, tt.linalg.qr])
@pytest.mark.parametrize(("spoiled", "error"), [
    (lambda good: good.new_ones(1), UserWarning), (lambda good: good[:1].expand(2, 2), RuntimeError),
    (lambda good: tt.from_numpy(good.numpy()[:0]), RuntimeError),
    (lambda good: good.as_strided([0], [1], 2**58), MemoryError),
])
def test_a_bad_second_out_leaves_the_first_alone(function, spoiled, error):
    first, second = tt.zeros(0), spoiled(function(tt.eye(2))[1])
    with pytest.raises(error), warnings.catch_warnings(action="error"):
        function(tt.eye(2), out=(first, second))
    assert (first.shape, first.untyped_storage().nbytes()) == ((0,), 0)


def test_no_address_overflows_in_an_empty_tensor():
    far = tt.zeros(1).as_strided((2, 0), (HUGE // 3, 1), HUGE // 5)
    beyond = tt.zeros(1).as_strided((1,), (HUGE // 3,))[1:]
    assert (far.storage_offset(), far.stride(), far.tolist(), beyond.storage_offset()) == (0, (1, 1), [[], []], 0)


def test_the_missing_sizes_of_a_0d_ndarray_are_not_copied():
    with pytest.raises(RuntimeError, match=r"has shape \(\)"):
        tt.stack([tt.ones(1), np.array(1.0)])


def test_a_finalizer_cannot_deadlock_a_deque():
    assert output_of("""
        import weakref, tinytensor as tt

        def meddle(_):
            try:
                deque.append(tt.tensor(9))
            except RuntimeError as error:
                print(error)

        deque = tt.TensorDeque()
        deque.extend(tt.arange(1))
        watcher = weakref.ref(deque.view().untyped_storage(), meddle)
        deque.extend(tt.arange(3))
        print(deque.view().tolist())
    """).splitlines() == [
        "append: a finalizer cannot change a TensorDeque in the middle of another change", "[0, 0, 1, 2]"
    ]


def test_a_bad_state_leaves_a_deque_alone():
    deque = tt.TensorDeque()
    deque.extend(tt.arange(2))
    with pytest.raises(TypeError):
        deque.__setstate__((None,))
    assert deque.view().tolist() == [0, 1]


def test_a_storage_that_shrinks_as_it_lets_go_of_its_owner():
    owner = np.zeros(4, "uint8")
    storage = tt._rebuild_tensor(owner, "uint8", (4,), (1,)).untyped_storage()
    weakref.finalize(owner, storage.resize_, 0)
    del owner
    storage.__init__(bytes(999))
    assert storage.nbytes() == 0


def test_a_key_that_reshapes_the_out_of_collate():
    class Key:
        def __repr__(self):
            out[self].shape = (1, 2, 1, 1)  # which frees the sizes that were there
            return "key"

    key = Key()
    out = {key: np.zeros((1, 2), "float32")}
    with pytest.raises(RuntimeError, match=r"has shape \(1, 2, 1, 1\)"), warnings.catch_warnings(action="ignore"):
        tt.collate([{key: tt.ones(2)}], out=out)


def test_an_equation_whose_operands_contain_themselves():
    operands = []
    operands.append(operands)
    with pytest.raises(TypeError, match="not list"):
        tt.einsum("i", operands)


@pytest.mark.parametrize("call", [tt.Tensor.tolist, tt.unbind, lambda x: x.split(1), lambda x: x.tensor_split(2**40)])
def test_more_pieces_than_the_memory_holds_are_refused_at_once(call):
    with pytest.raises(MemoryError, match="does not fit"):
        call(tt.ones(1).expand(2**40))


@pytest.mark.parametrize("call", [
    lambda rows: tt.linalg.multi_dot(rows), lambda rows: tt.sparse_coo_tensor(rows.long(), []),
    lambda rows: rows.shape * 2**40,
])
def test_more_rows_than_the_memory_holds_are_not_listed(call):
    with pytest.raises(MemoryError, match="does not fit"):
        call(tt.zeros(2**58, 0))


@pytest.mark.parametrize("call", [
    lambda items: tt.linalg.pinv(tt.eye(2), atol=items), lambda items: tt.linalg.pinv(tt.eye(2), items),
    lambda items: tt.linalg.tensorsolve(tt.eye(2), tt.ones(2), items),
])
def test_a_vast_range_in_the_wrong_place_is_refused_unread(call):
    with pytest.raises(TypeError, match="not (a sequence|range)"):
        call(range(2**34))


def test_more_weights_than_the_memory_holds_are_refused_at_once():
    with pytest.raises(MemoryError, match="does not fit"):
        tt.signal.windows.general_cosine(3, a=range(2**62))


def test_a_read_only_tensor_is_not_reshaped_by_addbmm():
    target = tt.frombuffer(bytes(64), dtype=tt.float32)[:1]
    with pytest.raises(RuntimeError, match="read-only"):
        target.addbmm_(tt.ones(1, 2, 2), tt.ones(1, 2, 2))
    assert target.shape == (1,) and tt.ones(1).addbmm_(tt.ones(1, 2, 2), tt.ones(1, 2, 2)).tolist() == [[3, 3], [3, 3]]
