"""One test for each operation and each group of cases in `tables/`. The format is described in `oracle.py`."""

from pathlib import Path
from runpy import run_path

import pytest

ENTRIES = [
    pytest.param(entry, name, id=f"{path.stem}-{name}")
    for path in sorted(Path(__file__).with_name("tables").glob("*.py"))
    for entry in run_path(str(path))["TABLE"]
    for name in entry.names.split()
]


@pytest.mark.parametrize(("entry", "name"), ENTRIES)
def test_same_as_pytorch(entry, name):
    entry.check(name)
