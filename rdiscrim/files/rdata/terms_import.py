"""A design from R's `terms`, `xlevels` and `contrasts`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.rdata.language import code_text, function_of, is_operator
from rdiscrim.files.rdata.objects import NULL, RObject, Type
from rdiscrim.formula.design import Coding, Design, predictors
from rdiscrim.formula.functions import bind
from rdiscrim.formula.learning import learner
from rdiscrim.formula.scope import UNLESS_COLUMNS, Scope
from rdiscrim.formula.syntax import Node, parse, quote_name
from rdiscrim.formula.terms import terms_of
from rdiscrim.formula.values import vector
from rdiscrim.inputs.frames import Frame

_DEFAULT_CONTRASTS = {"factor": "contr.treatment", "ordered": "contr.poly"}


def _not_kept(node: Node) -> RDiscrimError:
    return RDiscrimError(
        f"R did not keep what {node.text:.120} took from the training data. Compute it as a "
        "column, and fit again."
    )


def _argument(node: Node, frozen: RObject, name: str, default: float) -> list[float]:
    """A numeric argument: as R froze it for prediction, or else as a constant in the formula."""
    if frozen.element(name).type in (Type.DOUBLE, Type.INTEGER):
        return frozen.element(name).values.astype(float).tolist()
    written = bind(node).get(name)
    if written is None:
        return [default]
    for part in written.walk():
        if learner(part) or (part.kind == "name" and part.value not in UNLESS_COLUMNS):
            raise _not_kept(node)
    return vector(Scope(Frame({}), {}).value(written), node.text).tolist()


def _poly(node: Node, frozen: RObject) -> dict[str, Any]:
    _argument(node, NULL, "degree", 1)  # refuses a degree that is a variable
    if _argument(node, NULL, "raw", False)[0]:
        return {}
    coefs = frozen.element("coefs")
    if coefs.type != Type.LIST:
        raise _not_kept(node)
    alpha, norm2 = coefs.element("alpha").values, coefs.element("norm2").values
    return {
        "center": [float(alpha[0])],
        "shifts": (alpha - alpha[0]).tolist(),
        "norms": np.sqrt(norm2[1:] / norm2[:-1]).tolist(),
    }


def _scale(node: Node, frozen: RObject) -> dict[str, Any]:
    found = {}
    for name, neutral in (("center", 0.0), ("scale", 1.0)):
        written = bind(node).get(name)
        if written and written.text in ("FALSE", "F"):
            found[name] = [neutral]
        elif frozen.element(name).type == Type.DOUBLE or (
            written and written.text not in ("TRUE", "T")
        ):
            found[name] = _argument(node, frozen, name, neutral)
        else:
            raise _not_kept(node)
    centre, spread = np.broadcast_arrays(found["center"], found["scale"])
    return {"center": centre.tolist(), "scale": spread.tolist(), "names": []}


def _levels(node: Node, frozen: RObject) -> list[str]:
    """The levels that `save_rds` writes into a call to `factor`."""
    if frozen.element("levels").type != Type.CHARACTER:
        raise _not_kept(node)
    return list(frozen.element("levels").values)


def _learnt(node: Node, frozen: RObject) -> dict[str, Any]:
    if node.value == "poly":
        return _poly(node, frozen)
    if node.value == "scale":
        return _scale(node, frozen)
    if node.value == "cut":
        breaks = _argument(node, frozen, "breaks", 0)
        if len(breaks) < 2:
            raise _not_kept(node)
        return {"breaks": sorted(breaks)}
    if node.value == "as.numeric":
        computed = node.parts[0].kind in ("chain", "unary")  # so it is no factor
        return {"levels": [] if computed else _levels(node, frozen.values[1])}
    if node.value == "interaction":
        return {i: _levels(node, frozen.values[int(i) + 1]) for i in bind(node) if i.isdecimal()}
    return {"levels": _levels(node, frozen)}


def _recover(written: RObject, frozen: RObject, learnt: dict[str, Any]) -> None:
    """Fill in `learnt` for a variable and the calls inside it, from its entry in `predvars`."""
    waiting = [(written, frozen)]  # a long sum nests deeper than Python can recurse
    while waiting:
        written, frozen = waiting.pop()
        if written.type != Type.CALL:
            continue
        if function_of(frozen) != function_of(written):  # save_rds has wrapped it
            frozen = frozen.values[1]
        if not is_operator(written) and learner(node := parse(code_text(written))):
            learnt[node.text] = _learnt(node, frozen)
        inner = zip(written.values[1:], frozen.values[1:], strict=False)
        waiting += [pair for pair in inner if pair[1].type == Type.CALL]


def _coding(node: Node, owner: RObject, columns: Sequence[str]) -> Coding:
    name = node.value if node.kind == "name" and not node.tags else node.text

    def entry(table: RObject) -> Any:
        """R's names for calls may spell an integer as 1L."""
        found = table.named()
        without_suffix = {
            re.sub(r"\b([0-9]+)L\b", r"\1", key): value for key, value in found.items()
        }
        return found.get(name, without_suffix.get(name))

    kind = entry(owner.element("terms").attribute("dataClasses")) or "nmatrix"
    levels = ()
    if kind == "logical":
        coding = Coding("factor", (False, True))
    elif kind in ("factor", "ordered", "character"):
        if (kept := entry(owner.element("xlevels"))) is None:
            raise RDiscrimError(f"R did not keep the levels of its factor {node.text}.")
        levels = tuple(kept.values)
        coding = Coding("ordered" if kind == "ordered" else "factor", levels)
    elif kind == "numeric":
        return Coding("numeric")
    elif kind.startswith("nmatrix"):
        pattern = re.compile(f"(?:^|:){re.escape(node.text)}([^:]*)")
        matches = filter(None, map(pattern.search, columns))
        return Coding("numeric", tuple(dict.fromkeys(match[1] for match in matches)))
    else:
        raise RDiscrimError(f"its variable {node.text} is neither numbers nor a factor.")
    contrasts = entry(owner.element("contrasts"))
    if contrasts and code_text(contrasts) != f'"{_DEFAULT_CONTRASTS[coding.kind]}"':
        shown = contrasts.values[0] if contrasts.type == Type.CHARACTER else "a matrix"
        raise RDiscrimError(f"{node.text} has other contrasts than R's default: {shown}.")
    return coding


