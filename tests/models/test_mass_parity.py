"""lda, qda and predict against live MASS, over every combination of their options."""

import functools
import itertools
import re

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches, compare
from tests.problems import REAL, outcome, random_problem, real
from tests.tolerances import conditioned

PREDICT_METHODS = ("plug-in", "predictive", "debiased")
PHRASES = ("collinear", "is empty", "too small", "rank deficiency", "appears? to be constant")

# Each case's fit, with every prediction from it stacked into three arrays. The seed makes ties
# fall alike on both sides.
IN_R = """
result <- function(case) {
  set.seed(1)
  inputs <- if (is.character(first)) list(as.formula(first), second) else list(first, second)
  capture.output(fit <- do.call(case$model, c(inputs, Filter(length, case$arguments))))
  if (case$arguments$CV) return(fit[c("class", "posterior")])
  k <- length(fit$prior)
  grid <- expand.grid(dimen = if (case$model == "lda") c(99, 1, 2) else NA, uneven = c(FALSE, TRUE),
                      method = c("plug-in", "predictive", "debiased"), stringsAsFactors = FALSE)
  found <- Map(function(dimen, uneven, method) {
    predict(fit, new, prior = if (uneven) 1:k / sum(1:k) else fit$prior, dimen = dimen, method = method)
  }, grid$dimen, grid$uneven, grid$method)
  stack <- function(name, join) unname(do.call(join, lapply(found, `[[`, name)))
  list(fit[setdiff(names(fit), c("call", "terms", "xlevels"))], Filter(length, list(
    class = as.integer(stack("class", c)), posterior = stack("posterior", rbind), x = stack("x", cbind)
  )))
}
lapply(cases, function(case) {
  warnings <- list()
  value <- withCallingHandlers(tryCatch(result(case), error = conditionMessage), warning = function(w) {
    warnings <<- c(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  })
  list(value, warnings)
})
"""


def predict_options(model, new, groups):
    priors = (None, np.arange(1, groups + 1) / (groups * (groups + 1) / 2))
    extras = [{"dimen": dimen} for dimen in (None, 1, 2)] if model == "lda" else [{}]
    return [
        {"newdata": new, "method": method, "prior": prior, **extra}
        for method, prior, extra in itertools.product(PREDICT_METHODS, priors, extras)
    ]


def in_python(case, first, second, new):
    rd.set_seed(1)
    fit = getattr(rd, case["model"])(first, second, **case["arguments"])
    if case["arguments"]["CV"]:
        return fit
    found = [
        fit.predict(**option) for option in predict_options(case["model"], new, len(fit.prior))
    ]
    codes = np.concatenate([each.class_.array.codes for each in found])
    stacked = {
        "class": np.where(codes < 0, np.nan, codes + 1),
        "posterior": np.concatenate([each.posterior.to_numpy() for each in found]),
    }
    if case["model"] == "lda":
        stacked["x"] = np.hstack([each.x.to_numpy() for each in found])
    return [fit, stacked]


def phrases(*messages):
    return {phrase for phrase in PHRASES for message in messages if re.search(phrase, str(message))}


def every_case(prior):
    return [
        {"model": model, "arguments": {"method": method, "prior": weights, "CV": cv}}
        for model, method, weights, cv in itertools.product(
            ("lda", "qda"), ("moment", "mle", "t"), (None, prior), (False, True)
        )
        if not (cv and method == "t")
    ]


def check(R, cases, first, second, new, rules=lambda model, method: {}):
    """Both sides fail alike, or warn alike and give the same fit and predictions."""
    expected = R.eval(IN_R, cases=cases, first=first, second=second, new=new)
    for case, (theirs, r_warned) in zip(cases, expected, strict=True):
        ours, warned = outcome(in_python, case, first, second, new)
        assert isinstance(ours, Exception) == isinstance(theirs, str), (case, ours, theirs)
        if isinstance(ours, Exception):
            assert phrases(ours) == phrases(theirs) != set(), case
        else:
            assert phrases(*warned) == phrases(*r_warned), case
            comparison = compare(ours, theirs, **rules(case["model"], case["arguments"]["method"]))
            assert comparison, f"{case}\n{comparison}"


