"""Fitting on Dask: moments for each partition, merged in a fixed tree, then the usual solver."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import dask
import numpy as np
import pandas as pd
from xxhash import xxh3_64_intdigest

from rdiscrim.core.estimators import ROBUST, Settings
from rdiscrim.core.moments import Moments
from rdiscrim.distributed.mapping import empty_like, is_array, whole_rows
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.formula.learning import merge_levels
from rdiscrim.formula.scope import Scope, not_found
from rdiscrim.formula.syntax import parse
from rdiscrim.formula.training import ModelFrame
from rdiscrim.inputs.frames import Frame, is_dask
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.pairing import has_labels, reordered_rows
from rdiscrim.inputs.selection import omits_missing
from rdiscrim.models.fits import Fit
from rdiscrim.models.fitting import Problem, training_moments
from rdiscrim.models.training import Training, designed_rows, matrix_rows

T = TypeVar("T")

_LABELS = "(grouping)"


class _Tally(NamedTuple):
    moments: Moments
    dropped: int


def _tally(rows: Callable[..., Training], *partition: Any) -> _Tally:
    training = rows(*partition)
    return _Tally(training_moments(training), training.dropped)


def _merge(first: _Tally, later: _Tally) -> _Tally:
    return _Tally(first.moments.merge(later.moments), first.dropped + later.dropped)


def _total(rows: Callable[..., Training], *partitions: list[Any]) -> _Tally:
    """Neighbours merge pairwise, so the result does not depend on which worker finishes first."""
    tally = dask.delayed(functools.partial(_tally, rows), pure=False)
    level = [tally(*each) for each in zip(*partitions, strict=True)]
    while len(level) > 1:
        merged = [
            dask.delayed(_merge)(*pair) for pair in zip(level[::2], level[1::2], strict=False)
        ]
        level = merged + level[2 * len(merged) :]
    return _Tally(*level[0].compute())


def _each(work: Callable[[Any], T], partitions: list[Any]) -> list[T]:
    task = dask.delayed(work, pure=False)
    return list(dask.compute(*(task(partition) for partition in partitions)))


def _partitions(collection: Any) -> list[Any]:
    return (
        list(whole_rows(collection).to_delayed().ravel())
        if is_array(collection)
        else collection.to_delayed()
    )


def _by_formula(given: dict[str, Any]) -> tuple[_Tally, list[Any], Design]:
    data, subset = given["data"], given.get("subset")
    frame = Frame(empty_like(data))
    model = ModelFrame(
        given["formula"], tuple(frame.names), subset, omits_missing(given.get("na_action"), True)
    )
    nodes = [*model.terms.variables, *([parse(subset)] if subset else [])]
    used = {part.value for node in nodes for part in node.walk() if part.kind == "name"}
    for part in (part for node in nodes for part in node.walk() if "%in%" in part.tags):
        if any(inner.kind == "name" for inner in part.parts[-1].walk()):
            raise RDiscrimError(f"{part.text} cannot run on Dask. List the values with c(...).")
    for name in used - {*frame.names, "T", "F", "pi"}:
        raise not_found(name, frame)
    partitions = _partitions(data[[column for column in data.columns if str(column) in used]])
    learnt: dict[str, Any] = {}

    def parts(work: Callable[[Scope], T]) -> list[T]:
        return _each(lambda partition: work(Scope(Frame(partition), learnt)), partitions)

    design, response = model.learn(parts, learnt)

    def rows(partition: Any) -> Training:
        return designed_rows(model, design, response, Scope(Frame(partition), learnt))

    return _total(rows, partitions), list(response.levels), design


def _digests(index: Any) -> tuple[int, int]:
    """Two hashes of some index labels. Only the first depends on their order."""
    labels = np.asarray(index, dtype=float if index.dtype.kind in "iuf" else object)
    hashes = pd.util.hash_array(labels)
    return xxh3_64_intdigest(hashes.data), int(hashes.sum())


def _refuse_reordered_rows(index: Any, pieces: list[pd.Index[Any]]) -> None:
    """The check that data in memory get, without bringing the index to the client."""
    theirs, ours = _each(_digests, index.to_delayed()), list(map(_digests, pieces))
    totals = {sum(total for _, total in side) % 2**64 for side in (theirs, ours)}
    if theirs != ours and len(totals) == 1:
        raise reordered_rows("x", "the grouping")


def _paired_partitions(x: Any, grouping: Any) -> tuple[list[Any], list[Any]]:
    """The partitions of x, and the labels cut in the same places."""
    if is_dask(grouping) and not is_array(x) and not is_array(grouping):
        # Apart, the two could be partitioned or even shuffled differently.
        joined = _partitions(
            x.assign(**{_LABELS: grouping if grouping.ndim == 1 else grouping.iloc[:, 0]})
        )
        return [part.iloc[:, :-1] for part in joined], [part[_LABELS] for part in joined]
    parts = _partitions(x)
    sizes = x.chunks[0] if is_array(x) and not np.isnan(x.shape[0]) else _each(len, parts)
    if not is_dask(grouping):
        grouping = as_factor(grouping)
    elif not is_array(grouping) or np.isnan(grouping.shape[0]):
        if _each(len, labels := _partitions(grouping)) == list(sizes):
            return parts, labels
        raise RDiscrimError(
            "x and grouping are partitioned differently. Take both from one Dask frame."
        )
    if len(grouping) != sum(sizes):
        raise RDiscrimError(
            f"nrow(x) and length(grouping) are different: {sum(sizes)} and {len(grouping)}."
        )
    if is_dask(grouping):
        return parts, _partitions(grouping.rechunk({0: tuple(sizes)}))
    edges = list(itertools.pairwise([0, *itertools.accumulate(sizes)]))
    if has_labels(grouping.index) and not is_array(x):
        _refuse_reordered_rows(x.index, [grouping.index[start:end] for start, end in edges])
    return parts, [dask.delayed(grouping.take(np.arange(*span)), traverse=False) for span in edges]


def _levels(labels: Any) -> tuple[list[Any], bool]:
    """A partition's levels, and whether they were declared by a categorical."""
    factor = as_factor(labels)
    return factor.levels, factor.keep == "all"