def _response(terms: RObject) -> str:
    """Prediction does not need it, so code that we cannot parse, as d[, 5], becomes a name."""
    code = code_text(terms.values[1])
    try:
        return parse(code).text
    except RDiscrimError:
        return quote_name(code)


def imported_design(owner: RObject, columns: Sequence[str] | None) -> Design:
    """The design of a fit that has `terms`, checked against any model matrix's `columns`."""
    terms = owner.element("terms")
    formula = f"{_response(terms)} ~ {code_text(terms.values[2])}"
    written, frozen = (terms.attribute(name).values[2:] for name in ("variables", "predvars"))
    nodes = [parse(code_text(variable)) for variable in written]
    inputs = {
        part.value: None
        for node in nodes
        for part in node.walk()
        if part.kind == "name" and (part is node or part.value not in UNLESS_COLUMNS)
    }
    ours = terms_of(formula, tuple(inputs))
    used = {ours.variables[i].text for i in predictors(ours)}
    learnt: dict[str, Any] = {}
    codings = {}
    for node, variable, predvar in zip(nodes, written, frozen, strict=True):
        if node.text in used:
            _recover(variable, predvar, learnt)
            codings[node.text] = _coding(node, owner, columns or ())
    design = Design(formula, tuple(inputs), codings, learnt)
    if columns is not None and design.names != tuple(columns):
        odd = [name for name in columns if name not in design.names] or columns
        raise RDiscrimError(
            f"its columns {listing(odd)} are not those that R's default contrasts give."
        )
    return design
