"""One variable's values: as a vector, in pairs, or by group."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.diagnostics.classical.htest import data_name
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.model_frame import formula_training
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector, native
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows
from rdiscrim.rformat import label


def measured(x: Any, what: str) -> Array:
    """The numbers, with NaN for NA. They may be the user's own array: never write to it."""
    values = as_numbers(as_vector(x, what), what).astype(float, copy=False)
    if max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0)) >= 1e150:
        raise RDiscrimError(f"'{what}' has a value that is infinite, or too large to square.")
    return values


def known(values: Array) -> Array:
    missing = np.isnan(values)
    return values[~missing] if missing.any() else values


def _by_group(values: Array, groups: Factor) -> dict[Any, Array]:
    """The known values of each group that has any."""
    parts = (known(values.compress(groups.codes == code)) for code in range(len(groups.levels)))
    return {level: part for level, part in zip(groups.levels, parts, strict=True) if len(part)}


def _from_formula(formula: str, data: Any, subset: Any) -> tuple[Array, Factor, str]:
    """The complete rows' values and groups for `value ~ group`, and R's name for them."""
    left, right = parse_formula(formula)
    if right.kind not in ("name", "call") or right.text == ".":
        raise RDiscrimError(
            f"the formula should be of the form value ~ group, and '{right.text:.80}' is not one "
            "grouping. For the combinations of several, write interaction(a, b)."
        )
    training = formula_training(f"{right.text} ~ I({left.text})", data, subset, None)
    assert training.design is not None
    if training.x.p > 1 or any(c.kind != "numeric" for c in training.design.codings.values()):
        raise RDiscrimError(
            f"'{left.text:.80}' must be one column of numbers, as in value ~ group."
        )
    values = measured(read(training.x.rows), left.text)
    return values, training.y, f"{left.text} by {right.text}"


def pairs(x: Any, y: Any) -> tuple[Array, Array]:
    """The pairs in which both values are known."""
    first, second = measured(x, "x"), measured(y, "y")
    if len(first) != len(second):
        raise RDiscrimError(f"pairs need equal lengths, not {len(first)} and {len(second)}.")
    refuse_reordered_rows({"x": index_of(x), "y": index_of(y)})
    both = ~(np.isnan(first) | np.isnan(second))
    return (first, second) if both.all() else (first[both], second[both])


class Samples(NamedTuple):
    """One or two samples, R's name for the data, and the groups if a formula made them."""

    values: list[Array]
    name: str
    groups: tuple[str, ...] = ()


def _two_groups(formula: str, data: Any, subset: Any) -> Samples:
    values, groups, name = _from_formula(formula, data, subset)
    samples = _by_group(values, groups)
    if len(samples) != 2:
        raise RDiscrimError(
            f"grouping factor must have exactly 2 levels, and has {listing(samples)}. Select the "
            "rows of two, or use aov, kruskal_test or bartlett_test."
        )
    if groups.sorted_by_default:
        refuse_open_order(list(samples), "the sign of the difference", GIVE_LEVELS)
    return Samples(list(samples.values()), name, tuple(map(label, samples)))


def one_or_two_samples(x: Any, y: Any, paired: bool, data: Any, subset: Any) -> Samples:
    """Pairs give one sample, of their differences."""
    if isinstance(x, str) and not paired and (y is None or data is None):
        return _two_groups(x, y if data is None else data, subset)
    if isinstance(x, str) or data is not None or subset is not None:
        raise RDiscrimError("give either a formula with data, or x and y, which may be paired.")
    if y is None and not paired:
        return Samples([known(measured(x, "x"))], data_name(x, "x"))
    name = f"{data_name(x, 'x')} and {data_name(y, 'y')}"
    if paired:
        return Samples([np.subtract(*pairs(x, y))], name)
    return Samples([known(measured(x, "x")), known(measured(y, "y"))], name)


def _samples(x: Any, g: Any, data: Any, subset: Any) -> tuple[dict[Any, Array], str]:
    if isinstance(x, str) and (g is None or data is None):
        values, groups, name = _from_formula(x, g if data is None else data, subset)
        return _by_group(values, groups), name
    if data is not None or subset is not None:
        raise RDiscrimError("give either a formula with data, or x with g, not both.")
    if g is not None:
        values, groups = measured(x, "x"), as_factor(g, "g")
        if len(values) != len(groups):
            raise RDiscrimError(f"'x' has {len(values)} values, and 'g' has {len(groups)}.")
        refuse_reordered_rows({"x": index_of(x), "g": groups.index})
        return _by_group(values, groups), f"{data_name(x, 'x')} and {data_name(g, 'g')}"
    if not isinstance(listed := native(x), Mapping | pd.DataFrame | list | tuple):
        raise RDiscrimError("give each value's group as 'g', or a list of samples as 'x'.")
    if isinstance(listed, pd.DataFrame) and listed.columns.has_duplicates:
        raise RDiscrimError("the columns of 'x' do not all have their own name.")
    named = enumerate(listed, 1) if isinstance(listed, list | tuple) else listed.items()
    return {key: known(measured(each, f"sample {key}")) for key, each in named}, data_name(x, "x")


def several_samples(x: Any, g: Any, data: Any, subset: Any) -> tuple[dict[Any, Array], str]:
    """Each group's known values, and R's name for the data."""
    samples, name = _samples(x, g, data, subset)
    if len(samples) < 2:
        raise RDiscrimError("all observations are in the same group.")
    return samples, name
