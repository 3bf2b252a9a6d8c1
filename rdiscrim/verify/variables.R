# A formula's variables, wherever they live, from the model frame that R itself built.

references_in <- function(code) {
  if (is.name(code) && !nzchar(as.character(code))) return(NULL)  # the gap in d[, 1]
  if (is.name(code) || (is.call(code) && identical(code[[1]], quote(`$`)))) return(list(code))
  if (is.call(code)) unlist(lapply(as.list(code)[-1], references_in), recursive = FALSE)
}

# The per-row variables that `code` reads, the `sources` of those that are not in `data`, and `code`
# with its single-valued variables written out.
resolve <- function(code, data, scope) {
  columns <- list()
  constants <- list()
  sources <- list()
  for (reference in references_in(code)) {
    name <- as.character(if (is.call(reference)) reference[[3]] else reference)
    plain <- is.name(reference) || is.name(reference[[2]])
    value <- if (plain) tryCatch(eval(reference, data, scope), error = function(e) NULL)
    if (!is.atomic(value) || is.null(value) || name %in% c("T", "F", "pi") && !name %in% names(data)) next
    if (length(value) == 1 && is.name(reference) && !name %in% names(data)) {
      constants[[name]] <- unname(value)
    } else {
      columns[[name]] <- value
      if (!is.list(data) || !identical(data[[name]], value)) sources[[name]] <- reference
    }
  }
  list(columns = columns, sources = sources, constants = names(constants), code = eval(call("substitute", code, constants)))
}

note_model_frame <- function(record, data, built) {
  terms <- attr(built, "terms")
  variables <- resolve(attr(terms, "variables"), data, environment(terms))$columns
  if (startsWith(record$name, "predict")) {
    if ("newdata" %in% names(record$values)) {
      named <- vapply(references_in(attr(terms, "variables")), code_text, "")
      record$ignored_newdata <- !any(gsub("`", "", named) %in% names(data))
    }
    record$values$reread <- variables
    record$values$reread_rows <- rows_of(built, data, variables)
    return()
  }
  formula <- record$frame$formula
  attributes(formula) <- NULL
  # With d[, 1] in the formula, the twin is the x and grouping that R goes on to fit.
  if (any(c("[", "[[") %in% all.names(formula))) return()
  if ("." %in% all.names(formula) && is.list(data)) variables <- utils::modifyList(as.list(data), variables)
  usual <- identical(unname(getOption("contrasts")), c("contr.treatment", "contr.poly"))
  recoded <- function(v) !is.numeric(v) && (!usual || !is.null(attr(v, "contrasts")))
  if (any(vapply(built[-1], recoded, NA))) record$obstacle <- "it uses contrasts other than R's defaults."
  resolved <- resolve(formula, data, environment(terms))
  record$formula <- code_text(resolved$code)
  record$constants <- resolved$constants
  labels <- function(code) vapply(as.list(code)[-1], code_text, "")
  written <- attr(terms, "variables")
  record$relabelled <- stats::setNames(labels(resolve(written, data, environment(terms))$code), labels(written))
  sources <- resolved$sources
  if (!is.null(record$spelt$subset)) {
    record$values$rows <- rows_of(built, data, variables)
    condition <- resolve(record$spelt$subset, data, environment(terms))
    extra <- condition$columns[setdiff(names(condition$columns), names(variables))]
    fits_in <- all(lengths(extra) == NROW(variables[[1]])) && !("." %in% all.names(formula) && length(extra))
    if (is.call(condition$code) && fits_in) {
      record$condition <- code_text(condition$code)
      variables <- c(variables, extra)
      record$constants <- union(record$constants, condition$constants)
      sources <- utils::modifyList(sources, condition$sources)
    }
  }
  if (length(sources)) record$spelt$data <- gathering(record$spelt$data, sources, "." %in% all.names(formula))
  if (all(vapply(variables, function(v) is.null(dim(v)), NA)) && length(unique(lengths(variables))) == 1) {
    variables <- list2DF(variables)
    if (identical(nrow(data), nrow(variables))) attr(variables, "row.names") <- .row_names_info(data, 0L)
  }
  record$values$data <- variables
}

# R code for the data that hold a formula's variables, of which `sources` lie outside `given`.
gathering <- function(given, sources, dotted) {
  owners <- unique(lapply(sources, function(source) if (is.call(source)) source[[2]]))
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
  ifelse(is.na(found), match(sub("\\.[0-9]+$", "", row.names(built)), known), found)
}

# A fit's column names as the twin has them, whose formula has single-valued variables written out.
relabel <- function(fit, labels) {
  for (old in names(labels)[names(labels) != labels]) {
    colnames(fit$means) <- gsub(old, labels[[old]], colnames(fit$means), fixed = TRUE)
    dimnames(fit$scaling)[[1]] <- colnames(fit$means)
  }
  fit
}
