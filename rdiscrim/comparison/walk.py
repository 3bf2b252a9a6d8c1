"""The one walk through a Python value beside R's, which gives a finding for each field."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rdiscrim.comparison.digests import same_text
from rdiscrim.comparison.forms import Column, Form, Grid, Items, Opaque, grid_of
from rdiscrim.comparison.grids import differing, grid_verdict, label_errors, size
from rdiscrim.comparison.policies import Policy, inside_result, plain_name

_CAPITAL = re.compile(r"(?<=[a-z])([A-Z])")
_NEAR_TIE = 1.001e-5  # R picks at random among posteriors within 1e-5 of the largest
_NA = grid_of(np.array([None]))


@dataclass(frozen=True)
class Finding:
    """`status` is match, mismatch, sign flip, near-tie or not comparable."""

    field: str
    status: str
    detail: str
    ours: Form = dataclasses.field(default=None, repr=False, compare=False)
    theirs: Form = dataclasses.field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        return f"{self.field}: {self.detail}" if self.field else self.detail


def _fields(items: Items, as_result: bool) -> dict[str, tuple[str, Form]] | None:
    """Each item with its name, if all have their own. Our results spell `byClass` as `by_class`."""
    if not isinstance(items.names, list):
        return None
    names = [plain_name(name) for name in items.names]
    keys = [_CAPITAL.sub(r"_\1", name).lower() for name in names] if as_result else names
    fields = dict(zip(keys, zip(names, items.values, strict=True), strict=True))
    return fields if len(fields) == len(names) and "" not in fields else None


def _as_items(grid: Grid) -> Items | None:
    """A frame as the list of its columns, and a vector as the list of its cells."""
    if grid.kind == "frame":
        vectors = [Grid(grid.shape[:1], [column], grid.labels[:1]) for column in grid.columns]
        return Items([*vectors], grid.labels[1])
    if len(grid.shape) > 1:
        return None
    cells = [None if cell is None else grid_of(np.array([cell])) for cell in grid.cells()]
    return Items([*cells], grid.labels[0])


def _as_grid(items: Items, like: Grid) -> Grid | None:
    """A dict of cells or of a frame's columns, or a list of a matrix's rows."""
    parts = [part for part in items.values if isinstance(part, Grid) and len(part.shape) == 1]
    if len(parts) < len(items.values) or len({part.shape for part in parts}) != 1:
        return None
    if items.names is not None and like.kind == "frame":
        columns = [part.columns[0] for part in parts]
        return Grid((parts[0].shape[0], len(parts)), columns, (None, items.names))
    return grid_of(np.array([part.cells() for part in parts]), (items.names, None))


def _in_one_container(ours: Form, theirs: Form, policy: Policy) -> tuple[Form, Form]:
    """Both values as grids or both as lists, as far as the policy lets them be."""
    if ours is None and isinstance(theirs, Grid) and theirs.shape == (1,):
        return _NA, theirs
    if theirs is None and isinstance(ours, Grid) and ours.shape == (1,) and policy.in_python:
        return ours, _NA  # as `r.eval` gives NA
    if isinstance(ours, Grid) and isinstance(theirs, Items) and not theirs.is_discriminant:
        may = policy.any_container or (ours.kind == "sequence" and theirs.names is None)
        return (may and _as_items(ours)) or ours, theirs
    if isinstance(ours, Items) and isinstance(theirs, Grid):
        may = policy.any_container or (policy.in_python and ours.names is None)
        return (may and _as_grid(ours, theirs)) or ours, theirs
    return ours, theirs


def _is_near_tie(ours: dict[str, Form], theirs: dict[str, Form]) -> bool:
    """Whether two predictions' classes differ only where both sides' posteriors tie."""
    a, b, *posteriors = (side[name] for name in ("class", "posterior") for side in (ours, theirs))
    if not isinstance(a, Grid) or not isinstance(b, Grid) or a.shape != b.shape:
        return False
    if len(a.shape) > 1 or not isinstance(b.columns[0].cells, np.ndarray):
        return False
    if a.columns[0].levels and b.columns[0].levels not in (None, a.columns[0].levels):
        return False
    rows = np.flatnonzero(label_errors(a.columns[0], b.columns[0]))
    groups = getattr(posteriors[0], "labels", [None])[-1]
    for posterior in posteriors:
        if not isinstance(groups, list) or not isinstance(posterior, Grid):
            return False
        columns = [column.numbers for column in posterior.columns if column.numbers is not None]
        if posterior.shape != (*a.shape, len(groups)) or len(columns) != len(groups):
            return False
        for row, cells in zip(rows, np.column_stack(columns)[rows], strict=True):
            is_tied = cells >= (1 - _NEAR_TIE) * cells.max()
            tied = {group for group, tie in zip(groups, is_tied, strict=True) if tie}
            if not {a.columns[0].text[row], b.columns[0].text[row]} <= tied:
                return False
    return bool(rows.size)


def _with_ties(classes: Finding, ours: dict[str, Form], theirs: dict[str, Form]) -> Finding:
    if classes.status == "match" or not _is_near_tie(ours, theirs):
        return classes
    detail = f"{classes.detail} (R picks at random when posteriors are this close)"
    return replace(classes, status="near-tie", detail=detail)


def _as_labels(groups: Form) -> Form:
    """A fit's groups as a factor's labels, for which ours may have numbers."""
    if not isinstance(groups, Grid):
        return groups
    return replace(groups, columns=[replace(each, levels=[]) for each in groups.columns])


def _from_one(rows: Form) -> Form:
    numbers = rows.columns[0].numbers if isinstance(rows, Grid) and len(rows.shape) == 1 else None
    return rows if numbers is None else Grid(numbers.shape, [Column(numbers + 1)], (None,))


def _inside(field: str, findings: Iterator[Finding], policy: Policy) -> Iterator[Finding]:
    for finding in findings:
        joint = "" if finding.field[:1] in ("", "[") else "." if policy.in_python else "$"
        yield replace(finding, field=f"{field}{joint}{finding.field}")


def _named_findings(ours: Items, theirs: Items, policy: Policy) -> Iterator[Finding]:
    is_result = "result" in (ours.kind, theirs.kind) and ours.kind != "list"
    mine, other = _fields(ours, is_result) or {}, _fields(theirs, is_result) or {}
    a, b = ({key: value for key, (_, value) in side.items()} for side in (mine, other))
    if ours.kind != "list":  # a field that is None in one of our results is not there
        gone = {key for key in a if a[key] is None and (policy.shared_fields or key not in b)}
        a = {key: value for key, value in a.items() if key not in gone}
    is_fit, is_prediction = a.keys() >= {"means", "prior"}, a.keys() >= {"class", "posterior"}
    only_ours, only_theirs = a.keys() - b.keys(), b.keys() - a.keys()
    if policy.shared_fields:
        if ours.kind == theirs.kind == "result" and a.keys() & b.keys():
            only_ours = only_theirs = set()
    elif ours.kind != "list" or theirs.kind != "list":
        only_theirs &= {"x"} if is_prediction else set()  # R's has its call, its terms and so on
    if only_ours or only_theirs:
        yield Finding("", "mismatch", differing("fields", ours.names, theirs.names, policy))
    inner = inside_result(policy) if ours.kind in ("model", "result") else policy
    for key in (key for key in a if key in b):
        name, pair, own = mine[key][0], (a[key], b[key]), inner.of_name(key)
        if is_fit or is_prediction:
            own = replace(own, measure=own.measure.of_field(key))
        if (is_fit and key == "lev") or (key == "levels" and "apriori" in a):
            pair = _as_labels(a[key]), _as_labels(b[key])
        if key == "best" and ours.kind == "result" and not policy.in_python:  # cov_rob's rows
            pair = _from_one(a[key]), b[key]
        found = _inside(name, findings(*pair, own), policy)
        may_tie = is_prediction and key == "class" and "posterior" in b
        yield from (_with_ties(finding, a, b) for finding in found) if may_tie else found


def _same_names(ours: Items, theirs: Items, policy: Policy) -> bool:
    if ours.names is None or theirs.names is None:
        return ours.names == theirs.names or policy.any_container
    if policy.r_types:
        return ours.names == theirs.names
    a, b = (Grid((len(side.values),), [], (side.names,), "table") for side in (ours, theirs))
    return (
        policy.same_labels(a, b, 0) if policy.any_container else same_text(ours.names, theirs.names)
    )


def _item_findings(ours: Items, theirs: Items, policy: Policy) -> Iterator[Finding]:
    """By name where both sides name them all, and else by position."""
    in_order = policy.r_types and ours.kind == "list"
    if not in_order and all(_fields(side, False) is not None for side in (ours, theirs)):
        yield from _named_findings(ours, theirs, policy)
    elif len(ours.values) != len(theirs.values):
        lengths = f"{policy.ours} {len(ours.values)}, {policy.theirs} {len(theirs.values)}"
        yield Finding("", "mismatch", f"lengths differ: {lengths}")
    elif not _same_names(ours, theirs, policy):
        yield Finding("", "mismatch", differing("names", ours.names, theirs.names, policy))
    else:
        for i, pair in enumerate(zip(ours.values, theirs.values, strict=True)):
            field = f"[{i}]" if policy.in_python else f"[[{i + 1}]]"
            yield from _inside(field, findings(*pair, policy), policy)


def _described(value: Form) -> str:
    if isinstance(value, Grid):
        return f"{'a data frame' if value.kind == 'frame' else 'a value'} of size {size(value)}"
    return "nothing" if value is None else f"a {value.kind}"


def _is_held_as(ours: Grid, theirs: Grid) -> bool:
    """Whether a migrated program may hold R's value in this container."""
    if "sequence" in (ours.kind, theirs.kind):  # R's is one too, if it was read from a file
        return ours.kind == theirs.kind
    return theirs.kind != "frame" or ours.kind in ("frame", "table")


