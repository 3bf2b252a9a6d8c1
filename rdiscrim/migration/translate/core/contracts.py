"""What a program relies on in a table that it reads, and so checks there."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field

from rdiscrim.migration.translate.core import tree

_KEYWORDS = {"number": "numbers", "text": "texts", "factor": "texts"}
_KEYWORDS |= {"logical": "logicals", "date": "dates"}


@dataclass(eq=False)
class Contract:
    """It grows as the rules ask about the table, and is written into its `readings` at the end.

    A reader that `takes_it` has the contract as arguments, and any other is wrapped in `checked`.
    The script itself tests or converts the `waived` columns.
    """

    names: list[str]
    takes_it: bool
    readings: list[ast.Call] = field(default_factory=list)
    kinds: dict[str, str] = field(default_factory=dict)
    predictors: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    waived: set[str] = field(default_factory=set)
    fixes_order: bool = False

    def write(self) -> None:
        terms: dict[str, list[str]] = {}
        for name in self.names:
            if self.kinds.get(name) in _KEYWORDS:
                keyword = _KEYWORDS[self.kinds[name]]
                is_category = keyword == "texts" and name in self.predictors
                terms.setdefault("categories" if is_category else keyword, []).append(name)
        if self.fixes_order:
            terms["columns"] = self.names
        if absent := sorted(self.absent - set(self.names)):
            terms["absent"] = absent
        for node in self.readings:
            if terms and not self.takes_it:
                node.args = [ast.Call(node.func, node.args, node.keywords)]
                node.func, node.keywords = tree.py("checked"), []
            node.keywords += tree.call("checked", **terms).keywords
