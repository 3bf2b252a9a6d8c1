"""The parts of ggplot2 that are translated, and their arguments as plotnine spells them."""

from __future__ import annotations

import ast
from typing import Any

from rdiscrim.base import palette
from rdiscrim.base.viridis import MAPS
from rdiscrim.errors import listing
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.value import Untranslatable, Value, checked
from rdiscrim.migration.translate.rules import devices
from rdiscrim.migration.translate.rules.graphics_options import colour_name, single_text
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

POINTS_PER_MM = 72.27 / 25.4
_PER_INCH = {**devices.PER_INCH, "inches": 1, "pt": 72.27, "picas": 72.27 / 12}
NULL_CODE = Constant("NULL", None)
SPELLINGS = {
    "colour": "color", "col": "color", "pch": "shape", "lty": "linetype", "lwd": "size",
    "linewidth": "size", "cex": "size", "hjust": "ha", "vjust": "va", "show.legend": "show_legend",
    "inherit.aes": "inherit_aes", "outlier.colour": "outlier_color", "colours": "colors",
    "fun": "fun_y",
}  # fmt: skip
AESTHETICS = (
    "x y color fill shape size alpha linetype group label xmin xmax ymin ymax xend yend xintercept "
    "yintercept"
)
LOOKS = "colour color col fill alpha size linewidth lwd linetype lty show.legend inherit.aes na.rm"
LAYERS = {
    "geom_point": "shape pch stroke", "geom_jitter": "shape pch stroke width height",
    "geom_label": "hjust vjust nudge_x nudge_y family", "geom_rect": "",
    "geom_line": "", "geom_path": "", "geom_tile": "",
    "geom_col": "width", "geom_bar": "stat width",
    "geom_boxplot": "width fatten outlier.shape outlier.size outlier.colour outlier.color "
    "outlier.alpha",
    "geom_violin": "adjust bw kernel trim scale width",
    "geom_density": "adjust bw kernel n", "geom_polygon": "", "geom_step": "",
    "geom_rug": "", "geom_raster": "", "geom_linerange": "",
    "geom_histogram": "bins binwidth breaks boundary", "geom_smooth": "method formula se level",
    "stat_smooth": "method formula se level",
    "stat_summary": "geom fun fun.y fun.data width shape pch",
    "stat_ellipse": "level type geom",
    "geom_text": "stat hjust vjust nudge_x nudge_y angle fontface family",
    "geom_hline": "yintercept", "geom_vline": "xintercept", "geom_abline": "slope intercept",
    "geom_errorbar": "width", "geom_segment": "arrow", "geom_ribbon": "",
    "geom_pointrange": "shape pch",
}  # fmt: skip
PLACES = ("x", "y", "xmin", "xmax", "ymin", "ymax", "xend", "yend")
ANNOTATED = "hjust vjust angle fontface family shape pch arrow"
RULED = ("geom_hline", "geom_vline", "geom_abline")  # these inherit no aesthetics
THEMES = "bw classic minimal light gray grey linedraw dark void test"
# These are left to plotnine, as the fonts are to matplotlib.
_SPACINGS = (
    "margin plot.margin legend.margin legend.key.size legend.key.width legend.key.height "
    "legend.spacing legend.spacing.x legend.spacing.y panel.spacing axis.ticks.length"
)
_LEFT_OUT = ("base_family", "family", *_SPACINGS.split())
# The other parts, each with its parameters. They mean the same in plotnine.
PARTS = {
    "labs": "... x y title subtitle caption colour color col fill shape size linetype alpha",
    "xlab": "label", "ylab": "label", "ggtitle": "label subtitle", "xlim": "...", "ylim": "...",
    "coord_flip": "", "coord_fixed": "ratio", "coord_equal": "ratio",
    "coord_cartesian": "xlim ylim",
    "facet_wrap": "facets nrow ncol scales", "facet_grid": "rows cols scales",
    **{f"theme_{name}": "base_size base_family" for name in THEMES.split()},
    **{f"scale_{axis}_continuous": "name breaks ... labels limits expand" for axis in "xy"},
    **{f"scale_{axis}_discrete": "name ... labels limits expand" for axis in "xy"},
    **{f"scale_{axis}_{kind}": "name" for axis in "xy" for kind in ("log10", "sqrt", "reverse")},
    "lims": "... x y", "expand_limits": "... x y",
    "scale_alpha": "name ... range guide", "scale_alpha_continuous": "name ... range guide",
    "scale_alpha_manual": "... values name guide", "scale_size_manual": "... values name guide",
    "scale_shape_manual": "... values name labels breaks guide",
    "scale_linetype_manual": "... values name labels breaks guide",
    "scale_size": "name ... range guide", "scale_size_continuous": "name ... range guide",
    **{
        f"scale_{aesthetic}_{kind}": f"... name guide na.value {parameters}"
        for aesthetic in ("colour", "color", "fill")
        for kind, parameters in (
            ("manual", "values labels breaks"), ("discrete", "labels"),
            ("gradient", "low high limits"), ("gradient2", "low mid high midpoint limits"),
            ("brewer", "palette labels"), ("gradientn", "colours colors limits"),
            ("viridis_d", "labels begin end direction option"), ("grey", "labels start end"),
            ("viridis_c", "begin end direction option limits"),
        )
    },
    "theme": "... legend.position text axis.text axis.text.x axis.text.y axis.title axis.title.x "
    "axis.title.y axis.line axis.ticks axis.ticks.x axis.ticks.y plot.title legend.title "
    "legend.text strip.text strip.background panel.grid panel.grid.major panel.grid.minor "
    "panel.border panel.background panel.grid.major.x panel.grid.major.y panel.grid.minor.x "
    "panel.grid.minor.y axis.line.x axis.line.y plot.subtitle plot.caption plot.background "
    "legend.key legend.background legend.direction strip.text.x strip.text.y aspect.ratio "
    f"legend.box legend.box.background legend.justification {_SPACINGS}",
    "guides": "... colour color col fill shape size linetype alpha",
}  # fmt: skip
THEME_PARTS = [name for name in PARTS if name.startswith("theme")]
INNER = {
    "element_blank": "",
    "element_text": "... size angle hjust vjust face colour color family margin",
    "element_line": "... colour color size linewidth linetype",
    "element_rect": "... fill colour color size linewidth linetype",
    "position_dodge": "width",
    "guide_legend": "title ... nrow ncol override.aes",
}  # fmt: skip
_SUMMARIES = {name: f"np.{name}" for name in ("mean", "median", "sum", "min", "max")}
_OWN_SCALES = {"viridis_d": "viridis_scale", "viridis_c": "viridis_gradient", "grey": "grey_scale"}
_FACES = ("plain", "bold", "italic", "bold.italic")
_WORDS: dict[str, dict[Any, str]] = {
    "ha": {0: "left", 0.5: "center", 1: "right"},
    "va": {0: "bottom", 0.5: "center", 1: "top"},
    "face": {each: each for each in _FACES},
    "method": {"lm": "lm"},
    "kernel": {"gaussian": "gaussian"},
    "option": MAPS | {each: each for each in MAPS.values()},
    "guide": {False: "none", "none": "none"},
    "legend_position": {each: each for each in ("none", "left", "right", "top", "bottom")},
    "shape": {pch: marker for pch, (marker, _) in palette.SYMBOLS.items()},
}
OF_A_STATISTIC = {
    form.format(name): name
    for name in ("density", "count")
    for form in ("..{}..", "after_stat({})")
}
CHANGING_DEFAULTS = {"theme_set", "theme_update", "update_geom_defaults"}
_TEXTS = ("x", "y", "title", "subtitle", "caption", "label", "name")


