"""The textbook rules against their plain R versions."""

import itertools

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rdiscrim as rd
from rdiscrim import discriminiant, distinguish
from rdiscrim.testing import assert_matches


def check_two_group_rules(R, x1, x2, test, test_truth, rate):
    calls = [("fisher", {})]
    for var_equal in (False, True):
        calls += [("distance", {"var.equal": var_equal})]
        calls += [
            ("bayes", {"var.equal": var_equal, "rate": each}) for each in (1, rate, 0, np.inf)
        ]
    training_truth = np.repeat([1, 2], [len(x1), len(x2)])
    code = """lapply(calls, function(call) {
        blong <- do.call(paste0("discriminiant.", call[[1]]), c(list(x1, x2, TstX = TstX), call[[2]]))
        list(blong, mean(blong == truth))
    })"""
    for TstX, truth in ((None, training_truth), (test, test_truth)):
        theirs = R.eval(
            code, calls=[list(call) for call in calls], x1=x1, x2=x2, TstX=TstX, truth=truth
        )
        for (name, options), (blong, accuracy) in zip(calls, theirs, strict=True):
            options = {key.replace(".", "_"): value for key, value in options.items()}
            ours = getattr(discriminiant, name)(x1, x2, TstX=TstX, **options)
            assert_matches(ours, blong)
            assert rd.accuracy(truth, ours) == accuracy


def test_bankruptcy(R, firms):
    x = firms.iloc[:, :4]
    check_two_group_rules(R, x[:17], x[17:38], x[38:], np.repeat([1, 2], 4), 21 / 17)


@pytest.mark.parametrize("seed", range(300))
def test_random_two_group_problem(R, seed):
    rng = np.random.default_rng(seed)
    p = rng.integers(1, 13)
    units, offset = 10.0 ** rng.integers(-2, 3, p), rng.choice([0, 1000])

    def draw(n, shift, spread):
        return (rng.normal(shift, spread, (n, p)) @ (np.eye(p) + 0.3)) * units + offset

    x1, x2 = (
        draw(p + rng.integers(2, 40), 0, 1),
        draw(p + rng.integers(2, 40), 0.5, rng.uniform(0.5, 2)),
    )
    check_two_group_rules(R, x1, x2, draw(25, 0.25, 2), rng.integers(1, 3, 25), rng.lognormal())


@pytest.mark.parametrize("seed", range(100))
def test_random_multi_group_problem(R, seed):
    rng = np.random.default_rng(seed)
    groups, p = rng.integers(2, 7), rng.integers(1, 7)
    y = pd.Categorical(
        rng.permutation(np.repeat(list("fedcba")[:groups], p + rng.integers(3, 20, groups)))
    )
    x = (
        rng.normal(size=(len(y), p)) * (1 + y.codes[:, None] / 4)
        + rng.normal(size=(groups, p))[y.codes]
    )
    for test, equal in itertools.product((None, rng.normal(size=(9, p))), (False, True)):
        weights = rng.uniform(0.2, 3, groups)
        ours = [
            distinguish.distance(x, y, test, equal),
            distinguish.bayes(x, y, TstX=test, var_equal=equal),
            distinguish.bayes(x, y, weights, test, equal),
        ]
        code = """list(distinguish.distance(x, y, t, e), distinguish.bayes(x, y, TstX = t, var.equal = e),
                       distinguish.bayes(x, y, p, t, e))"""
        assert_matches(ours, R.eval(code, x=x, y=y, t=test, e=equal, p=weights))


def test_a_matrix_as_trng_is_the_second_group(R, firms):
    x1, x2 = firms.iloc[:17, :4], firms.iloc[17:38, :4]
    assert_matches(distinguish.bayes(x1, x2), R.eval("distinguish.bayes(a, b)", a=x1, b=x2))
    x1, x2 = x1.iloc[:, :1], x2.iloc[:17, :1]
    assert_matches(distinguish.distance(x1, x2), R.eval("distinguish.distance(a, b)", a=x1, b=x2))


