"""What an R file says, without its comments and layout. This needs no R."""

from __future__ import annotations

import re
from collections.abc import Iterator

DOCUMENTS = (".rmd", ".qmd")

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\n]*)
    | [rR](?P<quote>["'])(?P<dashes>-*)(?:\(.*?\)|\[.*?\]|\{.*?\})(?P=dashes)(?P=quote)
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | `(?:\\.|[^`\\])*`
    | (?:0[xX][\da-fA-F.]+[pP]|\d[\d.]*[eE]|\.\d+[eE])[-+]\d+\w?
    | [\w.\udc80-\udcff]+
    | %[^%\n]*% | <<- | ->> | <- | -> | [<>=!:]= | :::? | && | \|\| | \|> | \*\*
    | \n | \S""",
    re.VERBOSE | re.DOTALL,
)
_OPERATOR = re.compile(r"[-+*/^<>=!&|~?:$@,;{]+|%.*%|else|repeat|if|for|while|function|\\")
_HEADS = ("if", "for", "while", "function", "\\")  # the parenthesis after these ends no statement

_CHUNK = re.compile(r"^[\t >]*```+ *\{([^\n]*)\}[\t ]*\n(.*?)^[\t >]*```+[\t ]*$", re.M | re.S)
_INLINE = re.compile(r"`(?:r|\{r\})[ #]([^`]+)`")
_CHUNK_OPTION = re.compile(r"^[\t >]*#\| ?(.*\S)", re.M)
_FRONT_MATTER = re.compile(r"\s*---\s*\n(.*?)^(?:---|\.\.\.)\s*$", re.M | re.S)
_SETTING = re.compile(r"^(?:params|execute|knitr|eval|error) *:.*\n(?:(?:[\t #].*)?\n)*", re.M)


def _in_double_quotes(token: str) -> str:
    is_plain = len(token) > 1 and token[0] == "'" and '"' not in token and "\\" not in token
    return f'"{token[1:-1]}"' if is_plain else token


def script_tokens(text: str) -> list[str]:
    """A line break is a token, `;`, only where it ends a statement."""
    found, brackets, is_complete = list[str](), list[str](), False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if match["comment"]:
            continue
        if token in ("\n", ";"):
            if is_complete and (token == ";" or brackets[-1:] in ([], ["{"])):
                found.append(";")
                is_complete = False
            continue
        if found[-1:] == [";"] and brackets and token in ("}", "else"):
            found.pop()
        is_complete = not _OPERATOR.fullmatch(token)
        if token in ("(", "[", "{"):
            brackets.append("head" if token == "(" and found and found[-1] in _HEADS else token)
        elif token in (")", "]", "}") and brackets:
            is_complete = brackets.pop() != "head"
        found.append(_in_double_quotes(token))
    return found[:-1] if found[-1:] == [";"] else found


def document_tokens(text: str) -> Iterator[list[str]]:
    """Of R Markdown or Quarto: the settings that knitr follows, the chunks and the inline code."""
    front = _FRONT_MATTER.match(text)
    for setting in _SETTING.findall(front[1] if front else ""):
        yield [line.rstrip() for line in setting.splitlines() if line.strip()[:1] not in ("", "#")]
    prose, *chunks = _CHUNK.split(text)
    yield from map(script_tokens, _INLINE.findall(prose))
    for header, code, prose in zip(chunks[::3], chunks[1::3], chunks[2::3], strict=True):
        yield [*script_tokens(header), *_CHUNK_OPTION.findall(code)]
        yield script_tokens(code)
        yield from map(script_tokens, _INLINE.findall(prose))
