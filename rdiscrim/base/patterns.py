"""R's extended regular expressions as Python's. One that might match otherwise is refused."""

from __future__ import annotations

import re
from collections.abc import Callable

from rdiscrim.errors import RDiscrimError

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|.", re.DOTALL)
_SPACES = r" \t\n\r\f\v\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
_ESCAPES = {r"\d": "[0-9]", r"\D": "[^0-9]", r"\s": f"[{_SPACES}]", r"\S": f"[^{_SPACES}]"}
_ESCAPES |= {r"\w": r"\w", r"\W": r"\W", "$": r"\Z"}
_CLASSES = {"[:digit:]": "0-9", "[:space:]": _SPACES}
_WHOLE_CLASSES = {"[[:alpha:]]": r"[^\W0-9_]", "[[:alnum:]]": r"[^\W_]", "[^[:alnum:]]": r"[\W_]"}
_NOT_AS_IN_PERL = re.compile(r"\[:|&&|--|\[[^\]]*\[|\\[^\WdDsSwWbnt1-9]|\{,")


def _refusal(pattern: str) -> RDiscrimError:
    return RDiscrimError(f"R and Python may read the regular expression '{pattern}' differently.")


def _in_python(token: str, pattern: str) -> str:
    if known := _ESCAPES.get(token) or _WHOLE_CLASSES.get(token):
        return known
    if token[0] == "\\" and (token[1:].isalnum() or token[1:] in "<>"):
        raise _refusal(pattern)
    if token[0] != "[":
        return token
    if "\\" in token:
        raise _refusal(pattern)
    for name, characters in _CLASSES.items():
        token = token.replace(name, characters)
    if "[:" in token:
        raise _refusal(pattern)
    return "[" + token[1:].replace("[", r"\[")


def _has_rival_branches(pattern: str) -> bool:
    """R takes the longest branch that matches, and Python the first."""
    branches = [branch.removeprefix("^").removesuffix("$") for branch in pattern.split("|")]
    if not all(re.fullmatch(r"(\w|[ ,;:/-]|\\[^\w<>])+", branch) for branch in branches):
        return True
    return any(b.startswith(a) for at, a in enumerate(branches) for b in branches[at + 1 :])


def compiled(
    pattern: str, ignore_case: bool, fixed: bool, only_whether: bool = False
) -> re.Pattern[str]:
    """`only_whether` says that it does not matter how far a match reaches."""
    if fixed:
        return re.compile(re.escape(pattern))
    tokens = _TOKEN.findall(pattern)
    text = "".join(_in_python(token, pattern) for token in tokens)
    found = re.compile(text, re.DOTALL | (re.IGNORECASE if ignore_case else 0))
    may_be_empty = found.fullmatch("") and not (tokens[:1] == ["^"] or tokens[-1:] == ["$"])
    if not only_whether and (may_be_empty or ("|" in tokens and _has_rival_branches(pattern))):
        raise _refusal(pattern)
    return found


def substitution(replacement: str, fixed: bool) -> Callable[[re.Match[str]], str]:
    """What a match becomes: `\\1` is its first group, and a backslash protects anything else."""

    def replaced(found: re.Match[str]) -> str:
        def escaped(escape: re.Match[str]) -> str:
            return (found[int(escape[1])] or "") if escape[1].isdigit() else escape[1]

        return replacement if fixed else re.sub(r"\\(.)", escaped, replacement)

    return replaced


def compiled_like_perl(pattern: str, fixed: bool = False) -> re.Pattern[str]:
    """One of stringr's, which takes the first branch that matches, as Python does."""
    if fixed:
        return re.compile(re.escape(pattern))
    if _NOT_AS_IN_PERL.search(re.sub(r"\\\W", "x", pattern)) or re.fullmatch(pattern, ""):
        raise _refusal(pattern)
    return re.compile(pattern)
