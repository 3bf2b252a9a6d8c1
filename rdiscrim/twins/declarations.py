"""What `verify` and `migrate` need to know of a model or a test: its entry's `declared` table.

A shape has a word for each axis: "classes", "rows" of the data, other "names", or "plain" for none.
A value of another kind than numbers has that kind first, as in "count classes" or "class rows".
"frame" is a data frame, and the name of a declaration is that result.
"""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rdiscrim.twins.registry import Twin, section, usage_parameters


@dataclass(frozen=True)
class Prediction:
    """R's `predict` method: the `r_class` that it is for, and its `parameters` after newdata.

    `gives` has the shape for each `type`, the default first, or under "" the only one. Where R
    gives a list, it is named `predict.<name>`, and `fields` has the shapes of its parts.
    `only_classes` is the reason, if `verify` can compare no other `type`.
    """

    r_class: str
    parameters: str
    gives: Mapping[str, str]
    fields: Mapping[str, str] = field(default_factory=dict)
    only_classes: str = ""


@dataclass(frozen=True)
class Declaration:
    """
    Attributes
    ----------
    role : a "discriminant" call makes a script's analysis, and failing one a "classifier" does.
    methods : the classes of R's methods that `verify` watches; "" is the function itself.
    r_class : the class of a result that later calls take as their object.
    takes : for `migrate`, its data in order: a "formula" and its data; "training" data, which may
        also be x and a grouping; or for each argument, "table", "vector", "values" or "result".
        "samples" are a vector, or a list of them that takes the place of the further arguments.
        Without it, the function has a rule of its own.
    options : its other arguments, which are passed on as they are.
    draws : whether it may move the random stream.
    gives : the shape of its result, unless that is a list of `fields`.
    fields, summary : the shape of each field that `migrate` reads, of it and of its `summary`.
    arbitrary : fields that are not compared, since R's are in part an accident, as a sign is.
    trained : by each `method` of caret's that has a twin, the class of its final model.
    """

    twin: Twin
    role: Literal["discriminant", "classifier", "other"] = "other"
    methods: tuple[str, ...] = ()
    r_class: str = ""
    takes: Mapping[str, str] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    draws: bool = False
    gives: str | None = None
    fields: Mapping[str, str] = field(default_factory=dict)
    summary: Mapping[str, str] | None = None
    predict: Prediction | None = None
    arbitrary: tuple[str, ...] = ()
    trained: Mapping[str, str] = field(default_factory=dict)

    @property
    def parameters(self) -> list[str]:
        """R's, in the order of its first usage. Those of other usages can only be named."""
        first = list(usage_parameters(self.twin.usage[0]))
        others = [name for name in self.twin.parameters if name not in first]
        return [*first, *["..."] * bool(others and "..." not in first), *others]


def _declaration(twin: Twin) -> Declaration:
    given = dict(twin.declared)
    given |= {name: tuple(given[name].split()) for name in given.keys() & {"options", "arbitrary"}}
    given["methods"] = tuple(given.get("methods", ()))
    if "predict" in given:
        given["predict"] = Prediction(**given["predict"])
    return Declaration(twin, **given)


@functools.cache
def declarations() -> dict[str, Declaration]:
    """By R's name."""
    return {twin.name: _declaration(twin) for twin in section("functions") if twin.declared}
