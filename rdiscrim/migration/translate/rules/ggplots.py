"""ggplot2, as plotnine. An argument that is not listed here leaves the whole plot in R."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from rdiscrim.base import palette
from rdiscrim.errors import require
from rdiscrim.files.syntactic_names import make_names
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
    replacement,
    rewriting,
)
from rdiscrim.migration.translate.rules.ggplot_parts import (
    AESTHETICS,
    ANNOTATED,
    CHANGING_DEFAULTS,
    INNER,
    LAYERS,
    LOOKS,
    NULL_CODE,
    OF_A_STATISTIC,
    PARTS,
    PLACES,
    RULED,
    SPELLINGS,
    THEME_PARTS,
    THEMES,
    jitter_of,
    options_of,
    part_of,
    set_font,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_DIVIDING = ("fill", "color", "shape", "linetype", "alpha")
_PLACED_BY_GROUP = ("geom_bar", "geom_col", "geom_histogram", "geom_boxplot", "geom_violin")


@dataclass
class _Data:
    """A plot's or layer's rows, with a new column for each aesthetic that is computed."""

    scope: Scope
    rows: Value
    has_factors: bool = False
    columns: dict[str, Value] = field(default_factory=dict)

    def column(self, aesthetic: str, code: Code) -> Any:
        match code:
            case Call(Name("[["), (Name(".data"), Name() as held)) if aesthetic != "label":
                return to.scalar(self.scope, to.text(self.scope, self.scope.translate(held)))
        name, frame = code.name if isinstance(code, Name) else deparse(code), self.rows.frame
        title = aesthetic.replace("color", "colour")  # R's, for the axis or legend of a constant
        if isinstance(code, Constant) and title not in {*frame.names, *self.columns}:
            name = title
        if name in OF_A_STATISTIC:
            return tree.call("p9.after_stat", OF_A_STATISTIC[name])
        is_column = not frame.columns and name not in {*self.scope.variables, *self.scope.values}
        if is_column and isinstance(code, Name) and name.isidentifier() and aesthetic != "label":
            return name
        if name in frame.names and (frame.cells_of(name).is_label_text or aesthetic != "label"):
            return name
        self.rows = self.scope.repeatable(self.rows, "rows")
        value = self.scope.masked_by(self.rows).translate(code)
        if aesthetic == "label":
            name, value = f"{name} as text", to.text(self.scope, value)
        self.columns[name] = replacement.as_column(self.scope, self.rows, value)
        return name

    def value(self) -> Value:
        node, frame = self.rows.node, self.rows.frame
        node = tree.method(node, "assign", **self.columns) if self.columns else node
        for name, column in self.columns.items():
            frame = frame.with_column(name, column.cells)
        unchecked = [
            cells for name, cells in frame.columns if not self.has_factors or name in self.columns
        ]
        is_plain = all(c.kind in ("number", "date") or c.text_levels for c in unchecked)
        return Value(node if is_plain and frame.columns else py("with_factors({})", node), frame)


def _as_aes(code: Code) -> Code:
    """`aes_string` of plain names as `aes`. Any other code stays as it is."""
    if not isinstance(code, Call) or code.name != "aes_string":
        return code
    texts = [each.value if isinstance(each, Constant) else None for each in code.arguments]
    if not all(isinstance(each, str) and make_names([each]) == [each] for each in texts):
        raise Untranslatable("aes_string() is translated for names that are written out")
    return Call(Name("aes"), tuple(Name(str(each)) for each in texts), code.names)


def _mapping(call: Arguments) -> tuple[dict[str, Code], Value | None]:
    """The aesthetics and the data, which may be given in either order."""
    given = [_as_aes(call.code(name)) for name in ("data", "mapping") if name in call]
    others = [call.scope.translate(code) for code in given if not is_call(code, "aes")]
    mapping = dict[str, Code]()
    for code in (each for each in given if isinstance(each, Call) and each.name == "aes"):
        inner = Arguments(call.scope, code, ("x", "y", "..."))
        items = (item for item in (*inner.given.items(), *inner.dots) if item[1] != NULL_CODE)
        mapping = {SPELLINGS.get(name, name): each for name, each in items}
        if call.name != "ggplot" and NULL_CODE in code.arguments:
            raise Untranslatable("a layer sets an aesthetic to NULL")
    for name in mapping.keys() - AESTHETICS.split():
        raise Untranslatable(f"aes() is not translated with {name or 'so many arguments'}")
    if others[1:]:
        raise Untranslatable("its aesthetics are computed, not written out")
    return mapping, replace(others[0], type=others[0].frame) if others else None


def _aes(mapping: dict[str, Code], data: _Data | None) -> list[ast.expr]:
    if mapping and not data:
        raise Untranslatable("it has aesthetics without data")
    columns = {name: data.column(name, code) for name, code in mapping.items() if data}
    return [tree.call("p9.aes", **columns)] if columns else []


def _taken(options: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: options.pop(name) for name in names if name in options}


def _statistics(call: Arguments, options: dict[str, Any]) -> None:
    """ggplot2's settings, where plotnine has others."""
    if call.name == "stat_ellipse":
        options["segments"] = 52
    elif call.name in ("geom_density", "geom_violin"):
        options.pop("kernel", None)
        settings = _taken(options, "adjust", "bw", "n", "trim", "scale")
        settings |= graphics_options.has_old_density(call.scope)
        options["stat"] = tree.call(f"{call.name.removeprefix('geom_')}_stat", **settings)
    elif call.name == "stat_summary" and "fun_y" not in options:
        options.setdefault("fun_data", py("mean_se"))
    elif call.name == "geom_tile":
        options["stat"] = tree.call("tile_stat")
    elif call.name == "geom_histogram":
        settings = _taken(options, "bins", "binwidth", "breaks", "boundary")
        is_old = call.scope.script.version_of("ggplot2") < (4,)
        settings |= {"old_bins": True} if is_old else {}
        options["stat"] = tree.call("bin_stat", **settings)
    elif options.get("outlier_shape", "o") is None:  # hidden, they still count for the limits
        del options["outlier_shape"]
        options["outlier_alpha"] = 0
    elif call.name in ("geom_smooth", "stat_smooth"):
        if "method" not in options or (
            "formula" in call and deparse(call.code("formula")) != "y ~ x"
        ):
            raise Untranslatable(f"{call.name}() is translated for the straight line of lm only")
    elif call.name in ("geom_text", "geom_label"):
        set_font(options)


