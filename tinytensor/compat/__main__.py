"""Add to this environment, or remove from it, a small distribution named torch that is tinytensor."""

if __name__ == "__main__":
    from tinytensor.compat._environment import main as _main

    _main(__doc__)
