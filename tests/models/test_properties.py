"""What must hold for any data."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.tolerances import PARITY

pytestmark = pytest.mark.parametrize("model", [rd.lda, rd.qda])
problems = given(seed=st.integers(0, 10_000), groups=st.integers(2, 4), p=st.integers(1, 5))


def draw(seed, groups, p):
    rng = np.random.default_rng(seed)
    y = np.repeat(np.arange(groups), rng.integers(p + 4, p + 9, groups))
    return rng, rng.normal(size=(len(y), p)) + rng.normal(size=(groups, p))[y], y


@problems
def test_units_offsets_and_row_order_change_no_class(model, seed, groups, p):
    rng, x, y = draw(seed, groups, p)
    moved = (
        (x + rng.uniform(-1e3, 1e3, p))
        * 10.0 ** rng.integers(-150, 150, p)
        * rng.choice([-1, 1], p)
    )
    order = rng.permutation(len(y))
    assert model(moved[order], y[order]).predict(moved).class_.equals(model(x, y).predict().class_)
    rule = rd.distinguish.bayes
    options = {"var_equal": model is rd.lda}
    assert (
        rule(moved[order], y[order], TstX=moved, **options).tolist()
        == rule(x, y, **options).tolist()
    )


@problems
def test_posteriors_sum_to_one_however_remote_the_row(model, seed, groups, p):
    rng, x, y = draw(seed, groups, p)
    for method in ("plug-in", "predictive", "debiased"):
        posterior = (
            model(x, y)
            .predict(x * 10.0 ** rng.integers(0, 200, (len(x), 1)), method=method)
            .posterior
        )
        assert np.abs(posterior.to_numpy().sum(axis=1) - 1).max() < PARITY


@problems
@settings(max_examples=25)
def test_cross_validation_equals_real_refits(model, seed, groups, p):
    rng, x, y = draw(seed, groups, p)
    x[0] *= rng.choice([1, 1e4])
    options = {
        "prior": rng.dirichlet(np.full(groups, 4)),
        "method": str(rng.choice(["moment", "mle"])),
    }
    exact = {"tol": 1e-9} if model is rd.lda else {}
    refits = [
        model(np.delete(x, i, 0), np.delete(y, i), **options, **exact)
        .predict(x[i])
        .posterior.iloc[0]
        for i in range(len(y))
    ]
    ours = model(x, y, CV=True, **options, **exact).posterior
    assert_matches({"class": y, "posterior": ours}, {"class": y, "posterior": np.array(refits)})
