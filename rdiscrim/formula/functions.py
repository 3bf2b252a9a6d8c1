"""The functions that a formula may call. Nothing outside this table can run."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError, listing, suggestion, warn
from rdiscrim.formula import factors, values
from rdiscrim.formula.arguments import Call
from rdiscrim.formula.syntax import Node
from rdiscrim.formula.values import Numbers, Value, numeric, vector
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.matrix import Matrix, aligned


def _elementwise(function: Callable[[Array], Array]) -> Callable[[Call], Value]:
    def apply(call: Call) -> Value:
        data = numeric(call["x"], call.where)
        result = function(data)
        if "base" in call.arguments:
            result = result / np.log(call.option("base", 0))
        if (np.isnan(result) & ~np.isnan(data)).any():
            warn(f"NaNs produced by {call.where}; those rows count as missing.")
        return Numbers(result, names=getattr(call["x"], "names", None))

    return apply


def orthogonal_polynomials(x: Array, learnt: dict[str, list[float]]) -> Array:
    """Columns of degree 0, 1, … by the three-term recurrence with the learnt coefficients."""
    x = x - learnt["center"][0]
    norms = learnt["norms"]
    columns = [np.zeros_like(x), np.full_like(x, 1 / norms[0])]
    for j, shift in enumerate(learnt["shifts"]):
        columns.append(((x - shift) * columns[-1] - norms[j] * columns[-2]) / norms[j + 1])
    return np.column_stack(columns[1:])


def _poly(call: Call) -> Value:
    x, degree = vector(call["x"], call.where), call.degree()
    names = tuple(str(power + 1) for power in range(degree))
    if call.option("raw", False):
        return Numbers(x[:, None] ** np.arange(1, degree + 1), names=names)
    return Numbers(orthogonal_polynomials(x, call.learnt)[:, 1:], names=names)


def _scale(call: Call) -> Value:
    data = call.matrix()
    if data.shape[1] != len(call.learnt["center"]):
        raise RDiscrimError(f"wrong number of variables in {call.where}.")
    names = getattr(call["x"], "names", None)
    if names and (fitted := tuple(call.learnt.get("names", ()))):
        data, names = (
            read(aligned(Matrix(data, names), fitted, len(fitted), call.where).rows),
            fitted,
        )
    return Numbers((data - call.learnt["center"]) / call.learnt["scale"], names=names)


def _cbind(call: Call) -> Value:
    parts = list(call.arguments.values())
    n = values.common_length(parts, call.where)
    columns: list[Array] = []
    names: list[str] = []
    for tag, node, part in zip(call.node.tags, call.node.parts, parts, strict=True):
        data = numeric(part, call.where)
        columns.append(np.broadcast_to(data, (n, *data.shape[1:])))
        if data.ndim == 2:
            names += getattr(part, "names", None) or [""] * data.shape[1]
        else:
            names.append(tag or (node.value if node.kind == "name" and not node.tags else ""))
    return Numbers(np.column_stack(columns), names=tuple(names) if any(names) else None)


def _combine(call: Call) -> Value:
    parts = list(call.arguments.values())
    if any(isinstance(part, Factor) for part in parts):
        return as_factor(np.concatenate([values.cells(part, call.where) for part in parts]))
    kinds: set[Any] = {part.kind for part in parts if isinstance(part, Numbers)}
    return Numbers(np.concatenate([vector(part, call.where) for part in parts]), min(kinds))


def _ifelse(call: Call) -> Value:
    test, yes, no = vector(call["test"], call.where), call["yes"], call["no"]
    values.common_length([call["test"], yes, no], call.where)
    if any(isinstance(branch, Factor) and branch.keep != "selected" for branch in (yes, no)):
        raise RDiscrimError(
            f"{call.where} returns a factor, of which R would take the integer codes. Compute "
            "the column that you mean first."
        )
    if isinstance(yes, Factor) or isinstance(no, Factor):
        chosen = np.where(test != 0, values.cells(yes, call.where), values.cells(no, call.where))
        chosen[np.broadcast_to(np.isnan(test), chosen.shape)] = None
        return as_factor(chosen)
    chosen = np.where(test != 0, vector(yes, call.where), vector(no, call.where))
    return Numbers(np.where(np.isnan(test), np.nan, chosen), min(yes.kind, no.kind))


_MATHEMATICS = {
    "log2": np.log2, "log10": np.log10, "log1p": np.log1p, "exp": np.exp, "sqrt": np.sqrt,
    "abs": np.abs, "sin": np.sin, "cos": np.cos, "tan": np.tan, "asin": np.arcsin,
    "acos": np.arccos, "atan": np.arctan, "floor": np.floor, "ceiling": np.ceil,
}  # fmt: skip

# Each function with R's parameters, in R's order. "..." takes any number of arguments.
FUNCTIONS: dict[str, tuple[Callable[[Call], Value], tuple[str, ...]]] = {
    "I": (lambda call: call["x"], ("x",)),
    "as.matrix": (
        lambda call: Numbers(call.matrix(), names=getattr(call["x"], "names", None)),
        ("x",),
    ),
    "log": (_elementwise(np.log), ("x", "base")),
    **{name: (_elementwise(function), ("x",)) for name, function in _MATHEMATICS.items()},
    "poly": (_poly, ("x", "degree", "raw", "coefs", "simple")),
    "scale": (_scale, ("x", "center", "scale")),
    "cbind": (_cbind, ("...", "deparse.level")),
    "c": (_combine, ("...", "recursive", "use.names")),
    "ifelse": (_ifelse, ("test", "yes", "no")),
    "factor": (factors.factor, ("x", "levels", "labels", "exclude", "ordered", "nmax")),
    "as.factor": (factors.factor, ("x",)),
    "ordered": (factors.factor, ("x", "levels", "labels", "exclude")),
    "as.numeric": (factors.as_numeric, ("x",)),
    "cut": (
        factors.cut,
        ("x", "breaks", "labels", "include.lowest", "right", "dig.lab", "ordered_result"),
    ),
    "interaction": (factors.interaction, ("...", "drop", "sep", "lex.order")),
    "is.na": (lambda call: values.logical(values.missing(call["x"])), ("x",)),
}
_UNSUPPORTED = (
    "coefs", "simple", "deparse.level", "recursive", "use.names", "exclude", "nmax", "lex.order",
)  # fmt: skip


def bind(node: Node) -> dict[str, Node]:
    """A call's arguments by parameter: named ones first, then the rest in order."""
    if node.value not in FUNCTIONS:
        raise RDiscrimError(
            f'could not find function "{node.value}"{suggestion(node.value, FUNCTIONS) or "."} '
            f"Formulas know {', '.join(FUNCTIONS)}; compute anything else as a column first."
        )
    parameters = FUNCTIONS[node.value][1]
    if not node.parts:
        raise RDiscrimError(f"{node.text} needs an argument.")
    if node.value == "poly" and node.tags.count("") > 2 - ("degree" in node.tags):
        raise RDiscrimError(f"poly takes one variable and a degree here, unlike {node.text:.120}.")
    free = [name for name in parameters if name not in node.tags]
    bound: dict[str, Node] = {}
    for i, (tag, part) in enumerate(zip(node.tags, node.parts, strict=True)):
        if "..." in parameters and tag not in parameters:
            bound[str(i)] = part
            continue
        name = tag or (free.pop(0) if free else "")
        if name in _UNSUPPORTED and name in parameters:
            raise RDiscrimError(f"R's argument '{name}' is not supported, in {node.text:.120}.")
        if name not in parameters or name in bound:
            raise RDiscrimError(
                f"unused argument {tag or part.text} in {node.text:.120}"
                + (suggestion(tag, parameters) or f"; it takes {listing(parameters)}.")
            )
        bound[name] = part
    return bound
