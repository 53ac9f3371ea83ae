from dataclasses import replace

from .harness import NO_NUMPY, Family, Row


def layer(name: str, call: str, dtype: str = "float32", **shapes: tuple[int, ...]) -> Row:
    tensors = "; ".join(f"{key} = rand(*{shape}, dtype={dtype!r}) - 0.5" for key, shape in shapes.items())
    return Row(name, f"F = lib.nn.functional; {tensors}", call, numpy=NO_NUMPY)


def linear(rows: int, inputs: int, outputs: int, dtype: str = "float32") -> Row:
    return layer(f"{rows} x {inputs} to {outputs}, {dtype}", "F.linear(x, w, b)", dtype, x=(rows, inputs),
                 w=(outputs, inputs), b=(outputs,))


def attention(name: str, queries: tuple[int, ...], keys: tuple[int, ...], options: str = "") -> Row:
    return layer(f"attention, {name}", f"F.scaled_dot_product_attention(q, k, k, {options})", q=queries, k=keys)


def interleaved_attention(name: str, batch: int, tokens: int, heads: int, depth: int, mask: str = "None") -> Row:
    """The heads are views of one projection, and are merged again, as in `transformers`."""
    setup = f"q, k, v = (rand(3, {batch}, {tokens}, {heads}, {depth}) - 0.5).transpose(2, 3); mask = {mask}"
    return Row(f"attention, {name}", f"F = lib.nn.functional; {setup}",
               "F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).contiguous()", numpy=NO_NUMPY)


def convolution(name: str, image: tuple[int, ...], weight: tuple[int, ...], options: str, kind: str = "") -> Row:
    return layer(name, f"F.conv{kind}{len(image) - 2}d(x, w, {options})", x=image, w=weight)


def channels_last(name: str, call: str, image: tuple[int, ...], weight: tuple[int, ...]) -> Row:
    row = layer(f"{name}, channels last", call, x=image, w=weight)
    return replace(row, setup=f"{row.setup}; x = x.contiguous(memory_format=lib.channels_last)")


class Linear(Family):
    """Linear layers"""

    tolerance = 1e-2
    rows = [
        linear(1, 768, 3072), linear(16, 384, 1536), linear(128, 768, 3072), linear(4096, 384, 1536),
        linear(1, 768, 50257), linear(1, 768, 50257, "bfloat16"), linear(32, 576, 1536, "bfloat16"),
    ]


class Layers(Family):
    """Other layers"""

    tolerance = 1e-4
    rows = [
        attention("12 heads of 16 tokens", (1, 12, 16, 32), (1, 12, 16, 32)),
        attention("12 heads of 512, causal", (1, 12, 512, 64), (1, 12, 512, 64), "is_causal=True"),
        attention("one step on 1024, grouped", (1, 9, 1, 64), (1, 3, 1024, 64), "enable_gqa=True"),
        interleaved_attention("6 heads of 1500, as in Whisper", 1, 1500, 6, 64),
        interleaved_attention("8 x 12 heads of 128, masked", 8, 128, 12, 32, "rand(8, 1, 128, 128) < 0.75"),
        convolution("conv 3x3 of 64 x 56x56", (1, 64, 56, 56), (64, 64, 3, 3), "padding=1"),
        convolution("conv 3x3 of 512 x 7x7", (1, 512, 7, 7), (512, 512, 3, 3), "padding=1"),
        convolution("conv 7x7 by 2 of an image", (1, 3, 224, 224), (64, 3, 7, 7), "stride=2, padding=3"),
        convolution("depthwise 3x3 of 144 x 56x56", (1, 144, 56, 56), (144, 1, 3, 3), "padding=1, groups=144"),
        convolution("depthwise 7x7 of 8 x 512 x 7x7", (8, 512, 7, 7), (512, 1, 7, 7), "padding=3, groups=512"),
        convolution("transposed 3x3 by 2 of 256 x 28x28", (1, 256, 28, 28), (256, 256, 3, 3), "stride=2", "_transpose"),
        channels_last("conv 3x3 of 64 x 56x56", "F.conv2d(x, w, padding=1)", (1, 64, 56, 56), (64, 64, 3, 3)),
        channels_last("conv 3x3 by 2 of 64 x 56x56", "F.conv2d(x, w, None, 2, 1)", (1, 64, 56, 56), (128, 64, 3, 3)),
        channels_last("depthwise 7x7 of 96 x 56x56", "F.conv2d(x, w, padding=3, groups=96)", (1, 96, 56, 56),
                      (96, 1, 7, 7)),
        channels_last("average pool 2x2", "F.avg_pool2d(x, 2)", (1, 256, 28, 28), (1,)),
        channels_last("group norm of 320 x 32x32", "F.group_norm(x, 32, w, w)", (1, 320, 32, 32), (320,)),
        layer("max pool 3x3 by 2", "F.max_pool2d(x, 3, 2, 1)", x=(1, 64, 112, 112)),
        layer("max pool 2x2, channels last", "F.max_pool2d(x.permute(0, 3, 1, 2), 2)", x=(1, 28, 28, 256)),
        layer("average pool 2x2", "F.avg_pool2d(x, 2)", x=(1, 64, 112, 112)),
        layer("batch norm of 64 x 56x56", "F.batch_norm(x, v, v * v, v, v)", x=(1, 64, 56, 56), v=(64,)),
        layer("layer norm of 128 x 768", "F.layer_norm(x, (768,), v, v)", x=(128, 768), v=(768,)),
        layer("rms norm of 1 x 576", "F.rms_norm(x, (576,), v)", x=(1, 576), v=(576,)),
        layer("gelu of 128 x 3072", "F.gelu(x)", x=(128, 3072)),
        layer("1080p to 224x224, antialiased", "F.interpolate(x, (224, 224), mode='bilinear', antialias=True)",
              x=(1, 3, 1080, 1920)),
        Row("the same for HWC bytes", "x = rand(1, 1080, 1920, 3, dtype='uint8').permute(0, 3, 1, 2)",
            "lib.nn.functional.interpolate(x, (224, 224), mode='bilinear', antialias=True)", numpy=NO_NUMPY),
        layer("bilinear resize by 2", "F.interpolate(x, scale_factor=2, mode='bilinear')", x=(1, 64, 64, 64)),
        layer("grid_sample of an image", "F.grid_sample(x, g, align_corners=False)", x=(1, 3, 224, 224),
              g=(1, 224, 224, 2)),
        layer("stft of 30 s", "lib.stft(x, 400, 160, window=w, return_complex=True)", x=(480_000,), w=(400,)),
    ]
