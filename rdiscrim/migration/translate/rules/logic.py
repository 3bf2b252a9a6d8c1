"""Comparisons, logic and choices. Pandas' operators stand where no NA can reach them."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, joins, statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    LOGICAL,
    NUMBER,
    POSITION,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import pairing, rewriting, waivers
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Name

_RELATIONS: dict[str, tuple[ast.cmpop, str]] = {
    "==": (ast.Eq(), "equal"),
    "!=": (ast.NotEq(), "not_equal"),
    "<": (ast.Lt(), "less"),
    "<=": (ast.LtE(), "less_equal"),
    ">": (ast.Gt(), "greater"),
    ">=": (ast.GtE(), "greater_equal"),
}
_HARMLESS = {
    *_RELATIONS, *"+-*(![$", "&&", "||", "%in%", "c", "is.na", "abs", "nrow", "length", "sum",
    "mean",
}  # fmt: skip


def _is_plain_truth(x: Value) -> bool:
    return x.is_kind("logical") and not x.cells.na


def _truths(*operands: Value) -> Cells:
    return replace(LOGICAL, na=any(each.cells.na for each in operands))


def _compare_alike(operator: str, a: Value, b: Value) -> bool:
    """Whether Python compares these kinds as R does, NA aside."""
    if operator in ("==", "!=") and a.cells.is_label_text and b.cells.is_label_text:
        return not (a.cells.na and b.cells.na) or a.is_in("pandas") or b.is_in("pandas")
    return all(each.is_kind("number") or _is_plain_truth(each) for each in (a, b))


@rule("== != < <= > >=", "e1, e2")
def comparison(call: Arguments) -> Value:
    scope, (relation, twin) = call.scope, _RELATIONS[call.name]
    a, b = to.table(scope, call["e1"]), to.table(scope, call["e2"])
    if a.is_kind("logical") and isinstance(b.constant, bool) and call.name in ("==", "!="):
        return a if b.constant == (call.name == "==") else _negated(a)
    has_dates = a.is_kind("date") or b.is_kind("date")
    if a.cells.is_label_text != b.cells.is_label_text and not has_dates:
        a, b = (to.text(scope, each) if each.is_kind("number") else each for each in (a, b))
    cells = _truths(a, b)
    if call.name not in ("==", "!=") and (a.is_kind("factor", "any") or b.is_kind("factor", "any")):
        cells = LOGICAL
    found = Value(tree.call(twin, a, b), pairing.recycled_shape(cells, a, b), fresh=True)
    is_plain = _compare_alike(call.name, a, b) and not scope.general
    paired = is_plain and pairing.for_operator(scope, a, b)
    if a.array.size == b.array.size == 1 and found.ndim == 1 and found.array.rows.names == "none":
        return to.scalar(scope, found)
    if not paired:
        return found
    plain = ast.Compare(paired[0].node, [relation], [paired[1].node])
    shape = replace(paired[2], cells=cells)
    if not cells.na:
        return Value(plain, shape, fresh=True)
    is_same_shape = not shape.axes or (shape.holder == "pandas" and shape.axes == found.array.axes)
    if call.name == "!=" or not (is_same_shape or shape.holder == "pandas"):
        return found
    type_ = found.array if is_same_shape else _unplaced(found.array)
    return replace(found, where_true=plain, type=type_)


def _unplaced(array: Array) -> Array:
    axes = (replace(axis, index=None, numbering="unknown") for axis in array.axes)
    return replace(array, axes=tuple(axes))


def _negated(x: Value) -> Value:
    if x.is_kind("logical") and x.ndim == 0 and not x.cells.na:
        constant = None if x.constant is None else not x.constant
        return Value(py("not {}", x), x.type, constant)
    if x.is_kind("logical") and x.ndim and (x.array.holder != "either" or not x.cells.na):
        return Value(py("~{}", x), replace(x.array, cells=_truths(x)), fresh=True)
    return x.giving(py("negate({})", x), _truths(x))


def _unquoted(code: Code) -> Code:
    """dplyr's `!!sym(name) > 1`, in which `!!` takes only the first operand: that column."""
    if isinstance(code, Call) and code.name in ("sym", "as.name"):
        return r_code.call("[[", Name(".data"), *code.arguments)
    if not isinstance(code, Call) or code.name not in (*_RELATIONS, *"+-*/^", "%in%"):
        raise Untranslatable("among a frame's columns, !! is translated only before sym()")
    return replace(code, arguments=(_unquoted(code.arguments[0]), *code.arguments[1:]))


