"""Blocks, assignments, `if`, `tryCatch` and loops."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace

from rdiscrim.migration.translate.core import assignment, in_r, joins, tree
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.catching import Catching, catching
from rdiscrim.migration.translate.core.scope import Scope, Variables, either_variables
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ARRANGED,
    NUMBER,
    SOME_COLUMN,
    TEXT,
    Array,
    Axis,
    Frame,
    Function,
    ListOf,
    Mixed,
    Null,
    Record,
    Type,
    holds_handles,
    is_ggplot,
    new_token,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, NULL, HeldInR, Untranslatable, Value
from rdiscrim.migration.translate.passes import collecting, simplify
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Name, is_call

Use = Callable[[Scope, Value], None]  # what is done with the value of a statement

_MOST_PASSES = 10


def discard(scope: Scope, value: Value) -> None:
    if value.r_call:
        in_r.run(scope, value.r_call, shows=False)
    elif not tree.is_simple(value.node):
        scope.body.append(ast.Expr(value.node))


def show(scope: Scope, value: Value) -> None:
    if not value.visible:
        discard(scope, value)
    elif value.r_call:
        in_r.run(scope, value.r_call, shows=True)
    elif isinstance(value.type, Function) or holds_handles(value.type):
        raise HeldInR(value.node)
    elif value.type == ARRANGED:
        scope.needs_default("last")
        scope.emit("{}.show()", value)
    elif is_ggplot(value.type):
        if "last" in scope.script.options and not tree.is_simple(value.node):
            assignment.assign_name(scope, "last_plot", value)
            value = scope.read("last_plot")
        scope.emit("add_page({})" if "file" in scope.script.options else "{}.show()", value)
    elif value.is_kind("text") and value.array.is_glue and not value.may_be_null:
        scope.needs_default("sink")
        scope.emit("cat({}, sep='\\n')" if value.ndim else "print({})", value)
    elif "report" in scope.script.options:
        scope.emit("print({})", to.printout(scope, value))
    elif value.may_be_null and not value.shows_null:
        scope.needs_default("sink")
        value = scope.repeatable(value, "result")
        printing = tree.statement("print({})", value)
        scope.body.append(ast.If(py("{} is not None", value), [printing], []))
    else:
        scope.needs_default("sink")
        is_list = isinstance(value.type, Record | ListOf) and not value.may_be_null
        scope.emit("print(itemized({}))" if is_list else "print({})", value)


def give_back(scope: Scope, value: Value) -> None:
    if isinstance(value.type, Function):
        raise Untranslatable("it returns a function")
    scope.results.append(value)
    is_none = isinstance(value.node, ast.Constant) and value.node.value is None
    scope.body.append(ast.Return(None if is_none else value.node))
    scope.ended = True


def _block(scope: Scope, block: Call, use: Use) -> None:
    comments, first = scope.script.run.comments.get(scope.file, {}), scope.line
    places, written = block.lines or [(0, -1)] * len(block.arguments), len(scope.body)
    for at, (code, (line, last)) in enumerate(zip(block.arguments, places, strict=True)):
        has_block = any(is_call(part, "{") for part in r_code.walk(code))
        lines = range(first, line if has_block else last + 1)
        scope.body += [tree.comment(comments[n]) for n in lines if comments.get(n, "").strip("# ")]
        scope.line, first = line or scope.line, max(first, last + 1)
        perform(scope, code, use if at == len(block.arguments) - 1 else discard)
        if scope.ended:
            break
    scope.body[written:] = collecting.started_once(scope.body[written:], scope.script.list_starts)
    if not block.arguments:
        use(scope, NOTHING)


def condition(scope: Scope, value: Value) -> Value:
    """One truth value. R stops at NA here, and so does Python."""
    return to.scalar(scope, to.logical(scope, value))


def _branch(scope: Scope, code: Code | None, use: Use) -> Scope:
    branch = scope.fork()
    perform(branch, code, use) if code else use(branch, NOTHING)
    return branch


def _dead_branch(scope: Scope, code: Code | None, use: Use) -> Scope:
    """One that a function's arguments rule out. It is kept for other callers, if it is Python."""
    try:
        branch = _branch(replace(scope, results=[], exits=[]), code, use)
        if not scope.script.r_calls.keys() & set(tree.walk(branch.body)):
            return branch
    except Untranslatable:
        pass
    refusal = tree.statement("raise NotImplementedError({})", "The R script never got here.")
    return replace(scope, body=[refusal])


