# Runs the script as a person at the console would, and reports what each statement did.

scripts <- character()
position <- list(file = "", lines = c(0L, 0L))
current <- new.env()  # what the statement under way has read, printed and had changed
globals <- list()     # the script's variables after the last statement
last_seed <- NULL
borrowed <- character()
last_collation <- NULL
last_statement <- NULL   # its position
stop_ends_script <- TRUE # but not in a chunk with error = TRUE

# Data from packages that the statement may use, such as iris or MASS::crabs, the first time round.
package_data <- function(code) {
  found <- list()
  for (name in setdiff(all.names(code), c(names(globals), borrowed, "T", "F", "pi"))) {
    home <- Find(function(place) startsWith(place, "package:") && exists(name, place, inherits = FALSE), search())
    value <- if (!is.null(home)) tryCatch(get(name, home), error = function(e) NULL)
    if (!is.null(value) && !is.function(value)) found[[name]] <- value_number(value)
  }
  borrowed <<- c(borrowed, names(found))
  c(found, qualified_data(code))
}

qualified_data <- function(code) {
  if (!is.call(code) || !"::" %in% all.names(code)) return(NULL)
  if (!identical(code[[1]], quote(`::`))) return(unlist(lapply(unname(Filter(is.call, as.list(code)[-1])), qualified_data), recursive = FALSE))
  value <- tryCatch(eval(code), error = function(e) NULL)
  if (!is.null(value) && !is.function(value)) stats::setNames(list(value_number(value)), code_text(code))
}

# What differs from before the statement: the variables, the random stream and the collation.
changes_of_state <- function(mentioned) {
  new <- setdiff(names(globalenv()), c(names(globals), ".Random.seed"))
  for (name in grep(TEXTBOOK, c(new, intersect(mentioned, names(globalenv()))), value = TRUE)) {
    assign(name, watched(name, get(name, globalenv())), globalenv())
  }
  before <- globals
  kept <- names(before)[names(before) %in% names(globalenv())]
  globals <<- mget(c(kept, new), globalenv())
  # Most statements change only what they name, and one comparison of all the others shows that.
  named <- kept %in% mentioned
  suspects <- if (identical(before[kept][!named], globals[seq_along(kept)][!named])) kept[named] else kept
  changed <- sort(c(new, Filter(function(name) !identical(before[[name]], globals[[name]]), suspects)))
  seed <- globalenv()$.Random.seed
  moved <- !identical(seed, last_seed)
  last_seed <<- seed
  resorted <- collation() != last_collation
  last_collation <<- collation()
  list(assigned = lapply(globals[changed], value_number), removed = as.list(setdiff(names(before), names(globals))),
       seed = if (moved) seed, collation = if (resorted) last_collation)
}

# Whether an error is the script's own wish to end: stop() or stopifnot() outside any function.
ends_script <- function() {
  for (at in seq_len(sys.nframe())) {
    f <- sys.function(at)
    asked <- identical(f, base::stop) || identical(f, base::stopifnot)
    if (asked && identical(sys.frame(sys.parents()[at]), globalenv())) return(TRUE)
  }
  FALSE
}

evaluate <- function(code, scope, show) {
  outcome <- withVisible(eval(prepared(with_stand_ins(code)), scope))
  is_changed_in_place <- inherits(outcome$value, "data.table") && !data.table::shouldPrint(outcome$value)
  if (show && outcome$visible && !is_changed_in_place) {
    if (isS4(outcome$value)) methods::show(outcome$value) else watched_print(outcome$value)
  }
  outcome
}

# Some packages draw as they are attached. Until the script sets a seed, any stream is as good as another.
has_set_seed <- FALSE
forget_draws_of_packages <- function(names) {
  has_set_seed <<- has_set_seed || "set.seed" %in% names
  only_attaches <- any(c("library", "require", "p_load") %in% names) && !any(c("<-", "=", "source") %in% names)
  if (only_attaches && !has_set_seed) assign(".Random.seed", last_seed, globalenv())
}

printed_so_far <- function() {
  flush(stdout())
  unhooked$file.info(printed, extra_cols = FALSE)$size
}

