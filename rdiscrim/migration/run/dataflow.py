"""Which statements are a script's analysis.

They are its discriminant calls, the statements that those depend on, and the statements that use
their results, plots and other models aside. In a script without such a call, they are all but its
plots and its set-up.
"""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdiscrim.migration.run.run_records import Capture, Run, Statement
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, is_call
from rdiscrim.twins.declarations import declarations

_WORDS = {
    kind: frozenset(names.split())
    for kind, names in tomllib.loads(
        Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8")
    ).items()
}
TEXTBOOK = re.compile(
    r"(discrimini?ant\.(distance|bayes|fisher)|distinguish\.(distance|bayes)|discrim\.dist)$"
)
_ROLES = {name: each.role for name, each in declarations().items()}
_DISCRIMINANT = {name for name, role in _ROLES.items() if role == "discriminant"}
_OTHER_MODELS = _WORDS["other_models"] | {name for name in _ROLES if _ROLES[name] == "classifier"}
_TWINNED = {"lda", "lda2", "qda", "mahalanobis", *_DISCRIMINANT}
_TRAIN_METHODS = _WORDS["train_methods"] | _TWINNED
_WRAPPERS = ("print", "invisible", "suppressWarnings", "suppressMessages", "(")
_FUNCTION_POSITIONS = {
    **dict.fromkeys(("do.call", "Map", "mapply"), 0),
    **dict.fromkeys(("lapply", "sapply", "vapply", "mclapply", "map", *r_code.PIPES), 1),
    **dict.fromkeys(("apply", "by", "tapply", "map2"), 2),
}


def is_plot(code: Code | None) -> bool:
    """Whether a statement does nothing but draw, or build a picture."""
    while isinstance(code, Call) and code.name == "+":  # a long sum is too deep for recursion
        if any(map(is_plot, code.arguments[1:])):
            return True
        code = code.arguments[0] if code.arguments else None
    if not isinstance(code, Call):
        return False
    if code.name in _WORDS["plots"] or code.name.startswith(("geom_", "gg", "fviz_", "plot")):
        return True
    if code.name in r_code.PIPES:
        return any(map(is_plot, code.arguments))
    if code.name in ("{", "if"):
        steps = code.arguments[code.name == "if" :]
        return bool(steps) and all(map(is_plot, steps))
    inner = code.name in (*r_code.ASSIGNMENTS, *_WRAPPERS, "for", "with")
    return inner and any(map(is_plot, code.arguments[-1:]))


def _function_given(call: Call) -> str | None:
    """The name of the function that `do.call`, `lapply` or one of their kin is to call."""
    if call.name not in _FUNCTION_POSITIONS:
        return None
    named = [code for name, code in call.items() if name in ("FUN", "what", "f", ".f")]
    given = named or call.arguments[_FUNCTION_POSITIONS[call.name] :]
    return (r_code.text_of(given[0]) or Call(given[0]).name) if given else None


def _functions_applied(step: Step) -> Iterator[Call]:
    """A statement's calls, with those that it leaves to `lapply`, `do.call` or a pipe."""
    for call in step.calls():
        yield call
        if name := _function_given(call):
            yield r_code.call(name)


def _trained_method(call: Call) -> str | None:
    return r_code.text_of(dict(call.items()).get("method", call)) if call.name == "train" else None


def _has_a_twin(call: Call, packages: Iterable[str]) -> bool:
    """Whether it is a discriminant call that can be checked. vegan's rda is an ordination."""
    if call.name == "rda":
        return "klaR" in packages or "vegan" not in packages
    return (_trained_method(call) or call.name) in _TWINNED or bool(TEXTBOOK.match(call.name))


def _lacks_a_twin(call: Call) -> bool:
    """Or may have been called in a way that is not watched, as `dapc` of a genind is."""
    lacking = _WORDS["unsupported"] | _DISCRIMINANT - {"rda"}
    return call.name in lacking or _trained_method(call) in _WORDS["train_methods"]


