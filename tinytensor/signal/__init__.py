"""Signal processing."""

from tinytensor.signal import windows

__all__ = ["windows"]
