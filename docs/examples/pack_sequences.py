"""Put every image's boxes in one tensor with `pack`, process them at once, and give them back with `unpack`."""

import tinytensor as tt

boxes = [tt.tensor([[0, 1, 4, 5], [2, 3, 6, 9]]), tt.zeros(0, 4, dtype=tt.int64), tt.tensor([[1, 2, 3, 8]])]
values, offsets = tt.pack(boxes)
print(values, offsets, sep="\n")

transposed = values[:, [1, 0, 3, 2]]  # swap x and y
for image, part in enumerate(tt.unpack(transposed, offsets)):
    print(f"image {image}: {part.tolist()}")
    assert tt.equal(part, boxes[image][:, [1, 0, 3, 2]])
