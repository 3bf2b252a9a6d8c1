"""model_matrix, marginal_anova and levene_test beside R's and car's."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.testing import assert_matches


@pytest.fixture
def rows():
    """Unbalanced, with ties and gaps."""
    at = np.arange(60)
    found = pd.DataFrame({"y": at * 37 % 23 / 2 + at % 3, "a": at * 17 % 31 / 4 + 100})
    found = found.assign(g=np.array(list("pqrqq"))[at % 5], h=np.where(at % 7 < 3, "u", "v"))
    found.loc[3, "y"] = found.loc[8, "a"] = np.nan
    found.loc[11, "g"] = None
    return found


@pytest.mark.parametrize(
    "formula",
    ["y ~ .", "~ .", "~ g * a - 1", "g ~ a + h", "~ g:h", "y ~ 1", "~ I(a > 103) + poly(k, 2)",
     "~ unused + ordered(g)", "a ~ rare", "a ~ factor(rare)"],
)  # fmt: skip
def test_the_model_matrix(R, rows, formula):
    unused, rare = pd.Categorical(rows["h"], ["v", "w", "u"]), rows["h"].mask(rows["a"].isna(), "z")
    rows = rows.assign(k=np.arange(60.0), unused=unused, rare=rare)
    theirs = R.eval(f"as.data.frame(model.matrix({formula}, rows))", rows=rows)
    assert_matches(base.model_matrix(formula, rows), theirs)


def test_the_model_matrix_of_one_row_and_of_none(R, rows):
    one = rows.head(1)
    theirs = R.eval("as.data.frame(model.matrix(~ a * y, one))", one=one)
    assert_matches(base.model_matrix("~ a * y", one), theirs)
    with pytest.raises(rd.RDiscrimError, match="no rows"):
        base.model_matrix("~ a", rows.head(0))


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("type", [2, 3])
@pytest.mark.parametrize(
    "formula", ["y ~ g", "y ~ g * h + a", "y ~ g * h * I(a - 103)", "y ~ g / a", "y ~ g * h - 1"]
)
def test_each_term_after_the_others(r, rows, formula, type):
    for white in (False, True):
        code = f"suppressMessages(car::Anova(lm({formula}, rows), type = {type}, white.adjust = white))"
        ours = base.marginal_anova(rd.lm(formula, rows), type, white)
        assert_matches(ours, r.eval(code, rows=rows, white=white))


@pytest.mark.r_mode("replay")
def test_terms_of_a_weighted_fit(r, rows):
    theirs = r.eval("car::Anova(lm(y ~ g * h, rows, weights = a - 100))", rows=rows)
    assert_matches(base.marginal_anova(rd.lm("y ~ g * h", rows, weights="a - 100")), theirs)


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize("center", ["median", "mean"])
def test_levene(r, rows, center):
    rows.loc[0, "g"] = "alone"
    rows["g"] = pd.Categorical(rows["g"], ["unused", "r", "q", "p", "alone"])
    theirs = r.eval(f"car::leveneTest(rows$y, rows$g, {center})", rows=rows)
    assert_matches(base.levene_test(rows["y"], rows["g"], center), theirs)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: base.marginal_anova(rd.lm("y ~ 1", d)), "need predictors"),
        (lambda d: base.marginal_anova(rd.lm("y ~ a", d), 1), "2 or 3"),
        (lambda d: base.marginal_anova(rd.lm("y ~ a", d, weights="a"), 2, True), "weights"),
        (lambda d: base.marginal_anova(rd.lm("y ~ g", d.head(5)), 2, True), "leverage"),
        (lambda d: base.marginal_anova(rd.aov("cbind(y, a) ~ g", d)), "one response"),
        (lambda d: base.levene_test([1, 2], ["a"]), "y has 2 values"),
        (lambda d: base.levene_test([0.1, 0.7, 2, 2.3], list("aabb")), "only rounding"),
        (lambda d: base.levene_test([1], ["a"]), "level"),
        (lambda d: base.levene_test([], []), "no rows"),
    ],
)
def test_bad_input(rows, call, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        call(rows)


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ k", "y ~ a + g", "k ~ h - 1", "k ~ I(k > 9)"])
@pytest.mark.parametrize("weights", [None, "k + 1"])
def test_the_names_of_a_fit(R, rows, formula, weights):
    rows = rows.assign(k=np.arange(60.0))
    theirs = R.eval(f"names(lm({formula}, rows, weights = {weights or 'NULL'}))", rows=rows)
    assert list(base.list_names(rd.lm(formula, rows, weights=weights))) == list(theirs)


@pytest.mark.parametrize("formula", ["y ~ 1", "log(a) ~ y * `k 2`", "y ~ sqrt(a) + a - 1"])
@pytest.mark.parametrize("weights", [None, "a"])
def test_the_model_frame(R, rows, formula, weights):
    rows["k 2"] = np.arange(60.0)
    code = f"lm({formula}, rows, weights = {weights or 'NULL'})$model[TRUE]"
    assert_matches(rd.lm(formula, rows, weights=weights).model, R.eval(code, rows=rows))


@pytest.mark.parametrize("formula", ["y ~ g", "y ~ . - g - h", "y ~ a:g"])
def test_a_model_frame_that_the_fit_lacks(rows, formula):
    with pytest.raises(rd.RDiscrimError, match="only numeric variables"):
        _ = rd.lm(formula, rows).model


def test_a_flat_table(R, rows):
    ours = base.ftable(rows["g"], rows["h"], rows["y"] > 5, dnn=["g", "h", ""])
    code = "f <- ftable(rows$g, rows$h, rows$y > 5 & !is.na(rows$y))"
    assert_matches(ours.to_numpy(), R.eval(f"{code}; f[, ]", rows=rows))
    labels = R.eval(f"{code}; unlist(dimnames(as.matrix(f)))", rows=rows)
    assert [*map("_".join, ours.index), *ours.columns] == list(labels)
