"""TorchScript files: a pickle of modules, and their classes as text in a small part of Python's syntax."""