@rule("!", "x")
def negation(call: Arguments) -> Value:
    code = call.code("x")
    if call.scope.masks and isinstance(code, Call) and code.name == "!":
        return call.scope.translate(_unquoted(code.arguments[0]))
    return _negated(to.values(call.scope, call["x"]))


@rule("& |", "e1, e2")
def and_or(call: Arguments) -> Value:
    a, b = (to.values(call.scope, call[name]) for name in ("e1", "e2"))
    return joined(call.scope, call.name, a, b)


def joined(scope: Scope, operator: str, a: Value, b: Value) -> Value:
    sign, twin = (ast.BitAnd(), "both") if operator == "&" else (ast.BitOr(), "either")
    are_truths = all(_is_plain_truth(v) or (v.is_kind("logical") and v.ndim) for v in (a, b))
    paired = are_truths and pairing.for_operator(scope, a, b)
    if not paired or any(each.array.holder == "either" and each.cells.na for each in paired[:2]):
        return Value(tree.call(twin, a, b), pairing.recycled_shape(_truths(a, b), a, b), fresh=True)
    left, right, shape = paired
    plain = [each.where_true if each.cells.na else each.node for each in (left, right)]
    where_true = ast.BinOp(plain[0], sign, plain[1]) if plain[0] and plain[1] else None
    node = ast.BinOp(left.node, sign, right.node)
    return Value(node, replace(shape, cells=_truths(a, b)), fresh=True, where_true=where_true)


def _has_one_subscript(call: Arguments) -> bool:
    """Past the end of a vector is NA, where a second subscript would raise."""
    return all(len(c.arguments) == 2 for c in effects.calls_in(call.code("y")) if c.name == "[")


@rule("&& ||", "x, y")
def short_circuit(call: Arguments) -> Value:
    """The second may decide where the first is NA. It is then computed anyway, if that is safe."""
    scope = call.scope
    a = statements.condition(scope, call["x"])
    b = statements.condition(scope, scope.without_statements(call.code("y")))
    decides = call.name == "||"
    called = {each.name for each in effects.calls_in(call.code("y"))}
    if a.cells.na and called <= _HARMLESS - scope.variables.keys() and _has_one_subscript(call):
        return scalar(tree.call("either" if decides else "both", a, b), LOGICAL)
    constant = decides if a.constant is decides else b.constant if a.constant is not None else None
    node = ast.BoolOp(ast.Or() if decides else ast.And(), [a.node, b.node])
    return Value(node, Array(_truths(b)), constant)


@rule("xor", "x, y")
def exclusive_or(call: Arguments) -> Value:
    a, b = (to.logical(call.scope, call[name]) for name in ("x", "y"))
    return Value(py("not_equal({}, {})", a, b), pairing.recycled_shape(_truths(a, b), a, b))


def nearly_equal(scope: Scope, code: Code) -> Value | None:
    """`all.equal` of numbers without names, where only whether it is TRUE counts."""
    if not isinstance(code, Call) or code.name != "all.equal" or code.name in scope.variables:
        return None
    call = Arguments(scope, code, ("target", "current", "tolerance"))
    both = [to.values(scope, call[name]) for name in ("target", "current")]
    for each in both:
        is_plain = each.ndim != 2 and each.array.rows.names == "none" and not each.array.is_marked
        if not each.is_kind("number") or not is_plain or each.may_be_null:
            raise Untranslatable("all.equal() is translated for numbers without names", code.name)
    node = tree.call("all_equal", *map(to.bare, both), **call.options("tolerance"))
    return scalar(node, TRUE_OR_FALSE)


@rule("isTRUE", "x")
def is_true(call: Arguments) -> Value:
    if found := nearly_equal(call.scope, call.code("x")):
        return found
    x = to.values_or_null(call.scope, call["x"])
    if x.ndim == 0 and x.is_kind("logical"):
        return to.where_true(call.scope, x)
    return scalar(py("is_true({})", x), TRUE_OR_FALSE)


@rule("isFALSE", "x")
def is_false(call: Arguments) -> Value:
    x = call["x"]
    if not x.is_kind("logical") or x.may_be_null:
        raise x.unsuited("logical values")
    code = rewriting.in_package("base::isTRUE", r_code.call("!", Name(" x")))
    return rewriting.same_as(call.scope.with_values(**{" x": x}), code)


