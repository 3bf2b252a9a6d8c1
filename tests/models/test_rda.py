"""klaR's rda."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import real


@pytest.mark.r_mode("replay")
@pytest.mark.parametrize(
    ("gamma", "lambda_", "equal"),
    [(0.1, 0.3, False), (0.01, 0, True), (0, 0.5, False), (1, 1, True)],
)
@pytest.mark.parametrize("name", ["iris", "bankruptcy", "MASS::Pima.tr", "MASS::fgl"])
def test_as_in_klar(r, name, gamma, lambda_, equal):
    formula, d = real(r, name)
    d = d.dropna()
    groups = d[formula.split()[0]].nunique()
    prior = np.full(groups, 1 / groups) if equal else None
    ours = rd.rda(formula, d, prior, gamma, lambda_)
    theirs = r.eval(
        f"""f <- klaR::rda({formula}, d, prior = prior, gamma = g, lambda = l)
        list(unclass(f)[c("regularization", "prior", "means", "covariances", "covpooled")], f$error.rate,
             predict(f, d[seq(1, nrow(d), 5), ]), sub("(?s).*?Regul", "Regul", paste(capture.output(f), collapse = "\\n"), perl = TRUE))""",
        d=d, prior=prior, g=gamma, l=lambda_,
    )  # fmt: skip
    printed = str(ours)[str(ours).index("Regul") :]
    assert_matches(
        [ours, ours.error_rate, rd.predict(ours, d[::5].reset_index(drop=True)), printed], theirs
    )


def test_its_corners_are_lda_and_qda(iris):
    for lambda_, model in ((1, rd.lda), (0, rd.qda)):
        ours = rd.rda("Species ~ .", iris, gamma=0, lambda_=lambda_)
        assert_matches(ours.predict().posterior, model("Species ~ .", iris).predict().posterior)
    assert ours.call == "rda(formula = Species ~ ., data = iris, gamma = 0, lambda = 0)"


@pytest.mark.parametrize("lambda_", [0, 0.4, 1])
def test_more_columns_than_rows(lambda_, tmp_path):
    rng, y = np.random.default_rng(1), np.repeat([0, 1, 2], [5, 8, 11])
    x, new = rng.normal(size=(24, 70)) + 100, rng.normal(size=(9, 70)) + 100
    own = [np.cov(x[y == k].T) for k in range(3)]
    pooled = (4 * own[0] + 7 * own[1] + 10 * own[2]) / 21
    logs = []
    for k in range(3):
        blend = (1 - lambda_) * own[k] + lambda_ * pooled
        shrunk = 0.3 * blend + 0.7 * np.trace(blend) / 70 * np.eye(70)
        logs.append(
            np.log(np.mean(y == k))
            + stats.multivariate_normal(x[y == k].mean(axis=0), shrunk).logpdf(new)
        )
    fit = rd.rda(x, y, gamma=0.7, lambda_=lambda_)
    assert_matches(
        [fit.predict(new).posterior.to_numpy(), fit.covpooled.to_numpy()],
        [softmax(logs, axis=0).T, pooled],
    )
    refits = [
        rd.update(fit, subset=np.arange(24) != row, prior=fit.prior).predict(x[row]).posterior
        for row in range(24)
    ]
    assert_matches(rd.update(fit, CV=True).posterior.to_numpy(), np.concatenate(refits))
    fit.save(tmp_path / "wide.json")
    assert rd.load(tmp_path / "wide.json").predict(new).posterior.equals(fit.predict(new).posterior)


def test_twenty_thousand_columns_need_no_square_matrix():
    rng, y = np.random.default_rng(2), np.arange(80) % 2
    x = rng.normal(size=(80, 20_000)) + y[:, None] * (np.arange(20_000) < 400)
    fit = rd.rda(x[:60], y[:60], gamma=0.5, lambda_=1)
    assert rd.accuracy(y[60:], fit.predict(x[60:]).class_) == 1
    assert "covariances" not in dir(fit)


def test_the_refusal_without_gamma_and_lambda_shows_how_to_tune(iris):
    with pytest.raises(rd.RDiscrimError, match="needs both gamma and lambda_") as refusal:
        rd.rda("Species ~ .", iris, gamma=0.1)
    names = {"rd": rd, "formula": "Species ~ .", "data": iris}
    exec(str(refusal.value).splitlines()[1].strip(), names)
    assert list(names["tuned"].bestTune) == ["gamma", "lambda"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [(slice(None), {"gamma": 1.5}, "invalid 'gamma'"), (slice(101), {}, "'virginica' has one row"), (slice(103), {"gamma": 0, "lambda_": 0}, "too few rows for 4 columns"),
     (slice(50), {}, "at least two groups")],
)  # fmt: skip
def test_bad_input(iris, rows, options, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.rda(
            "Species ~ .",
            iris[rows].astype({"Species": str}),
            **{"gamma": 0.1, "lambda_": 0.5, **options},
        )
