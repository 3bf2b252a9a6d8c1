"""The robust covariances against MASS, on the same random stream."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.migration.verify.accidents import met_a_tie
from rdiscrim.testing import assert_matches
from tests.diagnostics.test_statistics import rows_and_labels
from tests.models.test_mass_parity import predict_options
from tests.problems import outcome, random_problem, real
from tests.tolerances import conditioned


def check_mve(R, model, formula, data, seed, tolerance):
    """Whether the case could be compared, which it cannot if ellipsoids or rows tie."""
    rd.set_seed(seed)
    fit = getattr(rd, model)(formula, data, method="mve")
    if met_a_tie(fit):
        return False
    options = predict_options(model, data.dropna().iloc[::5], len(fit.prior))
    ours = [fit, [fit.predict(**option) for option in options], rd.runif(1)]
    code = f"""set.seed(seed); fit <- {model}({formula}, data, method = "mve")
        list(fit, lapply(options, function(o) do.call(predict, c(list(fit), Filter(length, o)))), runif(1))"""
    flips = model == "lda" and len(fit.prior) > 2 and formula == "y ~ ."
    theirs = R.eval(code, seed=seed, data=data, options=options)
    assert_matches(ours, theirs, tolerance=tolerance, allow_sign_flips=flips)
    return True


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_real_data(R, model):
    cases = [
        (name, seed) for name in ("iris", "bankruptcy", "crabs", "Pima.tr") for seed in (1, 2, 3)
    ]
    compared = [check_mve(R, model, *real(R, name), seed, conditioned(1)) for name, seed in cases]
    assert sum(compared) >= 6


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_random_problems(R, model):
    compared = 0
    for seed in range(200):
        problem = random_problem(seed)
        if (
            problem.kind in ("plain", "unbalanced", "missing", "offset")
            and problem.data.shape[1] < 8
        ):
            tolerance = conditioned(10 * problem.condition(model == "qda"))
            compared += check_mve(R, model, "y ~ .", problem.data, seed, tolerance)
    assert compared >= 20


@pytest.mark.parametrize(
    "arguments", [{}, {"cor": True}, {"quantile_used": 60}, {"method": "classical"}]
)
@pytest.mark.parametrize("p", [2, 3, 5])
def test_cov_rob(R, arguments, p):
    x = pd.DataFrame(np.random.default_rng(3).standard_t(3, (80, p))).add_prefix("v")
    rd.set_seed(5)
    ours = rd.cov_rob(x, **arguments)
    code = "set.seed(5); do.call(cov.rob, c(list(x), setNames(a, sub('_', '.', names(a)))))"
    theirs = R.eval(code, x=x, a=arguments)
    if "best" in theirs:
        theirs["best"] = theirs["best"] - 1
    assert_matches(ours, theirs)


def test_both_refuse_a_column_without_spread(R):
    x = np.column_stack([np.arange(20.0), np.arange(20) == 3])
    for error, _ in (outcome(rd.cov_rob, x), outcome(R.eval, "cov.rob(x)", x=x)):
        assert "IQR 0" in str(error)


@pytest.mark.parametrize("model", [rd.lda, rd.qda])
def test_unseeded_mve_depends_on_neither_chance_nor_row_order_nor_units(model):
    data = random_problem(0).data
    x, y = data.iloc[:, :3], data.y
    other = model(x[::-1] * [-1, 1e3, 1], y[::-1], method="mve").predict(x * [-1, 1e3, 1])
    assert_matches(other.class_, model(x, y, method="mve").predict().class_)


def check_search(R, x, method, nsamp="best", seed=1):
    """Whether the case could be compared, which it cannot if rounding chooses among ties."""
    rd.set_seed(seed)
    ours = rd.cov_rob(x, method=method, nsamp=nsamp)
    code = "set.seed(seed); list(cov.rob(x, method = method, nsamp = nsamp), runif(1))"
    theirs, next_draw = R.eval(code, x=x, method=method, nsamp=nsamp, seed=seed)
    assert rd.runif(1)[0] == next_draw
    if not met_a_tie(ours):
        assert_matches(ours, {**theirs, "best": theirs["best"] - 1})
    return not met_a_tie(ours)


@pytest.mark.parametrize("name", ["iris", "bankruptcy", "smarket", "crabs", "Pima.tr"])
def test_mcd_on_real_data(R, name):
    x, _ = rows_and_labels(R, name)
    compared = [
        check_search(R, x, "mcd", nsamp, seed) for seed, nsamp in enumerate(["best", 50, 50])
    ]
    assert sum(compared) >= 2


@pytest.mark.parametrize("nsamp", ["best", "sample", "exact", 10, 4845])
@pytest.mark.parametrize("method", ["mve", "mcd"])
def test_each_nsamp(R, method, nsamp):
    assert check_search(R, np.random.default_rng(2).standard_t(3, (20, 3)), method, nsamp)


def test_mcd_on_random_problems(R):
    compared = 0
    for seed in range(120):
        rng = np.random.default_rng(seed)
        n, nsamp = (rng.integers(8, 16), "exact") if seed % 3 == 0 else (rng.integers(20, 300), 10)
        x = rng.standard_t(3, (n, rng.integers(2, 5)))
        compared += check_search(R, x.round(1) if seed % 3 == 1 else x, "mcd", nsamp)
    assert compared >= 105


@pytest.mark.parametrize(
    "kind", ["gross outliers", "nearly collinear", "a tight cluster", "copies"]
)
def test_mcd_where_cross_products_cannot_be_trusted(R, kind):
    x = np.random.default_rng(0).normal(size=(120, 3))
    if kind == "gross outliers":
        x[:25] = x[:25] * 1e3 + 1e6
    elif kind == "nearly collinear":
        x[:, 2] = x[:, 0] + 1e-3 * x[:, 2]
    elif kind == "a tight cluster":
        x[:70, 2] = x[:70, 0] + 1e-3 * x[:70, 2]
    else:
        x[:40] = x[40:80]
    assert check_search(R, x, "mcd", 40)


def test_mcd_of_stackloss_by_every_subset(R):
    assert check_search(R, R.eval("stackloss"), "mcd", "exact")


def test_mcd_knows_when_two_subsets_do_equally_well():
    rd.set_seed(1)
    assert met_a_tie(rd.cov_rob([1, 2, 4, 8, 108, 112, 114, 115], quantile_used=4, method="mcd"))
    assert not met_a_tie(
        rd.cov_rob([1, 2, 4, 8, 107, 112, 114, 115], quantile_used=4, method="mcd")
    )


def test_more_subsets_than_there_are_means_all_of_them(R):
    x = np.random.default_rng(0).normal(size=(10, 2))
    compared, (ours, theirs) = outcome(check_search, R, x, "mcd", 121)
    assert compared
    assert ours == f"{theirs}." == "only 120 sets, so all sets will be tried."


def test_both_refuse_an_exact_fit(R):
    x = np.random.default_rng(0).normal(size=(20, 2))
    x[:15, 1] = 2 * x[:15, 0]
    for error, _ in (outcome(rd.cov_rob, x, method="mcd"), outcome(R.eval, "cov.mcd(x)", x=x)):
        assert "singular" in str(error)


@pytest.mark.parametrize(
    ("nsamp", "message"),
    [("exact", "limit for 150 rows is 1,333,333"), (10**8, "too many subsets"), (0, "invalid 'nsamp'"), ("all", "'nsamp' should be")],
)  # fmt: skip
@pytest.mark.parametrize("method", ["mve", "mcd"])
def test_an_endless_or_senseless_search_is_refused(iris, method, nsamp, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.cov_rob(iris.iloc[:, :4], method=method, nsamp=nsamp)
