"""`sink`, when the script opens and closes each of its files at the top level."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.migration.translate.passes import survey


@rule("sink", "file, append, type, split")
def sink(call: Arguments) -> Value:
    """What stays in R prints through Python, and so into Python's file."""
    script, file = call.scope.script, call.get("file")
    call.choice("type", "output")
    if not survey.has_only_plain_sinks(script.run) or (not file and "report" not in script.options):
        raise Untranslatable("sink() is translated at the top level, for one file at a time")
    if not file:
        script.options.remove("report")
        return replace(NOTHING, node=tree.call("sink"))
    path = to.scalar(call.scope, file)
    if not path.is_kind("text") or script.encoding:
        raise path.unsuited("the name of a file in UTF-8")
    node = tree.call("sink", path, **call.options("append", "split"))
    call.check_all_seen()
    script.options.add("report")
    return replace(NOTHING, node=node)
