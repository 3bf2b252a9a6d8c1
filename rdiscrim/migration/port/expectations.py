"""Which of a script's values its port should have, print and write, and under what names."""

from __future__ import annotations

import builtins
import keyword
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from rdiscrim.comparison.forms import Form, Grid, Items
from rdiscrim.comparison.measures import TRULY_TINY
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.errors import RDiscrimError, suggestion
from rdiscrim.migration.port import outputs
from rdiscrim.migration.port.environment import is_secret_path, secret_statements
from rdiscrim.migration.run.dataflow import Step, draws, flow_of, is_plot
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.random.stream import Stream
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Name, is_call
from rdiscrim.testing import wire
from rdiscrim.twins.registry import python_name

_TAKEN = {*keyword.kwlist, *dir(builtins), "np", "pd", "rd", "plt", "stats"}


@dataclass(eq=False)
class Expected:
    """One of the values that an R variable had, what a statement printed, or a written file.

    `label` is the name, with `:line` if the script goes on to overwrite the value. `spellings` are
    the port's possible names. The `last` value of a name is compared with the port's last.
    A `result` comes from a discriminant call, if the script has any. A `required` one is a model, a
    prediction, or a result that goes into no other. It is `repeated` if its statement, such as a
    loop, gave it other values first. `next_draw` is R's next uniform, if the statement drew.
    `superseded` are earlier values, which a port keeps if it leaves out a statement outside the
    analysis. `known` has the reason for each known difference, with rdiscrim's value.

    `kind` is variable, printed or file. Printing that only `shows` variables is not required
    once those match, and its `captions` are the words before its numbers. A `secret` value may
    derive from an environment variable. In one that may be `tiny`, such as a p-value, no number is
    taken for rounding. A value that was `accepted`, on that date, is the port's own and not R's.
    """

    name: str
    label: str
    file: str
    line: int
    value: Form
    spellings: list[str]
    last: bool = True
    analysis: bool = True
    result: bool = False
    required: bool = False
    repeated: bool = False
    is_index: bool = False
    next_draw: float | None = None
    superseded: list[Form] = field(default_factory=list)
    known: list[tuple[str, Form]] = field(default_factory=list)
    kind: str = "variable"
    shows: list[str] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    secret: bool = False
    tiny: bool = False
    waived: bool = False
    statement: int = 0
    accepted: str | None = None


def _index_names(code: Code) -> Iterator[str]:
    """The variables whose values are the positions in `code`: `i` in `-i`, but not in `1:i`."""
    if isinstance(code, Name):
        yield code.name
    elif isinstance(code, Call):
        negated = code.name == "-" and len(code.arguments) == 1
        if negated or code.name in ("(", "[", "[[", "c"):
            for part in code.arguments if code.name == "c" else code.arguments[:1]:
                yield from _index_names(part)


def _calls(code: Code | None, into_functions: bool = False) -> list[Call]:
    parts = r_code.walk(code, into_functions) if code else ()
    return [part for part in parts if isinstance(part, Call)]


def _indices_in(code: Code) -> Iterator[str]:
    """The variables that code uses as an index. A function's own are not the script's."""
    for call in _calls(code):
        if call.name == "function":
            yield from set(_indices_in(call.arguments[-1])) & set(r_code.names_read(call))
        for at, (name, argument) in enumerate(call.items()):
            if name == "subset" or (call.name in ("[", "[[") and at and not name):
                yield from _index_names(argument)


def _targets(code: Code | None, *functions: str) -> list[str | None]:
    """The name that each call to one of these, such as `for` or `<-`, assigns as a whole."""
    return [r_code.text_of(call.arguments[0]) for call in _calls(code) if call.name in functions]


def _draws_rows(code: Code | None) -> bool:
    """Whether a statement assigns caret's resamples, whose rows a loop or function then takes."""
    if not isinstance(code, Call) or code.name not in r_code.ASSIGNMENTS:
        return False
    return is_call(
        code.arguments[1],
        "createFolds",
        "createMultiFolds",
        "createResample",
        "createDataPartition",
    )


def _overwrites_itself(code: Code | None, name: str) -> bool:
    loops = [call for call in _calls(code) if call.name in ("for", "while", "repeat")]
    in_loop = any(name in _targets(loop, *r_code.ASSIGNMENTS) for loop in loops)
    return in_loop or _targets(code, *r_code.ASSIGNMENTS).count(name) > 1


def results_of(steps: list[Step], run: Run) -> set[Step]:
    """The statements of the analysis that make a discriminant call, or use what one gave."""
    if run.is_all_analysis:
        return {step for step in steps if step.statement.analysis}
    called, found = {capture.statement for capture in run.calls}, set[Step]()
    for step in steps:
        if step.statement.analysis and (step.statement.number in called or step.needs & found):
            found.add(step)
    return found


