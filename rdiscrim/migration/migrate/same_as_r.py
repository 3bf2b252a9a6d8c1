"""Whether the Python gave R's value.

This is stricter than comparing cells: later statements are translated for the Python value's type,
so that must be R's too. Only the numbering of rows and the name of a single value may differ.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.diagnostics.confusion_matrix import ConfusionMatrix
from rdiscrim.errors import listing
from rdiscrim.models.fit import Fit
from rdiscrim.models.predictions import Prediction
from rdiscrim.models.textbook.blong import Blong
from rdiscrim.results import Fields
from rdiscrim.rformat import label
from rdiscrim.stats.pre_process import PreProcess
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import TOLERANCE, compare
from rdiscrim.testing.field_comparison import Measure, compare_field
from rdiscrim.testing.r_lists import result_fields

_TYPES = {"b": "logical", "i": "number", "u": "number", "f": "number"}
_ROW_NUMBER = re.compile(r"\d+(\.\d+)?")


def _is_same_label(ours: Any, theirs: str | None) -> bool:
    """A computed number is a label to 15 digits, of which the last may differ by rounding."""
    text = None if pd.isna(ours) else label(ours)
    return text == theirs or (isinstance(ours, float) and _same_cell(str(text), str(theirs)))


def _are_same_labels(ours: Any, theirs: Sequence[str | None]) -> bool:
    return len(ours) == len(theirs) and all(map(_is_same_label, ours, theirs))


def _labels(ours: Any, theirs: Sequence[Any] | None, are_rows: bool) -> Iterator[str]:
    """R's names must be ours, unless they are only the numbers of a data set's rows."""
    wanted = [(at, str(name)) for at, name in enumerate(theirs or ()) if name not in ("", None)]
    if are_rows and all(_ROW_NUMBER.fullmatch(name) for _, name in wanted):
        return
    mine = [] if ours is None else list(ours)
    if any(at >= len(mine) or not _is_same_label(mine[at], name) for at, name in wanted):
        yield f"its names are {listing(mine) or 'missing'}, and R's {listing(theirs or ())}"


def _dates(ours: Any, theirs: dict[str, Any]) -> Iterator[str]:
    """A time without a zone is taken for UTC."""
    cells = pd.Series(np.ravel(ours) if not isinstance(ours, pd.Series) else ours)
    seconds = np.array(theirs["values"], dtype=float) * (86400 if "Date" in theirs["class"] else 1)
    if cells.dtype.kind != "M" and not cells.isna().all():
        yield "only R gives dates"
        return
    mine = np.array(wire.encode(pd.to_datetime(cells), {})["values"], dtype=float)  # type: ignore[index]
    if len(mine) != len(seconds) or not np.allclose(mine, seconds, 0, 1e-6, equal_nan=True):
        yield "its dates differ from R's"


def _cells(ours: Any, theirs: dict[str, Any]) -> Iterator[str]:
    if {"Date", "POSIXct"} & set(theirs.get("class", ())):
        yield from _dates(ours, theirs)
        return
    is_factor = getattr(ours, "dtype", None) == "category"
    if is_factor != ("levels" in theirs):
        yield f"only {'the Python' if is_factor else 'R'} gives a factor"
        return
    if is_factor:
        if not _are_same_labels(ours.dtype.categories, theirs["levels"]):
            mine = listing(ours.dtype.categories)
            yield f"its levels are {mine}, and R's {listing(theirs['levels'])}"
        if ours.dtype.ordered != ("ordered" in theirs["class"]):
            yield "only one of the factors is ordered"
        ours = (ours.cat.codes + 1).where(ours.notna())
    cells = np.asarray(ours, dtype=None if isinstance(ours, np.ndarray) else object)
    cells = cells.ravel(order="F")
    wanted = np.array(theirs["values"], dtype=object if theirs["type"] == "character" else float)
    present = ~pd.isna(cells)
    if len(cells) != len(wanted) or (present != ~pd.isna(wanted)).any():
        yield "its length, or where it has NA, differs from R's"
    elif present.any():
        cells = cells[present] if cells.dtype != object else np.array(cells[present].tolist())
        mine = _TYPES.get(cells.dtype.kind, "character")
        if mine != {"double": "number", "integer": "number"}.get(theirs["type"], theirs["type"]):
            yield f"it is of type {mine}, and R's of type {theirs['type']}"
        elif mine == "character":
            if cells.tolist() != wanted[present].tolist():
                yield "its text differs from R's"
        else:
            finding = compare_field("", cells.astype(float), wanted[present], Measure(TOLERANCE))
            if finding.status != "match":
                yield finding.detail


def _atomic(ours: Any, theirs: dict[str, Any]) -> Iterator[str]:
    if "formula" in theirs.get("class", ()) and isinstance(ours, str):
        if ours.replace(" ", "") != theirs["values"][0].replace(" ", ""):
            yield "it is another formula than R's"
        return
    if set(theirs.get("class", ())) - {
        "factor",
        "ordered",
        "table",
        "summaryDefault",
        "AsIs",
        "matrix",
        "array",
        "numeric",
        "auc",
        "ci.auc",
        "ci",
        "Date",
        "POSIXct",
        "POSIXt",
    }:
        yield f"R's value is of class {theirs['class'][0]}"
        return
    if not isinstance(ours, np.ndarray | pd.Series | pd.DataFrame) and not pd.api.types.is_scalar(
        ours
    ):
        yield f"it is a {type(ours).__name__}, and R's a vector or matrix"
        return
    if isinstance(ours, Blong):
        ours, theirs = np.asarray(ours), {"type": theirs["type"], "values": theirs["values"]}
    shape = tuple(theirs.get("dim", [len(theirs["values"])]))
    if (np.shape(ours) or (1,)) != shape:
        yield f"its shape is {np.shape(ours)}, and R's {shape}"
        return
    axes = getattr(ours, "axes", [None] * len(shape))
    if np.ndim(ours) in (1, 2) and shape != (1,):
        for at, names in enumerate(theirs.get("dimnames", [theirs.get("names")])):
            yield from _labels(axes[at], names, at == 0 and "table" not in theirs.get("class", ()))
    yield from _cells(ours, theirs)


def _frame(ours: Any, theirs: dict[str, Any]) -> Iterator[str]:
    if not isinstance(ours, pd.DataFrame) or ours.shape != (theirs["nrow"], len(theirs["values"])):
        yield f"it is not a data frame of {theirs['nrow']} rows and {len(theirs['values'])} columns"
        return
    if list(ours.columns) != theirs.get("names", []):
        yield f"its columns are {listing(ours.columns)}, and R's {listing(theirs['names'])}"
    yield from _labels(ours.index, theirs.get("row.names"), True)
    for (name, column), wanted in zip(ours.items(), theirs["values"], strict=True):
        plain = wanted["type"] != "list"
        faults = _cells(column, wanted) if plain else ["R's is of a type that has no rule"]
        yield from (f"in column {name}, {fault}" for fault in faults)


def _result(ours: Any, theirs: dict[str, Any]) -> Iterator[str]:
    """A fit, a prediction or a test, field by field."""
    fields = dict(zip(theirs.get("names", ()), theirs["values"], strict=False))
    if isinstance(ours, Prediction):
        for name in ("class", "posterior", "x"):
            yield from (f"in ${name}, {fault}" for fault in _faults(ours[name], fields.get(name)))
        return
    is_whole = isinstance(ours, ConfusionMatrix | PreProcess)
    if not (is_whole or ours._in_r()):  # packages differ in what else a test holds
        numbers = {
            name: value
            for name, value in fields.items()
            if value and value["type"] == "double" and hasattr(ours, name.replace(".", "_"))
        }
        if len(numbers) < 2:
            yield "too few of its fields are R's to compare"
        for name, value in numbers.items():
            yield from (f"in ${name}, {f}" for f in _cells(ours[name.replace(".", "_")], value))
        return
    wanted = result_fields(ours) or ()
    named = {"by_class" if name == "byClass" else name: v for name, v in fields.items()}
    decoded = {
        name: wire.decode(v) for name, v in named.items() if name.replace(".", "_") in wanted
    }
    findings = compare(ours, decoded).findings
    yield from (f"in ${f.field}, {f.detail}" for f in findings if f.status != "match")


def _faults(ours: Any, theirs: wire.Wire) -> Iterator[str]:
    if theirs is None or ours is None:
        if theirs is not ours and not (theirs and theirs["values"] == [None]):
            yield f"only {'R' if theirs is None else 'the Python'} gives NULL"
    elif "nrow" in theirs:
        yield from _frame(ours, theirs)
    elif theirs["type"] != "list":
        yield from _atomic(ours, theirs)
    elif isinstance(ours, Fields | Fit):
        yield from _result(ours, theirs)
    elif not isinstance(ours, dict | list) or len(ours) != len(theirs["values"]):
        yield f"it is not a list of {len(theirs['values'])}"
    else:
        if (list(ours) if isinstance(ours, dict) else []) != theirs.get("names", []):
            yield "its names differ from R's"
        for item, wanted in zip(
            ours.values() if isinstance(ours, dict) else ours, theirs["values"], strict=True
        ):
            yield from _faults(item, wanted)


def disagreement(ours: Any, theirs: wire.Wire) -> str | None:
    return next(_faults(ours, theirs), None)


def _in_words(shown: Sequence[Any]) -> list[Any]:
    """What was printed, with each stretch of text as its words."""
    items, text = list[Any](), ""
    for item in shown:
        if isinstance(item, str):
            text += item
        else:
            items, text = [*items, *text.split(), item], ""
    return [*items, *text.split()]


def printing_disagreement(ours: Sequence[Any], theirs: Sequence[wire.Wire | str]) -> str | None:
    """`ours` has the text, or in a tuple the value, of each call of `print`."""

    def as_line(item: Any) -> Any:
        single = isinstance(item, dict) and item["type"] == "character" and len(item["values"]) == 1
        return f"{item['values'][0]}\n" if single else item

    def our_line(item: Any) -> Any:
        is_text = (
            isinstance(item, tuple)
            and np.shape(item[0]) == (1,)
            and getattr(item[0], "dtype", None) != "category"
        )
        return (
            f"{np.asarray(item[0])[0]}\n"
            if is_text and isinstance(np.asarray(item[0])[0], str)
            else item
        )

    mine, wanted = _in_words(list(map(our_line, ours))), _in_words(list(map(as_line, theirs)))
    for item, other in zip(mine, wanted, strict=False):
        if isinstance(item, str) or isinstance(other, str):
            if not (isinstance(item, str) and item == other):
                return "it prints other text than R"
        elif fault := disagreement(item[0], other):
            return fault
    return None if len(mine) == len(wanted) else "it prints more or less than R"


def _same_cell(ours: str, theirs: str) -> bool:
    try:
        return abs(float(ours) - float(theirs)) <= TOLERANCE * abs(float(theirs))
    except ValueError:
        return ours == theirs or (theirs in ("TRUE", "FALSE") and ours == theirs.title())


def is_same_csv(ours: str, theirs: str) -> bool:
    mine, wanted = (list(csv.reader(io.StringIO(text))) for text in (ours, theirs))
    if list(map(len, mine)) != list(map(len, wanted)):
        return False
    return all(all(map(_same_cell, *rows)) for rows in zip(mine, wanted, strict=True))
