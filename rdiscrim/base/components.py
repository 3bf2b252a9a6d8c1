"""R's `princomp`, whose variances have the divisor n, the scree plot, `cmdscale` and `cancor`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.charts import barplot
from rdiscrim.base.clustering import names_of_rows
from rdiscrim.base.graphics import axis, new_plot, points
from rdiscrim.base.matrices import eigen
from rdiscrim.base.values import Values, Vector, as_floats, as_table, has_names, numbers
from rdiscrim.core.least_squares import independent_columns
from rdiscrim.core.whitening import QR_TOLERANCE
from rdiscrim.errors import RDiscrimError
from rdiscrim.results import Result
from rdiscrim.stats.prcomp import PrincipalComponents, prcomp

_MOST_IN_A_SCREE = 10
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class PrincompSummary(Result):
    """R's class "summary.princomp"."""

    sdev: Vector
    loadings: pd.DataFrame
    print_loadings: bool

    def _blocks(self) -> dict[str, Any]:
        shares = self.sdev**2 / (self.sdev**2).sum()
        rows = {
            "Standard deviation": self.sdev,
            "Proportion of Variance": shares,
            "Cumulative Proportion": shares.cumsum(),
        }
        loadings = {"Loadings": self.loadings.round(3)} if self.print_loadings else {}
        return {"Importance of components": pd.DataFrame(rows).T, **loadings}


@dataclass(frozen=True, eq=False, repr=False)
class Princomp(Result):
    """R's class "princomp"."""

    sdev: Vector
    loadings: pd.DataFrame
    center: Vector
    scale: Vector
    n_obs: int
    scores: pd.DataFrame

    def _error_scales(self) -> dict[str, Any]:
        return {"center": self.scale.to_numpy() * self.sdev.iloc[0]}

    def predict(self, newdata: Values = None) -> pd.DataFrame:
        """The scores of `newdata`, whose columns are found by name, or else of the fitted rows."""
        if newdata is None:
            return self.scores.copy()
        rows, names = as_table(newdata), self.loadings.index
        rows = rows[names] if has_names(names) else rows.set_axis(names, axis=1)
        return ((numbers(rows) - self.center) / self.scale) @ self.loadings

    def summary(self, loadings: bool = False) -> PrincompSummary:
        """Each component's standard deviation and share of the variance."""
        return PrincompSummary(self.sdev, self.loadings, loadings)

    def _blocks(self) -> dict[str, Any]:
        size = f" {len(self.sdev)}  variables and  {rformat.label(self.n_obs)} observations."
        return {"Standard deviations": self.sdev, "": size}


def _require_clear_axes(sdev: np.ndarray, first_loadings: np.ndarray, names: list[str]) -> None:
    """Components without variance are let pass, since all their scores are 0."""
    variances = (sdev / sdev[0]) ** 2
    is_tied = np.append(-np.diff(variances) < _ROUNDING, False)
    unclear = (is_tied | (abs(first_loadings) < _ROUNDING)) & (variances > _ROUNDING)
    if unclear.any():
        at = int(unclear.argmax())
        cause = "the next has the same variance" if is_tied[at] else "its first loading is 0"
        raise RDiscrimError(f"only rounding decides R's direction of {names[at]}, since {cause}.")


def princomp(x: Values, cor: bool = False) -> Princomp:
    """R's `princomp`, in which each component's first loading is positive."""
    rows = numbers(as_table(x))
    n, p = rows.shape
    if n < p:
        raise RDiscrimError(f"princomp needs as many rows as columns, and has {n} for {p}.")
    center, scale = rows.mean(), rows.std(ddof=0) if cor else pd.Series(1.0, rows.columns)
    found = prcomp(rows, retx=False, scale_=cor)
    names, axes = [f"Comp.{j + 1}" for j in range(p)], found.rotation.to_numpy()
    _require_clear_axes(np.asarray(found.sdev), axes[0], names)
    loadings = pd.DataFrame(axes * np.where(axes[0] < 0, -1, 1), rows.columns, names)
    sdev = pd.Series(found.sdev * (1 if cor else np.sqrt((n - 1) / n)), names)
    return Princomp(sdev, loadings, center, scale, n, ((rows - center) / scale) @ loadings)


def screeplot(
    fit: Princomp | PrincipalComponents,
    type: str = "barplot",
    npcs: int = _MOST_IN_A_SCREE,
    **options: Any,
) -> None:
    """R's `screeplot`: the first components' variances, as a "barplot" or as "lines"."""
    variances = (fit.sdev**2)[: int(npcs)]
    if type == "barplot":
        barplot(variances, ylabel="Variances", **options)
        return
    places = np.arange(1, len(variances) + 1)
    ax = new_plot(places, variances, ylabel="Variances", bty="n", **options)
    ax.plot(places, np.asarray(variances), color="black")
    points(places, variances)
    axis(1, places, variances.index if isinstance(variances, pd.Series) else None)


def cmdscale(distances: Values, k: int = 2) -> pd.DataFrame:
    """R's `cmdscale`: points in `k` dimensions for a square table of distances."""
    table = as_table(distances)
    products = as_floats(table) ** 2
    if not 1 <= k < len(table) == table.shape[1]:
        raise RDiscrimError(f"cmdscale needs a square table of distances, of more than {k} rows.")
    for axis_ in (1, 0):  # summed in R's order, since the signs depend on the last bits
        products = products - products.cumsum(axis_).take([-1], axis_) / len(table)
    found = eigen(-products / 2, symmetric=True)
    values = as_floats(found["values"])[: int(k)]
    if values[-1] <= 1e-12 * values[0]:
        raise RDiscrimError(f"these distances have fewer than {k} dimensions.")
    places = as_floats(found["vectors"])[:, : int(k)] * np.sqrt(values)
    return pd.DataFrame(places, names_of_rows(table.index))


def cancor(x: Values, y: Values) -> dict[str, Values]:
    """R's `cancor`: the canonical correlations `cor`, and each side's coefficients and centre."""
    sides = {"x": numbers(as_table(x)), "y": numbers(as_table(y))}
    cells = [as_floats(each) for each in sides.values()]
    if len(cells[0]) != len(cells[1]) or not np.isfinite(np.hstack(cells)).all():
        raise RDiscrimError("cancor needs two tables of as many rows, without missing values.")
    (x_basis, x_root), (y_basis, y_root) = (np.linalg.qr(c - c.mean(axis=0)) for c in cells)
    if any(len(independent_columns(r, QR_TOLERANCE)) < r.shape[1] for r in (x_root, y_root)):
        raise RDiscrimError("a column is constant, or follows from the others of its table.")
    left, correlations, right = np.linalg.svd(x_basis.T @ y_basis)
    if (np.diff([*correlations, 0]) > -1e-10).any():
        raise RDiscrimError("canonical correlations are 0 or equal, so their axes are arbitrary.")
    weights = np.linalg.solve(x_root, left), np.linalg.solve(y_root, right.T)
    found: dict[str, Values] = {"cor": correlations}
    for (name, table), each in zip(sides.items(), weights, strict=True):
        found[f"{name}coef"] = pd.DataFrame(each, table.columns)
    return found | {f"{name}center": table.mean() for name, table in sides.items()}
