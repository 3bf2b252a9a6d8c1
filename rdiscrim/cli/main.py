"""The `rdiscrim` command. Each command imports what it needs when it runs, so --help is instant."""

from __future__ import annotations

import io
import signal
import sys
import warnings
from typing import NoReturn

import click

from rdiscrim.cli.accept_command import accept
from rdiscrim.cli.common import print_report, utf8_text, version_option
from rdiscrim.cli.file_options import with_option_names
from rdiscrim.cli.fit_command import fit
from rdiscrim.cli.migrate_command import migrate
from rdiscrim.cli.predict_command import predict
from rdiscrim.cli.verify_command import verify
from rdiscrim.errors import Interrupted, RDiscrimError, RDiscrimWarning


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@version_option
def cli() -> None:
    """R's discriminant analysis in Python, with the same answers.

    Exit status: 0 on success, 1 when verify finds a mismatch or migrate leaves some analysis
    unported, 2 for bad input or usage, and 130 after Ctrl-C.

    \b
    Example:
      rdiscrim fit data/iris.csv "Species ~ ."
    """


@cli.command()
@version_option
def demo() -> None:
    """Compute and print the worked examples.

    \b
    Example:
      rdiscrim demo
    """
    from rdiscrim.cli.demo import worked_examples

    print_report(worked_examples())


@cli.command()
@click.argument("name", required=False, type=utf8_text)
@version_option
def lookup(name: str | None) -> None:
    """Show the Python for an R function, field or line of code, or for a Chinese term.

    \b
    Example:
      rdiscrim lookup prop.table
    """
    from rdiscrim.migration.lookup import lookup

    print_report(lookup() if name is None else lookup(name).text(arrow="→"))


for command in (fit, predict, migrate, verify, accept):
    cli.add_command(command)


def _stop(number: int, frame: object) -> NoReturn:
    """Unwind, so that child processes and partial files go, and exit as a shell expects."""
    raise Interrupted(128 + number)


def main() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    warnings.simplefilter("once", RDiscrimWarning)
    warnings.showwarning = lambda message, *_, **__: click.echo(
        f"Warning: {with_option_names(message)}", err=True
    )
    stdout = sys.stdout
    try:
        cli.main(prog_name="rdiscrim")
    except SystemExit as stop:  # Click swaps stdout when the pipe closes on its own help text
        sys.exit(stop.code if sys.stdout is stdout else 0)
    except (RDiscrimError, OSError, MemoryError) as error:
        click.echo(f"Error: {with_option_names(error) or 'not enough memory.'}", err=True)
        sys.exit(2)
