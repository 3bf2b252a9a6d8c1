"""Applying a model to a file, chunk by chunk, and writing CSV that is safe to open in Excel."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import IO

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.layout import make_name, make_unique
from rdiscrim.files.table import Table
from rdiscrim.formula.syntax import quote_name
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.rformat import label

_CHUNK_CELLS = 250_000
# A cell that starts like a formula, unless it is a signed number. NUL joins cells for one search.
_FORMULA = re.compile(r"\0\s*(?:[=@]|[-+](?![0-9.,]*(?:[eE][-+]?[0-9]+)?%?\0))")


def find_column(name: str, names: Sequence[str]) -> int | None:
    """Where `name` is: as written, or the one column that differs only in case or punctuation."""
    if name in names:
        return names.index(name)

    def folded(text: str) -> str:
        return make_name(unicodedata.normalize("NFKC", text)).casefold()

    found = [j for j, other in enumerate(names) if folded(other) == folded(name)]
    return found[0] if len(found) == 1 else None


def _model_columns(model: Model, table: Table) -> tuple[list[str] | None, dict[int, str | None]]:
    """The model's names for the columns that it needs, and their positions with their types."""
    wanted = model.design.inputs if model.design else model.columns
    if wanted is None:
        return None, dict.fromkeys(range(table.layout.row_names, len(table.names)), "number")
    kinds: dict[int, str | None] = {}
    for name in wanted:
        if (j := find_column(name, table.names)) is None or j in kinds:
            raise RDiscrimError(
                f"{table.name} has no column '{name}', which the model needs"
                + (
                    suggestion(name, set(table.names) - set(wanted))
                    or f"; it has {listing(table.names)}."
                )
            )
        coding = model.design and model.design.codings.get(quote_name(name))
        if not model.design or (coding and coding.kind == "numeric"):
            kinds[j] = "number"
        else:
            kinds[j] = (
                "text"
                if coding and any(isinstance(level, str) for level in coding.levels)
                else None
            )
    return list(wanted), kinds


def _as_text(cells: Sequence[str]) -> Iterable[str]:
    """The cells, with an apostrophe before any that a spreadsheet would run as a formula."""
    if not _FORMULA.search("\0".join(["", *cells, ""])):
        return cells
    return ("'" + cell if _FORMULA.search(f"\0{cell}\0") else cell for cell in cells)


def classify_file(
    fit: Fit, table: Table, out: IO[bytes], bom: bool, method: str = "plug-in"
) -> tuple[int, int]:
    """Write the table with its classes and posteriors; return how many rows there were, and had NA.

    A file with semicolons or decimal commas is answered in kind, as its Excel expects.
    """
    model = model_of(fit)
    names, kinds = _model_columns(model, table)
    labels = np.array([*map(label, fit.lev), ""], dtype=object)
    added = ["class", *(f"posterior.{label(group)}" for group in model.classes.groups)]
    titles = table.layout.titles + make_unique(table.layout.titles + added)[len(table.names) :]
    step = max(1, _CHUNK_CELLS // len(titles))
    rows = unclassified = 0
    sep = None
    while (chunk := table.chunk(step)).lines or sep is None:
        frame = table.frame(chunk, kinds).set_axis(names or range(len(kinds)), axis=1)
        frame.index = pd.Index(chunk.lines, name="line")
        prediction = fit.predict(frame, method=method)
        codes = prediction.class_.array.codes
        text = io.StringIO()
        first, sep = (
            sep is None,
            sep or (";" if table.notation.mark == "," or table.sep == ";" else ","),
        )
        writer = csv.writer(text, delimiter=sep)
        if first:
            text.write("\ufeff" if bom else "")
            writer.writerow(_as_text(titles))
        posteriors = [
            _numerals(column, table.notation.mark) for column in prediction.posterior.to_numpy().T
        ]
        writer.writerows(
            zip(*map(_as_text, [*chunk.columns, labels[codes].tolist()]), *posteriors, strict=True)
        )
        out.write(text.getvalue().encode())
        rows, unclassified = rows + len(codes), unclassified + int((codes < 0).sum())
    return rows, unclassified


def _numerals(values: np.ndarray, mark: str) -> list[str]:
    """Shortest exact digits. Excel reads a number below 1e-307 as text, so those become 0."""
    joined = "\n".join(map(repr, np.where(values < 1e-307, 0.0, values).tolist()))
    return joined.replace("nan", "").replace(".", mark).split("\n")[: len(values)]
