"""Who wins a vote, with the draws that R makes."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.random.stream import Stream


def winners(votes: Array, needed: Array, stream: Stream, least: int = 0) -> Array:
    """Each row's group by class's rule; −1 if none has more than `needed` votes, or draws level.

    The groups are scanned in order. The j-th to equal the lead takes it with probability 1/j, and
    so draws a uniform, even when it has no votes and a later group beats them all. A group with
    fewer than `least` votes does not draw.
    """
    lead, level = needed, np.ones(len(votes))
    takes, levels = np.zeros(votes.shape, dtype=bool), np.zeros(votes.shape)
    for group, own in enumerate(votes.T):
        takes[:, group] = own > lead
        equals = (own == lead) & (own >= least)
        level = np.where(takes[:, group], 1, level + equals)
        levels[:, group] = level * equals
        lead = np.maximum(lead, own)
    draws = levels > 0
    takes[draws] = levels[draws] * stream.uniform(int(draws.sum())) < 1
    return np.asarray((takes * np.arange(1, votes.shape[1] + 1)).max(axis=1) - 1)


def sampled_winners(shares: Array, stream: Stream) -> Array:
    """caret's rule, which discards `winners` after its draws and samples one of the leaders."""
    winners(shares, np.zeros(len(shares)), stream)
    leads = shares == shares.max(axis=1, keepdims=True)
    best: Array = leads.argmax(axis=1)
    for row in np.flatnonzero(leads.sum(axis=1) > 1).tolist():
        leaders = np.flatnonzero(leads[row])
        best[row] = leaders[stream.index(len(leaders))]
    return best
