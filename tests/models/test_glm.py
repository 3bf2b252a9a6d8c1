"""R's glm, for the binomial family."""

import dask.dataframe as dd
import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome, real
from tests.tolerances import GLM_CONVERGENCE

BIRTHS = "transform(birthwt, race = factor(race, 0:3), smoke = smoke == 1, ftv = ordered(pmin(ftv, 2)), age = replace(age, 3, NA))"
MODELS = {
    "smarket": None,
    "Pima.tr": None,
    "biopsy": None,
    "bankruptcy": "factor(类别) ~ .",
    "factors": "low ~ race + smoke + ftv + age",
    "interactions": "I(bwt < 3000) ~ race * smoke + poly(lwt, 2)",
    "no_intercept": "low ~ race + lwt - 1",
    "aliased": "low ~ lwt + I(2 * lwt) + ht",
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
     (lambda d: rd.glm("Species ~ .", "binomial", d, weights=[1]), "'weights' is not supported")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)
