"""A fit's training rows on its linear discriminants, as the plots need them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rdiscrim.core.blocks import Array, read
from rdiscrim.inputs.training import Training
from rdiscrim.models.family import Discriminants, Sample
from rdiscrim.models.lda.lda import Linear
from rdiscrim.models.model import Model
from rdiscrim.stats.samples import grouped


@dataclass(frozen=True, eq=False)
class Scores:
    """`values` has a column, and `titles` an axis title, for each discriminant that is drawn."""

    values: Array
    titles: list[str]
    codes: Array
    groups: list[Any]
    response: str | None
    discriminants: Discriminants


def _discriminants(model: Model, training: Training) -> Discriminants:
    if model.rule.discriminants:
        return model.rule.discriminants
    groups = grouped(training)
    prior = model.rule.prior[[model.classes.groups.index(name) for name in groups.names.groups]]
    sample = Sample(groups.moments, prior / prior.sum(), groups.names, warn=lambda message: None)
    return Linear.estimate(sample, Linear.defaults).discriminants


def scores_of(model: Model, most: int) -> Scores:
    """The scores on up to `most` discriminants: the fit's own, or else lda's of its data."""
    training, groups = model.complete_rows(), model.classes.groups
    found = _discriminants(model, training)
    centre = model.rule.means.mean(axis=0)  # as in MASS, whatever the prior
    values = (read(training.x.rows) - centre) @ found.scaling[:, :most]
    shares = found.svd**2 / (found.svd @ found.svd)
    titles = [f"LD{j + 1} ({share:.1%} of trace)" for j, share in enumerate(shares[:most])]
    if len(shares) == 1:
        titles = ["LD1"]
    response = model.design.terms.variables[0].text if model.design else None
    return Scores(values, titles, training.y.recode(groups).codes, groups, response, found)
