"""`Sys.time`, and the time between two readings. The check replays those that R took."""

from __future__ import annotations

import re
from dataclasses import replace

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import DOUBLE, TEXT, TIME, TIME_DIFFERENCE
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar

_FORMAT = re.compile(r"(%[YymdjaAbBHMS]|[^%])+")
_SHORTHANDS = {"%F": "%Y-%m-%d", "%T": "%H:%M:%S", "%X": "%H:%M:%S"}
_UNITS = ("secs", "mins", "hours", "days", "weeks")


@rule("Sys.time", "")
def now(call: Arguments) -> Value:
    return Value(py("now()"), TIME, fresh=True)


def formatted(time: Value, format_: str | None) -> Value:
    format_ = re.sub("%.", lambda code: _SHORTHANDS.get(code[0], code[0]), format_ or "%F %T")
    if not _FORMAT.fullmatch(format_):
        raise Untranslatable(f"the time format {format_} is not translated")
    return scalar(tree.method(time, "strftime", format_), replace(TEXT, na=False, blank=False))


def as_text(scope: Scope, x: Value) -> Value:
    """A time as text, which has whole seconds before R 4.3. Any other value stays as it is."""
    if x.type != TIME:
        return x
    whole = formatted(x, None)
    return whole if scope.script.r_version < (4, 3) else replace(whole, node=py("time_text({})", x))


def between(later: Value, earlier: Value, units: str = "auto") -> Value:
    for each in (later, earlier):
        if each.type != TIME or each.may_be_null:
            raise each.unsuited("a time")
    given = [] if units == "auto" else [units]
    return Value(tree.call("difftime", later, earlier, *given), TIME_DIFFERENCE, fresh=True)


@rule("difftime", "time1, time2, tz, units")
def difftime(call: Arguments) -> Value:
    return between(call["time1"], call["time2"], call.choice("units", "auto", *_UNITS))


def in_units(call: Arguments) -> Value:
    """`as.numeric(x, units = )`."""
    if call["x"].type != TIME_DIFFERENCE:
        raise call["x"].unsuited("the time between two readings of the clock")
    node = tree.method(call["x"], "in_units", call.choice("units", *_UNITS))
    return scalar(node, replace(DOUBLE, na=False))
