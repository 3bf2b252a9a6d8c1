"""From a file's table to the frame that `rdiscrim fit` analyses, checked for typing errors."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, suggestion, warn
from rdiscrim.files.classify import find_column
from rdiscrim.files.columns import Kind
from rdiscrim.files.numerals import MISSING_MEASURE, MISSING_NUMBER, is_numeral
from rdiscrim.files.records import Chunk
from rdiscrim.files.table import Table
from rdiscrim.files.totals import Totals
from rdiscrim.formula.design import Design, predictors
from rdiscrim.formula.scope import UNLESS_COLUMNS
from rdiscrim.formula.syntax import Node, parse, parse_formula
from rdiscrim.formula.terms import terms_of
from rdiscrim.inputs.cells import MOST_NUMERAL_LEVELS, first_bad_cell
from rdiscrim.inputs.labels import Factor, as_factor, lookalikes
from rdiscrim.rformat import label


def _columns_in(*nodes: Node) -> list[str]:
    found = (part.value for node in nodes for part in node.walk() if part.kind == "name")
    return [name for name in dict.fromkeys(found) if name != "." and name not in UNLESS_COLUMNS]


def _mark_unknown(frame: pd.DataFrame, column: str, unknown: Sequence[str], file: str) -> None:
    labels = frame[column]
    distinct = labels.drop_duplicates()
    texts = distinct.map(label, na_action="ignore").astype(object)
    for name in unknown:
        if not (texts == name).any() and texts.notna().all():
            known = texts.unique()
            raise RDiscrimError(
                f"no row of {file} has the label '{name}' that --unknown names"
                + (suggestion(name, known) or f"; the labels are {listing(known)}.")
            )
    if marked := distinct[texts.isin([*unknown, ""]).to_numpy()].tolist():
        if isinstance(labels.dtype, pd.CategoricalDtype):
            frame[column] = labels.cat.remove_categories(marked)
        else:
            frame[column] = labels.astype(object).mask(labels.isin(marked), None).astype(object)


def _refuse_doubtful_labels(labels: pd.Series[object], file: str) -> None:
    """A command's warning is easily missed, so labels that look like typing errors stop it."""
    column = f"column '{labels.name}'"
    remedy = f"or write factor({labels.name}) in the formula if it is a group of its own."
    if (position := first_bad_cell(labels)) is not None:
        line, cell = labels.index[position], labels.iloc[position]
        raise RDiscrimError(
            f"{file}, line {line}, {column}: '{cell}' stands among numeric labels. Pass "
            f"--unknown {cell} if it marks rows to classify, correct the cell, {remedy}"
        )
    for level in as_factor(labels).used():
        if level in MISSING_MEASURE and (level in MISSING_NUMBER or not level.isalpha()):
            raise RDiscrimError(
                f"{file}, line {(labels == level).idxmax()}, {column}: '{level}' could be a label "
                f"or a gap. Pass --unknown '{level}' if it marks rows to classify, {remedy}"
            )
    _refuse_lookalikes(labels, file)


def _refuse_lookalikes(labels: pd.Series[object], file: str) -> None:
    if pair := lookalikes(as_factor(labels).used()):
        rare, common = sorted(pair, key=lambda level: (labels == level).sum())
        raise RDiscrimError(
            f"{file}, line {(labels == rare).idxmax()}, column '{labels.name}': '{rare}' differs "
            f"from '{common}' only in case, spacing, punctuation or Unicode form. Correct it, or "
            f"write factor({labels.name}) in the formula if it is a group of its own."
        )


def _count_of_numerals(column: pd.Series[object]) -> int:
    """How many different numbers text holds, as a workbook may store them; 0 if anything else."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return 0
    cells = [str(cell) for cell in column.dropna().unique() if cell not in MISSING_MEASURE]
    only_numbers = all(is_numeral(cell) and not re.match("0[0-9]", cell) for cell in cells)
    return len(cells) if only_numbers else 0


def _typed(table: Table, chunk: Chunk, used: list[str], plain: list[str]) -> pd.DataFrame:
    """Columns that are not `used` may hold anything. The `plain` ones are predictors by name."""
    kinds: dict[int, Kind] = {
        j: None if table.names[j] in used else "text" for j in table.data_columns()
    }
    frame = table.frame(chunk, kinds)
    for position, j in enumerate(kinds):
        name = table.names[j]
        count = _count_of_numerals(frame.iloc[:, position]) if name in plain else 0
        if count > MOST_NUMERAL_LEVELS:
            frame.isetitem(position, table.frame(chunk, {j: "number"}).iloc[:, 0])
        elif count > 2:  # two give the same model either way
            warn(
                f"{table.name}, column '{name}' stores its numbers as text, so they were taken as "
                f"categories. Write factor({name}) if they are, and as.numeric({name}) if not."
            )
    return frame.set_axis(pd.Index(chunk.lines, name="line"))


def prepared(
    table: Table, formula: str, subset: str | None, unknown: Sequence[str]
) -> pd.DataFrame:
    """The table by line, with columns named as in the formula and unknown classes missing."""
    response, right = parse_formula(formula)
    conditions = [parse(subset)] if subset else []
    wanted = _columns_in(response, right, *conditions)
    for name in wanted:
        if (j := find_column(name, table.names)) is not None and table.names[j] not in wanted:
            table.names[j] = name
    chunk = table.whole()
    if not len(chunk):
        raise RDiscrimError(f"no rows to fit: {table.name} has a header and nothing below it.")
    terms = terms_of(formula, tuple(table.names[j] for j in table.data_columns()))
    variables = [terms.variables[i] for i in predictors(terms)]
    plain = [node.value for node in variables if node.kind == "name"]
    used = _columns_in(response, *variables, *conditions)
    frame, totals = _typed(table, chunk, used, plain), Totals()
    totals.add(chunk, frame.loc[:, frame.columns.isin(_columns_in(*variables))])
    totals.warn(table.name)
    for name, labels in frame.items():
        if name in plain and labels.dtype.kind == "O" and subset is None:
            _refuse_lookalikes(labels, table.name)
    for column in _columns_in(response):
        if column in frame:
            _mark_unknown(frame, column, unknown, table.name)
            if response.kind == "name" and subset is None:
                _refuse_doubtful_labels(frame[column], table.name)
    return frame


def warn_of_likely_typos(frame: pd.DataFrame, design: Design, y: Factor) -> None:
    if lone := [label(level) for level, n in zip(y.levels, y.counts(), strict=True) if n == 1]:
        warn(f"only one row has the label {listing(lone)}. Check that it is no typing slip.")
    for name in design.inputs:
        if frame[name].dtype == np.int64 and (np.diff(frame[name]) == 1).all():
            warn(
                f"the predictor {name} only numbers the rows. To leave it out, add '- {name}' to "
                "the formula."
            )
