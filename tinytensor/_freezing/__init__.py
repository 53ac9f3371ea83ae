"""Frozen weights: immutable tensors whose values are packed once, exactly or in fewer bits."""
