"""Calls of rdiscrim's twins that need more than a template: those with formulas, above all."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import (
    dictionary,
    is_identifier,
    keywords,
    listed,
)
from rdiscrim.migration.migrate.translation.r_scope import Function, Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.migrate.translation.replacement import column_for
from rdiscrim.migration.migrate.translation.subscripts import Axis, key_of
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.r_code import Call, Code, Name, is_call
from rdiscrim.migration.textbook_copies import textbook_parameters, textbook_twin
from rdiscrim.models.fit import model_of
from rdiscrim.twins.registry import python_name, twin_of

_FIRST, _SECOND = ("formula", "form", "response", "x"), ("data", "grouping", "y", "predictor")
DATA_ARGUMENTS = (*_FIRST, *_SECOND, "subset")


def formula(scope: Scope, arguments: Arguments) -> Value:
    """A formula is text in Python."""
    arguments.ignore("y", "model")
    return scope.value(repr(deparse(arguments.call)))


def _variables(code: Code) -> list[str]:
    if isinstance(code, Call):
        return [name for part in code.arguments for name in _variables(part)]
    return (
        [code.name] if isinstance(code, Name) and code.name not in ("", ".", "T", "F", "pi") else []
    )


def _attached_frame(scope: Scope, names: list[str]) -> Value | None:
    """A frame of which all these variables are still the unchanged columns."""
    sources = {scope.script.attached.get(name) for name in names}
    source = sources.pop() if len(sources) == 1 else None
    if source is None or scope.masks or scope.outer:
        return None
    name, frame = source
    return scope.get(name) if scope.variables.get(name) is frame else None


def _formula_data(scope: Scope, code: Code, data: Value | None) -> Value:
    """The data that hold a formula's variables, wherever R would find them."""
    owners = {c.arguments[0] for c in r_code.walk(code) if isinstance(c, Call) and c.name == "$"}
    if owners:
        owner = scope.translate(owners.pop())
        if not owners and (data is None or data.code == owner.code):
            return owner
        response = code.arguments[0] if isinstance(code, Call) else code
        if owners or data is None or not isinstance(response, Call) or deparse(code).count("$") > 1:
            raise Untranslatable("its formula takes columns from several frames")
        name = deparse(response.arguments[1])
        if name in data.live:
            raise Untranslatable(
                "its formula takes a column from outside data that has one so named"
            )
        extra = keywords([(name, column_for(scope, data, scope.translate(response)))])
        return scope.value(f"{data}.assign({extra})", **data.facts())
    names = [
        name for name in dict.fromkeys(_variables(code)) if data is None or name not in data.live
    ]
    if data is None and (frame := _attached_frame(scope, names)):
        return frame
    outside = {name: scope.translate(Name(name)) for name in names}
    if data is None:
        first = next(iter(outside.values()))
        columns = (
            (name, v if v is first or v.has("matrix") else to.beside(scope, v, first))
            for name, v in outside.items()
        )
        return scope.value(
            dictionary(columns),
            least=first.least,
            rows=Rows(),
            na=any(v.na for v in outside.values()),
        )
    if not outside:
        return data
    if Name(".") in r_code.walk(code) and not (
        isinstance(code, Call) and names == _variables(code.arguments[0])
    ):
        raise Untranslatable("its formula has both a dot and predictors from outside its data")
    extra = keywords((name, column_for(scope, data, value)) for name, value in outside.items())
    return scope.value(f"{data}.assign({extra})", **data.facts())


def _terms(code: Code) -> list[Code]:
    if isinstance(code, Call) and code.name == "+":
        return [term for part in code.arguments for term in _terms(part)]
    return [code]


def _indexed_formula(scope: Scope, code: Call) -> tuple[Value, Value]:
    """`Z[, 5] ~ Z[, 1] + Z[, 2]` as predictors and a grouping."""
    terms = [(deparse(term), scope.translate(term)) for term in _terms(code.arguments[1])]
    if not all(
        is_call(term, "[", "[[", "$") or isinstance(term, Name)
        for term in _terms(code.arguments[1])
    ):
        raise Untranslatable("its formula both indexes a table and transforms its columns")
    columns = dictionary(
        (name, to.array(scope, to.number(scope, to.vector(scope, value)))) for name, value in terms
    )
    return scope.value(f"pd.DataFrame({columns})", least=MANY, rows=Rows()), scope.translate(
        code.arguments[0]
    )


