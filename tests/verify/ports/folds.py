import numpy as np

import rdiscrim as rd

iris = rd.datasets.iris()


def error(fit, rows):
    return 1 - rd.accuracy(rows["Species"], fit.predict(rows).class_)


if __name__ == "__main__":
    fold = rd.sample([1, 2, 3] * 50)
    errors = []
    for k in range(3):
        fit = rd.qda("Species ~ Sepal.Length + Sepal.Width", iris[fold != k + 1])
        errors.append(error(fit, iris[fold == k + 1]))
    spread = np.std(errors, ddof=1)
