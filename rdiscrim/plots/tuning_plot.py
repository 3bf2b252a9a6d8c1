"""The resampled metric of each tuning that `train` tried."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.plots import style
from rdiscrim.rformat import label

if TYPE_CHECKING:
    from rdiscrim.resampling.trained import Trained


def plot_tuning(trained: Trained, ax: Any) -> style.Panel:
    results = trained.results
    varied = [name for name in trained.bestTune if name in results and results[name].nunique() > 1]
    if not varied:
        raise RDiscrimError("only one tuning was tried, so there is nothing to plot.")
    across, *others = sorted(varied, key=lambda name: -results[name].nunique())
    axes = style.panels(ax, 1, 1, (5.4, 4.0))
    panel = axes[0]
    for at, (values, rows) in enumerate(results.groupby(others) if others else [((), results)]):
        name = ", ".join(f"{a} = {label(b)}" for a, b in zip(others, values, strict=True))
        rows = rows.sort_values(across)
        panel.plot(rows[across], rows[trained.metric], "o-", color=style.colour(at), label=name)
    panel.set(xlabel=across, ylabel=f"{trained.metric} ({trained.control.method})")
    if others:
        style.legend(panel, list(panel.lines))
    style.finish(axes)
    return panel
