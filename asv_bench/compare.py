"""Print Markdown tables of tinytensor beside NumPy and, if it is installed, PyTorch."""

import argparse
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pkgutil import iter_modules

import benchmarks
from benchmarks.harness import Family
from benchmarks.startup import import_seconds
from page import describe_machine, write_block
from racing import LIBRARIES, TITLES, race, samplers_of

SAMPLE_SECONDS = 0.01

Result = tuple[str, dict[str, float]]  # a workload's name, and each library's seconds


def find_families() -> dict[str, Family]:
    for module in iter_modules(benchmarks.__path__):
        import_module(f"benchmarks.{module.name}")
    return {cls.__name__.lower(): cls() for cls in Family.__subclasses__()}


def results_of(family: Family | None, word: str, rounds: int) -> Iterator[Result]:
    if family is not None:
        for row in family.rows:
            if word in row.name.lower():
                yield row.name, race(samplers_of(row, family.tolerance, SAMPLE_SECONDS), rounds)
    elif word in "import":
        yield "import", race({(library, 1): partial(import_seconds, library) for library in LIBRARIES}, rounds)


def as_duration(seconds: float) -> str:
    for unit, size in ("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3):
        if seconds / size < 999.5:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def as_speed_up(ratio: float) -> str:
    return f"{ratio:.1f}×" if ratio >= 1 else f"**{ratio:.2g}× (slower)**"


def as_table(results: list[Result]) -> str:
    lines = [["Workload", *map(TITLES.__getitem__, LIBRARIES), "Speed-up"], ["---"] + ["---:"] * (len(LIBRARIES) + 1)]
    for name, seconds in results:
        ratio = min((seconds[peer] for peer in LIBRARIES[1:] if peer in seconds), default=0) / seconds["tinytensor"]
        verdict = as_speed_up(ratio) if ratio else ""
        lines.append([name, *(as_duration(seconds[each]) if each in seconds else "" for each in LIBRARIES), verdict])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main() -> None:
    families: dict[str, Family | None] = {**find_families(), "import": None}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", nargs="*", help=f"any of {', '.join(families)}; by default all")
    parser.add_argument("--rounds", type=int, default=7, help="samples of each library (default: %(default)s)")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("-k", default="", metavar="WORD", help="only the workloads with this in their name")
    choice.add_argument("--write", action="store_true", help="also rewrite these tables in docs/performance.md")
    options = parser.parse_args()
    if unknown := [name for name in options.family if name not in families]:
        parser.error(f"no family is called {unknown[0]!r}; there are {', '.join(families)}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    machine, found = describe_machine(), False
    print(machine)
    for name in options.family or families:
        family = families[name]
        if results := list(results_of(family, options.k.lower(), options.rounds)):
            found = True
            section = f"### {'Import' if family is None else family.__doc__}\n\n{as_table(results)}"
            print(f"\n{section}", flush=True)
            if options.write:
                write_block("machine", machine)
                write_block(name, section)
    if not found:
        parser.error(f"no workload has {options.k!r} in its name")


if __name__ == "__main__":
    main()
