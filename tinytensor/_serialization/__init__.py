"""The file formats behind `save` and `load`."""

from tinytensor._core.forks import fork_guard


def _load_error(*args: object) -> Exception:
    """A pickled error of `load` names this function, for good."""
    with fork_guard:
        from tinytensor._serialization.errors import LoadError

    return LoadError(*args)


_load_error.__module__ = "tinytensor"
