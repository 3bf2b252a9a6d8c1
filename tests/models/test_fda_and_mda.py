"""The mda package's fda and mda."""

from collections import Counter

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.core.euclidean import all_summed_squares, summed_squares
from rdiscrim.models.fda.polynomial_basis import expanded
from rdiscrim.random.draws import current_stream
from rdiscrim.stats.hartigan_wong import drawn_starts, k_means
from rdiscrim.testing import assert_matches
from tests.problems import outcome, rounded_problems, three_data_sets
from tests.tolerances import PARITY, conditioned

EVERYTHING = """
kept <- c("percent.explained", "values", "means", "dimension", "prior", "sub.prior", "deviance")
list(unclass(f)[intersect(kept, names(f))], coef(f), f$confusion, predict(f, new),
     predict(f, new, type = "variates"), predict(f, new, "posterior", prior = prior, dimension = 1),
     capture.output(f), runif(1))"""


def check(r, function, formula, d, options):
    new, groups = d[:: len(d) // 3].reset_index(drop=True), d[formula.split()[0]].nunique()
    prior = np.full(groups, 1 / groups)
    rd.set_seed(1)
    fit = getattr(rd, function)(formula, d, **options)
    given = "".join(f", {name} = {str(value).upper()}" for name, value in options.items())
    code = f"suppressMessages(library(mda)); set.seed(1); f <- {function}({formula}, d{given})"
    ours = [
        fit,
        rd.coef(fit),
        fit.confusion,
        rd.predict(fit, new),
        rd.predict(fit, new, "variates"),
    ]
    ours.append(rd.predict(fit, new, type="posterior", prior=prior, dimension=1))
    theirs = r.eval(code + EVERYTHING, d=d, new=new, prior=prior)
    assert_matches([*ours, str(fit).splitlines(), rd.runif(1)], theirs)


@pytest.mark.r_mode("replay")
def test_fda_as_in_the_mda_package(r):
    for formula, d in three_data_sets(r):
        for options in ({}, {"dimension": 1}, {"degree": 2, "monomial": d.shape[1] > 5}):
            check(r, "fda", formula, d, {name: value for name, value in options.items() if value})


@pytest.mark.r_mode("replay")
def test_mixtures_as_in_the_mda_package(r):
    for formula, d in three_data_sets(r):
        for options in ({}, {"subclasses": 2, "dimension": 2, "iter": 9, "tries": 1}):
            check(r, "mda", formula, d, options)
        ours = []
        for seed in range(20):
            rd.set_seed(seed)
            ours.append([rd.mda(formula, d, tries=2).deviance, *rd.runif(1)])
        code = f"t(sapply(0:19, function(s) {{set.seed(s); c(mda({formula}, d, tries = 2)$deviance, runif(1))}}))"
        assert_matches(np.array(ours), r.eval(code, d=d))


@pytest.mark.r_mode("replay")
def test_eps_also_caps_the_values_in_the_mda_package(r, iris):
    for function in ("fda", "mda"):
        check(r, function, "Species ~ .", iris, {"eps": 0.1})


@pytest.mark.r_mode("replay")
def test_subclasses_that_a_discrete_column_separates_in_the_mda_package(r, scratch):
    """k-means divides each group by the column, which is then constant within the subclasses."""
    for code, formula in [
        ("transform(ToothGrowth, dose = 20 * dose)", "supp ~ ."),
        ("transform(na.omit(MASS::survey), male = 99 * (Sex == 'Male'))", "Exer ~ male + Height + Wr.Hnd"),
    ]:  # fmt: skip
        d = r.eval(f"`row.names<-`({code}, NULL)")
        rd.set_seed(1)
        fit = rd.mda(formula, d)
        assert fit.values.iloc[0] > 1 - 1e-13
        fit.save("model.json")
        ours = [fit.deviance, fit.confusion, rd.load("model.json").predict(d[::9], "posterior")]
        code = f"set.seed(1); f <- mda::mda({formula}, d); list(f$deviance, f$confusion, predict(f, new, type = 'post'))"
        assert_matches(ours, r.eval(code, d=d, new=d[::9]))


@pytest.mark.r_mode("replay")
def test_starts_with_groups_too_small_to_divide_in_the_mda_package(r):
    d, ours = r.eval("MASS::painters"), []
    for seed in range(20):
        rd.set_seed(seed)
        ours.append([rd.mda("School ~ .", d, 6).deviance, *rd.runif(1)])
    code = "t(sapply(0:19, function(s) {set.seed(s); c(mda::mda(School ~ ., d, 6)$deviance, runif(1))}))"
    assert_matches(np.array(ours), r.eval(code, d=d))


@pytest.mark.r_mode("replay")
def test_cubic_terms_and_small_groups_in_the_mda_package(r, iris):
    code = "suppressWarnings(coef(mda::fda(Species ~ . - Sepal.Width, iris, degree = 3)))"
    basis = expanded(iris.iloc[:, [0, 2, 3]].to_numpy(), 3, monomial=False)
    tolerance = conditioned(np.linalg.cond(rd.scale(basis)))
    ours = rd.fda("Species ~ . - Sepal.Width", iris, degree=3).coefficients
    assert_matches(ours, r.eval(code), tolerance=tolerance)
    rd.set_seed(1)
    ours = rd.mda("Species ~ .", iris[47:], [3, 1, 2])
    code = "set.seed(1); mda::mda(Species ~ ., iris[48:150, ], c(3, 1, 2))[c('means', 'sub.prior')]"
    assert_matches({"means": ours.means, "sub.prior": ours.sub_prior}, r.eval(code))
    assert ours.call.endswith("subclasses = c(3, 1, 2))")


@pytest.mark.r_mode("replay")
@pytest.mark.slow
def test_awkward_problems_in_the_mda_package(r):
    """R has no posteriors where the rows are too few, which we refuse, or a column is redundant."""
    unanswered = Counter()
    for kind, d, new in rounded_problems():
        rd.set_seed(1)
        fits = outcome(rd.fda, "y ~ .", d)[0], outcome(rd.mda, "y ~ .", d, 2, tries=2)[0]
        theirs = r.eval(
            """set.seed(1); fits <- suppressWarnings(list(mda::fda(y ~ ., d), mda::mda(y ~ ., d, 2, tries = 2)))
            lapply(fits, function(f) list(class = predict(f, new), posterior = predict(f, new, type = "post")))""",
            d=d, new=new,
        )  # fmt: skip
        tolerance = PARITY
        if kind in ("collinear", "offset"):
            design = d.assign(y=1.0).to_numpy()
            tolerance = conditioned(np.linalg.cond(design / np.linalg.norm(design, axis=0)))
        for fit, found in zip(fits, theirs, strict=True):
            if found["posterior"].isna().all(axis=None):
                assert isinstance(fit, rd.RDiscrimError) == (kind == "wide")
                unanswered[kind] += 1
                continue
            ours = fit.predict(new)
            assert ours.tolist() == found["class"].tolist()
            ours = {"class": found["class"], "posterior": ours.posterior}
            assert_matches(ours, found, tolerance=tolerance)
    assert unanswered == {"wide": 14, "collinear": 6}


@pytest.mark.r_mode("replay")
def test_train_with_the_mda_package(r, iris):
    rd.set_seed(1)
    ours = rd.train("Species ~ .", iris, "mda", trControl=rd.train_control("cv", 3))
    theirs = r.eval(
        """suppressMessages(library(caret)); set.seed(1)
        f <- train(Species ~ ., iris, "mda", trControl = trainControl("cv", 3))
        list(f$results, f$finalModel$deviance, runif(1), capture.output(f))"""
    )
    assert_matches(
        [ours.results, ours.finalModel.deviance, rd.runif(1), str(ours).splitlines()], theirs
    )


@pytest.mark.r_mode("replay")
def test_accidents_of_the_mda_package(r, iris):
    """With a redundant column R predicts NA. With exact separation it gives numbers."""
    d = iris.assign(sum=iris["Sepal.Length"] + iris["Sepal.Width"])
    fit = rd.fda("Species ~ .", d)
    assert r.eval("all(is.na(predict(mda::fda(Species ~ ., d), d, type = 'post')))", d=d)
    assert_matches(fit.coefficients, r.eval("coef(mda::fda(Species ~ ., d))", d=d))
    assert_matches(fit.predict(d, "posterior"), rd.fda("Species ~ .", iris).predict(type="post"))
    d = iris.assign(code=iris.Species.cat.codes)
    assert r.eval("mda::fda(Species ~ ., d)$dimension", d=d) == 2
    with pytest.raises(rd.RDiscrimError, match="separate the groups exactly"):
        rd.fda("Species ~ .", d)


@pytest.mark.r_mode("replay")
def test_the_mda_package_leaves_hopeless_rows_out_of_the_deviance(r):
    y = np.arange(30_000) % 3
    x = np.random.default_rng(1).normal(size=(len(y), 2)) + np.array([[0, 0], [9, 0], [0, 9]])[y]
    x[:90:3] = np.column_stack([np.linspace(8, 9.5, 30), np.zeros(30)])
    d = pd.DataFrame({"a": x[:, 0], "b": x[:, 1], "y": pd.Categorical(y)})
    fit = rd.mda("y ~ .", d, 1)
    own = fit.predict(d[:90:3], "posterior").to_numpy()[:, 0] / np.finfo(float).eps
    assert ((own > 0.5) & (own < 1)).any()
    assert ((own > 1) & (own < 2)).any()
    assert_matches(fit.deviance, r.eval("mda::mda(y ~ ., d, 1)$deviance", d=d))


def test_k_means_reaches_rs_partition(R):
    for seed in range(60):
        rng = np.random.default_rng(seed)
        x = (rng.normal(size=(rng.integers(30, 200), rng.integers(1, 5))) * 3).round(seed % 3)
        k = int(rng.integers(2, 7))
        rd.set_seed(seed)
        ours = k_means(x, drawn_starts(x, k, current_stream()))
        code = "set.seed(seed); f <- suppressWarnings(kmeans(x, k)); list(f$cluster - 1L, unname(f$centers), runif(1))"
        assert_matches([*ours, rd.runif(1)], R.eval(code, seed=seed, x=x, k=k))


def test_k_means_gives_up_where_r_does(R):
    """That is after 50 passes of one quick stage."""
    x = np.random.default_rng(1).normal(size=(15_000, 8))
    code = "set.seed(1); f <- suppressWarnings(kmeans(x, 3)); stopifnot(f$ifault == 4); f$cluster"
    rd.set_seed(1)
    assert np.array_equal(
        k_means(x, drawn_starts(x, 3, current_stream()))[0] + 1, R.eval(code, x=x)
    )


@pytest.mark.parametrize("p", [1, 3, 8, 200])
def test_scipy_adds_the_squares_in_order(p):
    x = np.random.default_rng(p).normal(size=(101, p))
    assert np.array_equal(all_summed_squares(x[:5], x), summed_squares(x[:5, None], x))


def test_linear_fda_is_lda_by_maximum_likelihood_even_far_from_the_origin(iris):
    expected = rd.lda("Species ~ .", iris, method="mle").predict().posterior
    far = iris.assign(far=(iris["Petal.Width"] * 10).round() + 1e9).drop(columns="Petal.Width")
    for data in (iris, dd.from_pandas(iris, npartitions=3)):
        assert_matches(rd.fda("Species ~ .", data).predict(iris, "posterior"), expected)
    assert rd.fda("Species ~ .", far).predict().tolist() == expected.idxmax(axis=1).tolist()


@pytest.mark.parametrize("function", [rd.fda, rd.mda])
def test_saving_and_missing_values(function, iris, tmp_path):
    fit = function("Species ~ .", iris, degree=2)
    fit.save(tmp_path / "model.json")
    loaded, new = rd.load(tmp_path / "model.json"), iris.iloc[:, :4].mask(lambda x: x > 7.5)
    assert loaded.predict(new, "posterior").equals(fit.predict(new, "posterior"))
    assert loaded.predict(new).isna().equals(new.isna().any(axis=1))
    assert str(loaded).split("\n\n") == [b for b in str(fit).split("\n\n") if "Training" not in b]


def test_train_knows_fda_by_its_regression(iris):
    rd.set_seed(1)
    with pytest.raises(rd.RDiscrimError, match='MARS.*method="polyreg"'):
        rd.train("Species ~ .", iris, "fda")
    trained = rd.train(
        "Species ~ .", iris, "polyreg", degree=2, trControl=rd.train_control("cv", 2)
    )
    assert_matches(trained.finalModel.values, rd.fda("Species ~ .", iris, degree=2).values)


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda d: rd.fda("Species ~ .", d, method="mars"), "'mars' is not supported"), (lambda d: rd.fda("Species ~ .", d, degree=40), "more than 5000 terms"),
     (lambda d: rd.fda("Species ~ .", d[:50].astype({"Species": str})), "at least two groups"), (lambda d: rd.fda("Species ~ k", d.assign(k=1)), "constant"),
     (lambda d: rd.fda("Species ~ .", d).predict(d, "hierarchical"), "'type' should be"), (lambda d: rd.fda("Species ~ .", d, dimension=0), "invalid 'dimension'"),
     (lambda d: rd.fda("Species ~ .", d, eps=0.5), "eps is too large"),
     (lambda d: rd.mda("Species ~ .", d, [2, 2]), "2 numbers, and there are 3 groups"), (lambda d: rd.mda("Species ~ .", d, {"setosa": 2}), "in level order"),
     (lambda d: rd.mda("Species ~ I(Sepal.Width > 3)", d), "'setosa', there are only 2 distinct rows"), (lambda d: rd.update(rd.mda("Species ~ .", d), CV=True), "no leave-one-out"),
     (lambda d: rd.mda("y ~ .", d.iloc[:, :4].assign(y=pd.Series(["正常", "破产", "违约"] * 50)), [1, 2, 3]), "whose subclasses")],
)  # fmt: skip
def test_bad_input(iris, call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call(iris)
