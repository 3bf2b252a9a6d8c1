"""What knitr shows in a document, for a notebook."""

from __future__ import annotations

import contextlib
import importlib
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import as_text, labels_of
from rdiscrim.base.formatting import format_
from rdiscrim.base.live_r import r
from rdiscrim.base.operators import round_
from rdiscrim.base.values import Values, Vector, as_table, as_vector, kind_of


class MarkdownText(str):
    """Text that a notebook shows as Markdown."""

    def _repr_markdown_(self) -> str:
        return str(self)


def _cells(column: Vector, digits: int) -> list[str]:
    if kind_of(column) == "number":
        return [text.strip() for text in format_(round_(column, digits))]
    return [str(text).strip() for text in as_text(column).astype(object).fillna("NA")]


def kable(x: Values, digits: int = 7, caption: str | None = None) -> MarkdownText:
    """knitr's `kable`: a table in Markdown, with numbers to the right."""
    table = as_table(x)
    columns = [
        (str(title), _cells(as_vector(column), int(digits)), kind_of(as_vector(column)) == "number")
        for title, (_, column) in zip(labels_of(table.columns), table.items(), strict=True)
    ]
    if not table.index.equals(pd.RangeIndex(len(table))):
        columns.insert(0, ("", list(labels_of(table.index)), False))
    laid_out = []
    for title, cells, is_number in columns:
        texts = [text.replace("|", "&#124;") for text in (title, *cells)]
        size = max(*map(rformat.width, texts), 2) + 1
        pad = rformat.right if is_number else rformat.left
        rule = "-" * (size - 1) + ":" if is_number else ":" + "-" * (size - 1)
        laid_out.append([pad(texts[0], size), rule, *(pad(text, size) for text in texts[1:])])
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
