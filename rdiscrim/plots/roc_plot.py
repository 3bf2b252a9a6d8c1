"""The ROC curve."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rdiscrim.plots import style
from rdiscrim.rformat import label

if TYPE_CHECKING:
    from rdiscrim.diagnostics.roc import Roc

_CURVE = "roc"  # the id by which earlier curves on the same axes are found
_DASHES = ("-", "--", "-.", ":")
_MARGIN = 0.02  # keeps a curve along an edge clear of the frame


def _frame(panel: Any, title: str) -> None:
    panel.plot([1, 0], [0, 1], color="0.6", linewidth=0.8, zorder=1)
    panel.set(
        xlim=(1 + _MARGIN, -_MARGIN),
        ylim=(-_MARGIN, 1 + _MARGIN),
        xlabel="Specificity",
        ylabel="Sensitivity",
        aspect="equal",
    )
    panel.set_title(title, fontsize="medium")
    panel.grid(color="0.93")
    panel.set_axisbelow(True)


def plot_roc(curve: Roc, response: str, predictor: str, ax: Any) -> style.Panel:
    axes = style.panels(ax, 1, 1, (4.2, 4.4))
    panel = axes[0]
    earlier = [line for line in panel.lines if line.get_gid() == _CURVE]
    control, case = map(label, curve.levels)
    title = f"{case} (n = {len(curve.cases):,}) against {control} (n = {len(curve.controls):,})"
    if response != "response":
        title = f"{response}: {title}"
    if not earlier:
        _frame(panel, title)
    elif panel.get_title() != title:
        panel.set_title("")  # it would not be true of every curve
    name = "" if predictor == "predictor" else f"{predictor}, "
    (line,) = panel.plot(
        curve.specificities,
        curve.sensitivities,
        color=style.colour(len(earlier)),
        linestyle=_DASHES[len(earlier) % len(_DASHES)],
        linewidth=2,
        gid=_CURVE,
        label=f"{name}AUC {curve.auc:.3f}",
    )
    style.legend(panel, [*earlier, line], loc="lower right")
    style.finish(axes)
    return panel
