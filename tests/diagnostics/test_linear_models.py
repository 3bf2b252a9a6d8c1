"""lm, aov, anova, AIC and confint."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.tolerances import GLM_CONVERGENCE

SHOWN = """options(useFancyQuotes = FALSE)
shown <- function(x) trimws(paste(trimws(capture.output(x), "right"), collapse = "\\n"), whitespace = "\\n")
figures <- function(t) {m <- as.matrix(t); rownames(m) <- trimws(rownames(t)); m}
"""
MODELS = [
    ("iris", "Sepal.Length ~ Species * Petal.Width"),
    ("iris[c(1:3, 51:52), ]", "log(Sepal.Length) ~ Species"),
    ("fgl", "RI ~ type + Na + poly(Mg, 2)"),
    ("fgl", "Fe ~ type - 1"),
    ("airquality", "Ozone ~ Solar.R + Wind + factor(Month)"),
    ("airquality", "Ozone ~ 1"),
    ("npk", "sqrt(yield) ~ block + N * K"),  # yield's own figures end in 5, which rounding decides
    ("transform(cars, s = speed - mean(speed))", "dist ~ s"),
]


def shown(result):
    return "\n".join(line.rstrip() for line in str(result).splitlines())


def frame(R, code):
    """With R's row names, which a small fit's summary prints."""
    d = R.eval(code)
    return d.set_axis([f"r{i}" for i in range(len(d))])


@pytest.mark.parametrize(("data", "formula"), MODELS)
def test_numbers_and_printouts(R, data, formula):
    d = frame(R, data)
    fit, variance = rd.lm(formula, d), rd.aov(formula, d)
    summary, table = fit.summary(), rd.anova(fit)
    theirs = R.eval(
        SHOWN + f"""f <- lm({formula}, d); a <- aov({formula}, d); s <- summary(f)
        list(unclass(f)[1:8], unclass(s)[c("coefficients", "sigma", "r.squared", "adj.r.squared", "cov.unscaled", if (s$r.squared) "fstatistic")],
             figures(anova(f)), figures(summary(a)[[1]]), AIC(f), AIC(f, k = 3), confint(f), confint.default(f, level = 0.999),
             predict(f, d), predict(f, d, interval = "confidence"), predict(f, d, interval = "prediction", level = 0.5),
             shown(f), shown(s), shown(anova(f)), shown(a), shown(summary(a)))""",
        d=d,
    )  # fmt: skip
    ours = [fit, summary, table, variance.summary(), rd.aic(fit), rd.aic(fit, k=3), rd.confint(fit)]
    ours += [rd.confint_default(fit, level=0.999), rd.predict(fit, d)]
    ours += [rd.predict(fit, d, interval="confidence"), fit.predict(d, interval="pred", level=0.5)]
    assert_matches(ours, theirs[:11])
    assert list(map(shown, (fit, summary, table, variance, variance.summary()))) == theirs[11:]


def test_weights_a_subset_and_a_redundant_column(R):
    d = frame(R, "transform(mtcars, twice = 2 * wt, w = replace(hp, 1:2, c(0, NA)))")
    with pytest.warns(rd.RDiscrimWarning, match="explain 'twice'"):
        fits = [
            f("mpg ~ wt + twice + qsec", d, subset="cyl > 4", weights="w") for f in (rd.lm, rd.aov)
        ]
    theirs = R.eval(
        SHOWN + """f <- lm(mpg ~ wt + twice + qsec, d, cyl > 4, w); a <- aov(mpg ~ wt + twice + qsec, d, subset = cyl > 4, weights = w)
        list(unclass(f)[1:9], figures(anova(f)), AIC(f), confint(f), coef(a), sub('"w"', "w", shown(summary(f))), shown(summary(a)))""",
        d=d,
    )  # fmt: skip
    fit, variance = fits
    summary = shown(fit.summary()).replace('"w"', "w")
    ours = [fit, rd.anova(fit), rd.aic(fit), rd.confint(fit), rd.coef(variance), summary]
    assert_matches([*ours, shown(variance.summary())], theirs)
    assert "1 out of 4 effects not estimable" in str(variance)


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ a + b - 1"])
def test_many_blocks_of_rows_with_gaps(R, formula, weights):
    a, b, noise, w = np.random.default_rng(0).random((4, 100_000))
    d = pd.DataFrame({"a": a + 100, "b": b, "y": a - 2 * b + noise, "w": w})
    d.loc[[3, 70_000, 99_999], "b"] = np.nan
    fit = rd.lm(formula, d, weights=weights)
    theirs = R.eval(
        f"f <- lm({formula}, d, weights = {weights or 'NULL'})\n"
        "unname(c(coef(f), deviance(f), tail(fitted(f), 3)))",
        d=d,
    )
    for ours, wanted in zip(
        [*fit.coefficients, fit.deviance, *fit.fitted_values.tail(3)], theirs, strict=True
    ):
        assert_matches(ours, wanted)


def test_several_models_and_several_responses(R, iris):
    formulas = [
        f"Sepal.Length ~ {right}"
        for right in ("1", "Species", "Petal.Length + Sepal.Width", ".", "Petal.Width")
    ]
    table = rd.anova(*(rd.lm(formula, iris) for formula in formulas))
    both = rd.aov("cbind(Sepal.Length, Sepal.Width) ~ Species", iris).summary()
    theirs = R.eval(
        SHOWN + f"""a <- anova({", ".join(f"lm({formula}, iris)" for formula in formulas)})
        s <- summary.aov(manova(cbind(Sepal.Length, Sepal.Width) ~ Species, iris))
        list(unname(as.matrix(a)), shown(a), figures(s[[2]]), shown(s))"""
    )  # fmt: skip
    assert_matches([table.to_numpy(), shown(table), both["Sepal.Width"], shown(both)], theirs)
    assert type(table * 2) is pd.DataFrame


@pytest.mark.parametrize(
    ("data", "formula", "weights"),
    [("Pima.tr", "type ~ glu + bmi + ped", None), ("transform(birthwt, race = factor(race))", "low ~ race * smoke + lwt", None),
     ("as.data.frame(Titanic)", "Survived ~ Class + Sex", "Freq"), ("mtcars", "am ~ wt", None)],
)  # fmt: skip
def test_logistic_regressions(R, data, formula, weights):
    d = R.eval(data)
    fit, empty = (
        rd.glm(f, "binomial", d, weights=weights) for f in (formula, f"{formula.split()[0]} ~ 1")
    )
    tables = rd.anova(fit), rd.anova(empty, fit, test="LRT")
    theirs = R.eval(
        SHOWN + f"""f <- glm({formula}, binomial, d, weights = {weights or "NULL"}); a <- anova(f, test = "Chisq"); b <- anova(update(f, . ~ 1), f, test = "Chisq")
        suppressWarnings(suppressMessages(list(list(figures(a), unname(as.matrix(b)), AIC(f, k = 3), confint.default(f), shown(a), shown(b)), confint(f), confint(f, level = 0.8))))""",
        d=d,
    )  # fmt: skip
    ours = [tables[0], tables[1].to_numpy(), rd.aic(fit, k=3), rd.confint_default(fit)]
    assert_matches([*ours, *map(shown, tables)], theirs[0])
    profiled = [rd.confint(fit), rd.confint(fit, level=0.8)]
    assert_matches(profiled, theirs[1:], tolerance=GLM_CONVERGENCE)


def test_a_column_far_from_zero_keeps_its_coefficient(R, iris):
    d = iris.assign(far=(iris["Petal.Width"] * 10).round() + 1e10)
    assert R.eval("is.na(coef(lm(Sepal.Length ~ far, d))[[2]])", d=d)
    expected = rd.lm("Sepal.Length ~ I(10 * Petal.Width)", iris).coefficients.iloc[1]
    assert_matches(rd.lm("Sepal.Length ~ far", d).coefficients["far"], expected)


def test_a_perfect_fit_warns():
    with pytest.warns(rd.RDiscrimWarning, match="essentially perfect fit"):
        rd.lm("y ~ x", {"x": [1, 2, 4, 7], "y": [2, 4, 8, 14]}).summary()


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.lm("Species ~ Petal.Width", d), "Species"), (lambda d: rd.lm("cbind(Sepal.Length, Sepal.Width) ~ Species", d), "one response"),
     (lambda d: rd.aov("Sepal.Length ~ Petal.Width + Error(Species)", d), "Error"), (lambda d: rd.lm("Sepal.Length ~ Sepal.Width", d[:2]).summary(), "no residual degrees"),
     (lambda d: rd.lm("Sepal.Length ~ .", d, na_action="na.exclude"), "na.exclude is not"), (lambda d: rd.lm("Sepal.Length ~ .", d, weights=np.zeros(150)), "every weight is 0"),
     (lambda d: rd.anova(rd.lm("Sepal.Length ~ 1", d[1:]), rd.lm("Sepal.Length ~ .", d[:-1])), "same rows"), (lambda d: rd.anova(rd.lda("Species ~ .", d)), "not LDAFit"),
     (lambda d: rd.anova(), "takes a fit"), (lambda d: rd.anova(rd.lm("Sepal.Length ~ .", d), test="Chisq"), "'test' should be"),
     (lambda d: rd.confint(rd.lm("Sepal.Length ~ .", d), 1), "by name"), (lambda d: rd.confint(rd.lm("Sepal.Length ~ .", d), level=95), "invalid 'level'"),
     (lambda d: rd.lm("Sepal.Length ~ .", d, weights="Petal.Width").predict(d, interval="prediction"), "with weights")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)
