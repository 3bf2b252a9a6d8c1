import pandas as pd

import rdiscrim as rd

cars = pd.DataFrame(
    {
        "weight": [2.6, 2.9, 2.3, 3.2, 3.4, 3.5, 3.6, 3.1, 4.1, 3.7, 3.8, 5.2],
        "power": [110, 95, 93, 105, 175, 105, 145, 162, 180, 230, 150, 205],
    }
)
levels = ["small", "medium", "large"]
size = pd.Categorical([level for level in levels for _ in range(4)], levels)
fit = rd.lda(cars, size, prior=[0.5, 0.3, 0.2])
class_ = rd.predict(fit).class_
fit = rd.qda(cars, size)
class_ = rd.predict(fit).class_
cv = rd.lda(cars, size, CV=True)
scores = {"fitted": (class_ == size).mean(), "left_out": (cv.class_ == size).mean()}
