"""Batch an agent's transitions with `collate`, refill the batch in place, and take it apart again."""

from typing import Any

import numpy as np

import tinytensor as tt

rng = np.random.default_rng(0)


def transition(step: int) -> dict[str, Any]:
    observation = {"image": rng.integers(256, size=(3, 32, 32), dtype=np.uint8), "joints": rng.random(7, np.float32)}
    return {"obs": observation, "action": step % 4, "reward": step / 10, "episode": f"run-{step // 8}"}


batch = tt.collate([transition(step) for step in range(16)])
print("images: ", batch["obs"]["image"].shape, batch["obs"]["image"].dtype)
print("actions:", batch["action"])

address = batch["obs"]["image"].data_ptr()
samples = [transition(step) for step in range(16, 32)]
tt.collate(samples, out=batch)
assert batch["obs"]["image"].data_ptr() == address

last = tt.uncollate(batch)[-1]
assert np.array_equal(last["obs"]["joints"], samples[-1]["obs"]["joints"])
print("last:   ", last["episode"], last["reward"])

samples[12]["obs"]["image"] = np.zeros((3, 32, 30), np.uint8)
try:
    tt.collate(samples, out=batch)
except RuntimeError as error:
    print("refused:", error)
