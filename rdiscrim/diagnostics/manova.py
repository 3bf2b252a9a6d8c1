"""Multivariate analysis of variance, with R's sequential sums of squares."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.moments import column_norms, triangle
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS, QR_TOLERANCE, triangular_whitener
from rdiscrim.diagnostics.responses import LinearModel, has_measured_response, linear_model
from rdiscrim.diagnostics.significance import TestResult
from rdiscrim.diagnostics.significance_tables import DIGITS, variance_text
from rdiscrim.diagnostics.wilks import canonical_eigenvalues, rao_f
from rdiscrim.errors import RDiscrimError, choose, listing, warn
from rdiscrim.formula.model_frame import either_training
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import grouped

_TESTS = ("Pillai", "Wilks", "Hotelling-Lawley", "Roy")


@dataclass(frozen=True, eq=False, repr=False)
class Manova(Result):
    """`stats` is R's table, with a row per term and one for the residuals.

    `statistic`, `approx_f`, `df` (a pair) and `p_value` are numbers for a model of one term, and
    otherwise Series by term.
    """

    method: str
    name: str
    stats: pd.DataFrame
    _has_r_formula: bool = False

    def _by_term(self, column: str) -> Any:
        values = self.stats[column].iloc[:-1]
        return float(values.iloc[0]) if len(values) == 1 else values

    @property
    def statistic(self) -> Any:
        return self._by_term(self.name)

    @property
    def approx_f(self) -> Any:
        return self._by_term("approx F")

    @property
    def df(self) -> tuple[Any, Any]:
        return self._by_term("num Df"), self._by_term("den Df")

    @property
    def p_value(self) -> Any:
        return self._by_term("Pr(>F)")

    def _in_r(self) -> dict[str, Any]:
        return {"stats": self.stats}

    def _blocks(self) -> dict[str, Any]:
        return {self.method: self.stats}

    def __repr__(self) -> str:
        if self._has_r_formula:
            return variance_text(self.stats, DIGITS + 1)
        figures = self.statistic, self.df, self.p_value, self.approx_f
        return repr(TestResult(self.method, self.name, *figures))


def _figures(roots: Array, p: int, q: int, residual_df: int, test: str) -> list[float]:
    """A term's row of the table, from the eigenvalues of E⁻¹H for p responses and q df.

    Pillai's trace is Σ λ/(1 + λ), Wilks's lambda Π 1/(1 + λ), the Hotelling-Lawley trace Σ λ, and
    Roy's root the largest λ. Krzanowski (1988), Principles of Multivariate Analysis.
    """
    s, larger = min(p, q), max(p, q)
    df: tuple[float, float]
    if test == "Wilks":
        log_wilks = -np.log1p(roots).sum()
        f, *pair, _ = rao_f(log_wilks, p, q, residual_df)
        statistic, df = np.exp(log_wilks), (pair[0], pair[1])
    elif test == "Pillai":
        statistic, df = (roots / (1 + roots)).sum(), (p * q, s * (residual_df - p + s))
        f = statistic / (1 / (1 + roots)).sum() * df[1] / df[0]
    elif test == "Hotelling-Lawley":
        statistic, df = roots.sum(), (p * q, s * (residual_df - p - 1) + 2)
        f = statistic / s * df[1] / df[0]
    else:
        statistic, df = roots.max(), (larger, residual_df - larger + q)
        f = statistic * df[1] / df[0]
    if df[1] <= 0:
        raise RDiscrimError(f"too few rows for the {test} test of {p} columns. Use Pillai.")
    return [q, statistic, f, *df, fdtrc(*df, f)]


def _result(
    method: str, terms: dict[str, tuple[int, Array]], p: int, residual_df: int, test: str
) -> Manova:
    rows = [_figures(roots, p, q, residual_df, test) for q, roots in terms.values()]
    columns = ["Df", test, "approx F", "num Df", "den Df", "Pr(>F)"]
    stats = pd.DataFrame(
        [*rows, [residual_df, *[np.nan] * 5]], [*terms, "Residuals"], columns, float
    )
    return Manova(method, test, stats)


def _sequential_effects(model: LinearModel) -> tuple[dict[str, Array], Array, int]:
    """A root of each term's scatter after the terms before it, the residuals' root, and their df.

    A column that earlier ones explain is passed over, as by R's QR.
    """
    design, both = model.design, np.hstack([read(model.x.rows), read(model.y.rows)])
    rounding = EPS * column_norms(both)
    residual_df = len(both) - design.terms.intercept
    if design.terms.intercept:
        both -= both.mean(axis=0)
        both -= both.mean(axis=0)  # a large offset leaves a remainder
    left = triangle(both)
    floors = np.maximum(QR_TOLERANCE * column_norms(left), rounding)
    effects: dict[str, list[Array]] = {}
    for j, term in enumerate(np.repeat(design.terms.labels(), design.widths).tolist()):
        length = column_norms(left[:, [j]])[0]
        if length > floors[j]:
            direction = left[:, j] / length
            along = direction @ left
            left -= np.outer(direction, along)
            effects.setdefault(term, []).append(along[model.x.p :])
            residual_df -= 1
    return (
        {term: np.array(rows) for term, rows in effects.items()},
        left[:, model.x.p :],
        residual_df,
    )


@serial_blas
def sequential_manova(model: LinearModel, test: str) -> Manova:
    test = choose("test", test, _TESTS)
    effects, residuals, residual_df = _sequential_effects(model)
    p, design = model.y.p, model.design
    if not effects:
        raise RDiscrimError(f"nothing to test: {listing(design.terms.labels())} is constant.")
    if residual_df < p:
        raise RDiscrimError(
            f"residuals have rank {residual_df} < {p}: there are too few rows for these terms and "
            "responses."
        )
    if aliased := [term for term in design.terms.labels() if term not in effects]:
        warn(f"{listing(aliased)} adds nothing to the terms before it, and is left out.")
    size = np.abs(read(model.y.rows)).max(axis=0)
    phrase = f"residuals have rank below {p}"
    whitener, _ = triangular_whitener(
        residuals, 1, size, QR_TOLERANCE, phrase, Names(model.y.names)
    )
    terms = {
        term: (len(root), np.linalg.svd(root @ whitener, compute_uv=False) ** 2)
        for term, root in effects.items()
    }
    kinds = [coding.kind for coding in design.codings.values()]
    one_way = len(kinds) == 1 and kinds[0] != "numeric" and design.terms.intercept
    method = "One-way MANOVA" if one_way else "MANOVA, with terms added in sequence"
    return replace(_result(method, terms, p, residual_df, test), _has_r_formula=True)


@checked_arguments("manova")
@serial_blas
def manova(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    test: str = "Pillai",
    *,
    data: FrameLike | None = None,
) -> Manova:
    """R's `summary(manova(formula, data), test=)`.

    In R's form, `cbind(a, b) ~ g * z`, each term is tested after those before it, and a numeric
    column is a covariate. `x` with a `grouping`, or lda's `g ~ a + b`, gives the one-way test.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    test : "Pillai", "Wilks", "Hotelling-Lawley" or "Roy".
    data : the formula's data, by name.

    Returns
    -------
    A result with R's table as `stats`, and its columns as `statistic`, `approx_f`, `df` and
    `p_value`.

    >>> rd.manova("Species ~ .", rd.datasets.iris(), test="Wilks")
    One-way MANOVA
    <BLANKLINE>
    Wilks = 0.023439, F = 199.15, df = 8 and 288, p-value < 2.2e-16
    """
    test, frame = choose("test", test, _TESTS), grouping if data is None else data
    if (
        isinstance(x, str)
        and (grouping is None or data is None)
        and has_measured_response(x, frame)
    ):
        return sequential_manova(linear_model(x, frame), test)
    training = either_training(x, grouping, data)
    samples = grouped(training)
    groups, p = samples.moments.means.shape
    roots = canonical_eigenvalues(samples.moments, samples.pooled_whitener())
    term = training.design.terms.variables[0].text if training.design else "grouping"
    return _result("One-way MANOVA", {term: (groups - 1, roots)}, p, training.x.n - groups, test)
