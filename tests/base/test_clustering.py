"""hclust, cutree and kmeans beside R's, on data with many equal distances too."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.testing import assert_matches

METHODS = ["complete", "single", "average", "mcquitty", "median", "centroid", "ward.D", "ward.D2"]


def tables():
    yield rd.datasets.iris().iloc[:, :4].to_numpy()
    for seed in range(12):
        random = np.random.default_rng(seed)
        yield random.normal(size=(random.integers(6, 60), 1 + seed % 6)).round(seed % 3)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("method", METHODS)
def test_trees_and_their_cuts(R, method, metric):
    for x in tables():
        tree = base.hclust(base.distances(x, metric), method)
        theirs = R.eval(
            "t <- hclust(dist(x, metric), method); c(t[1:3], list(cut = cutree(t, 4)))",
            x=x, metric=metric, method=method,
        )  # fmt: skip
        assert np.array_equal(tree.merge, theirs["merge"])
        assert np.array_equal(tree.order, theirs["order"])
        assert np.array_equal(base.cutree(tree, 4), theirs["cut"])
        assert_matches(tree.height, theirs["height"])


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "maximum"])
def test_distances_pass_over_missing_values(R, metric):
    random = np.random.default_rng(1)
    x = np.where(random.random((30, 3)) < 0.4, np.nan, random.normal(size=(30, 3)))
    theirs = R.eval("unname(as.matrix(dist(x, metric)))", x=x, metric=metric)
    assert np.array_equal(base.distances(x, metric).to_numpy(), theirs, equal_nan=True)


def test_a_cut_at_a_height_and_the_picture(R):
    x = next(tables())
    tree = base.hclust(base.distances(x))
    for h in (0, tree.height[140], 2.5, 99):
        assert np.array_equal(base.cutree(tree, h=h), R.eval("cutree(hclust(dist(x)), h = h)", x=x, h=h))  # fmt: skip
    ax = base.dendrogram(tree)
    labels = sorted(ax.texts, key=lambda each: each.get_position())
    assert [int(each.get_text()) for each in labels] == list(tree.order)
    lowest = tree.height[0] - 0.1 * np.ptp(tree.height)
    assert min(each.get_position()[1] for each in labels) == lowest
    level = base.dendrogram(tree, hang=-1, xlabel="rows", sub="complete")
    assert {each.get_position()[1] for each in level.texts} == {0}
    assert level.get_xlabel() == "rows\ncomplete"
    base.devices.pyplot().close("all")


def test_a_cut_keeps_the_names_of_the_rows():
    rows = pd.DataFrame({"x": [1, 2, 9]}, ["a", "b", "c"])
    assert base.cutree(base.hclust(base.distances(rows)), 2).to_dict() == {"a": 1, "b": 1, "c": 2}


@pytest.mark.parametrize(("k", "nstart"), [(1, 1), (2, 1), (3, 1), (3, 5)])
def test_k_means_and_the_stream_after_it(R, k, nstart):
    for seed, x in enumerate(tables()):
        theirs = R.eval(
            "set.seed(seed); c(suppressWarnings(kmeans(x, k, 10, nstart))[1:7], after = runif(1))",
            seed=seed, x=x, k=k, nstart=nstart,
        )  # fmt: skip
        rd.set_seed(seed)
        ours = base.kmeans(x, k, nstart=nstart)
        assert np.array_equal(ours.cluster, theirs["cluster"])
        assert_matches(ours.withinss, np.atleast_1d(theirs["withinss"]))
        assert_matches(rd.runif(1)[0], theirs["after"])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: base.hclust(np.array([[0, 1], [2, 0]])), "symmetric"),
        (lambda: base.cutree(base.hclust(base.distances([1, 2, 4])), 4), "between 1 and 3"),
        (lambda: base.kmeans([1, np.nan, 3], 2), "missing"),
        (lambda: base.kmeans([1, 1, 1, 2], 3), "only 2 distinct rows"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        call()


def test_scaling_and_canonical_correlations(R):
    random = np.random.default_rng(1)
    for p, q in ((1, 1), (2, 4), (5, 2), (3, 3)):
        x, y = random.normal(size=(20, p)), random.normal(size=(20, q))
        ours, theirs = base.cancor(x, y), R.eval("cancor(x, y)", x=x, y=y)
        for name, value in ours.items():
            assert_matches(np.ravel(value), np.ravel(theirs[name]))
        rows = np.hstack([x, y])
        points = base.cmdscale(base.distances(rows)).abs().to_numpy()
        assert_matches(points, R.eval("unname(abs(cmdscale(dist(x))))", x=rows))


@pytest.mark.parametrize("p", [0.5, 1, 2, 3])
def test_minkowski_distances_tie_where_r_s_do(R, p):
    for x in tables():
        x = np.where(np.arange(x.size).reshape(x.shape) % 11 == 3, np.nan, x)
        theirs = R.eval('c(dist(x, "minkowski", p = p))', x=x, p=p)
        ours = base.each_pair(base.distances(x, "minkowski", p))
        assert_matches(ours, theirs)
        assert np.array_equal(base.rank(ours), base.rank(theirs))


def test_rotations(R):
    random = np.random.default_rng(2)
    calls = {
        "varimax(x)": base.varimax,
        "varimax(x, FALSE, 1e-8)": lambda x: base.varimax(x, False, 1e-8),
        "promax(x)": base.promax,
        "promax(x, 3)": lambda x: base.promax(x, 3),
    }
    for columns in np.tile([2, 3, 4, 6], 5):
        x = random.normal(size=(columns + random.integers(1, 12), columns))
        for code, function in calls.items():
            theirs = R.eval(f"lapply({code}, unclass)", x=x)
            for name, value in function(x).items():
                assert_matches(value.to_numpy(), theirs[name])


@pytest.mark.parametrize(
    ("x", "cause"),
    [([[1], [2]], "two columns"), ([[1, 2], [0, 0], [3, 1]], "zeros"),
     ([[1, 2], [np.nan, 1]], "NA"), ([[1, 2], [2, 4], [3, 6]], "rounding")],
)  # fmt: skip
def test_loadings_without_a_clear_rotation(x, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        base.varimax(np.array(x))
