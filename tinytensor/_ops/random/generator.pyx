"""`Generator`: PyTorch's seeding calls, on a stream of NumPy's."""

import os
import sys
from _thread import get_ident

cimport cython
from libc.stdint cimport uint64_t

from tinytensor._core.annotations cimport Rng, SupportsIndex
from tinytensor._core.dtype cimport type_name
from tinytensor._core.forks cimport allow_forks, delay_forks
from tinytensor._core.naming cimport publish
from tinytensor._core.tensor cimport data_of, new_vector, shallow_copy
from tinytensor._engine.arguments cimport check_placement, read_tensor
from tinytensor._engine.copy cimport copy_tensor
from tinytensor._interop.arrays cimport as_operand
from tinytensor._kernels.elements cimport FLOAT32, FLOAT64, UINT8

from tinytensor._core.device import CPU
from tinytensor._core.forks import fork_guard
from tinytensor._interop.openblas import load_numpy
from tinytensor._dispatch.declaring import function


cdef enum:
    STATE_WORDS = 7  # the seed, the stream's four, and a half-used word with its flag
    MERSENNE_BYTES = 5056  # PyTorch's own format

cdef uint64_t FIRST_SEED = 67280421310721  # of a new Generator, as in PyTorch
cdef dict modules = sys.modules
cdef tuple ALGORITHMS = ("sfc64", "mt19937")
cdef bint mersenne_by_default = False
cdef dict precisions = {}  # NumPy's dtypes by our type numbers, once there is a stream
cdef list mapping = []
threads_in_vmap = mapping  # once for each call of a mapped function that is running
_last_worker = None


@cython.final
@cython.binding(False)
@cython.embedsignature(True)
@cython.embedsignature.format("clinic")
cdef class Generator:
    """Generator(device="cpu", *, algorithm=None)\n--

    A stream of random numbers, for the `generator=` of the random functions.

    The `algorithm` is "sfc64", or the slower "mt19937", with which a seed gives PyTorch's own numbers. That is the
    default after `compat.install()`.

    >>> g = tt.Generator()
    >>> tt.rand(2, 3, generator=g).shape
    tinytensor.Size([2, 3])
    """

    cdef uint64_t initial
    cdef object stream  # a numpy.random.Generator or a Mersenne, made at the first draw
    cdef bint seeded  # by the user, and not from the system's randomness
    cdef bint mersenne

    def __cinit__(self):
        self.initial, self.mersenne = FIRST_SEED, mersenne_by_default

    def __init__(self, device="cpu", *, algorithm=None):
        check_placement("device", device)
        if algorithm is not None:
            if algorithm not in ALGORITHMS:
                raise ValueError(f"Generator: algorithm must be one of {ALGORITHMS}; got {algorithm!r}")
            restart(self, self.initial, algorithm == "mt19937", None, self.seeded)

    @property
    def algorithm(self):
        """Which of the two it uses.

        >>> tt.Generator().algorithm
        'sfc64'
        """
        return "mt19937" if self.mersenne else "sfc64"

    @property
    def device(self):
        """Always the CPU.

        >>> tt.Generator().device
        device(type='cpu')
        """
        return CPU

    def manual_seed(self, seed):
        """Start the stream anew from a 64-bit `seed`, and return the generator.

        >>> g = tt.Generator()
        >>> tt.rand(3, generator=g.manual_seed(7)).equal(tt.rand(3, generator=g.manual_seed(7)))
        True
        """
        if not isinstance(seed, int) or isinstance(seed, bool):
            raise RuntimeError(f"manual_seed: seed must be an int, not {type(seed).__name__}")
        if not -0x8000_0000_0000_0000 <= seed <= 0xFFFF_FFFF_FFFF_FFFF:
            raise ValueError("manual_seed: seed does not fit in 64 bits")
        follow_worker(self)
        restart(self, seed & 0xFFFF_FFFF_FFFF_FFFF, self.mersenne, None, True)
        return self

    def seed(self):
        """Start the stream anew from the system's randomness, and return the new seed.

        >>> g = tt.Generator()
        >>> g.seed() == g.initial_seed()
        True
        """
        self.manual_seed(int.from_bytes(os.urandom(8)))
        self.seeded = False
        return self.initial

    def initial_seed(self):
        """The seed that the stream started from.

        >>> tt.Generator().manual_seed(7).initial_seed()
        7
        """
        follow_worker(self)
        return self.initial

    def get_state(self):
        """The position in the stream as a uint8 tensor, for `set_state`.

        >>> tt.Generator().get_state().dtype
        tinytensor.uint8
        """
        cdef Py_ssize_t nbytes = 8 * STATE_WORDS
        stream = current_stream(self)
        with fork_guard:
            if is_mersenne(stream):
                return stream.saved(self.initial)
            state = stream.bit_generator.state
        cdef Tensor result = new_vector(UINT8, nbytes)
        for i, word in enumerate([self.initial, *state["state"]["state"], state["has_uint32"], state["uinteger"]]):
            (<uint64_t*>data_of(result))[i] = word
        return result

    def set_state(self, new_state):
        """Go to a position that `get_state` gave, and return the generator.

        >>> g = tt.Generator().manual_seed(7)
        >>> copy = tt.Generator().set_state(g.get_state())
        >>> tt.rand(3, generator=copy).equal(tt.rand(3, generator=g))
        True
        """
        cdef Tensor given = shallow_copy(read_tensor(new_state, "set_state: new_state"))
        if given.typenum != UINT8:
            raise TypeError(f"set_state: expected a uint8 tensor, got {type_name(given.typenum)}")
        if given.count == MERSENNE_BYTES:
            stream = new_stream(0, True)
            seed = stream.restore(bytes(given))
            follow_worker(self)
            restart(self, seed, True, stream, True)
            return self
        if given.count != 8 * STATE_WORDS:
            raise RuntimeError(f"set_state: expected the {8 * STATE_WORDS} bytes of get_state(), got {given.count}")
        given = copy_tensor(given, UINT8, True)
        cdef uint64_t* words = <uint64_t*>data_of(given)
        if words[5] > 1 or words[6] >> 32:
            raise RuntimeError("set_state: these bytes did not come from get_state()")
        stream = new_stream(0, False)
        stream.bit_generator.state = {
            "bit_generator": "SFC64", "state": {"state": [words[1], words[2], words[3], words[4]]},
            "has_uint32": words[5], "uinteger": words[6],
        }
        follow_worker(self)
        restart(self, words[0], False, stream, True)
        return self

    def __reduce__(self):
        return Generator, (), self.get_state()

    def __setstate__(self, state):
        if type(state) is tuple:  # PyTorch's has the seed and an offset too, which the state implies
            _, _, state = state
        self.set_state(state)