run_statement <- function(statement, show) {
  outer <- current
  current <<- own <- list2env(list(number = next_number(), error = statement$error, ends = FALSE))
  on.exit(current <<- outer)
  if (is.null(outer$number)) {  # knitr reads a child document between two statements
    own$files <- outer$files
    own$changes <- outer$changes
    outer$files <- outer$changes <- NULL
  }
  own$sources <- called_name(statement$code) == "source"
  last_statement <<- position
  printed_before <- printed_so_far()
  writeLines(c(position$file, statement$lines[1]), progress)
  emit(kind = "begun", number = own$number, file = position$file, lines = statement$lines, text = statement$text,
       code = if (is.null(statement$error)) syntax_tree(statement$code), package_data = package_data(statement$code),
       packages = function_packages(statement$code))
  searched <- search()
  folder <- getwd()
  if (is.null(statement$error)) tryCatch(
    withCallingHandlers(evaluate(statement$code, globalenv(), show), error = function(condition) own$ends <- stop_ends_script && ends_script()),
    error = function(condition) {
      own$error <- paste(conditionMessage(condition), collapse = "\n")
      message("Error at ", position$file, ", line ", statement$lines[1], ": ", own$error)
    }
  )
  describe_qualified(statement$code)
  forget_draws_of_packages(all.names(statement$code))
  attached <- length(search()) > length(searched) && !startsWith(search()[2], "package:")
  state <- changes_of_state(all.names(statement$code))
  do.call(emit, c(state, list(
    drawn = drawn_by_statement(names(state$assigned)),
    kind = "ended", number = own$number, error = own$error, shown = own$shown, changes = as.list(own$changes),
    printed = c(printed_before, printed_so_far()), files = unique(own$files), attached = if (attached) as.list(ls(2)),
    libraries = as.list(rev(sub("^package:", "", grep("^package:", setdiff(search(), searched), value = TRUE)))),
    folder = if (!identical(getwd(), folder)) real(getwd()), made = as.list(own$made), clock = as.list(own$clock),
    environment = as.list(own$environment), outputs = new_outputs(vapply(own$written, `[[`, "", "path")),
    written = lapply(unique(own$written), function(each) list(asked = each$asked, text = written_text(each$path)))
  )))
  if (own$ends && !is.null(own$error)) {
    emit(kind = "stopped", number = own$number)
    quit("no")
  }
}

# A file that is sourced at the top level counts statement by statement, as the script itself does.
run_file <- function(file, text, scope, show, by_statement) {
  scripts <<- union(scripts, file)
  outer <- position
  on.exit(position <<- outer)
  outcome <- NULL
  for (statement in statements_in(file, text)) {
    position <<- list(file = file, lines = statement$lines)
    if (by_statement) run_statement(statement, show)
    else if (is.null(statement$error)) outcome <- evaluate(statement$code, scope, show)
    else stop(file, ", line ", statement$lines[1], ": ", statement$error, call. = FALSE)
  }
  invisible(outcome)
}

# Stands in for source(), so that a sourced file's definitions and lines are seen too.
watched_source <- function(file, local = FALSE, echo = FALSE, print.eval = echo, ..., chdir = FALSE, encoding = "unknown") {
  scope <- if (isTRUE(local)) parent.frame() else if (isFALSE(local)) globalenv() else local
  path <- if (!missing(file)) readable(file)
  if (!is_path(path) || !unhooked$file.exists(path)) {
    return(base::source(file, scope, echo, print.eval, ..., chdir = chdir, encoding = encoding))
  }
  ofile <- file  # scripts find their own path under this name in source()'s frame
  connection <- if (identical(encoding, "unknown")) file(path) else file(path, encoding = encoding)
  text <- tryCatch(readLines(connection, warn = FALSE), finally = close(connection))
  if (chdir) {
    folder <- setwd(dirname(path))
    on.exit(setwd(folder))
  }
  text <- sub("^\ufeff", "", iconv(text, "UTF-8", "UTF-8", sub = "byte"))
  run_file(real(file), text, scope, print.eval, isTRUE(current$sources) && identical(scope, globalenv()))
}

# testthat attaches itself, and sources the helpers, before it runs one of its files.
as_under_testthat <- function(text) {
  if (basename(script_folder) != "testthat" || !startsWith(script_name, "test")) return(text)
  helpers <- unhooked$list.files(script_folder, "^(helper|setup).*[.][Rr]$")
  opening <- c("library(testthat)", vapply(helpers, function(file) code_text(call("source", file)), ""))
  c(paste(c(opening, text[1]), collapse = "; "), text[-1])
}

run_script <- function() {
  use_utf8()
  use_command_line()
  if (nzchar(first_collation)) use_collation(first_collation)
  emit(kind = "collation", name = last_collation <<- collation())
  compiler::enableJIT(2)  # a compiled top-level loop would lose its line numbers
  text <- readLines(script, warn = FALSE, encoding = "UTF-8")
  stand_in_for_console()
  watch_packages()
  watch_figures()
  emit_versions()
  enter_mirror(working_folder)
  shift_seeds()
  set.seed(as.integer(first_seed) + as.integer(seed_offset))
  last_seed <<- globalenv()$.Random.seed
  if (grepl("[.](rmd|qmd|rmarkdown)$", script_name, ignore.case = TRUE)) {
    run_document(text)
  } else {
    if (is_transcript(text)) {
      note_change("took the script for a console transcript, and ran only the lines after a prompt")
      text <- typed_lines(text)
    }
    run_file(script_name, as_under_testthat(text), globalenv(), TRUE, TRUE)
  }
  emit_versions()
  invisible()
}
