"""Compare large products with what this machine can do at all: plain C loops of multiply-adds, and of loads."""

import argparse
import ctypes
import subprocess
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from timeit import repeat

from page import describe_machine, write_block
from racing import THREADS

import tinytensor as tt

LOOPS = """
typedef float vector __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));
volatile vector kept;

/* Returns the number of float operations. Twelve chains hide the latency of each. */
long multiply_add(long rounds) {
    vector sums[12], factor = kept;
    for (int i = 0; i < 12; i++) sums[i] = kept;
    for (long round = 0; round < rounds; round++)
        _Pragma("GCC unroll 12") for (int i = 0; i < 12; i++) sums[i] = sums[i] * factor + factor;
    for (int i = 0; i < 12; i++) kept = sums[i];
    return rounds * 12 * 2 * sizeof(vector) / sizeof(float);
}

/* Several streams at once read faster than one. */
void load(const vector *data, long nbytes) {
    vector sums[8] = {0};
    long count = nbytes / sizeof(vector) / 8;
    for (long at = 0; at < count; at++)
        _Pragma("GCC unroll 8") for (int i = 0; i < 8; i++) sums[i] += data[i * count + at];
    for (int i = 0; i < 8; i++) kept = sums[i];
}
"""
SIDE, WEIGHT_BYTES, ROUNDS = 2048, 160 << 20, 10_000_000


def compile_loops() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O2", "-march=native", "-ffp-contract=fast", "-shared", "-fPIC", "-x", "c", "-"]
        subprocess.run([*command, "-o", f"{folder}/loops.so"], input=LOOPS, text=True, check=True)
        loops = ctypes.CDLL(f"{folder}/loops.so")
    loops.multiply_add.restype, loops.load.argtypes = ctypes.c_long, [ctypes.c_void_p, ctypes.c_long]
    return loops


def row(name: str, unit: str, *runs: tuple[float, Callable[[], object]]) -> str:
    """Each run is an amount of work and the call that does it: first ours, then the limit. They take turns."""
    turns = [[amount / min(repeat(call, number=1, repeat=3)) / 1e9 for amount, call in runs] for _ in range(10)]
    ours, limit = map(max, zip(*turns, strict=True))
    return f"| {name} | {ours:.3g} {unit} | {limit:.3g} {unit} | {ours / limit:.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="also rewrite this table in docs/performance.md")
    options, loops, square = parser.parse_args(), compile_loops(), tt.rand(SIDE, SIDE)
    lines = [f"{describe_machine()}\n", "| Product | Reaches | Plain C loop | Share |", "| --- | ---: | ---: | ---: |"]
    with ThreadPoolExecutor(THREADS) as threads:
        def load(weight: tt.Tensor) -> None:
            list(threads.map(lambda part: loops.load(part.data_ptr(), part.nbytes), weight.chunk(THREADS)))

        peak = THREADS * loops.multiply_add(ROUNDS), lambda: list(threads.map(loops.multiply_add, [ROUNDS] * THREADS))
        lines.append(row(f"{SIDE, SIDE} @ {SIDE, SIDE}", "GFLOPS", (2 * SIDE**3, lambda: square @ square), peak))
        for dtype in tt.float32, tt.bfloat16:
            weight = tt.ones(WEIGHT_BYTES // SIDE // dtype.itemsize, SIDE, dtype=dtype)
            linear = partial(tt.nn.functional.linear, weight[:1].clone(), weight)
            name = f"`linear` of one row, {WEIGHT_BYTES >> 20} MiB of {str(dtype).rpartition('.')[2]}"
            lines.append(row(name, "GB/s", (WEIGHT_BYTES, linear), (WEIGHT_BYTES, partial(load, weight))))
    print(*lines, sep="\n")
    if options.write:
        write_block("hardware", "\n".join(lines))


if __name__ == "__main__":
    main()
