"""A made-up data set, and the ways in which a user's next one may differ."""

import numpy as np
import pandas as pd


def loans(seed=0, rows=90):
    random = np.random.default_rng(seed)
    group = random.permutation(np.arange(rows) % 3)
    return pd.DataFrame(
        {
            "id": [f"L{number:03}" for number in range(rows)],
            "income": (random.normal(50, 8, rows) + 7 * group).round(1),
            "debt": (random.gamma(6, 2, rows) + 3 * (group == 1)).round(2),
            "age": random.integers(20, 70, rows),
            "region": random.choice(["north", "south", "west"], rows),
            "status": np.array(["bad", "late", "good"])[group],
            "grade": (group + (random.random(rows) < 0.2)) % 3 + 1,
        }
    )


def other_rows():
    """More of them, and ages that are no longer whole numbers."""
    data = loans(1, 113)
    return data.assign(age=data["age"] + 0.25)


def with_na():
    data = loans(2).astype({"age": "Int64"})
    for row, column in enumerate(["income", "debt", "age", "status", "debt", "region"]):
        data.loc[7 * row + 3, column] = None
    data.loc[50:58, "region"] = ""  # which is not missing to R
    return data


def other_level_order():
    return loans(3).replace({"bad": "written off", "late": "arrears", "north": "Upper"})
