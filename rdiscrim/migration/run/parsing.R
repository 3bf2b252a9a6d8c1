# Reading a file's statements as the console would, and finding where in it a call was written.

sites <- list()  # for the text of each discriminant call, the files and lines where it stands

parse_error <- function(lines) tryCatch({ parse(text = lines, keep.source = FALSE); NULL }, error = conditionMessage)

# The parser's messages may be translated, but their positions and token names are not.
is_unfinished <- function(message, lines) startsWith(message, sprintf("<text>:%d:0", length(lines) + 1)) || grepl("INCOMPLETE_STRING", message)

# The stretches of lines that do not parse.
unparsable <- function(text) {
  found <- list()
  first <- 1
  if (is.null(parse_error(text))) return(found)
  for (last in seq_along(text)) {
    message <- parse_error(text[first:last])
    if (!is.null(message) && last < length(text) && is_unfinished(message, first:last)) next
    if (!is.null(message)) found[[length(found) + 1]] <- list(lines = c(first, last), error = sub("^<text>:[0-9]+:[0-9]+: ", "", sub("\n.*", "", message)))
    first <- last + 1
  }
  found
}

PROMPT <- "^\\s*[>\uff1e] ?"

# A session that was pasted from the console: it has prompts, and no assignment without one.
is_transcript <- function(text) {
  any(grepl(PROMPT, text)) && !any(grepl("^[[:alnum:]._]+\\s*<-", text)) && !is.null(parse_error(text))
}

# The lines of a transcript that were typed, with the output and prose between them left empty.
typed_lines <- function(text) {
  code <- rep("", length(text))
  open <- NULL  # the lines of a statement that is not finished yet
  for (at in seq_along(text)) {
    if (grepl(PROMPT, text[at])) open <- NULL else if (is.null(open)) next
    code[at] <- sub(if (is.null(open)) PROMPT else "^\\s*[+] ?", "", text[at])
    open <- c(open, at)
    message <- parse_error(code[open])
    if (is.null(message) || !is_unfinished(message, open)) open <- NULL
  }
  code
}

# A statement's own text. R's count of bytes is wrong after a Chinese character, so this goes by columns.
text_at <- function(reference, text) {
  at <- as.integer(reference)
  lines <- text[at[7]:at[8]]
  character_in <- function(line, column) {
    if (!grepl("\t", line, fixed = TRUE)) return(column)
    after <- function(so_far, character) if (character == "\t") so_far + 8 - so_far %% 8 else so_far + 1
    match(column, Reduce(after, strsplit(line, "")[[1]], 0, accumulate = TRUE)[-1])
  }
  last <- length(lines)
  lines[last] <- substr(lines[last], 1, character_in(lines[last], at[6]))
  lines[1] <- substring(lines[1], character_in(lines[1], at[5]))
  paste(lines, collapse = "\n")
}

# Each statement's `lines` and `text`, and its `code` or else its `error`.
statements_in <- function(file, text) {
  broken <- lapply(unparsable(text), function(each) c(each, text = paste(text[each$lines[1]:each$lines[2]], collapse = "\n")))
  for (each in broken) text[each$lines[1]:each$lines[2]] <- ""
  expressions <- parse(text = text, srcfile = srcfilecopy(file, text), keep.source = TRUE)
  note_tokens(utils::getParseData(expressions), file)
  whole <- lapply(seq_along(expressions), function(i) {
    at <- attr(expressions, "srcref")[[i]]
    list(lines = as.integer(at)[c(1, 3)], text = text_at(at, text), code = expressions[[i]])
  })
  all <- c(whole, broken)
  all[order(vapply(all, function(each) each$lines[1], 0))]
}

note_tokens <- function(tokens, file) {
  comments <- tokens$token == "COMMENT"
  emit(kind = "comments", file = file, lines = as.list(tokens$line1[comments]), texts = as.list(tokens$text[comments]))
  for (row in which(tokens$token == "SYMBOL_FUNCTION_CALL" & (grepl(WATCHED, tokens$text) | tokens$text %in% WORKFLOW$generic))) {
    call <- tokens$parent[tokens$id == tokens$parent[row]]
    code <- tryCatch(call_text(str2lang(utils::getParseText(tokens, call))), error = function(e) "?")
    sites[[code]] <<- c(sites[[code]], list(list(file = file, line = tokens$line1[row])))
  }
}

# The file and line of a call: where its text stands, nearest to the statement being run.
locate <- function(code, calls) {
  written <- sites[[code]]
  if (length(written) == 1) return(written[[1]])
  references <- Filter(Negate(is.null), lapply(rev(calls), attr, "srcref"))
  statements <- lapply(references, function(at) list(file = attr(at, "srcfile")$filename, lines = at[c(1, 3)]))
  statements <- c(Filter(function(at) isTRUE(at$file %in% scripts), statements), list(position))
  for (at in statements) for (site in written) {
    if (site$file == at$file && site$line >= at$lines[1] && site$line <= at$lines[2]) return(site)
  }
  list(file = statements[[1]]$file, line = statements[[1]]$lines[1])
}

# Code as nested lists, for r_code.py.
# A plain glue() as the paste0() that gives its text, in which its variables can be seen. Or NULL.
as_pasted <- function(code) {
  texts <- as.list(code)[-1]
  is_plain <- called_name(code) %in% c("glue", "str_glue") && !exists(called_name(code), globalenv(), inherits = FALSE) &&
    length(texts) && is.null(names(texts)) && all(vapply(texts, is.character, NA)) && requireNamespace("glue", quietly = TRUE)
  if (!is_plain) return(NULL)
  template <- glue::trim(paste(unlist(texts), collapse = ""))
  fields <- gregexpr("[{][^{}#]+[}]", template)
  between <- regmatches(template, fields, invert = TRUE)[[1]]
  inside <- tryCatch(lapply(gsub("^.|.$", "", regmatches(template, fields)[[1]]), str2lang), error = function(e) NULL)
  if (is.null(inside) || any(grepl("[{}]", between))) return(NULL)
  parts <- Filter(function(part) !identical(part, ""), c(rbind(as.list(between), c(inside, ""))))
  if (length(parts)) bquote(glue::as_glue(base::paste0(..(parts), recycle0 = TRUE)), splice = TRUE)
}

syntax_tree <- function(code) {
  if (is.name(code)) return(list(name = as.character(code)))
  if (!is.call(code)) return(list(type = typeof(code), value = if (!is.complex(code)) code))
  if (is_sum(code)) return(sum_tree(code))
  if (!is.null(pasted <- as_pasted(code))) code <- pasted
  parts <- as.list(code)[-1]
  if (identical(code[[1]], quote(`function`))) parts <- c(as.list(code[[2]]), list(code[[3]]))
  lines <- if (identical(code[[1]], quote(`{`))) lapply(attr(code, "srcref")[-1], function(at) as.integer(at)[c(1, 3)])
  list(call = syntax_tree(code[[1]]), arguments = lapply(unname(parts), syntax_tree), names = as.list(names(parts)), lines = lines)
}

is_sum <- function(code) is.call(code) && length(code) == 3 && identical(code[[1]], quote(`+`)) && is.null(names(code))

# A sum of n terms is nested n deep, which recursion would not survive on R's stack.
sum_tree <- function(code) {
  terms <- list()
  while (is_sum(code)) {
    terms <- c(list(code[[3]]), terms)
    code <- code[[2]]
  }
  tree <- syntax_tree(code)
  for (term in terms) tree <- list(call = list(name = "+"), arguments = list(tree, syntax_tree(term)), names = list(), lines = NULL)
  tree
}
