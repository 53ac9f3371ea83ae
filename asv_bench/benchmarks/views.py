from .harness import Family, Row

SMALL = "x = rand(4, 6, 8)"


class Views(Family):
    """Views and shapes"""

    rows = [
        Row("view of 192 elements", SMALL, "x.view(24, 8)", numpy="x.reshape(24, 8)"),
        Row("view of 64 MB", "x = rand(4096, 4096)", "x.view(-1, 64)", numpy="x.reshape(-1, 64)", memory=True),
        Row("transpose", SMALL, "x.transpose(0, 1)", numpy="x.swapaxes(0, 1)"),
        Row("permute", SMALL, "x.permute(2, 0, 1)", numpy="x.transpose(2, 0, 1)"),
        Row("unsqueeze", SMALL, "x.unsqueeze(0)", numpy="x[None]"),
        Row("narrow", SMALL, "x.narrow(1, 2, 3)", numpy="x[:, 2:5]"),
        Row("expand", "x = rand(1, 8)", "x.expand(64, 8)", numpy="np.broadcast_to(x, (64, 8))"),
        Row("unbind 100 rows", "x = rand(100, 8)", "x.unbind()", numpy="tuple(x)"),
        Row("shape[0]", SMALL, "x.shape[0]"),
        Row("stride()", SMALL, "x.stride()", numpy="x.strides", check_values=False),
    ]
