"""pROC's `roc`, `auc` and `ci.auc`."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.diagnostics.roc_area import Auc, AucInterval, area, delong_interval, row_placements
from rdiscrim.diagnostics.roc_samples import Scored, controls_and_cases, from_formula, from_vectors
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.formula.syntax import quote_text
from rdiscrim.inputs.annotations import FrameLike, VectorLike
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.scalars import as_confidence, as_flag
from rdiscrim.models.calls import as_r_code
from rdiscrim.results import Result
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments

if TYPE_CHECKING:
    from rdiscrim.plots.style import AxesLike, Panel


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Result):
    """A ROC curve, from the point where every row is called a case to that where none is.

    Attributes
    ----------
    auc : the area under the curve.
    thresholds, sensitivities, specificities : the curve's points.
    direction : "<" if a score at or above a threshold is called a case; ">" if at or below.
    levels : the controls' label, and then the cases'.
    controls, cases : their scores.
    """

    auc: Auc
    thresholds: Array
    sensitivities: Array
    specificities: Array
    direction: str
    levels: list[Any]
    controls: Array
    cases: Array
    call: str
    _scored: Scored

    def _placements(self) -> list[Array]:
        sign = 1 if self.direction == "<" else -1
        return row_placements(sign * self.controls, sign * self.cases)

    def _in_r(self) -> dict[str, Any]:
        names = "auc", "thresholds", "sensitivities", "specificities", "direction"
        return {name: self[name] for name in names}

    def _blocks(self) -> dict[str, Any]:
        control, case = (f"{self._scored.response_name} {label(level)}" for level in self.levels)
        return {
            "Call": self.call,
            "": f"Data: {self._scored.predictor_name} in {len(self.controls)} controls ({control}) "
            f"{self.direction} {len(self.cases)} cases ({case}).\n{self.auc}",
        }

    @checked_arguments()
    def plot(self, ax: AxesLike | None = None) -> Panel:
        """pROC's `plot.roc`: sensitivity against specificity, which falls from 1 to 0.

        Parameters
        ----------
        ax : matplotlib axes to draw on; by default new ones. Pass another curve's to compare them.

        Returns
        -------
        The axes.
        """
        from rdiscrim.plots.roc_plot import plot_roc

        return plot_roc(self, self._scored.response_name, self._scored.predictor_name, ax)


def _thresholds(scores: Array) -> Array:
    """Between rising scores. Two adjacent doubles have no midpoint, so the upper one serves."""
    middles = scores[:-1] / 2 + scores[1:] / 2
    inner = np.where(middles > scores[:-1], middles, scores[1:])
    return np.concatenate([[-np.inf], inner, [np.inf]])


def curve_of(scored: Scored, levels: Any, na_rm: bool, direction: str, call: str) -> Roc:
    two_levels, controls, cases = controls_and_cases(scored, levels, na_rm)
    if direction == "auto":
        direction = "<" if np.median(controls) <= np.median(cases) else ">"
    sign = 1 if direction == "<" else -1
    scores, ranks = np.unique(sign * np.concatenate([controls, cases]), return_inverse=True)
    control_counts = np.bincount(ranks[: len(controls)], minlength=len(scores))
    case_counts = np.bincount(ranks[len(controls) :], minlength=len(scores))
    return Roc(
        auc=area(control_counts, case_counts),
        thresholds=sign * _thresholds(scores) + 0.0,  # adding 0 turns −0 into 0
        sensitivities=(len(cases) - np.append(0, case_counts.cumsum())) / len(cases),
        specificities=np.append(0, control_counts.cumsum()) / len(controls),
        direction=direction,
        levels=two_levels,
        controls=controls,
        cases=cases,
        call=call,
        _scored=scored,
    )


def _scored(response: Any, predictor: Any, data: Any) -> tuple[Scored, str]:
    """The rows, and the start of R's call."""
    if data is not None and (predictor is not None or not isinstance(response, str)):
        raise RDiscrimError(
            "give either a formula with data, or response with predictor, not both."
        )
    if isinstance(response, str):
        data = predictor if data is None else data
        scored = from_formula(response, data)
        formula = as_r_code("formula", response)
        return scored, f"roc.formula(formula = {formula}, data = {as_r_code('data', data)}"
    scored = from_vectors(response, predictor)
    names = f"response = {scored.response_name}, predictor = {scored.predictor_name}"
    return scored, f"roc.default({names}"


def _option_code(levels: Any, direction: str) -> str:
    code = ""
    if levels is not None:
        cells = (quote_text(v) if isinstance(v, str) else label(v) for v in levels)
        code += f", levels = c({', '.join(cells)})"
    if direction != "auto":
        code += f", direction = {quote_text(direction)}"
    return code


