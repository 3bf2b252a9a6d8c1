"""`d2_dist`, `discrim_dist` and Box's F against live R."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.diagnostics.test_statistics import LIVE, assert_each, rows_and_labels
from tests.tolerances import PRINTED_SHORT

REGULAR = LIVE[:-1]  # one of fgl's groups has a singular covariance


@pytest.mark.parametrize("name", LIVE)
def test_d2_dist(R, name):
    x, y = rows_and_labels(R, name)
    code = """x <- as.matrix(x); means <- rowsum(x, y) / as.vector(table(y))
        pooled <- within_scatter(x, y) / (nrow(x) - nlevels(y))
        list(means, pooled, apply(means, 1, function(row) mahalanobis(means, row, pooled)))"""
    means, pooled, theirs = R.eval(code, x=x, y=y)
    for ours in (
        rd.d2_dist(rd.lda(x, y)),
        rd.d2_dist(means, pooled),
        rd.d2_dist(means, pooled.iloc[::-1, ::-1]),
        rd.d2_dist(means, np.linalg.inv(pooled), inverted=True),
    ):
        assert_matches(ours, theirs)
        assert ours.equals(ours.T)


def test_d2_dist_of_many_rows_is_euclidean_under_the_identity():
    x = np.random.default_rng(0).normal(size=(1500, 3))
    assert_matches(rd.d2_dist(x, np.eye(3)).to_numpy(), ((x[:, None] - x) ** 2).sum(axis=2))


def test_d2_dist_keeps_its_digits_between_close_rows_far_from_the_rest():
    x = np.random.default_rng(0).normal(size=(40, 3)) + np.repeat([0, 1e8], 20)[:, None]
    found, wanted = rd.d2_dist(x, np.eye(3)).to_numpy(), ((x[:, None] - x) ** 2).sum(axis=2)
    assert_matches(found[20:, 20:], wanted[20:, 20:])
    assert (found == found.T).all()
    assert not found.diagonal().any()


def test_d2_dist_needs_a_fits_training_rows(iris, scratch):
    rd.qda("Species ~ .", iris).save("fit.json")
    with pytest.raises(rd.RDiscrimError, match="holds no training rows"):
        rd.d2_dist(rd.load("fit.json"))


@pytest.mark.parametrize("var_equal", [False, True])
@pytest.mark.parametrize("name", REGULAR)
def test_discrim_dist(R, name, var_equal):
    x, y = rows_and_labels(R, name)
    ours = rd.discrim_dist(x, y, var_equal=var_equal)
    assert_matches(ours, R.eval("discrim.dist(x, y, var.equal = v)", x=x, y=y, v=var_equal))
    assert np.array_equal(ours.newG, rd.distinguish.distance(x, y, var_equal=var_equal))
    for new in (x[::7] * 1.1, x.mean().to_numpy()):
        code = "with(discrim.dist(x, y, new, v), list(Dist, as.list(c(newG))))"
        distances, codes = R.eval(code, x=x, y=y, new=new, v=var_equal)
        found = rd.discrim_dist(x, y, new, var_equal)
        assert_matches([found.Dist, found.newG.tolist()], [distances, codes])


def test_discrim_dist_gives_a_tie_to_the_first_group_and_prints():
    found = rd.discrim_dist([-1, 0, 1, 3, 4, 5], list("aaabbb"), [[2], [3]])
    assert str(found) == "Dist:\n     1 2\n[1,] 4 9\n[2,] 4 1\n\nnewG:\n     1 2\nnewG 1 2"


@pytest.mark.parametrize("name", REGULAR)
def test_box_f_by_both_formulas(R, name):
    x, y = rows_and_labels(R, name)
    signs = set()
    for part in (x, x.iloc[:, :2], x.iloc[:, :1]):
        *theirs, sign = R.eval("box_f(as.matrix(x), y)", x=part, y=y)
        found = rd.box_m(part, y)
        assert_each([found.m, found.approx_f, *found.df_f, found.p_value_f], theirs)
        signs.add(sign)
    assert signs == {-1, 1}


def test_box_f_of_one_variable_is_nearer_the_exact_test_than_the_chi_square(R):
    x, y = np.array([1.0, 4, 2, 8, 5, 7, 3, 4, 4.5, 5, 3.5, 2]), np.repeat([1, 2], 6)
    exact = R.eval("var.test(x[1:6], x[7:12])$p.value", x=x)
    found = rd.box_m(x, y)
    assert abs(found.p_value_f - exact) < abs(found.p_value - exact) / 5


def test_box_m_prints_both_tests_and_ignores_units(iris):
    found = rd.box_m(iris.iloc[:, :4] * [1e-60, 1, 1e60, 1], iris.Species)
    assert (found.m, found.approx_f) == pytest.approx((146.66, 7.0453), rel=PRINTED_SHORT)
    assert str(found).splitlines()[2:] == [
        "Chi-squared = 140.94, df = 20, p-value < 2.2e-16",
        "M = 146.66, F = 7.0453, df = 20 and 77566.75, p-value < 2.2e-16",
    ]


def test_an_m_beyond_the_range_of_its_approximation_has_an_infinite_f():
    found = rd.box_m([0, 1e-9, 0, 1e9], [1, 1, 2, 2])
    assert (found.approx_f, found.p_value_f) == (np.inf, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda x, y: rd.d2_dist(x), "'cov' is missing"),
     (lambda x, y: rd.d2_dist(x[:1], rd.cov(x)), "from 2 to 10,000 rows"),
     (lambda x, y: rd.d2_dist(np.zeros(10_001), [[1]]), "from 2 to 10,000 rows"),
     (lambda x, y: rd.d2_dist(x, np.ones((4, 4))), "singular"),
     (lambda x, y: rd.d2_dist(x, np.eye(3)), "wrong number of variables"),
     (lambda x, y: rd.d2_dist(x.where(x < 7), np.eye(4)), "NA or NaN values in 'data'"),
     (lambda x, y: rd.d2_dist(rd.lda(x, y), np.eye(4)), "its own covariance"),
     (lambda x, y: rd.discrim_dist(x, y, [1, 2, 3, np.nan]), "NA or NaN values in 'newX'"),
     (lambda x, y: rd.discrim_dist(x, y, x[:0]), "newX has no rows"),
     (lambda x, y: rd.discrim_dist(x, y, [1, 2]), "wrong number of variables"),
     (lambda x, y: rd.discrim_dist(x, pd.Series(y)[::-1]), "another order"),
     (lambda x, y: rd.discrim_dist(x[:102], y[:102]), "singular in group virginica")],
)  # fmt: skip
def test_refusals(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris.iloc[:, :4], iris.Species)
