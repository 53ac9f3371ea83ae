"""Whole models in the shapes of published ones, with random weights."""

from typing import Any

from .harness import NO_NUMPY, Family, Row


def filled(model: Any, rand: Any) -> Any:
    for parameter in model.requires_grad_(False).parameters():
        if parameter.ndim > 1:
            parameter.copy_((rand(*parameter.shape) - 0.5) * (8 / parameter[0].numel()) ** 0.5)
        elif parameter.min() != 1:  # a bias, not a norm's weight
            parameter.zero_()
    return model.eval()


def encoder(nn: Any) -> Any:
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(384, 12, 1536, activation="gelu", batch_first=True), 6)


def convolutions(nn: Any) -> Any:
    layers, channels = [nn.Conv2d(3, 64, 7, 2, 3), nn.MaxPool2d(3, 2, 1)], 64
    for width in [width for width in (64, 128, 256, 512) for _ in range(4)]:
        layers += [nn.Conv2d(channels, width, 3, width // channels, 1), nn.BatchNorm2d(width), nn.ReLU(True)]
        channels = width
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(512, 1000))


def frozen(lib: Any, model: Any) -> Any:
    """PyTorch runs the model as it is."""
    return lib.freeze(model) if lib.__name__ == "tinytensor" else model


def row(name: str, model: str, shape: str, call: str = "model(x)", freezes: bool = False) -> Row:
    setup = f"from {__name__} import *; nn = lib.nn; model, x = filled({model}, rand), rand({shape})"
    if freezes:
        setup += "; frozen(lib, model)"
    return Row(name, setup, call, numpy=NO_NUMPY)


class Models(Family):
    """Models"""

    tolerance = 1e-3
    rows = [
        row("an encoder like MiniLM, 16 tokens", "encoder(nn)", "1, 16, 384"),
        row("an encoder like MiniLM, 8 of 128 tokens", "encoder(nn)", "8, 128, 384"),
        row("18 layers like ResNet's, one image", "convolutions(nn)", "1, 3, 224, 224"),
        row("the same, frozen", "convolutions(nn)", "1, 3, 224, 224", freezes=True),
        row("an LSTM of 128, 50 steps", "nn.LSTM(128, 128)", "50, 1, 128", "model(x)[0]"),
        row("a policy of two layers of 64", "nn.Sequential(nn.Linear(8, 64), nn.Tanh(), nn.Linear(64, 4))", "1, 8"),
        row("calling Identity", "nn.Identity()", "1"),
    ]