def _if(scope: Scope, code: Call, use: Use) -> None:
    test = condition(scope, scope.translate(code.arguments[0]))
    codes = {True: code.arguments[1], False: (*code.arguments, None)[2]}
    is_decided = test.constant is not None and not tree.names_in(test.node)
    if is_decided and isinstance(code.arguments[0], Call):  # by types, as is.matrix(x) is
        taken = codes[bool(test.constant)]
        return perform(scope, taken, use) if taken else use(scope, NOTHING)
    live = [outcome for outcome in codes if test.constant in (None, outcome)]
    yes, no = branches = [
        (_branch if outcome in live else _dead_branch)(scope, each, use)
        for outcome, each in codes.items()
    ]
    otherwise = [] if [getattr(each, "value", 1) for each in no.body] == [None] else no.body
    scope.body.append(ast.If(test.node, tree.block(yes.body), otherwise and tree.block(otherwise)))
    going_on = [
        b for b, outcome in zip(branches, codes, strict=True) if outcome in live and not b.ended
    ]
    _adopt(scope, either_variables(branch.variables for branch in going_on))
    scope.ended = not going_on
    if no.body and not otherwise and going_on:
        scope.body += no.body


def _try(scope: Scope, code: Catching, use: Use) -> bool:
    """Whether it was written. One with a call to R in it is better left there whole."""
    results, error = list(scope.results), tree.name(scope.script.new_name("error"))
    try:
        tried, before = _branch(scope, code.tried, use), scope.fork()
        _adopt(before, either_variables([scope.variables, tried.variables]))
        message = Value(py("str({})", error), Array(replace(TEXT, na=False)))
        handler = _branch(before.with_values(**{code.message: message}), code.handler, use)
        is_python = not scope.script.r_calls.keys() & set(tree.walk(tried.body + handler.body))
    except Untranslatable:
        is_python = False
    if not is_python:
        scope.results[:] = results
        return False
    name = error.id if error in tree.walk(handler.body) else None
    caught = ast.ExceptHandler(py("StopError"), name, tree.block(handler.body))
    scope.body.append(ast.Try(tree.block(tried.body), [caught], [], []))
    going_on = [each for each in (tried, handler) if not each.ended]
    _adopt(scope, either_variables(each.variables for each in going_on))
    scope.ended = not going_on
    return True


def _finally(scope: Scope, code: Code, use: Use) -> bool:
    """Whether it was written: `tryCatch(tried, finally = closing)`, where `closing` only acts."""
    match code:
        case Call(Name("tryCatch"), (block, closing), ("" | "expr", "finally")):
            changed = {"return", *r_code.names_assigned(block)}
        case _:
            return False
    if changed & set(r_code.names_read(closing)) or r_code.names_assigned(closing):
        return False
    last, tried = _branch(scope, closing, discard), _branch(scope, block, use)
    scope.body.append(ast.Try(tree.block(tried.body), [], [], tree.block(last.body)))
    _adopt(scope, tried.variables)
    scope.ended = tried.ended
    return True


def _adopt(scope: Scope, variables: Variables) -> None:
    for name, variable in variables.items():
        if variable is not scope.variables.get(name):
            scope.variables[name] = replace(variable, type=joins.identified(variable.type))


def elements(scope: Scope, x: Value) -> tuple[ast.expr, Type]:
    """What to iterate over, and the type of each element."""
    if isinstance(x.type, Frame):
        return py("as_list({}).values()", x), vector(
            SOME_COLUMN, replace(x.type.rows, names="none")
        )
    if isinstance(x.type, Record | ListOf):
        if x.type.is_named is None:
            raise Untranslatable("whether this list has names depends on the data")
        node = py("{}.values()", x) if x.type.is_named else x.node
        return node, joins.forgetting(joins.item_of(x.type))
    x = to.vector(scope, x)
    x = to.pandas(x) if x.may_be_null else x
    x = to.text(scope, x) if x.is_kind("factor") else x
    if x.is_kind("date"):
        raise Untranslatable("R loops over dates as numbers")
    return to.bare(x).node, Array(x.cells)


