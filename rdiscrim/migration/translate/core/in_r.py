"""Code that has no rule, as a call to the live R of `rdiscrim.base`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.core import samples, tree
from rdiscrim.migration.translate.core.scope import Scope, Variable
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    Array,
    Axis,
    Formula,
    Frame,
    Function,
    InR,
    ListOf,
    Null,
    Record,
    Result,
    Type,
)
from rdiscrim.migration.translate.core.value import NOTHING, HeldInR, RCall, Untranslatable, Value
from rdiscrim.migration.translate.passes import effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name
from rdiscrim.testing.wire import Wire


class NeededInR(Exception):
    """R needs values that cannot be sent there, so the statements that made them must stay in R."""

    def __init__(self, makers: dict[str, Statement], cause: Untranslatable) -> None:
        self.makers, self.cause = makers, cause


def _as_r(node: ast.expr, kind: str, **options: object) -> ast.expr:
    return tree.call("as_r", node, kind, **options)


def _sent_array(node: ast.expr, type_: Array) -> ast.expr | None:
    cells, rows = type_.cells, type_.rows
    if any(axis.names == "lost" for axis in type_.axes[1:]):
        return None
    if cells.in_r == "double" and cells.held_as != "float":
        node = _as_r(node, "doubles") if type_.axes else py("float({})", node)
    elif cells.in_r in ("integer", "as read") and cells.held_as != "int":
        node = _as_r(node, "integers")
    if type_.is_table:
        return _as_r(node, "table")
    if len(type_.axes) == 2 and type_.holder != "numpy":
        return _as_r(node, "named matrix" if rows.names == "index" else "matrix")
    if type_.holder == "numpy" or rows.names == "lost":
        return node
    if rows.names == "index":
        return _as_r(node, "named")
    return _as_r(node, "unnamed") if rows.numbering == "unknown" else node


def _sent_frame(node: ast.expr, frame: Frame) -> ast.expr:
    numbers = [(name, cells) for name, cells in frame.columns if cells.kind == "number"]
    files = [each for each in frame.contracts if each.takes_it and frame.flavour == "data.frame"]
    has_unseen_columns = any(not (each.names and frame.columns) for each in files)
    if has_unseen_columns or any(cells.in_r == "as read" for _, cells in frame.columns):
        doubles = [name for name, cells in numbers if cells.in_r == "double"]
        node = _as_r(node, "integers", **({"but": doubles} if doubles else {}))
    elif whole := [n for n, c in numbers if c.in_r == "double" and c.held_as != "float"]:
        node = py("{}.astype({})", node, dict.fromkeys(whole, "float"))
    if frame.groups:
        return _as_r(node, "tibble", groups=list(frame.groups))
    return node if frame.flavour == "data.frame" else _as_r(node, frame.flavour)


def _prediction(node: ast.expr, result: Result) -> Record:
    rows = replace(result.rows, names="index")
    scores = Array(ANY, (rows, rows))
    items = {"class": Array(result.classes, (replace(rows, names="none"),)), "posterior": scores}
    return Record(
        tuple((items | ({"x": scores} if result.name == "lda prediction" else {})).items())
    )


def sent(node: ast.expr, type_: Type) -> ast.expr | None:
    """The Python that gives R the value with its R type, or None if it cannot cross whole."""
    if isinstance(type_, Array):
        return _sent_array(node, type_)
    if isinstance(type_, Frame):
        return _sent_frame(node, type_)
    if isinstance(type_, Formula):
        return _as_r(node, "formula")
    if isinstance(type_, Result) and type_.name.endswith("prediction"):
        type_ = _prediction(node, type_)
    if isinstance(type_, Record) and tree.is_simple(node):
        keys = [name or at for at, (name, _) in enumerate(type_.items)]
        types = (each for _, each in type_.items)
        items = [sent(py("{}[{}]", node, key), each) for key, each in zip(keys, types, strict=True)]
        whole = dict(zip(keys, items, strict=True)) if type_.is_named else items
        return tree.as_node(whole) if all(items) else None
    if isinstance(type_, ListOf):
        each = tree.name("item")
        item = sent(each, type_.item)
        if item is each or item is None:
            return item and node
        return tree.call("lapply", node, ast.Lambda(tree.signature({each.id: None}), item))
    return node if isinstance(type_, InR | Null) else None


def _sees_what_python_lacks(names: list[str], type_: Type) -> bool:
    """Whether code with these names may tell NaN from NA in the value, or ask for its mark."""
    columns = [cells for _, cells in type_.columns] if isinstance(type_, Frame) else []
    if isinstance(type_, Array):
        if type_.is_marked and {"is.vector", "attr", "attributes", "na.action"} & {*names}:
            return True
        columns = [type_.cells]
    return "is.nan" in names and any(c.na and c.kind in ("number", "any") for c in columns)


def _unnamed_columns(type_: Type) -> Callable[[str], bool] | None:
    """Those that make no difference when R fits this model again, if it names all that it takes."""
    uses = type_.uses if isinstance(type_, Result) else None
    return (lambda column: column not in uses.names) if uses and not uses.tables else None


@dataclass
class _Gathering:
    """The inputs of R code that reaches these `names`, and the statements that come before it."""

    scope: Scope
    names: list[str]
    inputs: dict[str, ast.expr] = field(default_factory=dict)
    before: list[Code] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    needed: dict[str, Statement] = field(default_factory=dict)

    def add_code(self, code: Code) -> None:
        for name in effects.names_looked_up(code, self.scope.variables):
            if name not in self.seen:
                self.seen.add(name)
                self._add_name(name)

    def _add_name(self, name: str) -> None:
        scope = self.scope
        mask = next((each for each in reversed(scope.masks) if name in each.frame.names), None)
        if mask or name in scope.values or name in scope.own:
            scope.script.shadowed.add(name)
        if name in scope.values:
            self._add_value(name, scope.values[name])
        elif mask:
            self._add_value(name, Value(py("{}[{}]", mask, name), mask.frame.column(name)))
        elif name in scope.variables and not scope.variables[name].in_package:
            self._add_variable(name, scope.variables[name])

    def _sent(self, node: ast.expr, type_: Type) -> ast.expr | None:
        return None if _sees_what_python_lacks(self.names, type_) else sent(node, type_)

    def _add_value(self, name: str, value: Value) -> None:
        node = self._sent(value.node, value.type)
        if node is None:
            raise Untranslatable(f"{name} cannot be sent to R")
        self.inputs[name] = node

    def _add_variable(self, name: str, variable: Variable) -> None:
        if isinstance(variable.type, Function):
            return self._add_function(name, variable.type.definition)
        node, recipe = self._sent(tree.name(variable.python), variable.type), variable.recipe
        if node is not None:
            self.inputs[name] = node
            self._add_captured(variable)
        elif recipe and self.scope.still_has(recipe.inputs, _unnamed_columns(variable.type)):
            self.add_code(recipe.code)
            self.before.append(recipe.code)
        elif variable.made_by in (None, self.scope.script.statement):
            raise Untranslatable(f"{name} cannot be sent to R")
        else:
            self.needed[name] = variable.made_by

    def _add_captured(self, variable: Variable) -> None:
        """R's copy of what a value was made from must be up to date, should R read it again."""
        for name, version in variable.captures:
            now = self.scope.variables.get(name)
            if now is None or not isinstance(now.type, Array | Frame) or name in self.scope.own:
                continue
            is_stale = now.version != version or name in self.scope.script.shadowed
            if is_stale and (node := sent(tree.name(now.python), now.type)):
                self.inputs.setdefault(name, node)

    def _add_function(self, name: str, definition: Definition | str) -> None:
        """R has the script's top-level functions already."""
        code = Name(definition) if isinstance(definition, str) else definition.code
        self.add_code(code)
        if isinstance(definition, str) or not definition.is_global or definition.name != name:
            self.before.append(r_code.call("<-", Name(name), code))


