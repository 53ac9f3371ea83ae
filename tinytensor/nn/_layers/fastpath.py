"""The switch of `torch.backends.mha`. With it on, `TransformerEncoder` may give zeros at padded places."""

_enabled = True


def get_fastpath_enabled() -> bool:
    """Whether it is on, as it is at first."""
    return _enabled


def set_fastpath_enabled(value: bool) -> None:
    """Turn it on or off, for every thread."""
    global _enabled
    _enabled = value
