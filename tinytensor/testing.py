"""Assertions about tensors, for tests."""

from tinytensor._engine.homes import publish_all as _publish_all
from tinytensor._ops.testing import assert_close

__all__ = ["assert_close"]
_publish_all(globals())