def _is_formula(ours: Form, theirs: Opaque) -> bool:
    text = ours.columns[0].text if isinstance(ours, Grid) and ours.shape == (1,) else [None]
    return bool(theirs.code) and (text[0] or "").replace(" ", "") == theirs.code.replace(" ", "")


def findings(ours: Form, theirs: Form, policy: Policy) -> Iterator[Finding]:
    kinds = f"{policy.ours} has {_described(ours)}, and {policy.theirs} {_described(theirs)}"
    ours, theirs = _in_one_container(ours, theirs, policy)
    if isinstance(theirs, Opaque) and policy.r_types and _is_formula(ours, theirs):
        yield Finding("", "match", "the same formula")
    elif isinstance(ours, Opaque) or isinstance(theirs, Opaque):
        yield Finding("", "not comparable", kinds)
    elif isinstance(ours, Items) and isinstance(theirs, Items):
        yield from _item_findings(ours, theirs, policy)
    elif isinstance(ours, Grid) and isinstance(theirs, Grid):
        if policy.r_types and not _is_held_as(ours, theirs):
            yield Finding("", "mismatch", f"it is in another container than R's: {kinds}")
        else:
            yield Finding("", *grid_verdict(ours, theirs, policy), ours, theirs)
    elif ours is None and theirs is None:
        yield Finding("", "match", "both are NULL")
    else:
        yield Finding("", "mismatch", kinds)


def faults(ours: Form, theirs: Form, policy: Policy) -> list[Finding]:
    """Every part in which our value is not shown to be R's. A match has none."""
    return [finding for finding in findings(ours, theirs, policy) if finding.status != "match"]


def fields_left_out(ours: Form, theirs: Form) -> list[str]:
    """R's fields that a result of ours, such as a test's, does not have."""
    if not (isinstance(ours, Items) and isinstance(theirs, Items) and ours.kind == "result"):
        return []
    mine = {key for key, (_, value) in (_fields(ours, True) or {}).items() if value is not None}
    return [key for key in _fields(theirs, True) or () if key not in mine]
