# Stand-ins for what a script expects of a person at the console, and for seeing what it prints.

SKIPPED <- list(
  utils = c("View", "fix", "help", "?", "help.search", "help.start", "example", "demo", "vignette", "browseURL",
            "data.entry", "file.edit", "install.packages", "update.packages", "remove.packages"),
  grDevices = c("X11", "x11", "windows", "win.graph", "quartz"),
  graphics = c("locator", "identify")
)
READERS <- "^(read[._].*|readRDS|readLines|readWorkbook|loadWorkbook|excel_sheets|fread|vroom|import|load|scan|sys\\.source)$"
APPLIERS <- c("lapply", "sapply", "mclapply", "map", "map_df", "map_dfr", "map_dfc", "ldply")
FILE_ARGUMENTS <- c("file", "path", "input", "xlsxFile", "con", "filename")

note_change <- function(format, ...) current$changes <- union(current$changes, sprintf(format, ...))

skipping <- function(name) {
  force(name)
  function(...) {
    note_change("skipped %s()", name)
    invisible()
  }
}

called_name <- function(code) {
  f <- if (is.call(code)) code[[1]]
  if (is.call(f) && identical(f[[1]], quote(`::`))) f <- f[[3]]
  if (is.name(f)) as.character(f) else ""
}

# A call that reads a file, with its path passed through readable().
with_readable_path <- function(code) {
  given <- if (is.null(names(code))) rep("", length(code)) else names(code)
  at <- c(which(given %in% FILE_ARGUMENTS), which(given == "")[-1])[1]
  if (is.na(at) || identical(code[[at]], quote(expr = ))) return(code)
  if (identical(code[[at]], quote(pipe("pbpaste")))) code[[at]] <- "clipboard"
  if (length(inputs) && called_name(code[[at]]) == "url" && length(code[[at]]) == 2) code[[at]] <- code[[at]][[2]]
  code[[at]] <- as.call(list(readable, code[[at]]))
  code
}

reading <- function(f) if (is.function(f)) function(path, ...) f(readable(path), ...) else f

# A call such as lapply(files, fread), with each path passed through readable().
with_watched_reader <- function(code) {
  for (at in seq_along(code)[-1]) {
    if (grepl(READERS, called_name(as.call(list(code[[at]]))))) code[[at]] <- as.call(list(reading, code[[at]]))
  }
  code
}

# A statement as it is run: textbook functions are watched, and files are looked for, however deep in it.
prepared <- function(code) {
  if (!is.call(code)) return(code)
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- prepared(code[[i]])
  name <- called_name(code)
  if (name %in% c("<-", "=", "<<-") && is.name(code[[2]]) && grepl(TEXTBOOK, as.character(code[[2]]))) {
    code[[3]] <- as.call(list(watched, as.character(code[[2]]), code[[3]]))
  }
  if (is.call(code[[1]]) && grepl("^(install|pkg_install)", name)) return(as.call(list(skipping(name))))
  if (name == "test_that" && length(code) == 3) return(call("invisible", call("local", code[[3]])))  # without a reporter, which draws
  if (name %in% APPLIERS) return(with_watched_reader(code))
  if (grepl(READERS, name)) with_readable_path(code) else code
}

going_on_without <- function(...) {
  call <- sys.call()
  call[[1]] <- base::library
  tryCatch(eval(call, parent.frame()), packageNotFoundError = function(condition) {
    note_change("went on without the missing package %s", condition$package)
    invisible()
  })
}

MOST_SHOWN <- 2000 # values and texts that are kept of what one statement prints

note_shown <- function(entry) {
  if (length(current$shown) < MOST_SHOWN) current$shown[[length(current$shown) + 1]] <- entry
}

watched_print <- function(x, ...) {
  note_shown(list(value = value_number(x)))
  shown <- current$shown
  on.exit(current$shown <- shown)  # what the script's own print method prints is this same value
  invisible(eval(quote(base::print(x, ...)), environment(printing(x, ...))))
}

# A frame with these arguments from which the script's own methods are found.
printing <- local(function(x, ...) function() NULL, globalenv())

watched_cat <- function(..., file = "", append = FALSE) {
  if (!identical(file, "")) return(base::cat(..., file = file, append = append))
  connection <- rawConnection(raw(), "w")
  on.exit(close(connection))
  base::cat(..., file = connection)
  text <- rawToChar(rawConnectionValue(connection))
  note_shown(list(text = text))
  base::cat(text)
}

watched_getenv <- function(x = NULL, ...) {
  value <- base::Sys.getenv(x, ...)
  current$environment <- union(current$environment, if (length(x)) as.character(x) else names(value))
  value
}

# Its readings are noted for the check to replay. They rise by eighths of a second, which print exactly.
last_reading <- 0
watched_clock <- function() {
  last_reading <<- max(floor(8 * as.numeric(base::Sys.time())), 8 * last_reading + 1) / 8
  current$clock[length(current$clock) + 1] <- last_reading
  .POSIXct(last_reading)
}

# A seed from the clock could not be repeated, so the stream just goes on.
shifted_seed <- function(seed, ...) {
  if ("Sys.time" %in% all.names(substitute(seed)) || is.null(seed)) {
    note_change("took no new seed from the clock")
    return(invisible())
  }
  base::set.seed(if (seed_offset == "0") seed else (trunc(as.numeric(seed)) + as.numeric(seed_offset)) %% 2^31, ...)
}

shift_seeds <- function() assign("set.seed", shifted_seed, .AutoloadEnv)

# Code in which base::set.seed and base::Sys.getenv find their stand-ins, as the bare names do.
with_stand_ins <- function(code) {
  if (!is.call(code) || !any(c("set.seed", "Sys.getenv") %in% all.names(code))) return(code)
  if (identical(code[[1]], quote(`::`))) return(get0(as.character(code[[3]]), .AutoloadEnv, inherits = FALSE, ifnotfound = code))
  for (i in seq_along(code)) if (is.call(code[[i]])) code[[i]] <- with_stand_ins(code[[i]])
  code
}

# With sys.nframe(), a script asks whether it is the main one.
frames_in_script <- function() {
  main <- identical(parent.frame(), globalenv()) && position$file == scripts[1]
  if (main) 0L else base::sys.nframe() - 1L
}

stand_in_for_console <- function() {
  for (package in names(SKIPPED)) for (name in SKIPPED[[package]]) {
    replace_binding(name, skipping(name), asNamespace(package), as.environment(paste0("package:", package)))
    assign(name, skipping(name), .AutoloadEnv)  # for those that this platform lacks
  }
  replace_binding("edit", function(name, ...) {
    note_change("skipped edit()")
    name
  }, as.environment("package:utils"))
  # The script finds these before base R's, and packages do not.
  list2env(list(
    source = watched_source, sys.nframe = frames_in_script, library = going_on_without, print = watched_print, cat = watched_cat,
    Sys.getenv = watched_getenv, Sys.time = watched_clock
  ), .AutoloadEnv)
  replace_binding("file.choose", function(new = FALSE) {
    input <- next_input("a chosen file")
    note_read("file.choose()", input)
    input
  }, baseenv())
  options(device = function(...) grDevices::pdf(NULL))
}