def _sums_of_matrices(start: Variables, ends: list[Variables]) -> Variables:
    """The variables that begin as 0 and gain a matrix each round, as matrices of any shape."""
    found, any_axis = Variables(), Axis(None, 0, None, None, "lost")
    for name, last in either_variables(ends).items():
        first = getattr(start.get(name), "type", None)
        is_zero = (
            isinstance(first, Array) and not first.axes and first.cells.low == first.cells.high == 0
        )
        if is_zero and isinstance(last.type, Array) and len(last.type.axes) == 2:
            type_ = Array(NUMBER, (any_axis, any_axis), "either", last.type.is_table)
            found[name] = replace(start[name], type=type_)
    return found


def _after_a_round(ends: list[Variables], changed: Variables, since: int) -> Variables:
    """The changed variables, with only what holds of them at the end of a round."""
    last = either_variables(ends)
    return {
        name: replace(
            changed[name],
            type=joins.forgetting(last[name].type, since),
            may_be_null=last[name].may_be_null,
        )
        for name in changed.keys() & last.keys()
    }


def _loop(
    scope: Scope, code: Call, begin: Callable[[Scope], None], is_entered: bool = False
) -> list[ast.stmt]:
    """The body is translated until what is known at the start of a round stays true.

    It starts from what held last time, so that nested loops do not multiply the passes.
    After a loop that surely `is_entered`, only what holds at the end of a round counts.
    """
    since, before = new_token(), scope.settled.get(id(code), {})
    start = either_variables(
        [scope.variables | _sums_of_matrices(scope.variables, [before]), before]
    )
    for _ in range(_MOST_PASSES):
        inner = replace(scope.fork(), exits=[], results=[], temporaries=set(scope.temporaries))
        _adopt(inner, start)
        begin(inner)
        perform(inner, code.arguments[-1], discard)
        ends = [*inner.exits, *([] if inner.ended else [inner.variables])]
        after = either_variables([start | _sums_of_matrices(start, ends), *ends])
        changed = {
            name: each for name, each in after.items() if each is not scope.variables.get(name)
        }
        changed = {
            name: replace(v, type=joins.forgetting(v.type, since)) for name, v in changed.items()
        }
        is_settled = all(
            name in start and v.facts() == start[name].facts() for name, v in changed.items()
        )
        start = {**start, **changed}
        if is_settled:
            scope.settled[id(code)] = changed
            scope.results += inner.results
            _adopt(scope, start | (_after_a_round(ends, changed, since) if is_entered else {}))
            return tree.block(inner.body)
    raise Untranslatable("the types of its variables keep changing")


def _collecting(scope: Scope, loop: ast.For, names: list[str]) -> list[ast.stmt]:
    """Start a list for each of these variables that can be one, and give what ends them."""
    endings = []
    for name in names:
        variable, python = scope.variables[name], tree.name(scope.python_name(name))
        if name in scope.script.read_by_functions or not isinstance(variable.type, Array):
            continue
        if collecting.append_in(loop, python.id, scope.script.adding_a_number):
            scope.emit("{} = []", python)
            scope.script.list_starts.add(scope.body[-1])
            is_float = variable.type.cells.held_as == "float"
            series = py("pd.Series({}, dtype=float)" if is_float else "pd.Series({})", python)
            endings.append(tree.statement("{} = {}", python, series))
    return endings


def _for(scope: Scope, code: Call, use: Use) -> None:
    name, sequence = r_code.text_of(code.arguments[0]) or "", scope.translate(code.arguments[1])
    scope.share(sequence)
    has_elements = isinstance(sequence.type, Array) and sequence.type.rows.least
    may_be_empty = sequence.may_be_null or not has_elements
    if may_be_empty and name in scope.variables and name in scope.script.read_outside_loops:
        sequence = scope.repeatable(sequence)  # R leaves the variable NULL after no round
        if scope.python_name(name) in tree.names_in(sequence.node):
            raise Untranslatable("the loop goes over its own variable")
        assignment.assign_name(scope, name, NULL)
    iterable, type_ = elements(scope, sequence)
    element = replace(NOTHING, type=type_, texts=sequence.known_texts)
    unfilled = [each for each, variable in scope.variables.items() if variable.type == Null()]
    body = _loop(scope, code, lambda inner: inner.bind(name, element), not may_be_empty)
    loop = ast.For(tree.name(scope.python_name(name)), iterable, body, [])
    endings = [] if may_be_empty else _collecting(scope, loop, unfilled)
    is_private = name not in {*scope.script.read_outside_loops, *scope.script.read_by_functions}
    from_zero = simplify.counting_from_zero(loop) if is_private and not scope.general else None
    is_not_rs = from_zero or (is_private and may_be_empty)  # what the variable is left with
    if is_not_rs and (left := scope.variables.get(name)):
        scope.variables[name] = replace(left, type=Mixed(), version=new_token())
    scope.body += [from_zero or loop, *endings]
    use(scope, NOTHING)


