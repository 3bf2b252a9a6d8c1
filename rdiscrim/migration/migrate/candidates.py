"""The translations of one statement that are worth trying, the plainest first."""

from __future__ import annotations

import contextlib
import itertools
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.migrate.trial import source_of
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.core.in_r import NeededInR
from rdiscrim.migration.translate.core.script import Plan
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.translator import Translation, Translator
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code

_MOST_GUESSES = 4  # that are tried the other way one at a time
_MOST_GENERAL_CALLS = 12  # that are made general one at a time
_SECONDS = 15  # for going through a statement's calls


@dataclass
class Candidates:
    """No two that it gives have the same Python."""

    translator: Translator
    statement: Statement
    previous: Translation
    _found: dict[str, Translation] = field(default_factory=dict)

    def share_of_r(self, translation: Translation) -> int:
        """How much of its code is left in R."""
        calls = parts_of(translation.body, self.translator.script).r_calls
        return sum(1 for call in calls for _ in r_code.walk(call.code))

    def _translated(self, plan: Plan) -> Translation:
        return self.translator.translate(self.statement, plan, self.previous)

    def _is_new(self, translation: Translation) -> bool:
        source = source_of(translation, self.translator.script)
        return self._found.setdefault(source, translation) is translation

    def _calls(self) -> Iterator[Call]:
        """Those with a rule, here and in the script's functions, from the smallest."""
        code, deadline = self.statement.code, time.monotonic() + _SECONDS
        codes = effects.code_reached(code, self.previous.variables) if code else ()
        named = RULES.keys() - {"~"}
        calls = (call for each in codes for call in effects.calls_in(each) if call.name in named)
        by_size = sorted(dict.fromkeys(calls), key=lambda call: len(list(r_code.walk(call))))
        return itertools.takewhile(lambda _: time.monotonic() < deadline, by_size)

    def _new(self, plans: Iterator[Plan]) -> Iterator[Translation]:
        for plan in plans:
            with contextlib.suppress(NeededInR):  # it is not worth an earlier statement's Python
                if self._is_new(translation := self._translated(plan)):
                    yield translation

    def _other_shapes(self, plan: Plan, guesses: tuple[Code, ...]) -> Iterator[Translation]:
        guesses = () if plan.other_shapes else guesses
        flips = [*([guess] for guess in guesses[:_MOST_GUESSES]), guesses]
        return self._new(replace(plan, other_shapes=frozenset(flip)) for flip in flips if flip)

    def _in_turn(self, plan: Plan) -> Iterator[Translation]:
        try:
            self._is_new(first := self._translated(plan))
        except NeededInR:  # perhaps only because a shape was guessed wrongly
            yield from self._other_shapes(plan, tuple(self.translator.script.guesses))
            raise
        yield first
        yield from self._other_shapes(plan, first.guesses)
        if not self.share_of_r(first):
            narrow = self._new(Plan(general_call=call) for call in self._calls())
            yield from itertools.islice(narrow, _MOST_GENERAL_CALLS)
        with contextlib.suppress(NeededInR):
            general = self._translated(Plan(general=True))
            yield from [general] * self._is_new(general)
            yield from self._other_shapes(general.plan, general.guesses)

    def usual(self, plan: Plan) -> Iterator[Translation]:
        """Plain code, other shapes of its values, and more general code; the least in R first."""
        with_r = []
        for translation in self._in_turn(plan):
            if self.share_of_r(translation):
                with_r.append(translation)
            else:
                yield translation
        yield from sorted(with_r, key=self.share_of_r)

    def with_one_call_in_r(self) -> Iterator[Translation]:
        """For when none of the usual ones gives R's results."""
        return self._new(Plan(call_in_r=call) for call in self._calls())
