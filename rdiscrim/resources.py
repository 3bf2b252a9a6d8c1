"""Finding the package's own parts: the folders that ship with it, and names loaded on first use."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rdiscrim.errors import suggestion


def shipped(folder: str) -> Path:
    """`data` or `r_reference`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def lazy_names(
    namespace: dict[str, Any],
) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__all__`, `__getattr__` and `__dir__`, for the names that its stub lists.

    The stub has lines of `from module import name as name`, and of `other_name = name`.
    """
    stub = Path(namespace["__file__"]).with_name("__init__.pyi").read_text(encoding="utf-8")
    homes = {
        name: (home, name) for home, name in re.findall(r"from (\S+) import \(?\s*(\w+)", stub)
    }
    homes |= {other: homes[name] for other, name in re.findall(r"(\w+) = (\w+)", stub)}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(
                f"{namespace['__name__']} has no '{name}'{suggestion(name, homes)}"
            )
        namespace[name] = pkgutil.resolve_name(".".join(homes[name]))
        return namespace[name]

    return sorted(homes), load, lambda: sorted(homes)
