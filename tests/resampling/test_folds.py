"""caret's folds and bootstrap samples, and the stream after them."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.random.sampling import swap_draws
from rdiscrim.random.stream import Stream

LABELS = {
    "iris": rd.datasets.iris().Species[::3],
    "bankruptcy": rd.datasets.bankruptcy("zh")["类别"].dropna().astype("category"),
    "smarket": rd.datasets.smarket().Direction[:90],
    "reordered": pd.Categorical(list("bbbcaAccaabbbbbb"), ["c", "z", "b", "a", "A"]),
    "codes": pd.Categorical([10, 2, 2, 10, 10, 1, 2, 10, 2, 1, 10]),
    "numbers": rd.datasets.smarket().Lag1[:70] * 10,
    "zeros_and_ones": np.array([0, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 0, 0, 0]),
    "few": pd.Categorical(list("abab")),
}


def from_one(samples):
    return {name: (rows + 1).tolist() for name, rows in samples.items()}


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", LABELS)
def test_as_in_caret(r, name):
    y = LABELS[name]
    code = """lapply(1:4, function(seed) { set.seed(seed); k <- c(2, 3, 5, 12)[seed]
        list(caret::createFolds(y, k), caret::createFolds(y, k, returnTrain = TRUE), caret::createMultiFolds(y, 2, 2),
             caret::createResample(y, 2), caret::createFolds(y, k, list = FALSE), runif(1)) })"""
    for seed, k, theirs in zip(range(1, 5), (2, 3, 5, 12), r.eval(code, y=y), strict=True):
        rd.set_seed(seed)
        ours = [
            rd.create_folds(y, k),
            rd.create_folds(y, k, returnTrain=True),
            rd.create_multi_folds(y, 2, 2),
            rd.create_resample(y, 2),
        ]
        for mine, wanted in zip(ours, theirs, strict=False):
            assert from_one(mine) == {
                key: np.atleast_1d(rows).tolist() for key, rows in wanted.items()
            }
        assert rd.create_folds(y, k, list=False).tolist() == theirs[4].tolist()
        assert rd.runif(1)[0] == theirs[5]


@pytest.mark.parametrize("shrinking", [True, False])
@pytest.mark.parametrize(
    ("size", "count"), [(1, 1), (300, 300), (1024, 1024), (1025, 700), (66000, 20000), (2**33, 500)]
)
def test_many_draws_at_once_are_those_one_by_one(size, count, shrinking):
    together, singly = Stream.from_seed(3), Stream.from_seed(3)
    assert together.indexes(size, count, shrinking).tolist() == [
        singly.index(size - i * shrinking) for i in range(count)
    ]
    assert together.state() == singly.state()


@pytest.mark.parametrize(("n", "size"), [(5, 0), (9, 9), (100, 100), (9000, 120), (50_000, 50_000)])
def test_draws_without_replacement_are_those_from_a_pool(n, size):
    for seed in range(2 if n > 1000 else 50):
        picks, pool = Stream.from_seed(seed).indexes(n, size, True), list(range(n))
        taken = []
        for pick in picks:
            taken.append(pool[pick])
            pool[pick] = pool[-1]
            pool.pop()
        assert swap_draws(n, picks).tolist() == taken


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda: rd.create_folds(["a", None, "b"]), "no missing values"), (lambda: rd.create_folds([1, 1, 1], 2), "values that differ"),
     (lambda: rd.create_folds(["a", "b"], 0), "invalid 'k'"), (lambda: rd.create_resample([1], 10**9), "limit is 10000"),
     (lambda: rd.create_multi_folds(["a", "b"], 2, 10**9), "limit is 10000"), (lambda: rd.create_resample([]), "empty")],
)  # fmt: skip
def test_bad_input(call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call()
