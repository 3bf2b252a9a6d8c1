"""Fits, tests and pictures by rdiscrim's twins, whose arguments are R's."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from rdiscrim.migration.textbook_copies import textbook_parameters
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.own_calls import TEXTBOOK_RULE
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    Axis,
    Cells,
    Formula,
    Frame,
    Result,
    Uses,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import (
    formulas,
    graphics_options,
    model_results,
    rewriting,
    roc_curves,
)
from rdiscrim.migration.translate.rules.subscripts import Subscript
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call
from rdiscrim.twins.declarations import declarations
from rdiscrim.twins.registry import python_name, twin_of

_FIRST, _SECOND = ("formula", "form", "response", "x"), ("data", "grouping", "y", "predictor")
_BINOMIAL = re.compile(r"""(stats::)?"?binomial"?(\(((link = )?"?logit"?)?\))?""")
_CHOOSING = ("[", "[[", "$", "c", ":", "-", "(", "!", "&", "|", "==", "!=", "<", ">", "<=", ">=")
_LOOKS = {
    "main", "col.mean", "col.correct", "col.wrong", "image.colors", "nplots.vert", "nplots.hor",
}  # fmt: skip
_TRAINED = declarations()["train"].trained


@rule("~", "y, model")
def formula(call: Arguments) -> Value:
    call.ignore("y", "model")
    return Value(tree.as_node(formulas.text_of(call.call)), Formula())


@rule("stats::as.formula", "object")
@rule("stats::formula", "x")
def as_formula(call: Arguments) -> Value:
    x = call[call.parameters[0]]
    return (
        x
        if x.type == Formula()
        else Value(to.scalar(call.scope, to.text(call.scope, x)).node, Formula())
    )


@rule("stats::reformulate", "termlabels, response")
def reformulate(call: Arguments) -> Value:
    terms, response = (
        to.values(call.scope, call["termlabels"]),
        to.scalar(call.scope, call["response"]),
    )
    left = py("{} + ' ~ '", response) if response.constant is None else f"{response.constant} ~ "
    return Value(py("{} + paste({}, collapse=' + ')", left, to.bare(terms)), Formula())


def _subset(scope: Scope, code: Code, data: Value) -> Any:
    inner = scope.masked_by(data) if data.is_frame else scope
    rows = data.frame.rows if data.is_frame else data.array.rows
    index = Subscript.of(inner, code, rows)
    if index.value and index.is_kind("logical") and index.value.ndim == 1:
        index = replace(
            index, value=to.where_true(scope, index.value)
        )  # a row of NA is dropped anyway
    if index.is_mask:
        return index.mask()
    if index.is_positive and index.value and index.value.ndim == 1:
        return tree.shifted(to.unlabelled(index.value), -1)
    return py("positions({}, {}.index)", index.node, data if data.is_frame else to.pandas(data))


def _uses(scope: Scope, codes: list[Code]) -> Uses | None:
    """That of a model with these arguments, unless they compute more than rows and columns."""
    others = (each for code in codes if not is_call(code, "~") for each in effects.calls_in(code))
    if any(each.name not in _CHOOSING for each in others):
        return None
    names = frozenset(
        filter(None, (r_code.text_of(p) for code in codes for p in r_code.walk(code)))
    )
    choices = (each for code in codes for each in effects.calls_in(code) if "[" in each.name)
    may_count_columns = any(each.arguments[-1] != r_code.GAP for each in choices)
    takes_all = "." in names or may_count_columns or not is_call(codes[0], "~")
    types = (variable.type for name, variable in scope.variables.items() if name in names)
    return Uses(names, tuple(each for each in types if takes_all and isinstance(each, Frame)))


def training(
    call: Arguments, first: str = "", second: str = ""
) -> tuple[list[Any], dict[str, Any], Result]:
    """A formula and data, or predictors and a grouping; subset and weights; and the fit's type."""
    scope = call.scope
    scope.needs_default("contrasts", "na.action")
    first = first or next((name for name in _FIRST if name in call), "x")
    second = second or next((name for name in _SECOND if name in call), "data")
    code, x, labels = call.code(first), call[first], ANY
    weighs = "weights" in call and call.name in ("glm", "lm", "aov")
    if x.type == Formula():
        data, labels = formulas.data_for(scope, code, call.get(second), "subset" in call or weighs)
        leading = [x, data]
    else:
        data = x if x.is_frame else to.values(scope, x)
        data = scope.repeatable(data, "predictors") if "subset" in call else data
        leading = [data]
        call.ignore(*["data"] * (second != "data"))
        if second in call and second != "data":
            grouping = to.vector(scope, call[second])
            labels = grouping.cells
            leading.append(
                to.bare(
                    to.for_a_model(
                        call.scope, grouping, data.frame.rows if data.is_frame else data.array.rows
                    )
                )
            )
    options = {"subset": _subset(scope, call.code("subset"), data)} if "subset" in call else {}
    if weighs and data.is_frame:
        weights = scope.masked_by(data).translate(call.code("weights"))
        options["weights"] = to.unlabelled(to.numbers(scope, to.vector(scope, weights)))
    if "na.action" in call:
        options["na_action"] = deparse(call.code("na.action")).strip('"')
    rows = data.frame.rows if data.is_frame else data.array.rows
    may_drop = options or (
        x.type == Formula() and any(cells.na for _, cells in data.frame.columns or [("", ANY)])
    )
    codes = [call.given[name] for name in (first, second, "subset", "weights") if name in call]
    read = effects.names_used(Call(Name(""), tuple(codes)))
    if x.type == Formula() and second in call and call[second].is_frame:
        own = set(call[second].frame.names) - set(effects.names_used(call.code(second)))
        read = [name for name in read if name not in own]
    found = Result(
        call.name,
        rows.picked() if may_drop else rows,
        model_results.classes_of(labels),
        scope.versions(read),
        _uses(scope, codes),
    )
    return leading, options, replace(found, rows=replace(found.rows, names="index"))


