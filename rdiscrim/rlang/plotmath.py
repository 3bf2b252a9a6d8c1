"""R's mathematical labels as plain text, where Unicode has the characters for them."""

from __future__ import annotations

import unicodedata

from rdiscrim.errors import RDiscrimError
from rdiscrim.rformat import label
from rdiscrim.rlang.r_code import Call, Code, Constant, Name

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_SYMBOLS = {"degree": "°", "infinity": "∞", "ldots": "…", "cdots": "⋯", "minute": "′", "nabla": "∇"}
_BETWEEN = {
    "*": "", "~": " ", "/": "/", "+": " + ", "-": " − ", "==": " = ", "!=": " ≠ ", "<": " < ",
    ">": " > ", "<=": " ≤ ", ">=": " ≥ ", "%+-%": " ± ", "%*%": " × ", "%.%": " ⋅ ",
}  # fmt: skip
_AROUND = {
    "(": "({})", "{": "{}", "plain": "{}", "-": "−{}", "+": "+{}", "~": " {}", "abs": "|{}|",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_SCRIPTS = {
    "^": dict(zip("0123456789+−-()inT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾ⁱⁿᵀ", strict=True)),
    "[": dict(zip("0123456789+−-()aehijklmnoprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ", strict=True)),
}
_AS_WRITTEN = ("log", "ln", "exp", "sin", "cos")  # as is a function of one letter


def _letter(name: str) -> str:
    """The Greek letter or the sign of this name, or else the name."""
    if name.lower() not in _GREEK.split() or name not in (name.lower(), name.title()):
        return _SYMBOLS.get(name, name)
    case = "SMALL" if name.islower() else "CAPITAL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")


def _of_call(code: Call) -> str:
    name, parts = code.name, list(map(plain_text, code.arguments))
    if name == "paste" and not any(code.names):
        return "".join(parts)
    if len(parts) == 2 and name in _BETWEEN:
        return _BETWEEN[name].join(parts)
    if len(parts) == 2 and name in _SCRIPTS and set(parts[1]) <= _SCRIPTS[name].keys():
        return parts[0] + "".join(_SCRIPTS[name][each] for each in parts[1])
    if len(parts) == 2 and name == "[":  # as TeX writes it
        return ("{}_{}" if len(parts[1]) == 1 else "{}_{{{}}}").format(*parts)
    if len(parts) == 1 and name in _AROUND:
        return _AROUND[name].format(parts[0])
    if len(parts) == 1 and name in _ACCENTS and len(parts[0]) == 1:
        return parts[0] + _ACCENTS[name]
    if isinstance(code.function, Call) and code.function.name == "[":
        return f"{plain_text(code.function)}({', '.join(parts)})"
    if name in _AS_WRITTEN or (len(name) == 1 and name.isalpha()):
        return f"{name}({', '.join(parts)})"
    raise RDiscrimError(f"plain text cannot show this use of {name} in a mathematical label.")


def plain_text(code: Code) -> str:
    """As "δ¹³C" for `delta^13 * C`."""
    if isinstance(code, Constant):
        return label(code.value)
    return _letter(code.name) if isinstance(code, Name) else _of_call(code)
