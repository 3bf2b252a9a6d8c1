"""ggplot2, as plotnine. An argument that is not listed here leaves the whole plot in R."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from rdiscrim.errors import require
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import RULES, Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ARRANGED,
    Frame,
    Function,
    Picture,
    Result,
    is_ggplot,
    is_theme,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, checked
from rdiscrim.migration.translate.passes.desugar import with_items
from rdiscrim.migration.translate.rules import (
    devices,
    graphics_options,
    indexing,
    rewriting,
)
from rdiscrim.migration.translate.rules.ggplot_layers import (
    Data,
    aes_of,
    annotation,
    layer,
    mapping_and_data,
)
from rdiscrim.migration.translate.rules.ggplot_parts import (
    CHANGING_DEFAULTS,
    INNER,
    LAYERS,
    NULL_CODE,
    PARTS,
    SPELLINGS,
    THEME_PARTS,
    THEMES,
    part_of,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call


def _is_own(scope: Scope, code: Code) -> bool:
    """Whether it is one of the script's variables, or a call of one of its functions."""
    variable = scope.variables.get(getattr(code, "name", ""))
    return variable is not None and (isinstance(code, Name) or isinstance(variable.type, Function))


def _label_facets(facets: Call, codes: list[Code], data: Data) -> None:
    """Numbers that only divide the panels become a factor, or 2024 would be headed 2024.0."""
    others = {name for code in codes if code != facets for name in r_code.names_read(code)}
    named = {each.name for each in r_code.walk(facets) if isinstance(each, Name)} - others
    for name, cells in data.rows.frame.columns:
        if name in named and cells.kind == "number" and cells.held_as != "int":
            data.rows = data.scope.repeatable(data.rows, "rows")
            data.columns[name] = to.factor(data.scope, indexing.column(data.rows, name))


def _added(scope: Scope, codes: list[Code], data: Data | None, mapping: Any) -> list[ast.expr]:
    parts = []
    for code in (graphics_options.with_plain_labels(scope, each) for each in codes):
        if isinstance(code, Call) and code.name == "annotate" and not _is_own(scope, code):
            parts.append(annotation(scope, code))
            continue
        is_whole = _is_own(scope, code) or is_call(code, "(", "%+replace%")
        if is_whole and is_theme((value := scope.translate(code)).type):
            parts.append(value.node)
            continue
        if not isinstance(code, Call) or code.name not in LAYERS | PARTS or _is_own(scope, code):
            name = code.name if isinstance(code, Call) else ""
            raise Untranslatable(f"{name or deparse(code)} has no translation to plotnine", name)
        if code.name.startswith("facet") and data and not data.has_factors:
            _label_facets(code, [*codes, *mapping.values()], data)
        is_layer = code.name in LAYERS
        parts.append(
            layer(scope, code, data, mapping)
            if is_layer
            else part_of(scope, code, PARTS[code.name])
        )
    return parts


def _with_shapes(plot: Value, codes: list[Code]) -> Value:
    """With a scale, if these parts map shapes. R has no symbol for NA, where plotnine's fails."""
    type_ = plot.type if isinstance(plot.type, Picture) else Picture("ggplot")
    calls = [each for code in codes for each in r_code.walk(code) if isinstance(each, Call)]
    mapped = {SPELLINGS.get(n, n) for c in calls if c.name.startswith("aes") for n in c.names}
    has_own = type_.has_shapes or any(each.name == "scale_shape_manual" for each in calls)
    if "shape" in mapped and not has_own:
        plot = replace(plot, node=py("{} + p9.scale_shape(na_value='None')", plot))
    return replace(plot, type=replace(type_, has_shapes=has_own or "shape" in mapped))


def _sum(first: ast.expr, parts: list[ast.expr]) -> ast.expr:
    for part in parts:
        first = py("{} + {}", first, part)
    return first


def theme_set_by(code: Code | None) -> Call | None:
    """The theme of a plain `theme_set(theme_bw())`."""
    theme = code.arguments[0] if isinstance(code, Call) and code.name == "theme_set" else None
    if not isinstance(theme, Call) or theme.name.removeprefix("theme_") not in THEMES.split():
        return None
    return theme if all(isinstance(each, Constant) for each in theme.arguments) else None


def _default_theme(scope: Scope) -> list[Code]:
    """That which the script has set so far. Each plot names it."""
    script, found = scope.script, list[Code]()
    for statement in takewhile(lambda each: each is not script.statement, script.run.statements):
        if theme := theme_set_by(statement.code):
            found = [theme]
        elif changes := CHANGING_DEFAULTS & statement.packages.keys():
            raise Untranslatable(f"{min(changes)}() has changed ggplot2's defaults")
    return found


def can_draw(scope: Scope) -> None:
    checked(require, "plotnine", "plotnine")
    scope.needs_default("figure")


@rule("ggplot2::ggplot", "data, mapping, ...")
def ggplot(call: Arguments, added: Sequence[Code] = ()) -> Value:
    """R passes over the dots."""
    call.ignore("...")
    mapping, rows = mapping_and_data(call)
    data = Data(call.scope, rows) if rows else None
    added = [*_default_theme(call.scope), *added]
    aes, parts = aes_of(mapping, data), _added(call.scope, added, data, mapping)
    can_draw(call.scope)
    whole = data.value() if data else None
    node = _sum(tree.call("p9.ggplot", *([whole] if whole else []), *aes), parts)
    type_ = Picture("ggplot", frame=whole.frame if whole else None, mapping=tuple(mapping.items()))
    return _with_shapes(Value(node, type_, fresh=True), [call.call, *added])