def nearest_alignment(just: float) -> float:
    """plotnine has a text's start, middle or end at its point."""
    return round(2 * min(max(just, 0), 1)) / 2


def _constant(name: str, value: Any) -> Any:
    if name in ("color", "fill", "low", "mid", "high", "na_value", "outlier_color"):
        return colour_name(value)
    if name == "linetype":
        return checked(palette.line_style, value)
    if name in ("ha", "va") and isinstance(value, int | float):
        value = nearest_alignment(value)
    if name in _WORDS and value not in _WORDS[name]:
        raise Untranslatable(f"plotnine is not known to draw {name} = {value!r} as R does")
    return _WORDS[name][value] if name in _WORDS else value


def _arrow(call: Arguments) -> ast.expr:
    """plotnine has the head's length in inches."""
    options = {name: call.constant(name) for name in ("angle", "ends", "type") if name in call}
    length = call.code("length") if "length" in call else None
    if isinstance(length, Call) and length.name == "unit":
        unit = Arguments(call.scope, length, ("x", "units"))
        per_inch = _PER_INCH[unit.choice("units", *_PER_INCH)]
        options["length"] = devices.inches(unit, "x", per_inch, 0)
    elif length:
        raise Untranslatable("an arrow's length is computed, not written out")
    return tree.call("p9.arrow", **options)


