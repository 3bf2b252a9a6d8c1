"""`rdiscrim verify`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from rdiscrim.cli.common import PATH, NumberRange, json_option, print_report, version_option


@click.command()
@click.argument("script", type=PATH)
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
    help="Seconds that R may take.",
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
    help="Where the script runs; by default, its own folder.",
)
@click.option("--echo", is_flag=True, help="Show R's output on standard error.")
@json_option
@version_option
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
    from rdiscrim.migration.run.running import Settings, run_script
    from rdiscrim.migration.verify import writing
    from rdiscrim.migration.verify.checking import check

    tests = write_tests and writing.tests_path(write_tests, script.name)
    report = check(
        script.name,
        run_script(script, Settings(timeout, cwd, echo=sys.stderr if echo else None)),
        tolerance,
    )
    print_report(report, as_json)
    if tests:
        count = writing.write_tests(report, tests, tolerance)
        written = f"Wrote {count} tests to {tests}" if count else "Wrote no tests"
        click.echo(f"{written}; {len(report.sites) - count} call sites did not match.", err=True)
    if report.problem:
        click.echo(f"Error: {report.problem}", err=True)
    sys.exit(report.exit_status)
