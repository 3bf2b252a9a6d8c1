"""Keeping a command from writing over any file but an earlier output of the same kind."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.r_files import holds_plain_fit

_START = 1 << 22  # bytes, which hold even a very wide header
# How each kind of output starts.
_MARKS = {
    "model": rb'\s*{\s*"format":\s*"rdiscrim model"',
    "report": rb"<!DOCTYPE html>\n<html lang=.en.><head>.{0,9000}?</h1>\n<pre>[\w.]+\(",
    "plot": rb"%PDF-1.4\n%\xac\xdc \xab\xba|.{0,2000}?Matplotlib",
    "table of predictions": rb'[^\n]*[,;]class(\.\d+)?[,;]"?posterior\.',
}


def _is_replaceable(path: Path, kind: str) -> bool:
    if not path.is_file():
        return True
    with path.open("rb") as file:
        start = file.read(_START)
    if not start or re.match(_MARKS[kind], start, re.DOTALL):
        return True
    return kind == "model" and holds_plain_fit(path)


def protect(
    inputs: Sequence[Path], outputs: Mapping[str, Path | int | None], overwrite: bool
) -> None:
    """`outputs` are by kind. An input is never replaced, under any of its names."""
    paths = [output.resolve() for output in outputs.values() if isinstance(output, Path)]
    if len(set(paths)) < len(paths):
        raise RDiscrimError(f"two outputs are both {paths[0]}. Give each its own name.")
    for kind, output in outputs.items():
        if output is None:
            continue
        for source in inputs:
            with contextlib.suppress(OSError):
                if os.path.samestat(os.stat(output), os.stat(source)):
                    raise RDiscrimError(
                        f"the output would overwrite the input {source}. Choose another name."
                    )
        if isinstance(output, Path) and not overwrite and not _is_replaceable(output, kind):
            raise RDiscrimError(
                f"{output} exists, and is no {kind} of rdiscrim's. Choose another name, or pass "
                "--overwrite."
            )
