"""Fits on their way to and from R. They cross in R's own serialized form."""

from __future__ import annotations

from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.model_export import r_model
from rdiscrim.files.rdata.model_import import imported_model
from rdiscrim.files.rdata.r_files import reading
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.files.rdata.unserialize import unserialize
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.testing import wire


class RFit(dict[str, Any], Fit):  # type: ignore[misc]
    """R's fit. By key it has R's own fields, and otherwise it is a fit like any other."""

    def __init__(self, fields: dict[str, Any], model: Model) -> None:
        dict.__init__(self, fields)
        Fit.__init__(self, model)

    __repr__ = Fit.__repr__


def encode_fit(fit: Fit) -> wire.Wire:
    return {"type": "serialized", "values": serialize(r_model(model_of(fit))).hex()}


def decode_fit(serialized: str, fields: Any) -> Any:
    """A model that cannot be reproduced here stays R's list, whose fields can still be compared."""
    try:
        with reading("the fit"):
            return RFit(fields, imported_model(unserialize(bytes.fromhex(serialized))))
    except RDiscrimError:
        return fields
