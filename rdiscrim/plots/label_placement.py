"""Labels at the tips of arrows from the origin, each where it covers the least."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array

# Lengths are in points, so that the labels keep their places at any resolution.
_GAPS = (2, 7, 14, 22, 32, 44, 58, 74, 92, 112, 136, 164)
_TURNS = np.radians(np.arange(-180, 180, 15))
_PADDING, _LEADER_FROM = 2, 5
_MOST_POINTS = 2000
# What each fault costs, as a distance from the tip that would be as bad.
_ON_LABEL, _OUTSIDE, _ON_ARROW = 1e6, 1e4, 300
_ON_LEADER, _ON_POINT, _PER_SQUARED_RADIAN = 25, 1.5, 15
_MOST_POINTS_COUNTED = 10


def _candidates(tip: Array, heading: float, half: Array) -> tuple[Array, Array, Array]:
    """Centres for a box of half-size `half`, their gaps from the tip, and their turns aside."""
    gaps, turns = (grid.ravel() for grid in np.meshgrid(_GAPS, _TURNS))
    directions = np.column_stack([np.cos(heading + turns), np.sin(heading + turns)])
    to_edge = 1 / (np.abs(directions) / half).max(axis=1)
    return tip + directions * (gaps + to_edge)[:, None], gaps, turns


def _covered(centres: Array, half: Array, points: Array) -> Array:
    """For each box, which of the points lie in it."""
    return (np.abs(centres[:, None] - points) < half).all(axis=2)


def place_labels(ax: Any, labels: Sequence[Any], tips: Array, points: Array) -> None:
    """Move the annotations `labels` off one another, the arrows and, if they can be, the points.

    The axes must have their final limits. Earlier labels get the better places.
    """
    ax.figure.draw_without_rendering()
    per_pixel = 72 / ax.figure.dpi

    def on_paper(data: Any) -> Array:
        return ax.transData.transform(data) * per_pixel

    origin, ends = on_paper((0, 0)), on_paper(tips)
    dots = on_paper(points[:: len(points) // _MOST_POINTS + 1])
    lines = np.linspace(origin, ends, 40).reshape(-1, 2)
    low, high = ax.bbox.get_points() * per_pixel
    drawn_leaders = np.empty((0, 2))
    placed: list[tuple[Array, Array]] = []
    for label, tip, end in zip(labels, tips, ends, strict=True):
        half = label.get_window_extent().size * per_pixel / 2 + _PADDING
        centres, gaps, turns = _candidates(end, np.arctan2(tip[1], tip[0]), half)
        leaders = np.linspace(end, centres, 20)
        cost = gaps + _PER_SQUARED_RADIAN * turns**2
        cost += _OUTSIDE * ((centres - half < low) | (centres + half > high)).any(axis=1)
        cost += _ON_ARROW * _covered(centres, half, lines).any(axis=1)
        cost += _ON_LEADER * _covered(centres, half, drawn_leaders).any(axis=1)
        cost += _ON_POINT * _covered(centres, half, dots).sum(axis=1).clip(0, _MOST_POINTS_COUNTED)
        for other, other_half in placed:
            cost += _ON_LABEL * (np.abs(centres - other) < half + other_half).all(axis=1)
            cost += _ON_LEADER * (np.abs(leaders - other) < other_half).all(axis=2).any(axis=0)
        best = cost.argmin()
        placed.append((centres[best], half))
        label.set_position(centres[best] - end)
        if gaps[best] > _LEADER_FROM:
            edge = end.clip(centres[best] - half, centres[best] + half)
            drawn_leaders = np.concatenate([drawn_leaders, np.linspace(end, edge, 20)])
            leader = {"arrowstyle": "-", "color": "0.5", "linewidth": 0.6, "shrinkA": 0}
            ax.annotate("", tip, edge - end, textcoords="offset points", arrowprops=leader)
