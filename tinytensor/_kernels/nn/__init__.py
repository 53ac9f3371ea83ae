"""The kernels of layers."""
