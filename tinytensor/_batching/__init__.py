"""Samples into batches, and back."""
