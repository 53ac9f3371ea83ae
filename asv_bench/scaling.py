"""Run each family at a usual size and at ten times that, and print how its time and memory grow, in Markdown.

    python asv_bench/scaling.py [WORD ...]

It fails if anything grows faster than the job. Words choose the rows whose names contain one of them.
"""

import gc
import multiprocessing
import pickle
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from typing import Any, NamedTuple

import tinytensor as tt

# Linear work grows 10 times and quadratic work 100 times. Time gets more room, as the larger job falls out of caches.
MOST_TIME, MOST_MEMORY = 30, 15
# That fall comes once. So a job that seems too slow is tripled again, which takes 3 times as long, or 9 if quadratic.
MOST_TIME_TRIPLED = 5
NEGLIGIBLE_BYTES = 64 * 1024
ROUNDS = 4


class Job(NamedTuple):
    name: str
    size: int
    setup: str
    call: str


PARTS = "parts = [tt.ones(4) for _ in range(n)]"
FIELDS = "samples = [{str(key): tt.ones(4) for key in range(n)} for _ in range(4)]"
VALUES = "x = tt.rand(n)"
INDEX = VALUES + "; index = tt.randint(n, (n,))"
NAMED = "named = {str(key): tt.ones(4) for key in range(n)}"
JOBS = [
    Job("cat: inputs", 100_000, PARTS, "tt.cat(parts)"),
    Job("cat: strided inputs of two dtypes", 10_000, "parts = [tt.ones(3, 2).t(), tt.ones(2, 2).int()] * n",
        "tt.cat(parts, 1)"),
    Job("cat: inputs, into `out`", 100_000, PARTS + "; out = tt.cat(parts)", "tt.cat(parts, out=out)"),
    Job("cat: elements", 4_000_000, VALUES, "tt.cat([x, x])"),
    Job("stack: columns", 100_000, PARTS, "tt.stack(parts, 1)"),
    Job("feed: rows of a list", 10_000, "rows = [[1, 2, 3] for _ in range(n)] + [[1, 2, 0.5]]", "tt.feed(rows)"),
    Job("tolist: rows", 10_000, "x = tt.rand(n, 4)", "x.tolist()"),
    Job("collate: samples", 1000, "samples = [{'x': tt.ones(4), 'y': (i, 'a')} for i in range(n)]",
        "tt.collate(samples)"),
    Job("collate: fields", 1000, FIELDS, "tt.collate(samples)"),
    Job("collate: fields, into `out`", 1000, FIELDS + "; out = tt.collate(samples)", "tt.collate(samples, out=out)"),
    Job("uncollate: samples", 1000, "batch = {'x': tt.ones(n, 4), 'y': [tt.ones(n)]}", "tt.uncollate(batch)"),
    Job("pad_stack: inputs", 1000, "parts = [tt.ones(i % 50) for i in range(n)]", "tt.pad_stack(parts)"),
    Job("pack, unpack: inputs", 1000, PARTS, "tt.unpack(*tt.pack(parts))"),
    Job("deque: appends", 10_000, "x = tt.ones(4)", "d = tt.TensorDeque(); [d.append(x) for _ in range(n)]"),
    Job("deque: appends to a full window", 10_000, "x = tt.ones(4)",
        "d = tt.TensorDeque(maxlen=n // 4); [d.append(x) for _ in range(n)]"),
    Job("resize_: steps of one row", 10_000, "", "x = tt.empty(0); [x.resize_(i, 4) for i in range(n)]"),
    Job("split, unbind: pieces", 10_000, "x = tt.ones(n, 2)", "x.split(1), x.split([1] * n), x.unbind()"),
    Job("add: elements", 4_000_000, VALUES, "x + x"),
    Job("transposed copy: rows", 4000, "x = tt.rand(n, 1000)", "x.t().contiguous()"),
    Job("overlapping copy: elements", 1_000_000, VALUES, "x[1::2].copy_(x[::2]), x[1:].copy_(x[:-1])"),
    Job("sum, cumsum: elements", 1_000_000, VALUES, "x.sum(), x.cumsum(0)"),
    Job("sort: elements", 100_000, VALUES, "x.sort()"),
    Job("topk, median: ascending elements", 100_000, "x = tt.arange(n).float()", "x.topk(n // 100), x.median()"),
    Job("unique: elements", 100_000, INDEX, "index.unique(return_inverse=True)"),
    Job("unique: rows", 10_000, "x = tt.randint(9, (n, 4))", "x.unique(dim=0)"),
    Job("isin: both sides", 10_000, INDEX, "tt.isin(index, index * 1000)"),
    Job("index: reads", 100_000, INDEX, "x[index]"),
    Job("index: accumulating writes", 10_000, INDEX, "x.index_put_((index,), x, accumulate=True)"),
    Job("mask: elements", 100_000, VALUES + "; mask = x > 0.5", "x[mask]"),
    Job("multinomial: weights and draws", 10_000, VALUES, "tt.multinomial(x, n // 2)"),
    Job("save, load: elements", 500_000, VALUES, "tt.save(x, folder + '/x.npy'); tt.load(folder + '/x.npy')"),
    Job("save, load: tensors", 100, NAMED, "tt.save(named, folder + '/x.npz'); tt.load(folder + '/x.npz')"),
    Job("pickle: tensors", 1000, NAMED, "pickle.loads(pickle.dumps(named))"),
    Job("repr: elements, summarised", 100_000, VALUES, "repr(x)"),
    Job("repr: elements, in full", 1000, VALUES,
        "tt.set_printoptions(profile='full'); repr(x); tt.set_printoptions(profile='default')"),
]