def test_pooled_rules_are_lda(R, iris, firms):
    x = iris.iloc[:, :4]
    ours = distinguish.bayes(x, iris.Species, [0.1, 0.2, 0.7], var_equal=True, pooled=True)
    assert_matches(
        ours, R.eval("as.integer(predict(lda(Species ~ ., iris, prior = c(.1, .2, .7)))$class)")
    )
    ours = discriminiant.bayes(
        firms.iloc[:17, :4], firms.iloc[17:38, :4], 4, var_equal=True, pooled=True
    )
    assert_matches(
        ours, R.eval("as.integer(predict(lda(类别 ~ ., d, prior = c(.2, .8)))$class)", d=firms)
    )


@pytest.mark.parametrize(("name", "winner"), [("distance", 2), ("bayes", 2), ("fisher", 1)])
def test_exact_ties(R, name, winner):
    ours = getattr(discriminiant, name)([-1, 0, 1], [3, 4, 5], TstX=2)
    assert ours.tolist() == [winner]
    assert_matches(ours, R.eval(f"discriminiant.{name}(c(-1, 0, 1), c(3, 4, 5), TstX = 2)"))
    square = np.array([[0, 0], [0, 2], [2, 0], [2, 2], [1, 1]])
    bisector = np.array([[3, 3], [4, 2], [0, 6], [-7, 13]])
    ours = getattr(discriminiant, name)(square, square + 4, TstX=bisector)
    assert ours.tolist() == [winner] * 4
    assert_matches(ours, R.eval(f"discriminiant.{name}(a, a + 4, TstX = t)", a=square, t=bisector))


def test_first_group_wins_a_multi_group_tie():
    x, y = [-1, 0, 1, 3, 4, 5, 7, 8, 9], [1, 1, 1, 2, 2, 2, 3, 3, 3]
    assert distinguish.distance(x, y, [[2], [6], [6.001]]).tolist() == [1, 2, 3]


@pytest.mark.parametrize("n", [1, 27, 28, 46, 120])
def test_printout(R, n):
    rng = np.random.default_rng(n)
    a, b, test = rng.normal(size=(9, 2)), rng.normal(size=(9, 2)), rng.normal(size=(n, 2))
    printed = R.eval("capture.output(discriminiant.fisher(a, b, test))", a=a, b=b, test=test)
    assert str(discriminiant.fisher(a, b, test)).splitlines() == printed


@pytest.mark.parametrize(
    "convert",
    [np.asarray, np.asfortranarray, lambda x: x.values.tolist(), pl.from_pandas, lambda x: x.to_dict("list"),
     lambda x: x.astype("Float64"), lambda x: x.astype(object)],
)  # fmt: skip
def test_every_container_gives_the_same_answer(firms, convert):
    x1, x2, test = (
        convert(part) for part in (firms.iloc[:17, :4], firms.iloc[17:38, :4], firms.iloc[38:, :4])
    )
    assert discriminiant.distance(x1, x2, test).tolist() == [1, 1, 1, 1, 2, 2, 2, 2]
    assert discriminiant.fisher(x1, x2, firms.iloc[45, :4]).tolist() == [2]
    assert discriminiant.fisher(x1, x2, [0.04, 0.01, 1.5, 0.71]).tolist() == [1]


def test_blong_is_an_array_whose_results_are_plain(firms):
    known = firms[:38]
    blong = rd.discriminant.fisher(known.iloc[:17, :4], known.iloc[17:, :4])
    for result in (
        blong == 1,
        blong + 1,
        blong[:3],
        np.sort(blong),
        np.unique(blong),
        blong.astype(float),
    ):
        assert type(result) is np.ndarray
    assert blong.sum() == 56
    assert (blong == known["类别"]).sum() == 31
    assert pd.crosstab(known["类别"], blong).to_numpy().tolist() == [[15, 2], [5, 16]]
