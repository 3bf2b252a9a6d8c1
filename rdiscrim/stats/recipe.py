"""The steps of caret's preprocessing, and learning them from rows or from moments."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.moments import Moments, column_norms
from rdiscrim.core.names import Names
from rdiscrim.core.projection import Projection
from rdiscrim.core.shaping import Shaping
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError, listing, suggestion, warn
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.scalars import as_count, as_number
from rdiscrim.stats import long_sums
from rdiscrim.stats.column_steps import (
    box_cox_power,
    is_constant,
    is_nearly_constant,
    yeo_johnson_power,
)
from rdiscrim.stats.prcomp import centre_of, component_names, principal_components, spread_of

# In the order in which they are applied.
STEPS = ("zv", "nzv", "BoxCox", "YeoJohnson", "center", "scale", "range", "medianImpute", "pca")
OPTIONS = ("thresh", "pcaComp", "freqCut", "uniqueCut")
_OF_MOMENTS = {"center", "scale", "pca"}


def _kept(names: Sequence[str] | None, shaping: Shaping | None) -> tuple[str, ...] | None:
    if names is None:
        return None
    return tuple(itertools.compress(names, shaping.kept) if shaping else names)


def _figures(values: Rows, centres: bool) -> tuple[Array, Array, Array]:
    """Each column's mean, standard deviation and number of known values.

    If caret `centres`, it does that first, which shows in a deviation's last bit.
    """

    def figures(columns: Array, _: slice) -> tuple[Array, Array, Array]:
        known = long_sums.known_cells(columns)
        means = long_sums.two_pass_means(columns, known)
        left = columns - means[:, np.newaxis] if centres else columns
        means_left = long_sums.two_pass_means(left, known) if centres else means
        counts = np.count_nonzero(~np.isnan(columns), axis=1)
        return means, long_sums.deviations(left, means_left, known), counts

    means, deviations, counts = long_sums.of_columns(figures, values)
    return means, deviations, counts.astype(int)


@dataclass(frozen=True, eq=False)
class Learnt:
    """The shaped columns, less `centre` and over `unit`, are then rotated if there is a `rotation`.

    A `unit` of NaN leaves its column as it is. `spread` is what to judge a centre's rounding by.
    """

    shaping: Shaping | None
    centre: Array
    unit: Array
    rotation: Array | None = None
    spread: Array | None = None

    def projection(self, names: Sequence[str] | None) -> Projection:
        """The whole map, for columns that have these `names`."""
        as_it_is = np.isnan(self.unit)
        centre, unit = np.where(as_it_is, 0, self.centre), np.where(as_it_is, 1, self.unit)
        if self.rotation is None:
            return Projection(centre, unit, _kept(names, self.shaping), self.shaping, divides=True)
        components = component_names(self.rotation.shape[1])
        return Projection(centre, self.rotation / unit[:, None], components, self.shaping)


@dataclass(frozen=True)
class Recipe:
    """What to do to the columns. `steps` are in the order given; pca implies center and scale."""

    steps: tuple[str, ...]
    thresh: float = 0.95
    components: int | None = None
    frequency_ratio: float = 19
    percent_distinct: float = 10

    @classmethod
    def of(
        cls,
        method: Any,
        thresh: Any = 0.95,
        pcaComp: Any = None,
        freqCut: Any = 19,
        uniqueCut: Any = 10,
    ) -> Recipe:
        steps = list(method) if np.iterable(method) and not isinstance(method, str) else [method]
        for step in steps:
            if not isinstance(step, str) or step not in STEPS:
                hint = suggestion(str(step), STEPS) or f"; there are {listing(STEPS, len(STEPS))}."
                raise RDiscrimError(f"the preprocessing {step!r:.60} is not supported{hint}")
        if "range" in steps and (others := [s for s in steps if s in (*_OF_MOMENTS, "BoxCox")]):
            raise RDiscrimError(
                f"scaling to a range is inconsistent with {listing(others)}. Choose one of them."
            )
        return cls(
            tuple(dict.fromkeys([*steps, "center", "scale"] if "pca" in steps else steps)),
            as_number(thresh, "thresh", "between 0 and 1", lambda v: 0 < v < 1),
            None if pcaComp is None else as_count(pcaComp, "pcaComp", 1),
            as_number(freqCut, "freqCut", "0 or more", lambda v: v >= 0),
            as_number(uniqueCut, "uniqueCut", "from 0 to 100", lambda v: 0 <= v <= 100),
        )

    @property
    def needs_rows(self) -> bool:
        return not _OF_MOMENTS.issuperset(self.steps)

    def _units(
        self, means: Array, deviations: Array, names: Names, warn: Callable[[str], object]
    ) -> Array:
        """What to divide by. A constant column is left as it is."""
        constant = ~(deviations > EPS * np.abs(means))
        if "scale" not in self.steps:
            return np.ones(len(means))
        if constant.any():
            fault = (
                f"these variables have zero variances: {names.of_columns(np.flatnonzero(constant))}"
            )
            if "pca" in self.steps:
                raise RDiscrimError(f'{fault}, so pca cannot scale them. Add the step "zv".')
            warn(f"{fault}. They are not scaled.")
        return np.where(constant, 1.0, deviations)

    def _rotation(self, root: Array, n: int) -> Array:
        """As many axes as were asked for, or as pass `thresh` of the variance but at least two."""
        if root.shape[1] < 2:
            raise RDiscrimError("pca needs at least two numeric columns.")
        sdev, rotation = principal_components(root, n)
        needed = np.count_nonzero((sdev**2).cumsum() / (sdev @ sdev) <= self.thresh) + 1
        return rotation[:, : self.components or max(needed, 2)]

    def of_moments(self, moments: Moments, names: Names) -> Learnt:
        """Unless it `needs_rows`, what `of_rows` gives, but for the components' signs."""
        means, root = moments.grand_mean, moments.total_root()
        deviations = column_norms(root) / np.sqrt(max(moments.n - 1, 1))
        unit = self._units(means, deviations, names, lambda message: None)
        rotation = self._rotation(root / unit, moments.n) if "pca" in self.steps else None
        return Learnt(None, means * ("center" in self.steps), unit, rotation)

    def _drops(self, column: Array) -> bool:
        if "nzv" in self.steps:
            return is_nearly_constant(column, self.frequency_ratio, self.percent_distinct)
        return "zv" in self.steps and is_constant(column)

    def _powers(self, values: Array) -> Shaping:
        """The columns that stay, with their powers."""
        shaping = Shaping.keeping(np.array([not self._drops(column) for column in values.T]))
        if not shaping.kept.any():
            raise RDiscrimError("every column is constant, or nearly so, and none would be left.")
        if "BoxCox" in self.steps:
            powers = [box_cox_power(column) for column in shaping.apply(values).T]
            shaping = replace(shaping, box_cox=np.array(powers))
        if "YeoJohnson" in self.steps:
            powers = [yeo_johnson_power(column) for column in shaping.apply(values).T]
            shaping = replace(shaping, yeo_johnson=np.array(powers))
        return shaping

    def _centre_and_unit(
        self, values: Rows, names: Names, warn: Callable[[str], object]
    ) -> tuple[Array, Array, Array | None]:
        """And the standard deviations, unless the range is the unit."""
        means, deviations, known = _figures(values, "center" in self.steps)
        if known.min() < 2:
            raise RDiscrimError(
                "preprocessing needs at least two rows without NA, and "
                f"{names.of_columns([int(known.argmin())])} has {known.min()}."
            )
        if "range" in self.steps:
            lowest, highest = np.nanmin(read(values), axis=0), np.nanmax(read(values), axis=0)
            if len(flat := np.flatnonzero(lowest == highest)):
                warn(f"no variation in {names.of_columns(flat)}, which is not rescaled.")
            return lowest, np.where(lowest == highest, np.nan, highest - lowest), None
        unit = self._units(means, deviations, names, warn)
        return means * ("center" in self.steps), unit, deviations

    def _components(self, values: Array, names: Names) -> Array:
        complete = values[~np.isnan(values).any(axis=1)]
        if len(complete) < 2:
            raise RDiscrimError("preprocessing needs at least two rows without NA.")
        centre = centre_of(complete)
        centred = complete - centre
        scaled = centred / self._units(centre, spread_of(centred), names, warn)
        return self._rotation(scaled, len(complete))

    def of_rows(
        self, x: Matrix, warn: Callable[[str], object] = warn, usable: Array | slice = slice(None)
    ) -> Learnt:
        """Each column's figures skip its NA. The components are the complete, `usable` rows'."""
        shaping = self._powers(read(x.rows)) if self.needs_rows else None
        values = shaping.apply(read(x.rows)) if shaping else x.rows
        names = Names(_kept(x.names, shaping))
        centre, unit, spread = self._centre_and_unit(values, names, warn)
        if shaping and "medianImpute" in self.steps:
            shaping = replace(shaping, fill=np.nanmedian(read(values), axis=0))
        rotation = self._components(read(values, usable), names) if "pca" in self.steps else None
        return Learnt(shaping, centre, unit, rotation, spread)
