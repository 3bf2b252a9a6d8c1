"""scikit-learn estimators with R's numbers."""

from rdiscrim.errors import require

require("sklearn", "sklearn")

from rdiscrim.sklearn.estimators import LDA, QDA, Classifier  # noqa: E402

__all__ = ["LDA", "QDA", "Classifier"]
