"""Losses. There are no gradients, so they serve to evaluate a model."""
