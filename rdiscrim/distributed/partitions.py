"""The moments of a Dask collection: each partition's, merged in a fixed tree."""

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

from rdiscrim.core.moments import Moments
from rdiscrim.distributed.mapping import empty_like, is_array, whole_rows
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.formula.learning import merge_levels
from rdiscrim.formula.model_frame import ModelFrame, Reading
from rdiscrim.formula.scope import UNLESS_COLUMNS, Scope, not_found
from rdiscrim.inputs.collation import Collation, chosen_collation, collating
from rdiscrim.inputs.frames import Frame, is_dask
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.pairing import has_labels, reordered_rows
from rdiscrim.inputs.selection import omits_missing
from rdiscrim.inputs.training import Training, TrainingParts, matrix_rows, training_moments

T = TypeVar("T")

_LABELS = "(grouping)"


class _Totals(NamedTuple):
    moments: Moments
    dropped: int


def _partition_totals(rows: Callable[..., Training], *partition: Any) -> _Totals:
    training = rows(*partition)
    return _Totals(training_moments(training), training.dropped)


def _merge(first: _Totals, later: _Totals) -> _Totals:
    return _Totals(first.moments.merge(later.moments), first.dropped + later.dropped)


def _total(rows: Callable[..., Training], *partitions: list[Any]) -> _Totals:
    """Neighbours merge pairwise, so the result does not depend on which worker finishes first."""
    totals = dask.delayed(functools.partial(_partition_totals, rows), pure=False)
    level = [totals(*each) for each in zip(*partitions, strict=True)]
    while len(level) > 1:
        merged = [
            dask.delayed(_merge)(*pair) for pair in zip(level[::2], level[1::2], strict=False)
        ]
        level = merged + level[2 * len(merged) :]
    return _Totals(*level[0].compute())


def _collated(collation: Collation | None, work: Callable[[Any], T], partition: Any) -> T:
    """A worker in another process does not know the client's collation."""
    with collating(collation):
        return work(partition)


def _each(work: Callable[[Any], T], partitions: list[Any]) -> list[T]:
    task = dask.delayed(functools.partial(_collated, chosen_collation(), work), pure=False)
    return list(dask.compute(*(task(partition) for partition in partitions)))


def _training_parts(rows: Callable[..., Training], *partitions: list[Any]) -> TrainingParts:
    """Each pass builds the partitions' training rows anew, so that none is held between passes."""

    def parts(work: Callable[[Training], Any]) -> list[Any]:
        def of_partition(*partition: Any) -> list[Any]:
            training = rows(*partition)
            return [work(training)] if training.x.n else []

        task = dask.delayed(of_partition, pure=False)
        found = dask.compute(*(task(*each) for each in zip(*partitions, strict=True)))
        return list(itertools.chain(*found))

    return parts


def _partitions(collection: Any) -> list[Any]:
    return (
        list(whole_rows(collection).to_delayed().ravel())
        if is_array(collection)
        else collection.to_delayed()
    )


def _by_formula(
    given: dict[str, Any], reading: Reading
) -> tuple[_Totals, TrainingParts, Factor, Design]:
    data, subset = given["data"], given.get("subset")
    frame = Frame(empty_like(data))
    # Moments cannot hold a row with NA, so a model that would keep one needs to be told to omit it.
    omit = omits_missing(given.get("na_action"), not reading.keeps_missing)
    reading = reading._replace(keeps_missing=False)
    model = ModelFrame(
        given["formula"],
        tuple(frame.names),
        subset,
        omit,
        reading=reading,
        weights=given.get("weights"),
    )
    nodes = model.nodes
    used = {part.value for node in nodes for part in node.walk() if part.kind == "name"}
    for part in (part for node in nodes for part in node.walk() if "%in%" in part.tags):
        if any(inner.kind == "name" for inner in part.parts[-1].walk()):
            raise RDiscrimError(f"{part.text} cannot run on Dask. List the values with c(...).")
    if unknown := used - {*frame.names, *UNLESS_COLUMNS}:
        raise not_found(min(unknown), frame)
    partitions = _partitions(data[[column for column in data.columns if str(column) in used]])
    learnt: dict[str, Any] = {}

    def parts(work: Callable[[Scope], T]) -> list[T]:
        return _each(lambda partition: work(Scope(Frame(partition), learnt)), partitions)

    design, response = model.learn(parts, learnt)

    def rows(partition: Any) -> Training:
        return model.designed_rows(Scope(Frame(partition), learnt), design, response)

    no_rows = model.response(Scope(frame, learnt))
    y = replace(no_rows, levels=list(response.levels))
    return _total(rows, partitions), _training_parts(rows, partitions), y, design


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


def _levels(labels: Any) -> Factor:
    """A partition's labels, without their rows."""
    return as_factor(labels).take(np.arange(0))


def _by_matrix(given: dict[str, Any]) -> tuple[_Totals, TrainingParts, Factor]:
    if given.get("grouping") is None:
        raise RDiscrimError(
            "argument 'grouping' is missing: give one label per row, or use a formula."
        )
    parts, labels = _paired_partitions(given["x"], given["grouping"])
    found = _each(_levels, labels)
    levels = merge_levels([(each.levels, each.levels) for each in found])
    na_action = given.get("na_action")

    def rows(x: Any, y: Any) -> Training:
        return matrix_rows(x, replace(as_factor(y).recode(levels), keep="all"), None, na_action)

    moments, dropped = _total(rows, parts, labels)
    if moments.n == 0:
        raise RDiscrimError("no rows to fit: the partitions are empty, or all their rows have NA.")
    kept = np.flatnonzero(moments.counts | (found[0].keep == "all"))
    y = replace(found[0], levels=[levels[k] for k in kept])
    return _Totals(moments.take(kept), dropped), _training_parts(rows, parts, labels), y


class Partitioned(NamedTuple):
    """All that a model needs to know of training data that stay in their partitions."""

    moments: Moments
    levels: list[Any]
    keys: tuple[str, ...] | None
    design: Design | None
    dropped: int
    sorted_by_default: bool
    parts: TrainingParts


def partitioned_moments(given: dict[str, Any], reading: Reading) -> Partitioned:
    """From the arguments of a fit: `formula` and `data`, or `x` and `grouping`."""
    if "subset" in given and not (isinstance(given["subset"], str) and "formula" in given):
        raise RDiscrimError(
            "on Dask, subset must be an R condition as text, with a formula. Or filter the data "
            "first."
        )
    if not isinstance(given.get("weights", ""), str):
        raise RDiscrimError("on Dask, weights must be text: a column's name, or an R expression.")
    design = None
    if "formula" in given:
        (moments, dropped), parts, y, design = _by_formula(given, reading)
    else:
        if (x := given["x"]).ndim == 1:
            given = {**given, "x": x[:, None] if is_array(x) else x.to_frame()}
        (moments, dropped), parts, y = _by_matrix(given)
    keys = design.names if design else as_matrix(empty_like(given["x"]), "x").keys
    return Partitioned(moments, y.levels, keys, design, dropped, y.sorted_by_default, parts)
