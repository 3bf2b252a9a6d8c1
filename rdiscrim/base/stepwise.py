"""Stepwise selection of a regression's terms by AIC, with the tables that R prints."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import shown_digits
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.formula.design import Design
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.formula.terms import Terms, expand, members, updated
from rdiscrim.models.fit import model_of
from rdiscrim.models.generics import update
from rdiscrim.models.glm.glm import GLMFit

if TYPE_CHECKING:
    from rdiscrim.diagnostics.linear.lm import LMFit


def _design_of(fit: LMFit | GLMFit) -> Design:
    design = model_of(fit).design if isinstance(fit, GLMFit) else fit._found.model.design
    if design is None or not design.terms.intercept:
        raise RDiscrimError("step takes a fit by a formula with an intercept.")
    return design


def _formula_of(fit: LMFit | GLMFit) -> str:
    """As R shows it: as it was written, unless it has a dot."""
    design = _design_of(fit)
    left, right = parse_formula(design.formula)
    has_dot = any(node.text == "." for node in right.walk())
    return f"{left.text} ~ {design.terms.right_side() if has_dot else right.text}"


def _variables(terms: Terms) -> dict[frozenset[str], str]:
    """Each term's label, by its variables."""
    sets = (frozenset(terms.variables[at].text for at in members(term)) for term in terms.terms)
    return dict(zip(sets, terms.labels(), strict=True))


def _bound(given: str | LMFit | GLMFit, start: Terms) -> dict[frozenset[str], str]:
    if isinstance(given, str):
        return _variables(expand(*parse_formula(updated(start, given)), ()))
    return _variables(_design_of(given).terms)


class _Model(NamedTuple):
    fit: Any
    rows: int
    aic: float

    @classmethod
    def of(cls, fit: LMFit | GLMFit, k: float) -> _Model:
        if fit.coefficients.hasnans:
            aliased = listing(fit.coefficients.index[fit.coefficients.isna()])
            raise RDiscrimError(
                f"in a model of the search, {aliased} cannot be estimated, as when a level is rare "
                "or a column follows from others. Leave that term out of the model and the scope."
            )
        rows = fit.df_residual + fit.rank
        if isinstance(fit, GLMFit):
            return cls(fit, rows, fit.aic + (k - 2) * fit.rank)
        if not fit.df_residual or not fit.deviance:
            raise RDiscrimError("the fit is exact, so its AIC is infinite.")
        return cls(fit, rows, len(fit.residuals) * math.log(fit.deviance / rows) + k * fit.rank)

    def changed(self, move: str, k: float) -> _Model:
        formula = updated(_design_of(self.fit).terms, f". ~ . {move}")
        fit = (
            update(self.fit, formula) if isinstance(self.fit, GLMFit) else self.fit._refit(formula)
        )
        if (found := self.of(fit, k)).rows != self.rows:
            raise RDiscrimError(
                f"with {move} the fit has other rows. Drop those with missing values first."
            )
        return found


def _table(current: _Model, models: dict[str, _Model]) -> str:
    from rdiscrim.diagnostics.significance_tables import variance_text, zapped

    fit, rows = current.fit, {}
    for move, (other, _, aic) in models.items():
        is_same, gain = other is fit, abs(other.deviance - fit.deviance)
        sums = {"Sum of Sq": math.nan if is_same else gain, "RSS": other.deviance}
        sums = {"Deviance": other.deviance} if isinstance(fit, GLMFit) else sums
        rows[move] = {"Df": abs(other.rank - fit.rank) or math.nan, **sums, "AIC": aic}
    digits = max(shown_digits() - 2, 3)
    return variance_text(pd.DataFrame(rows).T.apply(zapped, raw=True, digits=digits), digits)


def step(
    fit: LMFit | GLMFit,
    direction: str = "backward",
    *,
    lower: str | LMFit | GLMFit = "~ 1",
    upper: str | LMFit | GLMFit = "~ .",
    k: float = 2,
    trace: float = 1,
) -> Any:
    """R's `step` and MASS's `stepAIC`: drop or add the term that lowers AIC most, until none does.

    The terms of `lower` stay, and those of `upper` may enter. Each is a formula or a fit. No term
    leaves before, or enters after, an interaction that contains it.
    """
    direction = choose("direction", direction, ("both", "backward", "forward"))
    kept, allowed = (_bound(each, _design_of(fit).terms) for each in (lower, upper))
    if not kept.keys() <= _variables(_design_of(fit).terms).keys() <= allowed.keys():
        raise RDiscrimError("the fit needs every term of lower, and none beyond those of upper.")
    current, title = _Model.of(fit, k), "Start"
    while True:
        inside = _variables(_design_of(current.fit).terms)
        outside = {term: label for term, label in allowed.items() if term not in inside}
        drops = [t for t in inside if t not in kept and not any(t < other for other in inside)]
        adds = [t for t in outside if not any(other < t for other in outside)]
        moves = [f"- {inside[term]}" for term in drops if direction != "forward"]
        moves += [f"+ {outside[term]}" for term in adds if direction != "backward"]
        models = {"<none>": current} | {move: current.changed(move, k) for move in moves}
        models = dict(sorted(models.items(), key=lambda item: item[1].aic))
        if trace:
            print(f"{title}:  AIC={rformat.number(round(current.aic, 2), shown_digits())}")
            print(f"{_formula_of(current.fit)}\n")
        if trace and moves:
            print(f"{_table(current, models)}\n")
        best = next(iter(models.values()))
        if best is current:
            return current.fit
        current, title = best, "Step"