def _hollow(call: Arguments, has_fill: bool) -> dict[str, str]:
    """plotnine's symbols are solid, unless their fill is none."""
    pch = call.constant("shape", call.constant("pch", 19))
    inside = palette.SYMBOLS[pch][1]
    return {"fill": "none"} if inside == "none" or (inside == "bg" and not has_fill) else {}


def _annotation(scope: Scope, code: Call) -> ast.expr:
    call = Arguments(scope, code, f"geom {' '.join(PLACES)} ... label {LOOKS} {ANNOTATED}".split())
    geom = call.choice("geom", "text", "label", "segment", "rect", "point")
    options = options_of(call, "geom", "label", *PLACES)
    places = {name: to.numbers(scope, call[name]) for name in PLACES if name in call}
    places |= {"label": to.text(scope, call["label"])} if "label" in call else {}
    if geom in ("text", "label"):
        set_font(options)
    options |= _hollow(call, "fill" in options)
    call.check_all_seen()
    plain = {name: to.bare(to.unlabelled(each)) for name, each in places.items()}
    return tree.call("p9.annotate", geom, **plain, **options)


def _with_width_set(layer: Call) -> Call:
    """`aes(width = 0.2)` of error bars, as the layer's own `width`."""
    items = list(layer.items())
    for at, (name, aes) in enumerate(layer.items()):
        if isinstance(aes, Call) and aes.name == "aes" and "width" not in layer.names:
            widths = [
                (n, each) for n, each in aes.items() if n == "width" and isinstance(each, Constant)
            ]
            items[at] = name, with_items(aes, [each for each in aes.items() if each not in widths])
            items += widths
    return with_items(layer, items)


