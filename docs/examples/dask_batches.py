"""Assemble padded batches from shards on disk, on a local Dask cluster. Needs `pip install "dask[distributed]"`."""

import tempfile
from pathlib import Path

from distributed import Client, LocalCluster

import tinytensor as tt

SHARDS, ROWS, BATCH_ROWS = 4, 96, 128


def write_shard(path: Path, number: int) -> None:
    """Rows of token ids, as wide as this shard needs, and their labels."""
    labels = tt.arange(number * ROWS, (number + 1) * ROWS)
    tt.save({"ids": labels[:, None].expand(ROWS, 32 + 8 * number) + 1, "labels": labels}, path)


def read_rows(path: Path, rows: slice) -> dict[str, tt.Tensor]:
    """The shard is mapped, so only these rows are read from disk, and only they travel."""
    return {name: tensor[rows] for name, tensor in tt.load(path, mmap=True).items()}


def assemble(pieces: list[dict[str, tt.Tensor]]) -> dict[str, tt.Tensor]:
    return {
        "ids": tt.pad_stack([row for piece in pieces for row in piece["ids"]]).values,
        "labels": tt.cat([piece["labels"] for piece in pieces]),
    }


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        # Even without a dashboard the scheduler answers health checks; port 0 picks a free port for them.
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        paths = [Path(folder, f"shard-{number}.npz") for number in range(SHARDS)]
        client.gather(client.map(write_shard, paths, range(SHARDS)))

        share = BATCH_ROWS // SHARDS  # each batch takes this many rows from every shard
        futures = [
            client.submit(assemble, client.map(read_rows, paths, rows=slice(start, start + share)))
            for start in range(0, ROWS, share)
        ]
        batches = client.gather(futures)
        sizes = client.nbytes(summary=False)
        for future, batch in zip(futures, batches, strict=True):
            assert tt.equal(batch["ids"][:, 0], batch["labels"] + 1)
            print(f"ids {tuple(batch['ids'].shape)}, which Dask counts as {sizes[future.key]:,} bytes with the labels")

    assert sorted(tt.cat([batch["labels"] for batch in batches]).tolist()) == list(range(SHARDS * ROWS))
    print("Every row is in exactly one batch.")


if __name__ == "__main__":
    main()
