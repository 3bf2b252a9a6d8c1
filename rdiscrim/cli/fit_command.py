"""`rdiscrim fit`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from rdiscrim.cli.common import (
    PATH,
    NumberRange,
    json_option,
    overwrite_option,
    print_report,
    utf8_text,
    version_option,
)
from rdiscrim.cli.file_options import file_options
from rdiscrim.inputs.collation import COLLATIONS, Collation, collating
from rdiscrim.models.families import FAMILIES


@click.command()
@click.argument("file", type=PATH)
@click.argument("formula", type=utf8_text)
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
    "--prior", type=utf8_text, help="Priors in level order (0.3,0.7) or by label (a=1/3,b=2/3)."
)
@click.option(
    "--collation",
    type=click.Choice(COLLATIONS),
    help="The order of text levels, as in this locale of R's; zh_CN is by pinyin.",
)
@click.option("--var-equal", is_flag=True, help="One covariance for the distance or bayes rule.")
@click.option(
    "--option",
    "settings",
    multiple=True,
    type=utf8_text,
    metavar="NAME=VALUE",
    help="One of the family's own options, such as nu=4 or gamma=0.1. It can be repeated.",
)
@click.option("--subset", type=utf8_text, help="An R condition that chooses the rows to fit.")
@click.option(
    "--unknown",
    multiple=True,
    type=utf8_text,
    help="A label that marks the rows to classify, such as 待判.",
)
@click.option("--cv", is_flag=True, help="Also report leave-one-out accuracy.")
@click.option(
    "--folds",
    type=click.IntRange(min=2),
    help="Also report the accuracy over this many of caret's folds. It tunes rda, if need be.",
)
@click.option(
    "--holdout",
    type=NumberRange(0, 1, min_open=True, max_open=True),
    help="The share of rows to set aside for testing.",
)
@click.option(
    "--seed",
    type=int,
    default=1,
    show_default=True,
    help="R's seed for --folds, --holdout and mve.",
)
@click.option("--summary", is_flag=True, help="Print the whole report.")
@click.option("--plot", type=PATH, help="Draw the fit in this PNG, PDF or SVG file.")
@click.option("--report", type=PATH, help="Write the report, with figures, to this HTML file.")
@click.option("--save", type=PATH, help="Save the model: for R as .rds, else as JSON.")
@overwrite_option
@json_option
@file_options
@version_option
def fit(
    file: Path,
    formula: str,
    as_json: bool,
    overwrite: bool,
    collation: Collation | None,
    **options: Any,
) -> None:
    """Fit a model to a file, and classify the rows whose class is missing.

    FILE is text, a workbook, or a file from R, SPSS, Stata or SAS.

    \b
    Example:
      rdiscrim fit data/bankruptcy.csv "class ~ ." --cv --save model.json
    """
    from rdiscrim.cli.analysis import Request, analyse
    from rdiscrim.cli.file_arguments import open_table
    from rdiscrim.cli.overwriting import protect

    outputs = {"plot": options["plot"], "report": options["report"], "model": options["save"]}
    protect([file], outputs, overwrite)
    with collating(collation):
        table = open_table(file, options)
        print_report(analyse(table, Request(formula, **options)), as_json)