def _subset(scope: Scope, code: Code, data: Value) -> str:
    inner = scope.within(masks=(*scope.masks, data)) if data.has("frame") else scope
    rows = scope.value(f"next(iter({data}.values()))") if data.has("dict") else data
    key = key_of(inner, code, Axis(rows, 0))
    return key.kept().positional(Axis(rows, 0))


def model_arguments(scope: Scope, arguments: Arguments) -> tuple[list[str], Value]:
    """A formula and data, or predictors and a grouping; and the value that has their rows."""
    name = next((each for each in _FIRST if each in arguments), "x")
    code, data = arguments.code(name), None
    second = next((each for each in _SECOND if each in arguments), "data")
    if (
        isinstance(code, Call)
        and code.name == "~"
        and any(is_call(c, "[", "[[") for c in r_code.walk(code))
    ):
        arguments.ignore("data")
        x, grouping = _indexed_formula(scope, code)
        return [x.code, to.beside(scope, grouping, x).code], x
    x = arguments[name]
    if x.has("text") and x.has("scalar"):
        data = arguments.get(second)
        if data and "subset" in arguments:
            data = scope.repeatable(data, "rows")
        if is_call(code, "~"):
            data = _formula_data(scope, code, data)
        if data is None:
            raise Untranslatable("its formula is computed, and it has no data")
        return [x.code, data.code], data
    if second == "data":
        return [x.code], x
    return [
        x.code,
        to.bare(scope, to.beside(scope, to.vector(scope, arguments[second]), x)).code,
    ], x


def options_given(scope: Scope, arguments: Arguments, skipped: tuple[str, ...]) -> list[str]:
    options = []
    for name in (name for name in arguments.given if name not in skipped):
        if name == "na.action":
            options.append(f"na_action={deparse(arguments.code(name)).strip(chr(34))!r}")
        else:
            value = to.array(scope, arguments[name]) if name == "prior" else arguments[name]
            if name in ("gamma", "lambda", "laplace"):  # often a cell of a tuning grid
                value = to.scalar(scope, value)
            options.append(f"{python_name(name)}={to.bare(scope, value)}")
    return options


def options_with_subset(
    scope: Scope, arguments: Arguments, data: Value, skipped: tuple[str, ...] = ()
) -> list[str]:
    options = options_given(scope, arguments, (*DATA_ARGUMENTS, *skipped))
    if "subset" in arguments:
        options.append(f"subset={_subset(scope, arguments.code('subset'), data)}")
    return options


def fit(scope: Scope, arguments: Arguments) -> Value:
    """A twin that takes a formula and data, or predictors and a grouping. R ignores the dots."""
    leading, data = model_arguments(scope, arguments)
    twin = twin_of(arguments.call.name)
    if (
        twin.name not in ("lda", "qda", "rda", "naiveBayes")
        and len(leading) == 2
        and scope.value(leading[0]).has("text")
        and scope.value(leading[0]).has("scalar")
    ):
        leading[1] = f"data={leading[1]}"
    if any(
        not name or any(p.startswith(name) for p in arguments.defaults)
        for name, _ in arguments.dots
    ):
        raise Untranslatable(f"there is no rule for {twin.name}() with so many arguments")
    options = options_with_subset(scope, arguments, data)
    rows = data.rows if "subset" not in arguments and not data.na else Rows()
    code = f"rd.{twin.twin}({listed([*leading, *options])})"
    return scope.value(code, rows=rows or Rows(), least=MANY, na=data.na, invisible=twin.draws)


def classify(scope: Scope, arguments: Arguments) -> Value:
    """`predict` on a fit whose result in R is a list."""
    model = arguments["object"]
    if any(not name for name, _ in arguments.dots):
        raise Untranslatable("there is no rule for predict() with so many arguments")
    parts, rows = [model.code], model
    if "newdata" in arguments:
        rows = arguments["newdata"]
        by_position = scope.script.careful and not model_of(model.live).design
        parts.append(to.bare(scope, to.array(scope, rows) if by_position else rows).code)
    options = options_given(scope, arguments, ("object", "newdata"))
    least = rows.least if rows.has("frame", "matrix", "fit") else 1
    return scope.value(
        f"rd.predict({listed([*parts, *options])})",
        rows=rows.rows or Rows(),
        least=least,
        na=rows.na,
    )


def update(scope: Scope, arguments: Arguments) -> Value:
    model = arguments["object"]
    if not model.has("fit"):
        raise Untranslatable(f"there is no rule for update() on {model.describe()} like this")
    parts = [model, *([arguments["formula."]] if "formula." in arguments else [])]
    options = options_given(scope, arguments, ("object", "formula."))
    return scope.value(f"rd.update({listed([*parts, *options])})", **model.facts(rows=Rows()))


