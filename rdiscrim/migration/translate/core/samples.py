"""Types from the values of one run. Whatever is taken from them is guarded in the program."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.base.values import kind_of
from rdiscrim.files.exact.utils import INTEGERS
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.migration.translate.core.types import (
    ANY,
    Array,
    Axis,
    Cells,
    Frame,
    InR,
    Record,
    Type,
)
from rdiscrim.testing.wire import Wire

_VECTOR_CLASSES = {"factor", "ordered", "Date", "POSIXct", "POSIXt", "table"}
_FRAME_CLASSES = {"data.frame", "tbl", "tbl_df", "spec_tbl_df"}
_INCIDENTAL = {
    "na.action",
    "spec",
    "problems",
    "scaled:center",
    "scaled:scale",
    "prob",
    "out.attrs",
    "reference",
}


def _staying_double(script: Script, table: Any) -> set[str]:
    """Amounts that are padded with decimals keep them, also if they or their total are whole."""
    if table is None or INTEGERS not in table.attrs or not script.run.pads_decimals:
        return set()
    return set(map(str, table.columns)) - set(table.attrs[INTEGERS].split("\n"))


def table_read(
    script: Script,
    reading: ast.Call,
    trial: ast.Call | None,
    *,
    takes_contract: bool = True,
    in_r: Any = "as read",
    flavour: Any = "data.frame",
    has_row_names: bool = False,
) -> Frame:
    """The frame that `reading` gives. `trial` is the same call on this run's file."""
    table = script.peek(trial) if trial else None
    names = [] if table is None else list(map(str, table.columns))
    found = [] if table is None else [column for _, column in table.items()]
    kinds = list(zip(names, map(kind_of, found), strict=True))
    contract = script.contract_of(reading, kinds, takes_contract)
    columns, doubles = [], _staying_double(script, table)
    for (name, kind), column in zip(kinds, found, strict=True):
        is_known = column.notna().any() and getattr(column.dtype, "tz", None) is None
        is_known = is_known and (kind != "number" or column.dtype == float)
        stored: Any = "double" if name in doubles else in_r
        cells = Cells(
            kind, True, "float", stored, text_levels=kind == "factor", origin=(contract, name)
        )
        cells = replace(cells, source=cells.origin) if kind in ("text", "factor") else cells
        columns.append((name, cells if is_known else replace(ANY, in_r=in_r)))
    is_numbered = table is not None and table.index.dtype.kind == "i" and not has_row_names
    rows = replace(Axis.of(), names="index") if is_numbered else Axis.named()
    return Frame(tuple(columns), rows, False, frozenset([contract]), flavour)


def has_text_index(script: Script, trial: ast.Call) -> bool:
    table = script.peek(trial)
    return table is not None and table.index.dtype.kind != "i"


def _has_only(value: dict[str, Any], classes: set[str], script: Script) -> bool:
    """An attribute that Python drops does not matter to a script that never asks for one."""
    is_asked = {"attr", "attributes", "str"} & script.packages.keys()
    harmless = {"tzone", *(() if is_asked else _INCIDENTAL)}
    return set(value.get("class", ())) <= classes and set(value.get("attributes", ())) <= harmless


def _is_plain(value: Wire, script: Script) -> bool:
    if value is None or value["type"] == "list" or len(value.get("dim", ())) > 2:
        return False
    is_opaque = value["type"] == "character" and value["values"][:1] in (
        ["<closure>"],
        ["<environment>"],
        ["<S4>"],
        ["<builtin>"],
    )
    return _has_only(value, _VECTOR_CLASSES, script) and not is_opaque


def _axes(value: dict[str, Any]) -> tuple[Axis, ...]:
    labels = value.get("dimnames", [value.get("names")] * len(value.get("dim", [0])))
    return tuple(Axis(names="index" if each else "none") for each in labels)


def from_r(value: Wire, script: Script) -> Type:
    """The shape of a value that R gives. The call that fetches it raises for any other."""
    if value is None:
        return InR()
    if _is_plain(value, script):
        return Array(ANY, _axes(value), is_table="table" in value.get("class", ()))
    if "nrow" not in value or not _has_only(value, _FRAME_CLASSES, script):
        return InR()
    if not all(_is_plain(item, script) and "dim" not in item for item in value["values"]):
        return InR()
    flavour: Any = "tibble" if "tbl" in value["class"] else "data.frame"
    columns = tuple((name, ANY) for name in value.get("names", ()))
    return Frame(columns, Axis.named(), flavour=flavour)


def list_from_r(value: Wire, script: Script) -> Record | None:
    """A plain list with names, whose items with any further attribute stay in R."""
    if not value or value["type"] != "list" or value.keys() & {"class", "dim", "attributes"}:
        return None
    names, items = value.get("names", ()), []
    for name, item in zip(names, value["values"], strict=False):
        type_ = InR() if item and item.get("attributes") else from_r(item, script)
        items.append((name, replace(type_, holder="either") if isinstance(type_, Array) else type_))
    return (
        Record(tuple(items))
        if names and len(set(names) - {""}) == len(names) and None not in value["values"]
        else None
    )


def _fixed_cells(value: dict[str, Any]) -> Cells:
    na = any(cell is None or cell == "NaN" for cell in value["values"])
    if "levels" in value:
        return Cells("factor", na, text_levels=True)
    if "class" in value and value["class"] != ["table"]:
        return Cells("date", na) if "Date" in value["class"] else ANY
    if value["type"] == "double":
        return Cells("number", na, "float", "double")
    if value["type"] == "integer":
        return ANY if na else Cells("number", False, "int", "integer")
    return Cells("text" if value["type"] == "character" else "logical", na)


def of_package_data(value: Wire, script: Script) -> Type:
    """A package's data are the same in every run, so all that is seen of them holds."""
    if value and len(value.get("dim", ())) == 3 and all(value.get("dimnames", [0, 0, 0])[1:]):
        layer = Array(_fixed_cells(value), (Axis.of(value["dim"][0]), Axis.named(value["dim"][1])))
        return Record(tuple((name, layer) for name in value["dimnames"][2]))
    if value and (items := list_from_r(value, script)):
        types = [of_package_data(item, script) for item in value["values"]]
        named = tuple(zip((name for name, _ in items.items), types, strict=True))
        return InR() if InR() in types else Record(named)
    found = from_r(value, script)
    if value and isinstance(found, Frame):
        rows = Axis.named(value["nrow"]) if "row.names" in value else Axis.of(value["nrow"])
        columns = tuple(zip(found.names, map(_fixed_cells, value["values"]), strict=True))
        return replace(found, columns=columns, rows=replace(rows, names="index"), closed=True)
    if value and isinstance(found, Array):
        sizes = value.get("dim", [len(value["values"])])
        axes = (replace(a, size=n, least=n) for a, n in zip(found.axes, sizes, strict=True))
        return Array(_fixed_cells(value), tuple(axes), "either", found.is_table)
    return found