def _by_matrix(given: dict[str, Any]) -> tuple[_Tally, list[Any]]:
    if given.get("grouping") is None:
        raise RDiscrimError(
            "argument 'grouping' is missing: give one label per row, or use a formula."
        )
    parts, labels = _paired_partitions(given["x"], given["grouping"])
    found = _each(_levels, labels)
    levels, na_action = merge_levels([(each, each) for each, _ in found]), given.get("na_action")

    def rows(x: Any, y: Any) -> Training:
        return matrix_rows(x, replace(as_factor(y).recode(levels), keep="all"), None, na_action)

    moments, dropped = _total(rows, parts, labels)
    if moments.n == 0:
        raise RDiscrimError("no rows to fit: the partitions are empty, or all their rows have NA.")
    kept = np.flatnonzero(moments.counts | found[0][1])
    return _Tally(moments.take(kept), dropped), [levels[k] for k in kept]


def fit_distributed(kind: str, given: dict[str, Any], settings: Settings, call: str) -> Fit:
    remedy = "Call .compute() on the data if they fit in memory"
    if settings.method in ROBUST:
        raise RDiscrimError(
            f"method '{settings.method}' cannot run on Dask. {remedy}, or use 'moment' or 'mle'."
        )
    if given.get("CV"):
        raise RDiscrimError(f"CV=True cannot run on Dask. {remedy}, or hold rows out.")
    if "subset" in given and not (isinstance(given["subset"], str) and "formula" in given):
        raise RDiscrimError(
            "on Dask, subset must be an R condition as text, with a formula. Or filter the data "
            "first."
        )
    design = None
    if "formula" in given:
        (moments, dropped), levels, design = _by_formula(given)
    else:
        if (x := given["x"]).ndim == 1:
            given = {**given, "x": x[:, None] if is_array(x) else x.to_frame()}
        (moments, dropped), levels = _by_matrix(given)
    columns = design.names if design else as_matrix(empty_like(given["x"]), "x").keys
    return Problem(
        kind, settings, given.get("prior"), call, levels, False, columns, design, dropped
    ).solve(moments)