@pytest.mark.parametrize("name", REAL)
def test_real_data(R, name):
    formula, data = real(R, name)
    weights = np.arange(2.0, data[formula.split()[0]].nunique() + 2)
    check(R, every_case(weights / weights.sum()), formula, data, data.iloc[::3])
    theirs, _ = outcome(
        R.eval,
        f"set.seed(1); fit <- lda({formula}, d); list(predict(fit), predict(fit, d))",
        d=data,
    )
    fit = rd.lda(formula, data)
    rd.set_seed(1)
    assert_matches([fit.predict(), fit.predict(data)], theirs)


@pytest.mark.parametrize("seed", range(504))
def test_random_problem(R, seed):
    problem = random_problem(seed)
    data, singular = problem.data, problem.kind in ("collinear", "wide")

    def comparable(model, arguments):
        """Where R never ends, fails by accident or gives NaN, see test_differences instead."""
        if arguments["method"] == "t":
            return not singular and not (model == "qda" and data.shape[1] == 2)
        return not (arguments["CV"] and model == "lda" and problem.kind == "wide")

    @functools.cache
    def rules(model, method):
        flips = model == "lda" and data.y.nunique() >= 3
        return {
            "tolerance": conditioned(problem.condition(model == "qda", method)),
            "allow_sign_flips": flips,
        }

    cases = [case for case in every_case(problem.prior) if comparable(**case)]
    if problem.kind == "missing":
        check(R, cases, "y ~ .", data, problem.new, rules)
    else:
        x, new = (frame.drop(columns="y").to_numpy() for frame in (data, problem.new))
        check(R, cases, x, data.y, new, rules)


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_method_t_in_mixed_units_is_as_accurate_as_in_one(R, iris, model):
    x, y = iris.iloc[:, :4], iris.Species
    theirs = R.eval(f'capture.output(fit <- {model}(x, y, method = "t")); predict(fit)', x=x, y=y)
    assert_matches(getattr(rd, model)(x * [1e-6, 1, 1e6, 1], y, method="t").predict(), theirs)


@pytest.mark.parametrize("method", ["moment", "mle"])
def test_loo_cv_as_a_predict_method(R, iris, method):
    ours = rd.predict(
        rd.qda("Species ~ .", iris, method=method), method="looCV", prior=[0.2, 0.3, 0.5]
    )
    code = f'predict(qda(Species ~ ., d, method = "{method}"), method = "looCV", prior = c(.2, .3, .5))'
    assert_matches(ours, R.eval(code, d=iris))


@pytest.mark.parametrize("model", ["lda", "qda"])
@pytest.mark.parametrize("name", REAL)
def test_printout(R, name, model):
    formula, data = real(R, name)
    fit, _ = outcome(lambda: getattr(rd, model)(formula, data))
    printed, _ = outcome(R.eval, f"capture.output({model}({formula}, data))", data=data)
    if isinstance(fit, Exception):
        assert isinstance(printed, Exception)
    else:
        assert str(fit).splitlines() == printed


@pytest.mark.parametrize("seed", range(45))
def test_printout_of_random_matrices(R, seed):
    complete = random_problem(seed).data.dropna()
    x, y = complete.drop(columns="y").to_numpy(), complete.y.astype(str).to_numpy()
    fit, _ = outcome(lambda: rd.lda(x, y))
    # R lays out our coefficients: a column can show more digits than the two fits share.
    code = "fit <- lda(x, y); fit$scaling[] <- scaling; capture.output(fit)"
    printed, _ = outcome(R.eval, code, x=x, y=y, scaling=fit.scaling.to_numpy())
    assert str(fit).splitlines() == printed


def test_long_call_wraps_as_in_r(R, iris):
    formula = "Species~Sepal.Length+Sepal.Width+Petal.Length+Petal.Width+I(Sepal.Length^2)+log(Sepal.Width)"
    fit = rd.lda(formula, iris, prior=[0.2, 0.3, 0.5], method="mle", na_action="omit")
    code = f'capture.output(lda({formula}, iris, prior = c(.2, .3, .5), method = "mle", na.action = na.omit))'
    assert str(fit).splitlines() == R.eval(code)


