"""pROC's `roc.test` and `multiclass.roc`."""

from __future__ import annotations

import itertools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, data_name
from rdiscrim.diagnostics.classical.t_test import t_p_value
from rdiscrim.diagnostics.roc import Roc, curve_of
from rdiscrim.diagnostics.roc_area import area_variance
from rdiscrim.diagnostics.roc_samples import from_vectors
from rdiscrim.errors import RDiscrimError, choose, listing, warn
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import as_factor, find_level, level_positions
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.scalars import as_confidence, as_flag
from rdiscrim.results import Result
from rdiscrim.rformat import label, number
from rdiscrim.signatures import checked_arguments


def _are_paired(first: Roc, second: Roc) -> bool:
    """As in pROC: whether they have the same levels, and the same label in each row."""
    a, b = first._scored.labels, second._scored.labels
    return first.levels == second.levels and np.array_equal(a.codes, b.recode(a.levels).codes)


def _on_shared_rows(curve: Roc, other: Roc) -> Roc:
    if not np.isnan(other._scored.scores).any():
        return curve
    scores = np.where(np.isnan(other._scored.scores), np.nan, curve._scored.scores)
    return curve_of(replace(curve._scored, scores=scores), curve.levels, True, curve.direction, "")


@checked_arguments("roc.test")
def roc_test(
    roc1: Roc,
    roc2: Roc,
    method: str | None = None,
    *,
    alternative: str = "two.sided",
    paired: bool | None = None,
    conf_level: float = 0.95,
) -> HTest:
    """pROC's `roc.test`: DeLong's test of equal areas under two ROC curves.

    Parameters
    ----------
    roc1, roc2 : curves from `roc`.
    method : only "delong". Curves of different directions need it, since pROC would bootstrap.
    alternative : "two.sided"; or "less" or "greater", of the first area.
    paired : whether they score the same rows. By default they do if their labels are the same, row
        by row. Paired curves are compared on the rows that both have scores for.
    conf_level : the level of the interval for the difference, which a paired test has.

    Returns
    -------
    A result with `statistic`, `p_value`, `estimate` and `conf_int`.

    >>> flowers = rd.datasets.iris()[50:]
    >>> curves = [rd.roc(f"Species ~ Sepal.{side}", flowers) for side in ("Length", "Width")]
    >>> round(rd.roc_test(*curves).p_value, 3)
    0.011
    """
    if not (isinstance(roc1, Roc) and isinstance(roc2, Roc)):
        raise RDiscrimError("roc_test compares two curves. Make each with roc.")
    choose("method", method or "delong", ("delong",))
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    level = as_confidence(conf_level)
    name, alike = (
        f"{data_name(roc1, 'roc1')} and {data_name(roc2, 'roc2')}",
        _are_paired(roc1, roc2),
    )
    paired = alike if paired is None else as_flag(paired, "paired")
    if paired and not alike:
        raise RDiscrimError("the curves are not paired: their levels or their rows' labels differ.")
    if roc1.direction != roc2.direction:
        if method is None:
            raise RDiscrimError(
                "the curves have different directions, for which pROC takes a bootstrap test. "
                'Name each one\'s direction, or ask for method="delong".'
            )
        warn("the curves have different directions. Name each one's, unless that is meant.")
    df, interval = np.inf, None
    if paired:
        refuse_reordered_rows({"roc1": roc1._scored.index, "roc2": roc2._scored.index})
        roc1, roc2 = _on_shared_rows(roc1, roc2), _on_shared_rows(roc2, roc1)
        variances = [area_variance(list(map(np.subtract, roc1._placements(), roc2._placements())))]
    else:
        variances = [area_variance(curve._placements()) for curve in (roc1, roc2)]
    difference, error = roc1.auc - roc2.auc, float(np.sqrt(sum(variances)))
    if not error:
        raise RDiscrimError("the difference has no variance: the curves are the same, or perfect.")
    if paired:
        interval = difference + error * ndtri([(1 - level) / 2, (1 + level) / 2])
    else:
        sizes = np.array([len(curve.controls) + len(curve.cases) for curve in (roc1, roc2)])
        df = error**4 / float(np.square(variances) @ (1 / (sizes - 1)))
    return HTest(
        f"DeLong's test for two {'correlated ' * paired}ROC curves",
        "Z" if paired else "D",
        difference / error,
        None if paired else df,
        t_p_value(difference / error, df, alternative),
        data_name=name,
        conf_int=interval,
        conf_level=level,
        estimate=pd.Series({"AUC of roc1": roc1.auc, "AUC of roc2": roc2.auc}),
        null_value=pd.Series({"difference in AUC": 0.0}),
        alternative=alternative,
    )