def _set_apart(run: Run) -> None:
    """Move the calls that are no discriminant analysis to `other_calls`, or drop them.

    A script without a discriminant call has its other classifiers as its analysis.
    """
    kinds: dict[int | None, str] = {}
    for capture in run.calls:
        settings = [capture.values.get(name) or {} for name in ("method", "family")]
        method, family = (str(each.get("values", [""])[0]) for each in settings)
        kind: str = _ROLES.get(capture.name, "other")
        if not capture.workflow or (capture.name == "train" and method in _TRAIN_METHODS):
            kind = "discriminant"
        elif "object" in capture.written:
            kind = kinds.get(capture.fit, "")
        elif capture.name == "train":
            kind = "classifier" if method in declarations()["train"].trained else ""
        elif capture.name == "glm" and not family.startswith("binomial"):
            kind = ""
        kinds[capture.number] = kind
    main = "discriminant" if "discriminant" in kinds.values() else "classifier"
    run.other_calls = [each for each in run.calls if kinds[each.number] not in (main, "")]
    run.calls = [each for each in run.calls if kinds[each.number] == main]


@dataclass(eq=False)
class Step:
    """A statement in the flow of data. `code` includes the script's functions that it calls."""

    statement: Statement
    code: list[Code] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    needs: set[Step] = field(default_factory=set)
    draws_after: list[Step] = field(default_factory=list)

    def calls(self) -> Iterator[Call]:
        for code in self.code:
            yield from (part for part in r_code.walk(code) if isinstance(part, Call))


def defined_function(code: Code | None) -> tuple[str, Call] | None:
    if isinstance(code, Call) and code.name in r_code.ASSIGNMENTS:
        name, value = r_code.text_of(code.arguments[0]), code.arguments[1]
        if name and isinstance(value, Call) and value.name == "function":
            return name, value
    return None


def _targets(statement: Statement) -> list[str]:
    """What a statement assigned, or would have if it had not failed."""
    if statement.code is None:
        return re.findall(r"^\s*([\w.]+)[^=<\n(]*(?:<-|=)", statement.text)
    return [*r_code.names_assigned(statement.code), *statement.assigned]


def _step(statement: Statement, functions: dict[str, Call]) -> Step:
    step = Step(statement)
    if statement.code is None:
        step.names = set(re.findall(r"[^\W\d][\w.]*", re.sub("#.*", "", statement.text)))
    elif not defined_function(statement.code):
        step.code.append(statement.code)
    for code in step.code:  # the list grows by each function that is named
        for name in r_code.names_read(code):
            if name in functions and name not in step.names:
                step.code.append(functions[name])
            step.names.add(name)
    return step


def _failed_to_attach(statement: Statement) -> bool:
    return bool(statement.error) and is_call(statement.code, "attach")


def flow_of(run: Run) -> list[Step]:
    """Each statement, with those whose variables, files or random stream it takes over."""
    steps, functions, drawn = list[Step](), dict[str, Call](), list[Step]()
    makers: dict[str, set[Step]] = defaultdict(set)
    attached, writers = dict[str, Step](), dict[str, Step]()
    for statement in run.statements:
        steps.append(step := _step(statement, functions))
        for name in step.names:
            step.needs |= makers[name] or ({attached[name]} if name in attached else set())
        if statement.error:  # a name that it lacks may be a column of data that did not attach
            step.needs |= {each for each in steps[:-1] if _failed_to_attach(each.statement)}
        step.needs |= {writers[asked] for asked, _ in statement.files if asked in writers}
        writers |= dict.fromkeys(statement.written, step)
        attached |= dict.fromkeys(statement.attached, step)
        for name in statement.removed:
            makers[name] = set()
        for name in _targets(statement):
            makers[name] = {step} | (makers[name] if statement.error else set())
            functions.pop(name, None)
        if definition := defined_function(statement.code):
            functions[definition[0]] = definition[1]
        if is_call(statement.code, "set.seed") and not statement.error:
            drawn = [step]
        elif statement.seed:
            step.draws_after, drawn = drawn, [*drawn, step]
    return steps


