from typing import Literal, final

from tinytensor._core.device import device
from tinytensor._ops.random.mersenne import Mersenne
from tinytensor._tensor import Tensor
from tinytensor._types import Device

@final
class Generator:
    """A stream of random numbers, for the `generator=` of the random functions.

    The `algorithm` is "sfc64", or the slower "mt19937", with which a seed gives PyTorch's own numbers. That is
    the default after `compat.install()`.

    >>> g = tt.Generator()
    >>> tt.rand(2, 3, generator=g).shape
    tinytensor.Size([2, 3])
    """
    def __init__(self, device: Device = "cpu", *, algorithm: Literal["sfc64", "mt19937"] | None = None) -> None: ...
    @property
    def algorithm(self) -> Literal["sfc64", "mt19937"]:
        """Which of the two it uses.

        >>> tt.Generator().algorithm
        'sfc64'
        """
    @property
    def device(self) -> device:
        """Always the CPU.

        >>> tt.Generator().device
        device(type='cpu')
        """
    def manual_seed(self, seed: int) -> Generator:
        """Start the stream anew from a 64-bit `seed`, and return the generator.

        >>> g = tt.Generator()
        >>> tt.rand(3, generator=g.manual_seed(7)).equal(tt.rand(3, generator=g.manual_seed(7)))
        True
        """
    def seed(self) -> int:
        """Start the stream anew from the system's randomness, and return the new seed.

        >>> g = tt.Generator()
        >>> g.seed() == g.initial_seed()
        True
        """
    def initial_seed(self) -> int:
        """The seed that the stream started from.

        >>> tt.Generator().manual_seed(7).initial_seed()
        7
        """
    def get_state(self) -> Tensor:
        """The position in the stream as a uint8 tensor, for `set_state`.

        >>> tt.Generator().get_state().dtype
        tinytensor.uint8
        """
    def set_state(self, new_state: Tensor) -> Generator:
        """Go to a position that `get_state` gave, and return the generator.

        >>> g = tt.Generator().manual_seed(7)
        >>> copy = tt.Generator().set_state(g.get_state())
        >>> tt.rand(3, generator=copy).equal(tt.rand(3, generator=g))
        True
        """

default_generator: Generator
threads_in_vmap: list[int]

def draw_in_numpy(generator: Generator | None, method: str, *arguments: object) -> Tensor: ...
def mersenne_of(generator: Generator | None) -> Mersenne | None: ...
def _use_mersenne() -> None: ...
