"""R's discriminant analysis in Python, with the same answers.

Every public name loads on first use, so that importing the package, as the pytest plugin and
`rdiscrim --help` do, costs next to nothing.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rdiscrim.resources import lazy_names

__version__ = "0.1.0"

_HOMES = {
    "diagnostics.assumptions": "box_m mardia mshapiro_test",
    "diagnostics.confusion": "confusion_matrix",
    "diagnostics.manova": "manova",
    "diagnostics.means": "hotelling_test",
    "diagnostics.selection": "greedy_wilks",
    "errors": "RDiscrimError RDiscrimWarning",
    "files.readers": "read_csv read_excel read_table",
    "files.saved": "load",
    "models.descriptive": "col_means cov cov_rob scale var",
    "models.distances": "mahalanobis mahalanobis_distance",
    "models.draws": "rnorm runif sample set_seed",
    "models.fits": "LDAFit QDAFit",
    "models.mass": "coef lda predict qda update",
    "models.predictions": "CrossValidation Prediction",
    "models.splits": "create_data_partition sample_split",
    "models.tables": "accuracy addmargins prop_table table",
    "models.textbook": "Blong",
    "plots.histograms": "ldahist",
    "plots.partitions": "partimat",
    "plots.quantiles": "chisq_plot",
    "migration.lookup": "lookup",
}
_MODULES = {
    "datasets": "datasets",
    "discriminant": "models.discriminiant",
    "discriminiant": "models.discriminiant",
    "distinguish": "models.distinguish",
}

if TYPE_CHECKING:
    from rdiscrim import datasets
    from rdiscrim.diagnostics.assumptions import box_m, mardia, mshapiro_test
    from rdiscrim.diagnostics.confusion import confusion_matrix
    from rdiscrim.diagnostics.manova import manova
    from rdiscrim.diagnostics.means import hotelling_test
    from rdiscrim.diagnostics.selection import greedy_wilks
    from rdiscrim.errors import RDiscrimError, RDiscrimWarning
    from rdiscrim.files.readers import read_csv, read_excel, read_table
    from rdiscrim.files.saved import load
    from rdiscrim.migration.lookup import lookup
    from rdiscrim.models import discriminiant, distinguish
    from rdiscrim.models.descriptive import col_means, cov, cov_rob, scale, var
    from rdiscrim.models.distances import mahalanobis, mahalanobis_distance
    from rdiscrim.models.draws import rnorm, runif, sample, set_seed
    from rdiscrim.models.fits import LDAFit, QDAFit
    from rdiscrim.models.mass import coef, lda, predict, qda, update
    from rdiscrim.models.predictions import CrossValidation, Prediction
    from rdiscrim.models.splits import create_data_partition, sample_split
    from rdiscrim.models.tables import accuracy, addmargins, prop_table, table
    from rdiscrim.models.textbook import Blong
    from rdiscrim.plots.histograms import ldahist
    from rdiscrim.plots.partitions import partimat
    from rdiscrim.plots.quantiles import chisq_plot

    discriminant = discriminiant
else:
    __all__, __getattr__, __dir__ = lazy_names(globals(), _HOMES, _MODULES)
