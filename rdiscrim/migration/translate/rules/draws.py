"""Random draws, on R's stream."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    POSITION,
    TRUE_OR_FALSE,
    Array,
    Axis,
    ListOf,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import frames, sequences, vectors
from rdiscrim.rlang import r_code
from rdiscrim.twins.registry import twin_of

_KNOWN = replace(DOUBLE, na=False)


def _remember_sampling(call: Arguments, kind: str) -> None:
    options = call.scope.script.options
    (options.add if kind.startswith("Ro") else options.discard)("Rounding")


@rule("set.seed", "seed, kind, normal.kind, sample.kind")
def set_seed(call: Arguments) -> Value:
    """R remembers the kind of sampling from an earlier call, and set_seed does not."""
    scope, options = call.scope, call.options("kind", "normal.kind", "sample.kind")
    if "Sys.time" in r_code.names_read(call.code("seed")) or call["seed"].is_null:
        scope.body.append(tree.comment("# The script took a new seed from the clock here."))
        return NOTHING
    if "sample_kind" in options:
        _remember_sampling(call, str(call.constant("sample.kind")))
    elif "Rounding" in scope.script.options:
        options["sample_kind"] = literal("Rounding")
    return replace(
        NOTHING, node=tree.call("rd.set_seed", to.integer(scope, call["seed"]), **options)
    )


@rule("RNGkind", "kind, normal.kind, sample.kind")
@rule("RNGversion", "vstr")
def choose_sampling(call: Arguments) -> Value:
    if call.name == "RNGkind" and "sample.kind" in call:
        kind, restart = call.choice("sample.kind", "Rejection", "Rounding"), {}
    elif (version := str(call.constant("vstr", ""))) >= "1.7":  # earlier ones had other generators
        kind, restart = "Rounding" if version < "3.6" else "Rejection", {"restart": True}
    else:
        raise Untranslatable(f"{call.name}() is translated for the kind of sampling only")
    _remember_sampling(call, kind)
    return replace(NOTHING, node=tree.call("set_sampling", kind, **restart))


@rule("stats::rbinom", "n, size, prob")
def zeros_and_ones(call: Arguments) -> Value:
    call.choice("size", 1)
    n, prob = to.integer(call.scope, call["n"]), to.numbers(call.scope, call["prob"])
    cells = replace(COUNT, high=1)
    return to.as_numpy(py("bernoulli({}, {})", n, to.bare(prob)), cells, vectors.axis_of_size(n))


@rule("caret::upSample downSample", "x, y, list, yname")
def balanced(call: Arguments) -> Value:
    x, y, name = call["x"], to.vector(call.scope, call["y"]), call.constant("yname", "Class")
    if not y.is_kind("factor") or x.frame.flavour != "data.frame" or not x.frame.lacks(name):
        raise Untranslatable(f"{call.name}() is translated for a data.frame and a new factor")
    node = tree.call("balance", x, y, call.name.removesuffix("Sample"), **call.options("yname"))
    type_ = x.frame.with_rows(frames.fresh_rows())
    return Value(node, type_.with_column(name, y.cells) if type_.columns else type_, fresh=True)


@rule("sample", "x, size, replace, prob")
@rule("sample.int", "n, size, replace, prob")
def sample(call: Arguments) -> Value:
    scope = call.scope
    x = to.values(scope, call["x" if call.name == "sample" else "n"])
    if x.ndim == 0 and x.is_kind("number"):
        x = sequences.counting(literal(1), to.integer(scope, x))
    size = [to.scalar(scope, to.numbers(scope, call["size"]))] if "size" in call else []
    options = call.options("replace", "prob")
    rows = vectors.axis_of_size(size[0]) if size else x.array.rows.renumbered()
    may_repeat = "replace" in options and options["replace"].constant is not False
    cells = replace(x.cells, distinct=x.cells.distinct and not may_repeat)
    is_count = any(tree.arguments_of(x.node, each) for each in ("one_to", "np.arange"))
    means_itself = x.array.rows.least > 1 or (is_count and x.cells.low == 1)
    if x.is_in("numpy") and x.ndim == 1 and means_itself:
        options = {name: to.unlabelled(each) for name, each in options.items()}
        return to.as_numpy(tree.call("rd.sample", to.bare(x), *size, **options), cells, rows)
    if x.array.rows.least < 2:  # one number stands for all those up to it
        rows = rows if size else Axis.of()
        cells = replace(cells, low=min(cells.low, 1), length_of=None)
    rows = replace(rows, names=x.array.rows.names, numbering=x.array.rows.picked().numbering)
    drawn = Value(tree.call("sample", x, *size, **options), vector(cells, rows), fresh=True)
    return to.unlabelled(drawn) if rows.names == "none" and x.is_kind("number") else drawn


@rule("stats::rnorm", "n, mean, sd")
@rule("stats::runif", "n, min, max")
def numbers(call: Arguments) -> Value:
    n, options = to.integer(call.scope, call["n"]), call.options("mean", "sd", "min", "max")
    options = {name: to.unlabelled(to.numbers(call.scope, each)) for name, each in options.items()}
    cells = replace(DOUBLE, na=any(each.cells.na for each in options.values()))
    return to.as_numpy(tree.call(f"rd.{call.name}", n, **options), cells, vectors.axis_of_size(n))


@rule("MASS::mvrnorm", "n, mu, Sigma, tol, empirical, EISPACK")
def mvrnorm(call: Arguments) -> Value:
    scope = call.scope
    n = to.integer(scope, call.get("n") or literal(1))
    mu, sigma = to.vector(scope, call["mu"]), to.table(scope, call["Sigma"])
    is_named = mu.array.rows.names == "index"
    mu, sigma = (mu, to.unlabelled(sigma)) if is_named else (to.unlabelled(mu), sigma)
    is_named = is_named or sigma.array.rows.names == "index"
    node: ast.expr = tree.call("rd.mvrnorm", n, mu, sigma, **call.options("tol", "empirical"))
    across = Axis(mu.array.rows.size, mu.array.rows.least, names="index" if is_named else "none")
    if n.constant == 1:
        return Value(node, vector(_KNOWN, across, "either"), fresh=True)
    node = node if n.cells.low > 1 else py("several({})", node)
    return Value(node, Array(_KNOWN, (vectors.axis_of_size(n), across), "either"), fresh=True)


@rule("caTools::sample.split", "Y, SplitRatio, group")
def sample_split(call: Arguments) -> Value:
    y = to.vector(call.scope, call["Y"])
    node = tree.call("rd.sample_split", y, *call.options("SplitRatio").values())
    return to.as_numpy(py("np.asarray({})", node), TRUE_OR_FALSE, y.array.rows.renumbered())


@rule("caret::createDataPartition", "y, times, p, list, groups")
@rule("caret::createFolds", "y, k, list, returnTrain")
@rule("caret::createMultiFolds", "y, k, times")
@rule("caret::createResample", "y, times, list")
def folds(call: Arguments) -> Value:
    """The twins give positions from 0."""
    y, as_list = to.vector(call.scope, call["y"]), call.choice("list", True, False)
    options = call.options("times", "p", "groups", "k", "returnTrain")
    function = f"rd.{twin_of(call.name).twin}"
    cells = replace(POSITION, within=y.array.rows.length, distinct=call.name != "createResample")
    if as_list:
        options |= {"list": literal(True)} if call.name == "createDataPartition" else {}
        type_ = ListOf(vector(cells, Axis.of(), "numpy"), True)
        return Value(py("from_one({})", tree.call(function, y, **options)), type_, fresh=True)
    if call.name == "createFolds":
        node = py("np.asarray({})", tree.call(function, y, **options, list=False))
        return to.as_numpy(node, POSITION, y.array.rows.renumbered())
    if call.name != "createDataPartition" or call.constant("times", 1) != 1:
        raise Untranslatable(f"{call.name}() is translated as a list, or for one partition")
    options.pop("times", None)
    node = tree.call("data_partition", y, **options)
    return Value(node, matrix(cells, Axis.of(), Axis.named(1)), fresh=True)
