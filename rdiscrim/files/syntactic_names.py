"""R's `make.names` and `make.unique`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from rdiscrim.formula.syntax import RESERVED


def make_unique(
    names: Sequence[str], first: Sequence[int] | None = None, sep: str = "."
) -> list[str]:
    """R's `make.unique`; names at the positions `first` have first claim on their spelling."""
    result, taken, seen = list(names), set(names), dict[str, int]()
    for i in range(len(names)) if first is None else first:
        name = names[i]
        if name in seen:
            while result[i] in taken:
                seen[name] += 1
                result[i] = f"{name}{sep}{seen[name]}"
            taken.add(result[i])
        seen.setdefault(name, 0)
    return result


def make_name(title: str) -> str:
    """R's `make.names` for one name."""
    name = title if re.match(r"[^\W\d_]|\.(?![0-9])", title) else "X" + title
    name = "".join(
        c if c in "._" or c.isalpha() or c.isdecimal() or unicodedata.category(c)[0] == "M" else "."
        for c in name
    )
    return f"{name}." if name in RESERVED else name


def make_names(titles: Sequence[str]) -> list[str]:
    names = [make_name(title) for title in titles]
    return make_unique(names, sorted(range(len(names)), key=lambda i: names[i] != titles[i]))
