"""A ggplot's layers: their data, aesthetics and statistics."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.base import palette
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    Frame,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes.desugar import with_items
from rdiscrim.migration.translate.rules import (
    graphics_options,
    replacement,
)
from rdiscrim.migration.translate.rules.ggplot_parts import (
    AESTHETICS,
    ANNOTATED,
    LAYERS,
    LOOKS,
    NULL_CODE,
    OF_A_STATISTIC,
    PLACES,
    RULED,
    SPELLINGS,
    jitter_of,
    options_of,
    set_font,
)
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_DIVIDING = ("fill", "color", "shape", "linetype", "alpha")
_PLACED_BY_GROUP = ("geom_bar", "geom_col", "geom_histogram", "geom_boxplot", "geom_violin")


@dataclass
class Data:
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
        if aesthetic != "label" and ast.dump(value.node) == ast.dump(py("{}[{}]", self.rows, name)):
            if frame.columns:  # without any, it stands for a table of which none is known
                self.rows = replace(self.rows, type=frame.with_column(name, value.cells))
            return name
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


def mapping_and_data(call: Arguments) -> tuple[dict[str, Code], Value | None]:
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


def aes_of(mapping: dict[str, Code], data: Data | None) -> list[ast.expr]:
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


def annotation(scope: Scope, code: Call) -> ast.expr:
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


def _with_width_set(bars: Call) -> Call:
    """`aes(width = 0.2)` of error bars, as the layer's own `width`."""
    items = list(bars.items())
    for at, (name, aes) in enumerate(bars.items()):
        if isinstance(aes, Call) and aes.name == "aes" and "width" not in bars.names:
            widths = [
                (n, each) for n, each in aes.items() if n == "width" and isinstance(each, Constant)
            ]
            items[at] = name, with_items(aes, [each for each in aes.items() if each not in widths])
            items += widths
    return with_items(bars, items)


def _may_lack_a_group(mapping: dict[str, Code], frame: Frame) -> bool:
    """Whether an aesthetic that divides the rows at one place may be NA."""
    complete = {Name(name) for name, cells in frame.columns if not cells.na}
    places = {mapping.get(name) for name in PLACES}
    dividing = (code for name, code in mapping.items() if name in _DIVIDING)
    return any(not isinstance(c, Constant) and c not in complete | places for c in dividing)


def layer(scope: Scope, code: Call, plot: Data | None, inherited: dict[str, Code]) -> ast.expr:
    code = _with_width_set(code) if code.name == "geom_errorbar" else code
    parameters = f"mapping data ... position {LOOKS} {LAYERS[code.name]}"
    call = Arguments(scope, code, parameters.split())
    is_jitter = code.name == "geom_jitter"
    apart = ("mapping", "data", "formula", *(("width", "height") if is_jitter else ()))
    (mapping, rows), options = mapping_and_data(call), options_of(call, *apart)
    options = ({"position": jitter_of(call)} if is_jitter else {}) | options
    data = Data(scope, rows) if rows else plot
    if rows and options.get("inherit_aes", code.name not in RULED):
        aes_of({n: each for n, each in inherited.items() if n not in {*mapping, *options}}, data)
    elif not rows and plot and plot.has_factors:
        data = replace(plot, columns={})  # the plot was made before, so the layer gets the columns
    aes = aes_of(mapping, data)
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
