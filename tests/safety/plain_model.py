"""What tensors do to memory, in lists of bytes and plain loops. It shares no code with the package.

A call that must be refused raises the exception that the package should, before it changes anything.
"""

import itertools
import math
import weakref

WIDTHS = {"uint8": 1, "int16": 2, "int32": 4, "int64": 8}


def require(condition, error=RuntimeError):
    if not condition:
        raise error("the model refuses")


def row_major(shape):
    return [math.prod(shape[dim + 1:]) for dim in range(len(shape))]


def broadcast(first, second):
    pairs = list(itertools.zip_longest(first[::-1], second[::-1], fillvalue=1))[::-1]
    require(all(a == b or 1 in (a, b) for a, b in pairs))
    return [b if a == 1 else a for a, b in pairs]


def widest(views):
    return max((view.dtype for view in views), key=WIDTHS.get)


class Storage:
    """A window on a list of bytes, in which None stands for a byte that may be anything."""

    def __init__(self, memory, start=0, length=None, lender=None, readonly=False):
        self.memory, self.start, self.lender, self.readonly = memory, start, lender, readonly
        self.length = len(memory) if length is None else length
        self.loans = weakref.WeakSet()

    def grow(self, length):
        if length > self.length:
            require(self.lender is None and not self.loans)
            self.memory += [None] * (length - self.length)
            self.length = length

    def agrees_with(self, found):
        """A byte that could be anything must stay, from now on, what it is found to be."""
        window = slice(self.start, self.start + self.length)
        expected = self.memory[window]
        if expected != found and len(expected) == len(found):
            self.memory[window] = expected = [b if a is None else a for a, b in zip(expected, found, strict=True)]
        return expected == found


class Loan:
    """An export. The storage cannot grow for as long as this lives."""

    def __init__(self, view, kept=None):
        self.view, self.kept = view.laid_out(view.shape, view.strides), kept
        view.storage.loans.add(self)

    def borrowed(self):
        view, places = self.view, self.view.places() or [0]
        length = (max(places) - min(places) + 1) * view.width if view.count else 0
        start = view.storage.start + min(places) * view.width if view.count else 0
        storage = Storage(view.storage.memory, start, length, self, view.storage.readonly)
        return View(storage, view.dtype, view.shape, view.strides, places[0] - min(places))


def new(dtype, shape, values):
    view = View(Storage([None] * math.prod(shape) * WIDTHS[dtype]), dtype, shape, row_major(shape), 0)
    view.store(view.places(), values)
    return view