def gathered(scope: Scope, code: Code, cause: Untranslatable, *also: str) -> RCall:
    """The call, with the variables that it reads, and `also` these, as its inputs."""
    found = _Gathering(scope, effects.names_reached(code, scope.variables))
    for part in (code, *map(Name, also)):
        found.add_code(part)
    if found.needed:
        raise NeededInR(found.needed, cause)
    return RCall(code, cause, found.inputs, tuple(found.before))


def node_of(scope: Scope, call: RCall, method: str, text: str | None = None) -> ast.Call:
    """`r.method(code, inputs)`. `text` is the code as the script has it."""
    lines = [*map(deparse, call.before), text or deparse(call.code)]
    parts, inputs = [tree.long_text("\n".join(lines))], dict(call.inputs)
    if not all(map(tree.is_identifier, inputs)) or "self" in inputs:
        parts, inputs = [*parts, tree.as_node(inputs)], {}
    node = tree.call(f"r.{method}", *parts, **inputs)
    scope.script.r_calls[node] = call
    return node


def held(scope: Scope, call: RCall) -> Value:
    """The call's value as a handle, until something asks for more."""
    return Value(node_of(scope, call, "keep"), InR(), r_call=call)


def expression(scope: Scope, code: Code, cause: Untranslatable) -> Value:
    if not effects.is_self_contained(code, scope.variables):
        raise cause
    return held(scope, gathered(scope, code, cause))


