"""R's glm, for the binomial family."""

import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.commands import ROOT
from tests.problems import outcome, real
from tests.tolerances import GLM_CONVERGENCE

BIRTHS = "transform(birthwt, race = factor(race, 0:3), smoke = smoke == 1, ftv = ordered(pmin(ftv, 2)), age = replace(age, 3, NA))"
WIDE = "I(Sepal.Width > 3) ~ Sepal.Length"
MODELS = {
    "smarket": None,
    "Pima.tr": None,
    "biopsy": None,
    "bankruptcy": "factor(类别) ~ .",
    "factors": "low ~ race + smoke + ftv + age",
    "interactions": "I(bwt < 3000) ~ race * smoke + poly(lwt, 2)",
    "no_intercept": "low ~ race + lwt - 1",
    "aliased": "low ~ lwt + I(2 * lwt) + ht",
    "intercept": "low ~ 1",
    "units": "low ~ I(lwt * 1e6) + I(ht / 1e6)",
}


def model(R, name):
    formula, data = (
        real(R, name)
        if name in ("smarket", "Pima.tr", "biopsy", "bankruptcy")
        else (None, R.eval(BIRTHS))
    )
    return MODELS[name] or formula, data.reset_index(drop=True)


def printed(R, code, formula, d):
    text = R.eval(
        f'f <- glm({formula}, family = binomial, data = d); paste(capture.output({code}), collapse = "\\n")',
        d=d,
    )
    return text.strip("\n")


@pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning")
@pytest.mark.parametrize("name", MODELS)
def test_as_in_r(R, name):
    formula, d = model(R, name)
    fit = rd.glm(formula, "binomial", d)
    theirs = R.eval(
        f"""f <- glm({formula}, family = binomial, data = d)
        list(unclass(f)[c("coefficients", "deviance", "null.deviance", "aic", "df.residual", "df.null")], coef(f),
             summary(f)$coefficients, fitted(f), predict(f, d[1:9, ]), predict(f, d[1:9, ], type = "response"), f$iter)""",
        d=d,
    )
    predicted = rd.predict(fit, d[:9]), rd.predict(fit, d[:9], type="response")
    assert_matches(
        [fit, rd.coef(fit), fit.summary().coefficients, fit.fitted_values, *predicted, fit.iter],
        theirs,
        tolerance=GLM_CONVERGENCE,
    )
    assert str(fit) == printed(R, "f", formula, d)
    wanted = printed(R, "summary(f)", formula, d).replace("‘", "'").replace("’", "'")
    assert str(fit.summary()).partition("Coefficients")[2] == wanted.partition("Coefficients")[2]


@pytest.mark.parametrize(
    "formula", ["low ~ race + age", "low ~ 1", "low ~ lwt - 1", "low ~ ptl + ht"]
)
@pytest.mark.parametrize("weights", ["ptl + 1", "ptl", "lwt/100", "age"])
def test_weights_as_in_r(R, formula, weights, tmp_path):
    """Whole, often 0, fractional, and with an NA."""
    d = model(R, "factors")[1]
    fit, warnings = outcome(lambda: rd.glm(formula, "binomial", d, weights, subset="bwt > 1500"))
    theirs = R.eval(
        f"""f <- suppressWarnings(glm({formula}, family = binomial, data = d, weights = {weights}, subset = bwt > 1500))
        list(unclass(f)[c("coefficients", "deviance", "null.deviance", "aic", "df.residual", "df.null")],
             summary(f)$coefficients, f$iter, paste(capture.output(f), collapse = "\\n"))""",
        d=d,
    )
    theirs[-1] = theirs[-1].strip("\n")
    assert_matches([fit, fit.summary().coefficients, fit.iter, str(fit)], theirs)
    assert any("non-integer" in warning for warning in warnings) == (weights == "lwt/100")
    fit.save(tmp_path / "model.json")
    assert str(rd.load(tmp_path / "model.json").summary()) == str(fit.summary())


def test_whole_weights_are_repeated_rows(smarket):
    times = np.arange(len(smarket)) % 4
    fit = rd.update(rd.glm("Direction ~ Lag1 + Lag2", "binomial", smarket, times), ". ~ . - Lag2")
    repeated = rd.glm("Direction ~ Lag1", "binomial", smarket.loc[smarket.index.repeat(times)])
    assert "weights = times" in fit.call
    ours, theirs = ([each.null_deviance, each.deviance, each.aic] for each in (fit, repeated))
    assert_matches(ours, theirs, tolerance=GLM_CONVERGENCE)


def test_an_intercept_alone_predicts_saves_and_reports(smarket, tmp_path):
    fit = rd.update(rd.glm("Direction ~ Lag1", "binomial", smarket), ". ~ 1")
    fit.save(tmp_path / "model.json")
    found = rd.load(tmp_path / "model.json").predict(smarket[:3], "response")
    assert_matches(
        found.tolist(), [(smarket.Direction == "Up").mean()] * 3, tolerance=GLM_CONVERGENCE
    )
    assert rd.update(fit, ". ~ . + Lag2").columns == ("Lag2",)
    fit.summary().save(tmp_path / "report.html")
    assert "no figures" in (tmp_path / "report.html").read_text(encoding="utf-8")


