"""Lines of text as records of fields, and which separator does that best.

R keeps quoted text exactly, and `write.table` escapes a quote with a backslash. The csv module
reports neither, so quoted lines are split here.
"""

from __future__ import annotations

import itertools
import re
import statistics
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.numerals import is_numeral

Record: TypeAlias = tuple[int, list[str]]  # a line number and its fields

BLANKS = " \t\n\r\x00\xa0\u200b\u3000\ufeff"
SPACES = ""  # R's sep for any run of white space
MOST_QUOTED_LINES = 200
_SEPARATORS = ("\t", ";", ",", "，", SPACES)
_NO_DATA = re.compile(r"```\w*\s*|#([#\s][^,;\t]*)?\s*")


class Quoted(str):
    """A field that stood in quotes."""


def _field_pattern(sep: str, quotes: str) -> re.Pattern[str]:
    pad = "[ ]*" if sep != " " else ""
    end = rf"{pad}(?:{re.escape(sep)}|(?P<last>\Z))" if sep else r"(?:\s*(?P<last>\Z)|\s+)"
    doubled, escaped = r'"(?P<doubled>(?:[^"]++|"")*+)"', r'"(?P<escaped>(?:[^"\\]++|\\"|\\)*+)"'
    forms = ([doubled, escaped] if sep else [escaped, doubled]) if '"' in quotes else []
    forms += [r"'(?P<single>[^']*+)'"] * ("'" in quotes)
    opening = '(?! *")' if '"' in quotes else ""
    plain = rf"{opening}(?P<plain>[^{re.escape(sep)}]*+)" if sep else rf"{opening}(?P<plain>\S++)"
    return re.compile(rf"{pad}(?:{'|'.join([*forms, plain])}){end}")


def _split(text: str, pattern: re.Pattern[str]) -> list[str] | None:
    """The fields, or None while a quote is open."""
    fields: list[str] = []
    at = 0
    while match := pattern.match(text, at):
        if match["plain"] is not None:
            fields.append(match["plain"].strip(BLANKS))
        else:
            found = match.groupdict()
            if found.get("doubled") is not None:
                fields.append(Quoted(found["doubled"].replace('""', '"')))
            else:
                fields.append(
                    Quoted((found.get("escaped") or found.get("single") or "").replace('\\"', '"'))
                )
        if match["last"] is not None:
            return fields
        at = match.end()
    return None


def records(
    lines: Iterable[str], sep: str, quote: str | None, name: str, skip: int = 0
) -> Iterator[Record]:
    """Each record that holds anything, after the first `skip` lines."""
    quotes = quote if quote is not None else '"' if sep else "\"'"
    pattern = _field_pattern(sep, quotes)
    double, single = '"' in quotes, "'" in quotes
    numbered = itertools.islice(enumerate(lines, 1), skip, None)
    for number, line in numbered:
        if line[0:1] in "#`" and _NO_DATA.fullmatch(line):
            continue
        if (double and '"' in line) or (single and "'" in line):
            line = line if sep else line.lstrip()
            while (fields := _split(line.removesuffix("\n"), pattern)) is None:
                at, more = next(numbered, (0, ""))
                if not more or at - number > MOST_QUOTED_LINES:
                    raise RDiscrimError(
                        f"{name}, line {number}: a quoted field does not end where it should. "
                        'Correct the quotes, or pass quote="" if they are ordinary text.'
                    )
                line += more
        else:
            fields = [field.strip(BLANKS) for field in line.split(sep or None)]
        if any(fields):
            yield number, fields


def detect_separator(lines: list[str], quote: str | None) -> str:
    """The separator that gives the most regular rows and the most numbers."""

    def merit(sep: str) -> float:
        rows = []
        try:
            for _, fields in records(lines, sep, quote, ""):
                rows.append(fields)
        except RDiscrimError:  # the sample may end inside a quoted field
            pass
        if not rows:
            return -1
        width = statistics.mode(map(len, rows[len(rows) // 2 :]))
        regular = sum(len(row) == width for row in rows) + (len(rows[0]) == width - 1) / 2
        cells = [cell for row in rows for cell in row[:50] if cell]
        numeric = sum(
            is_numeral(cell) and not cell.startswith(",") and not cell.endswith(",")
            for cell in cells
        )
        if width == 1:
            return 0.5 * (sep == ",")
        # Decimal commas split rows as regularly as a separator does, but they leave a header whole.
        headed = any(
            len(row) == width and (i == 0 or "," not in "".join(row)) for i, row in enumerate(rows)
        )
        preferred = sep in ("\t", ";") and headed and regular >= 0.8 * len(rows)
        return (regular / len(rows) + numeric / max(len(cells), 1)) * (
            1 if sep else 0.9
        ) + preferred

    return max(_SEPARATORS, key=merit)
