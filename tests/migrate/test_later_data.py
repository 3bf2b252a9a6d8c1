"""Programs that would be right on the first data only, if a rule assumed anything of them.

Each is migrated without altered data, so that the rules alone must see to it. On the later data it
prints what R prints, or stops with these words.
"""

import shutil

import pytest

from tests.migrate import loans
from tests.migrate.migrations import migrated, python, rscript

pytestmark = [pytest.mark.needs_r, pytest.mark.sweep]

FIT = "fit <- lda(status ~ income + debt, d)\n"
RIGHT = "cat(sum(predict(fit, d)$class == d$status, na.rm = TRUE))"


def outlier(d):
    return d.assign(income=d.income.mask(d.index < 3, 500))


def gaps(d):
    return d.assign(income=d.income.mask(d.index % 7 == 0))


CASES = {
    "whole numbers": (
        "X <- cbind(d$income, d$debt)\nfor (j in 1:2) X[, j] <- X[, j] / sd(X[, j])\ncat(sum(X))",
        lambda d: d.round().astype({"income": int, "debt": int}),
    ),
    "a level that the filter empties": (
        "cat(dplyr::count(subset(transform(d, g = factor(region)), age > 30), g, .drop = FALSE)$n)",
        lambda d: d.assign(age=d.age.mask(d.region == "north", 20)),
    ),
    "capitals among completed rows": (
        'invisible(Sys.setlocale("LC_COLLATE", "en_US.UTF-8"))\ncat(tidyr::complete(d, region)$region)',
        lambda d: d.assign(region=d.region.replace("west", "West")),
    ),
    "a blank column among the numbers' neighbours": (
        "cat(names(dplyr::select_if(d, is.numeric)))",
        lambda d: d.assign(region=None),
    ),
    "a class that is never predicted": (
        'cm <- table(d$status, ifelse(d$income > 60, "good", ifelse(d$income > 45, "late", "bad")))'
        "\ncat(diag(cm) / rowSums(cm))",
        lambda d: d.assign(income=d.income.clip(upper=59)),
    ),
    "a column with the name of a variable": (
        "library(dplyr)\ndebt <- d$debt\n"
        "rich <- function(rows, x) rows %>% filter(income > 0) %>% summarise(m = mean({{ x }}))\n"
        "cat(rich(d, debt)$m, rich(d, debt + 1)$m)",
        lambda d: d.assign(income=d.income.mask(d.index < 20, -1)),
    ),
    "a filter of a list that meets NA": (
        "cat(names(Filter(function(x) mean(x) > 0, split(d$income, d$region))))",
        lambda d: d.assign(income=d.income.mask(d.index == 0)),
    ),
    "an unused NA": (FIT + RIGHT, lambda d: d.assign(region=d.region.mask(d.index == 3), age=None)),
    "a used NA": (FIT + RIGHT + "\ncat('', mean(d$income), nrow(d[d$income > 50, ]))", gaps),
    "lazy draws": (
        "set.seed(1)\nd$income <- ifelse(is.na(d$income), rnorm(nrow(d)), d$income)\ncat(runif(1))",
        gaps,
    ),
    "the type of ifelse": (
        'cat(levels(factor(ifelse(d$income > 400, "huge", d$grade * 5)))[1])',
        outlier,
    ),
    "a lazy default": (
        "f <- function(a, b = a) {\n a <- a[a$income < 400, ]\n nrow(b)\n}\ncat(f(d))",
        outlier,
    ),
    "a loop's copy": (
        "for (e in list(d)) e$income[e$income > 400] <- 5\ncat(sum(d$income))",
        outlier,
    ),
    "a loop without rounds": (
        "i <- 7\nfor (i in which(d$income < 400)) n <- i\ncat(is.null(i))",
        lambda d: d.assign(income=500),
    ),
    "a change in place": (
        "d <- data.table::as.data.table(d)\nd[income > 400, income := 5]\ncat(sum(d$income))",
        outlier,
    ),
    "data that update reads again": (
        FIT + "d <- d[d$income < 400, ]\nfit <- update(fit, . ~ . + age)\ncat(fit$N)",
        outlier,
    ),
    "an edited textbook function": (
        """discriminiant.distance <- function(TrnX1, TrnX2, TstX = NULL, var.equal = FALSE) {
          if (is.null(TstX)) TstX <- rbind(TrnX1, TrnX2)
          w <- mahalanobis(TstX, colMeans(TrnX2), var(TrnX2)) - mahalanobis(TstX, colMeans(TrnX1), var(TrnX1))
          matrix(ifelse(w > 0 & TstX[, 1] < 400, 1, 2), nrow = 1, dimnames = list("blong", 1:nrow(TstX)))
        }
        cat(sum(discriminiant.distance(d[1:45, 2:3], d[46:90, 2:3])))""",
        outlier,
    ),
    "the length of a missing text": (
        "cat(is.na(nchar(d$region[1])))",
        lambda d: d.assign(region=d.region.mask(d.index == 0, "NA")),
    ),
    "a matrix's repeated row names": (
        """cells <- which(d[d$age > 0, 2:3] > 400, arr.ind = TRUE)
        write.csv(cells, "cells.csv")
        cat(readLines("cells.csv"))""",
        lambda d: outlier(d).assign(debt=d.debt.mask(d.index < 2, 500)),
    ),
    "NaN": (
        "tab <- table(factor(d$status, c('bad', 'good', 'late')), d$grade)\ncat(is.na(mean(diag(prop.table(tab, 1)))))",
        lambda d: d.replace({"late": "good"}),
    ),
    "a share of nothing": (
        """tab <- table(factor(d$status, c("bad", "good", "late")), factor(d$grade, 1:3))
        recall <- diag(tab) / rowSums(tab)
        late <- tab[3, 3] / sum(tab[3, ])
        cat(round(recall, 2), paste(late), is.na(as.character(late)), format(late), "")
        f1 <- 2 * recall / (1 + recall)
        f1[is.nan(f1)] <- 0
        cat(mean(f1))""",
        lambda d: d.replace({"late": "good"}),
    ),
    "NaN or NA": (
        "share <- sum(d$income > 50) / sum(d$income > 40)\ncat(is.nan(share))",
        gaps,
        "NA or NaN",
    ),
    "NaN in R": (
        "ratio <- d$income / d$debt\ncat(sum(rapply(list(ratio), is.nan)))",
        lambda d: d.assign(income=d.income.mask(d.index < 3, 0), debt=d.debt.mask(d.index < 2, 0)),
    ),
    "a missing name in a list": (
        "cat(names(Map(function(a, b) b, d$id[1:2], 1:2)))",
        lambda d: d.assign(id=d.id.mask(d.index == 0, "NA")),
        "a name is missing",
    ),
    "the mark of na.omit": ("x <- na.omit(d$income)\ncat(is.vector(x))", gaps),
    "components without a direction": (
        "cat(princomp(d[2:4])$scores[1, ])",
        lambda d: d.assign(income=1),
        "only rounding decides",
    ),
    "a column that a loop begins": (
        """for (i in 1:nrow(d)) if (d$income[i] > 40) d$flag[i] <- "high" else d$flag[i] <- "low"
        d$huge[d$income > 400] <- 1
        if (max(d$income) > 400) d$odd <- TRUE
        cat(table(d$flag), sum(d$huge, na.rm = TRUE), is.null(d$odd))""",
        outlier,
    ),
    "a count that is missing": (
        'n <- sum(d$income > 50)\ncat(n, sprintf("%d", n), paste(n * 2), sum(d$income > 0) * 2000)',
        gaps,
    ),
    "a note on no rows": (
        """library(dplyr)
        alerts <- d %>% filter(income > 40) %>% mutate(note = paste("check", id))
        wide <- alerts %>% count(status) %>% tidyr::pivot_wider(names_from = status, values_from = n)
        cat(nrow(alerts), dim(wide))""",
        lambda d: d.assign(income=1),
    ),
    "the kind of a blank column": (
        "cat(sum(d$age, na.rm = TRUE), sum(sapply(d, is.numeric)))",
        lambda d: d.assign(age=None),
        "column age is asked for",
    ),
    "a blank column among those chosen by kind": (
        "library(dplyr)\ncat(sum(d$age, na.rm = TRUE), ncol(select(d, where(is.numeric))))",
        lambda d: d.assign(age=None),
        "column age is asked for",
    ),
    "distances from columns in another order": (
        'x <- d[c("income", "debt")]\ncat(mahalanobis(d[1:3, 2:3], colMeans(x), cov(x)))',
        lambda d: d[["id", "debt", "income", "age", "region", "status", "grade"]],
    ),
    "a missing name in a vector": (
        "n <- c()\nfor (k in unique(d$region)) n[k] <- sum(d$region %in% k)\ncat(n)",
        lambda d: d.assign(region=d.region.mask(d.index == 5, "NA")),
    ),
    "a list filled under a missing name": (
        "n <- list()\nfor (k in unique(d$region)) n[[k]] <- 1\ncat(names(n), unlist(n))",
        lambda d: d.assign(region=d.region.mask(d.index == 5, "NA")),
    ),
    "padded Chinese text": (
        'cat(gsub(" ", "_", sprintf("%-8s|%7s", d$region[1], d$region[1])))',
        lambda d: d.assign(region="华东"),
    ),
    "the variance of one row": (
        "cat(tapply(d$income, d$region, var), cov(d$income[d$age > 200], d$debt[d$age > 200]))",
        lambda d: d.assign(region=d.region.mask(d.index == 5, "alone")),
    ),
    "ties in a ranking": (
        "cat(d[order(-d$age), ]$id, d[order(d$age, decreasing = TRUE), ]$id, d[order(d$age), ]$id)",
        lambda d: d.assign(age=(d.age // 20).mask(d.index % 9 == 0)),
    ),
    "eigenvalues that rounding makes complex": (
        """e <- if (max(d$income) > 400) 1e-17 else 0
        m <- matrix(c(2, 0, 0, 1, 0, -e, 3, e, 0), 3)
        cat(Re(eigen(m)$values)[1], Re(eigen(m, only.values = TRUE)$values)[1])""",
        outlier,
    ),
    "a variable that equals a column at first": (
        """age <- d$age
        capped <- as.data.frame(lapply(d[2:4], function(x) pmin(x, 400)))
        cat(with(capped, sum(age)))""",
        lambda d: d.assign(age=d.age.mask(d.index == 0, 500)),
    ),
    "round amounts in columns that are chosen as the program runs": (
        """for (i in 1:nrow(d)) d$copy[i] <- d$age[i]
        cat(paste0("K", d$copy[1]), as.data.frame(lapply(d, as.character))$age[1], "")
        cat(paste(hist(d$age, plot = FALSE)$breaks), "")
        for (name in c("id", "age")) d[[name]] <- as.character(d[[name]])
        cat(d$age[1])""",
        lambda d: d.assign(age=100000 * (1 + d.index % 3)),
    ),
    "repeated names": (
        "m <- as.matrix(d[2:3])\nrownames(m) <- d$id\ncat(length(apply(m, 1, which.max)))",
        lambda d: d.assign(id=d.id.str[:3]),
    ),
    "row numbers": (
        'write.csv(d[d$income < 400, 1:2], "o.csv")\ncat(sum(read.csv("o.csv")$X))',
        outlier,
    ),
    "scipen": ("options(scipen = 99)\ncat(paste(max(d$income) * 200))", outlier),
    "digits of other scripts": (
        'cat(length(unique(gsub("\\\\d", "", d$region))))',
        lambda d: d.assign(region=d.region.mask(d.index == 0, "north３")),
    ),
    "the signs of eigen": ("cat(sign(eigen(cor(d[2:4]))$vectors[1, ]))", lambda d: loans.loans(8)),
    "an untaken branch": (
        "library(dplyr)\nif (max(d$income) > 400) d <- mutate(d, age = age - mean(age), .by = region)\ncat(max(d$age))",
        outlier,
    ),
    "a stray cell": (
        FIT + RIGHT,
        lambda d: d.assign(debt=d.debt.astype(object).mask(d.index == 4, "?")),
        "line 6, column 'debt'",
    ),
    "a stray cell after a loop over columns": (
        'for (v in "debt") d[is.na(d[[v]]), v] <- 0\nd$age[d$age > 100] <- NA\ncat(cut(d$age, 2))',
        lambda d: d.assign(age=d.age.astype(object).mask(d.index == 4, "?")),
        "line 6, column 'age'",
    ),
    "a column that is gone": (FIT + RIGHT, lambda d: d.drop(columns="debt"), "'debt'"),
    "a column that hides a variable": (
        "cutoff <- 50\ncat(nrow(subset(d, income > cutoff)))",
        lambda d: d.assign(cutoff=0),
        "would hide the script's variable",
    ),
    "labels that no longer fit": (
        'cat(levels(factor(d$grade, labels = c("a", "b", "c"))))',
        lambda d: d[d.grade > 1],
        "3 labels for the 2 levels",
    ),
    "labels that became numbers": (
        "two <- d[d$region %in% unique(d$region)[1:2], ]\ncat(names(table(two$region)))",
        lambda d: d.assign(region=d.region.factorize()[0] + 9),
        "sorts before '9'",
    ),
    "a predictor that became numbers": (
        "e <- data.frame(status = d$status, where = d$region)\ncat(lda(status ~ ., e)$svd)",
        lambda d: d.assign(region=d.region.factorize()[0]),
        "R would take as amounts",
    ),
    "names from R": (
        "e <- data.frame(n = abbreviate(d$id[1:2], 9, named = d$income[1] > 400))\ncat(rownames(e))",
        outlier,
    ),
    "the beginning of a row's name": (
        'rownames(d) <- d$id\ncat(nrow(na.omit(d["L003", ])))',
        lambda d: d.assign(id=d.id.replace("L003", "L0030")),
        "R would take 'L0030'",
    ),
    "groups of no rows": (
        'cat(names(plyr::ddply(d[d$income < 400, ], "region", plyr::summarise, n = sum(age))))',
        lambda d: d.assign(income=500),
        "has no rows",
    ),
    "a later piece that is the file's first rows": (
        'cat(rownames(rbind(d[d$status == "good", ], d[d$status == "bad", ])))',
        lambda d: d.sort_values("status"),
    ),
    "a value that is its column's mean": (
        "cat(sum(d$income > colMeans(d[2:3])[1]))",
        lambda d: d[:9].assign(income=[0.3, 0.6, 5.8, 3.9, 2.3, 2.2, 1.2, 0.6, 2.9]),
    ),
    "tables of other groups": (
        "old <- d[d$age > 50, ]\n"
        "cat(tapply(d$age, d$region, max) - tapply(old$age, old$region, min))",
        lambda d: d.assign(region=d.region.mask(d.age > 50, "north")),
        "cannot be paired with one of 'north'",
    ),
    "text that is all blank": (
        "cat(sum(is.na(d$region)), nchar(d$region[1]))",
        lambda d: d.assign(region=""),
    ),
    "round amounts": ("cat(d$age[1], max(d$age))", lambda d: d.assign(age=100000)),
    "nothing to write": (
        "bad <- NULL\nfor (i in 1:3) if (d$income[i] < 400) bad <- rbind(bad, d[i, ])\n"
        'write.csv(bad, "bad.csv")\ncat(readLines("bad.csv"))',
        outlier,
    ),
    "a column that the script makes": (
        'd$note[d$age > 50] <- "old"\ncat(sum(is.na(d$note)))',
        lambda d: d.assign(note_of_last_year="young"),
    ),
    "a column under a computed name": (
        "for (k in unique(d$status)) d[[k]] <- as.numeric(d$status == k)\n"
        "if (is.null(d$new)) d$new <- 0\ncat(sum(d$new))",
        lambda d: d.assign(status=d.status.replace("late", "new")),
    ),
    "a blank label as a column's name": (
        "for (k in unique(d$region)) d[[k]] <- as.numeric(d$region == k)\ncat(names(d))",
        lambda d: d.assign(region=d.region.replace("north", "")),
    ),
    "a missing label as a column's name": (
        "for (k in unique(d$region)) d[[k]] <- 1\ncat(names(d))",
        lambda d: d.assign(region=d.region.mask(d.index == 3)),
        "the name of a column that is to be assigned is missing",
    ),
    "the names of no rows": (
        "m <- as.matrix(d[d$income < 400, 2:3])\nlabels <- rownames(m)\ncat(is.null(labels))",
        lambda d: d.assign(income=500),
    ),
    "nothing to unlist": (
        "found <- unlist(lapply(which(d$income < 400), function(i) d$age[i]))\ncat(is.null(found))",
        lambda d: d.assign(income=500),
    ),
    "empty vectors to unlist": (
        "found <- unlist(lapply(2:3, function(j) which(d[[j]] > 0)))\ncat(is.null(found))",
        lambda d: d.assign(income=0, debt=0, age=0),
        "whether R would have NULL",
    ),
    "a table of one row beside a longer one": (
        "a <- aggregate(income ~ status, d, mean)\n"
        "b <- aggregate(income ~ status, d[d$age > 50, ], mean)\ncat(sum(a[-1] - b[-1]))",
        lambda d: d.assign(status=d.status.mask(d.age > 50, "late")),
        "do not conform",
    ),
    "an item that is gone": (
        'parts <- split(d$age, d$status)\ncat(is.null(parts$late), is.null(parts[["late"]]))',
        lambda d: d.assign(status=d.status.replace("late", "new")),
    ),
    "text stored among round amounts": (
        'e <- d\nd$age[1] <- "hidden"\ne[which(e$income > 60), "age"] <- "hidden"\ncat(d$age[2], unique(e$age))',
        lambda d: d.assign(age=100000),
    ),
    "no columns, and no rows to search": (
        'write.csv(d[1:2, colSums(is.na(d)) == 0, drop = FALSE], "o.csv")\ncat(readLines("o.csv"))\n'
        "tab <- table(d$status, d$region)\ncat('', colnames(tab)[apply(tab, 1, which.max)])",
        lambda d: d.mask(d.index.to_series() < 1, axis=0).assign(status=None, region=None),
    ),
    "NaN as a level": (
        "cat(nlevels(factor(round(sqrt(d$income)))))",
        lambda d: d.assign(income=d.income.mask(d.index < 2, -1)),
        "whether R would have NA or NaN",
    ),
    "NaN as text": (
        "cat(is.na(as.character(mean(d$income[d$age > 50]))))",
        lambda d: d.assign(age=20),
        "whether R would have NA or NaN",
    ),
    "NaN beside NA": (
        "cat(length(unique(d$debt / d$income)))",
        lambda d: gaps(d).assign(debt=0).replace({"income": {d.income[1]: 0}}),
        "whether R would have NA or NaN",
    ),
    "NaN as a first repeat": (
        "cat(anyDuplicated(sqrt(d$income)))",
        lambda d: gaps(d.assign(income=d.income.mask(d.index == 1, -1))),
        "whether R would have NA or NaN",
    ),
    "NA among the rows to replace": (
        'd[d$income > 60, "debt"] <- 0\ncat(sum(d$debt))',
        gaps,
        "cannot choose the rows to replace",
    ),
    "names that a branch changes": (
        'kept <- c("income", "debt")\nif (anyNA(d$income)) kept[1] <- "region"\n'
        "for (name in kept) cat(is.numeric(d[[name]]), '')",
        gaps,
    ),
    "names that a loop changes": (
        'kept <- c("income", "debt")\nfor (k in which(is.na(d$income))) {\n'
        '  cat(is.numeric(d[[kept[1]]]), "")\n  kept <- c("region", "debt")\n}\ncat(1)',
        gaps,
    ),
    "a stray cell among named columns": (
        'kept <- c("income", "debt")\nfor (name in kept) cat(sum(d[[name]] > 50), "")',
        lambda d: d.assign(debt=d.debt.astype(object).mask(d.index == 2, "n/a")),
        "n/a",
    ),
    "a variable that assign reaches only later": (
        'n_new <- 0\nfor (k in unique(d$status)) assign(paste0("n_", k), 1)\ncat(n_new)',
        lambda d: d.replace({"late": "new"}),
    ),
    "a table that assign first leaves as it is": (
        'd <- d[2:3]\nfor (name in "d") assign(name, head(get(name), 200))\ncat(nrow(d))',
        lambda d: d.sample(300, replace=True, random_state=1),
    ),
    "a load in a branch": (
        'cut <- 7\nsave(cut, file = "p.RData")\ncut <- 5\n'
        'if (anyNA(d$income)) load("p.RData")\ncat(cut)',
        gaps,
    ),
    "an assign in a function": (
        'ok <- TRUE\nmark <- function(x) assign("ok", !anyNA(x), envir = .GlobalEnv)\n'
        "mark(d$income)\ncat(ok)",
        gaps,
    ),
    "an eval that assigns besides giving a value": (
        'cut <- 5\nn <- eval(parse(text = if (anyNA(d$income)) "cut <- 7" else "1"))\ncat(n, cut)',
        gaps,
    ),
    "a removal in a branch": (
        'ok <- TRUE\nif (anyNA(d$income)) rm(ok)\ncat(exists("ok"), if (exists("ok")) ok)',
        gaps,
        "The R code was: ok",
    ),
    "names that are collected only later": (
        "limit <- c(income = 5, debt = 6)\nused <- c()\n"
        "for (v in names(limit)) if (anyNA(d[[v]])) used <- c(used, 2 * limit[v])\n"
        'cat("gaps:", names(used), if (length(used)) used["income"])',
        gaps,
    ),
    "a name that is asked for only later": (
        "gaps <- colSums(is.na(d[2:3]))\nworst <- gaps[which.max(gaps)]\n"
        "cat(1)\nif (worst > 0) cat(names(worst))",
        gaps,
    ),
    "round amounts in a column of any kind": (
        'for (v in c("age", "region")) cat(d[[v]][1], "")\n'
        "d[, 3:4][is.na(d[, 3:4])] <- 0\ncat(paste(d$age[1]))",
        lambda d: d.assign(age=100000),
    ),
    "a column that the script can do without": (
        'for (v in c("income", "debt")) if (v %in% names(d)) cat(mean(d[[v]]), "")',
        lambda d: d.drop(columns="debt"),
    ),
    "a stray cell that the script cleans": (
        "d$debt <- as.numeric(d$debt)\ncat(mean(d$debt, na.rm = TRUE))",
        lambda d: d.assign(debt=d.debt.astype(object).mask(d.index == 2, "n/a")),
    ),
    "an empty column that the script passes over": (
        'for (v in c("income", "debt")) if (is.numeric(d[[v]])) cat(mean(d[[v]]), "")',
        lambda d: d.assign(debt=None),
    ),
    "distances that a branch takes as a matrix": (
        "gaps <- dist(d[1:5, 4])\ncat(max(gaps), '')\nif (anyNA(d$income)) cat(dim(scale(gaps)))",
        gaps,
    ),
    "the row names of counted rows": (
        "cat(rownames(dplyr::add_count(d[!is.na(d$income), ], status))[1:3])",
        gaps,
    ),
    "a length that is no whole number": (
        "cat(length(seq(length.out = nrow(d) / 2)), length(rep(1, length.out = nrow(d) / 2)))",
        lambda d: d[:7],
    ),
    "two-way tables of other shapes": (
        "old <- d[d$age > 50, ]\ncat(table(d$status, d$region) + table(old$status, old$region))",
        lambda d: d.assign(region=d.region.mask(d.age > 50, "north")),
        "do not conform",
    ),
    "the labels of a sum": (
        "total <- 0\nfor (k in 1:2) total <- total + table(d$status[d$age %% 2 == k - 1], d$grade[d$age %% 2 == k - 1])\n"
        'write.csv(total, "total.csv")\ncat(readLines("total.csv"))',
        lambda d: d.assign(status=d.status.mask((d.age % 2 == 1) & (d.status == "late"), "new")),
    ),
    "round amounts among text": (
        'cat(ifelse(d$income > 60, d$age, "none")[1:9], sprintf("%s", d$age[1]))\n'
        "cat(paste(tidyr::replace_na(d$age, 0))[1])",
        lambda d: d.assign(age=100000),
    ),
    "columns in another order": (
        "a <- d[d$grade == 1, 2:4]\nb <- d[d$grade == 2, c(3, 2, 4)]\n"
        "cat(colMeans(a) - colMeans(b), colMeans(a) - colMeans(d[2:4]))",
        lambda d: d[["id", "age", "income", "debt", "region", "status", "grade"]],
    ),
    "a frame from a list numbers its rows afresh": (
        "e <- as.data.frame(lapply(na.omit(d)[2:3], sqrt))\ncat(rownames(e)[1:9])",
        gaps,
    ),
    "a blank name": (
        "n <- c()\nfor (g in unique(d$region)) n[g] <- sum(d$region == g)\ncat(n)",
        lambda d: d.assign(region=d.region.mask(d.index < 4, "")),
    ),
    "NA that the second condition decides": (
        "n <- 0\nfor (x in d$income) if (x > 50 && !is.na(x)) n <- n + 1\ncat(n)",
        gaps,
    ),
    "Chinese words to separate": (
        'cat(tidyr::separate(d, region, c("a", "b"))$a[1])',
        lambda d: d.assign(region="华 东"),
        "takes only ASCII",
    ),
    "a month in which a loop collects nothing": (
        """ids <- c(); ages <- c()
        for (i in 1:nrow(d)) if (d$income[i] > 60) { ids <- c(ids, d$id[i]); ages <- c(ages, d$age[i]) }
        found <- data.frame(id = ids, age = ages); total <- 0
        for (age in ages) total <- total + age
        kept <- list(); kept$ids <- ids; kept$n <- 1
        cat(dim(found), total, sum(ages * 2), sum(is.na(ages)), is.null(sort(unique(ids))))
        cat("", length(d$debt[ages]), length(kept), paste("first:", head(ids, 1)))""",
        lambda d: d.assign(income=1),
    ),
    "the first of nothing": (
        'ids <- c()\nfor (i in which(d$income > 60)) ids <- c(ids, d$id[i])\ncat(paste("first:", ids[1]))',
        lambda d: d.assign(income=1),
        "still NULL",
    ),
    "a fit's rows again, after its table has gained columns": (
        FIT + "d$guess <- predict(fit)$class\nd$score <- predict(fit)$x[, 1]\ncat(sum(d$score^2))",
        outlier,
    ),
    "a fit's rows again, after one of its columns has changed": (
        FIT + "d$debt[d$income > 400] <- 0\ncat(sum(predict(fit)$x^2))",
        outlier,
    ),
    "a fit's rows again, after a column that it takes by number has changed": (
        """fit <- lda(status ~ income, d[d[, 3] < 400, ])
        d$debt[d$income > 400] <- 500
        cat(length(predict(fit)$class))""",
        outlier,
    ),
    "rows without a class or group": (
        """set.seed(1); f <- factor(ifelse(d$income > 55, "high", "low"))
        cat(caret::upSample(d, f)$age, rowsum(d$age, f), rownames(rowsum(d$age, f)), runif(1))""",
        gaps,
    ),
    "pieces of which one has a blank name": (
        "cat(rownames(do.call(rbind, split(d, d$region))))",
        lambda d: d.assign(region=d.region.mask(d.index < 4, "")),
    ),
    "text that reads NA, in readr's file": (
        """readr::write_csv(data.frame(note = toupper(d$region)), "notes.csv")
        cat(readLines("notes.csv"))""",
        lambda d: d.assign(region=d.region.mask(d.index < 4, "na")),
    ),
    "a third class, and so a second discriminant": (
        'd <- d[d$status != "late", ]\n' + FIT + "d$score <- predict(fit)$x\ncat(sd(d$score))",
        lambda d: d.assign(status=d.status.mask(d.index < 9, "open")),
        "give 2 ('LD1', 'LD2'), as there are more than two groups",
    ),
    "integers that overflow": (
        "cat(sum(d$age * d$grade))",
        lambda d: d.assign(age=d.age * 10**5, grade=d.grade * 10**4),
        "overflows R's integers",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_later_data(folder, name):
    code, change, *refusal = CASES[name]
    migration = migrated(folder, f'library(MASS)\nd <- read.csv("loans.csv")\n{code}')
    assert migration.problem is None
    change(loans.loans()).to_csv(folder / "loans.csv", index=False, na_rep="NA")
    ours = python("out/analysis.py", folder=folder, with_r=True)
    if refusal:
        assert refusal[0] in ours.stderr.splitlines()[-1]
    else:
        theirs = rscript("analysis.R", folder=folder).stdout
        assert (ours.stdout.split(), bool(theirs)) == (theirs.split(), True), ours.stderr


def test_row_names_that_come_later_stop_the_program_and_at_first_are_kept(folder):
    code = 'd <- read.csv("loans.csv")\nd$n <- seq_len(nrow(d)) + d$age\ncat(rownames(d)[2])'
    assert migrated(folder, code).problem is None
    loans.loans().set_index("id").to_csv(folder / "loans.csv", index_label=False)
    assert "one name fewer" in python("out/analysis.py", folder=folder).stderr
    shutil.rmtree(folder / "out")
    assert migrated(folder, code).problem is None
    assert python("out/analysis.py", folder=folder).stdout == loans.loans().id[1]


def test_a_stored_frame_may_later_have_the_row_numbers_of_a_filter(folder):
    def store(rows):
        (folder / "store.R").write_text(f'saveRDS(read.csv("loans.csv")[{rows}, ], "d.rds")')
        rscript("store.R", folder=folder)

    store("")
    code = (
        'd <- readRDS("d.rds")\nd$n <- cumsum(d$age) + as.numeric(factor(d$region))\ncat(d$n[1:3])'
    )
    assert migrated(folder, code).problem is None
    store("c(9, 2, 30, 4)")
    theirs = rscript("analysis.R", folder=folder).stdout
    assert (python("out/analysis.py", folder=folder).stdout, len(theirs.split())) == (theirs, 3)
