"""The twins that draw. tests/migrate/test_figures.py compares whole figures with R's."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.base.viridis import MAPS, viridis
from rdiscrim.rlang.plotmath import plain_text
from rdiscrim.rlang.r_code import Constant, Name, call
from rdiscrim.testing import assert_matches


@pytest.fixture(autouse=True)
def fresh_pyplot():
    with plt.rc_context():
        yield
    base.close_device()
    plt.close("all")


def test_every_colour_is_r_s(R):
    names = [*R.eval("colors()"), "Light Blue", *map(str, range(1, 10))]
    wanted = R.eval("tolower(rgb(t(col2rgb(names)), maxColorValue = 255))", names=names)
    assert base.colours(names) == list(wanted)


def test_bins_and_boxes_are_r_s(R):
    random = np.random.default_rng(1)
    for size, scale in ((5, 1), (12, 0.03), (31, 7), (150, 1), (400, 1234)):
        x = np.round(random.standard_t(3, size), 1) * scale
        base.hist(x)
        bars, wanted = plt.gca().patches, R.eval("hist(x, plot = FALSE)[1:2]", x=x)
        assert_matches([bar.get_x() for bar in bars], np.asarray(wanted["breaks"])[:-1])
        assert [bar.get_height() for bar in bars] == list(wanted["counts"])
        base.boxplot(x)
        heights = np.concatenate([line.get_ydata() for line in plt.gca().lines])
        wanted = R.eval("with(boxplot.stats(x), sort(unique(c(stats, out))))", x=x)
        assert_matches(np.unique(heights), wanted)


def test_the_density_is_that_of_this_r(R, iris):
    x, is_old = iris["Sepal.Width"].to_numpy(), R.eval('getRversion() < "4.4"')
    x = np.append(x, np.nan)
    wanted = R.eval("density(x, adjust = 2, na.rm = TRUE)[1:3]", x=x)
    ours = base.density(x, 2, na_rm=True, old_coords=is_old)
    for name in ("x", "y", "bw"):
        assert_matches(ours[name], wanted[name])


@pytest.mark.parametrize("option", MAPS)
def test_the_shades_of_viridis_are_r_s(R, option):
    for given in ((1, 0, 1, 1), (11, 0, 1, 1), (2000, 0, 1, 1), (7, 0.2, 0.9, -1)):
        n, *span = map(str, given)
        code = f"viridisLite::viridis({n}, 1, {', '.join(span)}, '{option}')"
        assert viridis(*given, option) == list(np.ravel(R.eval(f"substr({code}, 1, 7)")))


def test_a_file_s_size_of_text_ends_with_it(tmp_path):
    base.open_device(tmp_path / "large.png", pointsize=18)
    assert base.new_plot([1, 2]).xaxis.label.get_size() == 15
    base.close_device()
    assert base.new_plot([1, 2]).xaxis.label.get_size() == 10


def test_arranged_plots_have_their_widths_and_labels(iris):
    p9 = pytest.importorskip("plotnine")
    plot = p9.ggplot(iris, p9.aes("Species")) + p9.geom_bar()
    figure = base.arrange_plots(plot, plot, columns=2, widths=[1, 3], labels=["A"]).draw()
    figure.draw_without_rendering()
    narrow, wide = (ax.get_position().width for ax in figure.axes)
    assert wide > 3 * narrow
    assert [each.get_text() for each in figure.findobj(plt.Text)].count("A") == 1


def test_pages_go_to_the_open_file(tmp_path):
    for name in ("all.pdf", "page%d.png"):
        base.open_device(tmp_path / name, (2, 2))
        base.set_panels(1, 2)
        for _ in range(3):
            base.new_plot([1, 2], title="$1 or $2_")
        base.close_device()
    assert sorted(file.name for file in tmp_path.iterdir()) == ["all.pdf", "page1.png", "page2.png"]
    assert b"/Count 2" in (tmp_path / "all.pdf").read_bytes()
    assert base.new_plot([1, 2]).get_subplotspec().get_geometry()[:2] == (1, 1)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        (lambda: base.points([1, 2], [1, 2, 3]), "x has 2 values"),
        (lambda: base.points([1], col="sky"), "none of R's colours"),
        (lambda: base.points([1], pch=26), "no marker"),
        (lambda: base.stars(np.array([[1, np.inf], [2, 3]])), "no infinite"),
        (lambda: base.biplot(np.eye(2) - 0.5, np.full((2, 2), np.nan)), "missing"),
        (lambda: viridis(3, option="cividis"), "option"),
        (lambda: base.new_plot([np.nan]), "no finite value"),
        (lambda: base.hist([1, 5], [0, 2, 4]), "do not span"),
        (lambda: base.density([1, np.nan, 2]), "missing"),
        (lambda: base.boxplot([1, 2], ["a", "b"], width=[1]), "each of 2 boxes"),
        (lambda: (base.new_plot([1, 2], log="y"), base.spikes([1, 2])), "log axis"),
    ],
)
def test_what_cannot_be_drawn_as_in_r_is_refused(draw, cause):
    with pytest.raises(rd.RDiscrimError, match=cause):
        draw()


@pytest.mark.parametrize(
    ("code", "text"),
    [
        (call("*", call("^", Name("delta"), Constant("double", 13.0)), Name("C")), "δ¹³C"),
        (call("==", call("[", Name("Lambda"), Name("i")), Name("lambda")), "Λᵢ = λ"),
        (call("paste", Constant("character", "判别 "), call("f", Name("x"))), "判别 f(x)"),
    ],
)
def test_mathematical_labels_are_plain_text(code, text):
    assert plain_text(code) == text


@pytest.mark.parametrize("code", [call("italic", Name("n")), call("^", Name("x"), Name("b"))])
def test_what_plain_text_cannot_show_is_refused(code):
    with pytest.raises(rd.RDiscrimError, match="cannot show"):
        plain_text(code)


def test_a_jitter_that_depends_on_how_r_holds_whole_numbers_is_refused():
    rows = pd.DataFrame({"x": [0.0, 5.0, 10.0], "y": [0.5, 0.6, 0.6 + 1e-12]})
    with pytest.raises(rd.RDiscrimError, match="Give the width"):
        base.jitter_position().setup_params(rows)
    amounts = base.jitter_position(width=1).setup_params(rows)["amounts"]
    assert amounts == {"x": 1, "y": 0.4 * (0.6 - 0.5)}


def test_a_text_in_the_margin_does_not_cover_a_label():
    ax = base.new_plot([1, 2], title="Title", xlabel="across", ylabel="up")
    for side, line in ((1, 2), (2, 2), (3, 0)):
        base.margin_text("in the margin", side=side, line=line)
    ax.figure.canvas.draw()
    for text, label in zip(ax.texts, (ax.xaxis.label, ax.yaxis.label, ax.title), strict=True):
        assert not text.get_window_extent().overlaps(label.get_window_extent())


def test_a_hull_is_r_s_or_refused(R):
    points = np.random.default_rng(1).normal(size=(40, 2))
    for size in (1, 2, 3, 4, 40):
        x, y = (", ".join(map(str, each)) for each in points[:size].T)
        assert (
            base.chull(points[:size]).tolist()
            == np.ravel(R.eval(f"chull(c({x}), c({y}))")).tolist()
        )
    with pytest.raises(rd.RDiscrimError, match="lies on its edge"):
        base.chull([0, 1, 2, 1], [0, 0, 0, 1])


def test_what_r_would_draw_otherwise_is_refused():
    with pytest.raises(rd.RDiscrimError, match="space must"):
        base.barplot(np.ones((2, 3)), beside=True, space=0)
    with pytest.raises(rd.RDiscrimError, match="space must"):
        base.barplot([1, 2], space=[1, 2, 3])
    with pytest.raises(rd.RDiscrimError, match="is missing"):
        base.margin_text(["a", "b"], at=[1, np.nan])
    with pytest.raises(rd.RDiscrimError, match="two of the 4 components"):
        base.components_biplot(rd.prcomp(rd.datasets.iris().iloc[:, :4]), choices=[1, 5])


def test_a_second_axis_adds_its_names_to_those_of_the_first():
    base.new_plot([1, 2, 3, 4], xaxt="n")
    base.axis(1, [1, 2], ["a", "b"])
    base.axis(1, [3], ["c"])
    base.axis(1, [4])
    labels = plt.gca().get_xticklabels()
    assert {each.get_position()[0]: each.get_text() for each in labels} == dict(
        enumerate("abc4", 1)
    )
