"""Feed, view and cat on the kind of data that surrounds a model, checked against NumPy and timed beside it."""

from collections.abc import Callable
from timeit import timeit

import numpy as np
from numpy.typing import ArrayLike

import tinytensor as tt
from tinytensor._kernels.simd.cpu import instruction_set


def compare(task: str, ours: Callable[[], tt.Tensor], numpy: Callable[[], ArrayLike]) -> None:
    np.testing.assert_array_equal(ours().numpy(), numpy(), strict=True)
    calls = max(1, int(0.01 / (timeit(numpy, number=3) / 3)))
    rounds = [[timeit(run, number=calls) / calls * 1e6 for run in (ours, numpy)] for _ in range(7)]
    our_time, numpy_time = np.median(rounds, axis=0)
    print(f"{task:<50}{our_time:>10.2f} us{numpy_time:>10.2f} us{numpy_time / our_time:>9.1f}x")


rng = np.random.default_rng(0)
print(f"tinytensor {tt.__version__}: {instruction_set} kernels, {tt.get_num_threads()} threads\n")
print(f"{'':<50}{'tinytensor':>13}{'NumPy':>13}{'speed-up':>10}")

# feed copies data into a new tensor: here a tokenizer's lists, and then a camera's frames, cast on the way.
token_ids = rng.integers(50_000, size=(32, 128)).tolist()
compare("feed  32 lists of 128 token ids", lambda: tt.feed(token_ids), lambda: np.array(token_ids))

frames = [rng.integers(256, size=(224, 224, 3), dtype=np.uint8).transpose(2, 0, 1) for _ in range(16)]
compare(
    "feed  16 HWC uint8 frames as a CHW float32 batch",
    lambda: tt.feed(frames, tt.float32),
    lambda: np.array(frames, np.float32),
)

# A view is a new shape on the same memory, and so is a tensor from from_numpy.
hidden_array = rng.random((8, 128, 768), np.float32)
hidden = tt.from_numpy(hidden_array)
compare(
    "view  hidden states as 12 attention heads",
    lambda: hidden.view(8, 128, 12, 64).transpose(1, 2),
    lambda: hidden_array.reshape(8, 128, 12, 64).swapaxes(1, 2),
)

# cat joins along any dim. Its items may be tensors or ndarrays.
cache_arrays = [rng.random((12, length, 64), np.float32) for length in (512, 1)]
cache = [tt.feed(array) for array in cache_arrays]
compare("cat   one more token onto a KV cache", lambda: tt.cat(cache, 1), lambda: np.concatenate(cache_arrays, 1))

box_arrays = [rng.random((count, 4), np.float32) for count in rng.integers(8, size=200)]
boxes = [tt.feed(array) for array in box_arrays]
compare("cat   the boxes detected in 200 images", lambda: tt.cat(boxes), lambda: np.concatenate(box_arrays))

columns = [rng.random((100_000, 1), np.float32) for _ in "xyz"]
compare("cat   x, y and z of 100,000 points", lambda: tt.cat(columns, 1), lambda: np.concatenate(columns, 1))

print("\nEvery result equals NumPy's.")
