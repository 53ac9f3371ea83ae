from operands import FLOATS
from oracle import Cases, Op

F = "nn.functional."
LAYOUTS = ("contiguous", "transposed", "stepped", "broadcast")
WIDE = {"dtypes": ("float32", "float64"), "tolerance": 8, "strides": False, "layouts": (*LAYOUTS, "empty")}
EVERY_FLOAT = WIDE | {"dtypes": FLOATS}
RUNNING = "torch.arange(3., dtype=dtype), torch.full((3,), 2., dtype=dtype)"


def of_rank(rank):
    shape = (2, 4, *[5] * rank)
    weight = f"torch.arange({8 << rank}, dtype=dtype).view(4, 2, *[2] * {rank}).sin()"
    own = " ".join(f"{prefix}max_pool{rank}d" for prefix in ("", F))
    return [
        Op(f"conv{rank}d {F}conv{rank}d", f"x, {weight}, groups=2",
           f"x[:, :2], {weight}, torch.ones(4, dtype=dtype), 2, 1",
           f"x[:, 2:], {weight}, padding='same', dilation=3", shape=shape, **WIDE),
        Op(f"conv_transpose{rank}d {F}conv_transpose{rank}d", f"x, {weight}", f"x, {weight}, None, 3, 1, 2, 2, 2",
           shape=shape, **WIDE),
        Op(f"{own} {F}max_pool{rank}d_with_indices" + " max_pool1d_with_indices" * (rank == 1), "x, 2",
           "x, 3, 2, 1, 1, True", "x, 2, [], 0, 2", shape=shape, **EVERY_FLOAT),
        Op(f"{F}max_unpool{rank}d", f"*torch.{F}max_pool{rank}d_with_indices(x, 2), 2, output_size=x.shape",
           f"*torch.{F}max_pool{rank}d_with_indices(x[0], 3, 2, 1), 3, 2, 1", shape=shape, **EVERY_FLOAT),
        Op(f"{F}avg_pool{rank}d" + " avg_pool1d" * (rank == 1), "x, 2", "x, 3, 2, 1, True, False", shape=shape,
           forms=("function", "out"),  # PyTorch misplaces the results in a strided `out` of five dims
           **WIDE),
        Op(f"{F}adaptive_avg_pool{rank}d" + " adaptive_avg_pool1d" * (rank == 1), "x, 1", "x, 3", "x, 7",
           shape=shape, **WIDE),
        Op(f"{F}adaptive_max_pool{rank}d {F}adaptive_max_pool{rank}d_with_indices", "x, 1", "x, 3, True", shape=shape,
           **EVERY_FLOAT),
    ]


