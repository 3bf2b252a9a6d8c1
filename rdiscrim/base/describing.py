"""What R prints about a value: `str`, `class`, and `summary` of a data frame."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import (
    as_number,
    as_text,
    integer_text,
    level_texts,
    shown_digits,
    whole,
)
from rdiscrim.base.dates import as_date
from rdiscrim.base.factors import factor
from rdiscrim.base.formatting import format_
from rdiscrim.base.operators import round_, signif
from rdiscrim.base.summaries import summary
from rdiscrim.base.text import paste, trimws
from rdiscrim.base.values import Values, Vector, as_vector, kind_in_r, kind_of
from rdiscrim.base.vectors import combine, sort
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.exact.utils import INTEGERS
from rdiscrim.files.syntactic_names import make_names

_MOST_LEVELS = 7  # in a summary
_ROOM_FOR_LEVELS = 13  # characters, in `str`
_CLASSES = {"logical": "logical", "text": "character", "factor": "factor", "date": "Date"}
_IN_A_TIBBLE = {"numeric": "dbl", "integer": "int", "character": "chr", "logical": "lgl"}
_IN_A_TIBBLE |= {"factor": "fct", "Date": "date"}
_SHORT = {"numeric": "num", "integer": "int", "character": "chr", "logical": "logi"}


def as_read(x: Values, doubles: Sequence[str] = (), integers: Sequence[str] = ()) -> Values:
    """A table from `read_table` or its kin, or one of its columns, with integers where R has them.

    `doubles` and `integers` are the columns that were computed since.
    """
    if INTEGERS not in x.attrs:
        raise RDiscrimError("which of these columns R holds as integers is no longer known.")
    wanted = {*x.attrs[INTEGERS].splitlines(), *integers} - set(doubles)
    if isinstance(x, pd.Series):
        return whole(x) if x.name in wanted else x
    return x.assign(**{name: whole(x[name]) for name in wanted & set(x.columns)})


def class_of(x: Values) -> str:
    """R's `class` of a vector. An ordered factor, which has two, raises."""
    vector = as_vector(x)
    if kind_of(vector) == "factor" and vector.cat.ordered:
        raise RDiscrimError("an ordered factor has two classes, where one is needed.")
    if kind_of(vector) == "number":
        return "numeric" if vector.dtype.kind == "f" and _is_double(x) else "integer"
    return _CLASSES[kind_of(vector)]


def mode_of(x: Values) -> str:
    """R's `mode` of a vector or matrix. Factors and dates are "numeric" too."""
    kind = kind_in_r(as_vector(x))
    if " or " in kind:
        raise RDiscrimError("these values are all NA, so R's mode of them is not known.")
    return {"logical": "logical", "text": "character"}.get(kind, "numeric")


def _is_double(x: Values) -> bool:
    """`whole` holds integers with NA in pandas' nullable type."""
    return not pd.api.types.is_integer_dtype(getattr(x, "dtype", type(x)))


def _quoted(texts: Iterable[Any]) -> list[str]:
    return ["NA" if pd.isna(text) else json.dumps(text, ensure_ascii=False) for text in texts]


def _first(cells: list[str], count: int) -> str:
    return " ".join(cells[:count]) + (" ..." if len(cells) > count else "")


def _some_numbers(vector: Vector) -> str:
    """Ten if three digits show them exactly, and otherwise five."""
    first = vector.head(10).dropna()
    sizes = first[first != 0].abs()
    are_short = sizes.between(1e-10, 1e10, "neither").all() and np.allclose(
        first, signif(first, 3), 9e-16, 0
    )
    count = 10 if are_short else 5
    texts = rformat.numbers(vector.head(count), 3)
    texts = [re.sub(r"(\.\d*[1-9])0+(?=e|$)|\.0+(?=e|$)", r"\1", text) for text in texts]
    texts = ["NA" if text == "NaN" else text.removesuffix("e+00") for text in texts]
    return _first(texts + [""] * (len(vector) > count), count)


def _of_factor(vector: Vector) -> str:
    names, ordered = _quoted(level_texts(vector)), vector.cat.ordered
    widths = np.cumsum([rformat.width(name) + 1 for name in names])
    shown = names[: int((widths <= _ROOM_FOR_LEVELS).sum()) + 1]
    listed = ("<" if ordered else ",").join(shown + [".."] * (len(shown) < len(names)))
    codes = [str(code + 1) if code >= 0 else "NA" for code in vector.cat.codes.head(11)]
    title = (
        f"{'Ord.factor' if ordered else 'Factor'} w/ {len(names)} level{'s' * (len(names) != 1)}"
    )
    return f"{title} {listed}: {_first(codes, 10)}"


def _of_column(column: Vector, size: str) -> str:
    vector = as_vector(column)
    if kind_of(vector) == "factor":
        return _of_factor(vector)
    name = class_of(column)
    if name == "Date":
        return f"Date{size}, format: {_first(_quoted(as_text(vector.head(3))), 2)}"
    if name == "numeric":
        cells = _some_numbers(vector)
    elif name == "character":
        cells = _first(_quoted(vector.head(5)), 4)
    else:
        texts = paste(integer_text(vector.head(11)))
        cells = _first(list(texts), 10 if name == "integer" else 6)
    return f"{_SHORT[name]} {size} {cells}"


