"""step and boxcox beside R's."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.testing import assert_matches


@pytest.fixture
def rows():
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.normal(size=(60, 4)), columns=list("abcd"))
    noise, groups = random.normal(size=60), random.choice(list("pqr"), 60)
    return x.assign(g=groups, y=np.exp((x["a"] + x["a"] * x["b"] + noise) / 2))


@pytest.mark.parametrize("direction", ["both", "backward", "forward"])
def test_the_search_prints_what_r_does(R, rows, direction, capsys):
    start, upper = "y ~ a + c * g + d", "~ (a + b + c + g)^2 + d"
    base.step(rd.lm(start, rows), direction, lower="~ d", upper=upper)
    search = f"step(lm({start}, rows), list(lower = ~ d, upper = {upper}), direction = direction)"
    theirs = R.eval(f"capture.output(fit <- {search})", rows=rows, direction=direction)
    assert capsys.readouterr().out.split() == " ".join(theirs).split()


@pytest.mark.parametrize("interp", [False, True])
@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ a + g", "y ~ a + b - 1"])
def test_the_profile_of_powers(R, rows, formula, interp):
    powers = [-2, -0.5, -0.019, 0, 0.01, 0.3, 2]
    ours = base.boxcox(rd.lm(formula, rows), powers, plotit=False, interp=interp)
    theirs = R.eval(
        f"MASS::boxcox({formula}, powers, FALSE, interp, data = rows)",
        rows=rows, powers=np.array(powers), interp=interp,
    )  # fmt: skip
    for name in "xy":
        assert_matches(ours[name], theirs[name])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: base.step(rd.lm("y ~ a + b", d.assign(b=d["b"].shift()))), "missing values"),
        (lambda d: base.step(rd.lm("y ~ a - 1", d)), "intercept"),
        (lambda d: base.step(rd.lm("y ~ a", d), lower="~ b"), "every term of lower"),
        (lambda d: base.boxcox(rd.lm("a ~ b", d)), "positive response"),
        (lambda d: base.boxcox(rd.lm("y ~ b", d, weights="y")), "without weights"),
    ],
)
def test_bad_input(rows, call, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        call(rows)