cdef void restart(Generator generator, uint64_t seed, bint mersenne, object stream, bint seeded) noexcept:
    with cython.critical_section(generator):
        _old = generator.stream  # it is freed outside the section
        generator.initial, generator.mersenne, generator.stream, generator.seeded = seed, mersenne, stream, seeded


publish(Generator, "tinytensor.Generator")
cdef Generator shared = Generator()
default_generator = shared
shared.seed()


def _reseed_child():
    if not shared.seeded:
        shared.seed()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_reseed_child)


cdef int follow_worker(Generator generator) except -1:
    """A worker of PyTorch's DataLoader seeds PyTorch and NumPy as it starts. We catch up on our first use there."""
    global _last_worker
    if generator is not shared or "torch.utils.data" not in modules:
        return 0
    get_worker_info = getattr(modules["torch.utils.data"], "get_worker_info", None)  # it may be half imported
    worker = None if get_worker_info is None else get_worker_info()
    if worker is None or type(worker).__module__.startswith("tinytensor."):  # our own workers seed themselves
        return 0
    if worker is not _last_worker:
        _last_worker = worker
        generator.manual_seed(worker.seed)
    return 0


cdef object new_stream(uint64_t seed, bint mersenne):
    load_numpy()
    with fork_guard:
        import numpy.random
    precisions[FLOAT32], precisions[FLOAT64] = numpy.dtype("float32"), numpy.dtype("float64")
    if not mersenne:
        return numpy.random.Generator(numpy.random.SFC64(seed))
    with fork_guard:
        from tinytensor._ops.random.mersenne import Mersenne
    return Mersenne(seed)


def _use_mersenne():
    """From now on by default. The default generator starts again from its seed."""
    global mersenne_by_default
    mersenne_by_default = True
    if not shared.mersenne:
        restart(shared, shared.initial, True, None, shared.seeded)


cdef object stream_of(object generator):
    if generator is None:
        generator = shared
    elif type(generator) is not Generator:
        raise TypeError(f"generator must be a tinytensor.Generator, not {type(generator).__name__}")
    if mapping and get_ident() in mapping:
        raise RuntimeError("vmap: the mapped function cannot draw random numbers; draw them first, and pass them in")
    return current_stream(<Generator>generator)


cdef object current_stream(Generator chosen):
    follow_worker(chosen)
    with cython.critical_section(chosen):
        while chosen.stream is None:
            seed, mersenne = chosen.initial, chosen.mersenne
            stream = new_stream(seed, mersenne)
            # Another thread may have been quicker, or set a seed.
            if chosen.stream is None and seed == chosen.initial and mersenne == chosen.mersenne:
                chosen.stream = stream
        return chosen.stream


def mersenne_of(generator):
    """The generator's stream if it follows PyTorch, and otherwise None."""
    stream = stream_of(generator)
    return stream if is_mersenne(stream) else None


def draw_in_numpy(generator, str method, *arguments):
    """What a method of the sfc64 stream gives, as a tensor."""
    stream = stream_of(generator)
    with fork_guard:
        return as_operand(getattr(stream, method)(*arguments), "the draws")


cdef int fill_floats(object method, Tensor values) except -1:
    """Call a method of a stream, such as `standard_normal`, on private float32 or float64 room."""
    delay_forks()  # a stream has a lock
    try:
        method(None, precisions[values.typenum], values.numpy())
    finally:
        allow_forks()
    return 0


cdef Tensor draw_words(object bits, Py_ssize_t count):
    """The next words of a stream's bit generator."""
    delay_forks()
    try:
        return as_operand(bits.random_raw(count), "the bits")
    finally:
        allow_forks()


@function()
def manual_seed(seed: SupportsIndex) -> Rng:
    """Seed the generator that is used without `generator=`, and return it.

    >>> first = tt.rand(3, generator=tt.manual_seed(7))
    >>> _ = tt.manual_seed(7)
    >>> tt.rand(3).equal(first)
    True
    """
    return shared.manual_seed(int(seed))
