"""Keeping each figure on one side, while its statements are settled one by one."""

from __future__ import annotations

from rdiscrim.migration.migrate.figures.canvas import Canvas, calls_r_to_draw, drawn_with
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.migrate.trial import Fault
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.translator import Translation, Translator


class Redraw(Exception):
    """A figure that was begun in Python must stay in R, so the pass is made again."""


class Together:
    """`in_r` has the statements whose figures stay in R. It lasts from pass to pass.

    So do the `faults`, which keep the cause once every part is there for the sake of another.
    """

    def __init__(
        self,
        translator: Translator,
        in_r: set[Statement],
        faults: dict[Statement, Fault],
        canvases: list[Canvas],
    ) -> None:
        self._canvases, self._faults = canvases, faults
        self._script, self._figures, self._in_r = translator.script, translator.figures, in_r
        self._figures.in_r |= in_r
        self._begun, self._is_spoiled = set[Statement](), False

    def _is_in_r(self, translation: Translation) -> bool:
        if calls_r_to_draw(translation, self._script):
            return True
        is_partly_r = bool(parts_of(translation.body, self._script).r_calls)
        return is_partly_r and not drawn_with(translation, self._script)

    def give_up(self, statement: Statement, can_go_on: bool = False) -> bool:
        """Whether its figure was begun in Python. The pass goes on if it can, to find more such."""
        if statement not in self._begun:
            return False
        whole = self._figures.together[statement]
        self.hand_to_r(statement)
        self._is_spoiled = True
        if not can_go_on or statement.assigned or statement.seed or whole & self._figures.lasting:
            raise Redraw
        for canvas in self._canvases:
            canvas.devices[-1].panel = 0
        return True

    def hand_to_r(self, statement: Statement) -> bool:
        """Whether its figure was Python's until now. What else it computes may still be."""
        if statement not in self._figures.together or statement in self._figures.in_r:
            return False
        self._figures.leave_in_r(statement)
        self._in_r |= self._figures.together[statement]
        return True

    def cannot_be_tried(self, translation: Translation) -> bool:
        """R cannot add to what Python has drawn."""
        if translation.statement not in self._begun or not self._is_in_r(translation):
            return False
        for call in parts_of(translation.body, self._script).r_calls[:1]:
            self._faults.setdefault(translation.statement, Fault(str(call.cause), ""))
        return self.give_up(translation.statement, can_go_on=True)

    def note(self, translation: Translation) -> None:
        if whole := self._figures.together.get(translation.statement):
            if self._is_in_r(translation):
                self._figures.leave_in_r(translation.statement)
            elif translation.statement not in self._figures.in_r:
                self._begun |= whole

    def end(self) -> None:
        if self._is_spoiled:
            raise Redraw
