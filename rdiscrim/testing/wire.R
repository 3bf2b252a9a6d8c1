# R values as JSON, in the shape that wire.py reads. Doubles get 17 digits, so they cross exactly.

json_text <- function(x) {
  text <- as.character(x)
  absent <- is.na(text)
  text <- iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  text <- gsub("\"", "\\\"", gsub("\\", "\\\\", text, fixed = TRUE), fixed = TRUE)
  text <- gsub("\r", "\\r", gsub("\n", "\\n", text, fixed = TRUE), fixed = TRUE)
  replace(sprintf("\"%s\"", text), absent, "null")
}

json_array <- function(items) paste0("[", paste(items, collapse = ","), "]")

json_object <- function(fields) {
  fields <- unlist(fields)
  paste0("{", paste(sprintf("\"%s\":%s", names(fields), fields), collapse = ","), "}")
}

json_texts <- function(x) if (!is.null(x)) json_array(json_text(x))

json_cells <- function(x) {
  if (is.list(x)) return(vapply(x, json_value, "", USE.NAMES = FALSE))
  if (is.character(x)) return(json_text(x))
  cells <- if (is.logical(x)) c("false", "true")[x + 1] else sprintf("%.17g", as.double(x))
  special <- is.nan(x) | is.infinite(x)
  cells[special] <- sprintf("\"%s\"", cells[special])
  cells[which(1 / x == -Inf & x == 0)] <- "-0.0"
  replace(cells, is.na(x) & !special, "null")
}

one_line <- function(lines) if (length(lines) == 1) lines else paste(trimws(lines), collapse = " ")

code_text <- function(x) if (is.name(x)) as.character(x) else one_line(deparse(x, width.cutoff = 500L))

json_value <- function(x) {
  if (is.null(x)) return("null")
  if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
  if (!typeof(x) %in% c("double", "integer", "logical", "character", "list", "complex", "raw")) {
    return(json_value(if (is.language(x)) code_text(x) else sprintf("<%s>", typeof(x))))
  }
  if (is.complex(x) || is.raw(x)) x <- as.character(x)
  frame <- is.data.frame(x)
  axes <- if (!frame) dimnames(x)
  bare <- x
  attributes(bare) <- NULL
  json_object(list(
    type = sprintf("\"%s\"", typeof(x)),
    class = json_texts(oldClass(x)),
    levels = if (is.factor(x)) json_texts(levels(x)),
    names = if (is.null(axes)) json_texts(attr(x, "names", exact = TRUE)),
    dim = if (!frame && !is.null(dim(x))) json_array(json_cells(dim(x))),
    dimnames = if (!is.null(axes)) json_array(vapply(axes, function(axis) c(json_texts(axis), "null")[1], "")),
    axes = json_texts(names(axes)),
    nrow = if (frame) json_cells(nrow(x)),
    row.names = if (frame && .row_names_info(x) > 0) json_array(json_cells(attr(x, "row.names"))),
    values = json_array(json_cells(bare))
  ))
}

use_utf8 <- function() {
  for (name in c("C.UTF-8", "en_US.UTF-8")) {
    if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", name))
  }
}

# Makes commandArgs() what it would be under Rscript, for packages such as optparse too.
use_command_line <- function() {
  words <- strsplit(Sys.getenv("RDISCRIM_COMMAND_LINE"), "\x1f", fixed = TRUE)[[1]]
  whole <- c(commandArgs()[1], paste0("--file=", words[1]), if (length(words) > 1) c("--args", words[-1]))
  unlockBinding("commandArgs", baseenv())
  assign("commandArgs", function(trailingOnly = FALSE) if (trailingOnly) words[-1] else whole, baseenv())
  lockBinding("commandArgs", baseenv())
}

json_versions <- function() {
  packages <- Filter(function(name) !identical(utils::packageDescription(name)$Priority, "base"), sort(loadedNamespaces()))
  versions <- vapply(packages, function(name) unname(getNamespaceVersion(name)), "")
  json_object(as.list(stats::setNames(json_text(c(format(getRversion()), versions)), c("R", packages))))
}

# The order in which R sorts text now, by the name that rdiscrim has for it.
collation <- function() {
  if ("B" < "a") return("C")
  if ("\u7834" < "\u6b63" && "\u4f4e" < "\u9ad8" && "\u9ad8" < "\u4e2d") "zh_CN" else "en_US"
}

# ICU has these orders whether or not the system has their locales.
use_collation <- function(name) {
  if (name == collation()) return()
  if (name == "C") {
    Sys.setlocale("LC_COLLATE", "C")
  } else {
    Sys.setenv(R_ICU_LOCALE = name)  # for when a package sets the locale and puts it back
    if (Sys.getlocale("LC_COLLATE") %in% c("C", "POSIX")) suppressWarnings(Sys.setlocale("LC_COLLATE", Sys.getlocale("LC_CTYPE")))
    icuSetCollate(locale = name)
  }
  if (name != collation()) stop("this R cannot sort text as ", name, " does. Install one with ICU.", call. = FALSE)
}
