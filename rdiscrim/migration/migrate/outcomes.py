"""What became of each statement."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from rdiscrim.migration.migrate.parts import Parts, parts_of
from rdiscrim.migration.migrate.settling import Settled
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.statements import STATEMENTS
from rdiscrim.migration.translate.core.value import HeldInR, RCall
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.translator import Translation
from rdiscrim.rlang import r_code

STATUSES = ("ported", "left in R", "not needed", "failed in R")
PORTED, LEFT_IN_R, NOT_NEEDED, FAILED_IN_R = STATUSES

Versions = list[ast.FunctionDef | None]


@dataclass(eq=False)
class Outcome:
    """
    Attributes
    ----------
    body, r_calls, setup : its Python, what of that runs in R, and the R code that it queues.
    detail : how its Python differed. It may quote the data, so it is never stored.
    differs : it is ported, though it differs from R as `reason` says.
    is_steady : its results neither differ from run to run, as times do, nor follow an accident.
    """

    translation: Translation
    status: str
    reason: str | None = None
    detail: str | None = None
    body: list[ast.stmt] = field(default_factory=list)
    r_calls: list[RCall] = field(default_factory=list)
    setup: str = ""
    differs: bool = False
    is_steady: bool = True

    @property
    def statement(self) -> Statement:
        return self.translation.statement


def _causes(calls: list[RCall]) -> str:
    return "; ".join(dict.fromkeys(str(each.cause) for each in calls))


def _of_statement(translation: Translation, parts: Parts, settled: Settled) -> Outcome:
    statement = translation.statement
    outcome = Outcome(translation, PORTED, body=translation.body, r_calls=parts.r_calls)
    if statement.error:
        outcome.status, outcome.reason = FAILED_IN_R, statement.error
    elif parts.r_calls:
        outcome.status, outcome.reason = LEFT_IN_R, _causes(parts.r_calls)
        if fault := settled.faults.get(statement):
            outcome.reason, outcome.detail = translation.plan.in_r or fault.summary, fault.detail
            if translation.plan.call_in_r:
                outcome.reason = f"{_causes(parts.r_calls)}: {fault.summary}"
    elif translation.is_set_up and not translation.body and not translation.data:
        outcome.status = NOT_NEEDED
    if statement in settled.volatile and outcome.status == LEFT_IN_R:
        outcome.reason = f"{outcome.reason}; it is unchecked, as R does not give the same twice"
    if harmless := settled.harmless.get(statement):
        outcome.differs = True
        outcome.reason = "; ".join(filter(None, [outcome.reason, harmless.summary]))
    if accident := settled.accidents.get(statement):
        outcome.differs, outcome.reason = True, f"it rightly differs from R: {accident}"
    return outcome


def _of_function(outcome: Outcome, versions: Versions, settled: Settled, is_in_r: bool) -> None:
    outcome.body = [version for version in versions if version]
    outcome.r_calls = parts_of(outcome.body, settled.script).r_calls
    if is_in_r or outcome.r_calls:
        outcome.status = LEFT_IN_R
        outcome.reason = _causes(outcome.r_calls) or "code that is left in R calls it"
    elif not versions:
        outcome.status, outcome.reason = NOT_NEEDED, "nothing calls it"
    elif not outcome.body:
        outcome.reason = "rdiscrim has this function"


def _names_in_r(translation: Translation, parts: Parts) -> set[str]:
    """The names that a statement's calls to R may look up."""
    codes = (code for call in parts.r_calls for code in (call.code, *call.before))
    found = {name for code in codes for name in effects.names_reached(code, translation.variables)}
    is_reflective = any(effects.finds_variables(call.code) for call in parts.r_calls)
    return found | (translation.variables.keys() if is_reflective else set())


def _add_versions(known: dict[Definition, Versions], caller: Translation, parts: Parts) -> None:
    """A twin that stands for a function stands for that function's helpers too."""
    for function, versions in parts.functions.items():
        helpers = effects.definitions_reached(function.code, caller.variables)
        found: dict[Definition, Versions] = {each: [None] for each in helpers if None in versions}
        for each, new in (found | {function: versions}).items():
            known[each] = list(dict.fromkeys([*known.get(each, ()), *new]))


def _may_be_a_method(function: Definition) -> bool:
    """R finds `print.report` or `%||%` though no code names it as a function."""
    return "." in function.name or not function.name.isidentifier()


def _unsteady(settled: Settled) -> set[Statement]:
    timed = [each for each in settled.translations if each.statement.clock]
    found = set(settled.accidents)
    for each in timed:
        if (code := each.statement.code) and effects.may_keep_the_time(code, each.variables):
            found.add(each.statement)
    for step in dataflow.flow_of(settled.script.run) if found else ():
        if any(each.statement in found for each in step.needs):
            found.add(step.statement)
    unlike = {statement for statement, fault in settled.harmless.items() if fault.variable}
    return found | unlike | settled.volatile | {each.statement for each in timed}


def outcomes_of(settled: Settled) -> list[Outcome]:
    outcomes, versions, in_r = list[Outcome](), dict[Definition, Versions](), set[str]()
    for translation in settled.translations:
        parts = parts_of(translation.body, settled.script)
        outcomes.append(_of_statement(translation, parts, settled))
        in_r |= _names_in_r(translation, parts)
        _add_versions(versions, translation, parts)
    last_in_r = max((at for at, each in enumerate(outcomes) if each.r_calls), default=-1)
    unsteady = _unsteady(settled)
    for at, outcome in enumerate(outcomes):
        outcome.is_steady = outcome.statement not in unsteady
        r_needs_it = at <= last_in_r
        if function := outcome.translation.defines:
            is_called_in_r = r_needs_it and function.name in in_r
            _of_function(outcome, versions.get(function, []), settled, is_called_in_r)
            is_method = function not in versions and _may_be_a_method(function)
            r_needs_it = is_called_in_r or (r_needs_it and is_method)
        outcome.setup = outcome.translation.setup if r_needs_it else ""
    return outcomes


def functions_needed(call: RCall, variables: effects.Variables, own: set[str]) -> list[str]:
    """The function that the call is in R for, and any without a rule that it reaches."""
    calls = [
        c for code in effects.code_reached(call.code, variables) for c in effects.calls_in(code)
    ]
    known = {*own, *RULES, *STATEMENTS, "function", "(", "::"}
    for function in (each for each in calls if each.name == "function"):
        known |= {*function.names, *r_code.names_assigned(function.arguments[-1])}
    others = (each.name for each in calls if each.name not in known)
    names = dict.fromkeys(["" if isinstance(call.cause, HeldInR) else call.cause.function, *others])
    return [name for name in names if name not in ("", *r_code.ASSIGNMENTS, "+", "{", "(", "try")]
