# A formula's variables, wherever they live, from the model frame that R itself built.

references_in <- function(code) {
  if (is.name(code) && !nzchar(as.character(code))) return(NULL)  # the gap in d[, 1]
  if (is.name(code) || (is.call(code) && identical(code[[1]], quote(`$`)))) return(list(code))
  if (is.call(code)) unlist(lapply(as.list(code)[-1], references_in), recursive = FALSE)
}

# Whether Python would spell a name, or frame$name, for this value alone. R's $ takes a part of a
# name, and a.b and a_b are one name in Python.
is_plainly_named <- function(code, scope) {
  owner <- as.character(if (is.call(code)) code[[2]] else code)
  respelt <- chartr(".", "_", owner)
  if (respelt != owner && exists(respelt, scope) && !is.function(get(respelt, scope))) return(FALSE)
  is.name(code) || as.character(code[[3]]) %in% names(get0(owner, scope))
}

as_literal <- function(value) {
  value <- if (is.numeric(value)) as.double(value) else as.vector(value)
  if (length(value) == 1 && is.numeric(value) && isTRUE(value < 0)) call("(", value) else value
}

value_of <- function(reference, data, scope) {
  column <- if (is.name(reference) && is.list(data)) .subset2(data, as.character(reference))
  if (is.null(column)) tryCatch(eval(reference, data, scope), error = function(e) NULL) else column
}

# The variables of n rows that `code` reads, the `sources` of those that are not in `data`, and
# `code` with its other variables, such as a degree or breaks, written out.
resolve <- function(code, data, scope, n) {
  columns <- list()
  constants <- list()
  sources <- list()
  for (reference in references_in(code)) {
    name <- as.character(if (is.call(reference)) reference[[3]] else reference)
    plain <- is.name(reference) || is.name(reference[[2]])
    value <- if (plain) value_of(reference, data, scope)
    if (!is.atomic(value) || is.null(value) || name %in% c("T", "F", "pi") && !name %in% names(data)) next
    if (NROW(value) != n && is.name(reference) && !name %in% names(data)) {
      constants[[name]] <- as_literal(value)
    } else {
      columns[[name]] <- value
      given <- is.list(data) && identical(.subset2(data, name), value)
      if (!given) sources[[name]] <- if (is_plainly_named(reference, scope)) reference else call("I", reference)
    }
  }
  list(columns = columns, sources = sources, constants = names(constants), code = eval(call("substitute", code, constants)))
}

# How many rows a formula's variables have, before any are left out: the most that one of them has.
rows_in <- function(code, data, scope) {
  size <- function(reference) NROW(value_of(reference, data, scope))
  max(0, vapply(references_in(code), size, 0))
}

indexes <- function(formula) any(c("[", "[[") %in% all.names(formula))

# With d[, 1] in its formula, a fit's twin has no formula, so it predicts from the matrix that R builds.
note_model_matrix <- function(record, built) {
  x <- stats::model.matrix(attr(built, "terms"), built, contrasts = record$values$object$contrasts)
  x <- x[, colnames(x) != "(Intercept)", drop = FALSE]
  if (!"newdata" %in% names(record$values)) return(record$values$reread <- x)
  record$values$newdata <- x
  record$written$newdata <- call("model.matrix", record$written$object, record$written$newdata)
}

note_model_frame <- function(record, data, built) {
  terms <- attr(built, "terms")
  n <- rows_in(attr(terms, "variables"), data, environment(terms))
  found <- resolve(attr(terms, "variables"), data, environment(terms), n)
  variables <- found$columns
  if (startsWith(record$name, "predict")) {
    if ("newdata" %in% names(record$values)) {
      named <- vapply(references_in(attr(terms, "variables")), code_text, "")
      record$ignored_newdata <- !any(gsub("`", "", named) %in% names(data))
    }
    if (indexes(record$values$object$terms)) return(note_model_matrix(record, built))
    record$values$reread <- variables
    record$values$reread_rows <- rows_of(built, data, variables)
    return()
  }
  formula <- record$frame[[if (record$name == "train") "form" else "formula"]]
  attributes(formula) <- NULL
  # With d[, 1] in the formula, the twin is the x and grouping that R goes on to fit.
  if (indexes(formula)) return()
  if ("." %in% all.names(formula) && is.list(data)) variables <- replace(as.list(data), names(variables), variables)
  usual <- identical(unname(getOption("contrasts")), c("contr.treatment", "contr.poly"))
  recoded <- function(v) !is.numeric(v) && (!usual || !is.null(attr(v, "contrasts")))
  if (any(vapply(unclass(built)[-1], recoded, NA))) record$obstacle <- "it uses contrasts other than R's defaults."
  resolved <- resolve(formula, data, environment(terms), n)
  record$formula <- code_text(resolved$code)
  record$constants <- resolved$constants
  labels <- function(code) vapply(as.list(code)[-1], code_text, "")
  if (length(found$constants)) record$relabelled <- stats::setNames(labels(found$code), labels(attr(terms, "variables")))
  sources <- resolved$sources
  if (!is.null(record$written$subset)) {
    record$values$rows <- rows_of(built, data, variables)
    condition <- resolve(record$written$subset, data, environment(terms), n)
    extra <- condition$columns[setdiff(names(condition$columns), names(variables))]
    fits_in <- all(lengths(extra) == NROW(variables[[1]])) && !("." %in% all.names(formula) && length(extra))
    if (is.call(condition$code) && fits_in) {
      record$condition <- code_text(condition$code)
      variables <- c(variables, extra)
      record$constants <- union(record$constants, condition$constants)
      sources <- utils::modifyList(sources, condition$sources)
    }
  }
  if (length(sources)) record$written$data <- gathering(record$written$data, sources, "." %in% all.names(formula))
  if (all(vapply(variables, function(v) is.null(dim(v)), NA)) && length(unique(lengths(variables))) == 1) {
    variables <- list2DF(variables)
    if (identical(nrow(data), nrow(variables))) attr(variables, "row.names") <- .row_names_info(data, 0L)
  }
  record$values$data <- variables
}

# R code for the data that hold a formula's variables, of which `sources` lie outside `given`.
gathering <- function(given, sources, dotted) {
  owners <- unique(lapply(sources, function(source) if (is.call(source) && identical(source[[1]], quote(`$`))) source[[2]]))
  if (is.null(given) && !dotted && length(owners) == 1 && is.name(owners[[1]])) return(owners[[1]])
  names(sources)[vapply(sources, is.name, NA)] <- ""
  as.call(c(quote(data.frame), given, sources))
}

# The positions of a model frame's rows in its data. R writes a repeated row 5 as 5.1.
rows_of <- function(built, data, variables) {
  n <- NROW(variables[[1]])
  known <- if (is.data.frame(data) && nrow(data) == n) row.names(data) else names(variables[[1]])
  if (is.null(known)) known <- as.character(seq_len(n))
  found <- match(row.names(built), known)
  repeated <- is.na(found)
  replace(found, repeated, match(sub("\\.[0-9]+$", "", row.names(built)[repeated]), known))
}

# A fit's column names as the twin has them, whose formula has single-valued variables written out.
relabel <- function(fit, labels) {
  for (old in names(labels)[names(labels) != labels]) {
    colnames(fit$means) <- gsub(old, labels[[old]], colnames(fit$means), fixed = TRUE)
    dimnames(fit$scaling)[[1]] <- colnames(fit$means)
  }
  fit
}
