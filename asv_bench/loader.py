"""Time a PyTorch DataLoader end to end, with `tinytensor.collate` and with PyTorch's own collate function."""

import argparse
from collections.abc import Callable
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import numpy as np
import torch
from compare import as_duration, as_speed_up
from page import describe_machine, write_block
from torch.utils.data import DataLoader, default_collate
from torch.utils.dlpack import from_dlpack

import tinytensor

COLLATE_FUNCTIONS = default_collate, partial(tinytensor.collate, convert=from_dlpack)
Leaf = Callable[[Any], Any]


def steps(leaf: Leaf) -> list[Any]:
    states = np.random.default_rng(0).random((256, 17), np.float32)
    return [{"obs": leaf(state), "action": i % 4, "reward": i / 7} for i, state in enumerate(states)]


def images(leaf: Leaf) -> list[Any]:
    pixels = np.random.default_rng(0).integers(256, size=(32, 3, 224, 224), dtype=np.uint8)
    return [(leaf(image), i) for i, image in enumerate(pixels)]


def seconds_per_batch(samples: Any, workers: int, batches: int, rounds: int) -> list[float]:
    """The loaders take turns. Their workers stay alive, and the first epoch, which starts them, is not timed."""
    loaders = [
        DataLoader(samples * batches, len(samples), num_workers=workers, persistent_workers=workers > 0, collate_fn=fn)
        for fn in COLLATE_FUNCTIONS
    ]
    for theirs, ours in zip(*loaders, strict=True):
        torch.testing.assert_close(ours, theirs, rtol=0, atol=0)
    times: list[list[float]] = [[] for _ in loaders]
    for _ in range(rounds):
        for loader, epochs in zip(loaders, times, strict=True):
            start = perf_counter()
            for _batch in loader:
                pass
            epochs.append((perf_counter() - start) / batches)
    return [median(epochs) for epochs in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, nargs="+", default=[0, 2], help="default: %(default)s")
    parser.add_argument("--batches", type=int, default=40, help="in an epoch (default: %(default)s)")
    parser.add_argument("--rounds", type=int, default=5, help="epochs of each loader (default: %(default)s)")
    parser.add_argument("--write", action="store_true", help="also rewrite this table in docs/performance.md")
    options = parser.parse_args()
    lines = [
        f"{describe_machine()}\n",
        "| A batch | Arrays | Workers | `default_collate` | `collate` | Speed-up |",
        "| --- | --- | ---: | ---: | ---: | ---: |",
    ]
    print(*lines, sep="\n")
    leaves: dict[str, Leaf] = {"NumPy": np.asarray, "PyTorch": torch.from_numpy}
    for title, make in ("256 dicts of 17 floats and two numbers", steps), ("32 uint8 images and labels", images):
        for library, leaf in leaves.items():
            for workers in options.workers:
                theirs, ours = seconds_per_batch(make(leaf), workers, options.batches, options.rounds)
                times = f"{as_duration(theirs)} | {as_duration(ours)} | {as_speed_up(theirs / ours)}"
                lines.append(f"| {title} | {library} | {workers} | {times} |")
                print(lines[-1], flush=True)
    if options.write:
        write_block("loader", "\n".join(lines))


if __name__ == "__main__":
    main()
