# An R Markdown or Quarto document. knitr decides which chunks run and with what code, and we run that code.

# Engines that only show their text, or draw it.
SHOWING <- c("asis", "block", "block2", "comment", "css", "dot", "embed", "highlight", "js", "sass", "scss", "tikz", "verbatim")

documents <- list()     # by file: its lines, and how far its chunks have been looked for
chunk_places <- list()  # by label: the file and line at which a chunk's code begins

unindented <- function(lines) trimws(sub("^[\t >]*", "", as.vector(lines)))

# The name of the file that knitr is in, which is the script or a child of it.
document_name <- function() {
  child <- knitr::current_input(dir = TRUE)
  if (is.null(child)) return(script_name)
  name <- real(absolute(child))
  if (is_within(name, script_folder)) name <- substring(name, nchar(script_folder) + 2)
  if (is.null(documents[[name]])) documents[[name]] <<- list(lines = unindented(readLines(child, warn = FALSE, encoding = "UTF-8")), at = 0)
  name
}

# knitr keeps the chunks' code in the order of the document, but not their lines.
place_chunks <- function(file) {
  lines <- documents[[file]]$lines
  for (label in setdiff(names(knitr::knit_code$get()), names(chunk_places))) {
    code <- unindented(knitr::knit_code$get(label))
    starts <- which(lines == code[1] & seq_along(lines) > documents[[file]]$at)
    is_body <- function(at) {
      before <- utils::tail(Filter(nzchar, lines[seq_len(at - 1)]), 1)
      identical(lines[at - 1 + seq_along(code)], code) && any(grepl("^(```+\\s*[{]|#[|])", before))
    }
    first <- Find(is_body, starts)
    chunk_places[label] <<- list(if (!is.null(first)) list(file = file, line = first))
    if (!is.null(first)) documents[[file]]$at <<- first + length(code) - 1
  }
}

# The file and line of each line of a chunk, with those of the chunks that it takes in by <<label>>.
lines_of_chunk <- function(label) {
  code <- knitr::knit_code$get(label)
  place <- chunk_places[[label]]
  do.call(c, lapply(seq_along(code), function(at) {
    other <- sub(knitr::all_patterns$md$ref.chunk, "\\1", code[at])
    if (other != code[at] && other %in% names(chunk_places)) return(lines_of_chunk(other))
    list(if (!is.null(place)) list(file = place$file, line = place$line + at - 1))
  }))
}

first_line_with <- function(text, file, from = 1) {
  found <- grep(text, documents[[file]]$lines, fixed = TRUE)
  c(found[found >= from], found, 1)[1]
}

run_at <- function(place, code) run_file(place$file, c(character(place$line - 1), code), globalenv(), TRUE, TRUE)

run_chunk <- function(code, ...) {
  options <- knitr::opts_current$get()
  file <- document_name()
  place_chunks(file)
  code <- unlist(strsplit(paste0(code, "\n"), "\n", fixed = TRUE))
  places <- do.call(c, lapply(if (length(options$ref.label)) options$ref.label else options$label, lines_of_chunk))
  outer <- stop_ends_script
  stop_ends_script <<- !isTRUE(options$error)
  on.exit({
    stop_ends_script <<- outer
    last_surface <<- PLAIN_SURFACE  # each chunk has a device of its own
  })
  if (length(places) < length(code) || any(lengths(places) == 0)) {  # the code is from elsewhere
    place <- list(file = file, line = first_line_with(paste0("", options$params.src), file))
    run_at(if (length(options[["file"]]) == 1) list(file = options[["file"]], line = 1) else place, code)
    return(list())
  }
  first <- 1
  for (last in seq_along(code)) {
    jumps <- last == length(code) || places[[last + 1]]$line != places[[last]]$line + 1
    if (!jumps || (last < length(code) && !is.null(parse_error(code[first:last])))) next
    run_at(places[[first]], code[first:last])
    first <- last + 1
  }
  list()
}

run_inline <- function(code, ...) {
  file <- document_name()
  place_chunks(file)
  from <- if (identical(last_statement$file, file)) last_statement$lines[1] else 1
  code <- strsplit(code, "\n", fixed = TRUE)[[1]]
  run_at(list(file = file, line = first_line_with(paste0("`r ", trimws(code[1])), file, from)), code)
  ""
}

# A chunk in another language is a statement that fails, so that nobody takes it as done.
refuse_chunk <- function(options) {
  file <- document_name()
  place_chunks(file)
  if (isFALSE(options$eval) || options$engine %in% SHOWING) return("")
  line <- c(chunk_places[[options$label]]$line, first_line_with(paste0("{", options$engine), file))[1]
  position <<- list(file = file, lines = line + c(0, max(0, length(options$code) - 1)))
  error <- sprintf("this chunk is in %s, and only R's are run.", options$engine)
  run_statement(list(lines = position$lines, text = paste(options$code, collapse = "\n"), error = error), TRUE)
  ""
}

# What rmarkdown and Quarto take from the front matter before they call knitr.
follow_front_matter <- function(text) {
  fences <- grep("^(---|[.]{3})\\s*$", text)
  if (length(fences) < 2 || any(nzchar(trimws(text[seq_len(fences[1] - 1)])))) return()
  if (length(params <- knitr::knit_params(text))) {
    code <- call("<-", quote(params), lapply(params, `[[`, "value"))
    run_at(list(file = script_name, line = first_line_with("params:", script_name)), code_text(code))
  }
  if (!grepl("[.]qmd$", script_name, ignore.case = TRUE)) return()
  front <- yaml::yaml.load(paste(text[fences[1]:(fences[2] - 1)], collapse = "\n"))
  if (is.list(front$knitr)) knitr::opts_chunk$set(as.list(front$knitr$opts_chunk))
  for (given in list(front, front$execute)) if (is.list(given)) knitr::opts_chunk$set(given[names(given) %in% c("eval", "error")])
}

run_document <- function(text) {
  if (!requireNamespace("knitr", quietly = TRUE)) stop('a document needs knitr. In R, run: install.packages("knitr")', call. = FALSE)
  documents[[script_name]] <<- list(lines = unindented(text), at = 0)
  knitr::pat_md()
  knitr::render_markdown()
  knitr::knit_hooks$set(evaluate = run_chunk, evaluate.inline = run_inline)
  knitr::knit_engines$set(lapply(knitr::knit_engines$get()[names(knitr::knit_engines$get()) != "R"], function(engine) refuse_chunk))
  always_run <- function(options) utils::modifyList(options, list(cache = FALSE, tidy = FALSE, dev = "pdf"))  # which has no file
  knitr::opts_hooks$set(cache = always_run, tidy = always_run, dev = always_run)
  knitr::opts_chunk$set(error = FALSE)
  knitr::opts_knit$set(root.dir = getwd())
  follow_front_matter(text)
  setwd(script_folder)  # where child documents are looked for
  knitr::knit(text = text, quiet = TRUE, envir = globalenv())
}
