"""The `rdiscrim` command. Each command imports what it needs when it runs, so --help is instant."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import signal
import stat
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NoReturn

import click

from rdiscrim import __version__
from rdiscrim.errors import RDiscrimError, RDiscrimWarning
from rdiscrim.models.families import FAMILIES


def _text(word: str) -> str:
    """An argument as UTF-8 text, which Python leaves undecoded in an ASCII locale."""
    return word.encode(errors="surrogateescape").decode(errors="replace")


class _Range(click.FloatRange):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        number = super().convert(value, param, ctx)
        return number if number == number else self.fail("nan is not a number.", param, ctx)


_PATH = click.Path(path_type=Path)
_JSON = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
_VERSION = click.version_option(__version__, prog_name="rdiscrim")

# The library's messages name its arguments; here they are options.
_AS_OPTIONS = {
    r"header=True": "--header", r"header=False": "--no-header", r"fill=True": "--fill",
    r"\b(sep|dec|quote|skip)=": r"--\1 ", r"\bgive sep\b": "give --sep", r"\(dec\)": "(--dec)",
    r"\bna_strings\b": "--na", r"\bfile_encoding\b": "--encoding", r"var_equal=True": "--var-equal",
}  # fmt: skip


def _file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.option("--sep", help="The separator, if it is not found: a character, tab or space."),
        click.option("--dec", type=click.Choice([".", ","]), help="The decimal mark."),
        click.option(
            "--header/--no-header", default=None, help="Whether the first row names the columns."
        ),
        click.option("--skip", type=click.IntRange(min=0), default=0, help="Lines to skip first."),
        click.option(
            "--na", multiple=True, type=_text, help="A cell that means missing; may be repeated."
        ),
        click.option("--quote", help="The quote characters; '' for none."),
        click.option("--fill", is_flag=True, help="Take the last cells of short lines as missing."),
        click.option("--encoding", help="The encoding, such as GBK or Big5."),
        click.option(
            "--sheet", type=_text, help="A workbook's sheet, by name or by number from 1."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _print(report: Any, as_json: bool = False) -> None:
    text = json.dumps(report.as_json(), ensure_ascii=False, indent=1) if as_json else str(report)
    with _closable():
        click.echo(text)


@contextlib.contextmanager
def _closable() -> Iterator[None]:
    """A reader that closes the pipe is no failure. Click would exit 1, which means a mismatch."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@_VERSION
def cli() -> None:
    """R's discriminant analysis in Python, with the same answers.

    Exit status: 0 on success, 1 when verify finds a mismatch, 2 for bad input or usage, and
    130 after Ctrl-C.

    \b
    Example:
      rdiscrim fit data/iris.csv "Species ~ ."
    """


@cli.command()
@_VERSION
def demo() -> None:
    """Compute and print the worked examples.

    \b
    Example:
      rdiscrim demo
    """
    from rdiscrim.cli.demo import worked_examples

    _print(worked_examples())


@cli.command()
@click.argument("file", type=_PATH)
@click.argument("formula", type=_text)
@click.option(
    "--model",
    type=click.Choice(list(FAMILIES)),
    default="lda",
    show_default=True,
    help="The model family.",
)
@click.option(
    "--method", type=click.Choice(["moment", "mle", "t", "mve"]), help="How lda or qda estimates."
)
@click.option(
    "--prior", type=_text, help="Priors in level order (0.3,0.7) or by label (a=1/3,b=2/3)."
)
@click.option("--var-equal", is_flag=True, help="One covariance for the distance or bayes rule.")
@click.option("--subset", type=_text, help="An R condition that chooses the rows to fit.")
@click.option(
    "--unknown",
    multiple=True,
    type=_text,
    help="A label that marks the rows to classify, such as 待判.",
)
@click.option("--cv", is_flag=True, help="Also report leave-one-out accuracy.")
@click.option(
    "--holdout",
    type=_Range(0, 1, min_open=True, max_open=True),
    help="The share of rows to set aside for testing.",
)
@click.option(
    "--seed", type=int, default=1, show_default=True, help="R's seed for --holdout and mve."
)
@click.option("--summary", is_flag=True, help="Print the whole report.")
@click.option("--plot", type=_PATH, help="Draw the fit in this PNG, PDF or SVG file.")
@click.option("--save", type=_PATH, help="Save the model in this file, for predict.")
@_JSON
@_file_options
@_VERSION
def fit(file: Path, formula: str, as_json: bool, **options: Any) -> None:
    """Fit a model to a CSV file or workbook, and classify the rows whose class is missing.

    \b
    Example:
      rdiscrim fit data/bankruptcy.csv "class ~ ." --cv --save model.json
    """
    from rdiscrim.cli.analysis import Request, analyse
    from rdiscrim.cli.file_arguments import open_table, protect

    protect([file], [options["plot"], options["save"]])
    table = open_table(file, options)
    report = analyse(table, Request(formula, **options))
    _print(report, as_json)