class View:
    def __init__(self, storage, dtype, shape, strides, offset):
        self.storage, self.dtype, self.width = storage, dtype, WIDTHS[dtype]
        self.shape, self.strides, self.offset, self.count = list(shape), list(strides), offset, math.prod(shape)

    def laid_out(self, shape, strides, shift=0):
        return View(self.storage, self.dtype, shape, strides, self.offset + shift)

    def places(self):
        places = [self.offset]
        for size, stride in zip(self.shape, self.strides, strict=True):
            places = [place + i * stride for place in places for i in range(size)]
        return places

    def addresses(self):
        start, width = self.storage.start, self.width
        return {start + place * width + byte for place in self.places() for byte in range(width)}

    def is_expanded(self):
        return self.count and any(size > 1 and not step for size, step in zip(self.shape, self.strides, strict=True))

    def runs_backwards(self):
        return self.count and any(size > 1 and step < 0 for size, step in zip(self.shape, self.strides, strict=True))

    def bytes_needed(self):
        places = self.places()
        require(self.offset >= 0 and min(places, default=0) >= 0)
        return (max(places, default=-1) + 1) * self.width

    # Views

    def sliced(self, dim, key):
        chosen, shape, strides = range(self.shape[dim])[key], self.shape[:], self.strides[:]
        if isinstance(key, int):
            del shape[dim], strides[dim]
            return self.laid_out(shape, strides, chosen * self.strides[dim])
        shape[dim], strides[dim] = len(chosen), strides[dim] * chosen.step
        return self.laid_out(shape, strides, chosen.start * self.strides[dim])

    def permuted(self, order):
        return self.laid_out([self.shape[dim] for dim in order], [self.strides[dim] for dim in order])

    def unsqueezed(self, dim):
        return self.laid_out([*self.shape[:dim], 1, *self.shape[dim:]], [*self.strides[:dim], 0, *self.strides[dim:]])

    def expanded(self, shape):
        require(broadcast(self.shape, shape) == list(shape))
        strides = [0 if size == 1 else stride for size, stride in zip(self.shape, self.strides, strict=True)]
        return self.laid_out(shape, [0] * (len(shape) - len(strides)) + strides)

    def strided(self, shape, strides, offset):
        view = View(self.storage, self.dtype, shape, strides, offset)
        require(view.bytes_needed() <= self.storage.length)
        return view

    def viewed(self, shape):
        """The only strides that could do are read off the elements, and then tried on all of them."""
        require(math.prod(shape) == self.count)
        places = self.places()
        view = self.laid_out(shape, [places[at] - places[0] if at < self.count else 0 for at in row_major(shape)])
        require(view.places() == places)
        return view

    def reinterpreted(self, dtype):
        width = WIDTHS[dtype]
        if width == self.width:
            return self.laid_out(self.shape, self.strides)
        require(self.shape and self.strides[-1] == 1)
        in_bytes = [count * self.width for count in (self.offset, self.shape[-1], *self.strides[:-1])]
        require(not any(count % width for count in (*in_bytes, self.storage.start)))
        offset, last, *strides = [count // width for count in in_bytes]
        return View(self.storage, dtype, [*self.shape[:-1], last], [*strides, 1], offset)

    # Values

    def values(self):
        memory, start, width = self.storage.memory, self.storage.start, self.width
        return [
            int.from_bytes(memory[start + place * width:start + (place + 1) * width], "little", signed=width > 1)
            for place in self.places()
        ]

    def store(self, places, values):
        memory, start, width = self.storage.memory, self.storage.start, self.width
        for place, value in zip(places, values, strict=True):
            data = [None] * width if value is None else (value % 256**width).to_bytes(width, "little")
            memory[start + place * width:start + (place + 1) * width] = data

    def write(self, values):
        """If elements coincide in a way that no stride of 0 gives away, the result is unspecified."""
        require(not self.storage.readonly and not self.is_expanded())
        places = self.places()
        self.store(places, values if len(set(places)) == len(places) else [None] * len(places))

    def fill(self, value):
        require(not self.storage.readonly)
        self.store(self.places(), [value] * self.count)

    # Rebinding

    def become(self, other):
        vars(self).update(vars(other))

    def rebind(self, storage, shape, strides, offset):
        view = View(storage, self.dtype, shape, strides, offset)
        require(storage.start % self.width == 0)
        storage.grow(view.bytes_needed())
        self.become(view)

    def resize(self, shape):
        if list(shape) != self.shape:
            self.rebind(self.storage, shape, row_major(shape), self.offset)

    def receive(self, result):
        """As `out=` does."""
        require(not self.storage.readonly)
        self.resize(result.shape)
        self.write(result.values())


def combined(formula, first, second):
    shape = broadcast(first.shape, second.shape)
    dtype = widest([view for view in (first, second) if view.shape] or [first, second])
    return new(dtype, shape, map(formula, first.expanded(shape).values(), second.expanded(shape).values()))


def joined(views, dim):
    shaped = [view for view in views if view.shape != [0]]
    if not shaped:
        return new(widest(views), [0], [])
    require(shaped[0].shape)
    require(dim < len(shaped[0].shape), IndexError)
    before, after = shaped[0].shape[:dim], shaped[0].shape[dim + 1:]
    require(all(len(v.shape) > dim and (v.shape[:dim], v.shape[dim + 1:]) == (before, after) for v in shaped))
    runs = [(view.values(), math.prod(view.shape[dim:])) for view in shaped]
    values = [x for row in range(math.prod(before)) for flat, run in runs for x in flat[row * run:(row + 1) * run]]
    return new(widest(views), [*before, sum(view.shape[dim] for view in shaped), *after], values)
