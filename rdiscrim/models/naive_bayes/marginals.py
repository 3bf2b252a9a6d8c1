"""Each predictor's own distribution in each group: a normal, or the shares of a factor's levels."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import column_norms
from rdiscrim.core.names import column_titles
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.formula.terms import members
from rdiscrim.models.family import Axes, Sample
from rdiscrim.stats.means import refined_means


class Variable(NamedTuple):
    """A predictor's first column. A factor has `levels`, and an indicator column for each."""

    name: str
    start: int
    levels: tuple[Any, ...] = ()

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + max(len(self.levels), 1))


def variables(design: Design | None, columns: Any, p: int) -> Iterator[Variable]:
    if design is None or not design.by_level:
        yield from (Variable(name, j) for j, name in enumerate(column_titles(columns, p)))
        return
    start = 0
    for term, width in zip(design.terms.terms, design.widths, strict=True):
        node, *others = (design.terms.variables[i] for i in members(term))
        if others:
            raise RDiscrimError(
                "naiveBayes cannot handle interaction terms. To cross two factors, write "
                "interaction(a, b)."
            )
        name, coding = node.value if node.kind == "name" else node.text, design.codings[node.text]
        if coding.kind == "numeric":
            yield from (Variable(name + end, start + j) for j, end in enumerate(coding.levels))
        else:
            yield Variable(name, start, coding.levels)
        start += width


def _observed(sample: Sample) -> tuple[Array, Array, Array]:
    """By group and column: the number of values, their mean, and the length of their residuals."""
    moments = sample.moments
    if np.isfinite(moments.means).all():
        counts = np.broadcast_to(moments.counts[:, None], moments.means.shape)
        return counts, moments.means, np.array([column_norms(root) for root in moments.roots])
    assert sample.rows is not None
    x, codes = sample.rows
    groups = [read(x, np.flatnonzero(codes == k)) for k in range(len(moments.counts))]
    means = np.array([refined_means(rows, skip_missing=True) for rows in groups])
    lengths = [
        column_norms(np.nan_to_num(rows - mean)) for rows, mean in zip(groups, means, strict=True)
    ]
    return np.array([(~np.isnan(rows)).sum(axis=0) for rows in groups]), means, np.array(lengths)


def marginals(sample: Sample, laplace: float) -> tuple[Array, Array, Array]:
    """The K×p means and standard deviations, and for each column its factor's number of levels.

    A level's mean is its probability: (its count + laplace) / (the count + laplace × the levels).
    """
    counts, means, lengths = _observed(sample)
    means, levels = np.nan_to_num(means), np.zeros(means.shape[1], dtype=np.int64)
    for variable in variables(sample.design, sample.names.columns, means.shape[1]):
        known, least = counts[:, variable.start], int(laplace == 0) if variable.levels else 2
        if known.min() < least:
            raise RDiscrimError(
                f"group '{sample.names.of_group(int(known.argmin()))}' has {known.min()} known "
                f"value(s) of '{variable.name}', and needs {least}. Add rows, drop that level"
                f"{', or pass laplace=1' if variable.levels else ' or leave the predictor out'}."
            )
        if variable.levels:
            shares: Array = means[:, variable.columns]
            tallies: Array = shares * known[:, None]
            seen: Array = tallies.round() + laplace
            means[:, variable.columns] = seen / seen.sum(axis=1, keepdims=True)
            levels[variable.columns] = len(variable.levels)
    deviations = lengths / np.sqrt(np.maximum(counts - 1, 1))
    deviations[(levels > 0) | (deviations <= EPS * np.abs(means))] = 0
    return means, deviations, levels


def marginal_tables(means: Array, deviations: Array, axes: Axes) -> dict[str, pd.DataFrame]:
    """By predictor, each group's mean and deviation, or its probabilities of the levels."""
    tables = {}
    for each in variables(axes.design, axes.columns, means.shape[1]):
        own = means[:, each.columns]
        if each.levels:
            levels = pd.Index(each.levels, name=each.name)
            tables[each.name] = pd.DataFrame(own, axes.groups, levels, copy=True)
        else:
            figures = np.hstack([own, deviations[:, each.columns]])
            tables[each.name] = pd.DataFrame(figures, axes.groups)
    return tables
