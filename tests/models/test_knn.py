"""class's knn and knn.cv, and caret's method knn."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.core.euclidean import summed_squares
from rdiscrim.models.mda.starting_weights import nearest_owners
from rdiscrim.random.draws import current_stream
from rdiscrim.testing import assert_matches
from tests.problems import outcome, real

BOTH = """set.seed(seed); a <- class::knn(x, new, y, k, l, TRUE); b <- class::knn.cv(x, y, k, l, TRUE)
list(factor(a, levels(y)), attr(a, "prob"), factor(b, levels(y)), attr(b, "prob"), runif(1))"""


def check(R, x, new, y, k, least, seed):
    rd.set_seed(seed)
    a, b = rd.knn(x, new, y, k, least, True), rd.knn_cv(x, y, k, least, True)
    theirs = R.eval(BOTH, x=x, new=new, y=y, k=k, l=least, seed=seed)
    assert_matches([a, a.prob, b, b.prob, rd.runif(1)], theirs)


@pytest.mark.parametrize("name", ["iris", "fgl", "biopsy"])
def test_real_data_on_twenty_seeds(R, name):
    formula, d = real(R, name)
    d = d.dropna()[:300].reset_index(drop=True)
    x, y = d.select_dtypes("number"), d[formula.split()[0]]
    train = x[::2].reset_index(drop=True), x[1::2].reset_index(drop=True)
    for seed in range(20):
        check(R, *train, y[::2].reset_index(drop=True), 1 + seed % 6, seed % 3 // 2 * 2, seed)


def test_exact_and_near_ties(R):
    """Rounded data have both, and which of the near ones vote depends on the rows' order."""
    for seed in range(200):
        rng = np.random.default_rng(seed)
        n, p, k = rng.integers(9, 120), rng.integers(1, 5), int(rng.integers(1, 8))
        x = (rng.normal(size=(n + 10, p)) * rng.choice([0.2, 1])).round(1) + rng.choice([0, 5, 1e4])
        x += rng.normal(size=x.shape) * 1e-5 * (seed % 5 == 0)
        y = pd.Categorical(rng.integers(0, rng.integers(2, 6), n).astype(str))
        check(R, x[:n], x[n:], y, k, int(rng.integers(k + 1)) * (seed % 3 == 0), seed)


def test_after_scaling_the_last_bit_decides_between_tied_rows(R):
    """R's classes change with the data's unit. On R's own scaled values, ours are R's."""
    code = """votes <- sapply(1:9, function(unit) {set.seed(1); class::knn.cv(scale(cats[-1] * unit), cats$Sex, 3)})
    any(votes != votes[, 1])"""
    assert R.eval(code)
    x, y = R.eval("list(matrix(scale(cats[-1]), ncol = 2), cats$Sex)")
    check(R, x, x, y, 3, 0, 1)


def test_many_rows_far_from_the_origin(R):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1500, 3)) + 1e7 * rng.integers(0, 2, (1500, 1))
    check(R, x[:1200], x[1200:], pd.Categorical(rng.choice(list("abc"), 1200)), 4, 0, 1)


@pytest.mark.parametrize("unit", [1e-170, 1e-160, 1e-60, 1, 1e60])
@pytest.mark.parametrize("outlier", [1, 1e10, 1e25])
def test_sizes_beyond_single_precision(R, unit, outlier):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(330, 3)) * unit
    x[5] *= outlier
    x[-1] *= outlier**2
    y = pd.Categorical(rng.choice(list("abc"), 300))
    check(R, x[:300], x[300:], y, 3, 0, 1)


def test_the_nearest_centre_as_in_knn1(R):
    owners = np.repeat([0, 1, 2], 3)
    for seed in range(20):
        rng = np.random.default_rng(seed)
        centres = rng.normal(size=(9, 2)).round() + rng.normal(size=(9, 2)) * 3e-5 * (seed % 3)
        x = (rng.normal(size=(50, 2)) * 2).round() / 2
        rd.set_seed(seed)
        ours = nearest_owners(x, centres, owners, current_stream())
        code = "set.seed(seed); list(as.integer(class::knn1(centres, x, factor(o))) - 1L, runif(1))"
        assert_matches([ours, rd.runif(1)], R.eval(code, seed=seed, centres=centres, x=x, o=owners))


