"""R's arguments for reading a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.rformat import label


@dataclass
class Options:
    """None stands for an argument that was not given.

    `usual_sep` is the R function's own separator: a comma for `read.csv`, white space for
    `read.table`, and None for a command, which has no R function.
    """

    header: bool | None = None
    sep: str | None = None
    quote: str | None = None
    dec: str | None = None
    col_names: Sequence[str] | None = None
    na_strings: Any = None
    nrows: int | None = None
    skip: int = 0
    check_names: bool = True
    fill: bool | None = None
    strip_white: bool = False
    comment_char: str | None = None
    usual_sep: str | None = None
    empty_as_na: bool = True

    def __post_init__(self) -> None:
        for name in ("sep", "comment_char"):
            value = getattr(self, name)
            if value is not None and (
                not isinstance(value, str) or len(value) > 1 or value in ('"', "\n", "\r", "\0")
            ):
                raise RDiscrimError(f"invalid '{name}' value {value!r}: give one character, or ''.")
        if self.dec not in (None, ".", ","):
            raise RDiscrimError(f"invalid decimal separator {self.dec!r}: dec is '.' or ','.")
        if self.quote not in (None, "", '"', "'", "\"'", "'\""):
            raise RDiscrimError(
                f"invalid 'quote' value {self.quote!r}: give \", ', both, or nothing."
            )
        for name in ("header", "fill", "check_names", "strip_white", "empty_as_na"):
            if (value := getattr(self, name)) is not None:
                setattr(self, name, as_flag(value, name))
        self.skip = as_count(self.skip, "skip")
        if isinstance(self.nrows, int | float) and not 0 <= self.nrows < float("inf"):
            self.nrows = None  # R's -1 and readxl's Inf
        if self.nrows is not None:
            self.nrows = as_count(self.nrows, "nrows")
        if self.col_names is not None:
            self.col_names = _labels(self.col_names)
        if self.na_strings is not None:
            self.na_strings = frozenset(_labels(self.na_strings))


def _labels(given: Any) -> list[str]:
    return list(map(label, [given] if pd.api.types.is_scalar(given) else given))
