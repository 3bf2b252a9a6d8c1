"""Figures by which a classifier or its predictors are judged."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.factors import levels
from rdiscrim.base.values import Values, Vector, as_floats, as_vector, kind_of
from rdiscrim.errors import RDiscrimError, choose, listing


def _share_found(data: Values, reference: Values, level: str | None, usual: int) -> float:
    guess, truth = (as_vector(each).reset_index(drop=True) for each in (data, reference))
    if {kind_of(guess), kind_of(truth)} != {"factor"} or len(guess) != len(truth):
        raise RDiscrimError("data and reference must be factors of one length.")
    if len(classes := {*levels(guess), *levels(truth)}) != 2:
        raise RDiscrimError(f"two classes are needed, and there are {listing(sorted(classes))}.")
    level = levels(truth).get(usual) if level is None else level
    return float((guess[(truth == level) & guess.notna()] == level).mean())


def sensitivity(data: Values, reference: Values, positive: str | None = None) -> float:
    """caret's: the share of the `positive` rows, by default the first level's, that are found."""
    return _share_found(data, reference, positive, 0)


def specificity(data: Values, reference: Values, negative: str | None = None) -> float:
    """The same for the `negative` rows, by default the second level's."""
    return _share_found(data, reference, negative, 1)


def p_adjust(p: Values, method: str = "holm") -> Vector:
    """R's `p.adjust` by "holm", "bonferroni", "hochberg", or "BH", which is also "fdr"."""
    method = choose("method", method, ("holm", "bonferroni", "hochberg", "BH", "fdr"))
    given = as_vector(p)
    found = as_floats(given).copy()
    n = int((~np.isnan(found)).sum())
    rising, ranks = np.argsort(found)[:n], np.arange(1, n + 1)
    factors = {"bonferroni": n, "holm": n + 1 - ranks, "hochberg": n + 1 - ranks}
    scaled = factors.get(method, n / ranks) * found[rising]
    if method in ("holm", "bonferroni"):
        scaled = np.maximum.accumulate(scaled)
    else:
        scaled = np.minimum.accumulate(scaled[::-1])[::-1]
    found[rising] = np.minimum(scaled, 1) if n > 1 else scaled
    return pd.Series(found, given.index)
