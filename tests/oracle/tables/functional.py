from operands import FLOATS
from oracle import Cases, Op


def in_f(names):
    return " ".join(f"nn.functional.{name}" for name in names.split())


FUNCTION = {"forms": ("function",), "strides": False}
ORDINARY = FUNCTION | {"dtypes": FLOATS, "special": False, "tolerance": 4}
FULL = ORDINARY | {"layouts": ("contiguous", "transposed", "stepped", "broadcast")}
WIDE = FULL | {"dtypes": FLOATS[2:]}
CLASSES = "(y.long()[:, 0] % 4)"
WEIGHTS = "torch.arange(1., 5, dtype=dtype)"
REDUCTIONS = ("", ", reduction='none'", ", reduction='sum'", ", size_average=False", ", reduce=False")
ATTENTION = ("x, y, z, 4, 2, torch.arange(48., dtype=dtype).view(12, 4).sin(), None, {}, 0.0, "
             "torch.eye(4, dtype=dtype), torch.ones(4, dtype=dtype)")


def loss(names, *calls, reductions=REDUCTIONS, **options):
    return Op(in_f(names), *calls, *(calls[0] + reduction for reduction in reductions[1:]), **ORDINARY | options)


TABLE = [
    Op(in_f("elu celu selu leaky_relu rrelu hardtanh relu6 hardsigmoid hardswish mish"), "x", "x, inplace=True",
       dtypes=FLOATS, tolerance=2, **FUNCTION),
    Op(in_f("elu_ celu_ selu_ leaky_relu_ rrelu_ hardtanh_ relu_") + " celu_ selu_ rrelu_ relu_ celu selu rrelu",
       **FULL | {"layouts": ("transposed", "stepped", "0-d")}),
    Op(in_f("elu celu leaky_relu hardshrink softshrink softplus") + " hardshrink", "x, 1.25", dtypes=FLOATS,
       tolerance=2, forms=("function", "method", "out"), strides=False),
    Op(in_f("softplus logsigmoid softsign tanhshrink sigmoid tanh"), dtypes=FLOATS, tolerance=2, **FUNCTION),
    Op(in_f("hardtanh"), "x, 0.5, 2.5", dtypes=("int8", "uint8", "int64", *FLOATS), **FUNCTION),
    Op(in_f("threshold threshold_") + " threshold threshold_", "x, 1.25, 9", dtypes=("int8", "int64", *FLOATS),
       layouts=("contiguous", "stepped", "empty", "0-d", "special"), **FUNCTION),
    Op(in_f("prelu") + " prelu", f"x, {WEIGHTS}", "x, y.flatten()[:1]", dtypes=FLOATS, forms=("function", "method"),
       strides=False),
    Op(in_f("glu softmin"), "x, -1", dtypes=FLOATS, tolerance=2, **FUNCTION),
    Op(in_f("dropout dropout1d dropout2d alpha_dropout feature_alpha_dropout"), "x, 0.5, False", "x, 1.0, True",
       "x, 0.0, True", shape=(2, 3, 4), **FULL),
    Op(in_f("dropout3d") + " dropout", "x, 0.5, False", "x, 1.0, True", shape=(2, 3, 4, 2, 2), **FULL),
    loss("l1_loss mse_loss smooth_l1_loss soft_margin_loss poisson_nll_loss", "x, y"),
    loss("l1_loss mse_loss", "x, y, weight=z.abs()", reductions=REDUCTIONS[:3]),
    loss("huber_loss", "x, y", "x, y, delta=2.5, weight=z", reductions=REDUCTIONS[:3]),
    loss("huber_loss smooth_l1_loss mse_loss l1_loss", "x, y, reduction='none'", reductions=(), special=True,
         layouts=("special",)),
    loss("smooth_l1_loss", "x, y, beta=0.0", "x, y, beta=2.0"),
    loss("poisson_nll_loss", "x, y, False, True", positive=True),
    loss("gaussian_nll_loss", "x, y, z.abs()", "x, y, 0.5, True", reductions=REDUCTIONS[:3]),
    loss("binary_cross_entropy", "x.sigmoid(), y.sigmoid()", "(x > 0).to(dtype), (y > 0).to(dtype), z"),
    loss("binary_cross_entropy_with_logits", "x, y.sigmoid()", "x, y.sigmoid(), z, pos_weight=z.abs()"),
    loss("kl_div", "x, y.relu()", "x, y, reduction='batchmean', log_target=True", tolerance=8),
    loss("multilabel_soft_margin_loss", "x, y.sigmoid()", f"x, y, {WEIGHTS}", **FULL),
    loss("multi_margin_loss", f"x, {CLASSES}", f"x, {CLASSES}, 2, 0.5, {WEIGHTS}", "x[0], torch.tensor(2)",
         shape=(3, 4), **WIDE),
    loss("multilabel_margin_loss", "x, y.long() % 4 - 1", "x[0], y[0].long() % 4", shape=(3, 4), **WIDE),
    *(Op(in_f(f"fractional_max_pool{rank}d"), f"x, 2, 3, None, True, y.flatten(2)[..., :{rank}].sigmoid() * 0.9",
         f"x[0], 3, None, (0.3,) * {rank}, False, y.flatten(2)[..., :{rank}] * 0",
         shape=(2, 2, *(5, 7, 9)[-rank:]), **FULL) for rank in (2, 3)),
    loss("nll_loss cross_entropy", f"x, {CLASSES}", f"x, {CLASSES}, {WEIGHTS}, ignore_index=1",
         "x[0], torch.tensor(2)", "x[None], y.long()[:1] % 3", **FULL),
    loss("cross_entropy", f"x, {CLASSES}, {WEIGHTS}, ignore_index=2, label_smoothing=0.25",
         f"x, y.softmax(1), {WEIGHTS}, label_smoothing=0.25", **FULL),
    loss("ctc_loss", "x.log_softmax(2), y.long()[:3, 0] % 3 + 1, [6, 5, 6], [3, 2, 0]",
         "x, torch.tensor([2, 2, 0, 1, 1, 1]), (6, 0, 4), (3, 0, 3), 3, 'none'",
         "x, torch.tensor([[1, 1], [2, -100], [3, 1]]), [2, 1, 2], [2, 1, 2], reduction='none', zero_infinity=True",
         "x[:, 0], torch.tensor([1, 2]), torch.tensor(5), torch.tensor(2), reduction='none'",
         reductions=REDUCTIONS[:3], shape=(6, 3, 4), **FULL),
    loss("hinge_embedding_loss", "x, y.sign()", "x, y.sign(), 2.5"),
    loss("margin_ranking_loss", "x, y, z.sign()", "x, y, z.sign(), 2.5"),
    loss("cosine_embedding_loss", "x, y, z[:, 0].sign()", "x[0], y[0], z[0, 0].sign(), -0.5", **FULL),
    loss("triplet_margin_loss", "x, y, z", "x, y, z, 2.5, 1, swap=True"),
    loss("triplet_margin_with_distance_loss", "x, y, z", "x, y, z, distance_function=torch.sub, swap=True",
         reductions=REDUCTIONS[:3]),
    Op(in_f("pairwise_distance") + " pairwise_distance", "x, y", "x, y, 1, 0.5, True", **ORDINARY),
    Op(in_f("pdist") + " pdist", "x", "x, 1", "x, 0", "x, torch.inf", **WIDE),
    Op("cosine_similarity", "x, y", **WIDE),
    Op(in_f("bilinear") + " bilinear", "x, y[:, :2], torch.arange(40, dtype=dtype).view(5, 4, 2).cos(), None", **WIDE),
    Op(in_f("embedding_bag"), "y.long() % 3, x", "y.long() % 3, x, mode='max', padding_idx=-1",
       "y.long().flatten() % 3, x, torch.tensor([0, 5, 5]), mode='sum', per_sample_weights=z.flatten()",
       "y.long().flatten() % 3, x, torch.tensor([0, 2, 12]), include_last_offset=True", **FULL),
    Op(in_f("multi_head_attention_forward"), ATTENTION.format("None, None, False"),
       ATTENTION.format("x[:1, :1], y[:1, :1], True") + ", False, mask[..., 0].T, True, mask[:, 0, :3]",
       ATTENTION.format("None, None, False") + ", need_weights=False, attn_mask=x[:, 0, :3]", shape=(3, 2, 4),
       **WIDE | {"tolerance": 16}),
    Op(in_f("pixel_shuffle") + " pixel_shuffle", "x, 2", shape=(2, 4, 2, 6), **FUNCTION, special=False),
    Op(in_f("pixel_unshuffle channel_shuffle") + " pixel_unshuffle channel_shuffle", "x, 2", shape=(2, 4, 2, 6),
       **FUNCTION, special=False, differs={"odd layouts": "layout == 'empty'"}),
    Op(in_f("unfold"), "x, 2", "x, (2, 1), 2, (1, 0), (1, 3)", shape=(2, 3, 4, 5), **ORDINARY,
       differs={"lax arguments": "layout == '0-d'"}),
    Op(in_f("fold"), "x, (3, 4), 2", "x[0], (3, 7), (2, 1), 2, (1, 0), (1, 4)", shape=(2, 4, 6), **FULL),
    Op(in_f("affine_grid"), "x[:, :2, :3], (2, 1, 3, 5), False", "x, (2, 1, 2, 1, 3), True", shape=(2, 3, 4), **WIDE),
    Op(in_f("local_response_norm"), "x, 2", "x, 3, 0.5, 0.25, 2", shape=(2, 3, 4), **WIDE),
    *(Op(in_f(f"lp_pool{rank}d"), "x, 2, 2", "x.abs(), 1.5, 2, 1, True", "x, torch.inf, 3", "x, 1, 2",
         shape=(2, 3, *[5] * rank), **WIDE) for rank in (1, 2, 3)),
    Op(in_f("upsample"), "x, 7", shape=(2, 3, 4), **WIDE),
    Op("constant_pad_nd", "x, (1, -1)", "x, (0, 0, 2, 1), 3", **FULL),
    Cases("functional corners", """
        F.gumbel_softmax(x, hard=True).sum(1), F.gumbel_softmax(x, dim=0).sum(0)
        F.fractional_max_pool2d(torch.full((1, 4, 4), torch.nan), 2, 1, None, True)
        F.fractional_max_pool2d(torch.ones(1, 6, 6), 2, 6)
        F.multi_margin_loss(torch.ones(2, 3), torch.tensor([0, 3]))
        F.multilabel_margin_loss(torch.ones(2), torch.tensor([0, -2]))
        F.max_unpool1d(x, torch.full(x.shape, -1), 2)
        F.max_unpool1d(x, torch.full(x.shape, 99), 2)
        F.max_unpool1d(x, torch.zeros(x.shape), 2)
        F.max_unpool1d(x, torch.zeros(x.shape).long(), 2, output_size=[30])
        F.embedding_bag(y.long() % 3, x, max_norm=1.0)
        F.cross_entropy(x, torch.full((3,), -100))
        F.cross_entropy(x, torch.tensor([0, 1, 4]))
        F.cross_entropy(x, torch.tensor([0, 1, -1]))
        F.cross_entropy(x, torch.tensor([0, 1]))
        F.cross_entropy(x, y[:, 0])
        F.mse_loss(x, y, reduction='most')
        F.binary_cross_entropy(x, y.sigmoid())
        F.binary_cross_entropy_with_logits(x, y[0])
        F.gaussian_nll_loss(x, y, z)
        F.dropout(x, 1.5)
        F.glu(x, 0)
        F.celu(x, 0)
        F.prelu(x, y[:, 0])
        F.hardtanh(x, 2, 1)
        F.pixel_shuffle(x[None], 2)
        F.fold(x, (3, 3), 2)
        F.embedding_bag(y.long().flatten() % 3, x, torch.tensor([1, 2]))
    """, tolerance=4),
]
