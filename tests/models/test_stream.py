"""R's random stream, bit for bit."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.random.normal_quantiles import normal_quantiles
from rdiscrim.random.stream import Stream, random_ties
from rdiscrim.testing import assert_matches
from tests.problems import outcome


@pytest.mark.parametrize("seed", [1, 42, 0, -7, 2**31 - 1])
def test_a_hundred_thousand_draws(R, seed):
    rd.set_seed(seed)
    ours = [
        rd.runif(100_000),
        rd.rnorm(100_000),
        rd.runif(9, -3, [1, -3]),
        rd.rnorm(9, [1, 2], [0.1, 0, 7]),
    ]
    code = "set.seed(s); list(runif(1e5), rnorm(1e5), runif(9, -3, c(1, -3)), rnorm(9, 1:2, c(.1, 0, 7)))"
    assert_matches(ours, R.eval(code, s=seed), tolerance=0)


def test_normal_quantiles_far_into_the_tails(R):
    levels = np.geomspace(2.0**-53, 0.5, 500)
    levels = np.append(levels, 1 - levels)
    assert_matches(normal_quantiles(levels), R.eval("qnorm(p)", p=levels), tolerance=0)


@pytest.mark.parametrize("kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("weights", ["none", "distinct", "tied", "equal"])
@pytest.mark.parametrize("n", [1, 2, 10, 150, 256, 1000, 70_000])
def test_sample(R, n, weights, replace, kind):
    rng = np.random.default_rng(n)
    prob = {
        "none": None,
        "distinct": rng.random(n),
        "tied": rng.integers(1, 4, n),
        "equal": np.ones(n),
    }[weights]
    size = min(n, 300) * 0.77 + 0.5
    rd.set_seed(n, sample_kind=kind)
    ours = [rd.sample(range(1, n + 1), size, replace, prob), rd.sample(list("abcde")), rd.runif(1)]
    code = """suppressWarnings(set.seed(n, sample.kind = kind))
        list(suppressWarnings(sample(n, size, replace, prob)), sample(letters[1:5]), runif(1))"""
    assert_matches(
        ours, R.eval(code, n=n, kind=kind, size=size, replace=replace, prob=prob), tolerance=0
    )


def test_sample_from_a_huge_population(R):
    for kind in ("Rejection", "Rounding"):
        rd.set_seed(3, sample_kind=kind)
        code = "suppressWarnings(set.seed(3, sample.kind = kind)); sample(1e10, 9)"
        assert rd.sample(range(1, 10**10 + 1), 9).tolist() == R.eval(code, kind=kind).tolist()
    R.eval('set.seed(0, sample.kind = "Rejection")')
    rd.set_seed(3)
    assert_matches(rd.sample(range(1, 20_000_001), 9000), R.eval("set.seed(3); sample(2e7, 9000)"))


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_a_loop_of_splits_stays_in_step(R, iris, model):
    rd.set_seed(1)
    accuracies = []
    for _ in range(100):
        train = rd.sample(range(150), 75)
        test = iris.drop(index=train)
        fit = getattr(rd, model)("Species ~ .", iris, subset=train)
        accuracies.append(rd.accuracy(test.Species, rd.predict(fit, test).class_))
    getattr(rd, model)("Species ~ .", iris, CV=True)
    code = f"""set.seed(1)
        accuracies <- replicate(100, {{
            train <- sample(1:150, 75)
            fit <- {model}(Species ~ ., iris[train, ])
            sum(predict(fit, iris[-train, ])$class == iris$Species[-train]) / 75
        }})
        {model}(Species ~ ., iris, CV = TRUE)
        list(accuracies, runif(1))"""
    assert_matches([np.array(accuracies), rd.runif(1)], R.eval(code), tolerance=0)


def test_ties_fall_as_in_max_col(R):
    rng = np.random.default_rng(0)
    rows = rng.choice([0, 0.5, 1 - 1.1e-5, 1 - 9e-6, 1], (20_000, 5))
    rows[::50, 2] = np.nan
    stream = Stream.from_seed(7)
    chosen = random_ties(rows, np.where(np.isnan(rows).any(axis=1), -1, 0), stream)
    ours = [np.where(chosen < 0, np.nan, chosen + 1), stream.uniform(1)]
    assert_matches(ours, R.eval("set.seed(7); list(max.col(m), runif(1))", m=rows), tolerance=0)


def test_unseeded_draws_differ():
    assert rd.runif(4).tolist() != rd.runif(4).tolist()


def split_labels():
    rng = np.random.default_rng(0)
    return {
        "species": rd.datasets.iris().Species,
        "text": pd.Series(rng.choice(["yes", "no", "Maybe"], 101, p=[0.6, 0.3, 0.1])),
        "numbers": rd.datasets.iris()["Sepal.Length"],
        "binary": pd.Series(rng.integers(0, 2, 57)),
        "codes": pd.Series(rng.integers(1, 4, 90)),
        "distinct": pd.Series(rng.integers(0, 500, 45)),
        "half_distinct": pd.Series(np.arange(44) % 22),
        "over_half_distinct": pd.Series(np.arange(45) % 23),
        "ninety": pd.Series(range(90)),
        "unused": pd.Series(
            pd.Categorical(np.repeat(["b", "a", "C"], [15, 16, 17]), ["b", "z", "C", "a"])
        ),
        "same": pd.Series([7] * 49),
    }


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", [name for name in split_labels() if name != "same"])
def test_caret_partition(r, name):
    y = split_labels()[name]
    rd.set_seed(123)
    ours = [
        rd.create_data_partition(y, p=0.8) + 1,
        rd.create_data_partition(y, times=3, p=0.55) + 1,
        rd.runif(1),
    ]
    code = """suppressWarnings(loadNamespace("caret")); set.seed(123)
        list(c(caret::createDataPartition(y, p = 0.8, list = FALSE)),
             unname(caret::createDataPartition(y, times = 3, p = 0.55, list = FALSE)), runif(1))"""
    assert_matches(ours, outcome(r.eval, code, y=y)[0], tolerance=0)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", split_labels())
def test_catools_split(r, name):
    y = split_labels()[name]
    rd.set_seed(123)
    ours = [
        *(
            rd.sample_split(y, SplitRatio=ratio)
            for ratio in (0.75, 0.7, 0.5, 2 / 3, 0.01, 20, 19, 1)
        ),
        rd.runif(1),
    ]
    code = "set.seed(123); c(lapply(c(0.75, 0.7, 0.5, 2 / 3, 0.01, 20, 19, 1), caTools::sample.split, Y = y), runif(1))"
    assert_matches(ours, r.eval(code, y=y), tolerance=0)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", ["text", "codes", "half_distinct", "distinct", "same"])
def test_catools_split_of_labels_with_gaps(r, name):
    y = split_labels()[name]
    y = y.mask(y.index % 11 == 3)
    rd.set_seed(123)
    ours = [rd.sample_split(y, 0.7), rd.sample_split(y, 20), rd.runif(1)]
    code = "set.seed(123); c(lapply(c(0.7, 20), caTools::sample.split, Y = y), runif(1))"
    assert_matches(ours, r.eval(code, y=y), tolerance=0)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize(("n", "share"), [(150, 0.7), (101, 0.5), (103, 0.5), (46, 0.8)])
def test_dplyr_recipe(r, n, share):
    rd.set_seed(123)
    ours = rd.sample(range(n), round(share * n))
    code = 'loadNamespace("dplyr"); set.seed(123); dplyr::sample_frac(data.frame(i = 1:n - 1L), share)$i'
    assert_matches(ours, r.eval(code, n=n, share=share))
