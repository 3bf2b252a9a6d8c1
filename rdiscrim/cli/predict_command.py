"""`rdiscrim predict`."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
from pathlib import Path
from typing import Any

import click

from rdiscrim.cli.common import PATH, closable_output, overwrite_option, utf8_text, version_option
from rdiscrim.cli.file_options import file_options
from rdiscrim.errors import RDiscrimError

_NOT_CSV = (".xlsx", ".xls", ".ods", ".rds", ".rdata", ".rda", ".sav", ".dta", ".sas7bdat", ".gz")


@click.command()
@click.argument("model", type=PATH)
@click.argument("file", type=PATH)
@click.option(
    "-o", "--output", type=PATH, help="The CSV file to write; by default, standard output."
)
@click.option(
    "--method",
    type=click.Choice(["plug-in", "predictive", "debiased"]),
    default="plug-in",
    show_default=True,
    help="MASS's prediction method.",
)
@click.option("--model-name", type=utf8_text, help="The model in an .RData file.")
@overwrite_option
@file_options
@version_option
def predict(
    model: Path,
    file: Path,
    output: Path | None,
    method: str,
    model_name: str | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Apply a saved model: the file's own columns, then each row's class and posteriors.

    MODEL is rdiscrim's JSON, or R's .rds or .RData. FILE is anything that fit takes.

    \b
    Example:
      rdiscrim predict model.json data/bankruptcy.csv -o classified.csv
    """
    from rdiscrim.cli.file_arguments import open_table, progress
    from rdiscrim.cli.overwriting import protect
    from rdiscrim.files.classify import classify_file
    from rdiscrim.files.documents import replacing
    from rdiscrim.files.saved_models import load

    protect([model, file], {"table of predictions": output or _redirected()}, overwrite)
    if output and output.suffix.lower() in _NOT_CSV:
        raise RDiscrimError(
            f"the output is CSV, which Excel opens. Name it {output.with_suffix('.csv')}."
        )
    fitted = load(model, model_name)
    with closable_output():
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
