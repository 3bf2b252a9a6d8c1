"""Real data sets and seeded random problems for the parity tests."""

import itertools
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

import rdiscrim as rd

REAL = {
    "iris": "Species ~ .",
    "bankruptcy": "类别 ~ .",
    "smarket": "Direction ~ Lag1 + Lag2 + Volume",
    "crabs": "interaction ~ FL + RW + CL + CW + BD",
    "fgl": "type ~ .",
    "Pima.tr": "type ~ .",
    "biopsy": "class ~ .",
}


def real(R, name):
    """A data set's formula and frame."""
    if name == "bankruptcy":
        return REAL[name], rd.datasets.bankruptcy("zh")
    if name in ("iris", "smarket"):
        return REAL[name], getattr(rd.datasets, name)()
    code = {"crabs": "transform(crabs, interaction = sp:sex)", "biopsy": "biopsy[-1]"}.get(
        name, name
    )
    return REAL[name.removeprefix("MASS::")], R.eval(code).reset_index(drop=True)


KINDS = (
    "plain",
    "unbalanced",
    "collinear",
    "wide",
    "offset",
    "units",
    "empty",
    "missing",
    "correlated",
)


@dataclass
class Problem:
    kind: str
    data: pd.DataFrame
    new: pd.DataFrame
    prior: np.ndarray

    def condition(self, separate, method="moment"):
        """How much rounding is amplified: by offsets, by near-collinearity and, in R's method t,
        which decomposes the unscaled columns, by their units."""
        complete = self.data.dropna()
        x = complete.drop(columns="y")
        residuals = x - x.groupby(complete.y, observed=True).transform("mean")
        parts = [part for _, part in residuals.groupby(complete.y, observed=True)]
        worst = 1.0
        for part in parts if separate else [residuals]:
            spread = part.std()
            lengths = np.linalg.svd(part / spread, compute_uv=False)
            lengths = lengths[lengths > 1e-7 * lengths[0]]
            ratio = lengths[0] / lengths[-1]
            worst = max(worst, ratio * (ratio + (x.abs().max() / spread).max()))
            if method == "t":
                worst = max(worst, ratio * spread.max() / spread.min())
        return worst


def random_problem(seed):
    rng = np.random.default_rng(seed)
    kind = KINDS[seed % len(KINDS)]
    groups, p = rng.integers(2, 11), rng.choice([rng.integers(1, 7), rng.integers(1, 41)])
    sizes = np.full(groups, max(p, groups) + rng.integers(6, 20))
    if kind == "unbalanced":
        sizes = p + groups + rng.choice([2, 5, 60], groups)
    if kind == "wide":
        sizes = rng.integers(2, 5, groups)
        p = min(40, sizes.sum() + rng.integers(1, 6))
    codes = rng.permutation(np.repeat(np.arange(groups), sizes))
    codes = np.concatenate([codes, rng.integers(0, groups, 12)])
    mixing = np.eye(p) + rng.normal(size=(p, p)) * 0.4 / np.sqrt(p)
    x = rng.normal(size=(len(codes), p)) * rng.uniform(0.7, 1.4, (groups, p))[codes]
    x = (x + rng.normal(size=(groups, p))[codes] * 2 / np.sqrt(p)) @ mixing
    if kind == "collinear":
        x = np.column_stack([x, x[:, 0] - 2 * x[:, -1]])[:, -40:] if p < 40 else x
    if kind == "correlated" and p > 1:
        x[:, -1] = x[:, 0] + 1e-3 * x[:, -1]
    if kind == "offset":
        x += 10.0 ** rng.integers(3, 8) * rng.uniform(-1, 1, p)
    if kind == "units":
        x *= 10.0 ** rng.integers(-3, 7, p)
    if kind == "missing":
        x[rng.integers(0, len(x), 3), rng.integers(0, p, 3)] = np.nan
        x[-1, 0] = np.nan
    levels = [f"g{k}" for k in rng.permutation(groups + (kind == "empty"))]
    frame = pd.DataFrame(x).add_prefix("x")
    frame["y"] = pd.Categorical([f"g{k}" for k in codes], levels)
    prior = rng.dirichlet(np.full(len(levels), 5))
    if kind == "empty":
        prior[levels.index(f"g{groups}")] = 0
    return Problem(kind, frame.iloc[:-12], frame.iloc[-12:], prior / prior.sum())


def outcome(function, *args, **kwargs):
    """The call's result or error, and the messages of its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", rd.RDiscrimWarning)
        try:
            result = function(*args, **kwargs)
        except rd.RDiscrimError as error:
            result = error
    return result, [str(w.message) for w in caught if issubclass(w.category, rd.RDiscrimWarning)]


def three_data_sets(r):
    """Each one's formula and complete rows. The glass fragments' groups have from 9 to 76 rows."""
    for name in ("iris", "bankruptcy", "MASS::fgl"):
        formula, d = real(r, name)
        yield formula, d.dropna().reset_index(drop=True).astype({formula.split()[0]: "category"})


def rounded_problems():
    """The kind, rows and one new row of 200 problems, rounded so that every machine has the same
    bits. A collinear column is then off by about 1e-7 of its length, unless it is a plain copy."""
    problems = (random_problem(seed) for seed in itertools.count())
    for each in itertools.islice((each for each in problems if each.data.shape[1] < 12), 200):
        new = each.new.dropna().drop(columns="y")[:1].reset_index(drop=True)
        yield each.kind, each.data.round(6), new.round(6)