@rule("identical", "x, y")
def identical(call: Arguments) -> Value:
    """For other values, R also tells integers from doubles, and compares their attributes."""
    both = [to.values(call.scope, call[name]) for name in "xy"]
    for each in both:
        if not each.is_kind("text") or each.ndim == 2 or each.array.rows.names != "none":
            raise each.unsuited("text without names")
    return scalar(py("identical({}, {})", *map(to.bare, both)), TRUE_OR_FALSE)


@rule("base|generics::setequal", "x, y")
def are_equal_sets(call: Arguments) -> Value:
    sets = {f" {name}": call.scope.repeatable(call[name]) for name in "xy"}
    x, y = map(Name, sets)
    within = (rewriting.in_package("base::all", r_code.call("%in%", *p)) for p in ((x, y), (y, x)))
    return rewriting.same_as(call.scope.with_values(**sets), r_code.call("&&", *within))


@rule("any all", "..., na.rm")
def any_or_all(call: Arguments) -> Value:
    x, *others = [to.table(call.scope, each) for each in call.unnamed_values()]
    if not others and x.ndim == 1 and _is_plain_truth(x) and "na.rm" not in call:
        return scalar(tree.method(x, call.name), TRUE_OR_FALSE)
    cells = tree.call("combine", x, *others) if others else x
    return scalar(tree.call(f"{call.name}_", cells, **call.options("na.rm")), _truths(x, *others))


def _unnamed(array: Array, cells: Cells) -> Array:
    rows = replace(array.rows, names="none") if len(array.axes) == 1 else Axis.of(array.size)
    return Array(cells, (rows,) if array.axes else ())


def _pair_to_match(call: Arguments) -> tuple[Value, Value]:
    x, table = (to.values_or_null(call.scope, call[name]) for name in call.parameters[:2])
    if x.cells.is_label_text != table.cells.is_label_text:
        return to.spelled_as_in_r(x), to.spelled_as_in_r(table)
    return x, table


@rule("is.element", "el, set")
@rule("%in%", "x, table")
def membership(call: Arguments) -> Value:
    x, table = _pair_to_match(call)
    waivers.allow_absence(call.scope, x, call.code(call.parameters[1]))
    if table.constant is True and x.is_kind("logical"):  # R's way to say "and not NA"
        return to.where_true(call.scope, x)
    are_texts = x.cells.is_label_text and table.is_kind("text")
    is_alike = are_texts or (x.is_kind("number") and table.is_kind("number"))
    shape = _unnamed(x.array, TRUE_OR_FALSE)
    if is_alike and not table.cells.na and table.ndim == 1 and x.ndim == 1 and x.is_in("pandas"):
        return Value(py("{}.isin({})", x, to.bare(table)), shape, fresh=True)
    match x.node:
        case ast.Call(ast.Attribute(ast.Attribute(_, "columns") as names, "to_numpy")) if (
            is_alike and table.ndim == 1 and not table.cells.na
        ):
            node = py("{}.isin({})", names, to.bare(table))
            return Value(node, replace(shape, holder="numpy"), fresh=True)
    if is_alike and table.constants and x.ndim == 0:
        return Value(py("{} in {}", x, table.constants), shape)
    return Value(py("is_in({}, {})", x, to.bare(table)), shape, fresh=True)


@rule("match", "x, table, nomatch, incomparables")
def match(call: Arguments) -> Value:
    x, table = _pair_to_match(call)
    cells = replace(NUMBER, held_as="float", in_r="integer", low=1)
    return Value(
        py("match({}, {})", to.bare(x), to.bare(table)), _unnamed(x.array, cells), fresh=True
    )


@rule("which", "x, arr.ind, useNames")
def which(call: Arguments) -> Value:
    scope, x = call.scope, call["x"]
    if x.ndim == 2 and call.choice("arr.ind", False, True):
        is_named = x.array.rows.names == "index" and x.array.rows.numbering != "automatic"
        node = py("which_cells({}, keep_numbers=True)" if is_named else "which_cells({})", x)
        type_ = matrix(POSITION, Axis.named() if is_named else Axis.of(), Axis.named(2))
        return Value(node, type_, fresh=True)
    x = to.vector(scope, to.logical(scope, x) if x.ndim == 2 else x)
    cells, rows = replace(POSITION, within=x.array.rows.length, distinct=True), x.array.rows
    if rows.names == "none" and x.is_kind("logical"):
        return to.as_numpy(py("np.flatnonzero({}) + 1", to.where_true(scope, x)), cells, Axis.of())
    return Value(py("which({})", x), vector(cells, rows.picked()), fresh=True)


