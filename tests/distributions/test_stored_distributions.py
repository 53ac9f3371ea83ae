"""`oracle/test_probability.py` compares the formulas with PyTorch's."""

import pickle
from pathlib import Path

import tinytensor as tt


def test_distributions_that_154018d_pickled_give_the_same_scores():
    stored = Path(__file__).with_name("stored.pickle").read_bytes()
    for distribution, value, score in pickle.loads(stored):
        tt.testing.assert_close(distribution.log_prob(value), score)
        assert distribution.expand((3, *distribution.batch_shape)).sample().shape == (3, 2)
