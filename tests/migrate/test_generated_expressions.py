"""Seeded random R over indexing, replacement, recycling, NA, factors, matrices and verbs.

Whatever is called ported on one table gives R's value on other tables too, or raises. These have
other rows, more groups and another column. `python -m tests.migrate.test_generated_expressions N`
runs N further seeds.
"""

import random
import re
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rdiscrim.migration.migrate.trial import Trial, source_of
from rdiscrim.migration.run.running import Settings, run_script
from tests.migrate.translations import translated

pytestmark = [pytest.mark.needs_r, pytest.mark.sweep]

SETUP = """library(dplyr); d <- read.csv("d.csv")
v <- d$v; w <- d$w; k <- d$k; s <- d$s; f <- factor(d$s); g <- factor(d$w)
m <- cbind(d$v, d$w, d$k); n <- cbind(v, w, k); named <- c(a = 1.5, b = -2, c = 4)
vars <- c("v", "w"); one <- "k"; both <- c(one, vars)
total <- function(a, as_list = FALSE) { require(stats); if (as_list) list(a) else sum(a) }"""

GRAMMAR = {
    "NUMBERS": """v | w | k | named | c(1, 2) | c(0.5, NA, 3) | 1:4 | ONE | NUMBERS + NUMBERS | NUMBERS * NUMBERS | NUMBERS / NUMBERS
        | NUMBERS - ONE | NUMBERS %% 3 | NUMBERS^2 | -NUMBERS | NUMBERS[INDEX] | NUMBERS[INDEX] | c(NUMBERS, NUMBERS) | rev(NUMBERS)
        | ifelse(MASK, NUMBERS, NUMBERS) | as.numeric(FACTOR) | as.integer(NUMBERS) | which(MASK) | order(NUMBERS) | sort(NUMBERS)
        | rep(NUMBERS, 2) | rep(ONE, ONE) | MATRIX[2:5, 2] | cumsum(NUMBERS) | round(NUMBERS / 4, 1) | abs(NUMBERS) | MATRIX[INDEX] | MATRIX[, 2] | MATRIX[1, ]
        | FRAME$v | FRAME[INDEX, "w"] | MASK + MASK | unique(NUMBERS) | head(NUMBERS, 3) | rowSums(MATRIX) | table(FACTOR) | 1:ONE
        | pmax(NUMBERS, 1) | tapply(v, FACTOR, sum) | sqrt(NUMBERS) | rank(NUMBERS) | scale(v)[, 1] | log(NUMBERS) | diff(NUMBERS)
        | colMeans(MATRIX) | apply(MATRIX, 1, max) | apply(MATRIX, 2, mean) | apply(MATRIX, 1, sum) | apply(MATRIX, 1, which.min) | colSums(is.na(FRAME)) | sapply(NUMBERS, function(x) x + ONE) | match(TEXT, TEXT) | nchar(TEXT) | diag(MATRIX)
        | quantile(NUMBERS, c(0.1, 0.5), na.rm = TRUE) | setdiff(NUMBERS, NUMBERS) | NUMBERS %/% 2 | range(NUMBERS) | seq_along(NUMBERS)
        | tail(NUMBERS, 2) | unlist(lapply(split(v, FACTOR), length)) | as.vector(MATRIX) | signif(NUMBERS, 1) | FRAME[[2]]
        | ntile(NUMBERS, 3) | min_rank(NUMBERS) | dense_rank(TEXT) | percent_rank(NUMBERS) | cume_dist(NUMBERS) | row_number(NUMBERS)
        | coalesce(NUMBERS, ONE) | na_if(NUMBERS, 2) | lag(NUMBERS, default = 0) | recode(TEXT, a = 1, b = 2) | cummax(NUMBERS) | tabulate(FACTOR)
        | ecdf(NUMBERS)(NUMBERS) | ave(NUMBERS, FACTOR) | xtabs(v ~ w, FRAME) | replace(NUMBERS, INDEX, ONE) | max.col(MATRIX, "last") | max.col(MATRIX) | findInterval(NUMBERS, c(0, 2)) | plogis(NUMBERS) | colMeans(FRAME[1:2]) - colMeans(FRAME[1:2]) | svd(MATRIX)$d
        | mapply(function(a, b) a - b, NUMBERS, NUMBERS) | as.numeric(DAYS - DAYS) | as.numeric(format(DAYS, "%m")) | diff(NUMBERS, lag = 2)
        | lowess(NUMBERS)$y | lowess(v, NUMBERS)$y | by(v, FACTOR, max) | MATRIX[upper.tri(MATRIX)] | attr(scale(MATRIX), "scaled:scale")
        | cutree(hclust(dist(MATRIX), "average"), ONE) | hclust(dist(FRAME[c("v", "w")]))$height | cor.test(NUMBERS, NUMBERS)$estimate | seq(1:ONE)
        | coef(step(lm(v ~ w * k, FRAME), trace = 0)) | hist(NUMBERS, plot = FALSE)$density | cancor(v, MATRIX)$cor | caret::findCorrelation(cor(MATRIX), 0.3) | MASS::boxcox(I(v^2 + 1) ~ w, data = FRAME, plotit = FALSE)$y
        | c(dist(MATRIX, "minkowski", p = 3)) | rowSums(ftable(FACTOR, w, FACTOR)) | bartlett.test(FRAME[c("v", "k")])$p.value | lm(v ~ w + k, FRAME)$model$k
        | fivenum(NUMBERS) | boxplot.stats(NUMBERS)$out | boxplot.stats(NUMBERS, 0.5)$stats | p.adjust(abs(NUMBERS) / 9) | p.adjust(abs(NUMBERS) / 9, "BH") | pmin(NUMBERS, NUMBERS, 1)
        | rbinom(5, 1, (NUMBERS %% 5) / 4) | case_match(TEXT, "a" ~ 1, c("b", NA) ~ 2, .default = 0) | sapply(FACTOR, function(each) sum(f == each)) | sapply(split(v, list(FACTOR, w)), length)
        | quantile(NUMBERS, c(0.1, 0.5, 1), na.rm = TRUE, type = 6) | quantile(NUMBERS, type = 8) | quantile(NUMBERS, type = 4) | choose(abs(k) + 3, w) | factorial(NUMBERS) | xtabs(v ~ s, FRAME)
        | atan2(NUMBERS, NUMBERS) | kmeans(m, m[c(1, 3), ])$cluster | FRAME["v"][INDEX, ] | wilcox.test(NUMBERS, NUMBERS)$p.value | ppoints(NUMBERS) | seq(length = ONE) | princomp(MATRIX)$sdev | c(5, 6, 7)[unclass(FACTOR)]""",
    "ONE": """2 | 0 | k[1] | w[2] | length(NUMBERS) | sum(MASK) | sum(NUMBERS) | mean(NUMBERS) | max(NUMBERS) | nrow(FRAME)
        | mean(NUMBERS, na.rm = TRUE) | nlevels(FACTOR) | which.max(NUMBERS) | MATRIX[2, 1] | median(NUMBERS) | sd(NUMBERS)
        | min(NUMBERS, na.rm = TRUE) | max(v[MASK]) | mean(v[MASK]) | sum(NUMBERS, na.rm = TRUE) | var(NUMBERS)
        | e1071::skewness(NUMBERS) | e1071::kurtosis(NUMBERS, TRUE) | caret::sensitivity(factor(MASK), factor(MASK)) | caret::specificity(factor(v > 0), factor(w > 1), "FALSE")
        | BIC(lm(v ~ w, FRAME)) | nobs(lm(v ~ s, FRAME)) | df.residual(aov(v ~ s, FRAME)) | deviance(lm(v ~ 1, FRAME))
        | min(dist(MATRIX)) | total(NUMBERS) | anyDuplicated(NUMBERS) | anyDuplicated(FRAME) | density(NUMBERS, na.rm = TRUE)$bw | mad(NUMBERS) | mean(NUMBERS, trim = 0.2) | last(NUMBERS) | nth(NUMBERS, 5) | Reduce(`+`, NUMBERS) | n_distinct(NUMBERS, na.rm = TRUE)""",
    "INDEX": """1 | 3 | -1 | -(1:2) | c(2, 2, 1) | 2:5 | 0 | 9 | c(TRUE, FALSE) | MASK | MASK | which(MASK) | -which(MASK) | w | k | -w | ONE
        | -ONE | FACTOR | order(NUMBERS)""",
    "MASK": """setequal(NUMBERS, NUMBERS) | isTRUE(all.equal(NUMBERS, NUMBERS))
        | v > 0 | w == 2 | NUMBERS > NUMBERS | NUMBERS <= ONE | is.na(NUMBERS) | is.nan(NUMBERS) | !MASK | MASK & MASK | MASK OR MASK | FACTOR == "b"
        | FACTOR != TEXT | g == "2" | TEXT %in% c("a", "c") | NUMBERS %in% 1:2 | MASK[INDEX] | duplicated(NUMBERS)
        | duplicated(NUMBERS, fromLast = TRUE) | stringr::str_starts(TEXT, "b") | ONE > ONE && v[2] > 0 | is.na(v[1] > 0 OROR w[1] > 1)
        | nzchar(TEXT) | isFALSE(MASK) | is.null(rownames(MATRIX)) | names(FRAME) %in% TEXT | identical(TEXT, TEXT) | between(NUMBERS, 0, 2) | startsWith(TEXT, "a") | stringr::str_detect(TEXT, "[ab]") | DAYS > DAYS""",
    "FACTOR": """f | g | factor(TEXT) | factor(NUMBERS) | FACTOR[INDEX] | droplevels(FACTOR) | factor(TEXT, levels = c("c", "a"))
        | as.factor(MASK) | factor(FACTOR) | rev(FACTOR) | cut(NUMBERS, c(-9, 0, 1.5, 9)) | relevel(FACTOR, "b")
        | plyr::revalue(FACTOR, c(c = "a")) | forcats::fct_collapse(FACTOR, x = c("a", "c")) | interaction(FACTOR, FACTOR) | recode(FACTOR, b = "a") | recode_factor(TEXT, c = "x", a = "y") | reorder(FACTOR, NUMBERS)""",
    "TEXT": """s | "b" | TEXT[INDEX] | as.character(FACTOR) | levels(FACTOR) | ifelse(MASK, "a", "b") | paste(TEXT, NUMBERS) | c(TEXT, "z")
        | sort(TEXT) | as.character(NUMBERS) | toupper(TEXT) | gsub("[ab]", "x", TEXT) | sprintf("%.1f", NUMBERS) | rownames(FRAME)
        | abbreviate(paste(TEXT, "group"), 3) | names(table(FACTOR)) | paste0(TEXT, collapse = "") | unique(TEXT)
        | names(which.max(NUMBERS)) | names(named)[which.min(named * ONE)] | colnames(n)[apply(n * NUMBERS, 1, which.max)] | paste0("x", 1:ONE)
        | recode(TEXT, b = "z") | unlist(strsplit(TEXT, " ")) | make.names(TEXT) | class(NUMBERS) | weekdays(DAYS) | toString(NUMBERS) | scales::percent(ONE / 8) | scales::percent(ONE * 2.345, 0.1)
        | stringr::str_squish(TEXT) | unlist(stringr::str_split(TEXT, "b")) | strrep("ab", ONE) | apply(FRAME[c("s", "s")], 1, paste, collapse = "")
        | stringr::str_replace(TEXT, "b", "xy") | stringr::str_sub(TEXT, -2) | stringr::str_pad(TEXT, 3) | stringr::str_c(TEXT, TEXT)
        | format(NUMBERS, width = 7) | format(NUMBERS / 1e5, scientific = FALSE) | format(NUMBERS * 1.5, scientific = TRUE, digits = 3) | format(NUMBERS, trim = TRUE) | format(TEXT, width = 3) | format(FACTOR, justify = "right")
        | formatC(w, width = 3, flag = "0") | formatC(NUMBERS, format = "d", big.mark = ",") | formatC(NUMBERS, format = "e", width = 11, flag = "-") | formatC(NUMBERS + 0.5, flag = "+") | formatC(NUMBERS, 4, format = "g")
        | prettyNum(NUMBERS * 999, big.mark = ",") | strftime(DAYS, "%m") | plyr::mapvalues(TEXT, c("a", "b"), c("b", "x"))
        | format(NUMBERS * 999, big.mark = ",") | formatC(NUMBERS, digits = 2, format = "f") | summary(MASK) | mode(NUMBERS) | mode(TEXT) | names(lm(v ~ s, FRAME)) | names(select(transform(FRAME, a2 = v, a1 = w), num_range("a", 1:3))) | dimnames(FRAME)[[1]]""",
    "MATRIX": """m | m | n | m / rowSums(m) | n - w | MATRIX[INDEX, ] | MATRIX[, -1] | MATRIX * NUMBERS | t(MATRIX) | matrix(NUMBERS, nrow = 2) | cbind(NUMBERS, NUMBERS)
        | rbind(NUMBERS, NUMBERS) | MATRIX[INDEX, , drop = FALSE] | MATRIX %*% t(MATRIX) | as.matrix(FRAME[, c("v", "w")])
        | table(FACTOR, FACTOR) | outer(NUMBERS, NUMBERS) | rbind(MATRIX, NUMBERS) | MATRIX - MATRIX | sweep(MATRIX, 2, colSums(MATRIX))
        | outer(NUMBERS, NUMBERS, "-") | tcrossprod(MATRIX) | xtabs(~ w + s, FRAME) | tapply(v, list(FACTOR, FACTOR), max) | cov2cor(cov(MATRIX))
        | as.matrix(dist(MATRIX)) | diag(NUMBERS, 3) | table(FRAME[c("w", "s")]) | array(NUMBERS, c(2, 3, 2))[, , ONE] | princomp(m, cor = TRUE)$scores
        | chol2inv(chol(cov(FRAME[c("v", "w")]) + diag(2))) | vcov(lm(v ~ w, FRAME)) | xtabs(v ~ w + s, FRAME)
        | rowsum(MATRIX, FACTOR) | rowsum(v, w) | varimax(MATRIX)$rotmat | promax(MATRIX)$rotmat | model.matrix(v ~ s * w, FRAME) | model.matrix(~ factor(k) + v - 1, FRAME) | which(MATRIX > ONE, arr.ind = TRUE) | combn(NUMBERS, 2) | combn(ONE, 2) | as.matrix(as.dist(cov(FRAME[c("v", "w", "k")]))) | abs(cmdscale(dist(MATRIX), 1)) | cutree(hclust(dist(MATRIX)), 2:3) | hclust(dist(MATRIX))$merge""",
    "FRAME": """d | d | d[order(-d$w), ] | as.data.frame(lapply(FRAME[c("v", "w")], rev)) | mutate(FRAME, z = paste("n", w)) | FRAME[INDEX, ] | subset(FRAME, w > 1) | na.omit(FRAME) | d[!is.na(d$v), ] | d[!duplicated(d$w), ] | d[complete.cases(d[c("v", "s")]), ] | mutate(d, z = k) | rbind(FRAME, FRAME) | data.frame(v = NUMBERS, w = NUMBERS)
        | filter(FRAME, v > ONE) | filter(FRAME, if_any(c(v, w), ~ .x > ONE)) | filter(FRAME, .data[["v"]] > 0) | mutate(FRAME, v = v - mean(w)) | arrange(FRAME, desc(w), v) | head(FRAME, 3) | unique(FRAME)
        | ungroup(mutate(group_by(FRAME, w), v = v - max(v))) | summarise(group_by(FRAME, w), v = sum(v)) | transform(FRAME, w = w * v)
        | aggregate(v ~ w, FRAME, mean) | cbind(FRAME, z = NUMBERS) | left_join(FRAME, count(FRAME, w), by = "w") | FRAME[, 1:2]
        | merge(FRAME, OTHER, by = "w") | merge(FRAME, OTHER, by = "w", all = TRUE) | merge(FRAME, OTHER, all.y = TRUE, sort = FALSE) | merge(FRAME, FRAME, by = c("s", "w"))
        | full_join(FRAME, OTHER, by = "w") | right_join(FRAME, OTHER) | anti_join(FRAME, OTHER, by = "w") | bind_rows(FRAME, OTHER) | add_count(FRAME, w)
        | ungroup(slice_max(group_by(FRAME, w), v)) | ungroup(slice_tail(group_by(FRAME, w), n = 2)) | slice(FRAME, n():1) | top_n(FRAME, 2, v)
        | distinct(FRAME, w, .keep_all = TRUE) | mutate_if(FRAME[c("v", "w", "s")], is.numeric, abs) | select(FRAME, where(is.numeric)) | relocate(FRAME, w) | select(FRAME, !k)
        | summarise(FRAME, v = sum(v), .by = w) | mutate(FRAME, v = v - mean(v), .by = c(w, s))
        | summarise(group_by(FRAME, w), m = mean(v), v = max(v) - m) | summarise(group_by(FRAME[c("v", "w", "s")], w), across(where(is.numeric), max)) | count(FRAME, w, wt = v, sort = TRUE)
        | tidyr::pivot_longer(FRAME, c(v, k), values_to = "v") | tidyr::gather(FRAME, key, v, v, k, na.rm = TRUE) | tidyr::spread(count(FRAME, w, s), s, n)
        | tidyr::pivot_wider(count(FRAME, w, s), names_from = s, values_from = n, values_fill = 0) | tidyr::unite(FRAME, "z", s, k)
        | rbind(FRAME[c("v", "w")], NUMBERS) | tibble::rownames_to_column(FRAME) | do.call(rbind, split(FRAME, FACTOR)) | aggregate(cbind(v, k) ~ w + s, FRAME, sum)
        | tidyr::fill(FRAME, v, s) | plyr::ddply(FRAME, c("s", "w"), function(rows) rows[1, ]) | FRAME[chull(FRAME$v, FRAME$w), ]
        | mutate(FRAME, z = v, w = 1, .after = v) | mutate(FRAME, v = rowSums(pick(v, w))) | bind_rows(a = FRAME, b = FRAME, .id = "z") | bind_rows(split(FRAME, FACTOR), .id = "z")
        | rename_with(FRAME, tolower) | tibble::add_column(FRAME, z = NUMBERS) | tibble::rowid_to_column(FRAME) | tibble::enframe(NUMBERS, "s", "v") | Filter(is.numeric, FRAME)
        | caret::upSample(FRAME, FACTOR) | caret::downSample(d, f) | rowsum(FRAME[c("v", "w")], FACTOR) | as.data.frame(lapply(FRAME[c("v", "w")], abs))
        | reshape2::dcast(FRAME, w ~ s, sum, value.var = "v") | reshape2::dcast(count(FRAME, w, s), s ~ w, value.var = "n", fill = 0) | reshape2::dcast(FRAME, w + k ~ s, mean, value.var = "v", na.rm = TRUE)
        | tidyr::complete(FRAME, w, s) | tidyr::complete(mutate(FRAME, s = factor(s))[INDEX, ], s, fill = list(v = 0)) | stack(FRAME[c("v", "w")]) | slice_min(FRAME, v, n = 6) | slice_max(FRAME, v, n = 6, with_ties = FALSE)
        | merge(FRAME, OTHER, by = 0) | merge(OTHER, FRAME["v"], by.x = "w", by.y = "row.names", all = TRUE) | bind_rows(group_split(FRAME, s), .id = "z") | select(data.frame(MATRIX), v = 2, w = 1)
        | cbind.data.frame(FRAME, z = NUMBERS) | summarise_all(group_by(FRAME[c("v", "w")], w), list(max))""",
    "OTHER": """data.frame(w = c(3, 7, 1, 1), u = 1:4) | data.frame(w = k, u = s) | count(FRAME, w)""",
    "COLS": """vars | both | one | c(vars, "s") | c("w", one) | rev(vars) | both[2]""",
    "DAYS": """as.Date("2024-02-27") | DAYS + k | DAYS - ONE | DAYS[INDEX] | as.Date(paste0("2023-0", w, "-3", k))""",
    "STATEMENT": """X <- NUMBERS | X <- NUMBERS | X <- ONE | X <- MASK | X <- FACTOR | X <- TEXT | X <- MATRIX | X <- FRAME
        | { X <- NUMBERS; X[INDEX] <- ONE } | { X <- NUMBERS; X[INDEX] <- NUMBERS } | { X <- NUMBERS; X[INDEX] <- NA }
        | { X <- FACTOR; X[INDEX] <- "a" } | { X <- TEXT; X[INDEX] <- ONE } | { X <- MATRIX; X[INDEX, 2] <- NUMBERS }
        | { X <- FRAME; X$w[INDEX] <- ONE } | { X <- FRAME; X$z <- NUMBERS } | { X <- FRAME; X[INDEX, "v"] <- NUMBERS }
        | { X <- d; X$s[MASK] <- "long" } | { X <- FRAME; for (i in TEXT) X[[i]] <- ONE } | { X <- MASK; X[INDEX] <- MASK } | { X <- 0; for (i in NUMBERS) X <- X + i * ONE } | { X <- NUMBERS; names(X) <- TEXT }
        | { X <- NULL; for (i in seq_along(v)) X[i] <- v[i] * ONE } | X <- DAYS | str(FRAME) | str(FACTOR) | glimpse(FRAME) | summary(FRAME)
        | { X <- array(0, c(2, 2, 3)); X[, , ONE] <- NUMBERS } | { X <- NUMBERS; dim(X) <- c(2, 3) }
        | { X <- MATRIX; for (i in 1:nrow(X)) X[i, ] <- NUMBERS } | { X <- matrix(0, 1, 4); for (i in 1:3) X[i] <- ONE } | { X <- FRAME; X$z[MASK] <- ONE }
        | { X <- FRAME; for (i in 1:nrow(X)) if (X$w[i] > 1) X$z[i] <- ONE else X$z[i] <- 0 } | { X <- rep("", length(v)); for (i in seq_along(v)) X[i] <- TEXT[1] }
        | { X <- 0; for (i in NUMBERS) X <- X + MATRIX } | { X <- NULL; for (i in 1:2) X <- rbind(X, FRAME) }
        | X <- FRAME[, COLS] | X <- colMeans(FRAME[COLS]) - colMeans(FRAME[COLS]) | X <- colMeans(FRAME[COLS])[one] * ONE
        | { X <- FRAME; for (i in COLS) X[[i]] <- X[[i]] * NUMBERS; X$z <- X$v + X$k } | { X <- FRAME; for (i in COLS) X[, i] <- TEXT; X$z <- X$w > 1 }
        | { X <- FRAME; X[INDEX, COLS] <- ONE; X$z <- X$w + X$k } | { X <- COLS; for (i in 1:2) X <- c(X[1], "k"); X <- FRAME[X] }
        | { X <- matrix(NA, 2, 2, dimnames = list(NULL, vars)); for (i in COLS) X[2, i] <- ONE } | { X <- NUMBERS; names(X) <- COLS; X <- X["w"] + ONE }
        | { X <- c(); for (i in 1:3) X[i] <- ONE } | { X <- NULL; for (i in 1:nrow(FRAME)) X <- c(X, ONE * i) } | knitr::kable(FRAME, align = "c", row.names = TRUE) | knitr::kable(NUMBERS)
        | { X <- c(); for (i in TEXT) X[gsub("b", "", i)] <- ONE } | X <- if (ONE > ONE) NUMBERS else NUMBERS
        | { X <- NUMBERS; X <- nchar(glue::glue("{X} of {s[1]}")) } | X <- format.pval(abs(ONE) / 1000, 3, 0.001) | cat(sprintf("%.2f", ONE))
        | X <- count(data.frame(by = FACTOR), by, .drop = FALSE) | X <- length(Filter(function(part) nrow(part) > 1, split(d, FACTOR)))
        | X <- match.arg(TEXT[1], c("a", "b", "cat", "d", "e")) | X <- binom.test(sum(MASK, na.rm = TRUE), 50)$p.value""",
}
CHOICES = {kind: [each.strip() for each in text.split("|")] for kind, text in GRAMMAR.items()}


