"""A made-up data set."""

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
