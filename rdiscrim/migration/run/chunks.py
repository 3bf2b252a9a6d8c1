"""The R code of an R Markdown or Quarto document."""

from __future__ import annotations

import re

SUFFIXES = (".rmd", ".qmd", ".rmarkdown")

_OPENING = re.compile(r"([\s>]*)`{3,}\s*\{(\w+)(.*)\}\s*$")
_CLOSING = re.compile(r"[\s>]*`{3,}\s*$")
_EVAL_IN_HEADER = re.compile(r"\beval\s*=\s*(\w+)")
_EVAL_IN_BODY = re.compile(r"#\|\s*eval\s*[:=]\s*(\w+)")
_EVAL_FOR_ALL = re.compile(r"^\s+eval:\s*(\w+)|opts_chunk\$set\(.*\beval\s*=\s*(\w+)")
_CHILD = re.compile(r"(^|[,\s])child\s*[:=]")
_NO = ("F", "FALSE", "false", "no")


def r_code_of(document: str) -> str:
    """The document with every line blank but those of the R chunks that are evaluated."""
    lines = document.split("\n")
    code, by_default = [""] * len(lines), True
    opening: re.Match[str] | None = None
    first = 0
    for at, line in enumerate([*lines, "```"]):
        if not first and (setting := _EVAL_FOR_ALL.search(line)):  # in the front matter
            by_default = setting[setting.lastindex or 0] not in _NO
        if opening and (_CLOSING.match(line) or _OPENING.match(line)):
            body = [each.removeprefix(opening[1]) for each in lines[first:at]]
            own = _EVAL_IN_HEADER.search(opening[3]) or _EVAL_IN_BODY.search("\n".join(body))
            if opening[2].lower() == "r" and (own[1] not in _NO if own else by_default):
                code[first:at] = ["" if each.startswith("#|") else each for each in body]
                options = [opening[3], *(each for each in body if each.startswith("#|"))]
                if any(map(_CHILD.search, options)):
                    code[first - 1] = "knitr::knit_child()"  # which the run reports as skipped
                for setting in filter(None, map(_EVAL_FOR_ALL.search, body)):
                    by_default = setting[setting.lastindex or 0] not in _NO
            opening = None
        if found := _OPENING.match(line):
            opening, first = found, at + 1
    return "\n".join(code)
