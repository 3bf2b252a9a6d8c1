"""Numbers as people and spreadsheets write them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from rdiscrim.inputs.cells import NumberCell

# Spellings of missing, in lower case. The second set can also be a label, so text keeps those.
MISSING = frozenset(["", "na", "n/a", "n.a.", "<na>", "nan", "null", "?", "缺失"])
MISSING |= {"#n/a", "#nv", "#n/d", "#n/b"}  # Excel's, in its European languages
MISSING_NUMBER = MISSING | {".", "-", "--", "–", "—", "/"}
# Among whole numbers these may be a grade of their own, so they are missing only among fractions.
MISSING_MEASURE = MISSING_NUMBER | {"none", "missing", "无"}

_SPACES = " '’"
_FORMS = {
    mark: re.compile(
        rf"([-+]?)((?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{other}{_SPACES}][0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
        r"([eE][-+]?[0-9]+)?( ?%)?"
    )
    for mark, other in (".,", ",.")
}
_UNGROUP = {mark: str.maketrans(mark, ".", other + _SPACES) for mark, other in (".,", ",.")}
_CURRENCY = re.compile(r"(?:^|(?<=^[-(]))[$€£¥] ?| ?[$€£¥]$")
_INFINITE = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


def read_number(cell: str, dec: str) -> float | None:
    """The cell's value when `dec` is the decimal mark, or None if it is no number."""
    if isinstance(cell, NumberCell):
        return cell.value
    if not cell.isascii():
        if any(char.isdigit() and not char.isdecimal() for char in cell):  # 10² is not 102
            return None
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    cell = _CURRENCY.sub("", cell, count=1)
    if cell.startswith("(") and cell.endswith(")"):
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    if not (match := _FORMS[dec].fullmatch(cell)):
        return float(cell) if _INFINITE.fullmatch(cell) else None
    value = float(match[1] + match[2].translate(_UNGROUP[dec]) + (match[3] or ""))
    return value / 100 if match[4] else value


def is_numeral(cell: str) -> bool:
    return read_number(cell, ".") is not None or read_number(cell, ",") is not None


def is_ambiguous(cell: str) -> bool:
    """Whether the cell is one number with a decimal point and another with a comma, as 1,234 is."""
    point, comma = read_number(cell, "."), read_number(cell, ",")
    return point is not None and comma is not None and point != comma


def shown_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark of most of the cells that can be read in only one way, if there are any."""
    lead = seen = 0
    for cell in cells:
        if "." in cell or "," in cell:
            vote = (read_number(cell, ".") is None) - (read_number(cell, ",") is None)
            lead, seen = lead + vote, seen + abs(vote)
            if seen == 1000:
                break
    return None if not seen else "," if lead > 0 else "."
