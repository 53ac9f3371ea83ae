"""The public functions, one family to a file."""
