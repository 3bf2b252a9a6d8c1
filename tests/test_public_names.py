"""The public names are typed and described, and results show in a notebook."""

import inspect
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

import rdiscrim as rd
import rdiscrim.testing
from tests.commands import ROOT

FUNCTIONS = {
    f"{module.__name__}.{name}": function
    for module in (rd, rd.testing, rd.datasets, rd.discriminiant, rd.distinguish)
    for name in module.__all__
    if inspect.isfunction(function := getattr(module, name))
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_parameters_and_result_are_described_and_typed(name):
    text = inspect.getdoc(FUNCTIONS[name])
    assert "\nReturns\n" in text
    described = {
        word
        for line in re.findall(r"^([\w, \n]+?) : ", text, re.M)
        for word in re.split(r"[,\s]+", line)
    }
    for parameter in inspect.signature(FUNCTIONS[name]).parameters.values():
        assert parameter.name in described
        assert parameter.annotation != "Any" or parameter.kind is parameter.VAR_KEYWORD


USER = """
import rdiscrim as rd
from rdiscrim.testing import compare

iris = rd.datasets.iris()
fit = rd.lda("Species ~ .", iris, subset="Petal.Width > 0.1")
reveal_type(fit)
reveal_type(rd.qda([[1.0], [2.0]], ["a", "b"], prior={"a": 0.5, "b": 0.5}))
reveal_type(rd.lda("Species ~ .", data=iris, CV=True))
reveal_type(rd.predict(fit, iris))
reveal_type(rd.update(fit, method="mle"))
reveal_type(rd.discriminant.fisher([1, 2], [3, 4]))
reveal_type(compare(fit, fit))
fit.scalling
rd.lda("Species ~ .", iris, tol="small")
"""


@pytest.mark.slow
def test_a_strict_type_checker_is_of_help(tmp_path):
    (tmp_path / "user.py").write_text(USER)
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--strict",
        "--cache-dir",
        tmp_path,
        tmp_path / "user.py",
    ]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    revealed = re.findall(r'Revealed type is "(?:\w+\.)*(\w+)"', printed)
    assert revealed == [
        "LDAFit",
        "QDAFit",
        "CrossValidation",
        "Prediction",
        "LDAFit",
        "Blong",
        "Comparison",
    ]
    assert re.findall(r"user.py:(\d+): error", printed) == ["14", "15"], printed


TYPED = {
    "rd.mahalanobis([4, 0], [0, 0], rd.cov([[0, 2], [4, 0]]))": "ndarray",
    "rd.mahalanobis_distance([4, 0], [0, 0], np.eye(2))": "float",
    "rd.var([1, 2, 3])": "float",
    "rd.cov(np.eye(2))": "ndarray",
    "rd.col_means(np.eye(2))": "ndarray",
    "rd.scale([[1], [2]])": "ndarray",
    "rd.create_data_partition([1, 2], p=0.5)": "ndarray",
    "rd.create_data_partition([1, 2], list=True)": "dict",
    "rd.ldahist([1, 2], [1, 2])": "ndarray",
    "rd.partimat('Species ~ .', iris)": "ndarray",
    "rd.create_folds([1, 2])": "dict",
    "rd.predict(rd.rda(x, y, gamma=0, lambda_=1))": "Prediction",
    "rd.train(x, y, 'lda').finalModel": "Fit",
    "rd.chisq_plot(np.eye(2))": "Panel",
    "LDA().fit(iris, [1]).fit_.svd": "ndarray",
    "LDA().fit_.plot()": "Panel",
    "QDA().fit_": "QDAFit",
}
DOCUMENTED = """
import numpy as np
import rdiscrim as rd
from rdiscrim.sklearn import LDA, QDA

iris = rd.datasets.iris()
x, y = iris.iloc[:, :4], iris.Species
rd.lda(x, y).plot().figure.savefig("iris.pdf")
rd.mahalanobis(x, rd.col_means(x), rd.cov(x)).argmin()
rd.addmargins(rd.prop_table(rd.table(y, x["Petal.Width"] > 1), 1)).round(2)
rd.cov(x).iloc[:2].T, np.linalg.inv(rd.cov(x)), rd.col_means(x).to_numpy(), rd.scale(x).attrs
rd.create_data_partition(y, p=0.1) + 1
len(rd.ldahist(x["Petal.Length"], y))
"""