def jitter_of(call: Arguments) -> ast.expr:
    return tree.call("jitter_position", **call.options("width", "height"))


def _values_of_scale(call: Arguments, name: str, value: Value) -> Any:
    """Colours, shapes or line types, in the levels' order or by their names."""
    kind = call.name.split("_")[1].replace("colour", "color")
    code = call.code(name)
    is_named = is_call(code, "c") and any(getattr(code, "names", ()))
    by_name = call.named_constants(name) if is_named else {}
    given = [*by_name.values()] or (value.constants if name == "values" else None)
    symbols = [checked(palette.symbol, each) for each in given or ()] if kind == "shape" else []
    if given and not any(symbol[1] == "none" for symbol in symbols):  # none is hollow
        found = [_constant(kind, each) for each in given]
        return dict(zip(by_name, found, strict=True)) if by_name else found
    if kind in ("linetype", "alpha", "size") or value.ndim != 1:
        raise Untranslatable(f"{name} in {call.name}() is computed, not written out")
    twin = "shapes" if kind == "shape" else "colours"
    if value.array.rows.names == "none" or name != "values":
        return tree.call(twin, to.bare(value))
    return py("dict(zip(names({}), {}, strict=True))", value, tree.call(twin, value))


def _argument(call: Arguments, name: str, ours: str) -> Any:
    scope, code = call.scope, call.code(name)
    if isinstance(code, Call) and code.name in INNER:
        return part_of(scope, code, INNER[code.name])
    if ours == "position" and (
        is_call(code, "position_jitter") or r_code.text_of(code) == "jitter"
    ):
        given = code if isinstance(code, Call) else r_code.call("position_jitter")
        return jitter_of(Arguments(scope, given, ("width", "height")))
    if ours == "arrow" and isinstance(code, Call) and code.name == "arrow":
        return _arrow(Arguments(scope, code, ("angle", "length", "ends", "type")))
    if ours in ("facets", "rows"):
        return _facets(call, code)
    if ours in ("fun_y", "fun_data"):
        return _summarising(scope, code, ours)
    if ours == "method" and isinstance(code, Name):
        return _constant(ours, code.name)
    if ours == "override_aes" and isinstance(code, Call) and code.name == "list":
        looks = Arguments(scope, code, ("...", "size", "alpha", "linewidth"))
        options = options_of(looks)
        looks.check_all_seen()
        return options
    value = call[name]
    if call.name in ("lims", "expand_limits"):
        return to.bare(to.unlabelled(to.numbers(scope, value)))
    if call.name == "guides":
        return _constant("guide", call.constant(name))
    if ours == "guide":
        call.choice(name, "none", False)
        return None
    if ours == "outlier_shape":
        return None if value.is_kind("missing") else _constant("shape", call.constant(name))
    if (
        ours in ("legend_position", "legend_justification", "range")
        and value.ndim == 1
        and value.constants
    ):
        return tuple(value.constants)
    if ours in ("base_size", "bw"):
        return to.scalar(scope, to.numbers(scope, value))
    if ours in _TEXTS or call.name == "labs":
        return "" if value.is_null else single_text(scope, value)
    if ours == "colors":
        return _values_of_scale(call, name, value)
    if ours == "labels" and isinstance(code, Call) and any(code.names):
        return call.named_constants(name)
    if ours.endswith("intercept") or ours in (
        "slope",
        "breaks",
        "limits",
        "xlim",
        "ylim",
        "expand",
    ):
        return to.bare(to.unlabelled(to.values(scope, value)))
    if value.is_kind("missing") and ours in ("color", "fill", "na_value"):
        return "none"
    if value.constant is None and ours in ("color", "fill", "size", "alpha"):
        return _computed_look(call, ours, value)
    return _constant(ours, call.constant(name))


def _computed_look(call: Arguments, name: str, value: Value) -> Any:
    """One for the whole layer, or a colour for each of its points."""
    scope = call.scope
    if name in ("size", "alpha"):
        return to.scalar(scope, to.numbers(scope, value))
    keeps_order = not scope.script.has_facets
    if value.ndim == 1 and call.name == "geom_point" and keeps_order:
        return py("list(colours({}))", value)
    return py("colours({})[0]", to.scalar(scope, value))


def _summarising(scope: Scope, code: Code, name: str) -> ast.expr:
    known = {"mean_se": "mean_se"} if name == "fun_data" else _SUMMARIES
    function = r_code.text_of(code) or ""
    if function not in known or function in scope.variables:
        raise Untranslatable(f"stat_summary() is translated for {listing(known)}")
    return py(known[function])


