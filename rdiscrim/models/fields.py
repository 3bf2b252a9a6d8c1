"""R's `$` on results."""

from __future__ import annotations

from typing import Any

from rdiscrim.errors import suggestion


class Fields:
    """Lets `result["name"]` read a field by its R name: `result["class"]`, `result["p.value"]`."""

    __iter__ = None  # or Python would iterate by asking for fields 0, 1, …

    def __getitem__(self, name: str) -> Any:
        known = [field for field in dir(self) if not field.startswith("_")]
        field = "class_" if name == "class" else str(name).replace(".", "_")
        if field not in known:
            raise KeyError(f"no field '{name}'{suggestion(field, known)}")
        return getattr(self, field)
