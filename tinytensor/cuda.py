"""Enough of `torch.cuda` for a program to find that it should use the CPU."""

__all__ = ["is_available"]


def is_available() -> bool:
    """Always False.

    >>> "cuda" if tt.cuda.is_available() else "cpu"
    'cpu'
    """
    return False