def _facets(call: Arguments, code: Code) -> Any:
    items = code.arguments if isinstance(code, Call) and code.name == "c" else (code,)
    texts = [str(each.value) if isinstance(each, Constant) else "" for each in items]
    if texts and make_names(texts) == texts and not any(getattr(code, "names", ())):
        code = r_code.call("vars", *map(Name, texts))
    if isinstance(code, Call) and code.name == "vars" and call.name == "facet_wrap":
        code = r_code.call("~", r_code.call("+", *code.arguments))
    names = [part for part in r_code.walk(code) if isinstance(part, Name)]
    if not is_call(code, "~") or any(
        isinstance(part, Call) and part.name not in "~+" for part in r_code.walk(code)
    ):
        raise Untranslatable("facets are translated for a formula of plain columns")
    columns = [each.name for each in names if each.name not in ("~", "+", ".")]
    assert isinstance(code, Call)
    if call.name == "facet_wrap":
        return columns[0] if len(columns) == 1 else columns
    return deparse(code) if len(code.arguments) == 2 else f". {deparse(code)}"


def options_of(call: Arguments, *skipped: str) -> dict[str, Any]:
    names = {name: SPELLINGS.get(name, name.replace(".", "_")) for name in call.given}
    return {ours: _argument(call, n, ours) for n, ours in names.items() if n not in skipped}


def _manual_scale(call: Arguments) -> dict[str, Any]:
    """Its values, and what it needs for NA or for a class that it does not name."""
    values, code = call["values"], call.code("values")
    is_named = values.array.rows.names != "none"
    written = [*filter(None, getattr(code, "names", ()))] if is_call(code, "c") else []
    if is_named and not written:
        values = call.scope.repeatable(values, "palette")
    found = {"values": _values_of_scale(call, "values", values)}
    found |= {"na_value": "None"} if "linetype" in call.name else {}
    if is_named:
        return found | {"breaks": tree.call("known_keys", written or py("list(names({}))", values))}
    is_colour = not any(each in call.name for each in ("shape", "linetype"))
    return found if is_colour and "labels" not in call else found | {"breaks": py("known_keys()")}


def part_of(scope: Scope, code: Call, parameters: str) -> ast.expr:
    call = Arguments(scope, code, parameters.split())
    call.ignore(*_LEFT_OUT)
    options, placed = options_of(call, "values", *_LEFT_OUT), []
    if code.name in ("xlim", "ylim"):
        placed = [to.bare(to.values(scope, each)) for each in call.unnamed_values()]
    if code.name.endswith("brewer"):
        options |= {"type": "qual"} if options.get("palette") in palette.QUALITATIVE else {}
        options.setdefault("na_value", "none")
    if code.name.endswith("gradient2"):
        options = {"low": "#832424", "high": "#3a3a98"} | options
    if code.name.endswith("manual"):
        options = _manual_scale(call) | options
    placed += [options.pop(name) for name in ("label", "facets", "rows") if name in options]
    call.check_all_seen()
    if code.name.startswith("scale") and code.name.endswith(tuple(_OWN_SCALES)):
        aesthetic = "fill" if "fill" in code.name else "color"
        options |= {"breaks": py("known_keys()")} if "labels" in options else {}
        return tree.call(_OWN_SCALES[code.name.split("_", 2)[2]], aesthetic, **options)
    if code.name == "facet_grid":
        return tree.call("facet_grid", *placed, **options)
    if code.name == "theme_test":
        whole = tree.call("p9.theme_bw", **options)
        return py("{} + p9.theme(panel_grid=p9.element_blank())", whole)
    return tree.call(f"p9.{code.name.replace('colour', 'color')}", *placed, **options)


def font_of(face: Any) -> dict[str, str]:
    """plotnine's weight and style for R's `fontface`."""
    word = _FACES[int(face) - 1] if face in range(1, 5) else _constant("face", face)
    parts = {"fontweight": "bold", "fontstyle": "italic"}
    return {name: each for name, each in parts.items() if each in word}


def set_font(options: dict[str, Any]) -> None:
    if isinstance(size := options.get("size"), Value):
        options["size"] = py("round({} * 72.27 / 25.4, 1)", size)
    elif size is not None:
        options["size"] = round(size * POINTS_PER_MM, 1)
    options.pop("family", None)
    options |= font_of(options.pop("fontface", "plain"))
