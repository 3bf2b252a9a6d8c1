# Serves r_process.py: for each line on standard input, reads the file `request` and writes `reply`.

local(envir = new.env(parent = baseenv()), {
  sys.source(Sys.getenv("RDISCRIM_LIVE_WIRE"), environment())
  use_utf8()
  use_command_line()
  folder <- Sys.getenv("RDISCRIM_LIVE_FOLDER")
  own <- mget(c("file", "file.rename", "file.create"), baseenv())  # as they are before a check redirects them
  held <- new.env()  # the values of which Python has handles
  handles <- 0

  # --- From Python

  arrived <- function(x) {
    if (inherits(x, "rdiscrim_input")) return(made(x$kind, arrived(x$value), x$groups))
    if (is.data.frame(x)) {
      rows <- .row_names_info(x, 0L)
      if (anyDuplicated(rows)) attr(x, "row.names") <- make.unique(as.character(rows))
    } else if (is.list(x) && !is.object(x)) {
      x[] <- lapply(x, arrived)
    }
    x
  }

  made <- function(kind, x, groups) {
    switch(kind,
      handle = held[[x]],
      file = arrived(using(x, "rb", unserialize)),  # anew each time, as data.table changes values in place
      fit = { loadNamespace(groups); x },
      tibble = if (length(groups)) dplyr::grouped_df(tibble::as_tibble(x), groups) else tibble::as_tibble(x, .name_repair = "minimal"),
      data.table = data.table::as.data.table(x),
      formula = {
        code <- str2lang(x)
        if (!is.call(code) || !identical(code[[1]], quote(`~`))) stop("this is not a formula: ", x, call. = FALSE)
        eval(code, globalenv())
      }
    )
  }

  # --- To Python

  CELL_ATTRIBUTES <- list(factor = "levels", `ordered factor` = "levels", Date = NULL, `POSIXct POSIXt` = "tzone")
  FRAMES <- c("data.frame", "tbl_df tbl data.frame", "spec_tbl_df tbl_df tbl data.frame")

  class_text <- function(x) paste(oldClass(x), collapse = " ")
  has_only <- function(x, allowed) all(names(attributes(x)) %in% allowed)
  is_text <- function(x) is.null(x) || (is.character(x) && all(validEnc(x) & Encoding(x) != "bytes"))

  # Whether pandas can hold these cells, with no attributes but their class's and those `allowed`.
  has_plain_cells <- function(x, allowed = NULL) {
    if (!typeof(x) %in% c("logical", "integer", "double", "character") || isS4(x)) return(FALSE)
    if (!is_text(names(x)) || (is.character(x) && !is_text(x))) return(FALSE)
    if (!is.object(x)) return(has_only(x, allowed))
    if (!class_text(x) %in% names(CELL_ATTRIBUTES) || !has_only(x, c("class", allowed, CELL_ATTRIBUTES[[class_text(x)]]))) return(FALSE)
    if (is.factor(x)) return(is_text(levels(x)) && !anyNA(levels(x)) && !anyDuplicated(levels(x)))
    days <- unclass(x) / if (inherits(x, "Date")) 1 else 86400
    all(abs(days) < 2e6 & (!inherits(x, "Date") | days %% 1 == 0), na.rm = TRUE)
  }

  crosses <- function(x) {
    if (is.data.frame(x)) {
      plain <- class_text(x) %in% FRAMES && has_only(x, c("names", "class", "row.names", "spec", "problems"))  # readr's notes
      return(plain && is_text(names(x)) && all(vapply(x, has_plain_cells, NA)))
    }
    if (is.null(dim(x))) return(is.null(x) || has_plain_cells(x, "names"))
    if (class_text(x) == "table" && length(dim(x)) <= 2) x <- unclass(x)
    !is.object(x) && has_plain_cells(x, c("dim", if (length(dim(x)) <= 2) "dimnames")) && all(vapply(dimnames(x), is_text, NA))
  }

  handle <- function(x) {
    key <- sprintf("%.0f", handles <<- handles + 1)
    assign(key, x, held)
    structure(c(key, class(x)), class = "rdiscrim_handle")
  }

  whole <- function(x, depth = 0) {
    if (typeof(x) != "list" || is.object(x)) return(if (crosses(x)) x else handle(x))
    keys <- names(x)
    is_dict <- is_text(keys) && all(nzchar(keys)) && !anyNA(keys) && !anyDuplicated(keys)
    if (has_only(x, "names") && is_dict && depth < 50) lapply(x, whole, depth + 1) else handle(x)
  }

  # A vector with only the attributes that make its cells what they are, or else NULL.
  cells_of <- function(x) {
    if (inherits(x, "POSIXlt")) x <- as.POSIXct(x)
    if (!is.atomic(x) || is.null(x)) return(NULL)
    oldClass(x) <- setdiff(oldClass(x), c("table", "xtabs", "AsIs", "noquote", "matrix"))
    attributes(x) <- attributes(x)[names(attributes(x)) %in% c("class", CELL_ATTRIBUTES[[class_text(x)]])]
    if (has_plain_cells(x)) x
  }

  # Each gives the value in its shape, or NULL if it has another.
  SHAPES <- list(
    vector = function(x) {
      if (length(dim(x)) > 2 || NCOL(x) != 1 || is.null(cells <- cells_of(x))) return(NULL)
      stats::setNames(cells, if (is.null(dim(x))) names(x) else rownames(x))
    },
    scalar = function(x) if (length(cells <- cells_of(x)) == 1) if (is.factor(cells)) as.character(cells) else cells,
    matrix = function(x) {
      if (is.matrix(x) && !is.null(cells <- cells_of(x)) && !is.object(cells)) array(cells, dim(x), dimnames(x))
    },
    list = function(x) if (typeof(x) == "list" && is.list(items <- whole(x))) items,
    frame = function(x) {
      if (!is.data.frame(x) || inherits(x, c("grouped_df", "rowwise_df"))) return(NULL)
      columns <- lapply(x, function(column) if (length(dim(column)) < 2) cells_of(column))
      if (!any(vapply(columns, is.null, NA))) structure(columns, class = "data.frame", row.names = .row_names_info(x, 0L))
    }
  )

  # Rounding may make eigenvalues of 0 complex, and with them all the others.
  without_residue <- function(x) {
    if (is.complex(x) && isTRUE(all(abs(Im(x)) <= 1e-10 * max(Mod(x))))) Re(x) else x
  }

  shaped <- function(x, shape) {
    if (shape == "value") return(whole(x))
    if (shape == "keep") return(handle(x))
    x <- without_residue(x)
    found <- SHAPES[[shape]](x)
    if (!is.null(found)) return(found)
    size <- paste(if (is.null(dim(x))) length(x) else dim(x), collapse = " x ")
    stop(sprintf("the result is not a plain %s, but of class %s and size %s.", shape, class(x)[1], size), call. = FALSE)
  }

  # --- One call

  put_seed <- function(seed) {
    if (length(seed)) assign(".Random.seed", seed, globalenv()) else suppressWarnings(rm(".Random.seed", envir = globalenv()))
  }

  evaluate <- function(request) {
    list2env(lapply(request$inputs, arrived), globalenv())
    outcome <- NULL
    for (statement in parse(text = request$code, keep.source = FALSE, encoding = "UTF-8")) {
      outcome <- withVisible(eval(prepare(statement), globalenv()))
      if (request$shape == "console" && outcome$visible) {
        eval(if (isS4(outcome$value)) quote(methods::show(x)) else quote(base::print(x)), list(x = outcome$value), globalenv())
      }
    }
    if (!request$shape %in% c("console", "setup")) shaped(outcome$value, request$shape)
  }

  quietly <- function(request) {
    seed <- globalenv()$.Random.seed
    on.exit(put_seed(seed))
    utils::capture.output(suppressWarnings(suppressMessages(evaluate(request))))
    NULL
  }

  described <- function(condition) {
    call <- conditionCall(condition)
    is_ours <- !is.call(call) || identical(call, quote(eval(prepare(statement), globalenv())))
    text <- paste0(if (!is_ours) paste0("in ", deparse(call, 60L)[1], ": "), paste(conditionMessage(condition), collapse = "\n"))
    iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
  }

  answer <- function(request) {
    reply <- list(warnings = character())
    note_warning <- function(condition) {
      if (getOption("warn") >= 2) return()
      if (getOption("warn") >= 0 && length(reply$warnings) < 50) reply$warnings <<- c(reply$warnings, described(condition))
      tryInvokeRestart("muffleWarning")
    }
    rm(list = request$released, envir = held)
    if (!is.null(request$seed)) put_seed(request$seed)
    before <- state()
    tryCatch({
      if (!is.null(request$collation)) use_collation(request$collation)
      if (!identical(request$folder, getwd())) setwd(request$folder)
      before <- state()
      value <- withCallingHandlers(if (request$shape == "setup") quietly(request) else evaluate(request), warning = note_warning)
      reply["value"] <- list(value)
    }, error = function(condition) {
      reply$error <<- described(condition)
      if (inherits(condition, "packageNotFoundError")) reply$missing <<- as.character(condition$package)
    })
    after <- state()
    c(reply, after[!mapply(identical, before, after)])
  }

  state <- function() list(seed = as.integer(globalenv()$.Random.seed), collation = collation(), folder = getwd())

  # Each connection is opened anew, since the program may call closeAllConnections().
  using <- function(name, mode, action) {
    connection <- own$file(name, mode)
    on.exit(close(connection))
    action(connection)
  }

  prepare <- if (nzchar(first <- Sys.getenv("RDISCRIM_LIVE_FIRST"))) source(first)$value else identity
  reg.finalizer(held, function(...) own$file.create(file.path(folder, "quit")), onexit = TRUE)
  while (length(using("stdin", "r", function(connection) readLines(connection, 1)))) {
    reply <- answer(using(file.path(folder, "request"), "rb", unserialize))
    flush(stdout())
    using(file.path(folder, "draft"), "wb", function(connection) serialize(reply, connection, version = 2))
    own$file.rename(file.path(folder, "draft"), file.path(folder, "reply"))
  }
})
