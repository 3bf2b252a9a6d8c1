"""klaR's stepclass and errormatrix."""

import numpy as np
import pandas as pd
import pytest

import rdiscrim as rd
from rdiscrim.testing import assert_matches
from tests.problems import outcome, rounded_problems, three_data_sets


@pytest.mark.r_mode("replay")
def test_steps_and_stream_as_in_klar(r):
    for formula, d in three_data_sets(r):
        x, y = d.select_dtypes("number").iloc[:, :5], d[formula.split()[0]]
        settings, ours = [], []
        for seed in range(20):
            options = {
                "method": "qda" if seed % 3 == 0 and y.nunique() < 4 else "lda",
                "improvement": [0, 0.001, 0.05][seed % 3],
                "direction": ["both", "forward", "backward", "both"][seed % 4],
                "criterion": ["CR", "AC", "CR", "AS", "CF"][seed % 5],
                "fold": 3,
            }
            options |= {"start_vars": list(x.columns[2::-1])} if seed % 7 == 0 else {}
            options |= {"maxvar": 3} if seed in (1, 4) else {}
            settings.append({name.replace("_", "."): value for name, value in options.items()})
            rd.set_seed(seed)
            found = rd.stepclass(x, y, output=False, **options)
            steps = found.process["var"], found.process["result.pm"]
            ours.append(np.concatenate([*steps, found.model.nr, rd.runif(1)]))
        theirs = r.eval(
            """library(MASS); lapply(1:20, function(i) {
              set.seed(i - 1); f <- do.call(klaR::stepclass, c(quote(x), quote(y), lapply(settings[[i]], unlist), output = FALSE))
              c(f$process$var, f$process$result.pm, f$model$nr, runif(1))})""",
            x=x, y=y, settings=settings,
        )  # fmt: skip
        assert_matches(ours, theirs)


@pytest.mark.r_mode("replay")
@pytest.mark.slow
def test_awkward_problems_in_klar(r):
    """Where no variable will do, both stop. From a measure below 0, klaR takes a step that it has
    not measured, and gives it 0."""
    stopped, unmeasured = [], []
    for seed, (_, d, _) in enumerate(rounded_problems()):
        d = d.dropna().iloc[:, -5:]
        options = {
            "method": ["lda", "lda", "qda"][seed // 2 % 3],
            "improvement": [0.001, 0.02][seed % 2],
            "direction": ["both", "forward", "backward", "both"][seed // 3 % 4],
            "criterion": ["CR", "AC", "CR", "AS", "CF"][seed % 5],
            "fold": 3,
        }
        theirs = r.eval(
            """library(MASS); set.seed(seed); x <- d[-ncol(d)]; y <- d$y
            f <- try(suppressWarnings(do.call(klaR::stepclass, c(quote(x), quote(y), options, output = FALSE))), TRUE)
            if (is.list(f)) c(rbind(f$process$var, f$process$result.pm), runif(1))""",
            d=d, options=options, seed=seed,
        )  # fmt: skip
        rd.set_seed(seed)
        found, _ = outcome(rd.stepclass, d.iloc[:, :-1], d.y, output=False, **options)
        if theirs is None:
            assert isinstance(found, rd.RDiscrimError)
            stopped.append(seed)
            continue
        steps = found.process[["var", "result.pm"]].to_numpy().ravel()
        if steps[-1] < 0 and theirs[-2] == 0:
            assert_matches(steps, theirs[:-3])
            unmeasured.append(seed)
        else:
            assert_matches(np.append(steps, rd.runif(1)), theirs)
    assert (stopped, unmeasured) == ([71, 154], [91])


@pytest.mark.r_mode("replay")
def test_the_result_and_what_is_printed_as_in_klar(r, iris, capsys):
    folds = np.arange(150) % 4
    ours = rd.stepclass(
        "Species ~ .", iris, "qda", 0.001, start_vars="Sepal.Width", cv_groups=folds
    )
    result, steps, printed = r.eval(
        """library(MASS); said <- capture.output(f <- klaR::stepclass(Species ~ ., iris, "qda", improvement = 0.001, start.vars = "Sepal.Width", cv.groups = folds + 1))
        said <- list(grep("^correctness", said, value = TRUE), grep("^<env", capture.output(f), value = TRUE, invert = TRUE))
        c(list(list(model = transform(f$model, name = c(name)), process = `rownames<-`(f$process, NULL), result.pm = unname(f$result.pm))), said)""",
        folds=folds,
    )  # fmt: skip
    assert_matches(ours, result)
    assert capsys.readouterr().out.splitlines() == list(steps)
    assert str(ours).splitlines() == list(printed)
    assert rd.qda(ours.formula, iris).columns == tuple(ours.model.name)


def test_a_column_that_cannot_be_fitted_is_passed_over(iris):
    rd.set_seed(1)
    with pytest.warns(rd.RDiscrimWarning, match="passed over.*'k' appears to be constant"):
        found = rd.stepclass("Species ~ .", iris.assign(k=1), "lda", maxvar=1, output=False)
    assert found.formula == "Species ~ Petal.Width"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": None}, "'method' should be"), ({"improvement": 0.99}, "no variable reaches"), ({"start_vars": [1]}, "by name"),
     ({"start_vars": "Sepal.width"}, "did you mean Sepal.Width"), ({"direction": "backward", "maxvar": 2}, "'maxvar' only stops"),
     ({"cv_groups": [1, 2]}, "a fold for every row"), ({"cv_groups": [1] * 150}, "at least two folds"), ({"fold": 1}, "invalid 'fold'"),
     ({"prior": [0.5, 0.5]}, "prior")],
)  # fmt: skip
def test_bad_input(iris, options, message):
    with pytest.raises(rd.RDiscrimError, match=message):
        rd.stepclass("Species ~ .", iris, **{"method": "lda", **options})


@pytest.mark.r_mode("replay")
def test_errormatrix_as_in_klar(r):
    pairs = [(d[f.split()[0]], rd.lda(f, d).predict().class_) for f, d in three_data_sets(r)]
    pairs += [(list("bac"), list("bda")), (pd.Categorical(list("ba"), list("zba")), list("ba"))]
    for true, predicted in [*pairs, (np.array([10, 2, np.nan]), np.array([2, 2, 10]))]:
        code = "lapply(c(FALSE, TRUE), klaR::errormatrix, true = unlist(a), predicted = unlist(b))"
        ours = [rd.errormatrix(true, predicted, relative) for relative in (False, True)]
        assert_matches(ours, r.eval(code, a=true, b=predicted))
