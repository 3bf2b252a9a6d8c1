"""Applying a model to a file, chunk by chunk, and writing CSV that is safe to open in Excel."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from typing import IO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.columns import Kind, cast
from rdiscrim.files.numerals import read_number
from rdiscrim.files.records import Cells
from rdiscrim.files.syntactic_names import make_name, make_unique
from rdiscrim.files.table import Table
from rdiscrim.files.totals import Totals
from rdiscrim.formula.design import Design
from rdiscrim.formula.syntax import quote_name
from rdiscrim.inputs.pairing import column_names
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.rformat import label

_FORMULA = r"^[\s\pZ]*[-+=@]"
_SIGNED_NUMBER = r"^ *[-+][0-9.,]*([eE][-+]?[0-9]+)?%?$"
_SMALLEST = 1e-307  # Excel reads a smaller number as text


def find_column(name: str, names: Sequence[str]) -> int | None:
    """Where `name` is: as written, or the one column that differs only in case or punctuation."""
    if name in names:
        return names.index(name)

    def folded(text: str) -> str:
        return make_name(unicodedata.normalize("NFKC", text)).casefold()

    found = [j for j, other in enumerate(names) if folded(other) == folded(name)]
    return found[0] if len(found) == 1 else None


def _is_text(level: object) -> bool:
    """R's levels are all text, but its 1 is also the level of a cell that reads 1.0."""
    return isinstance(level, str) and label(read_number(level, ".")) != level


def _kind(design: Design, name: str) -> Kind:
    """What a column has to be, if the model says. A chunk's own cells may not show it."""
    code = quote_name(name)
    for variable in (code, f"factor({code})", f"as.factor({code})", f"ordered({code})"):
        if coding := design.codings.get(variable):
            if coding.kind == "numeric":
                return "number"
            return "text" if any(map(_is_text, coding.levels)) else None
    return None


def _model_columns(model: Model, table: Table) -> tuple[list[str] | None, dict[int, Kind]]:
    """The model's names for the columns that it needs, and their positions with their types."""
    wanted = model.design.inputs if model.design else column_names(model.keys)
    if wanted is None:
        return None, dict.fromkeys(table.data_columns(), "number")
    kinds: dict[int, Kind] = {}
    for name in wanted:
        if (j := find_column(name, table.names)) is None or j in kinds:
            raise RDiscrimError(
                f"{table.name} has no column '{name}', which the model needs"
                + (
                    suggestion(name, set(table.names) - set(wanted))
                    or f"; it has {listing(table.names)}."
                )
            )
        kinds[j] = _kind(model.design, name) if model.design else "number"
    return list(wanted), kinds


def _fields(cells: Cells, sep: str) -> Cells:
    """The cells as CSV, with an apostrophe before any that a spreadsheet would run as a formula."""
    if (numbers := cast(cells, pa.float64())) is not None and pc.all(pc.is_finite(numbers)).as_py():
        return cells
    found = pc.unique(cells)
    runs = pc.and_not(
        pc.match_substring_regex(found, _FORMULA), pc.match_substring_regex(found, _SIGNED_NUMBER)
    )
    safe = pc.if_else(runs, pc.binary_join_element_wise("'", found, ""), found)
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(safe, '"', '""'), '"', "")
    fields = pc.if_else(pc.match_substring_regex(safe, f'[{sep}"\\r\\n]'), quoted, safe)
    return fields.take(pc.index_in(cells, found))


def _numerals(values: Array, mark: str) -> Cells:
    """Shortest exact digits."""
    cells = pa.array(np.where(values < _SMALLEST, 0.0, values), from_pandas=True).cast(pa.string())
    return cells if mark == "." else pc.replace_substring(cells, ".", mark)


def _write(columns: list[Cells], sep: str, out: IO[bytes]) -> None:
    lines = pc.binary_join_element_wise(*columns, sep, null_handling="replace")
    if len(lines):
        out.write(
            pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\r\n")[0].as_buffer()
        )
        out.write(b"\r\n")


def classify_file(
    fit: Fit, table: Table, out: IO[bytes], bom: bool, method: str = "plug-in"
) -> tuple[int, int]:
    """Write the table with its classes and posteriors; return how many rows there were, and had NA.

    A file with semicolons or decimal commas is answered in kind, as its Excel expects.
    """
    model, sep = model_of(fit), table.sep
    names, kinds = _model_columns(model, table)
    labels = _fields(pa.array(map(label, fit.lev), pa.string()), sep)
    added = ["class", *(f"posterior.{label(group)}" for group in model.classes.groups)]
    titles = table.titles + make_unique(table.titles + added)[len(table.titles) :]
    header = sep.join(_fields(pa.array(titles), sep).to_pylist()) + "\r\n"
    rows, unclassified, totals = 0, 0, Totals()
    for count, chunk in enumerate(table.chunks()):
        frame = table.frame(chunk, kinds).set_axis(names or range(len(kinds)), axis=1)
        frame.index = pd.Index(chunk.lines, name="line")
        prediction = Fit.predict(fit, frame, method=method)  # whatever R's predict gives for it
        totals.add(chunk, frame)
        codes = prediction.class_.array.codes
        if count == 0:
            out.write(header.encode("utf-8-sig" if bom else "utf-8"))
        own = [_fields(cells, sep) for cells in chunk.columns]
        posteriors = [_numerals(column, table.mark) for column in prediction.posterior.to_numpy().T]
        _write([*own, labels.take(pa.array(codes, mask=codes < 0)), *posteriors], sep, out)
        rows, unclassified = rows + len(codes), unclassified + int((codes < 0).sum())
    totals.warn(table.name)
    return rows, unclassified