def awkward(seed):
    """In turn: plain, far from 0, nearly collinear, a level of one class, and separated."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(40, 300), rng.integers(2, 7)
    x = rng.normal(size=(n, p))
    y = x @ rng.normal(size=p) + rng.logistic(size=n) * (seed % 5 != 4) > 0
    if seed % 5 == 1:
        x = (x + 1e4) * 10.0 ** rng.integers(-6, 6, p)
    if seed % 5 == 2:
        x[:, 1] = x[:, 0] + 1e-4 * x[:, 1]
    if seed % 5 == 3:
        x[:, 1] = y & (x[:, 1] > 1)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


@pytest.mark.parametrize("seed", range(25))
def test_awkward_problems_take_rs_steps(R, seed):
    d = awkward(seed)
    fit = outcome(rd.glm, "y ~ .", "binomial", d)[0]
    steps, table = R.eval(
        "f <- suppressWarnings(glm(y ~ ., binomial, d)); list(list(f$iter, f$converged), summary(f)$coefficients[, 1:2])",
        d=d,
    )
    assert_matches([fit.iter, fit.converged], steps)
    if not fit.deviance < 1:  # separated classes leave the coefficients to rounding
        ours = fit.summary().coefficients
        assert_matches(ours.iloc[:, :2], table, tolerance=GLM_CONVERGENCE)


def many_rows(n, p):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, p))
    columns = {f"x{j}": column + j for j, column in enumerate(x.T)}
    y = x @ rng.normal(size=p) / 2 + rng.logistic(size=n) > 0
    return pd.DataFrame({**columns, "y": y, "w": rng.integers(0, 4, n)}, copy=False)


@pytest.mark.parametrize("gap", [1, 1e-3], ids=["cross-products", "QR"])
def test_many_blocks_agree_with_statsmodels(gap):
    d = many_rows(30_000, 20)
    d["x1"] = d.x0 + gap * d.x1
    fit = rd.glm("y ~ . - w", "binomial", d, "w")
    x = sm.add_constant(d.iloc[:, :-2].to_numpy())
    theirs = sm.GLM(
        d.y.to_numpy(float), x, sm.families.Binomial(), freq_weights=d.w.to_numpy()
    ).fit()
    assert_matches(
        [rd.coef(fit).to_numpy(), fit.deviance],
        [theirs.params, theirs.deviance],
        tolerance=GLM_CONVERGENCE,
    )


def test_no_copy_of_the_data_and_no_trace_of_the_threads():
    d = many_rows(150_000, 20)

    def table(threads):
        with threadpool_limits(threads):
            tracemalloc.start()
            fit = rd.glm("y ~ .", "binomial", d)
            _, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
        assert peak < d.memory_usage().sum() / 3
        return rd.coef(fit).tolist(), fit.deviance

    assert table(1) == table(2)


@pytest.mark.filterwarnings("ignore::rdiscrim.RDiscrimWarning")
@pytest.mark.parametrize(
    ("name", "weights"),
    [("factors", "ptl + 1"), ("interactions", None), ("aliased", None), ("intercept", "ptl")],
)
def test_on_dask_as_in_memory(R, name, weights):
    """One partition has a single row, one has none left, and most hold one class."""
    formula, d = model(R, name)
    parts = dd.from_pandas(d, npartitions=1).repartition(divisions=[0, 1, 2, 60, 140, 188])
    ours, whole = (
        rd.glm(formula, "binomial", rows, weights, subset="bwt != 2551") for rows in (parts, d)
    )
    assert_matches(
        [ours, ours.summary().coefficients, ours.iter],
        [whole, whole.summary().coefficients, whole.iter],
    )


def test_probabilities_are_bounded_where_rs_are(R, iris):
    rd.set_seed(1)
    fit = rd.glm(WIDE, "binomial", iris)
    links = np.array([-800, -37, -30.1, -29.9, 29.9, 30.1, 800])
    far = pd.DataFrame({"Sepal.Length": (links - rd.coef(fit).iloc[0]) / rd.coef(fit).iloc[1]})
    theirs = R.eval(
        f'unname(predict(glm({WIDE}, binomial, iris), far, type = "response"))', far=far
    )
    lazy = fit.predict(dd.from_pandas(far, npartitions=2), "response").compute()
    trained = rd.train(
        WIDE.replace("I(", "factor("), iris, "glm", trControl=rd.train_control("none")
    )
    for ours in (fit.predict(far, "response"), lazy, trained.predict(far, "prob").iloc[:, 1]):
        assert_matches(ours.to_numpy() / theirs, np.ones(7))
        assert ours.tolist()[-2:] == theirs.tolist()[-2:]


def test_log_odds_stay_finite_where_a_probability_underflows(iris):
    fit, far = rd.glm(WIDE, "binomial", iris), pd.DataFrame({"Sepal.Length": [1e5, -1e5, 5, None]})
    wanted = (rd.coef(fit).iloc[0] + rd.coef(fit).iloc[1] * far["Sepal.Length"]).tolist()
    assert_matches(fit.predict(far).tolist(), wanted)
    assert_matches(fit.predict(dd.from_pandas(far, npartitions=2)).compute().tolist(), wanted)


def test_a_model_saved_in_format_1_opens(iris):
    loaded, fit = rd.load(ROOT / "tests/files/format_1/glm.json"), rd.glm(WIDE, "binomial", iris)
    assert str(loaded.summary()) == str(fit.summary())
    assert_matches(loaded.predict(iris), fit.predict(iris))


def test_a_subset_forgets_its_unused_levels(R, smarket):
    formula = "Direction ~ factor(Year) + Lag1"
    theirs = R.eval(f"coef(glm({formula}, binomial, d, subset = Year > 2002))", d=smarket)
    assert_matches(
        rd.coef(rd.glm(formula, "binomial", smarket, subset="Year > 2002")),
        theirs,
        tolerance=GLM_CONVERGENCE,
    )


def test_it_models_the_second_level(smarket):
    fit = rd.glm("Direction ~ Lag1 + Lag2", data=smarket)
    found = fit.predict(type="response")
    assert found.equals(found.posterior["Up"])
    assert (
        0.5
        < rd.auc(smarket.Direction, found, direction="<")
        == rd.auc(smarket.Direction, fit.predict())
    )
    assert (found.class_ == "Up").equals(found > 0.5)
    assert_matches(
        fit.predict(dd.from_pandas(smarket, npartitions=2)).compute(), fit.linear_predictors
    )


def test_separated_classes_warn_and_stop_where_r_does(R, iris):
    formula = 'I(Species == "setosa") ~ .'
    fit, warnings = outcome(rd.glm, formula, "binomial", iris)
    assert "did not converge" in warnings[0]
    theirs = R.eval(
        f"f <- suppressWarnings(glm({formula}, binomial, iris)); list(f$iter, f$converged, unname(fitted(f) > 0.5))"
    )
    assert_matches([fit.iter, fit.converged, (fit.fitted_values > 0.5).to_numpy()], theirs)


def test_through_the_contract(firms, tmp_path):
    data = firms.dropna()
    fit = rd.glm("类别 ~ 总负债率 + 短期支付能力 - 1", "binomial", data)
    fit.save(tmp_path / "model.json")
    loaded = rd.load(tmp_path / "model.json")
    assert loaded.predict(data).equals(fit.predict(data))
    assert loaded.summary().coefficients.equals(fit.summary().coefficients)
    without = rd.update(fit, data=data[1:]).predict(data[:1]).posterior
    assert_matches(rd.update(fit, CV=True).posterior[:1], without)


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.glm("Species ~ .", "binomial", d), "two classes, and the response has 3.*I.y == 'setosa'"), (lambda d: rd.glm("Species ~ .", d), "second argument is the family"),
     (lambda d: rd.glm("Species ~ .", "poisson", d), "only 'binomial'"), (lambda d: rd.glm("Species ~ .", "binomial(link='probit')", d), "logit link"),
     (lambda d: rd.glm("I(Sepal.Width > 3) ~ Sepal.Length", data=d), "R fits a linear model"), (lambda d: rd.glm("I(Sepal.Width / 10) ~ Sepal.Length", "binomial", d), "not proportions"),
     (lambda d: rd.update(rd.glm("I(Sepal.Width > 3) ~ Sepal.Length", "binomial", d), prior=np.ones(2) / 2), "takes no prior"),
     (lambda d: rd.glm("Species ~ .", "binomial", d, offset=[1]), "'offset' is not supported"), (lambda d: rd.glm(WIDE, "binomial", d, [1]), "1 weights for 150 rows"),
     (lambda d: rd.glm(WIDE, "binomial", d, "Petal.Width - 1"), "negative.*row.*-0.8"), (lambda d: rd.glm(WIDE, "binomial", d, np.zeros(150)), "every weight is 0"),
     (lambda d: rd.glm(WIDE, "binomial", d, "Species"), "weights = Species"), (lambda d: rd.glm(WIDE, "binomial", d, "w"), "'w'"),
     (lambda d: rd.glm(WIDE, "binomial", d, d["Petal.Width"][::-1]), "order"), (lambda d: rd.glm(WIDE, "binomial", d, [None] * 150, na_action="fail"), "weights is NA"),
     (lambda d: rd.update(rd.glm(WIDE, "binomial", d, np.ones(150)), CV=True), "one of its trials"), (lambda d: rd.update(rd.lda("Species ~ .", d), weights=np.ones(150)), "no argument 'weights'"),
     (lambda d: rd.glm(WIDE, "binomial", dd.from_pandas(d, npartitions=2), np.ones(150)), "weights must be text"),
     (lambda d: rd.glm("I(Sepal.Width > 3) ~ 0", "binomial", d), "no predictors"), (lambda d: rd.update(rd.lda("Species ~ .", d), ". ~ 1"), "no predictors")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)
