from .harness import Family, Row

STEPS = "samples = [{'obs': ndarray(17), 'action': i % 4, 'reward': i / 7} for i in range(64)]"
IMAGES = "samples = [(ndarray(3, 224, 224, dtype='uint8'), i) for i in range(32)]"
TOKENS = "xs = [rand(8 + i * 37 % 120, dtype='int64') for i in range(64)]"
CROPS = "xs = [rand(3, 48 + i * 7 % 40, 48 + i * 11 % 40) for i in range(16)]"

# What a user of the other libraries writes instead.
SPLIT_BY_HAND = "[dict(zip(batch, row)) for row in zip(*batch.values())][-1]['obs']"
PADDED_BY_HAND = """
def padded(xs):
    shape = (len(xs), *map(max, zip(*(x.shape for x in xs))))
    values, mask = lib.zeros(shape, dtype=xs[0].dtype), lib.zeros(shape, dtype=lib.bool)
    for i, x in enumerate(xs):
        corner = (i, *map(slice, x.shape))
        values[corner], mask[corner] = x, True
    return values, mask
"""
GROWN = """
def by_deque(steps, dim, maxlen):
    deque = lib.TensorDeque(dim, maxlen)
    for step in steps:
        deque.extend(step)
        x = deque.view()
    return x

def by_cat(steps, dim, maxlen):
    x, last = steps[0], (*[slice(None)] * dim, slice(-(maxlen or 0), None))
    for step in steps[1:]:
        x = lib.concatenate([x, step], dim)
        if maxlen:
            x = x[last]
    return x
"""


class Collate(Family):
    """collate"""

    rows = [
        Row("64 dicts of an array and two numbers", STEPS, "tuple(lib.collate(samples).values())",
            numpy="tuple(np.array([sample[key] for sample in samples]) for key in samples[0])",
            torch="tuple(lib.utils.data.default_collate(samples).values())"),
        Row("32 pairs of a uint8 image and a label", IMAGES, "tuple(lib.collate(samples))",
            numpy="tuple(map(np.array, zip(*samples)))", torch="tuple(lib.utils.data.default_collate(samples))",
            memory=True),
        Row("uncollate 64 samples of two vectors", "batch = {'obs': rand(64, 17), 'action': rand(64, 4)}",
            "lib.uncollate(batch)[-1]['obs']", numpy=SPLIT_BY_HAND, torch=SPLIT_BY_HAND),
    ]


class PadStack(Family):
    """pad_stack, with its mask"""

    rows = [
        Row("64 rows of 8 to 127 tokens", PADDED_BY_HAND + TOKENS, "lib.pad_stack(xs)", numpy="padded(xs)",
            torch="(values := lib.nn.utils.rnn.pad_sequence(xs, True)), "
                  "lib.arange(values.shape[1]) < lib.tensor([x.shape[0] for x in xs])[:, None]"),
        Row("16 images of 48 to 87 a side", PADDED_BY_HAND + CROPS, "lib.pad_stack(xs)", numpy="padded(xs)",
            torch="padded(xs)", memory=True),
    ]


class Pack(Family):
    """pack and unpack"""

    rows = [
        Row("pack 64 rows of 8 to 127 tokens", TOKENS, "lib.pack(xs)",
            numpy="np.concatenate(xs), np.cumsum([0, *map(len, xs)])",
            torch="lib.cat(xs), lib.tensor([0, *(x.shape[0] for x in xs)]).cumsum(0)"),
        Row("unpack 64 rows", "values = rand(4096); offsets = lib.arange(0, 4097, 64)", "lib.unpack(values, offsets)",
            numpy="tuple(np.split(values, offsets[1:-1]))", torch="values.split(offsets.diff().tolist())"),
    ]


def growing(name: str, step: str, count: int, dim: int, maxlen: int | None = None) -> Row:
    by_cat = f"by_cat(steps, {dim}, {maxlen})"
    return Row(name, f"{GROWN}steps = [{step} for _ in range({count})]", f"by_deque(steps, {dim}, {maxlen})",
               numpy=by_cat, torch=by_cat, memory=True)


class Deque(Family):
    """TensorDeque, beside cat in a loop"""

    rows = [
        growing("a KV cache of 12 heads, to 512 steps", "rand(1, 12, 1, 64)", 512, 2),
        growing("the last 100 of 1000 rows of 16", "rand(1, 16)", 1000, 0, 100),
    ]
