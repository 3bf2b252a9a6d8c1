"""klaR's NaiveBayes, and the random stream after its partimat."""

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import rounded_problems

recorded = pytest.mark.r_mode("replay")
DATA = {
    "Species ~ .": "transform(iris, wide = Sepal.Width > 3, size = cut(Petal.Length, 3))",
    "type ~ .": "MASS::Pima.tr",
    "low ~ age + lwt + race + smoke": "transform(MASS::birthwt, low = factor(low), race = factor(race), smoke = smoke > 0)",
}


@recorded
@pytest.mark.parametrize("formula", DATA, ids=["iris", "pima", "birthwt"])
def test_as_in_klar(r, formula):
    d = r.eval(f"`row.names<-`({DATA[formula]}, NULL)")
    new = d[::9].reset_index(drop=True)
    new.iloc[0, 1] = np.nan
    groups = d[formula.split()[0]].nunique()
    for options, in_r in [
        ({}, ""),
        ({"usekernel": True}, ", usekernel = TRUE"),
        ({"usekernel": True, "adjust": 2, "fL": 1, "prior": [1 / groups] * groups}, f", usekernel = TRUE, adjust = 2, fL = 1, prior = rep(1/{groups}, {groups})"),
    ]:  # fmt: skip
        fit = rd.NaiveBayes(formula, d, **options)
        code = f"m <- klaR::NaiveBayes({formula}, d{in_r}); list(suppressWarnings(predict(m, new)), unname(c(m$apriori)), if (!m$usekernel) m$tables)"
        theirs = r.eval(code, d=d, new=new)
        assert_matches([fit.predict(new), fit.apriori.to_numpy()], theirs[:2])
        if not options:
            assert_matches(fit.tables, theirs[2])


@recorded
@pytest.mark.filterwarnings("ignore:group .* is empty")
@pytest.mark.slow
def test_awkward_problems_in_klar(r):
    """R's density is by FFT, and below 1e-8 of its peak it is mostly rounding.

    klaR stops at NA and at a level without rows, so it is given neither.
    """
    compared = 0
    for _, d, new in rounded_problems():
        theirs, least = r.eval(
            """ms <- lapply(c(FALSE, TRUE), function(k) klaR::NaiveBayes(y ~ ., droplevels(na.omit(d)), usekernel = k))
            share <- function(k, v) klaR::dkernel(v, k) / max(k$y)
            list(lapply(ms, function(m) unname(suppressWarnings(predict(m, new))$posterior)),
                 min(unlist(Map(function(t, v) lapply(t, share, v), ms[[2]]$tables, new))))""",
            d=d, new=new,
        )  # fmt: skip
        for usekernel in (False, True)[: 1 + (least > 1e-8)]:
            fit = rd.NaiveBayes("y ~ .", d, usekernel=usekernel, na_action="omit")
            ours = fit.predict(new).posterior
            assert_matches({"class": 0, "posterior": ours.to_numpy()}, {"class": 0, "posterior": theirs[usekernel]})  # fmt: skip
            compared += usekernel
    assert compared > 150


@recorded
def test_in_a_gap_klar_takes_rounding_for_the_density(r):
    x, y = [0, 0.1, 0.2, 0.3, 0.4, 30, 10, 13, 14, 16, 17, 20], [*"aaaaaabbbbbb"]
    new = np.linspace(14, 16, 9)
    code = "unname(predict(klaR::NaiveBayes(data.frame(x), factor(y), usekernel = TRUE), data.frame(x = new))$posterior[, 1])"
    assert r.eval(code, x=np.array(x), y=np.array(y), new=new).min() > 1e-20
    ours = rd.NaiveBayes({"x": x}, y, usekernel=True).predict({"x": new})
    assert ours.posterior["a"].max() < 1e-100


def test_a_saved_model_predicts_alike(iris, scratch):
    for usekernel in (False, True):
        fit = rd.NaiveBayes("Species ~ .", iris, usekernel=usekernel)
        fit.save("model.json")
        assert rd.load("model.json").predict(iris).posterior.equals(fit.predict().posterior)


def test_a_column_that_is_constant_in_a_group_needs_kernels(iris):
    d = iris.assign(k=np.maximum(np.arange(150), 49))
    with pytest.raises(rd.RDiscrimError, match="zero variances .* 'k'"):
        rd.NaiveBayes("Species ~ .", d)
    assert rd.NaiveBayes("Species ~ k", d, usekernel=True).predict().class_[0] == "setosa"


@recorded
@pytest.mark.parametrize("method", ["lda", "qda", "naiveBayes"])
def test_partimat_leaves_the_stream_where_klar_does(r, iris, method):
    code = f"pdf(NULL); set.seed(3); suppressMessages(klaR::partimat(Species ~ . - Sepal.Width, iris, method = '{method}', prec = 30)); dev.off(); runif(1)"
    rd.set_seed(3)
    rd.partimat("Species ~ . - Sepal.Width", iris, method, 30)
    assert rd.runif(1)[0] == r.eval(code)
