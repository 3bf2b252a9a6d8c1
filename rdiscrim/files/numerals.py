"""Numbers as people and spreadsheets write them."""

from __future__ import annotations

import re
import unicodedata

BLANKS = " \t\xa0\u200b\u3000\ufeff"


def _in_any_case(*spellings: str) -> frozenset[str]:
    return frozenset(case(s) for s in spellings for case in (str, str.lower, str.upper, str.title))


# Spellings of missing, from those that can mean nothing else to those that could be a label.
MISSING = frozenset(["NA", "#N/A", "#NV", "#N/D", "#N/B"])  # with Excel's, in several languages
MISSING_NUMBER = MISSING | _in_any_case("", "NA", "N/A", "n.a.", "<NA>", "NaN", "缺失")
MISSING_MEASURE = MISSING_NUMBER | _in_any_case(".", "-", "--", "–", "—", "/", "?", "null")

GRADE = re.compile(r"[(（]\d+[)）]|\d+[-+]")  # (1) and 1- are no accountant's negatives
_PLAIN = re.compile(r"-?[0-9]+\.?[0-9]*")
_UNGROUPED = re.compile(r"-?[0-9]+\.(?![0-9]{3}$)[0-9]+")  # its point marks no thousands
_UNIT = re.compile(r"[%％$€£¥￥]")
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
    if dec == "." and _PLAIN.fullmatch(cell):
        return float(cell)
    if GRADE.fullmatch(cell):
        return None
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
    return bool(_PLAIN.fullmatch(cell)) or any(read_number(cell, mark) is not None for mark in ".,")


def is_ambiguous(cell: str) -> bool:
    """Whether the cell is one number with a decimal point and another with a comma, as 1,234 is."""
    point, comma = read_number(cell, "."), read_number(cell, ",")
    return point is not None and comma is not None and point != comma


def unit_of(cell: str) -> str:
    """The numeral's percent or currency sign, or nothing."""
    return unicodedata.normalize("NFKC", "".join(_UNIT.findall(cell)))


def shown_mark(cell: str) -> str | None:
    """The decimal mark under which alone the cell is a number, if there is one."""
    if _UNGROUPED.fullmatch(cell):  # the commonest
        return "."
    marks = [mark for mark in ".," if read_number(cell, mark) is not None]
    return marks[0] if len(marks) == 1 else None