@checked_arguments("roc")
def roc(
    response: VectorLike | str,
    predictor: VectorLike | FrameLike | None = None,
    *,
    levels: VectorLike | None = None,
    na_rm: bool = True,
    direction: str = "auto",
    quiet: bool = False,
    plot: bool = False,
    data: FrameLike | None = None,
) -> Roc:
    """pROC's `roc`: the sensitivity and specificity of a score at every threshold.

    Parameters
    ----------
    response, predictor : the true labels, and a number or an ordered factor for each row; or a
        formula `y ~ x` and its data.
    levels : the controls' label and then the cases'; by default the response's two, in level order.
        Rows with other labels are left out.
    na_rm : drop rows with NA, rather than refuse them.
    direction : "<" if the controls score below the cases, and ">" if above. "auto" compares their
        medians, which flatters a useless score, so name the direction when you know it.
    quiet : has no effect; the printout shows the levels and the direction.
    plot : also draw the curve.
    data : the formula's data, by name.

    Returns
    -------
    A result with `auc`, `thresholds`, `sensitivities`, `specificities`, `direction`, `levels`,
    `cases`, `controls` and `plot()`.

    >>> flowers = rd.datasets.iris()[50:]
    >>> rd.roc("Species ~ Sepal.Length", flowers)
    Call:
    roc.formula(formula = Species ~ Sepal.Length, data = flowers)
    <BLANKLINE>
    Data: Sepal.Length in 50 controls (Species versicolor) < 50 cases (Species virginica).
    Area under the curve: 0.7896
    """
    as_flag(quiet, "quiet")
    na_rm, plot = as_flag(na_rm, "na_rm"), as_flag(plot, "plot")
    direction = choose("direction", direction, ("auto", "<", ">"))
    wanted = None if levels is None else list(as_vector(levels, "levels"))
    scored, call = _scored(response, predictor, data)
    curve = curve_of(scored, wanted, na_rm, direction, f"{call}{_option_code(wanted, direction)})")
    if plot:
        curve.plot()
    return curve


def _given_or_built(response: Any, predictor: Any, **options: Any) -> Roc:
    given = {name: value for name, value in options.items() if value is not None}
    if not isinstance(response, Roc):
        return roc(response, predictor, **given)
    given.pop("quiet", None)
    if predictor is not None:
        raise RDiscrimError(
            "a ROC curve needs no predictor, and R's argument 'partial.auc' is not supported."
        )
    if given:
        raise RDiscrimError(f"the curve is already built, so give {listing(given)} to roc().")
    return response


@checked_arguments("auc")
def auc(
    response: Roc | VectorLike | str,
    predictor: VectorLike | FrameLike | None = None,
    *,
    levels: VectorLike | None = None,
    na_rm: bool | None = None,
    direction: str | None = None,
    quiet: bool | None = None,
    data: FrameLike | None = None,
) -> Auc:
    """pROC's `auc`: the chance that a case outscores a control, with a tie counting half.

    Parameters
    ----------
    response : a curve from `roc`; or the first argument of `roc`.
    predictor, levels, na_rm, direction, quiet, data : as for `roc`, and with its defaults.

    Returns
    -------
    A float, which prints as pROC's does.

    >>> rd.auc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8])
    Area under the curve: 0.75
    """
    return _given_or_built(
        response, predictor, levels=levels, na_rm=na_rm, direction=direction, quiet=quiet, data=data
    ).auc


@checked_arguments("ci.auc")
def ci_auc(
    response: Roc | VectorLike | str,
    predictor: VectorLike | FrameLike | float | None = None,
    *,
    conf_level: float = 0.95,
    method: str = "delong",
    levels: VectorLike | None = None,
    na_rm: bool | None = None,
    direction: str | None = None,
    quiet: bool | None = None,
    data: FrameLike | None = None,
) -> AucInterval:
    """pROC's `ci.auc`: DeLong's confidence interval for the area under the curve.

    Parameters
    ----------
    response : a curve from `roc`; or the first argument of `roc`.
    conf_level : the confidence level. After a curve, it may come second.
    method : only "delong".
    predictor, levels, na_rm, direction, quiet, data : as for `roc`, and with its defaults.

    Returns
    -------
    An array of the lower limit, the area and the upper limit, which prints as pROC's does.

    >>> rd.ci_auc(rd.roc("Species ~ Sepal.Length", rd.datasets.iris()[50:]))
    95% CI: 0.7017-0.8775 (DeLong)
    """
    choose("method", method, ("delong",))
    if isinstance(response, Roc) and isinstance(predictor, Real):
        if conf_level != 0.95:
            raise RDiscrimError("ci_auc() got the confidence level twice.")
        conf_level, predictor = float(predictor), None
    level = as_confidence(conf_level)
    curve = _given_or_built(
        response, predictor, levels=levels, na_rm=na_rm, direction=direction, quiet=quiet, data=data
    )
    return delong_interval(curve.auc, curve._placements(), level)
