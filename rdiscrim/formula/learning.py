"""What fitting learns from all the data: the parameters of poly, scale and cut, and levels.

Each is put together from sums over the parts, so one frame and many partitions share this code.
As in R, poly and scale see every row, before `subset` and `na_action`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.arguments import Call
from rdiscrim.formula.factors import MOST_LEVELS, crossed
from rdiscrim.formula.functions import bind, orthogonal_polynomials
from rdiscrim.formula.scope import COLLATION, Parts
from rdiscrim.formula.syntax import Node
from rdiscrim.formula.values import Numbers, to_factor, vector
from rdiscrim.inputs.collation import chosen_collation
from rdiscrim.inputs.labels import Factor, sort_levels
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order


def merge_levels(found: list[tuple[list[Any], list[Any]]]) -> list[Any]:
    """The levels of a whole column, from each part's own levels and those of them that it keeps."""
    kept = {level for _, levels in found for level in levels}
    order = max((levels for levels, _ in found), key=len)
    return [level for level in order if level in kept] if kept <= set(order) else sort_levels(kept)


def _total(parts: Parts, node: Node, work: Callable[[Call], Any]) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.sum(parts(lambda scope: work(scope.call(node))), axis=0))


def _learn_poly(parts: Parts, node: Node) -> dict[str, list[float]]:
    def x(call: Call) -> Array:
        return vector(call["x"], call.where)

    def summarise(call: Call) -> tuple[int, float, Array]:
        values = np.unique(x(call))
        sample = np.concatenate([values[: call.degree()], values[-1:]])
        return call.degree(), call.option("raw", False), sample

    degrees, raws, samples = zip(*parts(lambda scope: summarise(scope.call(node))), strict=True)
    if raws[0]:
        return {}
    distinct = np.unique(np.concatenate(samples))
    if not np.isfinite(distinct).all():
        raise RDiscrimError(
            f"missing values are not allowed in 'poly': drop the rows where {node.text} has NA or "
            "Inf."
        )
    if len(distinct) <= degrees[0]:
        raise RDiscrimError(f"'degree' must be less than number of unique points in {node.text}.")
    n, total = _total(parts, node, lambda call: [len(x(call)), x(call).sum()])
    centre = float(total / n)
    learnt: dict[str, list[float]] = {
        "center": [centre],
        "shifts": [],
        "norms": [float(np.sqrt(n))],
    }

    def top(call: Call) -> Array:
        return orthogonal_polynomials(x(call), learnt)[:, -1]

    for _ in range(degrees[0]):
        shift = _total(parts, node, lambda call: (x(call) - centre) @ top(call) ** 2)
        learnt["shifts"].append(float(shift))
        learnt["norms"].append(1.0)
        learnt["norms"][-1] = float(
            np.sqrt(_total(parts, node, lambda call: top(call) @ top(call)))
        )
    return learnt


def _learn_scale(parts: Parts, node: Node) -> dict[str, list[Any]]:
    def given(call: Call, name: str, neutral: float) -> Array:
        """The argument for each column, with NaN where it is to be estimated."""
        value, p = call.arguments.get(name), call.matrix().shape[1]
        if value is None or (isinstance(value, Numbers) and value.kind == "logical"):
            return np.full(p, np.nan if call.option(name, True) else neutral)
        if len(value) != p:
            raise RDiscrimError(
                f"length of '{name}' must equal the number of columns in {call.where}."
            )
        return vector(value, call.where)

    def settings(call: Call) -> tuple[Array, Array, tuple[str, ...]]:
        names = getattr(call["x"], "names", None) or ()
        return given(call, "center", 0), given(call, "scale", 1), names

    def sums(call: Call) -> list[Array]:
        return [(~np.isnan(call.matrix())).sum(axis=0), np.nansum(call.matrix(), axis=0)]

    centre, spread, names = parts(lambda scope: settings(scope.call(node)))[0]
    with np.errstate(all="ignore"):
        n, total = _total(parts, node, sums)
        centre = np.where(np.isnan(centre), total / n, centre)
        squares = _total(parts, node, lambda call: np.nansum((call.matrix() - centre) ** 2, axis=0))
        spread = np.where(np.isnan(spread), np.sqrt(squares / np.maximum(n - 1, 1)), spread)
    if not (np.isfinite(centre) & np.isfinite(spread) & (spread != 0)).all():
        raise RDiscrimError(
            f"{node.text} cannot be scaled: it is constant, empty or has Inf. Leave it out."
        )
    return {"center": centre.tolist(), "scale": spread.tolist(), "names": list(names)}


