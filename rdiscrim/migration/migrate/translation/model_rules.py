"""Calls of `glm`, caret, `prcomp` and pROC, and `predict` on whatever they give."""

from __future__ import annotations

import re

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import listed
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.migrate.translation.twin_rules import (
    DATA_ARGUMENTS,
    classify,
    distance_table,
    model_arguments,
    options_given,
    options_with_subset,
)
from rdiscrim.twins.registry import twin_of

_BINOMIAL = re.compile(r"""(stats::)?"?binomial"?(\(((link = )?"?logit"?)?\))?""")
_TYPED = ("GLMFit", "NaiveBayesFit", "Trained", "PrincipalComponents", "PreProcess")
_TRAINED = ("lda", "qda", "rda", "glm", "naive_bayes")


def _refuse_dots(arguments: Arguments) -> None:
    if arguments.dots:
        name = arguments.dots[0][0]
        which = f"the argument {name}" if name else "so many arguments"
        raise Untranslatable(f"there is no rule for {arguments.call.name}() with {which}")


def _check_binomial(arguments: Arguments) -> None:
    if "family" not in arguments or not _BINOMIAL.fullmatch(deparse(arguments.code("family"))):
        raise Untranslatable("there is no rule for a glm but of the binomial family, with logits")


def _fitted_rows(arguments: Arguments, data: Value) -> Rows:
    return ("subset" not in arguments and not data.na and data.rows) or Rows()


def glm(scope: Scope, arguments: Arguments) -> Value:
    _check_binomial(arguments)
    (formula, *rows), data = model_arguments(scope, arguments)
    if not scope.value(formula).has("scalar"):
        raise Untranslatable("there is no rule for a glm whose formula indexes a table")
    parts = [
        formula,
        "'binomial'",
        *rows,
        *options_with_subset(scope, arguments, data, ("family",)),
    ]
    return scope.value(f"rd.glm({listed(parts)})", rows=_fitted_rows(arguments, data), least=MANY)


def train(scope: Scope, arguments: Arguments) -> Value:
    _refuse_dots(arguments)
    if "method" not in arguments or arguments["method"].live not in _TRAINED:
        raise Untranslatable(f"train() has rules only for the methods {', '.join(_TRAINED)}")
    if arguments["method"].live == "naive_bayes" and "tuneGrid" not in arguments:
        raise Untranslatable("without a tuneGrid, caret also tries kernel densities")
    if "family" in arguments:
        _check_binomial(arguments)
    leading, data = model_arguments(scope, arguments)
    options = options_with_subset(scope, arguments, data, ("family", "preProc"))
    if "preProc" in arguments:
        options.append(f"preProcess={to.bare(scope, arguments['preProc'])}")
    code = f"rd.train({listed([*leading, *options])})"
    leaves_out = "subset" in arguments or "na.action" in arguments
    return scope.value(code, rows=_fitted_rows(arguments, data), least=MANY, na=leaves_out)


def train_control(scope: Scope, arguments: Arguments) -> Value:
    _refuse_dots(arguments)
    options = options_given(scope, arguments, ("summaryFunction", "index"))
    if "summaryFunction" in arguments:
        name = deparse(arguments.code("summaryFunction")).removeprefix("caret::")
        if name in scope.variables:
            raise Untranslatable("there is no rule for a summaryFunction of the script's own")
        options.append(f"summaryFunction={name!r}")
    if "index" in arguments:
        index = arguments["index"]
        if index.has("dict"):
            options.append(f"index={{name: rows - 1 for name, rows in {index}.items()}}")
        else:
            options.append(f"index=[rows - 1 for rows in {index}]")
    return scope.value(f"rd.train_control({listed(options)})")


def transformation(scope: Scope, arguments: Arguments) -> Value:
    """`prcomp` and `preProcess`."""
    x, twin = arguments["x"], twin_of(arguments.call.name).twin
    parts = [x.code, *options_given(scope, arguments, ("x",))]
    return scope.value(f"rd.{twin}({listed(parts)})", rows=x.rows or Rows(), least=MANY)


def roc(scope: Scope, arguments: Arguments) -> Value:
    """`roc`, `auc` and `ci.auc`. The last two also take a curve."""
    _refuse_dots(arguments)
    if (scope.script.statement.number, arguments.call.name) not in scope.script.captured:
        # Another package's may agree here, and yet not choose the direction as pROC does.
        raise Untranslatable(f"its {arguments.call.name}() is not pROC's")
    arguments.ignore("quiet")
    leading, _ = model_arguments(scope, arguments)
    parts = [*leading, *options_given(scope, arguments, (*DATA_ARGUMENTS, "quiet"))]
    return scope.value(f"rd.{twin_of(arguments.call.name).twin}({listed(parts)})", least=1)


def discrim_dist(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["X"]
    parts = [x.code, to.beside(scope, arguments["G"], x).code]
    return distance_table(scope, [*parts, *options_given(scope, arguments, ("X", "G"))])


def predict(scope: Scope, arguments: Arguments) -> Value:
    model = arguments["object"]
    if model.has("fit") and not model.has(*_TYPED):
        return classify(scope, arguments)
    if not model.has(*_TYPED):
        raise Untranslatable(f"there is no rule for predict() on {model.describe()} like this")
    arguments.ignore(*arguments.given)  # these methods have other parameters
    own = Arguments(scope, arguments.call, dict.fromkeys(("object", "newdata", "type")))
    rows = own.get("newdata")
    if rows is None and model.has("Trained") and model.na:
        raise Untranslatable("without newdata, caret also predicts the rows that were left out")
    if rows and model.has("Trained"):
        rows = to.known(scope, rows)  # caret would drop a row with NA
    options = options_given(scope, own, ("object", "newdata"))
    code = f"rd.predict({listed([model, *([rows] if rows else []), *options])})"
    if rows and model.has("PreProcess"):
        return scope.value(code, **rows.layout())
    rows = rows or model
    facts = {"rows": rows.rows or Rows(), "least": rows.least, "na": rows.na}
    return scope.value(code, **facts, named=model.has("GLMFit"), frame=model.has("Trained"))
