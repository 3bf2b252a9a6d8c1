"""Whether the Python gave R's value, and wrote what R wrote."""

from __future__ import annotations

import io
import math
import tempfile
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.base.r_files import read_rdata_kinds, read_rds_kind
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.policies import MIGRATE
from rdiscrim.comparison.python_forms import error_scales, from_python, with_scales
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.text_files import from_text, tokens
from rdiscrim.comparison.walk import faults
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.r_files import read_rdata, read_rds
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import all_sheets
from rdiscrim.migration.port.outputs import FIGURES
from rdiscrim.migration.r_layouts import in_r_layout
from rdiscrim.results import Fields
from rdiscrim.testing import wire

# The classes of R's vectors that mean no more than a Python value holds.
_HELD = {
    *("factor", "ordered", "table", "summaryDefault", "AsIs", "matrix", "array", "numeric"),
    *("auc", "ci.auc", "ci", "Date", "POSIXct", "POSIXt", "formula", "terms", "language", "xtabs"),
    *("by", "multiclass.auc", "mv.multiclass.auc", "omit", "loadings", "dist", "noquote"),
    *("glue", "character"),
}
_WORKBOOK = b"xl/workbook.xml"  # an entry of every .xlsx file


def _class_not_held(value: wire.Wire) -> str | None:
    if value is None or "nrow" in value:
        return None
    if value["type"] != "list":
        return value["class"][0] if set(value.get("class", ())) - _HELD else None
    parts = () if "class" in value else value["values"]
    return next(filter(None, map(_class_not_held, parts)), None)


def _test_figures(ours: Any, theirs: wire.Wire) -> tuple[Any, wire.Wire]:
    """Of a test, only the figures that both sides have, since packages differ in the rest."""
    if not isinstance(ours, Fields) or theirs is None or "htest" not in theirs.get("class", ()):
        return ours, theirs
    figures = {
        name: {"type": "double", "values": value["values"]}
        for name, value in zip(theirs["names"], theirs["values"], strict=True)
        if value and value["type"] == "double" and hasattr(ours, name.replace(".", "_"))
    }
    if len(figures) < 2:
        return ours, theirs
    scales = error_scales(ours)
    mine = {
        name: with_scales(np.ravel(ours[name], order="F"), scales.get(name.replace(".", "_")))
        for name in figures
    }
    return mine, {"type": "list", "names": [*figures], "values": [*figures.values()]}


def disagreement(ours: Any, theirs: wire.Wire, code: str = "") -> str | None:
    """How our value is not R's. `code`, the R that gave it, tells p-values from rounding."""
    classes = theirs.get("class", ()) if theirs else ()
    laid_out = in_r_layout(ours, classes)
    if laid_out is not ours:
        ours = laid_out
    elif name := "dist" if "dist" in classes else _class_not_held(theirs):
        return f"R's value is of class {name}"
    ours, theirs = _test_figures([] if isinstance(ours, dict) and not ours else ours, theirs)
    found = faults(from_python(ours), from_r(theirs), MIGRATE.of_name(code))
    return str(found[0]) if found else None


def differs_only_in_null_vectors(ours: Any, theirs: wire.Wire) -> bool:
    """Whether both are `eigen` of a singular matrix, and agree but for rounding.

    For `solve(W) %*% B` that chooses the signs, and the vectors of the eigenvalues that are 0,
    which may be complex in R.
    """
    if not isinstance(ours, dict) or not theirs or theirs.get("class") != ["eigen"]:
        return False
    values, vectors = (
        np.array([complex(str(cell).replace("i", "j")) for cell in part["values"]])
        for part in theirs["values"]
    )
    size, largest = len(values), np.abs(values).max()
    rank = (np.abs(values) > TOLERANCE * largest).sum()
    mine, wanted = np.asarray(ours["vectors"])[:, :rank], vectors.reshape(size, size).T[:, :rank]
    signs = np.sign((mine * wanted.real).sum(axis=0))
    return bool(
        rank < size
        and np.allclose(ours["values"], values, 0, TOLERANCE * largest)
        and np.allclose(mine * signs, wanted, 0, TOLERANCE)
    )


def _objects_in(file: Path) -> dict[str, tuple[object, object]]:
    """The kind and the value of each object in one of R's own files."""
    if Source.of(file).reader() == "read_rds":
        return {"": (read_rds_kind(file), read_rds(file))}
    kinds = read_rdata_kinds(file)
    return {name: (kinds[name], value) for name, value in read_rdata(file).items()}


def _has_the_objects(ours: Path, theirs: bytes) -> bool:
    """What rdiscrim cannot read, only R can have written."""
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as folder:
        (file := Path(folder, ours.name)).write_bytes(theirs)
        try:
            wanted = _objects_in(file)
        except RDiscrimError:
            return True
    found = _objects_in(ours)
    return found.keys() >= wanted.keys() and all(
        found[name][0] == kind
        and not faults(from_python(found[name][1]), from_python(value), MIGRATE)
        for name, (kind, value) in wanted.items()
    )


def _is_same_cell(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=TOLERANCE)
    return type(ours) is type(theirs) and ours == theirs


def _has_the_cells(ours: bytes, theirs: bytes) -> bool:
    """Without the extra for Excel, only R can have written a workbook."""
    try:
        wanted = all_sheets(Source.of(io.BytesIO(theirs)))
    except RDiscrimError:
        return True
    mine = all_sheets(Source.of(io.BytesIO(ours)))
    return list(mine) == list(wanted) and all(
        _is_same_cell(*cells)
        for name in wanted
        for rows in zip_longest(mine[name], wanted[name], fillvalue=())
        for cells in zip_longest(*rows, fillvalue="")
    )


def is_same_file(ours: Path, theirs: bytes) -> bool:
    """A table must have R's cells, and other text its words. A picture need only be there."""
    if not ours.is_file():
        return False
    content = ours.read_bytes()
    if content != theirs and Source.of(ours).reader() in ("read_rds", "read_rdata"):
        return _has_the_objects(ours, theirs)
    if content != theirs and _WORKBOOK in content and _WORKBOOK in theirs:
        return _has_the_cells(content, theirs)
    if content == theirs or ours.suffix.lower() in FIGURES or b"\0" in theirs:
        return True
    return is_same_text(content, theirs)


def is_same_text(ours: bytes, theirs: bytes) -> bool:
    mine, wanted = (each.decode("utf-8", "replace") for each in (ours, theirs))
    is_spelled_alike = tokens(mine).count("NA") == tokens(wanted).count("NA")
    return is_spelled_alike and not faults(from_text(mine), from_text(wanted), MIGRATE)