def _numbered_levels(
    found: list[tuple[tuple[list[Any], list[Any]], bool]], node: Node
) -> dict[str, list[Any]]:
    """The merged levels of a call that goes by their order. Each part says how it sorted them."""
    levels = merge_levels([own for own, _ in found])
    if any(sorted_by_default for _, sorted_by_default in found):
        refuse_open_order(levels, f"the values of {node.text:.120}", GIVE_LEVELS)
    return {"levels": levels}


def _learn_levels(parts: Parts, node: Node) -> dict[str, list[Any]]:
    def levels(call: Call) -> tuple[tuple[list[Any], list[Any]], bool]:
        factor = to_factor(call["x"], call.where)
        return (factor.levels, factor.used()), factor.sorted_by_default

    return _numbered_levels(parts(lambda scope: levels(scope.call(node))), node)


def _kept_levels(factor: Factor) -> tuple[list[Any], list[Any]]:
    return factor.levels, factor.levels if factor.keep == "all" else factor.used()


def _learn_codes(parts: Parts, node: Node) -> dict[str, list[Any]]:
    """The levels whose codes `as.numeric` gives; none unless its argument is a factor."""

    def levels(call: Call) -> tuple[tuple[list[Any], list[Any]], bool]:
        x = call["x"]
        if isinstance(x, Factor) and x.keep != "selected":
            return _kept_levels(x), x.sorted_by_default
        return ([], []), False

    return _numbered_levels(parts(lambda scope: levels(scope.call(node))), node)


def _learn_crossed_levels(parts: Parts, node: Node) -> dict[str, list[Any]]:
    def levels(call: Call) -> dict[str, tuple[list[Any], list[Any]]]:
        return {name: _kept_levels(factor) for name, factor in crossed(call).items()}

    found = parts(lambda scope: levels(scope.call(node)))
    if not found[0]:
        raise RDiscrimError(f"{node.text} needs a factor to cross.")
    return {name: merge_levels([each[name] for each in found]) for name in found[0]}


def _learn_breaks(parts: Parts, node: Node) -> dict[str, list[float]]:
    """The given breaks, or so many equal steps, with the ends moved out by 0.1% of the range."""

    def summarise(call: Call) -> tuple[Array, float, float]:
        x = vector(call["x"], call.where)
        x = x[~np.isnan(x)]
        return vector(call["breaks"], call.where), x.min(initial=np.inf), x.max(initial=-np.inf)

    given, lows, highs = zip(*parts(lambda scope: summarise(scope.call(node))), strict=True)
    breaks, low, high = np.sort(given[0]), min(lows), max(highs)
    if len(breaks) == 1:
        if not (2 <= breaks[0] <= MOST_LEVELS and -np.inf < low < high < np.inf):
            raise RDiscrimError(
                f"invalid number of intervals in {node.text}: it needs 2 to {MOST_LEVELS}, and "
                "finite values that differ."
            )
        breaks = np.linspace(low, high, int(breaks[0]) + 1)
        breaks[[0, -1]] += np.array([-1, 1]) * (high - low) / 1000
    if not (breaks[1:] > breaks[:-1]).all():
        raise RDiscrimError(f"'breaks' are not unique, or have NA, in {node.text}.")
    return {"breaks": breaks.tolist()}


_LEARNERS: dict[str, Callable[[Parts, Node], dict[str, Any]]] = {
    "poly": _learn_poly,
    "scale": _learn_scale,
    "cut": _learn_breaks,
    "as.numeric": _learn_codes,
    "interaction": _learn_crossed_levels,
}


def learner(node: Node) -> Callable[[Parts, Node], dict[str, Any]] | None:
    """How a call learns from the training data, if it does."""
    if node.kind != "call":
        return None
    arguments = bind(node)
    if node.value in _LEARNERS:
        return _LEARNERS[node.value]
    return _learn_levels if "labels" in arguments and "levels" not in arguments else None


@serial_blas
def learn(parts: Parts, expressions: Iterable[Node], learnt: dict[str, Any]) -> None:
    """Fill in `learnt`, which the parts' scopes share, for every call that needs it."""
    for expression in expressions:
        if expression.kind != "name" and (collation := chosen_collation()):
            learnt[COLLATION] = {"locale": [collation]}
        for node in expression.walk():
            if (method := learner(node)) and node.text not in learnt:
                learnt[node.text] = method(parts, node)
