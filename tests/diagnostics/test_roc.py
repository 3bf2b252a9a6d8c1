"""ROC curves, their areas and DeLong's intervals against pROC."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome
from tests.tolerances import PARITY

Y, X = [0, 0, 1, 0, 1, 1, None, 1], [1, 2, 2, 3, 5, 4, 1, None]
CURVE = """found <- suppressWarnings(do.call(pROC::roc, c(list(y, x, quiet = TRUE), options)))
    unname(c(found[c("thresholds", "sensitivities", "specificities", "direction")],
      list(as.numeric(pROC::ci.auc(found)), as.numeric(pROC::ci.auc(found, conf.level = 0.8)))))"""


def check_curve(r, y, x, **options):
    found = rd.roc(y, x, **options)
    ours = [found.thresholds, found.sensitivities, found.specificities, found.direction]
    ours += [rd.ci_auc(found)[:], rd.ci_auc(y, x, conf_level=0.8, **options)[:]]
    assert_matches(ours, r.eval(CURVE, y=y, x=x, options=options))
    assert found.auc == rd.auc(found) == rd.auc(y, x, **options) == rd.ci_auc(found)[1]


def real_scores(name):
    if name == "iris":
        data = rd.datasets.iris()[50:]
        return data.Species.cat.remove_unused_categories(), data["Sepal.Length"]
    if name == "unbalanced":
        data = rd.datasets.iris()
        return data.Species == "versicolor", data["Sepal.Width"]
    if name == "bankruptcy":
        data = rd.datasets.bankruptcy("zh")
        return data["类别"], data.select_dtypes("float").iloc[:, 1]
    data = rd.datasets.smarket()
    return data.Direction, data.Lag1.round(1)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", ["iris", "unbalanced", "bankruptcy", "smarket"])
def test_real_data(r, name):
    for direction in ("auto", "<", ">"):
        check_curve(r, *real_scores(name), direction=direction)


@pytest.mark.r_mode("replay")
def test_chosen_levels_and_odd_predictors(r, iris):
    check_curve(r, iris.Species, iris["Sepal.Width"], levels=["virginica", "versicolor"])
    y, x = np.array(Y, dtype=float), np.array(X, dtype=float)
    for scores in (x, -x, np.ones(8), 1 + x * 2.0**-52):
        check_curve(r, y, scores)
    for labels in (list("abcdefg"), [0, 10, 20, 30, 45, 50, 70]):
        check_curve(r, y, pd.Categorical.from_codes([1, 2, 2, 3, 6, 5, 1, -1], labels, True))


@pytest.mark.r_mode("replay")
def test_printouts(r):
    d = pd.DataFrame({"y": Y, "x": X})
    y, x = d.y, d.x
    ours = [
        rd.roc(y, x), rd.roc("y ~ x", d), rd.roc(y, x, levels=[1, 0], direction="<"),
        rd.auc(y, x), rd.ci_auc(y, x), rd.ci_auc(rd.roc(y, x), 0.975),
    ]  # fmt: skip
    code = """suppressMessages({roc <- pROC::roc; auc <- pROC::auc; ci.auc <- pROC::ci.auc; y <- d$y; x <- d$x
        lapply(list(roc(y, x), roc(y ~ x, d), roc(y, x, levels = c(1, 0), direction = "<"),
                    auc(y, x), ci.auc(y, x), ci.auc(roc(y, x), 0.975)),
               function(found) trimws(paste(capture.output(found), collapse = "\\n")))})"""
    theirs = r.eval(code, d=d)
    assert list(map(str, ours)) == list(map(repr, ours)) == theirs


@pytest.mark.r_mode("replay")
def test_where_proc_guesses_or_gives_na_we_refuse(r, iris):
    code = """suppressWarnings(suppressMessages(list(
        pROC::roc(iris$Species, iris$Sepal.Length)$levels,
        is.na(pROC::roc(c(0, 1, NA), 1:3, na.rm = FALSE)), is.na(pROC::roc(c(0, 1), c(1, Inf))),
        anyNA(pROC::ci.auc(c(0, 1, 1, 1), c(2, 1, 3, 4))))))"""
    levels, *missing = r.eval(code)
    assert (list(levels), missing) == (["setosa", "versicolor"], [True] * 3)
    for call, message in (
        (lambda: rd.roc(iris.Species, iris["Sepal.Length"]), "more than two levels.*levels="),
        (lambda: rd.roc([0, 1, None], [1, 2, 3], na_rm=False), "NA in the row at position 2"),
        (lambda: rd.roc([0, 1], [1, np.inf]), "infinite in the row at position 1"),
        (lambda: rd.ci_auc([0, 1, 1, 1], [2, 1, 3, 4]), "two controls and two cases"),
    ):
        with pytest.raises(rd.RDiscrimError, match=message):
            call()


def test_every_form_of_input_gives_one_curve(iris):
    data = iris[50:]
    y, x = data.Species, data["Sepal.Length"]
    expected = rd.roc(y.tolist(), x.tolist())
    assert expected.levels == ["versicolor", "virginica"]
    assert_matches([expected.controls, expected.cases], [x[:50].to_numpy(), x[50:].to_numpy()])
    for found in (
        rd.roc(y, x),
        rd.roc(y.to_frame(), x.to_frame()),
        rd.roc(y == "virginica", x.to_numpy()[:, None]),
        rd.roc((y == "virginica").astype(int), x.astype("Float64")),
        rd.roc(formula="Species ~ scale(Sepal.Length)", data=data),
        rd.roc("Species ~ .", data[["Species", "Sepal.Length"]]),
    ):
        assert np.array_equal(found.sensitivities, expected.sensitivities)
        assert np.array_equal(found.specificities, expected.specificities)


def test_a_million_rows_give_mann_and_whitneys_statistic():
    rng = np.random.default_rng(0)
    y = rng.random(10**6) < 0.1
    x = (rng.normal(size=10**6) + y).round(5)
    lower, area, upper = rd.ci_auc(y, x)
    pairs = stats.mannwhitneyu(x[y], x[~y]).statistic
    assert area == pytest.approx(pairs / y.sum() / (~y).sum(), rel=PARITY)
    assert lower < area < upper < lower + 0.01


def test_the_results_are_plain_numbers_too():
    area, interval = rd.auc(Y, X), rd.ci_auc(Y, X)
    assert isinstance(area, float)
    assert (repr(area * 6), f"{area:.2f}") == ("5.0", "0.83")
    assert interval.shape == (3,)
    assert type(interval * 100) is type(interval[:2]) is type(interval.round(2)) is np.ndarray
    for value in (area, interval, rd.roc(Y, X)):
        assert str(pickle.loads(pickle.dumps(value))) == str(copy.deepcopy(value)) == str(value)
    perfect, warnings = outcome(rd.ci_auc, [0, 0, 1, 1], [1, 2, 3, 4])
    assert perfect.tolist() == [1, 1, 1]
    assert "misleading" in warnings[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.roc(d.Species, d.iloc[:, :2]), "'predictor' has 2 columns"),
     (lambda d: rd.roc(d.Species, d["Petal.Width"][::-1]), "another order"),
     (lambda d: rd.roc(d.Species, d.Species), "numeric or ordered"),
     (lambda d: rd.roc(d.Species, rd.lda("Species ~ .", rd.datasets.iris()).predict(d)), "posterior"),
     (lambda d: rd.roc("Species ~ .", d), "takes one predictor"),
     (lambda d: rd.roc("Species ~ poly(Petal.Width, 2)", d), "has 2 columns"),
     (lambda d: rd.roc(d.Species), "'predictor' is missing"),
     (lambda d: rd.roc(d.Species, [1, 2]), "same length"),
     (lambda d: rd.roc([1, 1], [1, 2]), "must have two levels"),
     (lambda d: rd.roc([], []), "must have two levels"),
     (lambda d: rd.roc(Y, X, levels=[0, 2]), "'levels' must be two of"),
     (lambda d: rd.roc([0, 1], [1, None]), "no case observation"),
     (lambda d: rd.roc(Y, X, direction="up"), "'direction' should be"),
     (lambda d: rd.roc(Y, X, smooth=True), "'smooth' is not supported"),
     (lambda d: rd.auc(rd.roc(Y, X), direction=">"), "already built"),
     (lambda d: rd.auc(rd.roc(Y, X), [1, 0.8]), "'partial.auc' is not supported"),
     (lambda d: rd.ci_auc(Y, X, method="bootstrap"), "'delong'"),
     (lambda d: rd.ci_auc(Y, X, conf_level=95), "between 0 and 1")],
)  # fmt: skip
def test_refusals(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris[50:])


def test_the_plot_draws_each_curve_with_its_area(iris):
    first, second = (rd.roc(f"Species ~ {x}", iris[50:]) for x in ("Sepal.Length", "Petal.Width"))
    ax = first.plot()
    assert second.plot(ax) is ax
    _, *lines = ax.lines
    for line, curve in zip(lines, (first, second), strict=True):
        assert np.array_equal(line.get_data(), [curve.specificities, curve.sensitivities])
    assert ax.xaxis_inverted()
    texts = [text.get_text() for text in ax.get_legend().get_texts()]
    assert texts == ["Sepal.Length, AUC 0.790", "Petal.Width, AUC 0.980"]
    assert ax.get_title() == "Species: virginica (n = 50) against versicolor (n = 50)"
    assert rd.roc(Y, X).plot(ax).get_title() == ""


def test_plot_true_draws():
    from matplotlib import pyplot

    rd.roc(Y, X, plot=True)
    assert pyplot.gca().get_ylabel() == "Sensitivity"
