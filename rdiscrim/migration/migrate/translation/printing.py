"""print, cat, and making text."""

from __future__ import annotations

import ast
import itertools
import re
from dataclasses import replace

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import listed, parsed, printing_of
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value

_PRINTED_DIGITS = 7
_SPECIFIER = re.compile(r"%([-+ 0]?)(\d*)(\.\d+)?([dfesgi%])")

Piece = str | tuple[str, str]  # literal text, or code with its format


def _term(piece: Piece) -> str:
    if isinstance(piece, str):
        return repr(piece)
    code, layout = piece
    is_text = isinstance(parsed(code), ast.JoinedStr) or re.match(r"as_text\(|'.*'\.join\(", code)
    return f"format({code}, {layout!r})" if layout else code if is_text else f"str({code})"


def _field(piece: Piece) -> list[ast.expr]:
    if isinstance(piece, str):
        return [ast.Constant(piece)]
    node, layout = parsed(piece[0]), ast.JoinedStr([ast.Constant(piece[1])]) if piece[1] else None
    if isinstance(node, ast.JoinedStr) and not layout:
        return node.values
    return [ast.FormattedValue(node, -1, layout)]


def _joined(pieces: list[Piece]) -> str:
    """An f-string, or a sum where a field has quotes, which Python 3.11 allows in none."""
    if all(isinstance(piece, str) for piece in pieces):
        return repr("".join(map(str, pieces)))
    fields = [field for piece in pieces for field in _field(piece)]
    if len(pieces) == 1 and _term(pieces[0]) == pieces[0][0]:
        return pieces[0][0]
    inner = (ast.unparse(f.value) for f in fields if isinstance(f, ast.FormattedValue))
    if not any(re.search(r"['\"\\{]", code) for code in inner):
        return ast.unparse(ast.JoinedStr(fields))
    runs = itertools.groupby(filter(None, pieces), lambda piece: isinstance(piece, str))
    merged = [
        each for is_text, run in runs for each in (["".join(map(str, run))] if is_text else run)
    ]
    return " + ".join(map(_term, merged))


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
    scope.emit(printing_of(arguments["x"].code))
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
