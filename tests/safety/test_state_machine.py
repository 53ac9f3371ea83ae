"""Random programs on a pool of tensors that alias one another, run on the package and on a plain model at once.

A program follows from its seed. It picks some of the rules, and then one of those at a time, which takes a few steps of
its kind. A step is one call. After each, every header and every byte of every storage must be as the model has it.
Some programs have tensors of a subclass, and some run under a mode.
"""

import itertools
import math
import operator
import random
from collections import Counter, namedtuple
from contextlib import nullcontext

import numpy as np
import plain_model as plain
import pytest
from plain_model import require
from spoiling import Marked, check_inside_storage
from support import NUMPY_HAS_FULL_DLPACK, THOROUGH

import tinytensor as tt

STEPS_PER_RULE, RULES_PER_PROGRAM = 3, 300
PARTS = 10 if THOROUGH else 1  # which pytest-xdist can run side by side
MOST_TENSORS, MOST_EXPORTS, MOST_ELEMENTS = 8, 3, 100
DTYPES = list(plain.WIDTHS)
BINARY = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "bitwise_xor": operator.xor}
REFUSALS = (RuntimeError, IndexError)

Pair = namedtuple("Pair", "real model")
outcomes = Counter()  # of steps, by name and by whether they were refused
RULES = []


def rule(method):
    RULES.append(method)
    return method


def attempt(call):
    try:
        return call(), None
    except REFUSALS as error:
        return None, next(kind for kind in REFUSALS[::-1] if isinstance(error, kind))


def check_pair(real, model):
    assert (list(real.shape), real.dtype) == (model.shape, getattr(tt, model.dtype))
    strides, offset = list(real.stride()), real.storage_offset()
    if (strides, offset) != (model.strides, model.offset):  # which they may be, where no element depends on it
        places, model.strides, model.offset = model.places(), strides, offset
        assert model.places() == places and offset >= 0
    assert model.storage.agrees_with(real.untyped_storage().tolist())


def flat(nested, rank):
    values = [nested]
    for _ in range(rank):
        values = [item for items in values for item in items]
    return values


def laid_out_as(real, model):
    """The model's values on a storage of their own, in a layout that the package is free to choose."""
    storage = plain.Storage([None] * real.untyped_storage().nbytes())
    view = plain.View(storage, model.dtype, model.shape, real.stride(), real.storage_offset())
    assert view.bytes_needed() <= storage.length and len(set(view.places())) == view.count
    view.write(model.values())
    return view