def generated(draw, kind, depth):
    leaves = [each for each in CHOICES[kind] if not any(other in each for other in CHOICES)]
    code = draw.choice(CHOICES[kind] if depth else leaves)
    for other in CHOICES:
        while other in code:
            part = generated(draw, other, depth - 1 if draw.random() < 0.6 else 0)
            code = code.replace(other, part if part.isalnum() else f"({part})", 1)
    return code.replace(" OR ", " | ").replace(" OROR ", " || ")


def write_data(folder, seed, rows, missing):
    draw = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "v": draw.normal(0.5, 2, rows).round(seed % 4 and 1),
            "w": draw.integers(1, 4 + seed % 2, rows),
            "k": draw.integers(-2 if seed % 2 else 0, 5, rows),
            "s": draw.choice(["a", "b", "c"] if seed % 3 else ["b", "c", "d", "e"], rows),
            **({"extra": draw.normal(size=rows)} if seed % 5 == 3 else {}),
        }
    ).astype(object)
    data.mask(draw.random(data.shape) < missing).to_csv(folder / "d.csv", index=False, na_rep="NA")


def faults_on_fresh_data(folder, migration, script):
    """For each ported statement that R runs, its fault or None."""
    run = run_script(folder / "script.R", Settings())
    trial = Trial(run, Settings())
    with trial.copy, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        trial.begin(script)
        for outcome, statement in zip(migration.outcomes, run.statements, strict=True):
            if outcome.status == "ported" and not statement.error:
                source = source_of(outcome.translation, script)
                yield statement, source, trial.attempt(outcome.translation, source, statement)
            trial.stream = trial._stream_after(statement)  # one that is skipped may have drawn
            trial.in_r |= dict.fromkeys(statement.assigned, statement)


