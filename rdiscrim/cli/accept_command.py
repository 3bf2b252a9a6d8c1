"""`rdiscrim accept`."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import click

from rdiscrim.cli.common import json_option, print_report, version_option
from rdiscrim.errors import RDiscrimError


@click.command()
@click.argument("tests", type=click.Path(exists=True, path_type=Path))
@json_option
@version_option
def accept(tests: Path, as_json: bool) -> None:
    """Make written TESTS, a file or a folder, expect what the Python gives now. Needs no R.

    Use it after an intended change to the Python or to its data. It runs the Python, shows what
    changed, and records that those values are no longer R's. The exit status is 1 if the Python
    lacks a tested value, and 2 if a file's values could not be taken; its old ones are then kept.

    \b
    Example:
      rdiscrim accept tests
    """
    from rdiscrim.migration.port import accepting
    from rdiscrim.migration.port.written_tests import files_of_tests, read_tests

    status, reports = 0, list[dict[str, object]]()
    for path in files_of_tests(tests):
        try:
            found = accepting.accept(read_tests(path))
        except RDiscrimError as error:
            click.echo(f"Error: nothing was accepted for {path}: {error}", err=True)
            reports.append({"tests": str(path), "error": str(error)})
            status = 2
            continue
        reports.append({**found.as_json(), "error": None})
        status = max(status, int(bool(found.lacking)))
        if not as_json:
            print_report(found)
    if as_json:
        print_report(json.dumps(reports, ensure_ascii=False, indent=1))
    sys.exit(status)
