"""Values on their way to and from R: the wire form, and the JSON in which wire.R writes it."""

from __future__ import annotations

import json
from typing import Any

from rdiscrim.files.rdata.wire_form import Labels, NamedArray, Wire, decode, encode

__all__ = ["Labels", "NamedArray", "Wire", "decode", "encode", "parse"]


def parse(text: str) -> Any:
    return json.loads(text, strict=False)
