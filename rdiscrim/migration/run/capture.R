# Captures each outermost discriminant call, in the log.
# No argument is evaluated a second time, so the script's results and random stream are untouched.

TEXTBOOK <- "^(discrimini?ant\\.(distance|bayes|fisher)|distinguish\\.(distance|bayes)|discrim\\.dist)$"
WATCHED <- paste0("^(lda|qda|predict|mahalanobis|cov\\.rob)$|", TEXTBOOK)

NOT_COMPARED <- c("call", "terms", "xlevels", "na.action", "data", "qr", "trainingData", "modelInfo")

active <- NULL   # the outermost call under way
fits <- list()   # R's fits so far, each with the number of its call

# As the script has it, without what was put around its paths.
as_typed <- function(code, depth = 8) {
  if (identical(code[[1]], readable)) return(code[[2]])
  if (depth) for (at in which(vapply(as.list(code), is.call, NA))) code[[at]] <- as_typed(code[[at]], depth - 1)
  code
}

call_text <- function(call) {
  if (is.name(call)) return(as.character(call))
  substr(one_line(deparse(if (is.call(call)) as_typed(call) else call, 500L, nlines = 5L)), 1, 300)
}

is_busy <- function() !is.null(active) && any(vapply(sys.frames(), identical, NA, active$frame))

supplied <- function(frame, names) {
  names <- names[names %in% names(frame) & names != "..."]
  names[!vapply(names, function(name) eval(call("missing", as.name(name)), frame), NA)]
}

# Packages whose functions only call what the script hands them, as sapply(sets, lda) does.
PASSING_ON <- c("base", "stats", "utils", "parallel", "purrr", "magrittr", "compiler")

# The frame of the script's own call to a package's function that led to frame `at`, or else NULL.
outer_frame <- function(at) {
  parents <- sys.parents()
  outer <- NULL
  while (parents[at] > 0 && parents[at] < at) {
    at <- parents[at]
    f <- sys.function(at)
    if (is.primitive(f)) next
    if (isTRUE(utils::getSrcFilename(f, full.names = TRUE) %in% scripts)) break
    home <- topenv(environment(f))
    if (isNamespace(home) && !getNamespaceName(home) %in% PASSING_ON) outer <- at
  }
  outer
}

# The call as the script wrote it: for a method, that is the generic's call.
call_at <- function(at) sys.call(at - exists(".Generic", sys.frame(at), inherits = FALSE))

begin <- function(name, frame) {
  at <- frame_number(frame)
  outer <- outer_frame(at)
  call <- call_at(if (is.null(outer)) at else outer)
  code <- call_text(call)
  record <- list2env(c(locate(code, sys.calls()[seq_len(at)]), name = name, code = code, frame = frame))
  if (!is.null(outer)) record$inside <- if (is.function(call[[1]])) "a package's function" else call_text(call[[1]])
  record$caller <- sys.frame(sys.parents()[at])
  record$values <- list()
  record$written <- list()
  record
}

# Keeps the arguments that are new to the record. They are forced as if no call were under way.
note <- function(record, frame, names, force = TRUE) {
  for (name in supplied(frame, unique(names[!names %in% names(record$written)]))) {
    code <- eval(call("substitute", as.name(name)), frame)
    named <- is.name(code) || (is.call(code) && identical(code[[1]], quote(`$`)) && is.name(code[[2]]))
    record$written[name] <- list(if (named && !is_plainly_named(code, record$caller)) call("(", code) else code)
    if (force) record$values[name] <- list(outside(frame[[name]]))
  }
}

outside <- function(value) {
  suspended <- active
  active <<- NULL
  on.exit(active <<- suspended)
  value
}

