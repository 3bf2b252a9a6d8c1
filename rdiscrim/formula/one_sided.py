"""A formula without a response, as `prcomp` takes it."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.design import Design
from rdiscrim.formula.model_frame import formula_training, scope_of
from rdiscrim.inputs.frames import as_table
from rdiscrim.inputs.matrix import Matrix


def numeric_variables(
    formula: str, data: Any, subset: Any, na_action: Any
) -> tuple[Matrix, Design]:
    """The model matrix and its design. A constant column stands in for the response."""
    if not formula.lstrip().startswith("~"):
        raise RDiscrimError("response not allowed in formula. Write it as '~ a + b'.")
    frame, response = scope_of(data).frame, "Y"
    while response in frame or response in formula:
        response += "_"
    table = as_table(data, "data").assign(**{response: np.zeros(frame.n, np.int8)})
    training = formula_training(f"{response} {formula}", table, subset, na_action)
    assert training.design is not None
    if others := [text for text, each in training.design.codings.items() if each.kind != "numeric"]:
        raise RDiscrimError(
            f"this applies only to numerical variables, and not to {listing(others)}. Leave them "
            f"out, as in '~ . - {others[0]}'."
        )
    return training.x, training.design
