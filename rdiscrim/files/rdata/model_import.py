"""Our model from R's fit, or from caret's `train` around one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rdiscrim.core.blocks import Array
from rdiscrim.core.projection import Projection
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.fits.bayes_fits import read_kernel_bayes, read_naive_bayes
from rdiscrim.files.rdata.fits.normal_fits import in_own_units, read_lda, read_qda, read_rda
from rdiscrim.files.rdata.fits.regression_fits import is_logistic, read_fda, read_glm
from rdiscrim.files.rdata.fits.stored_fit import StoredFit
from rdiscrim.files.rdata.language import code_text
from rdiscrim.files.rdata.objects import RObject, Type, symbol
from rdiscrim.files.rdata.preprocess_import import columns_by_step, learnt_steps
from rdiscrim.files.rdata.terms_import import imported_design
from rdiscrim.formula.design import Design
from rdiscrim.models.lda.lda import Linear
from rdiscrim.models.model import Model
from rdiscrim.models.qda.qda import Quadratic
from rdiscrim.twins.declarations import declarations

_ROUNDING = 1e-9  # what undoing caret's scaling may leave of a mean of 0

# By the fit's first class, since a subclass may predict otherwise.
_READERS = {
    "lda": read_lda,
    "qda": read_qda,
    "rda": read_rda,
    "glm": read_glm,
    "fda": read_fda,
    "mda": read_fda,
    "naiveBayes": read_naive_bayes,
    "NaiveBayes": read_kernel_bayes,
}


def is_from_mass(item: RObject) -> bool:
    return item.classes[:1] in (["lda"], ["qda"])


def is_model(item: RObject) -> bool:
    """Other packages have a class "rda" too, and most of glm's families do not classify."""
    kind = next(iter(item.classes), None)
    if kind == "rda":
        return "regularization" in item.named()
    return is_logistic(item) if kind == "glm" else kind in _READERS or "train" in item.classes


def _call_text(name: str, call: RObject) -> str:
    """As R prints it, without the first argument's name."""
    values, tags = [symbol(name), *call.values[1:]], ["", "", *call.tags[2:]]
    return code_text(RObject(Type.CALL, values, tags=tags[: len(values)]))


def _check_indicators(design: Design, means: Array) -> None:
    """Under levels 0, 1, 2… other contrasts have the default's names, but can go below zero."""
    lowest = dict(zip(design.names, means.min(axis=0), strict=False))
    for text, coding in design.codings.items():
        names = [text + suffix for suffix in coding.suffixes(True)]
        if coding.kind == "factor" and any(lowest.get(name, 0) < -_ROUNDING for name in names):
            raise RDiscrimError(f"{text} has other contrasts than R's default.")


def _inputs(train: RObject, fitted: Sequence[str]) -> Sequence[str]:
    """The columns that caret's preprocessing takes, from those that the final model has."""
    steps = columns_by_step(train.element("preProcess"))
    if columns := train.element("coefnames").values:
        return list(columns)
    if "remove" not in steps:
        return steps.get("pca", fitted)
    if not (columns := train.element("ptype").attribute("names").values):
        raise RDiscrimError("caret did not keep the order of its columns. Fit it with a formula.")
    return list(columns)


def _preprocessed(train: RObject, found: StoredFit) -> tuple[StoredFit, Projection | None]:
    """The fit to the original columns. MASS's fits take centring and scaling into themselves."""
    steps = train.element("preProcess")
    if steps.type == Type.NULL:
        return found, None
    fitted = tuple(train.element("finalModel").element("xNames").values)
    columns = _inputs(train, fitted)
    learnt = learnt_steps(steps, columns)
    projection = learnt.projection(columns)
    has_factors = found.design and any(c.kind != "numeric" for c in found.design.codings.values())
    if projection.names != fitted or has_factors:
        raise RDiscrimError("caret's preprocessing is supported only if it takes every predictor.")
    found = found._replace(columns=columns, design=None)
    if (
        isinstance(found.rule, Linear | Quadratic)
        and not learnt.shaping
        and learnt.rotation is None
    ):
        return found._replace(rule=in_own_units(found.rule, learnt.centre, learnt.unit)), None
    return found, projection


def _of_train(train: RObject) -> tuple[StoredFit, Projection | None]:
    fit, method = train.element("finalModel"), train.element("method").values[0]
    if method not in declarations()["train"].trained or not is_model(fit):
        raise RDiscrimError(f"caret's method '{method:.60}' is not supported.")
    found = _READERS[fit.classes[0]](fit)
    if not found.design or train.element("terms").type != Type.NULL:
        found = found._replace(columns=fit.element("xNames").values or found.columns)
    return _preprocessed(train, found)


def imported_model(item: RObject) -> Model:
    """The model that predicts as R's does. One that would not is refused, with the reason."""
    trained = "train" in item.classes
    found, projection = _of_train(item) if trained else (_READERS[item.classes[0]](item), None)
    rule, classes, columns, design = found
    if not all(isinstance(name, str) for name in columns or ()):
        raise RDiscrimError("its column names are missing.")
    if item.element("terms").type != Type.NULL:
        design = imported_design(item, columns)
        columns = design.names
        if projection is None:
            _check_indicators(design, rule.means)
        elif projection.shaping is None:
            _check_indicators(design, projection.centre[None])
    if columns and len(columns) != (projection.inputs if projection else rule.means.shape[1]):
        raise RDiscrimError("its estimates do not match its columns.")
    call = _call_text("train" if trained else item.classes[0], item.element("call"))
    keys = tuple(columns or ()) if columns or design else None
    model = Model(rule, classes, keys, design, call, trained=trained)
    return replace(model, dropped=len(item.element("na.action").values), projection=projection)
