"""Translating a call by the forms in its row of the table."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from rdiscrim.migration.migrate.translation import conversions
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.migrate.translation.rule_table import Rule

_PLACEHOLDER = re.compile(r"\{([\w.]+)((?::\w+)*)\}")
_CONDITION = re.compile(r"([\w.]+)([:=])(!?)(.*)")
_LOGICAL = {"TRUE": "True", "FALSE": "False", "T": "True", "F": "False"}


def _holds(condition: str, arguments: Arguments) -> bool:
    name, relation, negated, wanted = _CONDITION.fullmatch(condition).groups()  # type: ignore[union-attr]
    if name not in arguments:
        return False
    if relation == "=":
        given = deparse(arguments.code(name)).strip('"')
        return _LOGICAL.get(given, given) in [_LOGICAL.get(w, w) for w in wanted.split("|")]
    return arguments[name].has(*wanted.split("|")) != bool(negated)


def _applies(conditions: list[str], template: str, arguments: Arguments) -> bool:
    """Whether a form accounts for each given argument, and has all that it needs."""
    placed = {name for name, _ in _PLACEHOLDER.findall(template)}
    tested = {re.split("[:=]", condition)[0] for condition in conditions}
    if not arguments.given.keys() <= placed | tested:
        return False
    if any(name not in arguments and arguments.defaults[name] is None for name in placed):
        return False
    return all(_holds(condition, arguments) for condition in conditions)


def _facts(rule: Rule, values: dict[str, Value]) -> dict[str, Any]:
    facts: dict[str, Any] = {"named": True}
    if source := values.get(rule.keeps):
        facts = source.layout()
    if source := values.get(rule.picks):
        rows = source.rows and Rows(source.rows.faithful, source.rows.unique)
        facts = source.facts(rows=rows, least=min(source.least, MANY) if source.has("frame") else 0)
    if source := values.get(rule.by_row):
        facts |= {
            "rows": source.rows,
            "least": source.least if source.has("frame", "matrix") else 1,
        }
    if source := values.get(rule.sums):
        counted = source.has("logical") or source.is_at_least(0)
        facts |= {"whole": source.whole or source.has("logical"), "low": 0 if counted else None}
    facts["na"] = rule.makes_na or (not rule.complete and any(v.na for v in values.values()))
    if source := values.get(rule.averages):
        facts["na"] = facts["na"] or (source.least < MANY and not source.has("scalar"))
    if source := values.get(rule.counts):
        facts |= {"low": min(source.least, MANY), "whole": True, "na": False}
    stated = {
        "low": rule.low,
        "least": rule.least,
        "frame": rule.frame,
        "whole": rule.whole or None,
    }
    stated |= {"named": False if rule.unnamed else None, "invisible": rule.invisible}
    return facts | {name: fact for name, fact in stated.items() if fact is not None}


def by_template(scope: Scope, rule: Rule, arguments: Arguments) -> Value:
    forms = (code for tests, code in rule.templates if _applies(tests, code, arguments))
    template = next(forms, None)
    if template is None or arguments.dots:
        given = ", ".join(f"{name} = {arguments[name].describe()}" for name in arguments.given)
        raise Untranslatable(f"there is no rule for {arguments.call.name}({given})")
    values, uses = {}, Counter(name for name, _ in _PLACEHOLDER.findall(template))
    for name in (name for name in arguments.given if name in uses):
        value = arguments[name]
        if name not in (rule.keeps, *rule.allows_na.split()):
            value = conversions.known(scope, value)
        values[name] = scope.repeatable(value) if uses[name] > 1 else value

    def fill(placeholder: re.Match[str]) -> str:
        name = placeholder[1]
        if name not in values:
            default = str(arguments.defaults[name])
            return _LOGICAL.get(default, default)
        value = values[name]
        for conversion in placeholder[2].split(":")[1:]:
            value = getattr(conversions, conversion)(scope, value)
        return format(value)

    return scope.value(_PLACEHOLDER.sub(fill, template), **_facts(rule, values))
