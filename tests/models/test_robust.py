"""The minimum volume ellipsoid against MASS, on the same random stream."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.migration.verify.accidents import met_a_tie
from rdiscrim.testing import assert_matches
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