def _unsupported_calls(step: Step, run: Run, own: set[str]) -> Iterator[Capture]:
    statement = step.statement
    seen = {
        each.name.rpartition(":")[2] for each in run.calls if each.statement == statement.number
    }
    names = (call.name for call in _functions_applied(step) if _lacks_a_twin(call))
    for name in dict.fromkeys(name for name in names if name not in seen | own):
        yield Capture(
            -len(run.calls) - 1,
            name,
            statement.file,
            statement.line,
            " ".join(statement.text.split())[:300],
            statement.number,
            obstacle=f"rdiscrim has no twin of this {name} to check it against.",
        )


def is_draw(function: str) -> bool:
    declared = declarations().get(function)
    return function in _WORDS["draws"] or bool(declared and declared.draws)


def draws(step: Step) -> bool:
    """Whether a statement calls a function that draws random numbers, tie-breaking aside."""
    return any(is_draw(call.name) for call in step.calls())


def _only_draws(step: Step, own: set[str]) -> bool:
    """A value from the script's `own` function is no picture merely for the function's name."""
    if not is_plot(step.statement.code):
        return False
    drawn = (call for call in step.calls() if is_plot(r_code.call(call.name)))
    return not _targets(step.statement) or any(call.name not in own for call in drawn)


def _sets_up(code: Code | None) -> bool:
    """As `library(x)` does, or `if (!require(x)) install.packages("x")`."""
    if not isinstance(code, Call):
        return False
    if code.name in ("{", "if", *_WRAPPERS):
        return all(map(_sets_up, code.arguments[code.name == "if" :]))
    return code.name in _WORDS["set_up"]


def _with_needs(steps: Iterable[Step], called: set[int], aside: set[Step]) -> set[Step]:
    found, waiting = set[Step](), list(steps)
    while waiting:
        step = waiting.pop()
        if step not in found and step not in aside:
            found.add(step)
            waiting += step.needs
            # predict() moves the stream to break ties, which hardly makes it depend on a draw.
            if step.statement.number not in called or draws(step):
                waiting += step.draws_after
    return found


def mark_analysis(run: Run) -> None:
    """Set each statement's `analysis`, and list the discriminant calls that have no twin."""
    _set_apart(run)
    steps = flow_of(run)
    own = {found[0] for each in run.statements if (found := defined_function(each.code))}
    for step in steps:
        run.calls += _unsupported_calls(step, run, own)
    order = {statement.number: at for at, statement in enumerate(run.statements)}
    run.calls.sort(key=lambda capture: order.get(capture.statement, 0))
    called = {capture.statement for capture in run.calls}
    plots = {step for step in steps if _only_draws(step, own)}

    def is_discriminant(step: Step) -> bool:
        if step.statement.number in called or not step.statement.error:
            return step.statement.number in called
        calls: Iterable[Call] = _functions_applied(step)
        if step.statement.code is None:
            calls = map(r_code.call, re.findall(r"([\w.]+)\s*\(", step.statement.text))
        return any(_has_a_twin(call, run.versions) for call in calls)

    core = {step for step in steps if step not in plots and is_discriminant(step)}
    fitting = _OTHER_MODELS - own
    models = {step for step in steps if {call.name for call in step.calls()} & fitting}
    for step in steps:
        if step.needs & (models - core) and "predict" in step.names:
            models.add(step)
    drawing = {step for step in steps if any(map(is_plot, step.calls()))}
    plots |= {step for step in drawing - core if not _targets(step.statement)}
    if not core:
        run.is_all_analysis = True
        for step in set(steps) - plots:
            step.statement.analysis = not _sets_up(step.statement.code)
        return
    aside, users = plots | (models - core), set(core)
    for step in steps:
        tidies_up = is_call(step.statement.code, "rm", "remove", "detach")
        if step.needs & users and step not in aside and not tidies_up:
            users.add(step)
    for step in _with_needs(core, called, set()) | _with_needs(users, called, aside):
        step.statement.analysis = True
