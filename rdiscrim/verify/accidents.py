"""R's numerical accidents: repeating them on our results, or showing that their cause is there."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.estimators import fit_linear, fit_quadratic
from rdiscrim.core.linear import Linear
from rdiscrim.core.moments import moments_of
from rdiscrim.core.names import Names
from rdiscrim.core.quadratic import Quadratic
from rdiscrim.core.whitening import EPS
from rdiscrim.inputs.weights import per_level
from rdiscrim.models.descriptive import cov_rob
from rdiscrim.models.draws import set_seed
from rdiscrim.models.fits import Fit, LDAFit
from rdiscrim.models.predictions import CrossValidation, Prediction
from rdiscrim.testing.stored import resume_stream
from rdiscrim.verify.twins import Twin

_EXPONENT_RANGE = 700  # exp() of more than about this, in either direction, is no ordinary double


def _then(twin: Twin, result: Any) -> Twin:
    return replace(twin, after=lambda _: result)


def _unnormalised_fit(fit: Fit, total: float) -> Fit:
    """MASS's fit under a prior that sums to `total`, with which it centres the means unchanged."""
    rule = replace(fit.rule, prior=fit.rule.prior * total)
    if isinstance(rule, Linear):
        between_df = len(rule.prior) - (fit.settings.method != "mle")
        gaps = (rule.means - rule.prior @ rule.means) @ rule.whitener
        between = np.sqrt(fit.N * rule.prior / between_df)[:, None] * gaps
        _, svd, directions = np.linalg.svd(between, full_matrices=False)
        kept = svd > fit.settings.tol * svd[0]
        rule = replace(rule, svd=svd[kept], scaling=rule.whitener @ directions[kept].T)
    return replace(fit, rule=rule)


def _unnormalised_scores(twin: Twin, fit: LDAFit, total: float) -> Twin:
    """MASS's prediction, whose scores are centred on `total` times the weighted mean."""
    prior = twin.arguments.get("prior", fit.rule.prior / total)
    twin = twin.changed(prior=prior)
    weights = per_level(prior, fit.classes.groups, "prior")
    found = twin.result._found
    shift = (1 - total) * (weights / weights.sum()) @ fit.rule.means @ fit.rule.scaling
    scores = found.scores + shift[: found.scores.shape[1]]
    return _then(twin, replace(twin.result, _found=found._replace(scores=scores)))


def with_unnormalised_prior(twin: Twin) -> Twin | None:
    """The call as R makes it under a prior that does not sum to 1, if it has such a prior."""
    prior = twin.arguments.get("prior")
    if twin.fit and isinstance(fit := twin.fit.result, LDAFit):
        total = float(np.sum(fit.rule.prior if prior is None else prior))
        return _unnormalised_scores(twin, fit, total) if abs(total - 1) > 4 * EPS else None
    if prior is None or not isinstance(fit := twin.result, Fit):
        return None
    total = float(per_level(prior, fit.classes.levels, "prior")[fit.classes.present].sum())
    return _then(twin, _unnormalised_fit(fit, total)) if abs(total - 1) > 4 * EPS else None


def with_signs(twin: Twin, theirs: Any) -> Twin | None:
    """The fit with R's signs, if some are opposite and rounding can decide them.

    With two groups it cannot, unless several columns span only one direction.
    """
    fit = twin.result
    if not isinstance(fit, LDAFit) or np.shape(theirs["scaling"]) != fit.rule.scaling.shape:
        return None
    rule = fit.rule
    lone_axis = rule.whitener.shape[1] == 1
    if len(rule.spread) == 1 or (len(rule.prior) == 2 and not lone_axis):
        return None
    agreement = rule.spread**2 @ (rule.scaling * np.asarray(theirs["scaling"]))
    if not (agreement < 0).any():
        return None
    scaling = rule.scaling * np.where(agreement < 0, -1, 1)
    return _then(twin, replace(fit, rule=replace(rule, scaling=scaling)))


def _least_exponent(rule: Linear | Quadratic, row: Array, method: str) -> float:
    """About the smallest size of the exponents that R adds up for a row's posteriors."""
    gaps = row - rule.means
    if isinstance(rule, Linear):
        white, ldet, rows = gaps @ rule.whitener, np.zeros(1), rule.counts.sum()
    else:
        white, ldet, rows = np.einsum("ki,kij->kj", gaps, rule.scaling), rule.ldet, rule.counts
    with np.errstate(over="ignore"):
        squares = (white**2).sum(axis=1)
    if method == "predictive":
        tails = rows * np.log1p(squares / rows) + len(row) * np.log(rule.counts + 1)
        return float(np.abs(tails + ldet).min() / 2)
    return float(squares.min() / 2) if method == "looCV" or np.isinf(squares).all() else 0.0


def _rule_without(twin: Twin, row: int) -> tuple[Linear | Quadratic, Array]:
    """The refit that leave-one-out makes for a row, and that row."""
    fit = twin.changed(CV=False).result
    training, groups = fit.training(), fit.classes.groups
    x, codes = read(training.x.rows), training.y.recode(groups).codes
    others = moments_of(np.delete(x, row, axis=0), np.delete(codes, row), len(groups))
    given = others, fit.rule.prior, fit.settings, Names(fit.columns, groups)
    return fit_linear(*given)[0] if isinstance(fit, LDAFit) else fit_quadratic(*given), x[row]


def underflowed_rows(twin: Twin, theirs: Any) -> Array:
    """A mask of the rows where R's posteriors are NaN because the row is too remote for them."""
    ours: Prediction = twin.result
    lost = np.zeros(len(ours.posterior), dtype=bool)
    if np.shape(theirs["posterior"]) != ours.posterior.shape:
        return lost
    suspects = pd.isna(np.asarray(theirs["posterior"])).any(axis=1) & ours.class_.notna().to_numpy()
    for row in np.flatnonzero(suspects).tolist():
        if isinstance(ours, CrossValidation):
            exponent = _least_exponent(*_rule_without(twin, row), "looCV")
        else:
            assert twin.fit is not None
            fit, asked = twin.fit.result, str(twin.arguments.get("method", "plug-in"))
            x = read(fit.model_matrix(twin.arguments.get("newdata")).rows, slice(row, row + 1))
            method = "predictive" if asked.startswith("pr") else "plug-in"
            exponent = _least_exponent(fit.rule, x[0], method)
        lost[row] = exponent > _EXPONENT_RANGE
    return lost


def ties_at_the_cut(twin: Twin) -> bool:
    """Whether rows tie at the edge of method mve's ellipsoid, so that rounding chooses R's."""
    if twin.function == "cov_rob":
        used = twin.arguments.get("quantile_used")
        x, best = np.reshape(twin.arguments["x"], (twin.result.n_obs, -1)), twin.result.best
        return best is not None and len(best) > (used or (sum(x.shape) + 1) // 2)
    if not isinstance(twin.result, Fit) or twin.result.settings.method != "mve":
        return False
    training = twin.result.training()
    rows = pd.DataFrame(read(training.x.rows))
    groups = rows.groupby(training.y.codes)
    parts = [rows - groups.transform("mean")] if twin.function == "lda" else [g for _, g in groups]
    try:
        if twin.capture.seed:
            resume_stream(twin.capture.seed)
        return any(np.size(cov_rob(part).best) > (sum(part.shape) + 1) // 2 for part in parts)  # type: ignore[arg-type]
    finally:
        set_seed(None)
