"""What live, recording and replaying sessions share: `eval`, and R's conditions as Python's."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

from rdiscrim.errors import RDiscrimError, RDiscrimWarning, warn
from rdiscrim.models.fit import Fit
from rdiscrim.testing import wire
from rdiscrim.testing.carried_fits import decode_fit, encode_fit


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
        become DataFrames, and named lists dicts. NaN goes to R as NA. A fit goes to R as MASS's,
        and MASS's comes back as a fit that is also the dict of R's fields.
        """
        labels: wire.Labels = {}
        encoded = {
            name: encode_fit(value) if isinstance(value, Fit) else wire.encode(value, labels)
            for name, value in inputs.items()
        }
        outcome = self.run(code, encoded)
        for message in outcome.get("warnings", []):
            warn(message, RWarning)
        if "error" in outcome:
            raise RError(outcome["error"])
        value = wire.decode(outcome["result"], labels)
        return decode_fit(outcome["model"], value) if "model" in outcome else value