class Cost(NamedTuple):
    seconds: float
    heap_bytes: int  # the peak of Python's allocator, which also serves small tensors
    block_bytes: int  # all the data blocks that the call needed


def prepared(job: Job, size: int, folder: str) -> Callable[[], None]:
    names: dict[str, Any] = {"tt": tt, "pickle": pickle, "n": size, "folder": folder}
    exec(f"{job.setup}\ndef run(): {job.call}", names)
    run: Callable[[], None] = names["run"]
    return run


def seconds_for(run: Callable[[], None]) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def cost_of(job: Job, size: int) -> Cost:
    gc.disable()
    tt.set_num_threads(1)  # or only the larger job might have threads
    tt.set_cache_limit(1 << 40)  # so every block that a call frees is counted
    with tempfile.TemporaryDirectory() as folder:
        run = prepared(job, size, folder)
        seconds = min(seconds_for(run) for _ in range(ROUNDS))
        tt.empty_cache()
        tracemalloc.start()
        run()
        heap_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return Cost(seconds, max(heap_bytes, NEGLIGIBLE_BYTES), max(tt.memory_stats()["cached_bytes"], NEGLIGIBLE_BYTES))


def cost_in_child(job: Job, size: int) -> Cost:
    """In a process whose heap no other job has scattered."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(cost_of, (job, size))


def main(words: list[str]) -> int:
    tt.rand(1, generator=tt.manual_seed(0))  # NumPy is imported once, here
    superlinear = []
    print("| What grows | From | Time there | Time | Python's heap | Data blocks |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for job in JOBS:
        if words and not any(word in job.name for word in words):
            continue
        usual, tenfold = cost_in_child(job, job.size), cost_in_child(job, 10 * job.size)
        ratios = [after / before for before, after in zip(usual, tenfold, strict=True)]
        cells, too_slow = [f"{ratio:.1f}x" for ratio in ratios], False
        if ratios[0] > MOST_TIME:
            tripled = cost_in_child(job, 30 * job.size).seconds / tenfold.seconds
            cells[0], too_slow = f"{cells[0]}, then {tripled:.1f}x for 3x", tripled > MOST_TIME_TRIPLED
        print(f"| {job.name} | {job.size:,} | {usual.seconds * 1e3:.2f} ms | {' | '.join(cells)} |")
        if too_slow or max(ratios[1:]) > MOST_MEMORY:
            superlinear.append(job.name)
    if superlinear:
        print("\nThese grow faster than the job:", "; ".join(superlinear), file=sys.stderr)
    return 1 if superlinear else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
