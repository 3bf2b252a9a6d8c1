"""Rules that stand for other R code, and functions that are given as arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rdiscrim.migration.translate.core import functions
from rdiscrim.migration.translate.core.arguments import Dots
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.types import Type
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar, effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, text_of


def in_package(name: str, *items: Code | tuple[str, Code]) -> Call:
    """A call of "package::function", which no function of the script's can mask."""
    function = r_code.call("::", *map(Name, name.split("::")))
    named = [each if isinstance(each, tuple) else ("", each) for each in items]
    return desugar.with_items(Call(function), named)


def same_as(scope: Scope, code: Code) -> Value:
    """The translation of other code. If that would need R, the script's own call goes there."""
    found = scope.translate(code)
    if found.r_call:
        raise Untranslatable(str(found.r_call.cause))
    return found


def substituted(code: Code, new: Mapping[str, Code]) -> Code:
    """With other code for these variables, other than where something else binds their names."""
    if not isinstance(code, Call):
        return new.get(code.name, code) if isinstance(code, Name) else code
    own = code.names if code.name == "function" else ()
    new = {name: each for name, each in new.items() if name not in own}
    reach = {"$": 1, "%>%": 1, "~": 0, "::": 0}.get(code.name, len(code.arguments))
    parts = [substituted(part, new) for part in code.arguments[:reach]]
    rest = code.arguments[reach:]
    if code.name == "%>%":
        rest = (substituted(rest[0], {name: each for name, each in new.items() if name != "."}),)
    return replace(code, arguments=(*parts, *rest))


def as_function(scope: Scope, code: Code, hints: Sequence[str], further: Dots) -> Call:
    """A function, its name or purrr's formula, as a `function` with a parameter for each hint."""
    if any(effects.draws(each, scope.variables) for _, each in further):
        raise Untranslatable("R draws for a further argument once, and Python would each time")
    if isinstance(code, Call) and code.name == "function":
        if further:
            raise Untranslatable("a function without a name is given further arguments")
        return code
    read = set(r_code.names_read(Call(code, tuple(each for _, each in further))))
    names = [scope.script.own_word(f"{hint}_" if hint in read else hint) for hint in hints]
    given = list(map(Name, names))
    if isinstance(code, Call) and code.name == "~" and len(code.arguments) == 1:
        pronouns = {".": given[0], ".x": given[0], ".y": given[-1]}
        return desugar.function_of(names, substituted(code.arguments[0], pronouns))
    function = Name(code.value) if isinstance(code, Constant) and text_of(code) else code
    body = desugar.with_items(Call(function), [*(("", each) for each in given), *further])
    return desugar.function_of(names, body)


def callback(scope: Scope, code: Code, given: Mapping[str, Type], further: Dots) -> Value:
    """A function for a twin to call with values of these types. Its type is that of its results."""
    function = as_function(scope, code, list(given), further)
    hint = scope.script.python_name(function.names[0]) if function is code else next(iter(given))
    return functions.callback(scope, f"for_each_{hint}", function, list(given.values()))