def _spellings(name: str, script_names: set[str]) -> list[str]:
    """The port's names for a variable, but for any that is another variable's by better right."""
    plain = name.replace(".", "_")
    options = [f"{plain}_", plain] if plain in _TAKEN else [plain]
    rivals = {python_name(other) for other in script_names - {name}}
    return [option for option in options if option == name or option not in rivals]


@dataclass(eq=False)
class _Assignment:
    name: str
    step: Step
    in_r: wire.Wire
    is_index: bool = False

    @cached_property
    def value(self) -> Form:
        return from_r(self.in_r)

    @property
    def kind(self) -> str:
        return self.value.kind if isinstance(self.value, Items) else ""


def _assignments(steps: list[Step]) -> dict[str, list[_Assignment]]:
    """Each variable's values in turn, functions aside."""
    found = defaultdict[str, list[_Assignment]](list)
    for step in steps:
        statement, code = step.statement, step.statement.code
        indices = {name for each in step.code for name in _indices_in(each) if not is_plot(code)}
        for name in indices & step.names & found.keys():
            found[name][-1].is_index = True
        values = dict(statement.assigned)
        if is_call(code, *r_code.ASSIGNMENTS) and not statement.error:
            # The run reports changes only, but a second model may well give the same accuracy.
            for name in found.keys() & _targets(code, *r_code.ASSIGNMENTS)[:1]:
                values.setdefault(name, found[name][-1].in_r)
        for name, value in values.items():
            if "function" not in (value or {}).get("class", ()):
                within = (name in indices and name not in step.names) or (
                    _draws_rows(code) and (value or {}).get("type") == "list"
                )
                found[name].append(_Assignment(name, step, value, within))
    return found


def _next_draw(step: Step) -> float | None:
    seed = step.statement.seed
    if not seed or len(seed) != 626 or not draws(step):
        return None
    return float(Stream(seed[2:], seed[1]).uniform(1)[0])


def _expected(
    values: list[_Assignment], results: set[Step], called: set[int]
) -> Iterator[tuple[Step, Expected]]:
    """The last value, the analysis's last, and each overwritten result; but no loop's counter."""
    of_analysis = [each for each in values if each.step.statement.analysis]
    for each, following in zip(values, [*values[1:], None], strict=True):
        name, statement, result = each.name, each.step.statement, each.step in results
        if name in _targets(statement.code, "for"):
            continue
        from_call = statement.number in called and is_call(statement.code, *r_code.ASSIGNMENTS)
        required = result and (from_call or each.kind in ("model", "prediction"))
        # After `p <- p$class` or `tab <- tab / n`, the later value answers for the earlier one.
        if following and name in following.step.names and following in of_analysis:
            if not required:
                continue
            required = each.kind == "model" or following.step.statement.number in called
        if following and not result and [each] != of_analysis[-1:]:
            continue
        label = f"{name}:{statement.line}" if following else name
        expected = Expected(name, label, statement.file, statement.line, each.value, [])
        expected.last, expected.analysis = following is None, statement.analysis
        expected.result, expected.required = result, required
        is_mask = (each.in_r or {}).get("type") == "logical"
        expected.is_index, expected.next_draw = each.is_index and not is_mask, _next_draw(each.step)
        expected.repeated = required and _overwrites_itself(statement.code, name)
        if expected.last and not statement.analysis:
            expected.superseded = [earlier.value for earlier in values[:-1]]
        yield each.step, expected


def _as_written(step: Step, found: list[Expected]) -> list[Expected]:
    """A loop's variables in the order of its body."""
    names = [name for code in step.code[:1] for name in r_code.names_assigned(code)]
    return sorted(found, key=lambda each: [*names, each.name].index(each.name))


def _printed(step: Step, variables: dict[Step, list[Expected]]) -> Iterator[Expected]:
    statement, values = step.statement, outputs.printed_by(step)
    if values:
        label = f"print:{statement.line}"
        found = Expected(label, label, statement.file, statement.line, Items(values), [])
        found.kind, found.analysis = "printed", statement.analysis
        found.captions = outputs.captions_of_numbers(step)
        if outputs.shows_only_variables(step):
            made = [each for maker in step.needs for each in variables[maker]]
            shown = [each for each in made if each.name in step.names] + variables[step]
            found.shows = sorted(each.label for each in shown if each.result)
        yield found


def _files(
    run: Run, folder: Path, steps: list[Step], results: set[Step], secret: set[Statement]
) -> Iterator[tuple[Step, Expected]]:
    for path, output in run.outputs.items():
        if path.suffix.lower() in outputs.FIGURES:
            continue
        writers = outputs.writers_of(path, steps)
        first, last = writers[0].statement, writers[-1]
        name = outputs.relative_name(path, folder)
        names = [] if is_secret_path(output.asked, first, secret) else [name]
        label = name if names else f"file:{first.line}"
        value = outputs.file_form(output.content)
        found = Expected(label, label, first.file, first.line, value, names, kind="file")
        found.analysis = any(each.statement.analysis for each in writers)
        found.result = found.required = not results.isdisjoint(writers)
        found.secret = any(each.statement in secret for each in writers)
        yield last, found


