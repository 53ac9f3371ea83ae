"""Products with weights that are packed once, as floats or as 8-bit or 4-bit codes."""
