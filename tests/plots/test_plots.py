"""What is drawn is the data."""

import io
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib import font_manager

import rdiscrim as rd
from rdiscrim.plots.style import _CJK_FONTS, _warn_once_of_font
from rdiscrim.testing import assert_matches
from tests.problems import outcome, real


def points(collection):
    return np.asarray(collection.get_offsets())


def test_two_discriminants_are_a_scatter_with_ellipses(R, iris):
    _, given = plt.subplots()
    ax = rd.lda("Species ~ .", iris).plot(ax=given)
    assert ax is given
    scores = R.eval("predict(lda(Species ~ ., iris))$x").to_numpy().reshape(3, 50, 2)
    for own, drawn, outline in zip(scores, ax.collections, ax.lines, strict=True):
        assert_matches(points(drawn), own)
        squares = rd.mahalanobis(outline.get_xydata(), own.mean(axis=0), rd.cov(own))
        assert_matches(squares, np.full(len(squares), R.eval("qchisq(0.95, 2)")))
    assert [
        text.get_text() for text in ax.get_legend().get_texts()
    ] == iris.Species.cat.categories.tolist()


def test_a_fit_takes_colours_markers_and_the_level(R, iris):
    fit, colours = (
        rd.lda("Species ~ .", iris),
        {"virginica": "red", "setosa": "k", "versicolor": "b"},
    )
    ax = fit.plot(colours=colours, markers=["x", "s", "o"], level=0.5)
    assert [line.get_color() for line in ax.lines] == ["k", "b", "red"]
    assert ax.collections[0].get_edgecolor()[0, :3].tolist() == [0, 0, 0]
    assert [len(each.get_paths()[0].vertices) for each in ax.collections[:2]] == [4, 5]
    own = points(ax.collections[0])
    squares = rd.mahalanobis(ax.lines[0].get_xydata(), own.mean(axis=0), rd.cov(own))
    assert_matches(squares, np.full(len(squares), R.eval("qchisq(0.5, 2)")))
    assert not fit.plot(level=None).lines
    assert fit.plot().lines[0].get_color() == "#0072B2"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"colours": ["red"]}, "one for each group"),
        ({"colours": {"setosa": "red"}}, "one for each group"),
        ({"colours": ["red", "blue", "sky"]}, "'sky'"),
        ({"markers": ["o", "s", "?"]}, "markers"),
        ({"level": 95}, "level"),
    ],
)
def test_looks_that_do_not_suit_the_groups_are_refused(iris, given, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        rd.lda("Species ~ .", iris).plot(**given)


def bars_in_r(R, call, **inputs):
    """The left edges and heights of the bars on each of R's panels."""
    code = f"""pdf(NULL); dev.control("enable"); {call}; steps <- recordPlot()[[1]]; dev.off()
        bars <- Filter(function(step) identical(step[[2]][[1]]$name, "C_rect"), steps)
        lapply(bars, function(step) unname(lapply(step[[2]][c(2, 5)], as.vector)))"""
    return R.eval(code, **inputs)


def bars(axes):
    return [
        [
            np.array([bar.get_x() for bar in ax.patches]),
            np.array([bar.get_height() for bar in ax.patches]),
        ]
        for ax in axes
    ]


@pytest.mark.parametrize("model", [rd.lda, rd.qda])
def test_one_discriminant_is_a_histogram_for_each_group(R, model):
    firms = rd.datasets.bankruptcy()[:38]
    theirs = bars_in_r(R, "plot(lda(class ~ ., d))", d=firms)
    assert_matches(bars(model("class ~ .", firms).plot()), theirs)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"nbins": 7},
        {"nbins": 60},
        {"h": 0.7},
        {"h": 0.5, "x0": 0},
        {"breaks": np.arange(0.0, 9)},
    ],
)
@pytest.mark.parametrize("column", [0, 2])
def test_ldahist_has_mass_s_bars(R, iris, column, options):
    values = iris.iloc[:, column]
    theirs = bars_in_r(
        R, "do.call(ldahist, c(list(v, g), options))", v=values, g=iris.Species, options=options
    )
    assert_matches(bars(rd.ldahist(values, iris.Species, **options)), theirs)


