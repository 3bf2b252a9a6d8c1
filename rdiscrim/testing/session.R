# The R side of RSession. It is sourced after wire.R.

# Gives a vector from Python the attributes that its wire form lists.
with_attributes <- function(values, class = NULL, levels = NULL, names = NULL, dim = NULL, dimnames = NULL,
                  axes = NULL, nrow = NULL, row.names = NULL) {
  if (!is.null(axes)) names(dimnames) <- axes
  if (!is.null(nrow) && is.null(row.names)) row.names <- .set_row_names(nrow)
  attributes(values) <- list(
    names = names, dim = dim, dimnames = dimnames, levels = levels, row.names = row.names,
    tzone = if ("POSIXct" %in% class) "UTC", class = class
  )
  values
}

# R runs inside Python's process, which quit() would end as though all were well.
refuse_quitting <- function() {
  for (name in c("q", "quit")) {
    unlockBinding(name, baseenv())
    assign(name, function(...) stop("quit() would end Python too, so it is refused here."), baseenv())
    lockBinding(name, baseenv())
  }
}

# A model as hexadecimal serialized bytes. Environments, which may hold data, are left out.
json_model <- function(x) {
  if (!inherits(x, c("lda", "qda", "train"))) return(NULL)
  json_text(paste(serialize(x, NULL, refhook = function(environment) ""), collapse = ""))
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
      list(result = json_value(value), model = json_model(value))
    }, warning = note),
    error = function(condition) list(error = json_text(conditionMessage(condition))),
    interrupt = function(condition) list(interrupted = "true")
  )
  json_object(c(outcome, list(warnings = json_texts(warnings))))
}
