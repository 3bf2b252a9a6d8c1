import numpy as np
import pandas as pd

import rdiscrim as rd

rd.set_seed(7)
g = np.tile([1, 2, 3], 10)
Z = pd.DataFrame({"a": rd.rnorm(30) + g - 1, "b": rd.rnorm(30), "g": g})
first = Z.iloc[0:24]
fit = rd.lda(first[["a", "b"]], first["g"])
scores = rd.predict(fit).x.to_numpy()
one = first["a"]
