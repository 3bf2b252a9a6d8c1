"""`mvrnorm` against MASS, on the same random stream."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import eigh

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.diagnostics.test_statistics import LIVE, rows_and_labels
from tests.problems import outcome


def same_axes(R, Sigma):
    """Whether R's LAPACK rounds as SciPy's does on this matrix, which decides the axes' signs."""
    theirs = R.eval("eigen(Sigma, symmetric = TRUE)$vectors", Sigma=Sigma)
    return np.allclose(theirs, eigh(Sigma, driver="evr")[1][:, ::-1])


def lengths_along_axes(rows, mu, Sigma):
    """Each row's squared length in each eigenspace, which no choice of axes can change."""
    values, vectors = np.linalg.eigh(Sigma)
    squares = ((np.atleast_2d(rows) - mu) @ vectors) ** 2
    return squares @ np.isclose(values[:, None], values, atol=0)


def check_draws(R, n, mu, Sigma, empirical=False):
    """Whether the rows themselves could be compared, rather than their mirror images."""
    rd.set_seed(7)
    ours = rd.mvrnorm(n, mu, Sigma, empirical=empirical)
    code = "set.seed(7); list(mvrnorm(n, mu, Sigma, empirical = e), runif(1))"
    theirs, next_draw = R.eval(code, n=n, mu=mu, Sigma=Sigma, e=empirical)
    assert rd.runif(1)[0] == next_draw
    if same_axes(R, Sigma):
        assert_matches(ours, theirs)
        return True
    assert_matches(*(lengths_along_axes(rows, mu, Sigma) for rows in (ours, theirs)))
    return False


@pytest.mark.parametrize(("n", "empirical"), [(1, False), (2, False), (40, False), (40, True)])
@pytest.mark.parametrize("name", LIVE)
def test_real_covariances(R, name, n, empirical):
    x, _ = rows_and_labels(R, name)
    check_draws(R, n, rd.col_means(x).to_numpy(), rd.cov(x), empirical)
    assert check_draws(R, n, np.zeros(2), rd.cov(x.iloc[:, :2]), empirical)


@pytest.mark.parametrize("p", [1, 2, 3, 4, 7, 40])
def test_patterned_covariances_with_repeated_eigenvalues(R, p):
    lags = np.abs(np.subtract.outer(np.arange(p), np.arange(p)))
    mu = np.arange(p) + 0.0
    for Sigma in (np.eye(p), np.diag(mu % 3)):
        assert check_draws(R, 5, mu, Sigma)
    for Sigma in (0.5 + np.eye(p) / 2, 0.6**lags):
        assert check_draws(R, 5, mu, Sigma) or p > 2


def test_the_last_bit_of_sigma_can_mirror_rs_own_rows(R):
    code = """mirrored <- function(S) {
        draw <- function(S) { set.seed(1); mvrnorm(1, numeric(9), S) }
        max(abs(draw(S) - draw(S * (1 + 2^-52)))) > 0.01
    }
    sum(sapply(lapply(1:20, function(i) cov(matrix(rnorm(180), 20))), mirrored))"""
    assert R.eval(code) > 0


def test_empirical_moments_are_exact():
    rows = rd.mvrnorm(5, [1, 2], [[10, 3], [3, 2]], empirical=True)
    assert_matches(
        [rows.mean(axis=0), rd.cov(rows)], [np.array([1.0, 2]), np.array([[10.0, 3], [3, 2]])]
    )


def test_names_are_matched_where_r_goes_by_position(R):
    mu = pd.Series({"a": 0.0, "b": 5.0})
    Sigma = pd.DataFrame(np.diag([0.0, 1]), ["b", "a"], ["b", "a"])
    assert R.eval("mvrnorm(1, c(a = 0, b = 5), Sigma)[['a']]", Sigma=Sigma) == 0
    assert rd.mvrnorm(1, mu, Sigma)["b"] == 5
    assert rd.mvrnorm(3, mu.to_frame(), np.eye(2)).columns.tolist() == ["a", "b"]


def test_only_the_lower_triangle_counts_and_we_say_so(R):
    _, warnings = outcome(check_draws, R, 3, np.zeros(2), np.array([[2.0, 9], [1, 3]]))
    assert warnings == ["'Sigma' is not symmetric. As in R, only its lower triangle is used."]


def test_a_singular_covariance_and_no_rows():
    rows = rd.mvrnorm(4, [0, 0], [[1, 1], [1, 1]])
    assert_matches(rows[:, 0], rows[:, 1])
    assert rd.mvrnorm(0, [0, 0], np.eye(2)).shape == (0, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((2, [0, 0], np.eye(3)), "incompatible arguments"), ((2, [0, 0], [[1, 2], [2, 1]]), "not positive definite"),
     ((2, [0, np.nan], np.eye(2)), "NA or NaN values in 'mu'"), ((2, [0, 0]), "'Sigma' is missing"),
     ((-1, 0, 1), "invalid 'n'"), ((2, [0, 0], np.eye(2), 1e-6, True), "needs more rows")],
)  # fmt: skip
def test_refusals(arguments, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.mvrnorm(*arguments)
