"""`rdiscrim verify`."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from pathlib import Path

import click

from rdiscrim.cli.common import (
    PATH,
    NumberRange,
    json_option,
    print_report,
    utf8_text,
    version_option,
)

_PATIENCE = 5.0  # seconds before a report of progress, and between two


def _pairs(context: click.Context, option: click.Parameter, words: list[str]) -> dict[str, str]:
    pairs = [word.rpartition("=") for word in map(utf8_text, words)]
    if not all(r_name and port_name.isidentifier() for r_name, _, port_name in pairs):
        raise click.BadParameter("write R's name, = and the port's name, as in lda.fit=model.")
    return {r_name: port_name for r_name, _, port_name in pairs}


def _progress() -> Callable[[str], None]:
    started = shown = time.monotonic()

    def show(text: str) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _PATIENCE:
            shown = time.monotonic()
            click.echo(f"[{shown - started:.0f} s] {text}", err=True)

    return show


@click.command()
@click.argument("script", type=PATH)
@click.argument("port", type=PATH, required=False)
@click.option(
    "--map",
    "pairs",
    metavar="R=PYTHON",
    multiple=True,
    callback=_pairs,
    help="Pair a variable of the script with one of the port. Repeat it for more.",
)
@click.option(
    "--input",
    "inputs",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A file for the clipboard or file.choose(), in order, or for a missing file of its name.",
)
@click.option("--encoding", help="Of the script and its text files, such as gbk; by default UTF-8.")
@click.option("--all", "show_all", is_flag=True, help="Also list the matches, with their Python.")
@click.option(
    "--write-tests",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a pytest file that needs no R in this folder.",
)
@click.option(
    "--timeout",
    type=NumberRange(0, 1e6, min_open=True),
    default=300,
    show_default=True,
    help="Seconds that R may take, and the port as many.",
)
@click.option(
    "--tolerance",
    type=NumberRange(0, 1),
    default=1e-9,
    show_default=True,
    help="The largest relative error.",
)
@click.option(
    "--cwd",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Where the script and the port run; by default, each in its own folder.",
)
@click.option("--echo", is_flag=True, help="Show R's and the port's output on standard error.")
@json_option
@version_option
def verify(
    script: Path,
    port: Path | None,
    pairs: dict[str, str],
    inputs: tuple[Path, ...],
    encoding: str | None,
    show_all: bool,
    write_tests: Path | None,
    timeout: float,
    tolerance: float,
    cwd: Path | None,
    echo: bool,
    as_json: bool,
) -> None:
    """Run an R script and its Python PORT, and compare their variables.

    Each discriminant call is also repeated with rdiscrim; without a PORT, that is all. Both
    programs really run, with your permissions, but write their files to a temporary folder. The
    exit status is 1 for a mismatch, and 2 if some of the analysis failed or could not be checked.

    \b
    Example:
      rdiscrim verify analysis.R analysis.py --write-tests tests
    """
    from rdiscrim.migration.port import port_tests
    from rdiscrim.migration.port.port_report import compare_port
    from rdiscrim.migration.port.port_run import check_port
    from rdiscrim.migration.run.running import Settings, run_script
    from rdiscrim.migration.verify import writing
    from rdiscrim.migration.verify.checking import Checker
    from rdiscrim.migration.verify.verification import Verification

    if port:
        check_port(port)
    elif pairs:
        raise click.UsageError("--map needs a PORT.")
    tests = write_tests and writing.tests_path(write_tests, script.name)
    settings = Settings(timeout, cwd, inputs, encoding, sys.stderr if echo else None, _progress())
    checker = Checker(tolerance)
    run = run_script(script, settings, checker.verdict)
    calls = checker.report(run, settings.on_progress)
    ported = compare_port(run, port, calls.verdicts, settings, pairs, tolerance) if port else None
    verification = Verification(calls, ported, show_all)
    print_report(verification, as_json)
    if tests and ported:
        count = port_tests.write_tests_of(ported, run, tests, port_tests.worth_testing(ported))
        written = f"Wrote tests of {count} variables to {tests}." if count else "Wrote no tests."
        click.echo(written, err=True)
    elif tests:
        count = writing.write_tests(calls, tests, tolerance)
        written = f"Wrote {count} tests of rdiscrim alone to {tests}" if count else "Wrote no tests"
        click.echo(f"{written}; {len(calls.sites) - count} call sites did not match.", err=True)
    if verification.problem:
        click.echo(f"Error: {verification.problem}", err=True)
    sys.exit(verification.exit_status)
