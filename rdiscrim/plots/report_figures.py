"""The figures of the report's page, as PNG."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim.core.blocks import serial_blas
from rdiscrim.errors import RDiscrimError, require
from rdiscrim.models.model import Model
from rdiscrim.plots import style
from rdiscrim.plots.fit_biplot import arrows, loading_bars
from rdiscrim.plots.fit_plot import distributions, scatter_pairs
from rdiscrim.plots.fit_scores import scores_of

_MOST_DISCRIMINANTS = 3
_DPI, _SCREEN_DPI = 160, 100
_SETTINGS: Any = {"text.usetex": False, "savefig.bbox": "standard", "savefig.transparent": False}


@dataclass(frozen=True)
class Picture:
    """`note` says how to read the picture or, if `png` is empty, why there is none."""

    title: str
    note: str
    png: bytes = b""
    width: int = 0


def _picture(title: str, guide: str, draw: Callable[[], Any]) -> Picture:
    try:
        figure = np.ravel(draw())[0].figure
    except RDiscrimError as error:
        return Picture(title, f"Not available: {error}")
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=_DPI, metadata={"Software": None})
    return Picture(title, guide, file.getvalue(), round(figure.get_figwidth() * _SCREEN_DPI))


@serial_blas
def pictures_of(model: Model) -> list[Picture]:
    """The figures, drawn without pyplot. Raises the reason if there can be none."""
    matplotlib = require("matplotlib", "plot")
    scores = scores_of(model, _MOST_DISCRIMINANTS)
    with matplotlib.rc_context(_SETTINGS), style.without_pyplot():
        if len(scores.titles) == 1:
            return [
                _picture(
                    "Scores on the discriminant",
                    "Bars and curves show each group's scores. The less the groups overlap, the "
                    "better they are told apart.",
                    lambda: distributions(scores, "both", None),
                ),
                _picture(
                    "Loadings",
                    "Each bar is a variable's within-group correlation with the score. A variable "
                    "with a long bar to the right rises with the score; to the left, it falls.",
                    lambda: loading_bars(model, scores),
                ),
            ]
        return [
            _picture(
                "Training rows on the discriminants",
                "Each point is a row, and each ellipse holds 95% of a normal fitted to its group. "
                "Groups whose ellipses overlap are the ones that get confused.",
                lambda: scatter_pairs(scores, None),
            ),
            _picture(
                "Densities of the scores",
                "A discriminant separates the groups whose curves lie apart in its panel.",
                lambda: distributions(scores, "density", None),
            ),
            _picture(
                "Biplot",
                "Each arrow is a variable's within-group correlation with LD1 and LD2, on the top "
                "and right scales. A long arrow along an axis shows what that axis measures.",
                lambda: arrows(model, scores),
            ),
        ]
