# The R side of RSession. It is sourced after wire.R.

# Gives a vector from Python the attributes that its wire form lists.
dress <- function(values, class = NULL, levels = NULL, names = NULL, dim = NULL, dimnames = NULL,
                  axes = NULL, nrow = NULL, row.names = NULL) {
  if (!is.null(axes)) names(dimnames) <- axes
  if (!is.null(nrow) && is.null(row.names)) row.names <- .set_row_names(nrow)
  attributes(values) <- list(
    names = names, dim = dim, dimnames = dimnames, levels = levels, row.names = row.names,
    tzone = if ("POSIXct" %in% class) "UTC", class = class
  )
  values
}

evaluate <- function(code, names, inputs) {
  warnings <- character()
  note <- function(condition) {
    warnings <<- c(warnings, conditionMessage(condition))
    invokeRestart("muffleWarning")
  }
  scope <- list2env(stats::setNames(inputs, names), envir = new.env(parent = globalenv()))
  outcome <- tryCatch(
    withCallingHandlers({
      value <- eval(parse(text = code, keep.source = FALSE, encoding = "UTF-8"), scope)
      list(result = json_value(value))
    }, warning = note),
    error = function(condition) list(error = json_text(conditionMessage(condition)))
  )
  json_object(c(outcome, list(warnings = json_texts(warnings))))
}