class Aliasing:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.has_subclass, self.has_mode = seed % 4 == 1, seed % 4 == 2
        self.tensors, self.exports = [self.fresh([4, 3])], []
        self.deque = self.contents = None

    def check(self):
        for pair in self.tensors:
            check_pair(*pair)
        if self.contents:
            check_pair(self.deque.view(), self.contents)
        real, model = self.pick()
        assert flat(real.tolist(), len(model.shape)) == model.values()
        if self.exports:
            real, loan = self.random.choice(self.exports)
            if isinstance(real, np.ndarray | memoryview):
                assert flat(real.tolist(), len(loan.view.shape)) == loan.view.values()

    def run(self):
        rules = self.random.sample(RULES, self.random.randint(3, len(RULES)))
        try:
            for take_step in self.random.choices(rules, k=RULES_PER_PROGRAM):
                for _ in range(STEPS_PER_RULE):
                    with tt.overrides.BaseTorchFunctionMode() if self.has_mode else nullcontext():
                        take_step(self)
                    self.check()
        finally:
            self.tensors = self.exports = self.deque = None

    def step(self, name, real, model):
        """Make one call on both sides. Returns the results, or None if both refuse in the same way."""
        (found, refusal), (expected, predicted) = attempt(real), attempt(model)
        assert refusal is predicted, name
        outcomes[name, refusal is not None] += 1
        return None if refusal else Pair(found, expected)

    def keep(self, pair, copied=False):
        if pair is None:
            return
        if copied:
            pair = Pair(pair.real, laid_out_as(*pair))
        check_pair(*pair)
        if pair.model.count <= MOST_ELEMENTS and len(pair.model.shape) <= 8:
            self.tensors.append(pair)
        if len(self.tensors) > MOST_TENSORS:
            del self.tensors[self.below(MOST_TENSORS)]

    # Arguments

    def below(self, limit):
        return int(self.random.random() * limit)

    def pick(self):
        return self.tensors[self.below(len(self.tensors))]

    def shape(self):
        if self.below(20) == 0:  # more dims than a header holds inline
            return self.random.sample([1, 1, 1, 1, 2, 2, 3], 7)
        return self.random.choices([2, 3, 4, 1, 0], [6, 5, 3, 3, 1], k=self.random.choice([0, 1, 1, 2, 2, 2, 3]))

    def layout(self, shape, model):
        """Strides and an offset that often fit in the model's storage, and sometimes just miss."""
        strides = plain.row_major(shape) if self.below(2) else self.random.choices(range(-3, 5), k=len(shape))
        spans = [(size - 1) * stride for size, stride in zip(shape, strides, strict=True)]
        room = model.storage.length // model.width - sum(map(abs, spans))
        return strides, self.below(max(room, 0) + 2) - 1 - sum(span for span in spans if span < 0)

    def fresh(self, shape):
        dtype = self.random.choice(DTYPES)
        values = list(self.random.randbytes(math.prod(shape)))
        real = tt.tensor(values, dtype=getattr(tt, dtype)).view(shape)
        return Pair(real.as_subclass(Marked) if self.has_subclass and self.below(2) else real,
                    plain.new(dtype, shape, values))

    def operand(self, shape, near):
        """Usually of this shape, and on the memory of `near` or of another tensor in the pool."""
        if self.below(8) == 0:
            return self.pick()
        for real, model in (near, self.pick(), self.pick())[self.below(2):]:
            strides, offset = self.layout(shape, model)
            view, refused = attempt(lambda: model.strided(shape, strides, offset))  # noqa: B023
            if not refused:
                return Pair(real.as_strided(shape, strides, offset), view)
        return self.fresh(shape)

    def with_dims(self):
        real, model = pair = self.pick()
        return pair if model.shape else Pair(real[None], model.unsqueezed(0))

    def parts_to_join(self):
        first = self.with_dims()
        dim, parts = self.below(len(first.model.shape)), [first]
        for _ in range(self.below(3)):
            shape = first.model.shape[:]
            shape[dim] = self.below(3)
            parts.append(self.operand(shape, first))
        return [part.real for part in parts], [part.model for part in parts], dim

    # Rules

    @rule
    def create_or_delete(self):
        kind, (real, model) = self.below(5), self.fresh(self.shape())
        if kind == 0 and len(self.tensors) > 1:
            at = self.below(len(self.tensors))
            self.step("delete", lambda: self.tensors.pop(at), tuple)
        elif kind == 1 and model.count:
            data = self.random.choice([bytes, bytearray])(model.storage.memory)
            model.storage.lender, model.storage.readonly = data, isinstance(data, bytes)
            self.keep(self.step(
                "frombuffer", lambda: tt.frombuffer(data, dtype=real.dtype).view_as(real), lambda: model
            ))
        elif kind == 2:
            source = self.pick()
            self.keep(copied=True, pair=self.step(
                "cast", lambda: source.real.to(real.dtype, copy=True),
                lambda: plain.new(model.dtype, source.model.shape, source.model.values()),
            ))
        else:
            self.keep(self.step("clone", real.clone, lambda: model))

    @rule
    def view(self):
        pair = real, model = self.with_dims()
        rank, kind = len(model.shape), self.below(8)
        dim = self.below(rank)
        if kind < 3:
            ends = self.random.choices([None, None, *range(-4, 5)], k=2)
            key = slice(*ends, self.random.choice([1, 2, -1, -2])) if kind else self.below(7) - 3
            self.keep(self.step("subscript", lambda: real[(*[slice(None)] * dim, key)], lambda: model.sliced(dim, key)))
        elif kind == 3:
            order = self.random.sample(range(rank), rank)
            self.keep(self.step("permute", lambda: real.permute(order), lambda: model.permuted(order)))
        elif kind == 4:
            shape = [2, *[size if size != 1 and self.below(9) else 3 for size in model.shape]][self.below(2):]
            self.keep(self.step("expand", lambda: real.expand(shape), lambda: model.expanded(shape)))
        elif kind == 5:
            shape = self.shape()
            strides, offset = self.layout(shape, model)
            self.keep(self.step(
                "as_strided", lambda: real.as_strided(shape, strides, offset),
                lambda: model.strided(shape, strides, offset),
            ))
        elif kind == 6:
            rows = self.random.choice([n for n in range(1, 7) if model.count % n == 0])
            shape = [rows, model.count // rows]
            self.keep(self.step("view", lambda: real.view(shape), lambda: model.viewed(shape)))
        else:
            check_pair(*pair)  # it depends on the strides of dims of size 1
            dtype = self.random.choice(DTYPES)
            self.keep(self.step("retype", lambda: real.view(getattr(tt, dtype)), lambda: model.reinterpreted(dtype)))

    @rule
    def write(self):
        target = real, model = self.pick()
        kind, value = self.below(5), self.below(100)
        source = self.operand(model.shape[self.below(4) == 0:], target)
        if kind == 0:
            self.step("fill_", lambda: real.fill_(value), lambda: model.fill(value))
        elif kind == 1:
            self.step(
                "copy_", lambda: real.copy_(source.real),
                lambda: model.write(source.model.expanded(model.shape).values()),
            )
        elif kind == 2 and model.shape and model.count:
            rows = [self.below(model.shape[0] + 1) for _ in range(2)]

            def fill_rows():
                require(not model.storage.readonly)
                for view in [model.sliced(0, row) for row in rows]:
                    view.fill(value)

            self.step("assign by index", lambda: real.__setitem__(tt.tensor(rows), value), fill_rows)
        else:
            name = self.random.choice(list(BINARY))
            self.step(
                "math in place", lambda: getattr(real, name + "_")(source.real),
                lambda: model.write(plain.combined(BINARY[name], model, source.model).expanded(model.shape).values()),
            )

    @rule
    def compute_into_out(self):
        first, kind = self.with_dims(), self.below(4)
        shape, name = first.model.shape, self.random.choice(list(BINARY))
        second, out = self.operand(shape, first), self.pick()
        if self.below(2):
            out = self.operand(shape[kind == 0:], first)
            self.keep(out)
        if not any(out is pair for pair in self.tensors):
            out = self.pick()
        was_bare, views = not out.model.storage.length, [first.model, second.model]

        def deliver(result):
            out.model.receive(result)
            if was_bare:  # then it may take the inputs' order of dims
                out.model.strides = list(out.real.stride())
                out.model.write(result.values())

        if kind == 0:
            values, width = first.model.values(), math.prod(shape[1:])
            totals = plain.new("int64", shape[1:], [sum(values[i::width]) for i in range(width)])
            self.step("sum(out=)", lambda: tt.sum(first.real, 0, out=out.real), lambda: deliver(totals))
        elif kind == 1:
            copy = plain.new(first.model.dtype, shape, first.model.values())
            self.step("feed(out=)", lambda: tt.feed(first.real, out=out.real), lambda: deliver(copy))
        elif (attempt(lambda: math.prod(plain.broadcast(shape, second.model.shape)))[0] or 0) <= MOST_ELEMENTS:
            self.step(
                "math(out=)", lambda: getattr(tt, name)(first.real, second.real, out=out.real),
                lambda: deliver(plain.combined(BINARY[name], *views)),
            )

    @rule
    def join(self):
        reals, models, dim = self.parts_to_join()
        if self.below(2) or sum(model.count for model in models) > MOST_ELEMENTS:
            self.keep(self.step("cat", lambda: tt.cat(reals, dim), lambda: plain.joined(models, dim)))
            return
        out = self.pick()

        def join_into():
            result, written = plain.joined(models, dim), out.model
            if result.shape != written.shape:
                written = written.laid_out(result.shape, result.strides)
            inside = range(written.storage.start + written.storage.length)
            for model in models:
                if model.storage.memory is written.storage.memory:
                    require(not any(address in inside for address in model.addresses() & written.addresses()))
            out.model.receive(result)

        self.step("cat(out=)", lambda: tt.cat(reals, dim, out=out.real), join_into)

    @rule
    def rebind(self):
        (real, model), source, shape, kind = self.pick(), self.pick(), self.shape(), self.below(9)
        if kind < 3:
            self.step("resize_", lambda: real.resize_(shape), lambda: model.resize(shape))
        elif kind < 5:
            self.step(
                "set_(tensor)", lambda: real.set_(source.real),
                lambda: require(model.dtype == source.model.dtype) or model.become(source.model),
            )
        elif kind < 7:
            strides, offset = self.layout(shape, model)
            self.step(
                "set_(storage)", lambda: real.set_(source.real.untyped_storage(), offset, shape, strides),
                lambda: model.rebind(source.model.storage, shape, strides, offset),
            )
        elif kind == 7:
            length = model.storage.length + self.below(80) - 16
            self.step(
                "storage.resize_", lambda: real.untyped_storage().resize_(length),
                lambda: require(length >= model.storage.length) or model.storage.grow(length),
            )
        else:
            self.step("set_()", real.set_, lambda: model.become(plain.new(model.dtype, [0], [])))

    @rule
    def use_meta(self):
        """A meta tensor with the header of one in the pool. Nothing of it may get into any of those."""
        (real, model), other, kind = self.with_dims(), self.pick().real, self.below(4)
        storage = tt.UntypedStorage(model.storage.length, device="meta")
        twin = real.new_empty(0, device="meta").set_(storage, model.offset, model.shape, model.strides)
        if kind == 0:
            call = self.random.choice([
                lambda: real.copy_(twin), lambda: real.add_(twin), lambda: real.__setitem__(..., twin),
                lambda: other.set_(twin), lambda: other.set_(storage), lambda: setattr(other, "data", twin),
                lambda: tt.add(twin, 1, out=other), lambda: tt.sum(twin, 0, out=other),
                lambda: tt.cat([real, twin], out=other), lambda: tt.diag(twin.flatten(), out=other),
                lambda: twin.set_(other), twin.numpy, lambda: memoryview(twin), twin.__dlpack__,
            ])
            self.step("meta into real", call, lambda: require(False))
        elif kind == 1:
            shape = self.shape()
            self.step("meta.resize_", lambda: check_inside_storage(twin.resize_(shape)), tuple)
        else:
            call = self.random.choice([
                lambda x: x[::-1], lambda x: x.flatten(), lambda x: x.sum(0), lambda x: tt.cat([x, x], -1),
                lambda x: x * x, lambda x: x[True], lambda x: x.view(-1), lambda x: x.clone().copy_(real),
            ])
            if done := self.step("on meta", lambda: call(twin), lambda: call(real)):
                assert done.real.is_meta and (done.real.shape, done.real.dtype) == (done.model.shape, done.model.dtype)

    @rule
    def exchange(self):
        kind = self.below(5)
        if kind < 2 or not self.exports:
            self.export()
            return
        at = self.below(len(self.exports))
        held, loan = self.exports[at]
        if kind == 2 or loan.kept is not None:
            self.step("end an export", lambda: self.exports.pop(at), tuple)
        elif not isinstance(held, np.ndarray | memoryview):
            del self.exports[at]  # a capsule is consumed
            self.keep(self.step("import a capsule", lambda: tt.from_dlpack(held), loan.borrowed))
        elif kind == 3 and not loan.view.storage.readonly:
            value = self.below(100)
            self.step("write to an export", lambda: np.asarray(held).fill(value), lambda: loan.view.fill(value))
        elif isinstance(held, memoryview) and loan.view.count:
            dtype = getattr(tt, loan.view.dtype)
            self.keep(self.step("import a buffer", lambda: tt.asarray(held, dtype=dtype), loan.borrowed))
        else:
            take = tt.from_dlpack if NUMPY_HAS_FULL_DLPACK and self.below(2) else tt.from_numpy
            self.keep(self.step("import an ndarray", lambda: take(np.asarray(held)), loan.borrowed))

    def export(self):
        real, model = self.pick()
        kind = self.below(5 if NUMPY_HAS_FULL_DLPACK and model.count else 4)  # NumPy makes an empty array its own
        call = [
            real.numpy, lambda: memoryview(real), lambda: memoryview(real.detach()),
            lambda: real.__dlpack__(max_version=(1, 0)), lambda: np.from_dlpack(real),
        ][kind]
        if kind >= 3 and model.runs_backwards():
            model = plain.new(model.dtype, model.shape, model.values())
        # A memoryview keeps the tensor itself alive, wherever that points later.
        self.exports.append(self.step("export", call, lambda: plain.Loan(model, model if kind == 1 else None)))
        del self.exports[:-MOST_EXPORTS]

    @rule
    def use_deque(self):
        kind, contents = self.below(10), self.contents
        if self.deque is None or kind == 0 or (contents and contents.count > MOST_ELEMENTS):
            dim, maxlen = self.below(2), self.random.choice([None, 1, 3, 5])
            self.deque, self.contents = self.step("new deque", lambda: tt.TensorDeque(dim, maxlen), lambda: None)
        elif contents is None or kind < 6:
            self.add_to_deque()
        elif kind < 8:
            count, dim = self.below(3), self.deque.dim

            def pop():
                require(count <= contents.shape[dim], IndexError)
                self.contents = contents.sliced(dim, slice(count, None))
                return contents.sliced(dim, slice(count))

            self.keep(self.step("popleft", lambda: self.deque.popleft(count), pop))
        elif kind == 8:
            self.keep(self.step("deque.view", self.deque.view, lambda: contents.sliced(0, slice(None))))
        else:
            _, self.contents = self.step("clear", self.deque.clear, lambda: None)

    def add_to_deque(self):
        deque, old, dim, appends = self.deque, self.contents, self.deque.dim, self.below(2)
        shape = old.shape[:] if old else [2, 2]
        shape[dim:dim + 1] = [] if appends else [self.below(4)]
        real, model = self.operand(shape, self.pick())
        if model.shape == [0] or len(model.shape) + appends <= dim:
            real, model = self.fresh(shape if shape != [0] else [1])
        added, storage = model.unsqueezed(dim) if appends else model, deque.view().untyped_storage()

        def add():
            require(old is None or len(old.shape) == len(added.shape))
            whole = plain.joined([old, added] if old else [added], dim)
            return whole.sliced(dim, slice(-deque.maxlen if deque.maxlen else 0, None))

        done = self.step("append", lambda: (deque.append if appends else deque.extend)(real), add)
        if done is None:
            return
        expected, view = done.model, deque.view()
        if view.untyped_storage() is not storage:
            self.contents = laid_out_as(view, expected)
        else:  # only the new slots are written, so that older views keep their values
            fresh = min(added.shape[dim], expected.shape[dim])
            dropped = old.shape[dim] + fresh - expected.shape[dim]
            self.contents = old.laid_out(expected.shape, old.strides, dropped * old.strides[dim])
            newest = slice(expected.shape[dim] - fresh, None)
            self.contents.sliced(dim, newest).write(expected.sliced(dim, newest).values())


@pytest.mark.filterwarnings("ignore:.*out was resized")
@pytest.mark.parametrize("part", range(PARTS))
def test_the_package_does_what_the_model_does(part, capsys):
    active_bytes, seeds = tt.memory_stats()["active_bytes"], itertools.count(part, PARTS)
    outcomes.clear()
    while (count := outcomes.total()) < (1_000_000 if THOROUGH else 15_000):
        Aliasing(next(seeds)).run()
    assert tt.memory_stats()["active_bytes"] <= active_bytes
    refused = {name for name, was_refused in outcomes if was_refused}
    assert {name for name, was_refused in outcomes if not was_refused} >= refused - {"meta into real"}
    assert refused >= {"as_strided", "copy_", "cat(out=)", "resize_", "set_(storage)", "append", "popleft"}
    if THOROUGH:
        with capsys.disabled():
            print(f"\n{count:,} steps, {sum(n for (_, refusal), n in outcomes.items() if refusal):,} of them refused")


def test_an_empty_storage_may_be_stepped_through_backwards():
    """It takes the sanitized build to see a step from a null pointer."""
    for empty in (tt.empty(0), tt.empty(0).set_(tt.UntypedStorage(0)), tt.from_numpy(np.empty(0))):
        empty[::-1] = 1
        assert empty.as_strided((2, 0), (-1, 1)).tolist() == [[], []] and empty.data_ptr() == 0
