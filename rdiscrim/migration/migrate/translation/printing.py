"""print, cat, and making text."""

from __future__ import annotations

import ast
import re
from dataclasses import replace

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import listed, parsed
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value

_PRINTED_DIGITS = 7
_SPECIFIER = re.compile(r"%([-+ 0]?)(\d*)(\.\d+)?([dfesgi%])")

Piece = str | tuple[str, str]  # literal text, or code with its format


def _joined(pieces: list[Piece]) -> str:
    """An f-string, or a sum where a piece has quotes that Python 3.11 allows in none."""
    if all(isinstance(piece, str) for piece in pieces):
        return repr("".join(map(str, pieces)))
    if any(not isinstance(piece, str) and re.search(r"['\"\\{]", piece[0]) for piece in pieces):
        terms = [
            repr(p)
            if isinstance(p, str)
            else f"format({p[0]}, {p[1]!r})"
            if p[1]
            else f"str({p[0]})"
            for p in pieces
            if p
        ]
        return " + ".join(re.sub(r"^str(?=\(as_text\()", "", term) for term in terms)
    parts: list[ast.expr] = [
        ast.Constant(p)
        if isinstance(p, str)
        else ast.FormattedValue(
            parsed(p[0]), -1, ast.JoinedStr([ast.Constant(p[1])]) if p[1] else None
        )
        for p in pieces
    ]
    return ast.unparse(ast.JoinedStr(parts))


def _piece(scope: Scope, value: Value, digits: str = "") -> Piece:
    value = to.scalar(scope, to.known(scope, value) if value.has("text") else value)
    if value.has("constant"):
        return scope.value(f"as_text({value}{digits})").live
    if value.has("text") or (value.whole and value.has("integer")):
        return value.code, ""
    return f"as_text({to.known(scope, value).code}{digits})", ""


def _between(pieces: list[Piece], separator: str) -> list[Piece]:
    return [each for piece in pieces for each in (separator, piece)][1:]


def print_value(scope: Scope, arguments: Arguments) -> Value:
    arguments.ignore("digits", "quote", "row.names")
    scope.emit(f"print({arguments['x']})")
    return (
        replace(arguments["x"], invisible=True)
        if arguments["x"].code.isidentifier()
        else Value("None", None, invisible=True)
    )


def cat(scope: Scope, arguments: Arguments) -> Value:
    separator, pieces = arguments.constant("sep", " "), list[Piece]()
    for _, value in arguments.dot_values():
        value = to.codes(scope, value)
        if value.has("scalar"):
            pieces.append(_piece(scope, value, f", {_PRINTED_DIGITS}"))
        else:
            cells = to.known(scope, to.flat(scope, value))
            pieces.append((f"{separator!r}.join(as_text({cells}, {_PRINTED_DIGITS}))", ""))
    pieces = _between(pieces, separator)
    ends_line = bool(pieces) and isinstance(pieces[-1], str) and pieces[-1].endswith("\n")
    if ends_line:
        pieces = (
            pieces[:-2]
            if pieces[-1] == "\n" and separator == " "
            else [*pieces[:-1], str(pieces[-1])[:-1]]
        )
    scope.emit(
        f"print({_joined(pieces)}{'' if ends_line else ', end=' + repr('')})".replace(
            "print('')", "print()"
        )
    )
    return Value("None", None, invisible=True)


def paste(scope: Scope, arguments: Arguments) -> Value:
    values = [value for _, value in arguments.dot_values()]
    separator = arguments.constant(
        "sep", {"paste": " ", "paste0": "", "file.path": "/"}[arguments.call.name]
    )
    if all(value.has("scalar") for value in values):
        arguments.constant("collapse")
        return scope.value(_joined(_between([_piece(scope, value) for value in values], separator)))
    parts = [
        to.bare(scope, value if value.has("scalar") else to.vector(scope, value))
        for value in values
    ]
    code = f"paste({listed(parts)}{'' if separator == ' ' else f', sep={separator!r}'})"
    if "collapse" in arguments:
        return scope.value(f"{arguments['collapse']}.join({code})")
    return scope.value(code, least=max(value.least for value in values))


def sprintf(scope: Scope, arguments: Arguments) -> Value:
    template, pieces, end = arguments.constant("fmt"), list[Piece](), 0
    values = [to.scalar(scope, to.known(scope, value)) for _, value in arguments.dot_values()]
    if not isinstance(template, str) or "%" in _SPECIFIER.sub("", template):
        raise Untranslatable("there is no rule for this format")
    for found in _SPECIFIER.finditer(template):
        flag, width, precision, kind = found.groups("")
        pieces.append(template[end : found.start()])
        end = found.end()
        if kind == "%":
            pieces.append("%")
        elif kind == "s":
            pieces.append(
                (
                    to.text(scope, values.pop(0)).code,
                    f"{'<' if flag == '-' else '>'}{width}{precision}"
                    if width or precision
                    else "",
                )
            )
        else:
            value = to.integer(scope, values.pop(0)) if kind in "di" else values.pop(0)
            pieces.append(
                (value.code, f"{flag.replace('-', '<')}{width}{precision}{kind.replace('i', 'd')}")
            )
    return scope.value(_joined([*pieces, template[end:]]))
