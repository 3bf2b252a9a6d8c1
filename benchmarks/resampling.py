"""`train` beside caret's, on the same data and folds."""

import time

import numpy as np
import pandas as pd

import rdiscrim as rd
from rdiscrim.testing import RSession, assert_matches

IN_R = """set.seed(1); control <- caret::trainControl("repeatedcv", 10, repeats)
seconds <- system.time(fit <- caret::train(Class ~ ., d, method = "lda", trControl = control))[[3]]
list(seconds, fit$results)"""


def compare(r: RSession, title: str, data: pd.DataFrame, repeats: int, aim: int) -> None:
    r.eval("assign('d', data, globalenv()); NULL", data=data)
    theirs, results = min((r.eval(IN_R, repeats=repeats) for _ in range(2)), key=lambda run: run[0])
    times = []
    for _ in range(5):
        rd.set_seed(1)
        start = time.perf_counter()
        fit = rd.train(
            "Class ~ .", data, "lda", trControl=rd.train_control("repeatedcv", 10, repeats)
        )
        times.append(time.perf_counter() - start)
    assert_matches(fit.results, results)
    print(f"| {title} | {min(times):.3f} | {theirs:.2f} | {theirs / min(times):.1f} ({aim}) |")


if __name__ == "__main__":
    session = RSession()
    print("| work | ours, s | caret, s | times faster (aim) |")
    vehicle = session.eval("data(Vehicle, package = 'mlbench', envir = environment()); Vehicle")
    compare(session, "10 × 10 folds, Vehicle", vehicle, 10, 5)
    rng = np.random.default_rng(1)
    classes = rng.integers(0, 3, 200_000)
    tall = pd.DataFrame(rng.normal(size=(200_000, 20)) + 0.3 * classes[:, None]).add_prefix("x")
    tall["Class"] = pd.Categorical.from_codes(classes, ["a", "b", "c"])
    compare(session, "10 folds, 200,000 × 20", tall, 1, 50)
