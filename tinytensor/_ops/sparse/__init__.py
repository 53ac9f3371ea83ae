"""Sparse tensors, which can be made, held, converted and saved. Nothing computes with them."""
