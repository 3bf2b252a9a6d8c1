"""R's `readRDS`, `load` and `saveRDS`."""

from __future__ import annotations

import contextlib
import gzip
import io
import os
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.documents import MOST_BYTES, as_path, replacing
from rdiscrim.files.rdata.conversion import python_value, r_object
from rdiscrim.files.rdata.model_import import is_from_mass, is_model
from rdiscrim.files.rdata.objects import RObject
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.files.rdata.unserialize import unserialize
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.models.fit import Fit
from rdiscrim.signatures import checked_arguments

T = TypeVar("T")

_WORKSPACE_MARK = len(b"RDX3\n")
_PIECE = 1 << 20
_DAMAGE = (
    ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError,
    AssertionError,
)  # fmt: skip


@contextlib.contextmanager
def reading(what: str) -> Iterator[None]:
    """Names the file in an error. Any structure that R would not write counts as damage."""
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except RDiscrimError as error:
        raise RDiscrimError(f"{what} cannot be used: {error}") from None
    except _DAMAGE as error:
        raise RDiscrimError(f"{what} is truncated or damaged ({error!s:.200}).") from None


def stored(source: Source, reader: str) -> RObject:
    source.require(reader)
    content = io.BytesIO()
    with source.open() as file:
        if reader == "read_rdata":
            file.read(_WORKSPACE_MARK)
        while piece := file.read(_PIECE):
            if content.tell() + len(piece) > MOST_BYTES:
                raise RDiscrimError(f"{source.name} is over the limit of 1 GiB, decompressed.")
            content.write(piece)
    with reading(source.name):
        return unserialize(content.getvalue(), source.encoding)


def _value(item: RObject, what: str) -> Any:
    with reading(what):
        return python_value(item)


def workspace(source: Source) -> dict[str, RObject]:
    items = stored(source, "read_rdata")
    with reading(source.name):
        return dict(zip(items.tags, items.values, strict=True))


def only_object(source: Source, kind: type[T], noun: str, name: str | None = None) -> tuple[str, T]:
    """The model or data frame in an .rds or .RData file, and how to refer to it."""
    what = source.name
    if source.reader() == "read_rds":
        item = stored(source, "read_rds")
    else:
        objects = workspace(source)
        with reading(source.name):
            names = [
                key
                for key, item in objects.items()
                if (is_model(item) if kind is Fit else "data.frame" in item.classes)
            ]
        if name is None and len(names) > 1:
            raise RDiscrimError(
                f"{what} holds several {noun}s: {listing(names)}. Give the name of one; in a "
                f"command, with {'--model-name' if kind is Fit else '--name'}."
            )
        name = name or next(iter(names), "")
        if name not in names:
            hint = suggestion(name, names) or f"; it holds {listing(objects) or 'nothing'}."
            raise RDiscrimError(f"{what} has no {f'{noun} {name}'.strip()}{hint}")
        item, what = objects[name], f"{what} ({name})"
    value = _value(item, what)
    if not isinstance(value, kind):
        found = listing(item.classes or [item.type.name.lower()])
        raise RDiscrimError(f"{what} holds R's {found}, which is no {noun} that rdiscrim reads.")
    return what, value


def holds_plain_fit(path: str | os.PathLike[str]) -> bool:
    """Whether it is an .rds file with a model of a kind that `save_rds` writes."""
    try:
        item = stored(Source.of(path), "read_rds")
        with reading(str(path)):
            return is_from_mass(item)
    except RDiscrimError:
        return False


@checked_arguments("readRDS")
def read_rds(file: FileLike, *, file_encoding: str | None = None) -> Any:
    """R's `readRDS`. It needs no R, and runs nothing from the file.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    file_encoding : that of the R that wrote it, for an old file whose text is not UTF-8.

    Returns
    -------
    A fit for R's `lda`, `qda`, `rda`, binomial `glm`, naive Bayes, `fda` or `mda`, or for caret's
    `train` around one; and for `prcomp` or `preProcess`, our result. Data come as `r.eval` gives
    them: a DataFrame, Series, array, dict, list or scalar.

    >>> rd.save_rds(rd.datasets.iris(), "iris.rds")
    >>> rd.read_rds("iris.rds").shape
    (150, 5)
    """
    source = Source.of(file, file_encoding)
    return _value(stored(source, "read_rds"), source.name)


@checked_arguments("load")
def read_rdata(
    file: FileLike, *, names: str | list[str] | None = None, file_encoding: str | None = None
) -> dict[str, Any]:
    """R's `load`, for an .RData or .rda file.

    Parameters
    ----------
    file, file_encoding : as for `read_rds`.
    names : the objects to read; by default, all.

    Returns
    -------
    The objects by name, each as `read_rds` would give it.

    >>> from rdiscrim.testing import RSession
    >>> RSession().eval("n <- 3L; save(n, file = 'work.RData')")
    >>> rd.read_rdata("work.RData")
    {'n': 3}
    """
    source = Source.of(file, file_encoding)
    objects, values = workspace(source), {}
    for name in [names] if isinstance(names, str) else names or objects:
        if name not in objects:
            hint = suggestion(name, objects) or f"; it holds {listing(objects)}."
            raise RDiscrimError(f"{source.name} has no object '{name}'{hint}")
        try:
            values[name] = _value(objects[name], f"{source.name} ({name})")
        except RDiscrimError as error:
            raise RDiscrimError(f"{error} To read the other objects, list them in names.") from None
    return values


@checked_arguments("saveRDS")
def save_rds(object: object, file: str | os.PathLike[str]) -> None:
    """R's `saveRDS`: write a fit or plain data for R's `readRDS`.

    Parameters
    ----------
    object : a fit, which goes without its training rows; or a frame, array, dict, list or scalar.
    file : the path. An existing file is replaced only once the new one is complete.

    Returns
    -------
    Nothing.

    >>> rd.save_rds(rd.lda("Species ~ .", rd.datasets.iris()), "fit.rds")
    >>> rd.read_rds("fit.rds").N
    150
    """
    path = as_path(file)
    if path.lower().endswith((".rdata", ".rda")):
        raise RDiscrimError(f"R's load could not open {file}. Name it .rds, for readRDS.")
    content = gzip.compress(serialize(r_object(object)), compresslevel=6, mtime=0)
    with replacing(path) as out:
        out.write(content)
