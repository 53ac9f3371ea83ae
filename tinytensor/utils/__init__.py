"""Utilities under PyTorch's names."""

from tinytensor.utils import data

__all__ = ["data"]
