"""The rules, against the R that is installed."""

from itertools import takewhile

import pytest

from rdiscrim.migration.entries import examples
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate.core.arguments import RULES
from tests.migrate import recorded, translations
from tests.migrate.translations import translated

pytestmark = pytest.mark.needs_r

INSTALLED = ("base", "stats", "utils", "MASS", "dplyr", "tibble", "caret", "e1071", "pROC", "readr")
INSTALLED += ("stringr", "tidyr", "graphics", "grDevices", "ggplot2")
# The function that takes over another's further arguments, or the method that a rule stands for.
NEXT = {
    **dict.fromkeys(("read.csv", "read.csv2", "read.delim"), "utils::read.table"),
    **dict.fromkeys(("write.csv", "write.csv2"), "utils::write.table"),
    "ordered": "base::factor",
    "as.Date": "base::as.Date.character",
    "predict": "MASS::predict.lda",
    "coords": "pROC::coords.roc",
    "roc.test": "pROC::roc.test.roc",
}
FORMALS = """
    of <- function(name) get0(name, asNamespace(package), mode = "function")
    found <- lapply(c(name, paste0(name, c(".default", ".formula", ".data.frame"))), of)
    lapply(Filter(is.function, found), function(f) paste(names(formals(args(f))), collapse = " "))
"""
MOST_BY_POSITION = 8  # after these, read.table's differ between versions of R

# With NA in their data, R's own results are all NA, or it makes a fold of the rows without a class.
STOPPING_AT_NA = {"applying", "by_hand", "lists", "outliers", "simulation", "tuning"}


def by_position(parameters):
    """Those that an argument without a name can go to."""
    return list(takewhile(lambda name: name != "...", parameters))[:MOST_BY_POSITION]


def signatures(R, package, name):
    found = R.eval(f"suppressWarnings({{{FORMALS}}})", package=package, name=name)
    own = [by_position(each.split()) for each in found or ()]
    if name not in NEXT:
        return own
    further = signatures(R, *NEXT[name].split("::"))[0]
    return [list(dict.fromkeys([*own[0], *further]))]


def test_every_rule_has_r_s_order_of_parameters(R):
    """A rule may stop short of R's list, since it refuses any further argument.

    R does not show the parameters of `rep`, which the forms give by position, and rpy2 puts a
    function of its own in the place of `quit`.
    """
    wrong, compared = [], 0
    for rule in (each for rules in RULES.values() for each in rules):
        package = next((each for each in rule.packages if each in INSTALLED), None)
        is_hidden = rule.name in ("rep", "quit", "q")
        if package and rule.name[0].isalpha() and not is_hidden and "<-" not in rule.name:
            ours, theirs = by_position(rule.parameters), signatures(R, package, rule.name)
            compared += bool(theirs)
            if theirs and not any(each[: len(ours)] == ours for each in theirs):
                wrong.append((rule.name, ours, theirs))
    assert compared > 200
    assert not wrong, "\n".join(map(str, wrong))


def test_the_examples_hold_in_this_r(R, tmp_path):
    too_new = ("case_match", "pick") if R.eval('packageVersion("dplyr") < "1.1"') else ()
    rows = [row for row in examples() if row.needs in ("", *INSTALLED) and row.name not in too_new]
    script = recorded.with_data(tmp_path) / "examples.R"
    script.write_text(translations.examples_script(rows), "utf-8")
    migration = translated(run_script(script, Settings()))
    assert translations.not_ported(migration) == []


@pytest.mark.sweep
@pytest.mark.parametrize("style", recorded.STYLES, ids=lambda path: path.stem)
def test_a_style_is_still_ported_on_altered_data(tmp_path, style):
    """Other rows and another seed, missing values, and whole numbers with repeated rows."""
    script = recorded.with_data(tmp_path) / style.name
    script.write_bytes(style.read_bytes())
    migration = translated(run_script(script, Settings()), altered=3)
    assert translations.not_ported(migration) == []
    assert len(migration.alterations) == 3
    stops = [name for name, why in migration.alterations.items() if why and "R stopped" not in why]
    assert stops == ["missing values"] * (style.stem in STOPPING_AT_NA)
