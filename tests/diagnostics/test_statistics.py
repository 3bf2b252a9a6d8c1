"""Each statistic against its R package, or against r_reference/diagnostics.R."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.formula.model_frame import formula_training
from rdiscrim.testing import assert_matches
from tests.problems import outcome, real
from tests.tolerances import PARITY, PRINTED_SHORT

BUNDLED = ["iris", "bankruptcy", "smarket"]
LIVE = [*BUNDLED, "crabs", "Pima.tr", "fgl"]


def rows_and_labels(R, name):
    training = formula_training(*real(R, name), None, None)
    y = pd.Series(pd.Categorical.from_codes(training.y.codes, training.y.levels))
    return pd.DataFrame(training.x.rows[:], columns=training.x.names), y


def assert_each(ours, theirs):
    """Every figure to its own relative tolerance, however small it is beside the others."""
    assert_matches(np.array([ours], dtype=float), np.array([theirs], dtype=float))


@pytest.mark.parametrize("test", ["Pillai", "Wilks", "Hotelling-Lawley", "Roy"])
@pytest.mark.parametrize("name", LIVE)
@pytest.mark.parametrize("columns", [2, None])
def test_manova(R, name, test, columns):
    x, y = rows_and_labels(R, name)
    x = x.iloc[:, :columns]
    ours = rd.manova(x, y, test)
    theirs = R.eval(
        "summary(manova(as.matrix(x) ~ y), test = test)$stats[1, -1]", x=x, y=y, test=test
    )
    assert_each([ours.statistic, ours.approx_f, *ours.df, ours.p_value], theirs)


def test_iris_wilks(iris):
    found = rd.manova(iris.iloc[:, :4], iris.Species, test="Wilks")
    assert (found.statistic, found.approx_f) == pytest.approx((0.023439, 199.15), rel=PRINTED_SHORT)
    assert found.df == (8, 288)


@pytest.mark.parametrize("name", LIVE[:-1])
def test_box_m_and_hotelling(R, name):
    x, y = rows_and_labels(R, name)
    found = rd.box_m(x, y)
    assert_each(
        [found.statistic, found.df, found.p_value], R.eval("box_m(as.matrix(x), y)", x=x, y=y)
    )
    a, b = x[y.cat.codes == 0], x[y.cat.codes == 1]
    for ours, code in (
        (rd.hotelling_test(a, b), "b"),
        (rd.hotelling_test(a, mu=b.mean()), "mu = colMeans(b)"),
    ):
        assert_each(
            [ours.statistic, ours.approx_f, *ours.df, ours.p_value],
            R.eval(f"hotelling(a, {code})", a=a, b=b),
        )


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 50, 4999])
def test_shapiro_wilk_at_every_size(R, n):
    values = np.random.default_rng(n).normal(size=n)
    found = rd.mshapiro_test(values)
    assert_each([found.statistic, found.p_value], R.eval("unlist(shapiro.test(v)[1:2])", v=values))


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", BUNDLED)
def test_normality(r, name):
    x, y = rows_and_labels(None, name)
    x = x[y.cat.codes == 1]
    found = rd.mshapiro_test(x)
    assert_each(
        [found.statistic, found.p_value],
        r.eval("unlist(mvnormtest::mshapiro.test(t(x))[1:2])", x=x),
    )
    theirs, ours = r.eval("unclass(psych::mardia(x, plot = FALSE))", x=x), rd.mardia(x)
    figures = ["n.obs", "n.var", "b1p", "b2p", "skew", "small.skew", "kurtosis", "d"]
    assert_matches([ours[key] for key in figures], [theirs[key] for key in figures])
    # psych subtracts its p-values from 1, so they are accurate only absolutely.
    for key in ("p.skew", "p.small", "p.kurt"):
        assert ours[key] == pytest.approx(theirs[key], abs=PARITY)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("name", [*BUNDLED, "never_predicted", "never_true", "symmetric"])
def test_confusion_matrix(r, name):
    written = {
        "never_predicted": ("aabbb", "abcbc"),
        "never_true": ("abcab", "aabbb"),
        "symmetric": ("abab", "aabb"),
    }
    if name in written:
        levels = sorted(set("".join(written[name])))
        predicted, y = (pd.Categorical(list(labels), levels) for labels in written[name])
    else:
        x, y = rows_and_labels(None, name)
        predicted = rd.lda(x.iloc[:, :2], y).predict().class_
    positive = 2 if name == "bankruptcy" else None
    code = """found <- suppressWarnings(caret::confusionMatrix(p, y, positive = if (length(s)) as.character(s)))
        list(found$table, found$overall, found$byClass)"""
    ours = rd.confusion_matrix(predicted, y, positive)
    assert_matches(
        [ours.table, ours.overall, ours.by_class], r.eval(code, p=predicted, y=y, s=positive)
    )


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("niveau", [0.2, 0.01, 0.99])
@pytest.mark.parametrize("name", [*BUNDLED, "fgl"])
def test_greedy_wilks_as_in_klar(r, name, niveau):
    formula, data = real(r, "MASS::fgl" if name == "fgl" else name)
    data = data.dropna()
    ours, _ = outcome(rd.greedy_wilks, formula, data, niveau=niveau)
    theirs, _ = outcome(
        r.eval, f"unclass(klaR::greedy.wilks({formula}, d, niveau = niveau))", d=data, niveau=niveau
    )
    if isinstance(theirs, Exception):
        assert "no variable separates the groups" in str(ours)
        return
    assert_matches(ours.results.iloc[:, :5], theirs["results"].iloc[:, :5])
    assert ours.results["p.value.diff"].tolist() == pytest.approx(
        theirs["results"]["p.value.diff"].tolist(), abs=PARITY
    )
    assert ours.formula == theirs["formula"]


@pytest.mark.r_mode("replay")
def test_greedy_wilks_takes_a_second_of_two_variables_where_klar_never_does(r, iris):
    formula = "Species ~ Sepal.Length + Sepal.Width"
    assert r.eval(f"nrow(klaR::greedy.wilks({formula}, iris, niveau = 1)$results)") == 1
    assert rd.greedy_wilks(formula, iris).formula == formula


def test_greedy_wilks_formula_is_ready_to_fit(iris):
    data = iris.rename(columns={"Petal.Length": "petal length"}).assign(
        copy=lambda d: 2 * d["Sepal.Width"]
    )
    assert len(rd.lda(rd.greedy_wilks("Species ~ .", data).formula, data).columns) == 4


@pytest.mark.parametrize("equal_prior", [False, True])
@pytest.mark.parametrize("name", LIVE)
def test_summary(R, name, equal_prior):
    x, y = rows_and_labels(R, name)
    counts = rd.table(y).to_numpy()
    prior = np.full(len(counts), 1 / len(counts)) if equal_prior else counts / len(y)
    summary = rd.lda(x, y, prior).summary()
    for part, theirs in R.eval("lda_report(as.matrix(x), y, prior)", x=x, y=y, prior=prior).items():
        assert_matches({part: summary[part].to_numpy()}, {part: theirs})
    assert len(summary.misclassified) == len(y) - np.trace(summary.resubstitution)


@pytest.mark.parametrize(
    "options", [{}, {"method": "mle"}, {"method": "t"}, {"method": "mve"}, {"tol": 0.1}]
)
@pytest.mark.parametrize("prior", [None, [0.7, 0.2, 0.1], [0, 0.4, 0.6]])
def test_classification_functions_give_the_posteriors(iris, prior, options):
    fit = rd.lda("Species ~ .", iris[20:], prior=prior, **options)
    functions = fit.summary().classification_functions
    scores = iris.iloc[:, :4] @ functions.iloc[:4] + functions.iloc[4]
    odds = np.exp(scores.sub(scores.max(axis=1), axis=0))
    assert (
        np.abs(odds.div(odds.sum(axis=1), axis=0) - fit.predict(iris).posterior).max(axis=None)
        < PARITY
    )


def test_the_summary_has_both_forms_of_box_m(iris):
    found = rd.box_m("Species ~ .", iris)
    row = rd.lda("Species ~ .", iris).summary().box_m.iloc[0]
    assert_matches(
        row[["chisq", "M", "F", "df", "df2", "p_value_F"]].tolist(),
        [found.statistic, found.m, found.approx_f, *found.df_f, found.p_value_f],
    )


def test_a_part_that_cannot_be_computed_says_why(iris):
    summary = rd.lda("Species ~ .", iris[:103], method="t").summary()
    assert set(summary.unavailable) == {"box_m", "leave_one_out"}
    assert summary.box_m is None
    for text in (str(summary), summary._repr_html_()):
        assert "group virginica: too few rows" in text
        assert "Structure matrix" in text


def test_qda_summary_and_the_stream(iris):
    rd.set_seed(1)
    summary = rd.qda("Species ~ .", iris).summary()
    assert list(summary.parts) == [
        "groups",
        "f_tests",
        "box_m",
        "resubstitution",
        "leave_one_out",
        "misclassified",
    ]
    assert summary.misclassified.index.tolist() == [70, 83, 133]
    assert rd.runif(1)[0] == 0.2655086631421


def test_html_keeps_labels_as_text(iris):
    assert (
        "<b>"
        not in rd.lda(iris.iloc[:, :4], np.repeat(["<b>", "x", "y"], 50)).summary()._repr_html_()
    )


def test_units_change_no_test(iris):
    x, y = iris.iloc[:, :4], iris.Species
    tests = [
        lambda x: rd.box_m(x, y),
        lambda x: rd.manova(x, y),
        lambda x: rd.hotelling_test(x[:50], x[50:]),
        rd.mardia,
        rd.mshapiro_test,
    ]
    assert_each(
        [test(x * [1e-90, 1e90, 1, 1]).statistic for test in tests],
        [test(x).statistic for test in tests],
    )


@pytest.mark.parametrize("cost", [[[0, 1], [1, 0]], [[0, 10], [1, 0]], [[0, 1], [7, 0]]])
@pytest.mark.parametrize("prior", [[0.5, 0.5], [0.2, 0.8]])
def test_cost_agrees_with_the_bayes_rate(R, firms, cost, prior):
    rate = cost[1][0] * prior[1] / (cost[0][1] * prior[0])
    theirs = R.eval(
        "c(discriminiant.bayes(d[1:17, ], d[18:38, ], rate, d))", d=firms.iloc[:, :4], rate=rate
    )
    fit = rd.qda("类别 ~ .", firms)
    for given in (cost, pd.DataFrame(cost, [1, 2], [1, 2]).iloc[::-1]):
        assert fit.predict(firms, prior, cost=given).class_.tolist() == theirs.tolist()


def test_hotelling_of_one_column_is_t_squared(R, iris):
    v = iris["Sepal.Length"]
    code = "unname(c(t.test(v[1:50], v[51:150], var.equal = TRUE)$statistic, t.test(v, mu = 5)$statistic)^2)"
    assert_each(
        [rd.hotelling_test(v[:50], v[50:]).statistic, rd.hotelling_test(v, mu=5).statistic],
        R.eval(code, v=v),
    )


def test_manova_drops_na_and_takes_rs_formula(R, iris):
    data = iris.mask(iris == 7.9)
    formula = "cbind(Sepal.Length, Petal.Width) ~ Species"
    theirs = R.eval(f"summary(manova({formula}, d))$stats[1, 2]", d=data)
    assert_matches(rd.manova(formula, data).statistic, theirs)
    assert_matches(rd.manova(data.iloc[:, [0, 3]], data.Species).statistic, theirs)


def test_of_three_classes_a_positive_one_is_kept_and_changes_nothing():
    truth, guess = list("abcabc"), list("abcacb")
    found = rd.confusion_matrix(guess, truth, "b")
    assert (found.positive, repr(found)) == ("b", repr(rd.confusion_matrix(guess, truth)))


def test_confusion_matrix_of_a_table(firms):
    table = rd.lda("类别 ~ .", firms).summary().leave_one_out  # true classes down
    for given in (table.T, table.T.to_numpy(dtype=float)):
        assert rd.confusion_matrix(given).by_class["Sensitivity"] == 15 / 17
    assert rd.confusion_matrix(table.T, 2).positive == 2


@pytest.mark.parametrize("test", ["Pillai", "Wilks", "Hotelling-Lawley", "Roy"])
@pytest.mark.parametrize(
    "formula",
    ["cbind(mpg, hp) ~ cyl", "cbind(mpg, hp) ~ cyl + wt", "cbind(mpg, log(hp), disp) ~ factor(cyl) * wt + qsec",
     "cbind(mpg, hp) ~ .", "cbind(mpg, hp) ~ factor(cyl) * factor(gear)", "cbind(mpg, hp) ~ factor(am) + poly(wt, 3) - 1",
     "log(cbind(mpg, hp)) ~ ordered(gear) / wt"],
)  # fmt: skip
def test_manova_gives_rs_sequential_table(R, formula, test):
    cars = R.eval("mtcars")
    cars.iloc[3, 0] = np.nan
    ours = rd.manova(formula, cars, test=test)
    theirs = R.eval(f"summary(manova({formula}, d), test = test)$stats", d=cars, test=test)
    assert ours.stats.index.tolist() == theirs.index.tolist()
    assert_each(ours.stats.to_numpy().ravel(), theirs.to_numpy().ravel())
    assert test in str(ours)


def test_manova_of_a_matrix_with_a_term_that_adds_nothing(iris):
    data = {
        "Y": iris.iloc[:, :3],
        "w": iris["Petal.Width"] + 1e9,
        "twice": 2 * (iris["Petal.Width"] + 1e9),
    }
    with pytest.warns(rd.RDiscrimWarning, match="'twice' adds nothing"):
        assert_matches(rd.manova("Y ~ w + twice", data).stats, rd.manova("Y ~ w", data).stats)


@pytest.mark.parametrize(
    "formula", ["cbind(Sepal.Length, Petal.Width) ~ Species", ". ~ Species", "Species ~ ."]
)
def test_every_form_of_formula(iris, formula):
    data = iris.iloc[50:, [0, 3, 4]]
    x = data.iloc[:, :2]
    assert_matches(rd.box_m(formula, data), rd.box_m(x, data.Species))
    assert_matches(rd.hotelling_test(formula, data=data), rd.hotelling_test(x[:50], x[50:]))


def test_what_is_not_one_grouping_is_refused(iris):
    with pytest.raises(rd.RDiscrimError, match="needs one grouping"):
        rd.box_m("cbind(Sepal.Length, Sepal.Width) ~ Petal.Length + Petal.Width", iris)
    with pytest.raises(rd.RDiscrimError, match="two groups, and there are 3"):
        rd.hotelling_test(". ~ Species", iris)


def test_no_wilks_test_without_a_full_rank_scatter(iris):
    y = np.repeat([1, 2, 3], 15)
    x = np.random.default_rng(0).normal(size=(45, 200)) + 9 * y[:, None]
    summary = outcome(rd.lda, x, y)[0].summary()
    assert set(summary.unavailable) == {"box_m", "eigenvalues", "wilks"}
    assert "42 degrees of freedom are too few for 200 columns" in summary.unavailable["wilks"]
    leak = iris.assign(leak=iris["Petal.Width"] + iris.Species.cat.codes)
    assert (
        "constant within groups"
        in outcome(rd.lda, "Species ~ .", leak)[0].summary().unavailable["wilks"]
    )


def test_neither_tol_nor_a_redundant_column_changes_the_wilks_test(iris):
    expected = rd.lda("Species ~ .", iris).summary().wilks
    for data, tol in ((iris, 0.5), (iris.assign(twice=2 * iris["Petal.Width"]), 1e-4)):
        assert_matches(outcome(rd.lda, "Species ~ .", data, tol=tol)[0].summary().wilks, expected)


@pytest.mark.parametrize("mode", ["sens_spec", "prec_recall", "everything"])
@pytest.mark.parametrize(("data", "formula"), [("iris", "Species ~ ."), ("Pima.tr", "type ~ ."), ("fgl", "type ~ RI + Na"), ("iris[1:100, ]", "Species ~ .")])  # fmt: skip
def test_confusion_matrix_prints_as_in_caret(R, data, formula, mode):
    d = R.eval(f"droplevels({data})")
    truth, found = d[formula.split()[0]], rd.lda(formula, d).predict().class_
    code = f"trimws(capture.output(caret::confusionMatrix(found, truth, mode = '{mode}')), 'right')"
    theirs = "\n".join(R.eval(code, found=found, truth=truth)).rstrip().replace("NaN", " NA")
    assert str(rd.confusion_matrix(found, truth, mode=mode)) == theirs
