"""The one table of model families. Each is imported on first use."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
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

# The parts of the report that do not apply to a family.
NOT_REPORTED = {
    **dict.fromkeys(("naive_bayes", "NaiveBayes", "plsda", "knn"), ("box_m",)),
    "glm": ("f_tests", "box_m", "leave_one_out"),
    "dapc": ("box_m", "eigenvalues", "wilks", "standardized", "structure"),
}


class InCaret(NamedTuple):
    """How caret has a family.

    Attributes
    ----------
    method, title : its name in `train` and in the printout, if they are not the family's own.
    is_nested : whether all the tunings are taken from one fit, and so share a seed.
    final_family : that of the `finalModel`, if only caret's `predict` applies the tuning.
    length : how many values it tries, from `tuneLength` and the numbers of columns and classes.
    first : the options that its grid has before the others.
    needs_first_classes : whether a resample fails if it lacks a class, but has a later one.
    needs_every_row : whether all of a resample's tunings fail if one leaves a row unclassified.
    """

    method: str | None = None
    title: str | None = None
    is_nested: bool = False
    final_family: str | None = None
    length: Callable[[int, int, int], int] = lambda asked, p, k: asked
    first: tuple[str, ...] = ()
    needs_first_classes: bool = False
    needs_every_row: bool = False


_IN_CARET = {
    "lda2": InCaret(is_nested=True, final_family="lda", length=lambda asked, p, k: min(p, k - 1)),
    "NaiveBayes": InCaret("nb", first=("usekernel",)),
    "glm": InCaret(title="Generalized Linear Model"),
    "fda": InCaret("polyreg"),  # its regression, since caret's own "fda" is another model
    "plsda": InCaret(
        "pls",
        "Partial Least Squares",
        is_nested=True,
        length=lambda asked, p, k: min(asked, max(p - 1, 1)),
        needs_every_row=True,
    ),
    "knn": InCaret(title="k-Nearest Neighbors", needs_first_classes=True),
}


def in_caret(name: str) -> InCaret:
    return _IN_CARET.get(name, InCaret())


def family_named(name: str) -> type[Family]:
    if name not in FAMILIES:
        hint = suggestion(str(name), FAMILIES) or f"; there are {listing(FAMILIES, len(FAMILIES))}."
        raise RDiscrimError(f"there is no model family {name!r:.60}{hint}")
    return pkgutil.resolve_name(FAMILIES[name])