def test_scores_are_centred_as_in_mass_and_drawn_to_one_scale(R, iris):
    code = """pdf(NULL); plot(lda(Species ~ ., d, prior = c(.6, .3, .1)), function(x, y, ...) drawn <<- cbind(x, y))
        dev.off(); unname(drawn)"""
    ax = rd.lda("Species ~ .", iris[30:], prior=[0.6, 0.3, 0.1]).plot()
    assert_matches(
        np.concatenate([points(each) for each in ax.collections]), R.eval(code, d=iris[30:])
    )
    assert ax.get_aspect() == 1


def test_more_discriminants_are_pairs(R):
    formula, glass = real(R, "fgl")
    fit = rd.lda(formula, glass)
    axes = fit.plot(dimen=3)
    for ax, pair in zip(axes, (["LD1", "LD2"], ["LD1", "LD3"], ["LD2", "LD3"]), strict=True):
        assert_matches(
            points(ax.collections[2]), fit.predict(prior=[1 / 6] * 6).x[pair][glass.type == "Veh"]
        )
    assert len(fit.plot()) == 10


def test_ldahist_with_breaks(R, iris):
    ax = rd.ldahist(iris["Sepal.Width"], iris.Species, breaks=np.arange(1.95, 5, 0.5), sep=False)
    theirs = R.eval(
        "c(sapply(split(iris[[2]], iris[[5]]), function(v) hist(v, seq(1.95, 5, .5), plot = FALSE)$density))"
    )
    assert_matches([bar.get_height() for bar in ax.patches], theirs)


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_partimat_marks_the_misclassified_and_fills_the_regions(R, iris, method):
    ax = rd.partimat("Species ~ .", iris, method=method)[0]
    wrong = R.eval(f"predict({method}(iris[1:2], iris[[5]]))$class != iris[[5]]")
    assert_matches(points(ax.collections[-1]), iris.iloc[wrong, :2])
    assert ax.get_title() == f"error rate {wrong.mean():.3f}"
    regions = [each for each in ax.collections if getattr(each, "filled", False)]
    centres = iris.iloc[:, :2].groupby(iris.Species, observed=True).mean().to_numpy()
    assert np.array_equal(
        [region.get_paths()[0].contains_points(centres) for region in regions], np.eye(3)
    )


@pytest.mark.parametrize("n", [9, 50])
def test_chisq_plot(R, iris, n):
    x = iris.iloc[:n, :4]
    theirs = R.eval(
        "unname(cbind(qchisq(ppoints(nrow(x)), 4), sort(mahalanobis(x, colMeans(x), cov(x)))))", x=x
    )
    assert_matches(points(rd.chisq_plot(x).collections[0]), theirs)


def test_labels_are_drawn_as_they_are(iris):
    labels = ["_first", "$a^$", "<b>"]
    ax = rd.lda(iris.iloc[:, :4], np.repeat(labels, 50)).plot()
    assert {text.get_text() for text in ax.figure.legends[0].get_texts()} == set(labels)
    ax.figure.savefig(io.BytesIO())


def test_a_missing_font_gives_one_warning(firms, monkeypatch):
    monkeypatch.setattr(font_manager, "get_font_names", list)
    _warn_once_of_font.cache_clear()
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        for _ in range(2):
            rd.partimat("类别 ~ 总负债率 + 收益性指标", firms)[0].figure.savefig(io.BytesIO())
    assert ["knows no Chinese font" in str(each.message) for each in warned] == [True]


def test_chinese_labels_get_a_font_or_a_remedy(firms):
    _warn_once_of_font.cache_clear()
    axes, warned = outcome(rd.partimat, "类别 ~ .", firms)
    if set(_CJK_FONTS).isdisjoint(font_manager.get_font_names()):
        assert "knows no Chinese font" in warned[0]
    else:
        assert warned == []
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # matplotlib warns of a glyph that no font has
            axes[0].figure.savefig(io.BytesIO())


def test_too_few_axes_are_refused(iris):
    with pytest.raises(rd.RDiscrimError, match="needs 6 matplotlib axes"):
        rd.partimat("Species ~ .", iris, ax=plt.subplots(2)[1])


def test_a_tuning_s_plot_has_the_metric_of_each_candidate(iris):
    control = rd.train_control(method="cv", number=3)
    tuned = rd.train("Species ~ .", iris, method="knn", trControl=control)
    (line,) = tuned.plot().lines
    assert line.get_xydata().tolist() == tuned.results[["k", "Accuracy"]].to_numpy().tolist()
    with pytest.raises(rd.RDiscrimError, match="only one tuning"):
        rd.train("Species ~ .", iris, method="lda", trControl=control).plot()
