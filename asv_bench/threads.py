"""On a free-threaded Python, compare the throughput of two threads with that of one."""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from threading import Barrier
from timeit import Timer
from typing import Any

from benchmarks.models import convolutions, encoder
from compare import as_duration
from page import describe_machine, write_block

import tinytensor as tt

OWN = "x, y, index, parts = tt.rand(4, 4), tt.rand(4, 4), tt.tensor([2, 0]), list(tt.rand(8, 4))"
# A name, what each thread makes for itself, and the call.
ROWS = [
    ("plain Python, for comparison", "x = [1.5, 2.5]", "[x[0] + x[1], x[0]]"),
    *((f"`{call}`", OWN, call) for call in [
        "x.view(2, 8)", "x[1, 2:]", "x + y", "x.mul_(1)", "x.sum(0)", "x[index]", "x @ y", "x.softmax(-1)",
        "x.to(tt.float64)", "tt.cat(parts)", "tt.zeros(4, 4)", "tt.tensor([1.0, 2.0])",
        "F.linear(x, y)",
    ]),
    ("one shared policy of two layers of 64", "x = tt.rand(1, 8)", "policy(x)"),
    ("one shared encoder like MiniLM, 16 tokens", "x = tt.rand(1, 16, 384)", "encoder(x)"),
    ("one shared network like ResNet-18", "x = tt.rand(1, 3, 224, 224)", "network(x)"),
]


def seconds_per_call(setup: str, call: str, shared: dict[str, Any], threads: int, calls: int) -> float:
    start = Barrier(threads)

    def work(_: int) -> float:
        return Timer(call, f"{setup}; {call}; wait()", time.perf_counter, shared | {"wait": start.wait}).timeit(calls)

    with ThreadPoolExecutor(threads) as executor:
        return max(executor.map(work, range(threads))) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, help="of about 0.1 s for each count (default: %(default)s)")
    parser.add_argument("--write", action="store_true", help="also rewrite this table in docs/platforms.md")
    options = parser.parse_args()
    if getattr(sys, "_is_gil_enabled", lambda: True)():
        sys.exit("this needs a free-threaded Python")
    tt.set_num_threads(1)
    policy = tt.nn.Sequential(tt.nn.Linear(8, 64), tt.nn.Tanh(), tt.nn.Linear(64, 4))
    shared = {"tt": tt, "F": tt.nn.functional, "policy": policy, "encoder": encoder(tt.nn).eval(),
              "network": convolutions(tt.nn).eval()}
    lines = [f"{describe_machine()}\n", "| Call | On one thread | Two threads' throughput |", "| --- | ---: | ---: |"]
    print(*lines, sep="\n")
    for name, setup, call in ROWS:
        calls = 1
        while (seconds := seconds_per_call(setup, call, shared, 1, calls)) * calls < 0.02:
            calls *= 10
        calls = max(3, int(0.1 / seconds))
        rounds = [[seconds_per_call(setup, call, shared, n, calls) for n in (1, 2)] for _ in range(options.rounds)]
        one, two = map(median, zip(*rounds, strict=True))
        lines.append(f"| {name} | {as_duration(one)} | {2 * one / two:.2f}× |")
        print(lines[-1], flush=True)
    if options.write:
        write_block("threads", "\n".join(lines), "platforms.md")


if __name__ == "__main__":
    main()
