"""Reductions, and their running forms."""