def options_of(call: Arguments, *names: str) -> dict[str, Any]:
    return {name: to.bare(to.unlabelled(value)) for name, value in call.options(*names).items()}


def _twin(call: Arguments, *parts: Any, **options: Any) -> Any:
    return tree.call(f"rd.{twin_of(call.name).twin}", *parts, **options)


def _ignore_dots(call: Arguments) -> None:
    """R's own function ignores them, unless one is short for a parameter."""
    known = twin_of(call.name).parameters
    if any(not name or any(each.startswith(name) for each in known) for name, _ in call.dots):
        raise Untranslatable(f"{call.name}() is not translated with so many arguments")


@rule(
    "MASS::lda qda",
    "x, grouping, ..., formula, data, prior, tol, method, CV, nu, subset, na.action",
)
def discriminant(call: Arguments) -> Value:
    _ignore_dots(call)
    leading, options, result = training(call)
    if call.choice("CV", False, True):
        result = replace(result, name="prediction", classes=result.classes.picked(na=True))
    options = options_of(call, "prior", "tol", "method", "CV", "nu") | options
    return Value(_twin(call, *leading, **options), result, fresh=True)


@rule("klaR::rda", "x, grouping, ..., formula, data, prior, gamma, lambda, subset, na.action")
@rule("e1071::naiveBayes", "x, y, laplace, ..., formula, data, subset, na.action")
def classifier(call: Arguments) -> Value:
    _ignore_dots(call)
    leading, options, result = training(call)
    options |= {
        python_name(name): to.scalar(call.scope, call[name])
        for name in ("gamma", "lambda", "laplace")
        if name in call
    }
    return Value(_twin(call, *leading, **options_of(call, "prior"), **options), result, fresh=True)


def _check_binomial(call: Arguments) -> None:
    if "family" not in call or not _BINOMIAL.fullmatch(deparse(call.code("family"))):
        raise Untranslatable("glm() is translated for the binomial family with logits only")


@rule("stats::glm", "formula, family, data, weights, subset, na.action")
def glm(call: Arguments) -> Value:
    _check_binomial(call)
    (formula_, *data), options, result = training(call)
    if formula_.type != Formula():
        raise formula_.unsuited("a formula")
    if "exclude" in options.get("na_action", ""):
        raise Untranslatable("glm() is not translated with na.exclude")
    return Value(_twin(call, formula_, "binomial", *data, **options), result, fresh=True)


