"""Embed a corpus on a Dask cluster: `python embed_on_dask.py [FILE]`, with a text on each line."""

import sys
from pathlib import Path

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, progress
from search import TEXTS, Embedder

import tinytensor as torch

BATCH = 32
# There is a process for each core, so no library may start threads of its own in one.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}


def embed(model: Embedder, texts: list[str]) -> torch.Tensor:
    vectors: torch.Tensor = model(texts)
    return vectors


if __name__ == "__main__":
    corpus = Path(sys.argv[1]).read_text(encoding="utf-8-sig").splitlines() if sys.argv[1:] else TEXTS * 128
    cluster = LocalCluster(n_workers=CPU_COUNT, threads_per_worker=1, dashboard_address=None, env=ONE_THREAD)
    with cluster, Client(cluster) as client:
        model = client.scatter(Embedder(), broadcast=True, hash=False)  # once to each worker, not with each task
        batches = [client.submit(embed, model, corpus[start : start + BATCH], pure=False)
                   for start in range(0, len(corpus), BATCH)]
        progress(batches)
        vectors = torch.cat(client.gather(batches))
        threads = sum(client.run(torch.get_num_threads).values())
    print(f"\nembedded {len(vectors)} texts in {vectors.shape[1]} dims, on {threads} threads and {CPU_COUNT} cores")