@cli.command()
@click.argument("model", type=_PATH)
@click.argument("file", type=_PATH)
@click.option(
    "-o", "--output", type=_PATH, help="The CSV file to write; by default, standard output."
)
@click.option(
    "--method",
    type=click.Choice(["plug-in", "predictive", "debiased"]),
    default="plug-in",
    show_default=True,
    help="MASS's prediction method.",
)
@_file_options
@_VERSION
def predict(model: Path, file: Path, output: Path | None, method: str, **options: Any) -> None:
    """Apply a saved model: the file's own columns, then each row's class and posteriors.

    \b
    Example:
      rdiscrim predict model.json data/bankruptcy.csv -o classified.csv
    """
    from rdiscrim.cli.file_arguments import open_table, progress, protect
    from rdiscrim.files.classify import classify_file
    from rdiscrim.files.documents import replacing
    from rdiscrim.files.saved_models import load

    protect([model, file], [output or _redirected()])
    if output and output.suffix.lower() in (".xlsx", ".xls"):
        raise RDiscrimError(
            f"the output is CSV, which Excel opens. Name it {output.with_suffix('.csv')}."
        )
    fitted = load(model)
    with _closable():
        with (
            progress(file, wanted=bool(output) or not sys.stdout.isatty()) as advance,
            replacing(output) if output else contextlib.nullcontext(sys.stdout.buffer) as out,
        ):
            table = open_table(file, options, advance)
            rows, unclassified = classify_file(
                fitted, table, out, bool(output or _redirected()), method
            )
        click.echo(
            f"Classified {rows - unclassified} of {rows} rows; {unclassified} have missing values.",
            err=True,
        )


def _redirected() -> int | None:
    """Standard output's descriptor, if it is a file rather than a terminal or pipe."""
    try:
        return sys.stdout.fileno() if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode) else None
    except OSError:
        return None


@cli.command()
@click.argument("name", required=False, type=_text)
@_VERSION
def lookup(name: str | None) -> None:
    """Show an R function's Python twin, or list them all. Chinese terms work too.

    \b
    Example:
      rdiscrim lookup prop.table
    """
    from rdiscrim.migration.lookup import lookup

    _print(lookup() if name is None else lookup(name).text(arrow="→"))


@cli.command()
@click.argument("script", type=_PATH)
@click.option(
    "--write-tests",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a pytest file that needs no R in this folder.",
)
@click.option(
    "--timeout",
    type=_Range(0, 1e6, min_open=True),
    default=300,
    show_default=True,
    help="Seconds that R may take.",
)
@click.option(
    "--tolerance",
    type=_Range(0, 1),
    default=1e-9,
    show_default=True,
    help="The largest relative error.",
)
@click.option(
    "--cwd",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Where the script runs; by default, its own folder.",
)
@click.option("--echo", is_flag=True, help="Show R's output on standard error.")
@_JSON
@_VERSION
def verify(
    script: Path,
    write_tests: Path | None,
    timeout: float,
    tolerance: float,
    cwd: Path | None,
    echo: bool,
    as_json: bool,
) -> None:
    """Run an R script, and check each of its discriminant calls against Python.

    The script really runs, with your permissions. The exit status is 1 for a mismatch, and 2 if
    the script stops early, or has a call that could not be checked, or none.

    \b
    Example:
      rdiscrim verify r_reference/worked_examples.R --write-tests migrated
    """
    from rdiscrim.migration.verify import writing
    from rdiscrim.migration.verify.checking import check
    from rdiscrim.migration.verify.running import run_script

    tests = write_tests and writing.tests_path(write_tests, script.name)
    report = check(
        script.name, run_script(script, timeout, cwd, sys.stderr if echo else None), tolerance
    )
    _print(report, as_json)
    if tests:
        count = writing.write_tests(report, tests, tolerance)
        written = f"Wrote {count} tests to {tests}" if count else "Wrote no tests"
        click.echo(f"{written}; {len(report.sites) - count} call sites did not match.", err=True)
    if report.problem:
        click.echo(f"Error: {report.problem}", err=True)
    sys.exit(report.exit_status)


def _reworded(message: object) -> str:
    text = str(message)
    for pattern, option in _AS_OPTIONS.items():
        text = re.sub(pattern, option, text)
    return text


def _stop(number: int, frame: object) -> NoReturn:
    """Unwind, so that child processes and partial files go, and exit as a shell expects."""
    raise SystemExit(128 + number)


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
        f"Warning: {_reworded(message)}", err=True
    )
    stdout = sys.stdout
    try:
        cli.main(prog_name="rdiscrim")
    except SystemExit as stop:  # Click swaps stdout when the pipe closes on its own help text
        sys.exit(stop.code if sys.stdout is stdout else 0)
    except (RDiscrimError, OSError, MemoryError) as error:
        click.echo(f"Error: {_reworded(error) or 'not enough memory.'}", err=True)
        sys.exit(2)
