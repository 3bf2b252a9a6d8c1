"""The worked examples, computed afresh. r_reference/worked_examples.R is their R twin."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from rdiscrim import datasets
from rdiscrim.models.generics import predict
from rdiscrim.models.lda.lda import lda
from rdiscrim.models.qda.qda import qda
from rdiscrim.models.textbook import discriminiant
from rdiscrim.random.draws import runif, sample, set_seed
from rdiscrim.rformat import number
from rdiscrim.stats.covariance import cov
from rdiscrim.stats.mahalanobis import mahalanobis, mahalanobis_distance
from rdiscrim.stats.tables import accuracy, table, table_text


def _spaced(values: object) -> str:
    return " ".join(map(str, np.asarray(values).tolist()))


def _bankruptcy() -> Iterator[str]:
    firms = datasets.bankruptcy(lang="zh")
    known, unknown = firms.iloc[:38], firms.iloc[38:, :4]
    x1, x2, truth = known.iloc[:17, :4], known.iloc[17:, :4], known["类别"].to_numpy(dtype=int)
    yield "== Bankruptcy: X1 is 17 bankrupt firms and X2 is 21 sound ones; rows count from 1 =="
    rules = {
        "distance(X1, X2)": discriminiant.distance(x1, x2),
        "distance(X1, X2, var_equal=True)": discriminiant.distance(x1, x2, var_equal=True),
        "bayes(X1, X2, rate=21/17)": discriminiant.bayes(x1, x2, 21 / 17),
        "bayes(X1, X2, rate=21/17, var_equal=True)": discriminiant.bayes(
            x1, x2, 21 / 17, var_equal=True
        ),
        "fisher(X1, X2)": discriminiant.fisher(x1, x2),
    }
    for call, blong in rules.items():
        wrong = _spaced(np.flatnonzero(blong != truth) + 1)
        share = number(accuracy(truth, blong))
        yield f"discriminiant.{call}\n{blong}\nmisclassifies {wrong}; accuracy {share}"
    yield (
        "The eight unclassified firms:\n"
        f"  distance  {_spaced(discriminiant.distance(x1, x2, unknown))}\n"
        f"  bayes     {_spaced(discriminiant.bayes(x1, x2, 21 / 17, unknown, var_equal=True))}\n"
        f"  fisher    {_spaced(discriminiant.fisher(x1, x2, unknown))}"
    )
    fit = lda("类别 ~ .", known)
    predicted = predict(fit).class_
    yield str(fit)
    counts = table_text(table(true=truth, predicted=predicted))
    yield f"{counts}\naccuracy {number(accuracy(truth, predicted))}"


def _smarket() -> Iterator[str]:
    smarket = datasets.smarket()
    test = smarket[smarket.Year == 2005]
    yield "== Smarket: train before 2005, test on 2005 =="
    fit = lda("Direction ~ Lag1 + Lag2", data=smarket, subset="Year < 2005")
    yield str(fit)
    quadratic = qda("Direction ~ Lag1 + Lag2", data=smarket, subset="Year < 2005")
    for name, model in (("lda", fit), ("qda", quadratic)):
        predicted = predict(model, test).class_
        counts = table_text(table(predicted=predicted, true=test.Direction))
        share = number(accuracy(test.Direction, predicted))
        yield f"{name} on the {len(test)} rows of 2005:\n{counts}\naccuracy {share}"
    everything = predict(fit, smarket).class_
    yield (
        f"lda on all {len(smarket)} rows starts {_spaced(everything[:5])}; "
        f"accuracy {number(accuracy(smarket.Direction, everything))}\n"
        "A well-known tutorial gives that as the 2005 accuracy. It types subset(Smarket, "
        "Year=2005)\nwith one =, which keeps every row."
    )


def _mahalanobis() -> Iterator[str]:
    spread = cov([[0, 2], [0, -2], [-4, 0], [4, 0]])
    yield "== Mahalanobis distance under the covariance of (0,2), (0,-2), (-4,0), (4,0) =="
    yield "\n".join(
        f"{point} lies {mahalanobis_distance(point, (0, 0), spread)!r} from the origin; "
        f"mahalanobis gives the square, {number(mahalanobis(point, (0, 0), spread)[0])}"
        for point in ((4, 0), (0, 2))
    )


def _seeded_split() -> Iterator[str]:
    iris = datasets.iris()
    yield "== iris: a split on R's random stream, after set_seed(1) =="
    set_seed(1)
    train = sample(range(150), 75)
    test = iris.drop(index=train)
    predicted = predict(lda("Species ~ .", iris, subset=train), test).class_
    following = runif(1)[0]
    set_seed(None)
    yield (
        f"sample(1:150, 75) starts {_spaced(train[:6] + 1)}\n"
        f"lda on those rows scores {number(accuracy(test.Species, predicted))} on the others\n"
        f"the next runif(1) is {number(following, 15)}"
    )


def worked_examples() -> str:
    return "\n\n".join([*_bankruptcy(), *_smarket(), *_mahalanobis(), *_seeded_split()])
