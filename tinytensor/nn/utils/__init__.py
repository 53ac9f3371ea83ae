"""Utilities under PyTorch's names."""

from tinytensor.nn.utils import rnn

__all__ = ["rnn"]