def table(scope: Scope, arguments: Arguments) -> Value:
    pairs = arguments.dot_values()
    if len(pairs) not in (1, 2):
        raise Untranslatable("there is no rule for a table of more than two factors")
    values = [to.vector(scope, value) for _, value in pairs]
    values[1:] = [to.beside(scope, value, values[0]) for value in values[1:]]
    titles = [
        name or (code.name if isinstance(code, Name) else "") for name, code in arguments.dots
    ]
    options = options_given(scope, arguments, ())
    if (
        "dnn" not in arguments
        and all(is_identifier(name) for name, _ in pairs)
        and not {"dnn", "useNA"} & set(titles)
        and len(set(titles)) == len(titles)
    ):
        parts = [keywords(zip(titles, (to.bare(scope, v) for v in values), strict=True))]
    else:
        parts = [to.bare(scope, value).code for value in values]
        options += [f"dnn={titles!r}"] if "dnn" not in arguments and any(titles) else []
    return scope.value(
        f"rd.table({listed([*parts, *options])})", named=True, low=0, whole=True, least=1
    )


def confusion_matrix(scope: Scope, arguments: Arguments) -> Value:
    parts = [arguments["data"]]
    if "reference" in arguments:
        parts.append(to.beside(scope, arguments["reference"], parts[0]))
    options = options_given(scope, arguments, ("data", "reference"))
    return scope.value(f"rd.confusion_matrix({listed([*parts, *options])})")


def plot(scope: Scope, arguments: Arguments) -> Value:
    """The picture of a fit. Its colours, symbols and titles are matplotlib's own."""
    if "x" not in arguments or not arguments["x"].has("LDAFit", "Roc"):
        raise Untranslatable("there is no rule for plot() but of an lda fit or a ROC curve")
    return scope.value(
        f"{arguments['x']}.plot({listed(options_given(scope, arguments, ('x',)))})", invisible=True
    )


def _subtracts_log_determinant(code: Code) -> bool:
    subtracted = (
        c.arguments[-1] for c in r_code.walk(code) if isinstance(c, Call) and c.name == "-"
    )
    return any(
        isinstance(c, Call) and c.name == "log" and is_call(c.arguments[0], "det")
        for c in subtracted
    )


def distance_table(scope: Scope, parts: list[str]) -> Value:
    """R's discrim.dist prints its frame, even when that is assigned."""
    found = scope.value(f"rd.discrim_dist({listed(parts)})", frame=True, rows=Rows(), least=MANY)
    if not found.has("frame"):
        return found
    found = scope.repeatable(found, "distances")
    scope.emit(f"print({found})")
    return replace(found, invisible=True)


def textbook(scope: Scope, function: Function, given: dict[str, Value]) -> Value:
    """A pasted function as rdiscrim's, its arguments matched by name or else by position."""
    name = textbook_twin(function.name)
    ours, names = textbook_parameters(name, function.code.names[:-1])
    if not all(names[each] for each in given):
        raise Untranslatable(f"the script's {function.name} has further arguments")
    values = {names[each]: value for each, value in given.items()}
    first = values.pop(ours[0])
    if "TrnG" in values:
        values["TrnG"] = to.beside(scope, values["TrnG"], first)
    parts = [first.code, values.pop(ours[1]).code]
    parts += [
        f"{each}={to.bare(scope, to.array(scope, v) if each == 'p' else v)}"
        for each, v in values.items()
    ]
    if name == "distinguish.bayes" and _subtracts_log_determinant(function.code):
        parts.append("as_printed=True")
    scope.script.defined.append((function, f"rd.{name}", ""))
    if name == "discrim_dist":
        return distance_table(scope, parts)
    return scope.value(f"rd.{name}({listed(parts)})", low=1, whole=True, least=1)


def set_seed(scope: Scope, arguments: Arguments) -> Value:
    """R remembers the kind of sampling from an earlier RNGkind(), and set_seed does not."""
    options, before = options_given(scope, arguments, ("seed",)), scope.script.stream_before
    if before and before.rounding and "sample.kind" not in arguments:
        options.append("sample_kind='Rounding'")
    return scope.value(
        f"rd.set_seed({listed([to.integer(scope, arguments['seed']), *options])})", invisible=True
    )


def mshapiro_test(scope: Scope, arguments: Arguments) -> Value:
    """R's wants a column for each observation, so scripts hand it `t(x)`."""
    rows = scope.translate(r_code.call("t", arguments.code("U"))).code.removesuffix(".T.T")
    return scope.value(f"rd.mshapiro_test({rows})")
