"""tinytensor/_ops/index.py: the operations that `import tinytensor` does not load, and where each is declared."""

import textwrap
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from tinytensor._dispatch.declaring import OPERATIONS
from tinytensor._ops import aten

PATH = Path("tinytensor/_ops/index.py")
HEADER = '''\
"""Where each operation is declared that loads on first use. Written by `python -m tools.describe`."""

INDEX = {'''


def sources() -> dict[tuple[str, str], str]:
    return {
        (owner, name): operation._declared.source.removeprefix("tinytensor._ops.")
        for owner, table in OPERATIONS.items() for name, operation in table.items() if operation._declared
    }


def renamed_operators() -> dict[str, str]:
    found = {}
    for owner in aten.OWNERS:
        for name, operation in OPERATIONS[owner].items():
            for operator in operation._declaration.aten_names(operation):
                if aten.find(operator, operator) is None:
                    found[operator] = name
    return dict(sorted(found.items()))


def text() -> str:
    """No operation may have been called yet."""
    eager = sources()
    for path in sorted(Path("tinytensor/_ops").rglob("[!_]*.py*")):
        if path.suffix in (".py", ".pyx"):
            import_module(".".join(path.with_suffix("").parts))
    names: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for owner, source, name in sorted((key[0], source, key[1]) for key, source in sources().items() - eager.items()):
        names[owner][source].append(name)
    lines = [HEADER]
    for owner, by_source in names.items():
        lines.append(f'    "{owner}": {{')
        for source, listed in by_source.items():
            first, *rest = textwrap.wrap(" ".join(listed), 104 - len(source), drop_whitespace=False)
            lines += [f'        "{source}": "{first}"', *(f'{" " * (len(source) + 12)}"{row}"' for row in rest)]
            lines[-1] += ","
        lines.append("    },")
    rows = textwrap.wrap(" ".join(f'"{aten}":"{place}",' for aten, place in renamed_operators().items()), 108)
    lines += ["}", "", "# The ATen operators that go by another name here", "RENAMED = {"]
    lines += ["    " + row.replace('":"', '": "') for row in rows]
    return "\n".join([*lines, "}\n"])