@dataclass(frozen=True, eq=False, repr=False)
class MulticlassRoc(Result):
    """`auc` is the mean of the `areas`, of which each pair of `levels` has one."""

    auc: float
    areas: pd.Series[float]
    levels: list[Any]

    def _in_r(self) -> dict[str, Any]:
        return {"auc": self.auc}

    def _blocks(self) -> dict[str, Any]:
        mean = f"Multi-class area under the curve: {number(self.auc, 4)}"
        return {"Areas by pair of levels": self.areas, "": mean}


def _own_columns(posterior: Any, levels: list[Any]) -> list[Any]:
    """Each level's column."""
    columns = level_positions(getattr(posterior, "columns", ()))
    if absent := [level for level in levels if find_level(columns, level) < 0]:
        raise RDiscrimError(f"'predictor' has no column named for {listing(absent)}.")
    return [posterior.iloc[:, find_level(columns, level)] for level in levels]


@checked_arguments("multiclass.roc")
def multiclass_roc(
    response: VectorLike, predictor: TableLike, *, direction: str | None = None, quiet: bool = False
) -> MulticlassRoc:
    """pROC's `multiclass.roc`: Hand and Till's mean area over the pairs of classes.

    Parameters
    ----------
    response : the true labels.
    predictor : the posteriors, as a frame with a column named for each class; or one score.
    direction : for one score, as for `roc`. The default, "auto", flatters a useless score.
    quiet : has no effect.

    Returns
    -------
    A result with `auc`, and each pair's in `areas`.

    >>> iris = rd.datasets.iris()
    >>> posterior = rd.lda("Species ~ Sepal.Width", iris).predict().posterior
    >>> round(rd.multiclass_roc(iris.Species, posterior).auc, 4)
    0.7709
    """
    as_flag(quiet, "quiet")
    levels, predictor = as_factor(response, "response").used(), native(predictor)
    if len(levels) < 2:
        raise RDiscrimError(
            f"'response' must have two levels, and has {listing(levels) or 'none'}."
        )
    if np.ndim(predictor) == 2 and np.shape(predictor)[1] > 1:
        if direction is not None:
            raise RDiscrimError("posteriors take no direction: a class's own is to be the larger.")
        scores = [from_vectors(response, column) for column in _own_columns(predictor, levels)]

        def area(i: int, j: int) -> float:
            ways = (
                curve_of(scores[b], [levels[a], levels[b]], True, "<", "")
                for a, b in ((i, j), (j, i))
            )
            return sum(way.auc for way in ways) / 2
    else:
        scored = from_vectors(response, predictor)
        way = choose("direction", direction or "auto", ("auto", "<", ">"))
        if way != "auto" and scored.labels.sorted_by_default:
            refuse_open_order(levels, "which classes are to score lower", GIVE_LEVELS)

        def area(i: int, j: int) -> float:
            return curve_of(scored, [levels[i], levels[j]], True, way, "").auc

    pairs = itertools.combinations(range(len(levels)), 2)
    areas = pd.Series({f"{label(levels[i])}/{label(levels[j])}": area(i, j) for i, j in pairs})
    return MulticlassRoc(float(areas.mean()), areas, levels)