TABLE = [
    *of_rank(1), *of_rank(2), *of_rank(3),
    Op(f"layer_norm rms_norm {F}rms_norm", "x, (4,)", "x, [4], torch.arange(4., dtype=dtype), eps=0.5", **EVERY_FLOAT),
    Op(f"group_norm {F}group_norm", "x, 1", f"x, 3, {RUNNING}, 0.5", shape=(2, 3, 4), **EVERY_FLOAT),
    Op(f"{F}batch_norm {F}instance_norm", f"x, {RUNNING}", f"x, {RUNNING}, {RUNNING}, True", shape=(2, 3, 4),
       **WIDE | {"layouts": LAYOUTS}),
    Op("batch_norm instance_norm", f"x, None, None, {RUNNING}, False, 0.1, 0.5, False", shape=(2, 3, 4), **WIDE),
    Op(f"{F}interpolate", "x, (5, 2)", "x, None, 1.7, 'bicubic'", "x, 2, mode='bilinear', antialias=True",
       "x, 3, mode='area'", shape=(2, 3, 4, 5), **WIDE),
    Op(f"{F}grid_sample", "x, y[..., :2] / 3, align_corners=False", "x, y[..., :2] / 3, 'bicubic', 'reflection', True",
       shape=(2, 3, 4, 5), **WIDE),
    Op(f"{F}scaled_dot_product_attention", "x, y, z", "x, y, z, is_causal=True", "x, y, z, mask",
       "x, y, z, x, scale=0.1", shape=(2, 4, 4), **WIDE),
    Op("special.softmax special.log_softmax", "x, 0", "x, -1", dtypes=FLOATS, tolerance=2),
    Op("stft", "x, 8, return_complex=True", "x, 6, 2, 4, y[-1, :4], False, normalized=True, return_complex=False",
       shape=(2, 20), **WIDE | {"layouts": LAYOUTS}),
    Op("istft", "x, 8", "x, 5, 1, 5, torch.ones(5), False, onesided=False, length=9",
       shape=(5, 6), **WIDE | {"dtypes": ("complex64",), "layouts": LAYOUTS}),
    Cases("layer corners", """
        m, v = torch.zeros(4), torch.ones(4); F.batch_norm(x, m, v, training=True), m, v
        m, v = torch.zeros(3), torch.ones(3); F.instance_norm(x[None], m, v), m, v
        F.avg_pool2d(torch.arange(-9, 16).view(1, 5, 5), 2, 1, 1, divisor_override=3)
        F.adaptive_avg_pool2d(x[None], (None, 2))
        torch.conv1d(x.long(), y.long().view(2, 3, 2)), torch.conv1d(x * 1j, y.view(2, 3, 2) + 2j)
        F.scaled_dot_product_attention(x, y, z, torch.zeros(3, 3, dtype=torch.bool))
        F.scaled_dot_product_attention(x, y[:0], z[:0])
        torch.stft(x.flatten(), 6, 2, 3, center=False, return_complex=True, align_to_window=True)
        F.interpolate(x.view(1, 1, 12, 1), (5, 1), None, 'bilinear', antialias=True)  # differs: one pixel wide
    """, tolerance=8),
    Cases("the layout of attention", """
        q = x.view(1, 3, 2, 2).transpose(1, 2); F.scaled_dot_product_attention(q, q, q).stride()
        q = x.view(3, 2, 1, 2).permute(1, 2, 0, 3); F.scaled_dot_product_attention(q, q, q, y[:, :3]).stride()
        q = x.view(1, 3, 2, 2).transpose(1, 2); k = q[:, :1]; F.scaled_dot_product_attention(q, k, k, enable_gqa=True)
        q = x.view(1, 3, 2, 2).transpose(1, 2); F.scaled_dot_product_attention(q, q, q, y[None, :, :3]).stride()
        q = x.view(1, 3, 2, 2).transpose(1, 2); F.scaled_dot_product_attention(q, q[:, :1], q[:, :1]).stride()
        q = x.view(1, 3, 2, 2).transpose(1, 2); F.scaled_dot_product_attention(q, q, q[..., :1]).stride()
        q = x.view(3, 2, 2).transpose(0, 1); F.scaled_dot_product_attention(q, q, q).stride()
    """, tolerance=8),
    Cases("layer refusals", """
        torch.conv1d(x, y.view(2, 2, 3))
        torch.conv1d(x, torch.ones(1, 3, 5))
        torch.conv1d(x, y.view(4, 3, 1), stride=0)
        torch.conv1d(x, y.view(4, 3, 1).double())
        torch.conv1d(x, y.view(4, 3, 1), stride=2, padding='same')
        torch.conv_transpose1d(x, y.view(3, 4, 1), output_padding=1)
        torch.max_pool1d(x, 5)
        torch.max_pool1d(x, 2, 1, 2)
        torch.group_norm(x, 3)
        F.batch_norm(x, None, None)
        F.batch_norm(x[:1], None, None, training=True)
        F.interpolate(x[None], 2, 2)
        F.interpolate(x[None], 2, mode='bilinear')
        F.interpolate(x[None], 2, align_corners=True)
        F.interpolate(x[None], 0)
        F.grid_sample(x[None, None], y[None, None], align_corners=True)
        F.scaled_dot_product_attention(x, y.T, z)
        F.scaled_dot_product_attention(x, y, z, x)
        torch.stft(x, 4)
        torch.istft(x * 1j, 4, window=torch.zeros(4))
    """),
]
