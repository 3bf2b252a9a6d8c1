"""The results that users know by heart. Rows count from 1, as R prints them."""

import numpy as np
import pytest

import rdiscrim as rd
from rdiscrim import discriminiant
from rdiscrim.cli.demo import worked_examples
from tests.tolerances import PRINTED

MISCLASSIFIED = [
    (discriminiant.distance, {}, "11 12 16"),
    (discriminiant.distance, {"var_equal": True}, "11 12 19 25 27 30 32"),
    (discriminiant.bayes, {"rate": 21 / 17}, "12 19 25 27 28 35"),
    (discriminiant.bayes, {"rate": 21 / 17, "var_equal": True}, "11 12 25 30 32"),
    (discriminiant.fisher, {}, "11 12 19 25 27 30 32"),
]


def printed(values):
    return pytest.approx(values, rel=PRINTED)


@pytest.mark.parametrize(("rule", "options", "rows"), MISCLASSIFIED)
def test_textbook_rules(firms, rule, options, rows):
    x1, x2 = firms.iloc[:17, :4], firms.iloc[17:38, :4]
    wrong = np.flatnonzero(rule(x1, x2, **options) != firms["类别"][:38]) + 1
    assert " ".join(map(str, wrong)) == rows
    if options != {"rate": 21 / 17}:
        assert rule(x1, x2, TstX=firms.iloc[38:, :4], **options).tolist() == [
            1,
            1,
            1,
            1,
            2,
            2,
            2,
            2,
        ]


@pytest.mark.parametrize("prior", [None, [17 / 38, 21 / 38]])
def test_bankruptcy_lda(firms, prior):
    fit = rd.lda("类别 ~ .", data=firms[:38], prior=prior)
    predicted = rd.predict(fit).class_
    assert rd.table(firms["类别"][:38], predicted).to_numpy().tolist() == [[15, 2], [3, 18]]
    assert rd.accuracy(firms["类别"][:38], predicted) == printed(0.8684211)
    assert rd.coef(fit)["LD1"].tolist() == printed([2.9467933, -1.2905768, 0.7666717, -0.5895412])


def test_smarket(smarket):
    fit = rd.lda("Direction ~ Lag1 + Lag2", data=smarket, subset="Year<2005")
    assert fit.prior.to_dict() == printed({"Down": 0.491984, "Up": 0.508016})
    assert fit.means.to_numpy().ravel() == printed(
        [0.04279022, 0.03389409, -0.03954635, -0.03132544]
    )
    assert fit.scaling["LD1"].tolist() == printed([-0.6420190, -0.5135293])
    everything = rd.predict(fit, smarket).class_
    assert everything[:5].tolist() == ["Up", "Down", "Down", "Up", "Up"]
    assert rd.accuracy(smarket.Direction, everything) == 0.5248
    test = smarket[smarket.Year == 2005]
    predicted = rd.predict(fit, test).class_
    assert rd.table(predicted, test.Direction).to_numpy().tolist() == [[35, 35], [76, 106]]
    assert rd.accuracy(test.Direction, predicted) == printed(0.5595238)
    predicted = (
        rd.qda("Direction ~ Lag1 + Lag2", smarket, subset="Year < 2005").predict(test).class_
    )
    assert rd.table(predicted, test.Direction).to_numpy().tolist() == [[30, 20], [81, 121]]


@pytest.mark.parametrize("point", [(4, 0), (0, 2)])
def test_mahalanobis(point):
    spread = rd.cov([(0, 2), (0, -2), (-4, 0), (4, 0)])
    assert rd.mahalanobis_distance(point, (0, 0), spread) == 1.224744871391589
    assert rd.mahalanobis(point, (0, 0), spread).tolist() == [1.5]


def test_demo_prints_every_figure():
    text = " ".join(worked_examples().split())
    figures = [f"misclassifies {rows};" for _, _, rows in MISCLASSIFIED] + [
        "distance 1 1 1 1 2 2 2 2 bayes 1 1 1 1 2 2 2 2 fisher 1 1 1 1 2 2 2 2",
        "1 15 2 2 3 18 accuracy 0.8684211", "2.9467933", "-1.2905768", "0.7666717", "-0.5895412",
        "0.491984 0.508016", "Down 0.04279022 0.03389409 Up -0.03954635 -0.03132544",
        "Lag1 -0.6420190 Lag2 -0.5135293", "Up Down Down Up Up; accuracy 0.5248",
        "Down 35 35 Up 76 106 accuracy 0.5595238", "Down 30 20 Up 81 121", "Year=2005",
        "1.224744871391589", "the square, 1.5", "68 129 43 14 51 85", "0.9866667", "0.754820944508538",
    ]  # fmt: skip
    assert [figure for figure in figures if figure not in text] == []
