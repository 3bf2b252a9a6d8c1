"""The columns that a stepwise selection chooses among, and how to write them in a formula."""

from __future__ import annotations

from rdiscrim.core.names import column_titles
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.formula.syntax import quote_name
from rdiscrim.inputs.training import Training


def selectable_terms(training: Training, function: str) -> tuple[str, list[str], list[str]]:
    """The response, and each column's name and spelling in a formula."""
    names = column_titles(training.x.names, training.x.p)
    if training.design is None:
        return "grouping", names, list(map(quote_name, names))
    codings = training.design.codings.items()
    if wide := [
        text for text, coding in codings if coding.kind != "numeric" or len(coding.levels) > 1
    ]:
        raise RDiscrimError(
            f"{function} selects single numeric columns, unlike {listing(wide)}. Leave those out."
        )
    return training.design.terms.variables[0].text, names, names