@pytest.mark.parametrize("name", ["iris", "fgl", "Pima.tr"])
def test_train(R, name):
    formula, d = real(R, name)
    rd.set_seed(1)
    ours = rd.train(formula, d, "knn", "scale", trControl=rd.train_control("boot", 3))
    theirs = R.eval(
        f"""suppressMessages(library(caret)); set.seed(1)
        f <- train({formula}, d, "knn", "scale", trControl = trainControl("boot", 3))
        list(f$results, predict(f, d), predict(f, d, type = "prob"), runif(1), capture.output(f))""",
        d=d,
    )
    found = [ours.results, ours.predict(d), ours.predict(d, "prob"), rd.runif(1)]
    assert_matches([*found, str(ours).splitlines()], theirs)


@pytest.mark.parametrize("resampling", ["cv", "LOOCV"])
@pytest.mark.parametrize("rare", ["setosa", "versicolor", "virginica"])
def test_a_resample_that_lacks_a_class_fails_as_in_caret_unless_it_is_the_last(R, iris, rare, resampling):  # fmt: skip
    d = iris[(iris.Species != rare) & (iris.index % 4 == 0) | ~iris.Species.duplicated()]
    rd.set_seed(1)
    ours, warnings = outcome(rd.train, "Species ~ .", d, "knn", trControl=rd.train_control(resampling, 3))  # fmt: skip
    theirs = R.eval(
        """suppressMessages(library(caret)); set.seed(1)
        f <- suppressWarnings(train(Species ~ ., d, "knn", trControl = trainControl(resampling, 3)))
        list(f$results, f$bestTune$k, runif(1))""",
        d=d, resampling=resampling,
    )  # fmt: skip
    assert_matches([ours.results, ours.bestTune.k.item(), rd.runif(1)], theirs)
    assert any(f"no row of '{rare}'" in each for each in warnings) == (rare != "virginica")


def test_the_familys_leave_one_out_is_knn_cv(iris, tmp_path):
    rd.set_seed(1)
    x, y = iris.iloc[:, :4], iris.Species
    fit = rd.train(x, y, "knn", tuneGrid={"k": 4}, trControl=rd.train_control("none")).finalModel
    assert_matches(rd.update(fit, CV=True).posterior, rd.knn_cv(x, y, 4).posterior)
    fit.save(tmp_path / "knn.json")
    new = x.mask(x > 7.5)
    loaded = rd.load(tmp_path / "knn.json").predict(new)
    assert loaded.posterior.equals(fit.predict(new).posterior)
    assert loaded.class_.isna().equals(new.isna().any(axis=1))


def test_thousands_of_ties_are_no_obstacle(R):
    rd.set_seed(1)
    x, y = np.zeros((1500, 1)), ["a"] * 1000 + ["b"] * 500
    assert rd.knn(x, [0], y, prob=True).prob.tolist() == [2 / 3]
    assert "too many ties" in R.eval("try(class::knn(x, 0, y), silent = TRUE)[1]", x=x, y=y)


def test_columns_pair_by_name_and_rows_keep_their_index(iris):
    rd.set_seed(1)
    x = iris.iloc[:, :4]
    found = rd.knn(x, x.iloc[[140, 3], ::-1], iris.Species)
    assert found.to_dict() == {140: "virginica", 3: "setosa"}
    assert found.prob is None


def test_without_a_seed_a_tie_is_still_random():
    assert set(rd.knn([[0], [2]], np.ones((100, 1)), ["a", "b"])) == {"a", "b"}


def test_a_k_beyond_the_rows_warns():
    rd.set_seed(1)
    with pytest.warns(rd.RDiscrimWarning, match="k = 3 exceeds number 2 of patterns"):
        assert rd.knn_cv([1, 2, 3], list("aaa"), 3).tolist() == list("aaa")


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"k": 0}, "invalid 'k'"), ({"use_all": False}, "use_all=False is not supported"), ({"test": [[np.nan]]}, "values in 'test'"),
     ({"train": [[1], [np.inf]]}, "values in 'train'"), ({"cl": ["a"]}, "are different: 2 and 1"), ({"cl": ["a", None]}, "has no class"),
     ({"cl": "y"}, "one label for each row"), ({"test": [[1, 2]]}, "wrong number of variables"), ({"test": [[1e200]]}, "too large")],
)  # fmt: skip
def test_bad_input(changes, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.knn(**{"train": [[1], [2]], "test": [[1]], "cl": ["a", "b"], **changes})


@pytest.mark.parametrize(("left", "right"), [((1,), ()), ((2,), ()), ((1, 1), (3,)), ((), (50,))])
def test_squares_are_added_in_the_columns_order(left, right):
    a, b = (np.random.default_rng(len(n)).normal(size=(*n, 200)) for n in (left, right))
    assert np.array_equal(summed_squares(a, b), sum(((a - b) ** 2).T).T)
