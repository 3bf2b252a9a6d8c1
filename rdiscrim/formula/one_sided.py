"""A formula without a response, as `prcomp` and `model.matrix` take it."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.design import Design
from rdiscrim.formula.model_frame import formula_training, scope_of
from rdiscrim.inputs.frames import as_table
from rdiscrim.inputs.matrix import Matrix


def with_response(formula: str, data: Any) -> tuple[str, Any]:
    """The formula and data, with a constant column that stands in for the response."""
    frame, response = scope_of(data).frame, "Y"
    while response in frame or response in formula:
        response += "_"
    table = as_table(data, "data").assign(**{response: np.zeros(frame.n, np.int8)})
    return f"{response} {formula}", table


def numeric_variables(
    formula: str, data: Any, subset: Any, na_action: Any
) -> tuple[Matrix, Design]:
    """The model matrix and its design."""
    if not formula.lstrip().startswith("~"):
        raise RDiscrimError("response not allowed in formula. Write it as '~ a + b'.")
    training = formula_training(*with_response(formula, data), subset, na_action)
    assert training.design is not None
    if others := [text for text, each in training.design.codings.items() if each.kind != "numeric"]:
        raise RDiscrimError(
            f"this applies only to numerical variables, and not to {listing(others)}. Leave them "
            f"out, as in '~ . - {others[0]}'."
        )
    return training.x, training.design
