"""R's .rds and .RData files and its folders, with values as a written program holds them."""

from __future__ import annotations

import gzip
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from rdiscrim.base.r_results import python_value
from rdiscrim.base.r_values import r_object
from rdiscrim.base.text import grepl
from rdiscrim.base.values import Vector, as_vector
from rdiscrim.base.vectors import sort
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import as_path, replacing
from rdiscrim.files.rdata import conversion, r_files
from rdiscrim.files.rdata.objects import RObject, Type, texts
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.files.text import Source

FilePath = str | os.PathLike[str]

Kind: TypeAlias = "str | Mapping[str, Kind]"

# With whether its rows and its columns have names.
MATRICES = {
    "matrix": (False, False),
    "matrix with row names": (True, False),
    "matrix with column names": (False, True),
    "named matrix": (True, True),
}
_CELLS = (Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.CHARACTER)
_CELL_CLASSES = {"factor", "ordered", "Date", "POSIXct", "POSIXt"}
_FRAME_CLASSES = {"data.frame", "tbl", "tbl_df", "spec_tbl_df"}


def _is_vector(item: RObject) -> bool:
    return (
        item.type in _CELLS and set(item.classes) <= _CELL_CLASSES and "dim" not in item.attributes
    )


def _is_matrix(item: RObject) -> bool:
    is_plain = item.type == Type.DOUBLE and item.attributes.keys() <= {"dim", "dimnames"}
    return is_plain and len(item.attribute("dim").values) == 2


def _is_bundle(item: RObject) -> bool:
    names = item.attribute("names").values
    is_plain = item.type == Type.LIST and list(item.attributes) == ["names"]
    return is_plain and all(names) and len(set(names)) == len(names)


def _kind(item: RObject) -> Kind:
    if _is_vector(item):
        return "named vector" if "names" in item.attributes else "vector"
    if _is_matrix(item):
        named = tuple(bool(each.values) for each in item.attribute("dimnames").values)
        return next((kind for kind, each in MATRICES.items() if each == named), "matrix")
    if _is_bundle(item):
        return {name: _kind(each) for name, each in item.named().items()}
    if item.classes and set(item.classes) <= _FRAME_CLASSES and all(map(_is_vector, item.values)):
        return "tibble" if "tbl" in item.classes else "data.frame"
    return item.classes[0] if item.classes in (["lda"], ["qda"]) else "other value"


def read_rds_kind(file: FilePath) -> Kind:
    """What an .rds file holds, in the words of `read_rds`."""
    return _kind(r_files.stored(Source.of(file), "read_rds"))


def _no_handle(description: Sequence[str]) -> Any:
    raise RDiscrimError("only R can hold this value.")


def _value(item: RObject, source: Source) -> Any:
    if _is_bundle(item):
        return {name: _value(each, source) for name, each in item.named().items()}
    with r_files.reading(source.name):
        if _kind(item) in ("lda", "qda"):
            return conversion.python_value(item)
        return python_value(item, "matrix" if _is_matrix(item) else "vector", _no_handle)


def read_rds(file: FilePath, kind: Kind) -> Any:
    """R's `readRDS`, for a file that must hold this kind of value.

    The kinds are "data.frame", "tibble", "vector", "named vector", "matrix", "named matrix",
    "matrix with row names" or "with column names", "lda" and "qda". A list's is a dict of them.
    """
    source = Source.of(file)
    item = r_files.stored(source, "read_rds")
    if _kind(item) != kind:
        raise RDiscrimError(f"{file} holds a {_kind(item)}, where the program needs a {kind}.")
    return _value(item, source)


def read_rdata_kinds(file: FilePath) -> dict[str, Kind]:
    """What each object of an .RData file is, in the words of `read_rds`."""
    return {name: _kind(item) for name, item in r_files.workspace(Source.of(file)).items()}


def read_rdata(file: FilePath, kinds: Mapping[str, Kind]) -> dict[str, Any]:
    """R's `load`, for a file that must hold just these objects, each of its kind."""
    source = Source.of(file)
    items = r_files.workspace(source)
    if (found := {name: _kind(item) for name, item in items.items()}) != kinds:
        raise RDiscrimError(f"{file} holds {found}, where the program needs {kinds}.")
    return {name: _value(item, source) for name, item in items.items()}


def _as_stored(item: RObject) -> RObject:
    """With what a live R would have finished itself, such as a tibble's class."""
    if item.classes == ["rdiscrim_input"]:
        kind, item = item.element("kind").values[0], item.element("value")
        if kind == "tibble":
            item.attributes["class"] = texts(["tbl_df", "tbl", "data.frame"])
        elif kind != "fit":
            raise RDiscrimError(f"a {kind} can be saved only by R.")
    elif item.type == Type.LIST and not item.classes:
        return RObject(item.type, list(map(_as_stored, item.values)), item.attributes)
    return item


def _write(content: bytes, file: FilePath) -> None:
    with replacing(as_path(file)) as out:
        out.write(gzip.compress(content, compresslevel=6, mtime=0))


def write_rds(value: Any, file: FilePath) -> None:
    """R's `saveRDS`. Where its Python type does not show what a value is in R, give it `as_r`."""
    _write(serialize(_as_stored(r_object(value))), file)


def write_rdata(objects: Mapping[str, Any], file: FilePath) -> None:
    """R's `save`, of values by their names."""
    items = [_as_stored(r_object(value)) for value in objects.values()]
    _write(b"RDX2\n" + serialize(RObject(Type.PAIRLIST, items, tags=list(objects))), file)


def enter_folder(path: FilePath) -> None:
    """Work in a folder that held only R code, and so is made anew if it went with that."""
    os.makedirs(path, exist_ok=True)
    os.chdir(path)


def list_files(path: str = ".", pattern: str | None = None, full_names: bool = False) -> Vector:
    """R's `list.files`: the names in a folder, sorted, but for hidden ones."""
    path = as_path(path)
    return files_among(os.listdir(path) if os.path.isdir(path) else [], path, pattern, full_names)


def files_among(names: list[str], path: str, pattern: str | None, full_names: bool) -> Vector:
    shown = [name for name in names if name[0] != "." and (not pattern or grepl(pattern, name))]
    found = pd.Series([f"{path}/{name}" if full_names else name for name in shown], dtype=object)
    return as_vector(sort(found)).reset_index(drop=True)
