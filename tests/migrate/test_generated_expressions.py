"""Seeded random R over indexing, replacement, recycling, NA and factors.

Whatever is called ported gives R's value on fresh inputs too, or raises.
"""

import copy
import random
import warnings

import numpy as np
import pandas as pd
import pytest

from rdiscrim.migration.migrate.migrating import translate
from rdiscrim.migration.migrate.same_as_r import disagreement
from rdiscrim.migration.migrate.translation.r_scope import HELPERS, LIBRARIES
from rdiscrim.migration.run.running import Settings, run_script

pytestmark = pytest.mark.needs_r

SETUP = """d <- read.csv("d.csv")
v <- d$v; w <- d$w; k <- d$k; s <- d$s; f <- factor(d$s); g <- factor(d$w)
m <- cbind(d$v, d$w, d$k); named <- c(a = 1.5, b = -2, c = 4); has_na <- anyNA(d)"""

GRAMMAR = {
    "NUMBERS": """v | w | k | named | c(1, 2) | c(0.5, NA, 3) | 1:4 | ONE | NUMBERS + NUMBERS | NUMBERS * NUMBERS | NUMBERS / NUMBERS
        | NUMBERS - ONE | NUMBERS %% 3 | NUMBERS^2 | -NUMBERS | NUMBERS[INDEX] | NUMBERS[INDEX] | c(NUMBERS, NUMBERS) | rev(NUMBERS)
        | ifelse(MASK, NUMBERS, NUMBERS) | as.numeric(FACTOR) | as.integer(NUMBERS) | which(MASK) | order(NUMBERS) | sort(NUMBERS)
        | rep(NUMBERS, 2) | cumsum(NUMBERS) | round(NUMBERS / 4, 1) | abs(NUMBERS) | MATRIX[INDEX] | MATRIX[, 2] | MATRIX[1, ]
        | FRAME$v | FRAME[INDEX, "w"] | MASK + MASK | unique(NUMBERS) | head(NUMBERS, 3) | rowSums(MATRIX) | table(FACTOR) | 1:ONE
        | pmax(NUMBERS, 1) | tapply(v, FACTOR, sum) | sqrt(NUMBERS) | rank(NUMBERS) | scale(v)[, 1] | log(NUMBERS) | diff(NUMBERS)""",
    "ONE": """2 | 0 | k[1] | w[2] | length(NUMBERS) | sum(MASK) | sum(NUMBERS) | mean(NUMBERS) | max(NUMBERS) | nrow(FRAME)
        | mean(NUMBERS, na.rm = TRUE) | nlevels(FACTOR) | which.max(NUMBERS) | MATRIX[2, 1] | median(NUMBERS) | sd(NUMBERS)
        | min(NUMBERS, na.rm = TRUE) | max(v[MASK]) | mean(v[MASK]) | sum(NUMBERS, na.rm = TRUE) | var(NUMBERS)""",
    "INDEX": """1 | 3 | -1 | -(1:2) | c(2, 2, 1) | 2:5 | 0 | 9 | c(TRUE, FALSE) | MASK | MASK | which(MASK) | -which(MASK) | w | k | -w | ONE
        | -ONE | FACTOR | order(NUMBERS)""",
    "MASK": """v > 0 | w == 2 | NUMBERS > NUMBERS | NUMBERS <= ONE | is.na(NUMBERS) | !MASK | MASK & MASK | MASK OR MASK | FACTOR == "b"
        | FACTOR != TEXT | g == "2" | TEXT %in% c("a", "c") | NUMBERS %in% 1:2 | MASK[INDEX] | duplicated(NUMBERS)""",
    "FACTOR": """f | g | factor(TEXT) | factor(NUMBERS) | FACTOR[INDEX] | droplevels(FACTOR) | factor(TEXT, levels = c("c", "a"))
        | as.factor(MASK) | factor(FACTOR) | rev(FACTOR)""",
    "TEXT": """s | "b" | TEXT[INDEX] | as.character(FACTOR) | levels(FACTOR) | ifelse(MASK, "a", "b") | paste(TEXT, NUMBERS) | c(TEXT, "z")
        | sort(TEXT) | as.character(NUMBERS)""",
    "MATRIX": """m | m | MATRIX[INDEX, ] | MATRIX[, -1] | MATRIX * NUMBERS | t(MATRIX) | matrix(NUMBERS, nrow = 2) | cbind(NUMBERS, NUMBERS)
        | rbind(NUMBERS, NUMBERS) | MATRIX[INDEX, , drop = FALSE]""",
    "FRAME": """d | d | FRAME[INDEX, ] | subset(FRAME, w > 1) | na.omit(FRAME) | rbind(FRAME, FRAME) | data.frame(v = NUMBERS, w = NUMBERS)""",
    "STATEMENT": """X <- NUMBERS | X <- NUMBERS | X <- ONE | X <- MASK | X <- FACTOR | X <- TEXT | X <- MATRIX | X <- FRAME
        | { X <- NUMBERS; X[INDEX] <- ONE } | { X <- NUMBERS; X[INDEX] <- NUMBERS } | { X <- NUMBERS; X[INDEX] <- NA }
        | { X <- FACTOR; X[INDEX] <- "a" } | { X <- TEXT; X[INDEX] <- ONE } | { X <- MATRIX; X[INDEX, 2] <- NUMBERS }
        | { X <- FRAME; X$w[INDEX] <- ONE } | { X <- FRAME; X$z <- NUMBERS } | { X <- FRAME; X[INDEX, "v"] <- NUMBERS }
        | { X <- MASK; X[INDEX] <- MASK }""",
}
CHOICES = {kind: [each.strip() for each in text.split("|")] for kind, text in GRAMMAR.items()}


