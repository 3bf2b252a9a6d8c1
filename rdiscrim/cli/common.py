"""What the commands share: kinds of argument, and printing."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from rdiscrim import __version__


def utf8_text(word: str) -> str:
    """An argument as UTF-8 text, which Python leaves undecoded in an ASCII locale."""
    return word.encode(errors="surrogateescape").decode(errors="replace")


class NumberRange(click.FloatRange):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = super().convert(value, param, ctx)
        return number if number == number else self.fail("nan is not a number.", param, ctx)


PATH = click.Path(path_type=Path)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
overwrite_option = click.option(
    "--overwrite", is_flag=True, help="Replace a file even if it is no earlier output of its kind."
)
version_option = click.version_option(__version__, prog_name="rdiscrim")


def print_report(report: Any, as_json: bool = False) -> None:
    text = json.dumps(report.as_json(), ensure_ascii=False, indent=1) if as_json else str(report)
    with closable_output():
        click.echo(text)


@contextlib.contextmanager
def closable_output() -> Iterator[None]:
    """A reader that closes the pipe is no failure. Click would exit 1, which means a mismatch."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
