"""Copies that join, repeat or rearrange tensors."""
