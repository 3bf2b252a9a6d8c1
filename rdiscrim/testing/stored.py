"""Versioned JSON files of R values, laid out so that people can read and diff them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.policies import VERIFY
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.storing import restored
from rdiscrim.comparison.walk import faults
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document
from rdiscrim.random import stream
from rdiscrim.testing import wire
from rdiscrim.testing.input_columns import filled_in, read_columns
from rdiscrim.testing.recordings import RecordingError, key_of, why_stale

FORMAT, VERSION = "rdiscrim values", 2


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    document = read_document(path, FORMAT, VERSION)
    try:
        if stale := why_stale(document.get("files", {}), path.parent):
            raise RecordingError(f"{path} is stale: {stale}. Write the tests again.")
        yield document
    except RDiscrimError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RDiscrimError(f"{path} is damaged ({error!r}). Write the tests again.") from None


def read_values(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The named values in a data file that `rdiscrim verify --write-tests` wrote.

    Columns of the script's own data files are read from those.

    Parameters
    ----------
    path : the file.

    Returns
    -------
    The values by name, as `r.eval` would give them.
    """
    with _reading(Path(path)) as document:
        tables = {
            each["number"]: read_columns(
                Path(path).parent / each["file"], each["reader"], each["encoding"]
            )
            for each in document.get("tables", ())
        }
        return {
            name: wire.decode(filled_in(value, tables, document.get("rows", [])))
            for name, value in document["values"].items()
        }


def assert_recorded(
    ours: object, path: str | os.PathLike[str], tolerance: float = TOLERANCE
) -> None:
    """Raise AssertionError unless a large result has the sample and checksums of R's.

    Parameters
    ----------
    ours : our result.
    path : the data file that `rdiscrim verify --write-tests` wrote.
    tolerance : the largest relative error.

    Returns
    -------
    Nothing.
    """
    __tracebackhide__ = True
    with _reading(Path(path)) as document:
        key = key_of(Path(path).parent / name for name in document["files"])
        theirs = restored(document["result"], key)
    if found := faults(from_python(ours), theirs, VERIFY.within(tolerance)):
        raise AssertionError("\n".join(map(str, found)))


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
