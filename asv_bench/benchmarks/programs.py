"""Whole programs, each written once in the calls that the three libraries share."""

from typing import Any

from .harness import Family, Row


def flock(lib: Any, positions: Any, velocities: Any, steps: int) -> Any:
    """Birds that match their neighbours' velocity, keep apart, and turn towards the centre."""
    for _ in range(steps):
        gaps = positions[:, None] - positions[None]
        squares = (gaps * gaps).sum(-1)
        nearness = lib.exp(-20 * squares)
        heading = nearness @ velocities / nearness.sum(1, keepdims=True)
        push = (gaps / (squares[..., None] + 0.05)).mean(1)
        velocities = 0.9 * velocities + 0.1 * heading + 0.01 * (push + positions.mean(0) - positions)
        positions = positions + 0.05 * velocities.clip(-1, 1)
    return positions


def viterbi(lib: Any, transitions: Any, emissions: Any) -> Any:
    """The best-scoring path through a hidden Markov model, last state first."""
    scores, choices = emissions[0], []
    for emission in emissions[1:]:
        candidates = scores[:, None] + transitions
        choices.append(candidates.argmax(0))
        scores = lib.amax(candidates, 0) + emission
    path = [int(scores.argmax())]
    for choice in reversed(choices):
        path.append(int(choice[path[-1]]))
    return lib.asarray(path)


def flocking(birds: int, steps: int) -> Row:
    return Row(f"a flock of {birds}, {steps} steps",
               f"from {__name__} import flock; p, v = rand({birds}, 2), rand({birds}, 2)", f"flock(lib, p, v, {steps})")


def decoding(states: int, steps: int) -> Row:
    return Row(f"Viterbi, {states} states, {steps} steps",
               f"from {__name__} import viterbi; t, e = rand({states}, {states}), rand({steps}, {states})",
               "viterbi(lib, t, e)")


class Programs(Family):
    """Whole programs"""

    tolerance = 1e-4
    rows = [flocking(12, 50), flocking(500, 3), decoding(8, 200), decoding(400, 30)]