def generated(draw, kind, depth):
    leaves = [each for each in CHOICES[kind] if not any(other in each for other in CHOICES)]
    code = draw.choice(CHOICES[kind] if depth else leaves)
    for other in CHOICES:
        while other in code:
            part = generated(draw, other, depth - 1 if draw.random() < 0.6 else 0)
            code = code.replace(other, part if part.isalnum() else f"({part})", 1)
    return code.replace(" OR ", " | ")


def write_data(folder, seed, rows, missing):
    draw = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "v": draw.normal(0.5, 2, rows).round(1),
            "w": draw.integers(1, 4, rows),
            "k": draw.integers(-2 if seed % 2 else 0, 5, rows),
            "s": draw.choice(["a", "b", "c"] if seed % 3 else ["b", "c", "d"], rows),
        }
    ).astype(object)
    data.mask(draw.random(data.shape) < missing).to_csv(folder / "d.csv", index=False, na_rep="NA")


def wrong_results(folder, migration):
    """Each ported statement that now gives a value other than R's, and how many gave R's."""
    names = {**LIBRARIES, **HELPERS, "INPUT": folder}
    wrong, right = [], 0
    statements = run_script(folder / "script.R", Settings()).statements
    for outcome, statement in zip(migration.outcomes, statements, strict=True):
        if statement.line <= 3:
            exec("\n".join(outcome.lines), names)
        elif outcome.status == "ported" and not statement.error:
            own = {
                name: copy.copy(value) if name in "dvwksfgm" else value
                for name, value in names.items()
            }
            try:
                exec("\n".join(outcome.lines), own)
            except (ValueError, IndexError, TypeError, KeyError, ArithmeticError):
                continue
            ((name, theirs),) = statement.assigned.items()
            if fault := disagreement(own[name], theirs):
                wrong.append((statement.text, outcome.lines, fault))
            right += not fault
    return wrong, right


def check(folder, seed, count):
    draw = random.Random(seed)
    lines = [
        generated(draw, "STATEMENT", 3)
        .replace("X[", "X_[")
        .replace("X$", "X_$")
        .replace("X <-", "X_ <-")
        .replace("X_", f"x{n}")
        for n in range(count)
    ]
    (folder / "script.R").write_text("\n".join([SETUP, *lines]))
    write_data(folder, 2 * seed, 6, 0.1 * (seed % 2))
    migration = translate(run_script(folder / "script.R", Settings()), Settings())
    wrong, right = [], 0
    for fresh, (rows, missing) in enumerate([(6, 0), (6, 0.15), (12, 0), (4, 0), (7, 0.1)], 1):
        write_data(folder, 100 * seed + fresh, rows, missing)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            faults, agreed = wrong_results(folder, migration)
        wrong, right = wrong + faults, right + agreed
    return migration, wrong, right


@pytest.mark.parametrize("seed", [1, 2])
def test_ported_statements_hold_on_fresh_inputs(tmp_path, seed):
    _, wrong, right = check(tmp_path, seed, 200)
    assert wrong == []
    assert right > 300  # or else raising everywhere would pass
