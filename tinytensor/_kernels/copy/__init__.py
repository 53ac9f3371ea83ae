"""Kernels that move and convert elements."""
