"""The reader of `.pt2` files."""
