"""Versioned JSON files of R values, laid out so that people can read and diff them."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.random import stream
from rdiscrim.testing import wire

_FORMAT, _VERSION = "rdiscrim values", 1


def write_values(path: Path, values: Mapping[str, wire.Wire]) -> None:
    write_document(path, _FORMAT, _VERSION, {"values": dict(values)})


def read_values(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The named values in a data file that `rdiscrim verify --write-tests` wrote.

    Parameters
    ----------
    path : the file.

    Returns
    -------
    The values by name, as `r.eval` would give them.
    """
    document = read_document(path, _FORMAT, _VERSION)
    try:
        return {name: wire.decode(value) for name, value in document["values"].items()}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RDiscrimError(f"{path} is damaged ({error!r}). Write the tests again.") from None


def resume_stream(random_seed: Sequence[int]) -> None:
    """Continue R's random stream from a value of its `.Random.seed`.

    Parameters
    ----------
    random_seed : its 626 integers.

    Returns
    -------
    Nothing.
    """
    kinds, position, *key = (int(word) for word in random_seed)
    if kinds % 100 != 3 or len(key) != 624:
        raise RDiscrimError("only R's default generator, Mersenne-Twister, is supported.")
    stream.install(stream.Stream(key, position, rounding=kinds // 10000 == 0))
