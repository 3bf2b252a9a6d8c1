"""What knitr shows in a document, for a notebook."""

from __future__ import annotations

import contextlib
import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdiscrim import rformat
from rdiscrim.base.coercion import as_text, labels_of
from rdiscrim.base.formatting import format_
from rdiscrim.base.live_r import r
from rdiscrim.base.operators import round_
from rdiscrim.base.values import (
    Values,
    Vector,
    as_table,
    as_vector,
    is_table,
    kind_of,
    not_null,
    recycled,
)
from rdiscrim.errors import RDiscrimError


class MarkdownText(str):
    """Text that a notebook shows as Markdown."""

    def _repr_markdown_(self) -> str:
        return str(self)


def _cells(column: Vector, digits: int) -> list[str]:
    if kind_of(column) == "number":
        return [text.strip() for text in format_(round_(column, digits))]
    return [str(text).strip() for text in as_text(column).astype(object).fillna("NA")]


def _centred(text: str, size: int) -> str:
    return rformat.left(" " * ((size - rformat.width(text)) // 2) + text, size)


def _laid_out(title: str, cells: list[str], side: str) -> list[str]:
    """A column's title, rule and cells, all of one width."""
    texts = [text.replace("|", "&#124;") for text in (title, *cells)]
    widest = max(map(rformat.width, texts))
    size = max(widest + (2 if side == "c" else 1), 3)
    pad = {"l": rformat.left, "r": rformat.right, "c": _centred}[side]
    rule = ("-" if side == "r" else ":") + "-" * (size - 2) + ("-" if side == "l" else ":")
    return [pad(texts[0], size), rule, *(pad(text, size) for text in texts[1:])]


def kable(
    x: Values,
    digits: int = 7,
    caption: str | None = None,
    *,
    row_names: bool | None = None,
    col_names: Values = None,
    align: str | None = None,
) -> MarkdownText:
    """knitr's `kable`: a table in Markdown. `align` has l, c or r for each column, or for all.

    By default numbers stand to the right, and the rows' names show unless they count from 1.
    """
    table = as_table(x) if is_table(x) else as_vector(not_null(x)).to_frame("x")
    vectors = [as_vector(column) for _, column in table.items()]
    usual = ["r" if kind_of(each) == "number" else "l" for each in vectors]
    sides = list(recycled(list(align), len(vectors))) if align else usual
    columns = [_cells(each, int(digits)) for each in vectors]
    titles = list(labels_of(table.columns) if col_names is None else as_text(as_vector(col_names)))
    names = list(labels_of(table.index).fillna("NA"))
    are_numbers = names == [str(at + 1) for at in range(len(table))]
    if row_names or (row_names is None and not are_numbers):
        titles = ["", *titles] if len(titles) == len(columns) else titles
        columns, sides = [names, *columns], ["l", *sides]
    if len(titles) != len(columns):
        raise RDiscrimError(f"the {len(vectors)} columns need as many names, not {len(titles)}.")
    laid_out = map(_laid_out, map(str, titles), columns, sides)
    lines = [f"|{'|'.join(row)}|" for row in zip(*laid_out, strict=True)]
    return MarkdownText("\n".join([*([f"Table: {caption}", ""] if caption else []), *lines]))


def inline(x: Values) -> str:
    """A value as knitr writes it into a sentence, to 7 decimals."""
    vector = as_vector(x)
    vector = round_(vector, 7) if vector.dtype.kind == "f" else vector
    return ", ".join(as_text(vector).astype(object).fillna("NA"))


def _ipython() -> Any:
    return importlib.import_module("IPython.display")


def show(x: Any) -> None:
    """`print`, but a notebook's own display for a table, or a result that has one."""
    if hasattr(x, "_repr_html_") or hasattr(x, "_repr_markdown_"):
        _ipython().display(x)
    else:
        print(x)


@contextlib.contextmanager
def figures_from_r() -> Iterator[None]:
    """Show in the notebook what R draws meanwhile."""
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as folder:
        pattern = Path(folder, "%04d.png").as_posix()
        r.show("png(.file, 7, 5, 'in', res = 110); .device <- dev.cur()", {".file": pattern})
        try:
            yield
        finally:
            r.show("invisible(dev.off(.device))")
        for file in sorted(Path(folder).iterdir()):
            _ipython().display(_ipython().Image(file.read_bytes()))