def _check_steps(steps: Value, x: Value) -> None:
    if "YeoJohnson" in (steps.constants or ()) and not x.is_frame:
        raise Untranslatable("caret skips YeoJohnson unless it is given a data frame")


@rule(
    "caret::train",
    "x, y, method, ..., form, data, preProcess, preProc, metric, trControl, "
    "tuneGrid, tuneLength, family, prior, subset, na.action",
)
def train(call: Arguments) -> Value:
    method = call.constant("method", "rf")
    if method not in _TRAINED or (method == "naive_bayes" and "tuneGrid" not in call):
        raise Untranslatable(
            f'train() is not translated for the method "{method}" as it is set here'
        )
    if "family" in call:
        _check_binomial(call)
    leading, options, result = training(call)
    for name in {"preProcess", "preProc"} & call.given.keys():
        _check_steps(call[name], leading[0])
        if "medianImpute" in (call[name].constants or ()):
            raise Untranslatable("caret's predict drops the rows that medianImpute would fill")
    result = replace(
        result, name=f"train:{_TRAINED[method]}", data=None if options else result.data
    )
    options |= options_of(call, "method", "preProcess", "metric", "tuneLength", "prior")
    options |= {"preProcess": to.bare(call["preProc"])} if "preProc" in call else {}
    options |= (
        {"tuneGrid": replace(call["tuneGrid"], type=call["tuneGrid"].frame)}
        if "tuneGrid" in call
        else {}
    )
    if "trControl" in call and getattr(call["trControl"].type, "name", "") != "trainControl":
        raise call["trControl"].unsuited("the result of trainControl")
    options |= {"trControl": call["trControl"]} if "trControl" in call else {}
    return Value(_twin(call, *leading, **options), result, fresh=True)


@rule(
    "caret::trainControl",
    "method, number, repeats, p, ..., savePredictions, classProbs, summaryFunction, "
    "preProcOptions, sampling, index, verboseIter, allowParallel",
)
def train_control(call: Arguments) -> Value:
    options = options_of(
        call,
        "method",
        "number",
        "repeats",
        "p",
        "savePredictions",
        "classProbs",
        "sampling",
        "verboseIter",
        "allowParallel",
    )
    options |= {"preProcOptions": call["preProcOptions"]} if "preProcOptions" in call else {}
    if "summaryFunction" in call:
        options["summaryFunction"] = deparse(call.code("summaryFunction")).removeprefix("caret::")
        if options["summaryFunction"] in call.scope.variables:
            raise Untranslatable("a summaryFunction of the script's own is not translated")
    if "index" in call:
        statements.elements(call.scope, call["index"])
        options["index"] = py("from_one({}, -1)", call["index"])
    return Value(_twin(call, **options), Result("trainControl"), fresh=True)


@rule("stats::prcomp", "x, retx, center, scale., tol, rank., ..., formula, data")
def prcomp(call: Arguments) -> Value:
    first = "formula" if "formula" in call else "x"
    if call[first].type != Formula():
        return of_a_table(call)
    second = "data" if "data" in call else "retx"
    data, _ = formulas.data_for(call.scope, call.code(first), call.get(second), False)
    options = options_of(call, *(name for name in call.given if name not in (first, second)))
    rows = replace(data.frame.rows.picked(), names="index")
    return Value(_twin(call, call[first], data, **options), Result("prcomp", rows), fresh=True)


@rule("stats::manova", "...")
def manova(call: Arguments) -> Value:
    """R hands its arguments to `aov`."""
    call.ignore("...")
    to_aov = Arguments(call.scope, call.call, ("formula", "data"))
    if to_aov["formula"].type != Formula():
        raise to_aov["formula"].unsuited("a formula")
    leading, _, result = training(to_aov)
    return Value(tree.call("manova_fit", *leading), result, fresh=True)


