"""`rdiscrim migrate`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rdiscrim.cli.common import json_option, print_report, version_option
from rdiscrim.cli.script_options import altered_option, script_options

if TYPE_CHECKING:
    from rdiscrim.migration.run.running import Settings


@click.command()
@click.argument("script", metavar="SCRIPT_OR_FOLDER", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    help="The folder for the program, its data, its test and the report.",
)
@altered_option
@script_options
@json_option
@version_option
def migrate(
    script: Path, output: Path, altered: int | None, settings: Settings, as_json: bool
) -> None:
    """Turn an R script, or a folder of them, into Python, checking each statement against R.

    Each script really runs, with your permissions. No file is ever overwritten. The exit status is
    0 if the program needs no R, 1 if it works but needs R, and 2 if there is no checked program.

    \b
    Example:
      rdiscrim migrate r_reference/worked_examples.R -o migrated
    """
    from rdiscrim.migration.migrate import migrating

    work = migrating.migrate_project if script.is_dir() else migrating.migrate
    migration = work(script, output, settings, altered)
    print_report(migration, as_json)
    sys.exit(migration.exit_status)
