"""R's panels, and its files of figures."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    DOUBLE,
    MARGINS,
    PANELS,
    Axis,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.migration.translate.rules import rewriting
from rdiscrim.migration.translate.rules.graphics_options import (
    Drawing,
    drawn,
    in_turn,
    single_text,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call

_FONT = "pointsize, family"
PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


@rule("graphics::par", "..., no.readonly, mfrow, mfcol, pty, las, cex, mar, mai, oma, omi, mgp")
@Drawing
def par(call: Arguments) -> Value:
    """matplotlib fits the margins to the labels by itself, so only the panels are put back."""
    scope, steps, unnamed = call.scope, [], call.unnamed_values()
    if [each.constant for each in unnamed] == ["usr"] and not call.given:
        return to.as_numpy(py("plot_limits()"), replace(DOUBLE, na=False), Axis.of(4))
    if not unnamed and list(call.given) == ["no.readonly"] and call.constant("no.readonly"):
        return Value(py("get_panels()"), PANELS)
    for earlier in unnamed:
        if earlier.type not in (PANELS, MARGINS):
            raise earlier.unsuited("what par() gave for panels and margins")
        steps += [drawn("set_panels", ast.Starred(earlier.node))] * (earlier.type == PANELS)
    call.ignore("mar", "mai", "oma", "omi", "mgp")
    for name, shape in call.options("mfrow", "mfcol").items():
        sizes = getattr(shape.node, "elts", [ast.Starred(shape.node)])
        steps.append(
            drawn("set_panels", *sizes, **({"by_column": True} if name == "mfcol" else {}))
        )
    if "pty" in call:
        steps.append(drawn("set_square", call.choice("pty", "m", "s") == "s"))
    if "las" in call:
        steps.append(drawn("set_las", call.choice("las", 0, 1, 2, 3)))
    if cex := call.constant("cex"):
        steps.append(drawn("plt.rc", "font", size=round(10 * cex, 2)))
    elif call.given and not unnamed and not call.given.keys() & {"las", "pty"}:
        return replace(in_turn(scope, steps), type=PANELS if steps else MARGINS)
    return in_turn(scope, steps)


@rule("graphics::layout", "mat")
@Drawing
def layout(call: Arguments) -> Value:
    """Of equal panels that are filled in turn."""
    code = call.code("mat")
    code = code if isinstance(code, Call) and code.name == "matrix" else r_code.call("matrix", code)
    grid = Arguments(call.scope, code, ("data", "nrow", "ncol", "byrow"))
    places = grid["data"].constants or []
    rows = grid.constant("nrow") or len(places) // grid.constant("ncol", 1)
    columns = grid.constant("ncol") or len(places) // (rows or 1)
    if not places or places != list(range(1, rows * columns + 1)):
        raise Untranslatable("layout() is translated for equal panels that are numbered in turn")
    by_column = not grid.choice("byrow", False, True) and min(rows, columns) > 1
    return drawn("set_panels", rows, columns, **({"by_column": True} if by_column else {}))


def inches(call: Arguments, name: str, per_inch: float, default: float) -> Any:
    size = call.constant(name, default) / per_inch
    return int(size) if size == int(size) else round(size, 4)


def path_to_write(call: Arguments, name: str) -> Value:
    if call.scope.script.statement.changes:
        raise Untranslatable("the picture's path is another machine's")
    return single_text(call.scope, call[name])


@rule(
    "grDevices::png jpeg tiff",
    f"filename, width, height, units, ..., file, res, type, compression, quality, {_FONT}",
)
@rule("grDevices::svg", f"filename, width, height, ..., file, {_FONT}")
@rule("grDevices::pdf", f"file, width, height, ..., {_FONT}")
@Drawing
def open_device(call: Arguments) -> Value:
    """`type` chooses what renders the picture, and `compression` and `quality` how it is packed."""
    call.ignore("type", "compression", "quality", "family")
    path, dpi = (
        path_to_write(call, "file" if "file" in call else "filename"),
        call.constant("res", 72),
    )
    is_raster = call.name in ("png", "jpeg", "tiff")
    per_inch = PER_INCH.get(call.choice("units", "px", *PER_INCH), dpi) if is_raster else 1
    size = tuple(
        inches(call, name, per_inch, 480 if is_raster else 7) for name in ("width", "height")
    )
    options = {"figsize": size, **({"dpi": dpi} if is_raster else {})}
    options |= {} if str(path.constant).endswith(f".{call.name}") else {"format": call.name}
    return drawn("open_device", path, **options, **call.options("pointsize"))


@rule("grDevices::dev.off", "")
@Drawing
def close_device(call: Arguments) -> Value:
    call.scope.needs_default("sink", "report")  # into which R prints the next device's name
    return drawn("close_device")


@rule("methods::show", "object")
def show(call: Arguments) -> Value:
    rewriting.same_as(call.scope, rewriting.in_package("base::print", call.code("object")))
    return NOTHING
