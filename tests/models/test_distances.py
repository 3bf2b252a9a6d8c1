"""mahalanobis, cov, var, col_means and scale against R."""

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches


@pytest.mark.parametrize("seed", range(20))
def test_random_data(R, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, rng.integers(2, 9))) * 10.0 ** rng.integers(-3, 3) + rng.integers(
        0, 500
    )
    ours = [
        rd.mahalanobis(x, rd.col_means(x), rd.cov(x)),
        rd.var(x),
        rd.scale(x),
        rd.cov(x, x[:, 0]),
    ]
    assert_matches(
        ours,
        R.eval("list(mahalanobis(x, colMeans(x), cov(x)), var(x), scale(x), cov(x, x[, 1]))", x=x),
    )


@pytest.mark.parametrize(
    ("python", "r"),
    [
        (lambda x: rd.cov(x), "cov(x)"),
        (lambda x: rd.cov(x, use="complete.obs"), 'cov(x, use = "complete.obs")'),
        (lambda x: rd.cov(x, use="pairwise.complete.obs"), 'cov(x, use = "pairwise.complete.obs")'),
        (lambda x: rd.var(x, x[::-1].to_numpy(), False, "pairwise").to_numpy(), 'var(x, x[150:1, ], FALSE, "pairwise")'),
        (lambda x: rd.var(x["Petal.Width"]), "var(x$Petal.Width)"),
        (lambda x: rd.var(x["Sepal.Width"], na_rm=True), "var(x$Sepal.Width, na.rm = TRUE)"),
        (lambda x: rd.col_means(x), "colMeans(x)"),
        (lambda x: rd.col_means(x, na_rm=True), "colMeans(x, na.rm = TRUE)"),
        (lambda x: rd.scale(x), "scale(x)"),
        (lambda x: rd.scale(x, center=False), "scale(x, center = FALSE)"),
        (lambda x: rd.scale(x, [1, 2, 3, 4], False), "scale(x, 1:4, FALSE)"),
        (lambda x: rd.mahalanobis(x, rd.col_means(x[9:]), rd.cov(x[9:])),
         "mahalanobis(x, colMeans(x[-(1:9), ]), cov(x[-(1:9), ]))"),
    ],
)  # fmt: skip
def test_frames_with_a_missing_value(R, iris, python, r):
    x = iris.iloc[:, :4].copy()
    x.iloc[3, 1] = np.nan
    assert_matches(python(x), R.eval(r, x=x))


@pytest.mark.parametrize(
    ("center", "cov", "inverted"),
    [(False, np.eye(2), False), ([0, 0], 4 * np.eye(2), True), ([1, 0], np.ones((2, 2)), True),
     ([0, 0], np.array([[2.0, 1], [0, 3]]), False)],
)  # fmt: skip
def test_a_matrix_is_taken_as_given(R, center, cov, inverted):
    theirs = R.eval(
        "mahalanobis(c(3, 4), center, cov, inverted)", center=center, cov=cov, inverted=inverted
    )
    assert_matches(rd.mahalanobis(x=[3, 4], center=center, cov=cov, inverted=inverted), theirs)


def test_every_covariance_of_a_summed_column_is_singular():
    rng = np.random.default_rng(0)
    for _ in range(300):
        x = rng.normal(size=(30, 2)) @ [[1, 0, 1], [0, 1, 1]]
        with pytest.raises(rd.RDiscrimError, match="singular.*'column 1', 'column 2', 'column 3'"):
            rd.mahalanobis(x, rd.col_means(x), rd.cov(x))


def test_distance_between_rows_and_a_point():
    assert rd.mahalanobis_distance([[3, 4], [0, 1]], [0, 0], np.eye(2)).tolist() == [5, 1]
    assert rd.mahalanobis_distance([0, 0], [[3, 4], [0, 1]], np.eye(2)).tolist() == [5, 1]
    assert rd.mahalanobis(np.empty((0, 2)), [0, 0], np.eye(2)).shape == (0,)


@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize(
    "cov", [[[1, 2], [2, 1]], [[0, 1], [1, 0]], [[1e6, 0], [0, -1e-3]], [[-1, 0], [0, -1]]]
)
def test_a_negative_eigenvalue_is_refused(cov, inverted):
    with pytest.raises(rd.RDiscrimError, match="negative eigenvalue"):
        rd.mahalanobis([1, -1], [0, 0], cov, inverted)


def test_a_pseudo_inverse_is_valid():
    rng = np.random.default_rng(0)
    for _ in range(100):
        x = np.column_stack(
            [rng.normal(size=(8, 12)) * 10.0 ** rng.integers(-1, 2, 12), np.ones(8)]
        )
        inverse = np.linalg.pinv(rd.cov(x), 1e-12)
        assert (
            rd.mahalanobis(x, rd.col_means(x), inverse, inverted=True).round(4).tolist()
            == [6.125] * 8
        )