def _passed_on(step: Step) -> Iterator[str]:
    """The variables that a loop or block prints, or uses for another of its variables."""
    for call in _calls(step.statement.code):
        if call.name in r_code.ASSIGNMENTS:
            read = {part.name for part in r_code.walk(call) if isinstance(part, Name)}
            yield from read - set(r_code.names_assigned(call))
        elif call.name in ("print", "cat") and step.statement.shown:
            yield from r_code.names_read(call)


def _require_final_results(by_step: dict[Step, list[Expected]], results: set[Step]) -> None:
    """A result that goes into a later one is answered for by that. Any other is required."""
    used = defaultdict[Step, set[str]](set)
    for step in reversed(by_step):
        if step in results and (by_step[step] or used[step] or step.statement.outputs):
            for maker in step.needs:
                used[maker] |= step.names
            passed_on = used[step] | set(_passed_on(step))
            for each in by_step[step]:
                each.required |= each.result and each.name not in passed_on


def _number_repeats(found: list[Expected]) -> None:
    """A line, or a file that is sourced twice, may assign a name twice."""
    seen = Counter[str]()
    for each in found:
        seen[each.label] += 1
        each.label += f":{seen[each.label]}" if seen[each.label] > 1 else ""


def expectations(run: Run, folder: Path | None = None) -> list[Expected]:
    """In the script's order. Files are named from the `folder` that it ran in."""
    steps, secret = flow_of(run), secret_statements(run)
    results, called = results_of(steps, run), {capture.statement for capture in run.calls}
    assignments, variables = _assignments(steps), {step: list[Expected]() for step in steps}
    for name in sorted(assignments):
        for step, expected in _expected(assignments[name], results, called):
            expected.spellings = _spellings(name, set(assignments))
            if expected.last or not run.is_all_analysis:
                variables[step].append(expected)
    by_step = {step: _as_written(step, variables[step]) for step in steps}
    _number_repeats([each for step in steps for each in by_step[step]])
    for step in set(steps) - set(outputs.sunk(steps)):
        for each in _printed(step, variables):
            each.result = step in results
            by_step[step].append(each)
    for step, each in _files(run, (folder or run.script.parent).resolve(), steps, results, secret):
        by_step[step].append(each)
    _require_final_results(by_step, results)
    tiny = set[Step]()
    for step in steps:
        if step.needs & tiny or TRULY_TINY.search(step.statement.text):
            tiny.add(step)
        for each in by_step[step]:
            each.statement, each.tiny = step.statement.number, step in tiny
            each.secret |= step.statement in secret
    found = [each for step in steps for each in by_step[step]]
    _number_repeats([each for each in found if each.kind != "variable"])
    return found


def require_known(
    expected: list[Expected], pairs: Mapping[str, str], waived: Collection[str]
) -> None:
    variables = [each for each in expected if each.kind == "variable"]
    for names, among, what in ((pairs, variables, "variable"), (waived, expected, "result")):
        known = {name for each in among for name in (each.name, each.label)}
        for name in (name for name in names if name not in known):
            raise RDiscrimError(f"the script has no {what} '{name}'{suggestion(name, known)}")


def follow_user(
    expected: list[Expected], pairs: Mapping[str, str], waived: Collection[str]
) -> None:
    """`pairs` has the port's name for a variable or a `name:line`. The `waived` may be absent."""
    for each in (each for each in expected if each.kind == "variable"):
        if paired := pairs.get(each.label) or pairs.get(each.name):
            each.spellings = [paired]
        each.required |= each.label in pairs
    for each in expected:
        each.waived = each.label in waived or each.name in waived


def divisors_of(expected: list[Expected], run: Run) -> list[tuple[int, int]]:
    """The script's numbers of rows, each with what R may subtract from it for a variance."""
    data = [from_r(value) for each in run.statements for value in each.package_data.values()]
    found = set[tuple[int, int]]()
    for value in [*data, *(each.value for each in expected if each.kind == "variable")]:
        if isinstance(value, Grid):
            found.add((value.shape[0], 1))
        elif isinstance(value, Items) and value.kind == "model":
            counts = value.by_name().get("counts")
            sizes = [int(n) for n in counts.cells()] if isinstance(counts, Grid) else []
            found |= {(sum(sizes), len(sizes)), *((n, 1) for n in sizes)}
    return sorted((n, lost) for n, lost in found if n > 2 * lost)