def _piped(scope: Scope, pipe: Call, left: Value, cause: Untranslatable) -> Value:
    """Only this step goes to R, or else it joins the steps before it that are there already."""
    right = pipe.arguments[1]
    if earlier := left.r_call:
        rest = gathered(scope.with_values(**{".": NOTHING}), right, earlier.cause)
        inputs = {name: node for name, node in rest.inputs.items() if name != "."}
        code, before = r_code.call("%>%", earlier.code, right), (*earlier.before, *rest.before)
        return held(scope, RCall(code, earlier.cause, {**earlier.inputs, **inputs}, before))
    if isinstance(pipe.arguments[0], Name):
        raise cause
    name = next(each for each in ("piped", "piped_in") if each not in r_code.names_read(right))
    code = r_code.call("%>%", Name(name), right)
    return expression(scope.with_values(**{name: left}), code, cause)


def _chained(scope: Scope, left: Value, step: Value) -> Value:
    """A call of the script's own function, as the next link of a frame's chain."""
    node, own_calls = step.node, scope.script.own_calls
    is_own = isinstance(node, ast.Call) and own_calls.get(node, (None, None))[1]
    if not (
        isinstance(node, ast.Call) and is_own and left.is_frame and node.args[:1] == [left.node]
    ):
        return step
    own_calls[node.func] = own_calls[node]
    link = ast.Call(tree.attribute(left, "pipe"), [node.func, *node.args[1:]], node.keywords)
    return replace(step, node=link)


def step_of_pipe(scope: Scope, pipe: Call, left: Value, step: Code) -> Value:
    """`step` is the right side of the `pipe`, with a dot for its `left` side."""
    written = len(scope.body)
    try:
        found = scope.with_values(**{".": left}).translate(step)
        if not found.r_call:
            return _chained(scope, left, found)
        cause = found.r_call.cause
    except Untranslatable as error:
        cause = error
    del scope.body[written:]
    return _piped(scope, pipe, left, cause)


def fetched(scope: Scope, value: Value, shape: str) -> ast.Call:
    """A value that R holds, in Python. The call raises if it is not of this shape."""
    call = value.r_call or RCall(Name("x"), HeldInR(value.node), {"x": value.node})
    return node_of(scope, call, shape)


def now_as_vector(value: Value) -> Value:
    """Make a call to R that is written already fetch its value."""
    if not value.r_call or not isinstance(value.node, ast.Call):
        return value
    value.node.func = py("r.vector")
    return Value(value.node, Array(ANY, (Axis(names="lost"),)))


def as_in_run(scope: Scope, value: Value, sample: Wire, site: Code) -> Value:
    """A value from R in the shape that this run's had, if Python can hold that."""
    type_ = samples.list_from_r(sample, scope.script) or samples.from_r(sample, scope.script)
    if isinstance(type_, InR) or scope.script.plan.keeps or not scope.has_usual_shape(site):
        return value
    if isinstance(type_, Record):
        return Value(fetched(scope, value, "items"), type_, fresh=True)
    if isinstance(type_, Frame):
        node = fetched(scope, value, "frame")
        contract = scope.script.contract_of(node, [(name, "any") for name in type_.names], False)
        return Value(node, replace(type_, contracts=frozenset([contract])), fresh=True)
    assert sample is not None and isinstance(type_, Array)
    is_single = len(sample["values"]) == 1 and not {"dim", "names", "class"} & sample.keys()
    if is_single and not scope.general:
        return Value(fetched(scope, value, "scalar"), replace(type_, axes=()))
    return Value(
        fetched(scope, value, ("vector", "matrix")[len(type_.axes) - 1]), type_, fresh=True
    )


def run(scope: Scope, call: RCall, shows: bool, text: str | None = None) -> None:
    """Write a call for its effects. One that only prints or draws can do without R."""
    code = call.code
    if not shows and not effects.draws_or_prints_by_itself(code):
        call, text = replace(call, code=r_code.call("invisible", code)), None
    method = "show" if effects.is_only_shown(code, scope.script.statement) else "run"
    scope.body.append(ast.Expr(node_of(scope, call, method, text)))
