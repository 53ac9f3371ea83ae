"""Times one model on one engine, in a process of its own."""

import json
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engines.converting import convert
from engines.running import ENGINES, OURS, THREADS
from engines.tasks import MODELS, Model

SAMPLE_SECONDS, FEWEST_CALLS = 1.0, 3
ENVIRONMENT = {"HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": str(THREADS)}


class Figures(NamedTuple):
    seconds: float  # of the fastest call
    accuracy: float  # the mean cosine with PyTorch's float32 result, or a language model's share of the same choices


def speed_up(row: dict[str, Figures], forms: tuple[str, ...] = OURS) -> float:
    """Of the fastest of these forms of ours, over the fastest other engine."""
    theirs = min(figures.seconds for engine, figures in row.items() if engine not in OURS)
    return theirs / min(figures.seconds for engine, figures in row.items() if engine in forms)


def measure_here(model: Model, bits: int, engine: str) -> dict[str, Figures]:
    run, found, accuracy = ENGINES[engine].load(model, bits), {}, None
    for task, (arguments, probe, expected) in pickle.loads((model.folder / "reference.pickle").read_bytes()).items():
        times: list[float] = []
        while len(times) < FEWEST_CALLS or sum(times) < SAMPLE_SECONDS:
            start = time.perf_counter()
            run(*arguments)
            times.append(time.perf_counter() - start)
        if not model.is_language:
            result = np.asarray(run(*probe), np.float64)
            lengths = np.linalg.norm(result, axis=-1) * np.linalg.norm(expected, axis=-1)
            accuracy = np.mean(np.vecdot(result, expected) / lengths)
        elif accuracy is None:  # it is the same for each task
            accuracy = np.mean(run(*probe) == expected)
        found[task] = Figures(min(times), float(accuracy))
    return found


def in_new_process(*arguments: object) -> str:
    done = subprocess.run([sys.executable, "-m", "engines.measuring", *map(str, arguments)], text=True,
                          cwd=Path(__file__).parent.parent, env=os.environ | ENVIRONMENT, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"{arguments} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def measure(model: Model, bits: int, engines: list[str], rounds: int) -> dict[str, dict[str, Figures]]:
    """By task and engine, the best of the rounds, in which the engines take turns."""
    best: dict[str, dict[str, Figures]] = {}
    for _ in range(rounds):
        for engine in engines:
            for task, figures in json.loads(in_new_process(model.name, bits, engine).splitlines()[-1]).items():
                row = best.setdefault(task, {})
                row[engine] = min(Figures(*figures), row.get(engine, Figures(*figures)))
    return best


if __name__ == "__main__":
    if len(sys.argv) == 2:
        convert(MODELS[sys.argv[1]])
    else:
        print(json.dumps(measure_here(MODELS[sys.argv[1]], int(sys.argv[2]), sys.argv[3])))
