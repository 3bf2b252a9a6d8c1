"""The biplot and the density plots."""

import io
import itertools

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.integrate import trapezoid
from scipy.stats import gaussian_kde

import rdiscrim as rd
from rdiscrim.plots.biplot import draw_biplot
from rdiscrim.plots.kernel_density import density_curve
from rdiscrim.testing import assert_matches


def labels(ax):
    return [text for text in ax.texts if text.get_text()]


@pytest.mark.parametrize("model", [rd.lda, rd.qda])
def test_arrows_are_the_structure_correlations_on_the_outer_scale(iris, model):
    ax, linear = model("Species ~ .", iris).biplot(), rd.lda("Species ~ .", iris)
    ax.figure.draw_without_rendering()
    drawn = np.concatenate([each.get_offsets() for each in ax.collections])
    assert_matches(np.asarray(drawn), linear.predict().x.to_numpy())
    stretch = ax.get_xlim()[1] / ax.child_axes[0].get_xlim()[1]
    tips = {text.get_text(): np.array(text.xy) / stretch for text in labels(ax)}
    structure = linear.summary().structure
    assert_matches(np.array([tips[name] for name in structure.index]), structure.to_numpy())
    assert ax.get_title() == "Arrows: structure correlations"


@pytest.mark.parametrize("stem", ["v", "a rather long name of a variable, number "])
def test_the_longest_arrows_are_kept_and_their_labels_do_not_collide(stem):
    random = np.random.default_rng(0)
    loadings = np.linspace(0.5, 0.8, 40)[:, None] * [1, 0.4]
    names = [f"{stem}{j}" for j in range(40)]
    ax = draw_biplot(random.normal(size=(80, 2)), loadings, names, ["PC1", "PC2"])
    ax.figure.savefig(io.BytesIO(), dpi=ax.figure.dpi)
    assert [text.get_text().replace("\n", " ") for text in labels(ax)] == names[:-11:-1]
    assert "the 10 longest of 40" in ax.get_title()
    boxes = [text.get_window_extent() for text in labels(ax)]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(ax.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_one_discriminant_is_densities_above_bars():
    fit = rd.lda("class ~ .", rd.datasets.bankruptcy())
    densities, bars = fit.biplot(most=3)
    expected = fit.summary().structure.LD1.sort_values(key=abs, ascending=False)[:3]
    assert len(densities.lines) == 2
    assert [text.get_text() for text in bars.get_yticklabels()] == expected.index.tolist()
    assert_matches([bar.get_width() for bar in bars.patches], expected.to_numpy())


@pytest.mark.parametrize("rows", [100, 150])
def test_names_are_not_mathematics(iris, rows):
    names = ["$a^$", "_a", "<b>", "$x$"]
    x = iris.iloc[:rows, :4].set_axis(names, axis=1)
    ax = np.ravel(rd.lda(x, np.arange(rows) // 50).biplot())[-1]
    ax.figure.savefig(io.BytesIO())
    texts = labels(ax) if rows == 150 else ax.get_yticklabels()
    assert {text.get_text() for text in texts if not text.get_parse_math()} == set(names)


@pytest.mark.parametrize("kind", ["density", "both"])
def test_a_whole_density_for_each_group_and_discriminant(iris, kind):
    fit = rd.lda("Species ~ .", iris)
    for ax, (_, scores) in zip(fit.plot(type=kind), fit.predict().x.items(), strict=True):
        assert bool(ax.patches) == (kind == "both")
        for line, own in zip(ax.lines, scores.to_numpy().reshape(3, 50), strict=True):
            grid, density = line.get_data()
            assert_matches(density, gaussian_kde(own)(grid))
            assert round(trapezoid(density, grid), 3) == 1


def test_one_discriminant_is_laid_out_as_ldahist(iris):
    fit = rd.lda("Species ~ .", iris)
    assert len(fit.plot(1, type="density").lines) == 3
    assert [len(ax.lines) for ax in fit.plot(1, type="both")] == [1, 1, 1]


def test_the_density_of_many_values_is_binned_finely():
    values = np.random.default_rng(0).normal(size=20_000)
    grid, density = density_curve(values)
    assert not (density - gaussian_kde(values)(grid)).round(3).any()


def test_given_axes_and_bad_arguments(iris):
    fit, given = rd.lda("Species ~ .", iris), plt.subplots()[1]
    assert fit.biplot(ax=given) is given
    with pytest.raises(rd.RDiscrimError, match="invalid 'most'"):
        fit.biplot(most=0)
    with pytest.raises(rd.RDiscrimError, match="'type' should be one of"):
        fit.plot(type="violin")
    with pytest.raises(rd.RDiscrimError, match="needs 2 matplotlib axes"):
        fit.plot(ax=given, type="density")


def test_principal_components_are_drawn_on_their_scores(iris):
    found = rd.prcomp(iris.iloc[:, :4], scale_=True)
    ax = found.biplot(iris.Species)
    points = np.concatenate([each.get_offsets() for each in ax.collections])
    assert_matches(np.asarray(points), found.x.to_numpy()[:, :2])
    assert ax.get_xlabel() == "PC1 (73.0% of variance)"
    assert {text.get_text() for text in rd.prcomp(np.eye(3)).biplot().texts} == {
        "",
        "V1",
        "V2",
        "V3",
    }


@pytest.mark.parametrize("scale", [0, 0.5, 1])
def test_the_components_points_are_those_that_r_draws(R, scale):
    x = np.random.default_rng(3).normal(size=(30, 12))
    drawn = R.eval(
        """pdf(NULL); dev.control("enable"); biplot(prcomp(x), scale = scale)
        steps <- recordPlot()[[1]]; dev.off()
        rows <- Find(function(step) step[[2]][[1]]$name == "C_text", steps)[[2]][[2]]
        cbind(rows$x, rows$y)""",
        x=x, scale=scale,
    )  # fmt: skip
    ax = rd.prcomp(x).biplot(scale=scale, most=None)
    assert_matches(np.asarray(ax.collections[0].get_offsets()), np.asarray(drawn))
    assert len(labels(ax)) == 12


def test_the_components_points_can_have_their_rows_names(iris):
    ax = rd.prcomp(iris.iloc[:4, :2]).biplot(["a", None, "b", "b"], row_names=True)
    assert [text.get_text() for text in labels(ax)][2:] == ["1", "3", "4"]
