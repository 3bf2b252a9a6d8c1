"""Every tolerance that the tests use. Never loosen one to make a test pass."""

import numpy as np

# Against R, and between two routes of our own: relative, but absolute for posteriors.
PARITY = 1e-9
# R's glm stops once the deviance changes by less than this share.
GLM_CONVERGENCE = 1e-8
# caret's search for a Yeo-Johnson power stops within 1e-4, and rounding moves its last step.
YEO_JOHNSON_SEARCH = 1e-6
# Against a figure that R printed with seven significant digits, or with five.
PRINTED = 5e-7
PRINTED_SHORT = 5e-5
# R's own reader may miss the nearest double by one unit in the last place.
LAST_BIT = 2.0**-52
# Rounding moves a column by eps × the condition number. A coefficient is judged against its own
# size down to a thousandth of its column's largest, so it can move a thousand times as much.
ROUNDING = 1000 * np.finfo(float).eps


def conditioned(condition):
    """The tolerance for a problem with this condition number."""
    return max(PARITY, ROUNDING * condition)