@rule("ggplot2::qplot", "x, y, ..., data, geom, main, xlab, ylab")
def qplot(call: Arguments, added: Sequence[Code] = ()) -> Value:
    x, geom = call.code("x"), call.constant("geom", "point" if "y" in call else "histogram")
    if not isinstance(geom, str):
        raise Untranslatable("qplot() is translated for one geom")
    sides = [(name, call.code(name)) for name in "xy" if name in call]
    mapping = with_items(r_code.call("aes"), [*sides, *call.dots])
    alone = (deparse(x), x), ("check.names", Constant("logical", False))
    data = call.code("data") if "data" in call else rewriting.in_package("base::data.frame", *alone)
    titles = {"main": "title", "xlab": "x", "ylab": "y"}
    labels = {ours: call.code(name) for name, ours in titles.items() if name in call}
    if "y" not in call and call.scope.has_usual_shape(call.call):  # some ggplot2s write "count"
        labels.setdefault("y", NULL_CODE)
    parts = [r_code.call(f"geom_{geom}"), *[r_code.call("labs", **labels)] * bool(labels), *added]
    whole = Arguments(call.scope, r_code.call("ggplot", data, mapping), ("data", "mapping", "..."))
    return ggplot(whole, parts)


def _theme(scope: Scope, codes: list[Code]) -> Value:
    """It is compared with R's in each plot that it is added to."""
    if not all(is_call(code, *THEME_PARTS) or _is_own(scope, code) for code in codes):
        raise Untranslatable("only themes are added to a theme")
    checked(require, "plotnine", "plotnine")
    first, *others = _added(scope, codes, None, {})
    return Value(_sum(first, others), Result("theme"), fresh=True)


@rule("ggplot2::%+replace%", "e1, e2")
def replaced_theme(call: Arguments) -> Value:
    """What the new elements leave unsaid stays as it was, where R would inherit it."""
    return _theme(call.scope, [call.code("e1"), call.code("e2")])


def plus(call: Arguments) -> Value | None:
    """A whole sum that begins with a plot, or None for any other."""
    scope, added = call.scope, list[Code]()
    code: Code = call.call
    while isinstance(code, Call) and code.name == "+" and len(code.arguments) == 2:
        added.insert(0, code.arguments[1])
        code = code.arguments[0]
    if isinstance(code, Call) and code.name == "%>%" and is_call(code.arguments[1], "ggplot"):
        rows, step = code.arguments
        assert isinstance(step, Call)
        items = [(name, rows if each == Name(".") else each) for name, each in step.items()]
        code = with_items(step, items if Name(".") in step.arguments else [("", rows), *items])
    if isinstance(code, Call) and code.name == "ggplot":
        call.ignore("e1", "e2")
        if is_call(added[0], "aes") and len(code.arguments) == 1:
            code = with_items(code, [*code.items(), ("mapping", added.pop(0))])
        return ggplot(Arguments(scope, code, ("data", "mapping", "...")), added)
    if isinstance(code, Call) and code.name == "qplot" and not _is_own(scope, code):
        call.ignore("e1", "e2")
        return qplot(Arguments(scope, code, RULES["qplot"][0].parameters), added)
    variable = scope.variables.get(code.name) if isinstance(code, Name) else None
    if is_call(code, *THEME_PARTS) or (variable and is_theme(variable.type)):
        call.ignore("e1", "e2")
        return _theme(scope, [code, *added])
    if not variable or not is_ggplot(variable.type):
        return None
    call.ignore("e1", "e2")
    plot, frame = scope.translate(code), getattr(variable.type, "frame", None)
    data = (
        Data(scope, Value(py("{}.data", plot), frame), True) if isinstance(frame, Frame) else None
    )
    parts = _added(scope, added, data, dict(getattr(variable.type, "mapping", ())))
    can_draw(scope)
    return _with_shapes(Value(_sum(plot.node, parts), plot.type, fresh=True), added)


@rule(f"ggplot2::aes aes_string annotate position_jitter {' '.join(LAYERS | PARTS | INNER)}", "...")
def part_alone(call: Arguments) -> Value:
    if call.name in THEME_PARTS:
        call.ignore("...")
        return _theme(call.scope, [call.call])
    raise Untranslatable(f"{call.name}() is translated only in a sum that begins with a plot")


@rule("ggplot2::ggsave", "filename, plot, device, ..., file, width, height, units, dpi")
def ggsave(call: Arguments) -> Value:
    scope = call.scope
    can_draw(scope)
    plots = [name for name, each in scope.variables.items() if is_ggplot(each.type)]
    last = max(plots, key=lambda name: scope.variables[name].version, default=None)
    plot = scope.read(last) if last and "plot" not in call else call["plot"]
    if not is_ggplot(plot.type) and plot.type != ARRANGED:
        raise plot.unsuited("a plot of plotnine's")
    per_inch = devices.PER_INCH[call.choice("units", *devices.PER_INCH)]
    size = {name: devices.inches(call, name, per_inch, 7) for name in ("width", "height")}
    path = devices.path_to_write(call, "filename" if "filename" in call else "file")
    if "device" in call and not str(path.constant).endswith(f".{call.constant('device')}"):
        raise Untranslatable("ggsave() is translated for the device that the file's name ends in")
    quiet = {"verbose": False} if is_ggplot(plot.type) else {}
    path = to.system_path(scope, path)
    saving = tree.method(plot, "save", path, **size, dpi=call.constant("dpi", 300), **quiet)
    return replace(NOTHING, node=saving)