@rule("caret::preProcess", "x, method, thresh, pcaComp, ..., freqCut, uniqueCut")
@rule("MASS::cov.rob", "x, cor, quantile.used, method, nsamp")
@rule("psych::mardia", "x, na.rm, plot")
def of_a_table(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    if call.name == "preProcess" and "method" in call:
        _check_steps(call["method"], call["x"])
    if call.name == "mardia" and call.constant("plot", True):
        call.scope.needs_default("device")
    options = options_of(call, *(name for name in call.given if name != "x"))
    return Value(
        _twin(call, x, **options),
        Result(call.name, replace(x.array.rows, names="index")),
        fresh=True,
    )


@rule(
    "pROC::roc auc ci.auc",
    "response, predictor, ..., formula, data, levels, direction, quiet, plot, conf.level, "
    f"{roc_curves.ALL_OPTIONS}",
)
def roc(call: Arguments) -> Value:
    """The last two also take a curve."""
    if "response" in call and isinstance(call["response"].type, Result):
        leading, options = [call["response"]], dict[str, Any]()
    elif "predictor" in call and "response" in call and call["response"].type != Formula():
        response, predictor = (
            to.vector(call.scope, call[name]) for name in ("response", "predictor")
        )
        leading, options = (
            [response, to.for_a_model(call.scope, predictor, response.array.rows)],
            {},
        )
    else:
        (formula_, data), options, _ = training(call)
        leading, options["data"] = [formula_], data
    options |= options_of(call, "levels", "direction", "quiet", "conf.level")
    node = _twin(call, *leading, **options)
    if call.name == "roc" and call.choice("plot", False, True):
        node = roc_curves.plotting(call, node)
        graphics_options.can_draw(call.scope)
    return Value(
        node,
        vector(DOUBLE, Axis.of(3), "either") if call.name == "ci.auc" else Result(call.name),
        fresh=True,
    )


@rule("klaR::partimat", "x, grouping, ..., formula, data, method, prec, main")
@rule("biotools|heplots::boxM", "x, grouping, ..., formula, data")
def of_groups(call: Arguments) -> Value:
    """The colours and symbols of a picture are matplotlib's own."""
    if any(name not in _LOOKS for name, _ in call.dots):
        raise Untranslatable(f"{call.name}() is not translated with these further arguments")
    (x, *rest), options, _ = training(call)
    options |= {"data": rest.pop()} if x.type == Formula() else {}
    node = _twin(call, x, *rest, **options, **options_of(call, "method", "prec"))
    return Value(node, Result("test")) if call.name == "boxM" else model_results.picture(call, node)


@rule("mvnormtest::mshapiro.test", "U")
def mshapiro_test(call: Arguments) -> Value:
    """R's wants a column for each observation, so scripts hand it `t(x)`."""
    code = call.code("U")
    rows = (
        code.arguments[0] if isinstance(code, Call) and code.name == "t" else r_code.call("t", code)
    )
    return Value(
        _twin(call, to.table(call.scope, call.scope.translate(rows))), Result("test"), fresh=True
    )


@rule("caret::confusionMatrix", "data, reference, positive, ..., mode")
def confusion_matrix(call: Arguments) -> Value:
    parts = [to.values(call.scope, call["data"])]
    if "reference" in call:
        parts.append(
            to.for_a_model(
                call.scope, to.vector(call.scope, call["reference"]), parts[0].array.rows
            )
        )
    classes = Cells(
        "factor",
        text_levels=parts[0].array.is_table or all(each.cells.text_levels for each in parts),
    )
    return Value(
        _twin(call, *parts, **options_of(call, "positive", "mode")),
        Result(call.name, classes=classes),
        fresh=True,
    )


@rule("caret::postResample", "pred, obs")
def accuracy_and_kappa(call: Arguments) -> Value:
    if not all(call[name].is_kind("factor") for name in call.parameters):
        raise Untranslatable("postResample() is translated for two factors")
    given = {name: call[name] for name in call.parameters}
    table = rewriting.in_package("caret::confusionMatrix", *map(Name, given))
    first_two = r_code.call(":", Constant("double", 1), Constant("double", 2))
    code = r_code.call("[", r_code.call("$", table, Name("overall")), first_two)
    return rewriting.same_as(call.scope.with_values(**given), code)


@rule("stats::mahalanobis", "x, center, cov, inverted")
def mahalanobis(call: Arguments) -> Value:
    """R pairs the columns by position, and the twin by name where both have names."""
    scope = call.scope
    x, center, cov = (
        to.table(scope, call["x"]),
        to.table(scope, call["center"]),
        to.table(scope, call["cov"]),
    )
    if center.constant is False:
        center = literal(0)
    if center.ndim == 0 and x.ndim == 2:
        x = scope.repeatable(x, "points")
        center = to.as_numpy(py("np.full({}.shape[1], {})", x, center), DOUBLE, Axis.of())
    center = to.vector(scope, center)
    axes = [each.array.axes[-1] if each.ndim else Axis.of(1) for each in (x, center, cov)]
    are_the_same = all(each.names == "index" and each.is_aligned_with(axes[0]) for each in axes)
    if scope.general or not are_the_same:
        center, cov = to.unlabelled(center), to.unlabelled(cov)
    node = _twin(call, x, to.bare(center), cov, **options_of(call, "inverted"))
    if x.ndim != 2:
        return scalar(py("single({})", node), DOUBLE)
    return Value(
        node, vector(DOUBLE, x.array.rows, "pandas" if x.is_in("pandas") else "either"), fresh=True
    )


@rule("stats::update", "object, formula., ..., data, prior, method, CV")
def update(call: Arguments) -> Value:
    """R evaluates the fit's call again, on whatever its variables now hold."""
    result = call["object"].type
    if not isinstance(result, Result) or result.name not in ("lda", "qda", "glm"):
        raise call["object"].unsuited("a fit")
    if "data" not in call:
        model_results.check_data_unchanged(call.scope, result)
    formula_ = [call["formula."]] if "formula." in call else []
    if formula_ and not is_call(call.code("formula."), "~"):
        raise Untranslatable("update() is translated with a formula that is written out")
    options = options_of(call, "prior", "method", "CV") | (
        {"data": call["data"]} if "data" in call else {}
    )
    name = "prediction" if call.choice("CV", False, True) else result.name
    found = replace(result, name=name, rows=Axis.named())
    return Value(tree.call("rd.update", call["object"], *formula_, **options), found, fresh=True)


@rule("mvstats::discrim.dist", "X, G, newX, var.equal")
def discrim_dist(call: Arguments) -> Value:
    """That of mvstats prints its frame, even when that is assigned."""
    scope, x = call.scope, to.table(call.scope, call["X"])
    groups = to.for_a_model(scope, to.vector(scope, call["G"]), x.array.rows)
    new = [to.table(scope, call["newX"])] if call.get("newX") else []
    node = tree.call("rd.discrim_dist", x, groups, *new, **options_of(call, "var.equal"))
    found = Value(node, Result("discrim.dist") if new else Frame((), Axis.named()), fresh=True)
    if not new and not call.name.endswith(" silent"):
        found = replace(scope.repeatable(found, "distances"), visible=False)
        statements.show(scope, replace(found, visible=True))
    return found


@rule(TEXTBOOK_RULE, "")
def textbook(call: Arguments) -> Value:
    """A known copy of a textbook's function as ours, its arguments matched by name or position."""
    twin, _, variant = call.name.partition(" ")
    if twin == "discrim_dist":
        return discrim_dist(call)
    ours, names = textbook_parameters(twin, call.parameters)
    values = {
        names[name]: to.table(call.scope, call[name]) for name in call.given if call.get(name)
    }
    if "" in values or not values.keys() >= set(ours[:2]):
        raise Untranslatable("the script's copy is given other arguments than ours takes")
    first, second = values.pop(ours[0]), values.pop(ours[1])
    second = to.for_a_model(call.scope, second, first.array.rows) if ours[1] == "TrnG" else second
    options: dict[str, Any] = {
        name: to.bare(to.unlabelled(v) if name == "p" else v) for name, v in values.items()
    }
    options |= {"as_printed": True} if variant else {}
    return Value(tree.call(f"rd.{twin}", first, second, **options), Result("blong"), fresh=True)
