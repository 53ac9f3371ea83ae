"""Build and maintenance scripts. Run them from the root of the checkout, as `python -m tools.name`."""
