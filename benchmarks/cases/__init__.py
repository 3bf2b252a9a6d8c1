"""The rows of the benchmark, in the table's order."""

from cases.clusters import CLUSTERS
from cases.draws import DRAWS
from cases.files import FILES
from cases.matrices import MATRICES
from cases.models import MODELS
from cases.scores import SCORES
from cases.significance import SIGNIFICANCE

CASES = [*MODELS, *MATRICES, *CLUSTERS, *SIGNIFICANCE, *SCORES, *DRAWS, *FILES]
