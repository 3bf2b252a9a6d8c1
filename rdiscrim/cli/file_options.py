"""The options for reading a data file."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import click

from rdiscrim.cli.common import utf8_text


def file_options(command: Callable[..., Any]) -> Callable[..., Any]:
    options = [
        click.option("--sep", help="The separator, if it is not found: a character, tab or space."),
        click.option("--dec", type=click.Choice([".", ","]), help="The decimal mark."),
        click.option(
            "--header/--no-header", default=None, help="Whether the first row names the columns."
        ),
        click.option("--skip", type=click.IntRange(min=0), default=0, help="Lines to skip first."),
        click.option(
            "--na",
            multiple=True,
            type=utf8_text,
            help="A cell that means missing; may be repeated.",
        ),
        click.option("--quote", help="The quote characters; '' for none."),
        click.option("--fill", is_flag=True, help="Take the last cells of short lines as missing."),
        click.option("--comment-char", help="The character that starts a comment; '' for none."),
        click.option("--encoding", help="The encoding if it is not UTF-8, such as gbk or cp1252."),
        click.option("--name", type=utf8_text, help="The data frame in an .RData file."),
        click.option(
            "--value-labels",
            type=click.Choice(["auto", "labels", "codes"]),
            default="auto",
            help="For SPSS and Stata. auto takes a column's labels if all its values have one.",
        ),
        click.option("--range", type=utf8_text, help="A workbook's cells, such as B3:F40."),
        click.option(
            "--sheet", type=utf8_text, help="A workbook's sheet, by name or by number from 1."
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


# The library's messages name its arguments; here they are options.
_AS_OPTIONS = {
    r"header=True": "--header", r"header=False": "--no-header", r"fill=True": "--fill",
    r"\b(sep|dec|quote|skip)=": r"--\1 ", r"\bgive sep\b": "give --sep", r"\(dec\)": "(--dec)",
    r"\bna_strings\b": "--na", r"\bfile_encoding\b": "--encoding", r"var_equal=True": "--var-equal",
    r"\bUse lda\.": "Use --model lda.", r"\bpooled=True": "--option pooled=TRUE",
}  # fmt: skip


def with_option_names(message: object) -> str:
    text = str(message)
    for pattern, option in _AS_OPTIONS.items():
        text = re.sub(pattern, option, text)
    return text
