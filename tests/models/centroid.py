"""A whole model family in one class. docs/development.md shows it."""

import numpy as np

from rdiscrim.core.posterior import log_prior
from rdiscrim.models.family import Family


class NearestCentroid(Family):
    """Normal groups with covariance `variance` times the identity."""

    name = "centroid"
    title = "Nearest centroid"
    defaults = {"variance": 1.0}

    @classmethod
    def estimate(cls, sample, options):
        return cls(options, sample.prior, sample.moments.counts, sample.moments.means)

    def scorer(self, prior, method, dimen):
        def score(rows):
            squares = ((rows - self.means[:, np.newaxis]) ** 2).sum(axis=2)
            return log_prior(prior)[:, np.newaxis] - squares / 2 / self.options["variance"], None

        return score