finish <- function(record, result) {
  if (identical(active, record)) active <<- NULL
  if (!is.null(record$inside)) return(note_outer_call(record))
  number <- next_number()
  estimates <- function(fit) if (inherits(fit, c("lda", "qda"))) unclass(fit)[c("prior", "counts", "means", "scaling", "lev")] else fit
  fit <- record$values$object
  record$values$object <- NULL
  if (is.list(result) && inherits(result, c("lda", "qda", MODEL_CLASSES))) fits[[length(fits) + 1]] <<- list(estimates(result), number, result$call)
  if (inherits(result, c("lda", "qda"))) result <- relabel(result, record$relabelled)
  if (record$name == "cov.rob" && !is.null(result$best)) result$best <- result$best - 1L  # ours count from 0
  if (isTRUE(record$counts_rows)) result <- if (is.list(result)) lapply(result, `-`, 1L) else result - 1L
  if (is.list(result) && !is.data.frame(result)) result <- unclass(result)[setdiff(names(result), c(NOT_COMPARED, if (inherits(result, "lm")) "model"))]
  emit(
    kind = "call", number = number, statement = current$number, name = record$name, file = record$file,
    line = record$line, code = record$code, failed = is.null(result), result = value_number(result),
    fit = if (!is.null(fit)) model_number(estimates(fit), fit$call),
    values = lapply(record$values, value_number), written = lapply(record$written, call_text),
    formals = as.list(record$formals), swallowed = as.list(record$swallowed),
    formula = record$formula, condition = record$condition, definitions = record$definitions,
    constants = as.list(record$constants), obstacle = record$obstacle, ignored_newdata = record$ignored_newdata,
    workflow = record$workflow,
    seed = if (length(record$seed) == 626) record$seed  # only the default generator can be followed
  )
}

reported <- character()

# A package that makes discriminant calls of its own is reported once, as the script's call to it.
note_outer_call <- function(record) {
  place <- paste(record$file, record$line, record$code)
  if (place %in% reported) return()
  reported <<- c(reported, place)
  obstacle <- sprintf("rdiscrim has no twin to check this against. It calls %s inside.", record$name)
  emit(kind = "call", number = next_number(), statement = current$number, name = record$inside, file = record$file,
       line = record$line, code = record$code, obstacle = obstacle)
}

# The latest fit with these estimates, and if possible this call. Packages add fields of their own.
model_number <- function(estimates, call) {
  same <- function(known) identical(known[[1]], estimates)
  for (at in rev(seq_along(fits))) if (same(fits[[at]]) && identical(fits[[at]][[3]], call)) return(fits[[at]][[2]])
  Find(same, fits, right = TRUE)[[2]]
}

# --- mahalanobis and the textbook functions: a wrapper hands each argument on when it is asked for.

is_watched <- function(f) is.call(body(f)) && is.function(body(f)[[1]])

definitions_of <- function(name, f, found = list()) {
  if (is_watched(f)) f <- environment(body(f)[[1]])$f
  found[[name]] <- paste(deparse(as.name(name), backtick = TRUE), "<-", paste(deparse(f), collapse = "\n"))
  for (used in setdiff(all.names(body(f)), names(found))) {
    helper <- get0(used, environment(f), mode = "function")
    own <- !is.null(helper) && !is.primitive(helper) && identical(topenv(environment(helper)), globalenv())
    if (own && is.null(found[[used]])) found <- definitions_of(used, helper, found)
  }
  found
}

watched <- function(name, f) {
  if (!is.function(f) || is_watched(f)) return(f)
  parameters <- names(formals(f))
  run <- function(frame) {
    record <- if (!is_busy()) begin(name, frame)
    given <- supplied(frame, parameters)
    handed <- lapply(stats::setNames(nm = given), function(parameter) {
      fetch <- function() {
        if (!is.null(record)) note(record, frame, parameter)
        frame[[parameter]]
      }
      as.call(list(fetch))
    })
    if (!is.null(record)) {
      active <<- record
      record$formals <- parameters
      if ("..." %in% parameters) record$swallowed <- dots_in(frame)
      if (name != "mahalanobis") record$definitions <- paste(definitions_of(name, f), collapse = "\n")
      on.exit({
        result <- returnValue()
        if (!is.null(result)) without_trace(note(record, frame, given))
        if (!is.null(result) && name == "mahalanobis") without_trace(note_tolerance(record, frame))
        finish(record, result)
      })
    }
    eval(as.call(c(list(f), handed, if ("..." %in% parameters) quote(...))), frame)
  }
  wrapper <- f
  body(wrapper) <- as.call(list(run, quote(environment())))
  structure(wrapper, srcref = attr(f, "srcref"))  # it prints as the script wrote it
}

# The names of the arguments in `...`, with "" for those that have none.
dots_in <- function(frame) {
  dots <- eval(quote(c(...names(), rep("", ...length()))[seq_len(...length())]), frame)
  replace(as.character(dots), is.na(dots), "")
}

