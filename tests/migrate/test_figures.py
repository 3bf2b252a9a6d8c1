"""A figure is ported only if it plots what R's does, and its statements stay together."""

import re
from pathlib import Path

import pandas as pd
import plotnine as p9
import pytest

from rdiscrim import base
from rdiscrim.base import devices
from rdiscrim.migration.migrate.figures import canvas
from rdiscrim.migration.migrate.trial import Trial, source_of
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate import rules
from rdiscrim.migration.translate.core.script import Plan, Shared
from rdiscrim.migration.translate.translator import Translator
from tests.migrate import recorded, translations
from tests.migrate.migrations import READING, lines_in_r, migrated, python, rscript

# Each fault is planted in the first statement of the form whose Python has that text.
PLANTED = {
    "graphics": {
        "a wrong point": (
            "scatter(d['Sepal.Length'],",
            "scatter(d['Sepal.Length'] + 1e-6 * (d.index == 7),",
        ),
        "points paired wrongly": ("scatter(d['Sepal.Length'],", "scatter(d['Sepal.Length'][::-1],"),
        "a wrong label": ("xlabel='Sepal'", "xlabel='Petal'"),
        "a wrong grouping": ("col=d['Species'], pch=as", "col=d['Species'][::-1], pch=as"),
        "a wrong symbol": ("pch=21", "pch=22"),
        "a missing layer": ("plt.axvline(4", "dict(x=4"),
        "a line too many": ("plt.title(", "plt.axhline(1); plt.title("),
        "a wrong slope": ("slope=1.85", "slope=1.86"),
        "wrong limits": ("ylim=[0, 8]", "ylim=[0, 9]"),
        "a wrong key": ("col=range(1, 4)", "col=[2, 1, 3]"),
        "a wrong text": ("labels=names(fit.means)", "labels=['a', 'b', 'c']"),
        "other bins": ("breaks=20", "breaks=5"),
        "another density": ("adjust=0.5", "adjust=0.51"),
        "other names": ("['sepal', 'petal']", "['petal', 'sepal']"),
        "stacked bars": ("beside=True", "beside=False"),
        "a wrong panel": ("boxplot(", "set_panels(2, 2); boxplot("),
        "a linear axis": ("log='y'", "log=''"),
        "other names on an axis": ("'short', 'middle'", "'middle', 'short'"),
        "an arrow elsewhere": ("[7, 7.5], 5", "[7, 7.4], 5"),
        "another line through the quartiles": ("qqline(d[", "qqline(2 * d["),
        "another mathematical label": ("δ¹³C", "δ¹⁵N"),
        "another rug": ("rug(d['Sepal.Length']", "rug(d['Sepal.Length'] + 0.01"),
        "another polygon": ("[0, 0.3, 0.1]", "[0, 0.1, 0.3]"),
        "another margin": ("adj=0, line=1", "adj=0, side=1"),
        "other powers": ("boxcox(model)", "boxcox(model, interp=False)"),
        "outliers": ("outline=False", "outline=True"),
        "boxes of one width": ("varwidth=True", "varwidth=False"),
        "other spikes": ("spikes(widths.x, widths.y", "spikes(widths.x, widths.y / 2"),
        "other dashes": ("(0, (7, 3))", "'--'"),
        "a line beside 0": ("centred).coefficients", "centred).coefficients + [1e-7, 0]"),
        "a biplot without arrows": ("title='Both'", "title='Both', var_axes=False"),
        "shorter rays": ("len=0.8", "len=0.79"),
        "other sectors": ("draw_segments=True", "draw_segments=True, col_segments=[2, 1]"),
        "other gaps": ("space=[0.2, 2]", "space=[0.2, 1]"),
        "level names": ("space=0,", "space=0, las=0,"),
        "a text elsewhere in the margin": ("at=3", "at=3.1"),
        "other bare ticks": ("[0, 50, 100, 150]", "[0, 50, 100]"),
        "discriminants in other colours": (
            "plot_discriminants(fit, 2, col=",
            "plot_discriminants(fit, 2, col=1 + ",
        ),
        "a text that is not bold": ("font=2, pos=3", "pos=3"),
        "a legend in other colours": ("text_col=range(1, 4)", "text_col=1"),
        "another subtitle": ("sub='all rows'", "sub='some rows'"),
        "a curve beyond the bars": (
            "np.linspace(*plotted_xlim()",
            "np.linspace(*plot_limits()[:2]",
        ),
        "another contour": ("levels=0.5", "levels=0.4"),
    },
    "research": {
        "another ROC curve": ("plot_roc(debt, add=True, print", "plot_roc(income, add=True, print"),
        "an axis that falls": ("legacy_axes=True", "legacy_axes=False"),
        "no threshold": ("print_thres=True", "print_thres=False"),
        "points in others' colours": ("colours(d['grade'])", "colours(d['grade'].sort_values())"),
        "other bins of the groups": ("nbins=10", "nbins=40"),
        "pairs of fewer discriminants": ("plot_discriminants(six", "plot_discriminants(six, 2"),
        "a biplot on another scale": ("scale=0", "scale=1"),
        "leaves that hang otherwise": ("hang=-1", "hang=0.2"),
        "labels on a tree without": ("labels=False", "labels=True"),
    },
    "rocr_and_car": {
        "another added curve": ("'prec', 'rec'", "'rec', 'prec'"),
        "a curve of one colour": ("colorize=True", "colorize=False"),
        "a curve in another colour": ("'color': 'red'", "'color': 'blue'"),
    },
    "ggplot": {
        "a wrong point": ("with_factors(d.assign(", "with_factors(d.replace(7.9, 7.89).assign("),
        "a wrong label": ("title='Lengths'", "title='Widths'"),
        "a wrong legend": ("shape='Wide'", "shape='Long'"),
        "a wrong grouping": ("color='Species'", "color='Species[::-1].values'"),
        "a wrong colour": ("'gold'", "'orange'"),
        "a missing layer": (" + p9.geom_hline(yintercept=[2.5, 5])", ""),
        "another ellipse": ("level=0.9", "level=0.95"),
        "other looks": ("alpha=0.7", "alpha=0.2"),
        "another size": ("width=5.9055", "width=6.5"),
        "a hidden title": ("axis_title_y=", "axis_title_x="),
        "plotnine's density": ("stat=density_stat(", "na_rm=not density_stat("),
        "other bins": ("bins=12", "bins=13"),
        "other violins": ("scale='count'", "scale='width'"),
        "other facets": ("ncol=2", "ncol=3"),
        "no flip": (" + p9.coord_flip()", ""),
        "another gradient": ("color='Petal.Width'", "color='Petal.Length'"),
        "another jitter": ("jitter_position(width=0.2)", "jitter_position(width=0.21)"),
        "plotnine's jitter": ("jitter_position(width=0.1", "p9.position_jitter(width=0.1"),
        "another annotation": ("label=['short', 'long']", "label=['long', 'short']"),
        "other labels of breaks": ("[5, 7], labels=['short'", "[5, 7], labels=['least'"),
        "another font": ("fontstyle='italic'", "fontweight='bold'"),
        "another range of sizes": ("range=(1, 4)", "range=(1, 5)"),
        "other shades": ("begin=0.2", "begin=0.25"),
        "other dashes": ("(0, (7, 3))", "'--'"),
        "wider error bars": ("ymax='high'), width=0.2", "ymax='high'), width=0.3"),
        "nothing shown": (").show()", ")"),
    },
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Scale for")
@pytest.mark.parametrize("form", PLANTED)
def test_each_planted_fault_is_found(form, tmp_path):
    run, waiting, passed = (
        recorded.replayed(form, recorded.with_data(tmp_path)),
        dict(PLANTED[form]),
        [],
    )
    trial = Trial(run, Settings(), "nothing, so that no figure is rendered")
    translator = Translator(run, tmp_path, None, trial.peek, Shared())
    trial.begin(translator.script)
    translation = translator.start
    with trial.copy:
        for statement in run.statements:
            previous, translation = (
                translation,
                translator.translate(statement, Plan(), translation),
            )
            if "dim" in statement.assigned.get("middles", ()):
                plan = Plan(other_shapes=frozenset(translation.guesses))
                translation = translator.translate(statement, plan, previous)
            source = source_of(translation, translator.script)
            for name in [name for name, (right, _) in waiting.items() if right in source]:
                with trial.undoing(translation):
                    fault = trial.attempt(
                        translation, source.replace(*waiting.pop(name), 1), statement
                    )
                if (
                    not fault
                    or "drew something else" not in fault.summary
                    or "raised" in fault.detail
                ):
                    passed.append((name, fault))
            assert trial.attempt(translation, source, statement) is None, source
    assert (passed, waiting) == ([], {})


def test_every_twin_that_a_rule_draws_with_is_watched():
    """What any other draws would pass without being compared."""
    sources = (path.read_text("utf-8") for path in Path(rules.__file__).parent.glob("*.py"))
    twins = {name for text in sources for name in re.findall(r'drawn\(\s*"(\w+)"', text)}
    assert {"matplot", "rect"} <= twins <= canvas.DRAWING


def test_python_that_draws_nothing_is_found(tmp_path):
    run = recorded.replayed("graphics", tmp_path)
    statement, trial = next(each for each in run.statements if each.drawn), Trial(run, Settings())
    translator = Translator(run, tmp_path, None, trial.peek, Shared())
    trial.begin(translator.script)
    with trial.copy:
        assert trial.attempt(translator.start, "", statement).detail == "it draws nothing"


@pytest.mark.needs_r
@pytest.mark.parametrize("altered", [0, pytest.param(3, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("form", ["graphics", "ggplot"])
def test_the_forms_hold_in_this_r(form, altered, tmp_path):
    script = recorded.with_data(tmp_path) / f"{form}.R"
    script.write_bytes((recorded.HERE / "forms" / script.name).read_bytes())
    migration = translations.translated(run_script(script, Settings()), altered)
    assert translations.not_ported(migration) == []


@pytest.mark.needs_r
def test_r_may_close_its_file_after_python_drew_on_the_screen(folder):
    code = 'hist(d$age)\npng("ages.png")\nstripchart(d$age)\ndev.off()'
    migration = migrated(folder, READING + code)
    assert (migration.problem, lines_in_r(migration)) == (None, [4, 5, 6])


@pytest.mark.needs_r
def test_a_figure_s_statements_stay_in_r_together(folder):
    code = """plot(d$age, d$debt)
        nrow(d)
        lines(d$age, d$debt, lend = 1)
        par(mfrow = c(1, 2))
        hist(d$age)
        plot(d$age, main = expression(frac(1, 2)))
        hist(d$debt)
        par(mfrow = c(1, 1))
        png("both.png")
        plot(d$age)
        sunflowerplot(d$age, add = TRUE)
        dev.off()
        png("ages.png"); suppressWarnings(hist(d$age)); invisible(dev.off())
        library(ggplot2)
        p <- ggplot(d, aes(age, debt)) + geom_point()
        p + geom_count()
        ggplot(d, aes(age, debt)) + geom_violin()
        ggsave("last.png", dpi = 30)
        ggsave("own.png", ggplot(d, aes(age, debt)) + geom_point(), dpi = 30)
        par(col.axis = "red")
        plot(d$age)"""
    migration = migrated(folder, READING + code)
    assert migration.problem is None
    assert lines_in_r(migration) == [3, 5, 7, 8, 11, 12, 13, 14, 17, 18, 19, 20, 22, 23]
    reasons = {each.statement.line: each.reason for each in migration.outcomes}
    assert (reasons[3], reasons[5]) == (
        "another part of its figure stays in R",
        "lines() is not translated with the argument lend",
    )
    assert python("out/analysis.py", folder=folder, with_r=True).returncode == 0
    for name in ("both", "ages", "last", "own"):
        assert (b"Matplotlib" in (folder / f"{name}.png").read_bytes()) == (name in ("ages", "own"))


@pytest.mark.needs_r
def test_a_ggplot_is_no_part_of_the_panels_before_it(folder):
    code = """library(ggplot2)
        par(mfrow = c(1, 2))
        hist(d$age)
        ggplot(d, aes(age, debt)) + geom_count()"""
    assert lines_in_r(migrated(folder, READING + code)) == [6]


@pytest.mark.needs_r
def test_a_chunk_s_panels_end_with_it(folder):
    chunks = "par(mfrow = c(1, 2))\nhist(d$age)", "hist(d$debt)", "plot(d$age)"
    code = "".join(f"```{{r}}\n{each}\n```\n\n" for each in (READING, *chunks))
    assert lines_in_r(migrated(folder, code, name="analysis.Rmd")) == []


@pytest.mark.needs_r
def test_r_s_panels_are_put_back_by_what_par_first_gave(folder):
    code = """earlier <- par(mfrow = c(1, 2), mar = c(4, 4, 1, 1))
        for (n in 3) { pie(1:n); par(earlier) }
        hist(d$age)"""
    assert lines_in_r(migrated(folder, READING + code)) == [3, 4]


@pytest.mark.needs_r
def test_a_device_s_name_reaches_a_sink(folder):
    code = 'sink("log.txt")\npng("ages.png")\nhist(d$age)\ndev.off()\nsink()'
    assert migrated(folder, READING + code).problem is None


@pytest.mark.needs_r
def test_dollars_in_a_ggplot_s_label_stay_text(folder):
    code = """p <- ggplot2::ggplot(d, ggplot2::aes(age, debt)) + ggplot2::xlab("in $, 5% of $")
        ggplot2::ggsave("p.png", p, dpi = 30)"""
    migration = migrated(folder, READING + code)
    assert (migration.problem, lines_in_r(migration)) == (None, [])


@pytest.mark.needs_r
def test_a_jitter_in_facets_is_ported_only_where_each_panel_starts_from_the_seed(folder):
    code = """library(ggplot2)
        ggplot(d, aes(age, debt)) + geom_jitter(width = 1, height = 1) + facet_wrap(~region)"""
    migration = migrated(folder, READING + code)
    probe = """library(ggplot2)
        rows <- data.frame(x = 0, g = 1:2)
        cat(diff(layer_data(ggplot(rows, aes(x, x)) + geom_jitter() + facet_wrap(~g))$x) == 0)"""
    (folder / "probe.R").write_text(probe)
    repeats = {"TRUE": True, "FALSE": False}[rscript("probe.R", folder=folder).stdout]
    assert (migration.problem, not lines_in_r(migration)) == (None, repeats)


@pytest.mark.needs_r
@pytest.mark.sweep
def test_altered_data_for_which_r_lacks_a_colour_prove_nothing(folder):
    code = """library(ggplot2)
p <- ggplot(d, aes(age, debt, colour = status)) + geom_point() +
  scale_colour_manual(values = c("red", "blue", "black"))"""
    migration = migrated(folder, READING + code, altered=4)
    assert (migration.problem, lines_in_r(migration)) == (None, [])
    assert migration.alterations["a new class"] == "R stopped at line 4"


@pytest.mark.needs_r
def test_the_part_that_keeps_a_stored_plot_in_r_gives_its_own_reason(folder):
    code = """library(ggplot2)
        p <- ggplot(d, aes(age, debt)) + geom_point()
        ggsave("p.png", p, limitsize = FALSE, dpi = 30)"""
    *_, made, saved = migrated(folder, READING + code).outcomes
    assert made.reason == "another part of its figure stays in R"
    assert saved.reason == "ggsave() is not translated with the argument limitsize"


@pytest.mark.needs_r
def test_a_fit_s_picture_goes_into_the_script_s_file_at_its_size(folder):
    code = """png("scores.png", width = 500, height = 300)
    MASS::ldahist(iris$Sepal.Length, iris$Species)
    dev.off()"""
    assert lines_in_r(migrated(folder, code)) == []
    assert python("out/analysis.py", folder=folder).returncode == 0
    pixels = devices.pyplot().imread(folder / "scores.png")
    assert (pixels.shape[:2], pixels.min() < 0.5) == ((300, 500), True)


def test_a_group_of_one_row_keeps_its_point_without_a_range():
    rows = pd.DataFrame({"g": ["a", "a", "b"], "y": [1.0, 2.0, 7.0]})
    summary = base.with_lone_points(p9.stat_summary(fun_data=base.mean_se))
    figure = (p9.ggplot(rows, p9.aes("g", "y")) + summary).draw()
    assert [[2, 7]] in [each.get_offsets().tolist() for each in figure.axes[0].collections]
