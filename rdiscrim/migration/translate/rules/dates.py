"""Dates. A difference of two is translated only where the script makes a number of it."""

from __future__ import annotations

import re
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import DATE, DOUBLE, TEXT
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar
from rdiscrim.migration.translate.rules import pairing, rewriting, vectors
from rdiscrim.rlang.r_code import Call, Code, Name

_FORMAT = re.compile(r"(%[YymdjFuaAbBUWVG]|[^%])*")
_DAYS_IN = {"days": 1, "weeks": 7}


@rule("as.Date", "x, format, ..., origin")
@rule("lubridate::as_date", "x")
def as_date(call: Arguments) -> Value:
    x, format_ = to.values(call.scope, call["x"]), call.constant("format")
    if call.name == "as_date" and not x.is_kind("date", "number"):
        return x.giving(py("parse_date({}, 'ymd')", x), DATE)
    origin = call.constant("origin", "1970-01-01")
    if origin != "1970-01-01":
        return x.giving(py("add_days(as_date({}), {})", origin, to.numbers(call.scope, x)), DATE)
    return x.giving(tree.call("as_date", x, *([format_] if format_ else [])), DATE)


@rule("lubridate::ymd dmy mdy", "...")
def parse(call: Arguments) -> Value:
    x = vectors.combined(call.scope, [("", each) for each in call.unnamed_values()])
    return x.giving(py("parse_date({}, {})", x, call.name), DATE)


@rule("Sys.Date lubridate::today", "")
def today(call: Arguments) -> Value:
    return scalar(py("today()"), replace(DATE, na=False))


@rule("lubridate|data.table::year quarter month day mday yday wday", "x")
def part(call: Arguments) -> Value:
    x = to.values(call.scope, call["x"])
    return x.giving(
        py("date_part({}, {})", x, call.name), replace(DOUBLE, low=0, high=9999, in_r="unknown")
    )


@rule("lubridate::floor_date", "x, unit")
def floor_date(call: Arguments) -> Value:
    x, unit = to.values(call.scope, call["x"]), call.constant("unit", "").removesuffix("s")
    if unit not in ("month", "year"):
        raise Untranslatable("floor_date() is translated for months and years")
    return x.giving(py("floor_date({}, {})", x, unit), DATE)


def formatted(x: Value, format_: str) -> Value:
    """Months and days get their English names, which the check compares with R's."""
    if not _FORMAT.fullmatch(format_):
        raise Untranslatable(f"the date format {format_} is not translated")
    return x.giving(py("format_date({}, {})", x, format_), TEXT)


@rule("months weekdays", "x, abbreviate")
def named_part(call: Arguments) -> Value:
    if not call["x"].is_kind("date"):
        raise call["x"].unsuited("dates")
    code = "%B" if call.name == "months" else "%A"
    return formatted(call["x"], code.lower() if call.choice("abbreviate", False, True) else code)


def shifted(scope: Scope, operator: str, a: Value, b: Value) -> Value:
    """A date plus or minus a number."""
    dates, days = (b, a) if operator == "+" and b.is_kind("date") else (a, b)
    if operator not in ("+", "-") or not days.is_kind("number"):
        raise Untranslatable("a difference of dates is translated inside as.numeric() only")
    node = py("add_days({}, {})" if operator == "+" else "add_days({}, -{})", dates, days)
    return Value(node, pairing.recycled_shape(DATE, dates, days), fresh=True)


def _difference(scope: Scope, code: Call) -> Value | None:
    """Without units, difftime would choose them by the values."""
    parameters = ("time1", "time2", "tz", "units")
    probe, kinds = (
        Arguments(scope.fork(), code, parameters),
        ["date", "any"] if code.name == "-" else ["date"],
    )
    are_dates = all(name in probe and probe[name].is_kind(*kinds) for name in parameters[:2])
    if not are_dates or (code.name == "difftime" and "units" not in probe):
        return None
    call = Arguments(scope, code, parameters)
    last, first = call["time1"], call["time2"]
    node, days = py("days_between({}, {})", first, last), _DAYS_IN[call.choice("units", *_DAYS_IN)]
    call.check_all_seen()
    type_ = pairing.recycled_shape(replace(DOUBLE, in_r="unknown"), last, first)
    return Value(node if days == 1 else py("{} / {}", node, days), type_, fresh=True)


def as_number(scope: Scope, code: Code) -> Value | None:
    """A difference of dates, perhaps scaled or rounded, as its number."""
    if not isinstance(code, Call) or not code.arguments or code.name in scope.variables:
        return None
    if code.name in ("-", "difftime"):
        return _difference(scope, code)
    if code.name == "diff" and scope.fork().translate(code.arguments[0]).is_kind("date"):
        days = rewriting.in_package("base::as.numeric", code.arguments[0])
        return scope.translate(replace(code, arguments=(days, *code.arguments[1:])))
    keeps_units = code.name in (
        "(",
        "/",
        "*",
        "round",
        "floor",
        "abs",
        "mean",
        "median",
        "max",
        "min",
    )
    inner = as_number(scope, code.arguments[0]) if keeps_units else None
    outer = replace(code, arguments=(Name(" days"), *code.arguments[1:]))
    return inner and scope.with_values(**{" days": inner}).translate(outer)
