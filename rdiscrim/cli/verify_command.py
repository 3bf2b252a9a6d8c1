"""`rdiscrim verify`."""

from __future__ import annotations

import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rdiscrim.cli.common import (
    PATH,
    NumberRange,
    json_option,
    print_report,
    utf8_text,
    version_option,
)
from rdiscrim.cli.script_options import altered_option, script_options

if TYPE_CHECKING:
    from rdiscrim.migration.run.running import Settings


def _pairs(context: click.Context, option: click.Parameter, words: list[str]) -> dict[str, str]:
    pairs = [word.rpartition("=") for word in map(utf8_text, words)]
    if not all(r_name and port_name.isidentifier() for r_name, _, port_name in pairs):
        raise click.BadParameter("write R's name, = and the port's name, as in lda.fit=model.")
    return {r_name: port_name for r_name, _, port_name in pairs}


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
    "--waive",
    "waived",
    metavar="NAME",
    multiple=True,
    help="Do without a result that the report names, such as fit, print:12 or out.csv.",
)
@click.option("--all", "show_all", is_flag=True, help="Also list the matches, with their Python.")
@click.option(
    "--write-tests",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a pytest file that needs no R in this folder.",
)
@click.option(
    "--tolerance",
    type=NumberRange(0, 1),
    default=1e-9,
    show_default=True,
    help="The largest relative error.",
)
@altered_option
@script_options
@json_option
@version_option
def verify(
    script: Path,
    port: Path | None,
    pairs: dict[str, str],
    waived: tuple[str, ...],
    show_all: bool,
    write_tests: Path | None,
    tolerance: float,
    altered: int | None,
    settings: Settings,
    as_json: bool,
) -> None:
    """Run an R script and its Python PORT, and compare their variables, printing and files.

    If they agree, both run again on altered copies of the data. Each discriminant call is also
    repeated with rdiscrim; without a PORT, that is all. Both programs really run, with your
    permissions, but write their files to a temporary folder. The exit status is 1 for a mismatch,
    and 2 if some of the analysis failed or could not be checked.

    \b
    Example:
      rdiscrim verify analysis.R analysis.py --write-tests tests
    """
    from rdiscrim.migration.port import port_tests
    from rdiscrim.migration.port.environment import withhold_messages
    from rdiscrim.migration.port.port_report import compare_port
    from rdiscrim.migration.port.port_run import check_port
    from rdiscrim.migration.run.running import run_script
    from rdiscrim.migration.verify import writing
    from rdiscrim.migration.verify.altered_data import check_on_altered_data
    from rdiscrim.migration.verify.checking import Checker
    from rdiscrim.migration.verify.verification import Verification

    if port:
        check_port(port)
    elif pairs or waived or altered:
        option = "--map" if pairs else "--waive" if waived else "--altered"
        raise click.UsageError(f"{option} needs a PORT.")
    tests = write_tests and writing.tests_path(write_tests, script.name)
    checker, started = Checker(tolerance), time.monotonic()
    run = run_script(script, settings, checker.verdict)
    withhold_messages(run)
    calls = checker.report(run, settings.on_progress)
    names = list(map(utf8_text, waived))
    ported = (
        compare_port(run, port, calls.verdicts, settings, pairs, tolerance, names) if port else None
    )
    verification = Verification(calls, ported, show_all)
    if ported and altered != 0 and not verification.exit_status:
        seconds = time.monotonic() - started
        others = check_on_altered_data(run, ported, pairs, names, altered, seconds)
        verification = replace(verification, altered=others)
    print_report(verification, as_json)
    if tests and ported:
        checks = port_tests.worth_testing(ported)
        problem = verification.lasting_problem
        click.echo(port_tests.write_tests_of(ported, run, tests, checks, problem), err=True)
    elif tests:
        click.echo(writing.write_tests(calls, tests, tolerance, settings.encoding), err=True)
    if verification.problem:
        click.echo(f"Error: {verification.problem}", err=True)
    sys.exit(verification.exit_status)
