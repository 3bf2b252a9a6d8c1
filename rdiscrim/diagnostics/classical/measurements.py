"""One variable's values: as a vector, or by group."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.model_frame import formula_training
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.labels import Factor


def measured(x: Any, what: str) -> Array:
    """The numbers, with NaN for NA."""
    values = as_numbers(as_vector(x, what), what).astype(float)
    if not np.nanmax(np.abs(values), initial=0) < 1e150:
        raise RDiscrimError(f"'{what}' has a value that is infinite, or too large to square.")
    return values


def known(values: Array) -> Array:
    return np.asarray(values[~np.isnan(values)])


def by_group(values: Array, groups: Factor) -> dict[Any, Array]:
    """The known values of each group that has any."""
    parts = (known(values[groups.codes == code]) for code in range(len(groups.levels)))
    return {level: part for level, part in zip(groups.levels, parts, strict=True) if len(part)}


def from_formula(formula: str, data: Any, subset: Any) -> tuple[Array, Factor, str]:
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
