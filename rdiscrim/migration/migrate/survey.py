"""What the translation of one statement must know of the whole script."""

from __future__ import annotations

from rdiscrim.migration.migrate.translation import expressions
from rdiscrim.migration.migrate.translation.r_scope import (
    Script,
)
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.r_code import Call, Code, Name, is_call
from rdiscrim.migration.run.run_records import Run


def _keyed(run: Run, targets: list[Code]) -> set[str]:
    """The lists that the script fills by name."""
    names = {r_code.assigned_name(t) or "" for t in targets if is_call(t, "$")}
    for name in {r_code.assigned_name(t) or "" for t in targets if is_call(t, "[[")}:
        values = (each.assigned[name] for each in run.statements if name in each.assigned)
        if any(value and "names" in value for value in values):
            names.add(name)
    return names


def script_of(run: Run, encoding: str | None) -> Script:
    parts = [part for each in run.statements if each.code for part in r_code.walk(each.code)]
    calls = [part for part in parts if isinstance(part, Call)]
    targets = [c.arguments[0] for c in calls if c.name in r_code.ASSIGNMENTS and c.arguments]
    names = {part.name for part in parts if isinstance(part, Name)}
    for_na = {"is.na", "na.omit", "complete.cases", "drop_na", "anyNA", "na.rm", "na.action"}
    variables = {name for each in run.statements for name in (*each.assigned, *each.attached)}
    variables |= {name for call in calls if call.name == "function" for name in call.names}
    return Script(
        folder=run.script.resolve().parent,
        words=variables | {r_code.assigned_name(target) or "" for target in targets},
        mutated={r_code.assigned_name(t) or "" for t in targets if isinstance(t, Call)},
        keyed=_keyed(run, targets),
        handles_na=bool(for_na & (names | {name for call in calls for name in call.names})),
        comments=run.comments,
        translate=expressions.translate,
        statement=run.statements[0],
        encoding=encoding,
        versions=run.versions,
        captured={(each.statement, each.name) for each in (*run.calls, *run.other_calls)},
    )
