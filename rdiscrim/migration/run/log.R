# What the run reports, in the folder `log`, for run_log.py. Each process has a file of its own.

recent <- list() # large values already written, so that a loop writes its data once
numbered <- 0
main_process <- Sys.getpid()

# A number that no forked worker shares.
next_number <- function() Sys.getpid() * 1e8 + (numbered <<- numbered + 1)

append_record <- function(number, record) {
  bytes <- serialize(record, NULL, version = 2)
  connection <- unhooked$file(file.path(log, if (Sys.getpid() == main_process) "main" else Sys.getpid()), "ab")
  on.exit(close(connection))
  writeBin(c(number, length(bytes)), connection)
  writeBin(bytes, connection)
}

# An event is made of lists and single values.
emit <- function(...) append_record(0, list(...))

KEPT_ATTRIBUTES <- c("names", "dim", "dimnames", "levels", "class", "row.names")
STORABLE_TYPES <- c("double", "integer", "logical", "character", "list")

slots_of <- function(x) structure(attributes(x)[methods::slotNames(x)], class = as.vector(class(x)))

# A value as vectors and lists alone. Code becomes its text, and anything else the name of its type.
storable <- function(x, depth = 0) {
  if (is.null(x)) return(NULL)
  if (is.language(x)) return(structure(code_text(x), class = c(oldClass(x), "language")))
  if (is.complex(x) || is.raw(x)) return(as.character(x))
  if (isS4(x) && identical(attr(class(x), "package"), "ROCR")) x <- slots_of(x)
  if (!typeof(x) %in% STORABLE_TYPES || isS4(x) || depth > 20 || inherits(x, "ggplot")) {
    return(structure(sprintf("<%s>", typeof(x)), class = c(class(x)[1], "opaque")))
  }
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (depth == 0 && is_control(x) && isNamespaceLoaded("caret")) x <- control_settings(x)
  all <- attributes(x)
  kept <- all[names(all) %in% KEPT_ATTRIBUTES]
  if (!is.list(x) && length(kept) == length(all)) return(x)
  if (!is.null(kept$row.names)) kept$row.names <- .row_names_info(x, 0L)
  if (!is.null(kept$class)) kept$class <- as.vector(kept$class)
  if (inherits(x, "grouped_df")) kept$groups <- setdiff(names(all$groups), ".rows")
  if (length(others <- setdiff(names(all), names(kept)))) kept$attributes <- others
  attributes(x) <- NULL
  if (is.list(x)) x <- lapply(x, storable, depth + 1)
  attributes(x) <- kept
  x
}

value_number <- function(value) {
  for (known in recent) if (identical(known$value, value)) return(known$number)
  number <- next_number()
  append_record(number, storable(value))
  is_large <- length(value) > 100 || (is.list(value) && any(vapply(unclass(value), length, 0) > 100))
  if (is_large || is.data.frame(value)) {
    recent <<- c(list(list(value = value, number = number)), recent[seq_len(min(length(recent), 30))])
  }
  number
}

emit_versions <- function() emit(kind = "versions", versions = json_versions())