def outcome_of(fault):
    if fault is None:
        return "agreed"
    return "raised" if fault.raised else "printed NA for NaN" if fault.is_harmless else "differed"


def check(folder, seed, count):
    """The silent differences, and counts of the pairs of statement and table by what happened."""
    draw = random.Random(seed)
    lines = [re.sub(r"\bX\b", f"x{n}", generated(draw, "STATEMENT", 3)) for n in range(count)]
    (folder / "script.R").write_text("\n".join([SETUP, *lines]))
    write_data(folder, 30 * seed + 1, 6, 0.1 * (seed % 2))
    migration = translated(run_script(folder / "script.R", Settings()))
    silent, counts = [], Counter(migration.counts)
    for fresh, (rows, missing) in enumerate([(6, 0), (6, 0.15), (12, 0), (4, 0), (7, 0.1)], 1):
        write_data(folder, 100 * seed + fresh, rows, missing)
        for statement, source, fault in faults_on_fresh_data(folder, migration, migration.script):
            counts[outcome := outcome_of(fault), bool(missing)] += 1
            if outcome == "differed":
                silent.append((statement.text, source, fault.detail))
    return silent, counts


@pytest.mark.parametrize("seed", [1, 2])
def test_ported_statements_hold_on_fresh_inputs(tmp_path, seed):
    silent, counts = check(tmp_path, seed, 150)
    assert silent == []
    assert (
        counts["agreed", True] > 10 * counts["raised", True] + 100
    )  # or raising everywhere would pass


if __name__ == "__main__":
    total = Counter()
    for seed in range(int(sys.argv[2]) if sys.argv[2:] else 3, int(sys.argv[1]) + 3):
        with tempfile.TemporaryDirectory() as folder:
            silent, counts = check(Path(folder), seed, 300)
        total += counts
        print(*silent, sep="\n")
    print(dict(total))