@pytest.mark.parametrize(
    "arguments",
    [{"tol": 0.1}, {"prior": [0, 0.5, 0.5]}, {"method": "t", "nu": 3}, {"method": "t", "nu": 20.5}],
)
def test_further_arguments(R, iris, arguments):
    code = "capture.output(fit <- do.call(lda, c(list(Species ~ ., d), arguments))); fit"
    arguments = {k: np.array(v) if isinstance(v, list) else v for k, v in arguments.items()}
    assert_matches(
        rd.lda("Species ~ .", iris, **arguments), R.eval(code, d=iris, arguments=arguments)
    )


@pytest.mark.parametrize("seed", range(40))
def test_sign_when_the_columns_span_one_direction(R, seed):
    rng = np.random.default_rng(seed)
    y = rng.permutation([1, 2] * 6)
    x = np.outer(rng.normal(size=12) + y, rng.normal(size=rng.integers(1, 6)))
    assert_matches(outcome(rd.lda, x, y)[0], outcome(R.eval, "lda(x, y)", x=x, y=y)[0])


def test_one_row_groups(R, iris):
    data = iris.iloc[:101]
    assert_matches(rd.lda("Species ~ .", data), R.eval("lda(Species ~ ., d)", d=data))
    ours = rd.lda("Species ~ .", data, CV=True)
    assert_matches(ours, R.eval("lda(Species ~ ., d, CV = TRUE)", d=data))
    assert ours.class_.isna().tolist() == [False] * 100 + [True]
    for report in (ours, rd.lda("Species ~ .", data).summary()):
        assert "(100 of 100; 1 could not be classified)" in str(report)


def test_qdas_method_in_rs_position(R, iris):
    theirs = R.eval('predict(qda(Species ~ ., iris), iris, rep(1, 3) / 3, "predictive")')
    assert_matches(rd.predict(rd.qda("Species ~ .", iris), iris, [1 / 3] * 3, "predictive"), theirs)


def test_blocks_agree_with_r_on_tall_sorted_data(R):
    rng = np.random.default_rng(0)
    y = np.sort(rng.integers(0, 3, 40_000))
    x = rng.normal(size=(len(y), 12)) + np.linspace(0, 3, len(y))[:, None] * rng.normal(size=12)
    for nudge in (1, 1e-3):  # the second is ill-conditioned, so it goes by QR
        x[:, 1] = x[:, 0] + nudge * rng.normal(size=len(y))
        for model in ("lda", "qda"):
            theirs = R.eval(f"{model}(x, y)", x=x, y=y)
            for layout in (x, np.asfortranarray(x)):
                assert compare(getattr(rd, model)(layout, y), theirs)


def test_update(R, iris):
    fit = rd.lda("Species ~ Sepal.Length + Petal.Width", iris, subset="Sepal.Width > 2.4")
    start = "fit <- lda(Species ~ Sepal.Length + Petal.Width, d, subset = Sepal.Width > 2.4);"
    for ours, code in [
        (rd.update(fit, ". ~ . * Petal.Length"), "update(fit, . ~ . * Petal.Length)"),
        (rd.update(fit, "~ . - Petal.Width"), "update(fit, ~ . - Petal.Width)"),
        (rd.update(fit, subset=None, method="mle"), 'update(fit, subset = NULL, method = "mle")'),
        (rd.update(fit, CV=True), "update(fit, CV = TRUE)"),
        (rd.update(fit, data=iris[::2]), "update(fit, data = d[seq(1, 150, 2), ])"),
    ]:
        assert_matches(ours, R.eval(start + code, d=iris))


def test_signs_on_samples_of_fgl(R):
    code = "lapply(1:150, function(seed) { set.seed(seed); d <- droplevels(fgl[sample(214, 120), ]); list(d, lda(type ~ ., d)) })"
    for data, theirs in R.eval(code):
        assert_matches(rd.lda("type ~ .", data), theirs)
