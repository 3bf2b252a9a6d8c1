"""e1071's naiveBayes."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from scipy.stats import norm

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import real
from tests.tolerances import PARITY

recorded = pytest.mark.r_mode("replay")
MIXED = {
    "births": (
        "low ~ .",
        "transform(MASS::birthwt[1:7], low = factor(low), race = factor(race, 1:4), smoke = smoke == 1, ptl = ordered(ptl))",
    ),
    "survey": ("Sex ~ .", "MASS::survey"),
}


@recorded
@pytest.mark.parametrize("laplace", [0, 1.5])
@pytest.mark.parametrize("name", ["iris", "bankruptcy", "MASS::Pima.tr", *MIXED])
def test_as_in_e1071(r, name, laplace):
    formula, d = (MIXED[name][0], r.eval(MIXED[name][1])) if name in MIXED else real(r, name)
    d = d.reset_index(drop=True)
    ours = rd.naive_bayes(formula, d, laplace)
    theirs = r.eval(
        f"""f <- e1071::naiveBayes({formula}, d, laplace = laplace)
        list(unclass(f)[1:3], list(class = predict(f, d[1:30, ]), posterior = predict(f, d[1:30, ], type = "raw")),
             sub("(?s).*?A-priori", "A-priori", paste(capture.output(f), collapse = "\\n"), perl = TRUE))""",
        d=d, laplace=laplace,
    )  # fmt: skip
    predicted = {"class": rd.predict(ours, d[:30]), "posterior": rd.predict(ours, d[:30], "raw")}
    assert_matches([ours, predicted], theirs[:2])
    assert str(ours)[str(ours).index("A-priori") :] == theirs[2].rstrip("\n")
    response = formula.split()[0]
    by_columns = rd.naive_bayes(d.drop(columns=response), d[response], laplace)
    assert by_columns.predict(d[:30]).posterior.equals(predicted["posterior"])


@recorded
def test_a_remote_row_is_classified_where_e1071_underflows(r, iris):
    row = iris[:1].assign(**{"Petal.Length": 12.0})
    assert (
        r.eval("as.character(predict(e1071::naiveBayes(Species ~ ., iris), row))", row=row)
        == "setosa"
    )
    assert rd.naive_bayes("Species ~ .", iris).predict(row).tolist() == ["virginica"]


@recorded
def test_smoothed_text_sums_to_one_where_e1071s_does_not(r):
    d = pd.DataFrame({"y": list("aaabbb"), "x": list("uuvvvv")})
    code = "e1071::naiveBayes(y ~ x, d, laplace = 1)$tables$x"
    assert r.eval(code, d=d).sum(axis=1).min() > 1.5
    assert_matches(rd.naive_bayes("y ~ x", d, 1).tables["x"], r.eval(code, d=d.astype("category")))


@recorded
def test_a_column_that_is_constant_in_a_group(r):
    d = pd.DataFrame({"y": list("aaabbb"), "x": [0.1, 0.1, 0.1, 0.2, 0.4, 0.3]})
    theirs = r.eval(
        'predict(e1071::naiveBayes(y ~ x, d), data.frame(x = c(0.102, 0.3)), type = "raw")', d=d
    )
    assert_matches(rd.naive_bayes("y ~ x", d).predict({"x": [0.102, 0.3]}, "raw"), theirs)


def test_a_transformed_term_is_used_where_e1071_ignores_it(R, iris):
    """e1071 looks in newdata for a column that is named as the term is."""
    formula = "Species ~ log(Sepal.Length) + Petal.Width"
    theirs, without, with_column = R.eval(
        f"""f <- e1071::naiveBayes({formula}, iris); d <- iris; d[["log(Sepal.Length)"]] <- log(d$Sepal.Length)
        list(suppressWarnings(predict(f, iris, type = "raw")), predict(e1071::naiveBayes(Species ~ Petal.Width, iris), iris, type = "raw"),
             predict(f, d, type = "raw"))"""
    )
    assert_matches(theirs, without)
    assert_matches(rd.naive_bayes(formula, iris).predict(iris, "raw"), with_column)


def test_far_groups_odd_units_and_na_keep_their_accuracy():
    rng, y = np.random.default_rng(0), np.arange(600) % 3
    x = rng.normal(size=(600, 4)) + y[:, None] / 2
    x[y == 2, 0] += 1e7
    x = (x + [0, 1e6, 0, 0]) * [1, 1, 1e-170, 1e160]
    x[::7, 1] = x[::5, 0] = np.nan
    fit = rd.naive_bayes(x, y)
    means, sd = np.array(list(fit.tables.values())).T
    logs = np.nansum(norm.logpdf(x[:, None], means, sd), axis=2)
    assert np.abs(fit.predict(x, "raw") - softmax(logs, axis=1)).max().max() < PARITY


def test_thousands_of_columns_do_not_underflow():
    y = np.arange(40) % 2
    x = np.random.default_rng(0).normal(size=(40, 3000)) + y[:, None]
    assert rd.naive_bayes(x[:30], y[:30]).predict(x[30:]).tolist() == y[30:].tolist()


def test_factors_and_na_through_the_contract(smarket, tmp_path):
    days = smarket[::20].astype({"Year": "category"})
    formula = "Direction ~ Year + Lag1"
    assert_matches(
        rd.naive_bayes(formula, dd.from_pandas(days, npartitions=3), 1),
        rd.naive_bayes(formula, days, 1),
    )
    days.iloc[3, :2] = np.nan
    with pytest.raises(rd.RDiscrimError, match="na_action='omit'"):
        rd.naive_bayes(formula, dd.from_pandas(days, npartitions=3))
    fit = rd.naive_bayes(formula, days, 1)
    assert (fit.N, rd.update(fit, na_action="omit").N) == (63, 62)
    fit.save(tmp_path / "model.json")
    assert rd.load(tmp_path / "model.json").predict(days, "raw").equals(fit.predict(days, "raw"))
    without = rd.naive_bayes(formula, days[1:], 1).predict(days[:1], "raw", prior=fit.prior)
    assert_matches(rd.update(fit, CV=True).posterior[:1], without)
    assert fit.summary().f_tests.equals(rd.update(fit, na_action="omit").summary().f_tests)
    fit.summary().save(tmp_path / "report.html")
    assert "use the 62 rows without NA" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.naive_bayes("Species ~ Petal.Width * Sepal.Width", d), "interaction"), (lambda d: rd.naive_bayes("Species ~ .", d[:101]), "'virginica' has 1 known"),
     (lambda d: rd.naive_bayes("Species ~ .", d, -1), "invalid 'laplace'"), (lambda d: rd.naive_bayes("Species ~ .", d.assign(k=np.inf)), "'k' is inf"),
     (lambda d: rd.naive_bayes("Species ~ .", d).predict(d.iloc[:, 1:]), "Sepal.Length"), (lambda d: rd.naive_bayes("Species ~ .", d).predict(d, "prob"), "'class', 'raw'"),
     (lambda d: rd.naive_bayes(d.iloc[:, :4], d.Species[::-1]), "another order")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)


@pytest.mark.parametrize(
    ("name", "laplace"), [("Soybean", 1), ("Ionosphere", 0), ("Zoo", 0), ("HouseVotes84", 0)]
)
def test_sparse_and_constant_predictors(R, name, laplace):
    d = R.eval(f'data({name}, package = "mlbench", envir = environment()); {name}').reset_index(
        drop=True
    )
    response = "type" if name == "Zoo" else "Class"
    theirs = R.eval(
        f'predict(e1071::naiveBayes({response} ~ ., d, laplace = a), d, type = "raw")',
        d=d,
        a=laplace,
    )
    ours = rd.naive_bayes(f"{response} ~ .", d, laplace).predict(d, "raw")
    assert np.abs(ours - theirs).max().max() < PARITY


@pytest.mark.parametrize("laplace", [0, 0.7])
def test_leave_one_out_is_the_refits(iris, laplace):
    d = iris[::4].assign(
        kind=lambda d: np.array(list("aab"))[d.index % 3], flag=lambda d: (d.index == 8) * 1.0
    )
    d.loc[[0, 4], "kind"] = "rare"
    fit = rd.naive_bayes("Species ~ .", d.astype({"kind": "category"}), laplace)
    refits = [
        rd.update(fit, subset=d.index != row).predict(d.loc[[row]], "raw", prior=fit.prior)
        for row in d.index
    ]
    assert np.abs(rd.update(fit, CV=True).posterior - pd.concat(refits)).max().max() < PARITY


def test_a_transformed_term_counts_where_e1071_predicts_without_it(R, iris):
    theirs = R.eval(
        """posterior <- function(formula, d) unname(suppressWarnings(predict(e1071::naiveBayes(formula, d), d, "raw")))
        list(posterior(Species ~ log(Sepal.Length) + Petal.Width, iris), posterior(Species ~ Petal.Width, iris),
             posterior(Species ~ logged + Petal.Width, transform(iris, logged = log(Sepal.Length))))"""
    )  # fmt: skip
    assert_matches(theirs[0], theirs[1])
    ours = rd.naive_bayes("Species ~ log(Sepal.Length) + Petal.Width", iris).predict(iris, "raw")
    assert_matches(ours.to_numpy(), theirs[2])
