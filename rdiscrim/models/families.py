"""The one table of model families. Each is imported on first use."""

from __future__ import annotations

import pkgutil
from typing import TYPE_CHECKING, NamedTuple

from rdiscrim.errors import RDiscrimError, listing, suggestion

if TYPE_CHECKING:
    from rdiscrim.models.family import Family

FAMILIES = {
    "lda": "rdiscrim.models.lda.lda:Linear",
    "lda2": "rdiscrim.models.lda.first_discriminants:FirstDiscriminants",
    "qda": "rdiscrim.models.qda.qda:Quadratic",
    "rda": "rdiscrim.models.rda.rda:Regularized",
    "naive_bayes": "rdiscrim.models.naive_bayes.naive_bayes:NaiveBayes",
    "NaiveBayes": "rdiscrim.models.naive_bayes.kernel_bayes:KernelBayes",
    "glm": "rdiscrim.models.glm.glm:Logistic",
    "fda": "rdiscrim.models.fda.fda:Flexible",
    "mda": "rdiscrim.models.mda.mda:Mixture",
    "plsda": "rdiscrim.models.plsda.plsda:PartialLeastSquares",
    "dapc": "rdiscrim.models.dapc.dapc:OnComponents",
    "knn": "rdiscrim.models.knn.nearest:Nearest",
    "distance": "rdiscrim.models.textbook.rules:Distance",
    "bayes": "rdiscrim.models.textbook.rules:Bayes",
    "fisher": "rdiscrim.models.textbook.rules:Fisher",
}


class InCaret(NamedTuple):
    """How caret has a family.

    Attributes
    ----------
    method, title : its name in `train` and in the printout, if they are not the family's own.
    is_nested : whether all the tunings are taken from one fit, and so share a seed.
    final_family : that of the `finalModel`, if only caret's `predict` applies the tuning.
    """

    method: str | None = None
    title: str | None = None
    is_nested: bool = False
    final_family: str | None = None


_IN_CARET = {
    "lda2": InCaret(is_nested=True, final_family="lda"),
    "NaiveBayes": InCaret("nb"),
    "glm": InCaret(title="Generalized Linear Model"),
    "fda": InCaret("polyreg"),  # its regression, since caret's own "fda" is another model
    "plsda": InCaret("pls", "Partial Least Squares", is_nested=True),
    "knn": InCaret(title="k-Nearest Neighbors"),
}


def in_caret(name: str) -> InCaret:
    return _IN_CARET.get(name, InCaret())


def family_named(name: str) -> type[Family]:
    if name not in FAMILIES:
        hint = suggestion(str(name), FAMILIES) or f"; there are {listing(FAMILIES, len(FAMILIES))}."
        raise RDiscrimError(f"there is no model family {name!r:.60}{hint}")
    return pkgutil.resolve_name(FAMILIES[name])
