"""Tensors, storages and shapes as Python objects: their births and deaths."""

import weakref

import numpy as np
import pytest
from support import output_of

import tinytensor as tt


@pytest.mark.parametrize("make", [lambda: tt.zeros(2), lambda: tt.UntypedStorage(2)])
def test_a_weak_reference_dies_for_good(make):
    value, calls = make(), []
    reference = weakref.ref(value, calls.append)
    assert reference() is value
    del value
    successor = make()
    assert reference() is None and calls == [reference] and weakref.getweakrefcount(successor) == 0


def test_a_view_keeps_the_storage_but_not_its_base():
    base = tt.arange(4)
    references, view = (weakref.ref(base), weakref.ref(base.untyped_storage())), base.view(2, 2)
    del base
    assert references[0]() is None and view.tolist() == [[0, 1], [2, 3]]
    del view
    assert references[1]() is None


def test_a_recycled_storage_forgets_its_past():
    tt.frombuffer(b"read-only", dtype=tt.uint8)
    assert tt.zeros(1).resize_(100).fill_(1).tolist() == [1] * 100


@pytest.mark.parametrize("link", ["tt.from_numpy(t.numpy())", "tt.from_dlpack(t)", "tt.frombuffer(t, dtype=t.dtype)"])
def test_a_long_chain_of_borrowers_is_freed(link):
    assert output_of(f"""
        import tinytensor as tt
        t = tt.zeros(1)
        for _ in range(200_000):
            t = {link}
        del t
        print(tt.memory_stats()["active_bytes"])
    """) == "0"


@pytest.mark.parametrize("cls", [tt.UntypedStorage, tt.dtype])
def test_the_other_classes_are_final(cls):
    with pytest.raises(TypeError):
        type("Derived", (cls,), {})


def test_bare_objects_are_empty_and_sound():
    tensor, storage = tt.Tensor.__new__(tt.Tensor), tt.UntypedStorage.__new__(tt.UntypedStorage)
    assert (repr(tensor), bytes(tensor), tensor.numpy().shape) == ("tensor([])", b"", (0,))
    assert tt.cat([tensor, tt.ones(1)]).tolist() == [1]
    assert storage.tolist() == [] and storage.resize_(8).fill_(0).nbytes() == 8
    assert tensor.set_(storage).tolist() == [0, 0]
    with pytest.raises(TypeError):
        tt.dtype.__new__(tt.dtype)


def test_no_method_of_a_bare_object_crashes():
    calls = output_of("""
        import sys, warnings
        import numpy, tinytensor as tt

        tt.from_numpy(numpy.zeros(1))
        warnings.simplefilter("ignore")
        modules = [module for name, module in sys.modules.items() if name.startswith("tinytensor._")]
        classes = {cls for module in modules for cls in vars(module).values() if isinstance(cls, type)}
        calls = 0
        for cls in sorted((cls for cls in classes if cls.__module__.startswith("tinytensor")), key=str):
            for name in dir(cls):
                for count in range(3):
                    try:
                        getattr(cls.__new__(cls), name)(*[cls.__new__(cls)] * count)
                        calls += 1
                    except Exception:
                        pass
            for use in (tt.feed, tt.asarray, tt.numel, lambda item: tt.cat([item])):
                try:
                    use(cls.__new__(cls))
                except Exception:
                    pass
        print(calls)
    """)
    assert int(calls) > 100


def test_init_may_run_twice():
    tensor = tt.zeros(2, 2)
    view = tensor.view(4)
    tensor.__init__([1, 2, 3])
    assert (tensor.tolist(), view.tolist()) == ([1, 2, 3], [0] * 4)
    with pytest.raises(RuntimeError, match="cannot shrink"):
        view.untyped_storage().__init__(1)


def test_the_shape_is_one_immutable_size():
    tensor = tt.zeros(2, 3)
    shape = tensor.shape
    assert type(shape) is tt.Size and tensor.sizes() is shape
    tensor.t_()
    assert (shape, tensor.shape) == ((2, 3), (3, 2))


@pytest.mark.parametrize("rank", [0, 6, 7, 64])
def test_a_header_moves_between_inline_and_heap_dims(rank):
    for other in (0, 6, 7, 64):
        tensor = tt.zeros([1] * rank).set_(tt.ones([1] * other))
        assert (tensor.shape, tensor.stride(), tensor.item()) == ((1,) * other, (1,) * other, 1)


def test_promotion_of_the_wide_unsigned_types_is_numpys():
    integers = [f"{sign}int{bits}" for sign in ("u", "") for bits in (8, 16, 32, 64)]
    for a in integers:
        for b in integers:
            if np.promote_types(a, b).kind == "f":
                with pytest.raises(RuntimeError, match="uint64"):
                    tt.promote_types(getattr(tt, a), getattr(tt, b))
            else:
                assert tt.promote_types(getattr(tt, a), getattr(tt, b)) is getattr(tt, np.promote_types(a, b).name)


def test_a_size_hashes_as_its_tuple_does():
    shape = tt.zeros(2, 3, 4).shape
    for size in (shape, shape[1:], shape + (5,), shape * 2, tt.Size([7]), tt.tensor(1).shape):
        assert hash(size) == hash(tuple(size))
    pair = tt.ones(2).max(0)
    assert hash(pair) == hash(tuple(pair))


@pytest.mark.parametrize("read", [
    tt.Size, tt.UntypedStorage, tt.collate, tt.uncollate, tt.feed, lambda items: tt.collate([items]),
    lambda items: tt.ones(1)[items], lambda items: tt.nn.functional.layer_norm(tt.ones(1), items),
])
@pytest.mark.parametrize("length", [2**40, 2**62])
def test_an_absurd_length_is_refused_before_it_is_read(read, length):
    with pytest.raises(MemoryError, match=f"{length} items"):
        read(range(length))