def str_(frame: pd.DataFrame | Vector, tibble: bool = False) -> None:
    """Print R's `str` of a data frame: each column's type and first values. Or of one factor."""
    if isinstance(frame, pd.Series):
        return print("", _of_factor(frame))
    frame = frame.set_axis(frame.columns.fillna("NA"), axis=1)
    rows, columns = frame.shape
    if tibble:
        print(f"tibble [{rows:,} × {columns}] (S3: tbl_df/tbl/data.frame)")
    else:
        print(f"'data.frame':\t{rows} obs. of  {columns} variable{'s' * (columns != 1)}:")
    room, size = (
        max(map(rformat.width, frame.columns)),
        f"[1:{rows}]" if tibble and rows > 1 else "",
    )
    for name, column in frame.items():
        print(f" $ {rformat.left(name, room)}: {_of_column(column, size)}")


def _glimpsed(column: Vector) -> tuple[str, list[str]]:
    """Its type in short, and its first cells, which are formatted together."""
    vector = as_vector(column).head(rformat.LINE_WIDTH // 3)
    is_ordered = kind_of(vector) == "factor" and vector.cat.ordered
    name = "ord" if is_ordered else _IN_A_TIBBLE[class_of(column)]
    has_commas = kind_of(vector) == "factor" and any("," in each for each in level_texts(vector))
    if name == "chr" or has_commas:
        return name, _quoted(as_text(vector))
    texts = trimws(format_(vector)) if name == "dbl" else paste(integer_text(vector))
    return name, list(texts)


def glimpse(frame: pd.DataFrame) -> None:
    """Print dplyr's `glimpse`: a line for each column, with its type and its first values."""
    print(f"Rows: {len(frame):,}\nColumns: {frame.shape[1]:,}")
    titles = [name if make_names([name]) == [name] else f"`{name}`" for name in frame.columns]
    for title, (_, column) in zip(titles, frame.items(), strict=True):
        name, cells = _glimpsed(column)
        start = f"$ {rformat.left(title, max(map(rformat.width, titles)))} <{name}> "
        text, room = ", ".join(cells), rformat.LINE_WIDTH - 1 - rformat.width(start)
        print(start + (text if len(text) <= room else f"{text[: room - 1]}…"))


def _level_counts(vector: Vector) -> dict[str, int]:
    counts, room = summary(vector.dropna()), _MOST_LEVELS - vector.hasnans
    if len(counts) > room:
        counts = sort(counts, decreasing=True)
        counts = combine(counts.iloc[: room - 1], {"(Other)": counts.iloc[room - 1 :].sum()})
    return dict(counts.items()) | ({"NA's": vector.isna().sum()} if vector.hasnans else {})


def _figures(vector: Vector, old_rounding: bool = False) -> dict[str, str]:
    """A column's summary, with each figure padded as R pads it."""
    kind, missing = kind_of(vector), {"NA's": str(vector.isna().sum())} if vector.hasnans else {}
    if kind == "factor":
        counts = _level_counts(vector)
        return dict(zip(counts, format_(as_vector(list(counts.values())).astype(int)), strict=True))
    if kind in ("text", "logical"):
        texts = {"Length": str(len(vector)), "Class": "character", "Mode": "character"}
        if kind == "logical":
            counts = _level_counts(factor(vector.dropna()))
            texts = {"Mode": "logical", **{name: str(n) for name, n in counts.items()}, **missing}
        return {name: text.ljust(max(map(len, texts.values()))) for name, text in texts.items()}
    figures = summary(as_number(vector).dropna())
    if kind == "date":
        return dict(as_text(as_date(np.floor(figures))).items()) | missing
    if figures.isna().all():
        return dict.fromkeys(figures.index, " NA") | {"Mean": "NaN"} | missing
    figures = signif(figures, 12) if old_rounding else figures
    sizes = [*figures[np.isfinite(figures)].abs(), vector.isna().sum()]  # R minds that count too
    digits = shown_digits() + (not old_rounding)
    figures = round_(figures, max(round(digits - np.log10(max(sizes) or 1)), 0))
    return dict(format_(figures, max(3, shown_digits() - 3)).items()) | missing


class FrameSummary(pd.DataFrame):  # type: ignore[misc]
    def __repr__(self) -> str:
        cells = [
            [rformat.left(t, max(map(rformat.width, c.dropna()))) for t in c.fillna("")]
            for _, c in self.items()
        ]
        return rformat.grid(list(self.index), list(self.columns), cells)


def frame_summary(frame: pd.DataFrame, old_rounding: bool = False) -> pd.DataFrame:
    """R's `summary` of a data frame, as a table of text. `old_rounding` is that before R 4.5."""
    titles, columns = [], []
    for name, column in frame.items():
        figures = _figures(as_vector(column), old_rounding)
        room = max(map(rformat.width, figures))
        titles.append(" " * int(room - rformat.width(name) / 2) + name)
        columns.append([f"{rformat.left(title, room)}:{text}  " for title, text in figures.items()])
    cells = pd.DataFrame(columns, titles, dtype=object).T
    return FrameSummary(cells.set_axis([""] * len(cells)))


def vector_summary(x: Values) -> Vector:
    """R's `summary` of text or logical values, which is text."""
    return pd.Series(_figures(as_vector(x))).str.strip()
