"""What live, recording and replaying sessions share: `eval`, and R's conditions as Python's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from rdiscrim.errors import RDiscrimError, RDiscrimWarning, warn
from rdiscrim.testing import wire


class RError(RDiscrimError):
    """R stopped with an error; this has R's message."""


class RWarning(RDiscrimWarning):
    """R gave a warning; this has R's message."""


class Evaluator(ABC):
    @abstractmethod
    def run(self, code: str, inputs: dict[str, wire.Wire]) -> dict[str, Any]:
        """The outcome in wire form: `result` or `error`, and `warnings`."""

    def eval(self, code: str, /, **inputs: Any) -> Any:
        """Run R code in a fresh environment that holds `inputs`, and return its last value.

        A vector of one becomes a scalar. Longer ones become arrays, text a list, and anything with
        names, levels or a non-double NA a Series. Matrices with dimnames, tables and data frames
        become DataFrames, and named lists dicts. NaN goes to R as NA.
        """
        labels: wire.Labels = {}
        outcome = self.run(
            code, {name: wire.encode(value, labels) for name, value in inputs.items()}
        )
        for message in outcome.get("warnings", []):
            warn(message, RWarning)
        if "error" in outcome:
            raise RError(outcome["error"])
        return wire.decode(outcome["result"], labels)
