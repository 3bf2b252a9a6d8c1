"""The options of the commands that run an R script."""

from __future__ import annotations

import functools
import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rdiscrim.cli.common import NumberRange, utf8_text

if TYPE_CHECKING:
    from rdiscrim.inputs.collation import Collation

_PATIENCE = 5.0  # seconds before a report of progress, and between two


def _words(context: click.Context, option: click.Parameter, text: str) -> list[str]:
    """Quotes keep words together. A backslash is itself, as in a Windows path."""
    try:
        return shlex.split(utf8_text(text).replace("\\", "\\\\"))
    except ValueError as error:
        raise click.BadParameter(f"{str(error).lower()}.") from None


_OPTIONS = (
    click.option(
        "--input",
        "inputs",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        multiple=True,
        help="A file for the clipboard, file.choose() or a URL, in order, or one that is missing.",
    ),
    click.option(
        "--args",
        "arguments",
        metavar="WORDS",
        default="",
        callback=_words,
        help='The script\'s command-line arguments, as in --args "march.csv 0.3".',
    ),
    click.option(
        "--encoding", help="Of the script and its text files, such as gbk; by default UTF-8."
    ),
    click.option(
        "--collation",
        type=click.Choice(["zh_CN", "en_US", "C"]),
        help="The order of text, and so of levels; by default, that of this machine's R.",
    ),
    click.option(
        "--cwd",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="Where the script and a port run; by default, each in its own folder.",
    ),
    click.option(
        "--timeout",
        type=NumberRange(0, 1e6, min_open=True),
        default=300,
        show_default=True,
        help="Seconds that R may take, and the Python as many.",
    ),
    click.option(
        "--echo", is_flag=True, help="Show R's and the Python's output on standard error."
    ),
)


altered_option = click.option(
    "--altered",
    type=click.IntRange(min=0),
    metavar="N",
    help="How many altered copies of the data to check on; 0 for none. By default, as time allows.",
)


def _progress() -> Callable[[str], None]:
    started = shown = time.monotonic()

    def show(text: str) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _PATIENCE:
            shown = time.monotonic()
            click.echo(f"[{shown - started:.0f} s] {text}", err=True)

    return show


def script_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, and hand it their values as `settings`."""

    @functools.wraps(command)
    def with_settings(
        inputs: tuple[Path, ...],
        arguments: list[str],
        encoding: str | None,
        collation: Collation | None,
        cwd: Path | None,
        timeout: float,
        echo: bool,
        **others: Any,
    ) -> None:
        from rdiscrim.migration.run.running import Settings

        output = sys.stderr if echo else None
        settings = Settings(
            timeout, cwd, inputs, encoding, output, _progress(), collation, arguments=arguments
        )
        command(settings=settings, **others)

    decorated: Callable[..., None] = with_settings
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