def _option(scope: Scope, code: Code) -> Value:
    """One that draws random numbers is passed as a function, since R may never compute it."""
    if not effects.draws(code, scope.variables):
        return to.values(scope, scope.translate(code))
    value = to.values(scope, scope.without_statements(code))
    node = functions.as_callable(scope, "", tree.signature({}), [ast.Return(value.node)])
    return Value(node, value.type)


def _chosen(test: Value, options: list[Value]) -> Cells:
    """The kind is that of the options that were chosen, so it is known only if they agree."""
    cells = [NUMBER if each.is_kind("factor", "date") else each.cells for each in options]
    kinds = {each.kind for each in cells} - {"missing"}
    found = joins.together(cells) if len(kinds) == 1 and "any" not in kinds else ANY
    return found.picked(na=test.cells.na)


@rule("ifelse", "test, yes, no")
def ifelse(call: Arguments) -> Value:
    test = to.table(call.scope, call["test"])
    options = [_option(call.scope, call.code(name)) for name in ("yes", "no")]
    cells, rows = _chosen(test, options), test.array.rows
    are_single = all(each.ndim == 0 and tree.is_simple(each.node) for each in options)
    if are_single and _is_plain_truth(test) and cells.kind in ("number", "text"):
        if test.ndim == 0:
            return Value(ast.IfExp(test.node, options[0].node, options[1].node), Array(cells))
        if test.ndim == 1 and rows.names == "none":
            return to.as_numpy(tree.call("np.where", test, *options), cells, rows.renumbered())
    if cells.kind == "any":
        options = [v if isinstance(v.node, ast.Lambda) else to.held_as_in_r(v) for v in options]
    held_as = "either" if cells.held_as == "int" else cells.held_as
    return test.giving(tree.call("ifelse", test, *options), replace(cells, held_as=held_as))


@rule("dplyr::if_else", "condition, true, false, missing")
def if_else(call: Arguments) -> Value:
    test, *options = (to.values(call.scope, call[name]) for name in ("condition", "true", "false"))
    cells = joins.together(each.cells for each in options).picked(na=True)
    return Value(
        tree.call("if_else", test, *options), vector(cells, replace(test.array.rows, names="none"))
    )


@rule("dplyr::case_when", "..., .default")
def case_when(call: Arguments) -> Value:
    scope, cases = call.scope, []
    for _, code in call.dots:
        if not isinstance(code, Call) or code.name != "~" or len(code.arguments) != 2:
            raise Untranslatable("each case must be written out as a formula")
        cases.append(tuple(to.values(scope, scope.translate(side)) for side in code.arguments))
    default = call.get(".default")
    if len(cases) > 1 and cases[-1][0].constant is True and not default:
        default = cases.pop()[1]
    values = [*(value for _, value in cases), to.values(scope, default or literal(None))]
    tests = [(to.where_true(scope, test), value) for test, value in cases]
    shape = pairing.recycled_shape(
        joins.together(each.cells for each in values).picked(True), *(t for t, _ in tests)
    )
    node = tree.call("case_when", *tests, **({"default": values[-1]} if default else {}))
    return Value(node, vector(shape.cells, replace(shape.rows, names="none")), fresh=True)


@rule("is.na", "x")
def is_na(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    x = to.pandas(x) if x.may_be_null else x
    node = py("{}.isna()" if x.is_in("pandas") else "pd.isna({})", x)
    return Value(node, replace(x.array, cells=TRUE_OR_FALSE, is_table=False), fresh=True)


@rule("is.nan", "x")
def is_nan(call: Arguments) -> Value:
    x = to.values(call.scope, call["x"])
    if x.cells.is_never_na:
        return is_na(call)
    type_ = replace(x.array.holding(TRUE_OR_FALSE), is_table=False)
    return Value(py("is_nan({})", x), type_, fresh=True)


@rule("is.finite is.infinite", "x")
def is_finite(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    node = py("np.isfinite({})" if call.name == "is.finite" else "np.isinf({})", x)
    return Value(node, replace(x.array, cells=TRUE_OR_FALSE), fresh=True)


@rule("anyNA", "x, recursive")
def any_na(call: Arguments) -> Value:
    return scalar(py("np.any(pd.isna({}))", to.table(call.scope, call["x"])), TRUE_OR_FALSE)
