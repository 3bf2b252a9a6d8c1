"""The formula functions that make factors, or take them apart."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.formula import values
from rdiscrim.formula.arguments import Call
from rdiscrim.formula.values import Numbers, Value, to_factor, vector
from rdiscrim.inputs.cells import refuse_bad_cells
from rdiscrim.inputs.labels import Factor
from rdiscrim.rformat import label

MOST_LEVELS = 2000
_MOST_LABEL_DIGITS = 12  # R's cut gives up telling breaks apart at this many


def factor(call: Call) -> Value:
    """`factor`, `as.factor` and `ordered`. Asking for a factor accepts a file's bad cells."""
    made = to_factor(call["x"], call.where)
    if call.node.value == "as.factor" and made.keep == "all":
        return made
    levels = [str(level) if isinstance(level, str) else level for level in made.levels]
    ordered = bool(call.option("ordered", made.ordered or call.node.value == "ordered"))
    made = Factor(made.codes, levels, ordered, "found", sorted_by_default=made.sorted_by_default)
    if "levels" in call.arguments:
        made = replace(made.recode(_distinct(call, "levels")), keep="all", sorted_by_default=False)
    if "labels" in call.arguments:
        if "levels" not in call.arguments:
            made = made.recode(call.learnt["levels"])
        made = _relabelled(call, made.codes, len(made.levels), ordered)
    return made


def _distinct(call: Call, name: str) -> list[Any]:
    given = values.cells(call[name], call.where).tolist()
    if None in given or len(set(given)) < len(given):
        raise RDiscrimError(f"'{name}' has NA or is duplicated in {call.where}.")
    return list(given)


def _relabelled(call: Call, codes: Array, count: int, ordered: bool) -> Factor:
    """Codes under the call's `labels`, of which repeated ones merge."""
    labels = values.cells(call["labels"], call.where).tolist()
    if len(labels) != count or None in labels:
        raise RDiscrimError(f"invalid 'labels' in {call.where}: {len(labels)} for {count} levels.")
    return Factor(codes, labels, ordered).recode(list(dict.fromkeys(labels)))


def _codes_under(call: Call, given: Factor, levels: Sequence[Any]) -> Array:
    """Codes under the levels that fitting learnt, which must cover the values."""
    return values.under_known_levels(given, levels, call.where).codes


def as_numeric(call: Call) -> Value:
    """Numbers stay, text is read, and a factor gives its codes under the training levels."""
    x = call["x"]
    if isinstance(x, Numbers):
        return Numbers(vector(x, call.where))
    values.refuse_dates(x, call.where)
    if call.learnt["levels"]:
        codes = _codes_under(call, x, call.learnt["levels"])
        return Numbers(np.where(codes < 0, np.nan, codes + 1.0))
    refuse_bad_cells(x.levels)
    read = pd.to_numeric(pd.Series(x.levels, dtype=object), errors="coerce").to_numpy(float)
    if np.isnan(read[x.counts() > 0]).any():
        warn(f"NAs introduced by coercion in {call.where}; those rows count as missing.")
    return Numbers(np.append(read, np.nan)[x.codes])


def interval_labels(breaks: Array, digits: int, right: bool, closed_ends: bool) -> list[str]:
    for needed in range(digits, max(digits, _MOST_LABEL_DIGITS) + 1):
        ends = [f"{end + 0.0:.{needed}g}" for end in breaks]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{i}" for i in range(1, len(breaks))]
    infinity = " Inf" if "-inf" in ends else "Inf"  # R pads it to the width of the other
    ends = [{"inf": infinity, "-inf": "-Inf"}.get(end, end) for end in ends]
    labels = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in itertools.pairwise(ends)]
    if closed_ends and right:
        labels[0] = "[" + labels[0][1:]
    elif closed_ends:
        labels[-1] = labels[-1][:-1] + "]"
    return labels


def cut(call: Call) -> Value:
    x, breaks = vector(call["x"], call.where), np.array(call.learnt["breaks"])
    right, closed_ends = (
        bool(call.option("right", True)),
        bool(call.option("include.lowest", False)),
    )
    codes = np.searchsorted(breaks, x, "left" if right else "right") - 1
    count, ordered = len(breaks) - 1, bool(call.option("ordered_result", False))
    if closed_ends:
        codes[x == breaks[0]], codes[x == breaks[-1]] = 0, count - 1
    codes[codes == count] = -1  # above the last break, or NA
    labels = call.arguments.get("labels")
    if isinstance(labels, Numbers) and labels.kind == "logical" and not call.option("labels", True):
        return Numbers(np.where(codes < 0, np.nan, codes + 1.0), "integer")
    if labels is not None:
        return _relabelled(call, codes, count, ordered)
    digits = min(max(int(call.option("dig.lab", 3)), 1), 22)
    return Factor(codes, interval_labels(breaks, digits, right, closed_ends), ordered)


def crossed(call: Call) -> dict[str, Factor]:
    """The factors that a call to `interaction` crosses, by their position among its arguments."""
    given = {name: value for name, value in call.arguments.items() if name.isdecimal()}
    values.common_length(list(given.values()), call.where)
    return {name: to_factor(value, call.where) for name, value in given.items()}


def interaction(call: Call) -> Value:
    """Every combination of the training levels, with the first factor's varying fastest."""
    factors = crossed(call)
    levels = [call.learnt[name] for name in factors]
    if math.prod(map(len, levels)) > MOST_LEVELS:
        raise RDiscrimError(f"{call.where} has more than {MOST_LEVELS} levels, which is the limit.")
    sep = label(values.cells(call["sep"], call.where)[0]) if "sep" in call.arguments else "."
    labels = [sep.join(map(label, each[::-1])) for each in itertools.product(*levels[::-1])]
    if len(set(labels)) < len(labels):
        raise RDiscrimError(f"two combinations in {call.where} get one label. Give another sep.")
    codes, known, stride = np.zeros(1, dtype=np.intp), np.ones(1, dtype=bool), 1
    for each, own in zip(factors.values(), levels, strict=True):
        found = _codes_under(call, each, own).astype(np.intp)
        codes, known, stride = codes + stride * found, known & (found >= 0), stride * len(own)
    keep: Any = "found" if call.option("drop", False) else "all"
    return Factor(np.where(known, codes, -1), labels, keep=keep)
