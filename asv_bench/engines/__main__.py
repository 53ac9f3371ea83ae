"""Print tables of published models on tinytensor and on other engines. The first run fetches and converts 8 GB."""

import argparse
from importlib.metadata import version

from compare import as_duration, as_speed_up
from page import describe_machine, write_block

from engines.measuring import Figures, in_new_process, measure, speed_up
from engines.running import ENGINES
from engines.tasks import MODELS

PACKAGES = {"ONNX Runtime": "onnxruntime", "OpenVINO": "openvino", "CTranslate2": "ctranslate2",
            "llama.cpp": "llama-cpp-python", "transformers": "transformers"}
TITLES = {True: "Frozen models", False: "Quantized models"}


def as_row(task: str, bits: int, row: dict[str, Figures], is_language: bool) -> list[str]:
    """Where weights are narrowed, each time has its accuracy beside it."""
    cells = {}
    for engine, (seconds, accuracy) in row.items():
        shown = f"{accuracy:.0%}" if is_language else f"{accuracy:.4f}"
        cells[engine] = as_duration(seconds) if bits == 32 else f"{as_duration(seconds)}, {shown}"
        if bits == 32 and accuracy < (0.98 if is_language else 0.9999):
            raise RuntimeError(f"{engine} is wrong on {task}: its accuracy is {shown}")
    return [task, str(bits), *(cells.get(engine, "") for engine in ENGINES), as_speed_up(speed_up(row))]


def as_table(rows: list[list[str]]) -> str:
    lines = [["Model", "Bits", *ENGINES, "Speed-up"], ["---"] + ["---:"] * (len(ENGINES) + 2), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="processes for each engine (default: %(default)s)")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--model", choices=MODELS, help="only this one")
    choice.add_argument("--write", action="store_true", help="also rewrite these tables in docs/performance.md")
    options = parser.parse_args()
    tables: dict[str, list[list[str]]] = {title: [] for title in TITLES.values()}
    for model in [MODELS[options.model]] if options.model else MODELS.values():
        in_new_process(model.name)
        for bits in model.bits:
            engines = [name for name, engine in ENGINES.items() if engine.runs(model, bits)]
            for task, row in measure(model, bits, engines, options.rounds).items():
                tables[TITLES[bits >= 16]].append(cells := as_row(task, bits, row, model.is_language))
                print(*cells, sep=" | ", flush=True)
    versions = ", ".join(f"{title} {version(package)}" for title, package in PACKAGES.items())
    text = "\n\n".join([f"{describe_machine()} {versions}.",
                        *(f"### {title}\n\n{as_table(rows)}" for title, rows in tables.items())])
    print(f"\n{text}")
    if options.write:
        write_block("engines", text)


main()