@pytest.mark.slow
def test_results_are_typed_and_documented_usage_passes(tmp_path):
    script = tmp_path / "user.py"
    revealed = [*TYPED, *(f"rd.{name}" for name in rd.__all__)]
    script.write_text(DOCUMENTED + "".join(f"reveal_type({each})\n" for each in revealed))
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path, script]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert not re.search(r"user.py:\d+: error", printed), printed
    found = re.findall(r'Revealed type is "(?:\w+\.)*(\w+)', printed)
    assert found[: len(TYPED)] == list(TYPED.values())
    assert len(found) == len(revealed)
    assert [name for name, kind in zip(revealed, found, strict=True) if kind == "Any"] == []


def test_a_fit_shows_only_rs_fields_and_its_methods(iris):
    shared = {
        "prior",
        "counts",
        "means",
        "scaling",
        "lev",
        "N",
        "call",
        "columns",
        "dropped",
        "predict",
        "biplot",
        "summary",
        "plot",
        "save",
    }
    for model, own in ((rd.lda, "svd"), (rd.qda, "ldet")):
        fit = model("Species ~ .", iris)
        assert {name for name in dir(fit) if not name.startswith("_")} == {*shared, own}
        with pytest.raises(AttributeError, match="call update"):
            fit.prior = [1, 0, 0]


RESULTS = {
    "fit": rd.lda,
    "prediction": lambda x, y: rd.qda(x, y).predict(),
    "cross-validation": lambda x, y: rd.lda(x, y, CV=True),
    "box_m": rd.box_m,
    "manova": rd.manova,
    "hotelling": lambda x, y: rd.hotelling_test(x[:50], x[50:]),
    "mardia": lambda x, y: rd.mardia(x),
    "confusion": lambda x, y: rd.confusion_matrix(y, y),
    "greedy_wilks": rd.greedy_wilks,
    "rda": lambda x, y: rd.rda(x, y, gamma=0.1, lambda_=0.5),
    "naive_bayes": rd.naive_bayes,
    "glm": lambda x, y: rd.glm("y ~ .", "binomial", x.assign(y=y == "x")),
    "train": lambda x, y: rd.train(x, y, "lda", trControl=rd.train_control("cv", 2)),
    "prcomp": lambda x, y: rd.prcomp(x),
    "pre_process": lambda x, y: rd.pre_process(x, "pca"),
    "cov_rob": lambda x, y: rd.cov_rob(x, cor=True),
}


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_tables_in_a_notebook_and_labels_stay_text(iris, name):
    x, y = iris.iloc[:, :4].add_prefix("<i>"), np.repeat(["<i>", "x", "y"], 50)
    shown = RESULTS[name](x, y)._repr_html_()
    assert "<table" in shown
    assert "<i>" not in shown


def test_a_robust_covariance_prints_readably():
    rd.set_seed(1)
    assert str(rd.cov_rob({"a": [1, 2, 4, 5], "b": [2, 1, 4, 3]}, method="classical")) == (
        "Center of 4 rows:\n  a   b \n3.0 2.5 \n\nCovariance:\n         a        b\na 3.333333 1.666667\nb 1.666667 1.666667"
    )


def test_no_two_source_files_of_a_layer_share_a_name():
    """A topic's twins in base/ and its rules in migration/ do, on purpose."""
    package = ROOT / "rdiscrim"
    names = Counter(
        (file.relative_to(package).parts[0], file.name) for file in package.rglob("*.py")
    )
    assert {name for (_, name), count in names.items() if count > 1} == {"__init__.py"}


def test_a_written_program_starts_without_the_libraries_that_it_may_not_need():
    code = (
        "import sys, rdiscrim.base; print(*{'scipy', 'matplotlib', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
