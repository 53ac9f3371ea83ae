"""Pad prompts on the left for a language model, and images of different sizes for a detector, with `pad_stack`."""

import numpy as np

import tinytensor as tt

prompts = [tt.tensor([5, 8, 2]), tt.tensor([7]), tt.tensor([4, 4, 9, 1, 6])]
ids, attention = tt.pad_stack(prompts, value=-1, side="left", multiple_of=4)
print(ids, attention, sep="\n")
assert tt.equal(ids[attention], tt.cat(prompts))

images = [np.ones((3, height, width), np.float32) for height, width in [(50, 70), (90, 40)]]
padded = tt.pad_stack(images, multiple_of=32)  # the channels are not ragged, so they are not rounded up
print(padded.values.shape)
assert padded.values.shape == (2, 3, 96, 96)
