import numpy as np
from limits import LIMIT

import rdiscrim as rd

limit = LIMIT
x = np.array([2, 4, 3, 7, 5, 9, 1, 8, 2, 6, 6, 3]).reshape((6, 2), order="F")
center = x.mean(axis=0)
S = np.cov(x.T, ddof=1)
d2 = rd.mahalanobis(x, center, S)
max_ = d2.max()
farthest = d2.argmax()
outlier = x[farthest]
beyond = (d2 > limit).sum()
