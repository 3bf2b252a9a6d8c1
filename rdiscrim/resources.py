"""Finding the package's own parts: the folders that ship with it, and names loaded on first use."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rdiscrim.errors import suggestion


def shipped(folder: str) -> Path:
    """`data` or `r_reference`: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def lazy_names(
    namespace: dict[str, Any], homes: Mapping[str, str], modules: Mapping[str, str] | None = None
) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """A package's `__all__`, `__getattr__` and `__dir__`.

    `homes` maps a module to the names it defines, and `modules` a name to the module it stands for.
    """
    defined = {name: home for home, names in homes.items() for name in names.split()}
    places = {**defined, **(modules or {})}

    def load(name: str) -> Any:
        if name not in places:
            raise AttributeError(
                f"{namespace['__name__']} has no '{name}'{suggestion(name, places)}"
            )
        module = importlib.import_module(f"rdiscrim.{places[name]}")
        namespace[name] = getattr(module, name) if name in defined else module
        return namespace[name]

    return sorted(places), load, lambda: sorted(places)
