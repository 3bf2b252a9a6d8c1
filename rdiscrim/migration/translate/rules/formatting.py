"""`format` and its kin."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import TEXT, TIME
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import clock, dates

_KNOWN_TEXT = replace(TEXT, na=False)


def _counts(call: Arguments, *names: str) -> dict[str, Any]:
    return {name: to.integer(call.scope, call[name]) for name in names if call.get(name)}


def _of_numbers(call: Arguments, x: Value) -> Value:
    call.scope.needs_default("OutDec", "scipen")
    if "width" in call and ("big.mark" in call or "trim" in call):
        raise Untranslatable("format() is not translated with width beside big.mark or trim")
    call.choice("scientific", None, True, False)
    x = to.held_as_in_r(x)
    options = call.options("digits", "nsmall", "big.mark", "scientific", "trim")
    options |= _counts(call, "width") | to.spelling_of_missing(x)
    return x.giving(tree.call("format_", x, **options), _KNOWN_TEXT)


@rule("format", "x, trim, digits, nsmall, justify, width, ..., format, scientific, big.mark")
def format_value(call: Arguments) -> Value:
    format_ = call.constant("format") or call.constant("trim")  # where the method for dates has it
    if call["x"].type == TIME:
        return clock.formatted(call["x"], format_)
    x = to.values(call.scope, call["x"])
    if x.is_kind("date") or (x.is_kind("any") and isinstance(format_, str)):
        return dates.formatted(x, format_ or "%Y-%m-%d")
    if x.is_kind("text", "factor") and not format_:
        options = _counts(call, "width")
        options |= (
            {"justify": "right"} if call.choice("justify", "left", "right") == "right" else {}
        )
        return x.giving(tree.call("format_text", x, **options), _KNOWN_TEXT)
    if not x.is_kind("number", "any") or isinstance(format_, str):
        raise x.unsuited("numbers, text or dates")
    return _of_numbers(call, x)


@rule("strftime", "x, format")
def format_date(call: Arguments) -> Value:
    if call["x"].type == TIME:
        return clock.formatted(call["x"], call.constant("format"))
    if not call["x"].is_kind("date"):
        raise call["x"].unsuited("dates")
    return dates.formatted(call["x"], call.constant("format") or "%Y-%m-%d")


@rule("formatC", "x, digits, width, format, flag, mode, big.mark")
def format_c(call: Arguments) -> Value:
    call.scope.needs_default("OutDec")
    x = to.values(call.scope, call["x"])
    if not x.is_kind("number"):
        raise Untranslatable("formatC() is translated for numbers")
    format_, flag = call.choice("format", None, "f", "e", "g", "d"), call.choice("flag", "", *"0-+")
    if flag == "0" and "big.mark" in call:
        raise Untranslatable("formatC() is not translated with both big.mark and zeros to pad")
    if not format_ and x.cells.in_r not in ("integer", "double") and flag != "0":
        raise Untranslatable("formatC() needs a format, since R would choose one by the type")
    x = x if format_ else to.held_as_in_r(x)
    options = {"format": format_, **call.options("big.mark", "flag"), **_counts(call, "width")}
    options |= {} if format_ == "d" else to.spelling_of_missing(x)
    node = tree.call("format_c", x, *_counts(call, "digits").values(), **options)
    return x.giving(node, _KNOWN_TEXT)


@rule("prettyNum", "x, big.mark")
def pretty_number(call: Arguments) -> Value:
    call.scope.needs_default("OutDec", "scipen")
    x = to.values(call.scope, call["x"])
    if not x.is_kind("number"):
        raise x.unsuited("numbers")
    options = call.options("big.mark") | to.spelling_of_missing(x)
    return x.giving(tree.call("pretty_num", to.held_as_in_r(x), **options), _KNOWN_TEXT)


@rule("format.pval", "pv, digits, eps")
def format_p_value(call: Arguments) -> Value:
    call.scope.needs_default("OutDec", "scipen", "digits")
    p = to.scalar(call.scope, to.numbers(call.scope, call["pv"]))
    return p.giving(tree.call("format_pval", p, **call.options("digits", "eps")), _KNOWN_TEXT)


@rule("scales::percent", "x, accuracy")
def percent(call: Arguments) -> Value:
    """For several numbers, scales would choose the decimals by their gaps."""
    x = to.numbers(call.scope, call["x"])
    if x.ndim != 0:
        raise x.unsuited("a single value")
    accuracies = 1, 0.1, 0.01, 0.001
    decimals = accuracies.index(call.choice("accuracy", *accuracies))
    return x.giving(tree.call("percent", x, *([decimals] if decimals else [])), TEXT)
