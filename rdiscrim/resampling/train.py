"""caret's `train`: tune a model by resampling, and fit the best to all rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import each_block, read
from rdiscrim.errors import ArgumentError, RDiscrimError, choose, listing, suggestion, warn
from rdiscrim.formula.model_frame import Reading, formula_training, frame_training
from rdiscrim.inputs.annotations import FrameLike, PerGroup, Subset, TableLike, VectorLike
from rdiscrim.inputs.frames import as_table
from rdiscrim.inputs.labels import warn_of_odd_labels
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.scalars import as_count, as_number
from rdiscrim.inputs.selection import omits_missing
from rdiscrim.inputs.training import Training, matrix_training
from rdiscrim.models.families import FAMILIES, family_named, in_caret
from rdiscrim.models.family import Family
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.models.origin import Origin
from rdiscrim.models.pipeline import Problem, fit_arguments, refuse_other_options
from rdiscrim.resampling.caret_methods import caret_grid, family_of, method_of
from rdiscrim.resampling.control import SUMMARIES, TrainControl, train_control
from rdiscrim.resampling.refitting import Preparation, prepared
from rdiscrim.resampling.trained import Trained
from rdiscrim.resampling.tuning import MOST_FITS, Trial, candidates, grid_rows, in_r
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.pre_process import PreProcess
from rdiscrim.stats.recipe import Recipe


def _family(method: Any, options: Mapping[str, Any]) -> type[Family]:
    if not isinstance(method, str):
        known = {name for each in FAMILIES for name in family_named(each).defaults}
        if unknown := options.keys() - known:
            name = min(unknown)
            raise ArgumentError(f"train() has no argument '{name}'{suggestion(name, known)}")
        methods = listing(map(method_of, FAMILIES), len(FAMILIES))
        raise RDiscrimError(f"train needs a method, which is one of {methods}.")
    family = family_of(method)
    refuse_other_options(family, options, prior="prior")
    if tuned := options.keys() & family.tuning_grid(1).keys():
        raise RDiscrimError(
            f"train tunes {listing(sorted(tuned))}, so give the values in tuneGrid."
        )
    return family


def _training(
    family: type[Family], x: Any, y: Any, subset: Any, na_action: Any, recipe: Recipe | None
) -> Training:
    """As in caret, a formula gives contrasts, and NA is an error unless omitted or imputed."""
    action = "omit" if omits_missing(na_action, False) else "fail"
    reading = Reading(keeps_missing=bool(recipe and "medianImpute" in recipe.steps))
    if imputes := reading.under(na_action).keeps_missing:
        action = "pass"
    if x is None or y is None:
        raise RDiscrimError(
            "give a formula with data, as in train('Species ~ .', iris, method='lda'), or x with y."
        )
    x = as_table(x, "x")
    if isinstance(x, str):
        data = formula_training(x, y, subset, action, reading)
    elif isinstance(x, pd.DataFrame) and any(dtype.kind not in "fiu" for dtype in x.dtypes):
        reading = family.reading if family.reading.by_level else reading
        data = frame_training(x, y, subset, action, reading)
    else:
        data = matrix_training(x, y, subset, action)
    used = data.y.used()
    if len(used) < 2:
        raise RDiscrimError(f"at least two classes are needed, but every row is '{used[0]}'.")
    if empty := [level for level in data.y.levels if level not in used]:
        warn(f"no row has the class {listing(empty)}, so it is left out.")
    if 2 * len(used) > data.x.n + 2:
        raise RDiscrimError(
            f"the response has {len(used)} values in {data.x.n} rows. train only classifies."
        )
    warn_of_odd_labels(used)
    given, values = data.x.rows, np.empty(data.x.rows.shape)  # by rows, which are quick to gather
    each_block(lambda span: np.copyto(values[span], read(given, span)), given)
    copied = replace(data.x, rows=values)
    if copied.has_missing("x") and not imputes:
        remedy = "Correct it; or for NA pass na_action='omit', or preProcess='medianImpute'."
        data.x.refuse_non_finite("x", remedy)
    return replace(data, x=copied, y=data.y.recode(used))


def _preparation(steps: Any, control: TrainControl, select: Any, niveau: Any) -> Preparation:
    if select is None and niveau is not None:
        raise RDiscrimError('niveau has no effect without select="greedy_wilks".')
    if select is not None:
        choose("select", select, ("greedy_wilks", "greedy.wilks"))
        given = 0.2 if niveau is None else niveau
        niveau = as_number(given, "niveau", "between 0 and 1", lambda v: 0 < v <= 1)
    recipe = None if steps is None else Recipe.of(steps, **control.preProcOptions)
    return Preparation(recipe if recipe and recipe.steps else None, niveau, control.sampling)


def _metric(family: type[Family], control: TrainControl, metric: Any, classes: int) -> str:
    measures = SUMMARIES[control.summaryFunction]
    if ("ROC" in measures or control.classProbs) and not family.gives_posteriors:
        raise RDiscrimError(f"{family.name} gives no posteriors, for classProbs or for ROC.")
    if "ROC" in measures and classes != 2:
        raise RDiscrimError(f"twoClassSummary needs two classes, and the response has {classes}.")
    if metric == "ROC" and metric not in measures:
        raise RDiscrimError(
            'the metric ROC needs train_control(summaryFunction="twoClassSummary").'
        )
    return measures[0] if metric is None else choose("metric", metric, measures)


def _final_model(
    data: Training, problem: Problem, preparation: Preparation
) -> tuple[Fit, PreProcess | None, Model]:
    """The fit to the prepared columns, what prepared them, and the model of the original ones."""
    everything, data = data, preparation.sampled(data)
    learnt = PreProcess.of(preparation.recipe, data.x) if preparation.recipe else None
    mapping = preparation.with_selection(data, learnt._projection if learnt else None)
    if data.design and data.design.by_level:
        model = problem.fit(Origin(data))
        return as_fit(model), None, replace(model, trained=True, origin=Origin(everything))
    values, names = read(data.x.rows), mapping.names if mapping else data.x.names
    if names and len(set(names)) < len(names):  # as when a factor V1 gives a contrast V11
        names = tuple(f"{name}.{j}" if name in names[:j] else name for j, name in enumerate(names))
    x = pd.DataFrame(mapping.apply(values) if mapping else values, data.x.index, names, copy=False)
    labels = replace(data.y, index=None)

    def fitted(family: type[Family]) -> Fit:
        options = {name: problem.options[name] for name in family.defaults}
        arguments = {"x": x, "grouping": labels, "prior": problem.prior, **options}
        return cast(Fit, fit_arguments(family, arguments, {"x": "x", "grouping": "y"}))

    final = fitted(problem.family)
    whole = replace(model_of(final), keys=data.x.keys, design=data.design, dropped=data.dropped)
    if preparation.sampling:  # without newdata, predict takes all the rows
        whole = replace(whole, origin=Origin(prepared(everything, mapping)))
    if name := in_caret(problem.family.name).final_family:
        final = fitted(family_named(name))
    return final, learnt, replace(whole, projection=mapping, trained=True)


def _variables(data: Training) -> int:
    """How many columns the formula names, or `x` has."""
    if data.design is None:
        return data.x.p
    nodes = (node for variable in data.design.terms.variables[1:] for node in variable.walk())
    return len({node.value for node in nodes if node.kind == "name"} & set(data.design.columns))


@checked_arguments("train")
def train(
    x: TableLike | str | None = None,
    y: VectorLike | FrameLike | None = None,
    method: str | None = None,
    preProcess: str | Sequence[str] | None = None,
    *,
    metric: str | None = None,
    trControl: TrainControl | None = None,
    tuneGrid: FrameLike | None = None,
    tuneLength: int | None = None,
    form: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
    select: str | None = None,
    niveau: float | None = None,
    prior: PerGroup | None = None,
    **options: Any,
) -> Trained:
    """caret's `train`: estimate a model's accuracy by resampling, tune it, and fit it to all rows.

    After `set_seed`, the resamples, the figures and the random stream afterwards are caret's.

    Parameters
    ----------
    x, y : the predictors and one label per row; or a formula and its data.
    method : "lda", "lda2", "qda", "rda", "naive_bayes", "nb", "glm", "knn", "mda", "pls", "dapc",
        or for fda "polyreg".
    preProcess : any of `pre_process`'s methods, learnt anew in each resample.
    metric : the figure whose largest mean chooses the tuning; by default the first.
    trControl : from `train_control`; by default 25 bootstraps.
    tuneGrid : the tunings to try: a frame of them, or a dict of values to cross.
    tuneLength : without a grid, the number of values of each parameter; by default 3.
    form, data, subset : as lda's formula, data and subset.
    na_action : "omit" drops the rows with NA, which are otherwise an error unless
        "medianImpute" fills them.
    select, niveau : "greedy_wilks" selects variables anew in each resample, at the level `niveau`
        (0.2). The best one is always kept.
    prior, options : passed on to the model.

    Returns
    -------
    A result with `results resample bestTune finalModel pred`, and `predict` and `save`.

    >>> rd.set_seed(1)
    >>> folds = rd.train_control("cv", 10)
    >>> rd.train("Species ~ .", rd.datasets.iris(), method="lda", trControl=folds).results.round(4)
      parameter  Accuracy  Kappa  AccuracySD  KappaSD
    0      none      0.98   0.97      0.0322   0.0483
    """
    family = _family(method, options)
    if (x is not None and form is not None) or (y is not None and data is not None):
        raise RDiscrimError("give either a formula with data, or x with y, not both.")
    control = train_control() if trControl is None else trControl
    if not isinstance(control, TrainControl):
        raise RDiscrimError(
            "'trControl' must come from train_control(), as in train_control('cv')."
        )
    preparation = _preparation(preProcess, control, select, niveau)
    x, y = form if x is None else x, data if y is None else y
    rows = _training(family, x, y, subset, na_action, preparation.recipe)
    by_level = rows.design if rows.design and rows.design.by_level else None
    if by_level and (preparation.recipe or preparation.niveau):
        raise RDiscrimError(
            "preProcess and select need numeric columns. For factors, use a formula."
        )
    metric = _metric(family, control, metric, len(rows.y.levels))
    if rows.y.sorted_by_default and "Sens" in SUMMARIES[control.summaryFunction]:
        refuse_open_order(rows.y.levels, "which class Sens is about", GIVE_LEVELS)

    if tuneLength is None:
        tuneLength = 1 if control.method == "none" else 3
    length = min(as_count(tuneLength, "tuneLength", 1), MOST_FITS)
    if tuneGrid is None:
        tuneGrid = caret_grid(family, length, rows.x.p, len(rows.y.levels))
    tunings = grid_rows(family, tuneGrid)
    trial = Trial(
        replace(rows, design=by_level), control, candidates(family, options, prior, tunings)
    )
    if rows.y.sorted_by_default:  # the final fit would refuse too, but after all the resampling
        trial.candidates[0].problem.refuse_open_order(rows.y.levels)
    trial.run(preparation)
    results, position = trial.ranked(metric)
    best, is_pooled = trial.candidates[position], control.method in ("LOOCV", "none")
    saved = {"all": trial.candidates, "final": [best], "none": []}[control.savePredictions]
    if control.method == "LOOCV":
        saved = saved or trial.candidates
    predictions = [found for each in saved if (found := trial.predictions(each)) is not None]
    final, learnt, model = _final_model(rows, best.problem, preparation)
    return Trained(
        method_of(family.name),
        results if trial.resamples else results.iloc[:0],
        results.loc[[position], list(map(in_r, family.tuning_grid(1))) or list(best.settings)],
        None if is_pooled else pd.DataFrame(trial.by_resample(best)),
        pd.concat(predictions, ignore_index=True) if predictions else None,
        metric,
        final,
        learnt,
        control,
        model,
        preparation,
        rows.x.n,
        _variables(rows),
        [resample.size(rows.x.n) for resample in trial.resamples],
    )
