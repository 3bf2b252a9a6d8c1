"""R's readers for written programs: each gives the table that R's function does, or stops.

None infers what R's function does not. Each also takes a contract, as lists of column names:

    numbers, texts, logicals, dates   must be there, and have this kind whatever they now look like
    categories                        texts that a model takes, which may not be only numbers
    columns                           all the names in order, for a program that goes by position
    absent                            must not be there

Other columns get the type that R would give them. Numbers are float64, text has pandas' default
type, logicals are "boolean", factors are categoricals and dates are datetime64.
"""

from __future__ import annotations

from typing import Unpack

import pandas as pd

from rdiscrim.files.exact.contract import Contract, kept_as, names_category, promised_kinds
from rdiscrim.files.exact.excel import read_excel, read_xlsx
from rdiscrim.files.exact.fread import fread
from rdiscrim.files.exact.readr import readr_read_csv, readr_read_csv2, readr_read_tsv
from rdiscrim.files.exact.utils import read_csv, read_csv2, read_delim, read_table
from rdiscrim.inputs.cells import row_name

__all__ = [
    "checked",
    "fread",
    "read_csv",
    "read_csv2",
    "read_delim",
    "read_excel",
    "read_table",
    "read_xlsx",
    "readr_read_csv",
    "readr_read_csv2",
    "readr_read_tsv",
]


def checked(
    frame: pd.DataFrame, name: str = "the table", **contract: Unpack[Contract]
) -> pd.DataFrame:
    """A frame from anywhere else, under the readers' contract. `name` is for messages.

    >>> from rdiscrim.base.reading import checked
    >>> frame = pd.DataFrame({"n": [1, 2], "id": [7, 8]})
    >>> checked(frame, numbers=["n"], texts=["id"]).to_dict("list")
    {'n': [1.0, 2.0], 'id': ['7', '8']}
    """
    kinds, result = promised_kinds(contract, list(frame.columns), name), frame.copy()
    for j, (title, column) in enumerate(frame.items()):

        def place(i: int, title: str = title) -> str:
            return f"{name}, {row_name(frame.index, i)}, column '{title}'"

        if title in kinds:
            result.isetitem(
                j, kept_as(column, kinds[title], place, names_category(contract, title))
            )
    return result
