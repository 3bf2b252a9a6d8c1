"""No R argument is passed over, and no position means something else."""

import inspect

import pytest

import rdiscrim as rd
from rdiscrim.migration.entries import entries
from rdiscrim.twins.registry import python_name, usage_parameters

TWINS = [entry for entry in entries() if entry.twin and entry.usage[0].startswith(f"{entry.name}(")]
each_twin = pytest.mark.parametrize("entry", TWINS, ids=lambda entry: entry.name)

# Where R keeps the arguments of a generic, or of a function that hands them on.
METHODS = {
    "lda": "MASS:::lda.default",
    "qda": "MASS:::qda.default",
    "predict": "MASS:::predict.lda",
    "prcomp": "stats:::prcomp.default",
    "t.test": "stats:::t.test.default",
    "bartlett.test": "stats:::bartlett.test.default",
    "var.test": "stats:::var.test.default",
    "wilcox.test": "stats:::wilcox.test.default",
    "kruskal.test": "stats:::kruskal.test.default",
    "cor.test": "stats:::cor.test.default",
    "update": "stats:::update.default",
    "cov": "stats::cov",  # which pROC masks, if another test has attached it
    "var": "stats::var",
}
IN_R = [entry for entry in TWINS if {"base", "stats", "utils", "MASS"} & {*entry.package.split()}]


@pytest.mark.parametrize(
    "entry",
    [e for e in IN_R if e.name not in ("manova", "icuSetCollate")],
    ids=lambda entry: entry.name,
)
def test_the_table_has_rs_arguments(R, entry):
    theirs = R.eval(f"as.list(names(formals({METHODS.get(entry.name, entry.name)})))")
    ours = list(usage_parameters(entry.usage[0]))
    assert ours == [name for name in theirs if name != "tryLogical"]  # which R 4.3 added


@pytest.mark.parametrize(
    "entry", [e for e in TWINS if e.name != "manova"], ids=lambda entry: entry.name
)
def test_positions_mean_what_they_do_in_r(entry):
    parameters = inspect.signature(entry.function).parameters.values()
    ours = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    theirs = [entry.in_python(name) for name in usage_parameters(entry.usage[0])]
    assert ours == theirs[: len(ours)]


@each_twin
def test_an_argument_that_we_lack_is_refused_by_name(entry):
    for name in entry.unsupported:
        with pytest.raises(rd.RDiscrimError, match=f"R's argument '{name}' is not supported"):
            entry.function(**{python_name(name): [1, 2]})
    with pytest.raises(rd.RDiscrimError, match="has no argument 'nonesuch'"):
        entry.function(
            *([rd.lda([1, 2, 4, 6], [1, 1, 2, 2])] if entry.name == "update" else []), nonesuch=1
        )


@pytest.mark.parametrize(
    ("call", "message"),
    [(lambda: rd.set_seed(1, "Rounding"), "second argument is R's 'kind'"), (lambda: rd.set_seed(1, "Wichmann-Hill"), "'kind' should be"),
     (lambda: rd.set_seed(1, None, "Box-Muller"), "'normal_kind' should be"), (lambda: rd.table([1, 2], exclude=[1, 2]), "'exclude' is not supported"),
     (lambda: rd.col_means([[1]], False, 2), "next one in R is 'dims'; it is not supported"),
     (lambda: rd.hotelling_test([1], None, 5), "'shrinkage'"), (lambda: rd.cov([1, 2], method="spearman"), "'pearson'"),
     (lambda: rd.mahalanobis([1], [0], [[1]], x=[2]), "got both 'x' and 'data'"), (lambda: rd.mardia([1], True, True), "chisq_plot")],
)  # fmt: skip
def test_refusals(call, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        call()
