"""Exchange with NumPy, the buffer protocol and DLPack."""
