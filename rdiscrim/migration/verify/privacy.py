"""Cutting a call's data down to what its written test needs: no unused column, and no row name."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.formula.design import Design, predictors
from rdiscrim.formula.syntax import Node, parse
from rdiscrim.formula.terms import terms_of
from rdiscrim.migration.verify.twin_calls import TwinCall
from rdiscrim.models.fit import model_of
from rdiscrim.testing import wire

_BY_ROW = ("grouping", "TrnG", "TrnX", "TrnX1", "TrnX2")  # here a vector's names are row names


def _names_in(*nodes: Node) -> set[str]:
    return {part.value for node in nodes for part in node.walk() if part.kind == "name"}


def _columns(data: Any, names: Collection[str]) -> Any:
    if isinstance(data, pd.DataFrame):
        return data.loc[:, data.columns.isin(names)]
    return {name: data[name] for name in data if name in names} if isinstance(data, dict) else data


def _columns_used(twin: TwinCall) -> set[str]:
    terms = terms_of(twin.arguments["formula"], tuple(twin.arguments["data"]))
    return _names_in(*(terms.variables[i] for i in (0, *predictors(terms))))


def _training_data(twin: TwinCall) -> Any:
    """A column that the formula removes with `-` counts only for its NA, so only those are kept."""
    data = twin.arguments["data"].copy()
    terms = terms_of(twin.arguments["formula"], tuple(data))
    used = _columns_used(twin)
    removed = [node for node in terms.variables if not _names_in(node) <= used]
    used |= _names_in(*(node for node in removed if node.kind != "name"))
    for name in _names_in(*removed) - used:
        data[name] = np.where(pd.DataFrame(data[name]).isna().any(axis=1), np.nan, 0)
    return _columns(data, used | _names_in(*removed))


def _numbered(name: str, value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _numbered("grouping", column) for key, column in value.items()}
    by_row = isinstance(value, pd.DataFrame) and name not in ("cov", "center")
    if by_row or (isinstance(value, pd.Series) and name in _BY_ROW):
        return value.reset_index(drop=True)
    return value


def needed_only(twin: TwinCall) -> TwinCall:
    arguments, fit = dict(twin.arguments), twin.fit and needed_only(twin.fit)
    if "formula" in arguments:
        arguments["data"] = _training_data(twin)
        subset = arguments.get("subset")
        if isinstance(subset, str) and not _names_in(parse(subset)) <= _columns_used(twin):
            arguments["subset"] = model_of(twin.result).training().positions
    if twin.fit and "newdata" in arguments and (design := model_of(twin.fit.result).design):
        arguments["newdata"] = _new_rows(arguments["newdata"], design)
    if twin.function == "cov_rob":
        arguments["x"] = _numbered("TrnX", arguments["x"])
    numbered = {name: _numbered(name, value) for name, value in arguments.items()}
    return replace(twin, arguments=numbered, fit=fit)


def _new_rows(newdata: Any, design: Design) -> Any:
    """The predictors. R also looks for a column that the formula removes, so it gets zeros."""
    rows = _columns(newdata, design.inputs)
    if isinstance(rows, pd.DataFrame):
        removed = _names_in(*design.terms.variables[1:]) - set(design.inputs)
        return rows.assign(**dict.fromkeys(sorted(removed & set(newdata)), 0.0))
    return rows


def without_row_names(result: wire.Wire, twin: TwinCall) -> wire.Wire:
    """R's result without the names of the data's rows."""
    if result is None:
        return None
    if twin.function == "mahalanobis":
        return {key: value for key, value in result.items() if key != "names"}
    if "posterior" not in result.get("names", ()):
        return result
    fields = []
    for field in result["values"]:
        field = {key: value for key, value in field.items() if key != "names"}
        if "dimnames" in field:
            field["dimnames"] = [None, *field["dimnames"][1:]]
        fields.append(field)
    return {**result, "values": fields}
