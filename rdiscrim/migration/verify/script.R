# Runs the user's script as source() would, keeping track of where it is. Sourced after capture.R.

sites <- data.frame(file = character(), line = integer(), code = character())
position <- list(file = "", lines = c(0L, 0L))

note_sites <- function(expressions, file) {
  tokens <- utils::getParseData(expressions)
  named <- tokens$token == "SYMBOL_FUNCTION_CALL" & grepl(WATCHED, tokens$text)
  for (row in which(named)) {
    call <- tokens$parent[tokens$id == tokens$parent[row]]
    code <- tryCatch(call_text(str2lang(utils::getParseText(tokens, call))), error = function(e) "")
    sites[nrow(sites) + 1, ] <<- list(file, tokens$line1[row], code)
  }
}

# The file and line of a call: where its text stands, nearest to the statement being run.
locate <- function(code, calls) {
  references <- Filter(Negate(is.null), lapply(rev(calls), attr, "srcref"))
  statements <- lapply(references, function(at) list(file = attr(at, "srcfile")$filename, lines = at[c(1, 3)]))
  statements <- c(Filter(function(at) isTRUE(at$file %in% scripts), statements), list(position))
  written <- sites[sites$code == code, ]
  for (at in statements) {
    inside <- written[written$file == at$file & written$line >= at$lines[1] & written$line <= at$lines[2], ]
    if (nrow(inside)) return(list(file = at$file, line = inside$line[1]))
  }
  if (nrow(written) == 1) as.list(written[1:2]) else list(file = statements[[1]]$file, line = statements[[1]]$lines[1])
}

# Wraps each definition of a textbook function, however deep in the code it is.
with_watched_definitions <- function(code) {
  if (!is.call(code) || !any(grepl(TEXTBOOK, all.names(code)))) return(code)
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- with_watched_definitions(code[[i]])
  assigns <- is.name(code[[1]]) && as.character(code[[1]]) %in% c("<-", "=", "<<-")
  if (assigns && is.name(code[[2]]) && grepl(TEXTBOOK, as.character(code[[2]]))) {
    code[[3]] <- as.call(list(watched, as.character(code[[2]]), code[[3]]))
  }
  code
}

scripts <- character()

run_file <- function(file, text, scope, show) {
  scripts <<- c(scripts, file)
  expressions <- parse(text = text, srcfile = srcfilecopy(file, text), keep.source = TRUE)
  note_sites(expressions, file)
  outer <- position
  outcome <- NULL
  for (i in seq_along(expressions)) {
    position <<- list(file = file, lines = attr(expressions, "srcref")[[i]][c(1, 3)])
    outcome <- withVisible(eval(with_watched_definitions(expressions[[i]]), scope))
    if (show && outcome$visible) print(outcome$value)
    for (name in grep(TEXTBOOK, ls(scope), value = TRUE)) scope[[name]] <- watched(name, scope[[name]])
  }
  position <<- outer
  invisible(outcome)
}

# Stands in for source(), so that a sourced file's definitions and lines are seen too.
watched_source <- function(file, local = FALSE, echo = FALSE, print.eval = echo, ..., chdir = FALSE,
                           encoding = getOption("encoding")) {
  scope <- if (isTRUE(local)) parent.frame() else if (isFALSE(local)) globalenv() else local
  if (missing(file) || !is.character(file) || !file.exists(file)) {
    return(base::source(file, scope, echo, print.eval, ..., chdir = chdir, encoding = encoding))
  }
  ofile <- file  # scripts find their own path under this name in source()'s frame
  if (chdir) {
    file <- normalizePath(file)
    folder <- setwd(dirname(file))
    on.exit(setwd(folder))
  }
  connection <- file(file, encoding = if (identical(encoding, "unknown")) "" else encoding)
  text <- tryCatch(readLines(connection, warn = FALSE), finally = close(connection))
  run_file(file, sub("^\ufeff", "", text), scope, print.eval)
}

# Stands in for sys.nframe(), with which a script asks whether it is the main one.
frames_in_script <- function() {
  main <- identical(parent.frame(), globalenv()) && position$file == scripts[1]
  if (main) 0L else base::sys.nframe() - 1L
}

run_script <- function(name, copy) {
  use_utf8()
  compiler::enableJIT(2)  # a compiled top-level loop would lose its line numbers
  text <- readLines(copy, warn = FALSE, encoding = "UTF-8")
  options(device = function(...) grDevices::pdf(NULL))
  attach(list(source = watched_source, sys.nframe = frames_in_script), name = "rdiscrim", warn.conflicts = FALSE)
  watch_packages()
  emit(kind = "versions", versions = I(json_versions()))
  tryCatch(run_file(name, text, globalenv(), TRUE), error = function(condition) {
    emit(kind = "error", message = conditionMessage(condition), file = position$file, line = position$lines[1])
  })
  invisible()
}