# mahalanobis() hands tol on to solve().
note_tolerance <- function(record, frame) {
  if (!identical(record$swallowed, "tol")) return()
  record$values$tol <- eval(quote(..1), frame)
  record$written$tol <- eval(quote(substitute(list(...))), frame)$tol
  record$formals <- c(record$formals, "tol")
  record$swallowed <- NULL
}

# For an argument that the function itself never looked at.
without_trace <- function(code) {
  seed <- globalenv()$.Random.seed
  try(suppressWarnings(code), silent = TRUE)
  if (!is.null(seed)) assign(".Random.seed", seed, globalenv())
}

# --- MASS's methods read their own call and their caller's frame, so they get a first statement instead.

with_hooks <- function(f, enter, leave) {
  body(f) <- bquote({
    if (.(enter)(environment())) on.exit(.(leave)(environment(), returnValue()))
    .(body(f))
  })
  f
}

method_hooks <- function(f, generic, class) {
  force(class)
  name <- if (generic == "predict") paste0("predict.", class) else generic
  parameters <- setdiff(names(formals(f)), c("...", "na.action"))
  in_order <- union(intersect(c("x", "subset"), parameters), parameters)
  options <- setdiff(in_order, c("x", "grouping"))
  takes_dots <- "..." %in% names(formals(f))
  enter <- function(frame) {
    outermost <- !is_busy()
    if (outermost) active <<- begin(name, frame) else if (active$name != name) return(FALSE)
    record <- active
    if (class == "formula") {
      note(record, frame, c("formula", "data", "subset"), force = FALSE)
    } else {
      note(record, frame, if (is.null(record$formula)) in_order else options)
      if (!is.null(record$written$formula) && is.null(record$formula)) {
        record$written$x <- call("model.matrix", record$written$formula)
        record$written$grouping <- call("model.response", record$written$formula)
      }
    }
    if (class == "default" || generic == "predict") {
      record$swallowed <- if (takes_dots) dots_in(frame)
      record$seed <- globalenv()$.Random.seed
    }
    if (outermost && generic == "predict") note_reread(record)
    outermost
  }
  with_hooks(f, enter, function(frame, result) finish(active, result))
}

frame_number <- function(frame) which(vapply(sys.frames(), identical, NA, frame))[1]

# Without newdata, R looks the fit's x up again in the caller's frame.
note_reread <- function(record) {
  fit <- record$values$object
  if (!"newdata" %in% names(record$values) && is.null(fit$terms) && is.name(fit$call[[2]]) && is.null(fit$call$subset)) {
    record$values$reread <- get0(as.character(fit$call[[2]]), record$caller)
  }
}

replace_method <- function(package, generic, class, change) {
  home <- asNamespace(package)
  name <- paste(generic, class, sep = ".")
  f <- change(home[[name]])
  replace_binding(name, f, home)
  registerS3method(generic, class, f, home)
}

watch_packages <- function() {
  replace_binding("mahalanobis", watched("mahalanobis", stats::mahalanobis), asNamespace("stats"), as.environment("package:stats"))
  replace_method("stats", "model.frame", "default", function(f) {
    enter <- function(frame) {
      wanted <- is_busy() && (grepl("^(predict\\.)?(lda|qda)$", active$name) || isTRUE(active$awaits_frame))
      if (wanted) active$awaits_frame <- FALSE
      if (wanted && length(supplied(frame, "data"))) frame$.data_as_given <- outside(frame$data)
      wanted
    }
    with_hooks(f, enter, function(frame, built) {
      if (!is.null(built)) without_trace(note_model_frame(active, frame$.data_as_given, built))
    })
  })
  if (isNamespaceLoaded("MASS")) watch_mass()
  setHook(packageEvent("MASS", "onLoad"), function(...) watch_mass())
  watch_workflow()
}

watch_mass <- function() {
  emit_versions()
  mass <- asNamespace("MASS")
  replace_binding("cov.rob", method_hooks(mass$cov.rob, "cov.rob", "default"), mass)
  for (model in c("lda", "qda")) {
    for (class in c("formula", "data.frame", "matrix", "default")) {
      replace_method("MASS", model, class, function(f) method_hooks(f, model, class))
    }
    replace_method("MASS", "predict", model, function(f) method_hooks(f, "predict", model))
  }
}
