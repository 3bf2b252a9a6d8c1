"""Remake the pictures in docs/images: python docs/make_images.py [FOLDER]"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import rdiscrim as rd

folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "images"
rd.set_collation("en_US")
iris, firms = rd.datasets.iris(), rd.datasets.bankruptcy(lang="zh")
firms["类别"] = firms["类别"].map({1: "破产", 2: "正常"})

for name, formula, data in (("iris", "Species ~ .", iris), ("bankruptcy", "类别 ~ .", firms)):
    known = data.dropna()
    pictures = {
        "fit": rd.lda(formula, data).plot(),
        "density": rd.lda(formula, data).plot(type="density"),
        "biplot": rd.lda(formula, data).biplot(),
        "ldahist": rd.ldahist(data.iloc[:, 2], data.iloc[:, 4], 16, type="both", sep=False),
        "partimat": rd.partimat(formula, data),
        "chisq": rd.chisq_plot(formula, data),
        "pca": rd.prcomp(known.iloc[:, :4], scale_=True).biplot(known.iloc[:, 4]),
        "roc": rd.roc(formula.replace(".", data.columns[0]), known[-100:]).plot(),  # two groups
    }
    for kind, axes in pictures.items():
        figure = np.ravel(axes)[0].figure
        figure.savefig(folder / f"{name}-{kind}.png", dpi=100, metadata={"Software": None})
        plt.close(figure)