def _may_lack_a_group(mapping: dict[str, Code], frame: Frame) -> bool:
    """Whether an aesthetic that divides the rows at one place may be NA."""
    complete = {Name(name) for name, cells in frame.columns if not cells.na}
    places = {mapping.get(name) for name in PLACES}
    dividing = (code for name, code in mapping.items() if name in _DIVIDING)
    return any(not isinstance(c, Constant) and c not in complete | places for c in dividing)


def _layer(scope: Scope, code: Call, plot: _Data | None, inherited: dict[str, Code]) -> ast.expr:
    code = _with_width_set(code) if code.name == "geom_errorbar" else code
    parameters = f"mapping data ... position {LOOKS} {LAYERS[code.name]}"
    call = Arguments(scope, code, parameters.split())
    is_jitter = code.name == "geom_jitter"
    apart = ("mapping", "data", "formula", *(("width", "height") if is_jitter else ()))
    (mapping, rows), options = _mapping(call), options_of(call, *apart)
    options = ({"position": jitter_of(call)} if is_jitter else {}) | options
    data = _Data(scope, rows) if rows else plot
    if rows and options.get("inherit_aes", code.name not in RULED):
        _aes({n: each for n, each in inherited.items() if n not in {*mapping, *options}}, data)
    elif not rows and plot and plot.has_factors:
        data = replace(plot, columns={})  # the plot was made before, so the layer gets the columns
    aes = _aes(mapping, data)
    _statistics(call, options)
    options |= _hollow(call, "fill" in {*inherited, *mapping, *options})
    call.check_all_seen()
    own = {"data": data.value()} if data and data is not plot and (rows or data.columns) else {}
    function = "p9.geom_point" if is_jitter else f"p9.{code.name}"
    node: ast.expr = tree.call(function, *aes, **own, **options)
    usual_geom = "pointrange" if code.name == "stat_summary" else code.name.removeprefix("geom_")
    if options.get("geom", usual_geom) == "pointrange":
        node = py("with_lone_points({})", node)
    is_placed = code.name in _PLACED_BY_GROUP or (
        "position" in call and "jitter" not in deparse(call.code("position"))
    )
    may_lack = is_placed and data and _may_lack_a_group(inherited | mapping, data.rows.frame)
    return py("missing_last({})", node) if may_lack else node


def _is_own(scope: Scope, code: Code) -> bool:
    """Whether it is one of the script's variables, or a call of one of its functions."""
    variable = scope.variables.get(getattr(code, "name", ""))
    return variable is not None and (isinstance(code, Name) or isinstance(variable.type, Function))


def _label_facets(facets: Call, codes: list[Code], data: _Data) -> None:
    """Numbers that only divide the panels become a factor, or 2024 would be headed 2024.0."""
    others = {name for code in codes if code != facets for name in r_code.names_read(code)}
    named = {each.name for each in r_code.walk(facets) if isinstance(each, Name)} - others
    for name, cells in data.rows.frame.columns:
        if name in named and cells.kind == "number" and cells.held_as != "int":
            data.rows = data.scope.repeatable(data.rows, "rows")
            data.columns[name] = to.factor(data.scope, indexing.column(data.rows, name))


def _added(scope: Scope, codes: list[Code], data: _Data | None, mapping: Any) -> list[ast.expr]:
    parts = []
    for code in (graphics_options.with_plain_labels(scope, each) for each in codes):
        if isinstance(code, Call) and code.name == "annotate" and not _is_own(scope, code):
            parts.append(_annotation(scope, code))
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
            _layer(scope, code, data, mapping)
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
    mapping, rows = _mapping(call)
    data = _Data(call.scope, rows) if rows else None
    added = [*_default_theme(call.scope), *added]
    aes, parts = _aes(mapping, data), _added(call.scope, added, data, mapping)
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
        _Data(scope, Value(py("{}.data", plot), frame), True) if isinstance(frame, Frame) else None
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
