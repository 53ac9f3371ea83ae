"""Loops on pointers, counts and strides. They take no Python object and need no GIL."""