def _while(scope: Scope, code: Call, use: Use) -> None:
    tests = [py("True")]

    def begin(inner: Scope) -> None:
        if code.name == "while":
            tests.append(condition(inner, inner.without_statements(code.arguments[0])).node)

    body = _loop(scope, code, begin)
    scope.body.append(ast.While(tests[-1], body, []))
    use(scope, NOTHING)


def _leave_round(scope: Scope, code: Call, use: Use) -> None:
    scope.exits.append(dict(scope.variables))
    scope.body.append(ast.Break() if code.name == "break" else ast.Continue())
    scope.ended = True


def _return(scope: Scope, code: Call, use: Use) -> None:
    if not scope.calling or len(code.arguments) > 1:
        raise Untranslatable("it returns from no function")
    perform(scope, code.arguments[0], give_back) if code.arguments else give_back(scope, NOTHING)


def _stop(scope: Scope, code: Call, use: Use) -> None:
    parts = tuple(part for name, part in code.items() if not name)
    message = scope.translate(Call(Name("paste0"), parts, ()) if len(parts) != 1 else parts[0])
    scope.emit("raise StopError({})", to.values(scope, message))
    scope.ended = True


def _assignment(scope: Scope, code: Call, use: Use) -> None:
    target, source = code.arguments
    if code.name == "%<>%":
        source = r_code.call("%>%", target, source)
    if code.name == "<<-" and scope.calling and r_code.assigned_name(target) in scope.own:
        raise Untranslatable("it assigns both a variable of its own and an outer one of that name")
    has_blocks = is_call(source, "if") and any(
        is_call(c, "{", "stop", "return") for c in r_code.walk(source)
    )
    if has_blocks or is_call(source, "{", "tryCatch"):
        perform(scope, source, lambda branch, value: assignment.assign(branch, target, value, code))
    else:
        assignment.assign(scope, target, scope.translate(source), code)
    if use not in (discard, show) and not scope.ended:
        use(scope, replace(scope.translate(target), visible=False))


STATEMENTS: dict[str, Callable[[Scope, Call, Use], None]] = {
    **dict.fromkeys((*r_code.ASSIGNMENTS, "%<>%"), _assignment),
    **dict.fromkeys(("while", "repeat"), _while),
    **dict.fromkeys(("break", "next"), _leave_round),
    "{": _block,
    "if": _if,
    "for": _for,
    "return": _return,
    "stop": _stop,
}


def perform(scope: Scope, code: Code, use: Use) -> None:
    """Write the Python for a statement."""
    if isinstance(code, Call) and code.name in STATEMENTS:
        return STATEMENTS[code.name](scope, code, use)
    if not ((caught := catching(code)) and _try(scope, caught, use) or _finally(scope, code, use)):
        use(scope, scope.translate(code))


def _conditional(scope: Scope, code: Call) -> Value:
    test = condition(scope, scope.translate(code.arguments[0]))
    yes = scope.without_statements(code.arguments[1])
    no = scope.without_statements(code.arguments[2]) if code.arguments[2:] else NOTHING
    type_ = joins.either(yes.type, no.type)
    if type_ == Mixed() or isinstance(type_, Function):
        raise Untranslatable("what kind of value this `if` gives depends on the data")
    may_be_null = any(each.is_null or each.may_be_null for each in (yes, no))
    return Value(ast.IfExp(test.node, yes.node, no.node), type_, may_be_null=may_be_null)


def value_of(scope: Scope, code: Call) -> Value:
    """A statement inside an expression."""
    if code.name == "if":
        return _conditional(scope, code)
    if code.name not in ("{", *r_code.ASSIGNMENTS):
        raise Untranslatable(f"`{code.name}` stands inside an expression")
    if code.name == "{" and len(code.arguments) == 1:
        return scope.translate(code.arguments[0])
    if scope.masks or scope.values:
        raise Untranslatable("it assigns a variable among a frame's columns")
    found: list[tuple[Scope, Value]] = []
    perform(scope, code, lambda inner, value: found.append((inner, value)))
    if len(found) != 1 or found[0][0] is not scope:
        raise Untranslatable("a block with branches stands inside an expression")
    return found[0][1]
