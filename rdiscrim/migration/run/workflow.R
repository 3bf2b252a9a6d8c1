# Captures the calls around a discriminant analysis that have twins: caret's, glm, prcomp, roc and so on.
# Only the script's own are taken, and not those that a package makes for it.

# From the twins' declarations, a row for each method; the class "" is the function itself.
WORKFLOW <- utils::read.delim(text = declared, colClasses = "character")
MODEL_CLASSES <- setdiff(WORKFLOW$result, "")
FORMULA_ARGUMENTS <- c("formula", "form", "data", "subset", "na.action")
DATA_ARGUMENTS <- c("x", "X", "y", "g", "grouping", "response", "predictor")

# A glm's family as text, such as binomial(logit).
family_text <- function(family) {
  if (is.function(family)) family <- family()
  if (is.list(family)) sprintf("%s(%s)", family$family, family$link) else family
}

is_control <- function(x) is.list(x) && all(c("method", "summaryFunction", "preProcOptions") %in% names(x))

# A trainControl() as train_control's settings. `others` names any further one that is not at its default,
# and `index` has the resamples' rows between zeros.
control_settings <- function(control) {
  usual <- caret::trainControl()
  summaries <- c("defaultSummary", "twoClassSummary")
  summary <- Find(function(name) identical(control$summaryFunction, getExportedValue("caret", name)), summaries)
  saved <- control$savePredictions
  settings <- list(
    method = control$method, number = control$number, repeats = if (control$method == "repeatedcv") control$repeats else 1,
    p = control$p, savePredictions = if (is.logical(saved)) c("none", "all")[saved + 1] else saved,
    classProbs = control$classProbs, summaryFunction = c(summary, "its own")[1],
    thresh = c(control$preProcOptions$thresh, usual$preProcOptions$thresh)[1], pcaComp = c(control$preProcOptions$pcaComp, 0)[1],
    index = c(0, unlist(lapply(unname(control$index), function(rows) c(rows, 0))))
  )
  for (name in c("freqCut", "uniqueCut")) {
    if (!identical(control$preProcOptions[[name]], usual$preProcOptions[[name]])) settings[[name]] <- control$preProcOptions[[name]]
  }
  if (is.character(control$sampling)) settings$sampling <- control$sampling
  without_effect <- c("preProcOptions", "verboseIter", "allowParallel", "returnData", "returnResamp")
  changed <- Filter(function(name) !identical(control[[name]], usual[[name]]), setdiff(names(control), c(names(settings), without_effect)))
  structure(c(settings, others = paste(changed, collapse = ", ")), class = "trainControl")
}

# Keeps a method's arguments, with those in its dots. After a formula, they hold no more data.
# A function that builds its own model frame, as glm does, may look for an argument in its data,
# so only its declared `options` are evaluated.
note_arguments <- function(record, frame, parameters, options = NULL) {
  if (record$name == "stepclass") record$written[FORMULA_ARGUMENTS] <- NULL  # which builds no model frame
  is_framed <- !is.null(record$written$formula)
  wanted <- setdiff(parameters, c("...", FORMULA_ARGUMENTS, if (is_framed) DATA_ARGUMENTS))
  if (record$name == "mvrnorm") wanted <- union(c("mu", "Sigma"), wanted)  # in R's order, as they may draw
  if (!is_framed) wanted <- union(wanted, intersect("data", parameters))
  note(record, frame, if (is.null(options)) wanted else intersect(wanted, options))
  if (!is.null(options)) record$swallowed <- setdiff(supplied(frame, wanted), options)
  if ("..." %in% parameters && (!is_framed || !is.null(options)) || record$name == "train") {
    dots <- dots_in(frame)
    is_taken <- if (is.null(options)) nzchar(dots) else dots %in% options
    record$swallowed <- c(record$swallowed, dots[!is_taken])
    for (at in which(is_taken)) {
      record$values[dots[at]] <- list(outside(eval(call("...elt", at), frame)))
      record$written[dots[at]] <- list(eval(quote(substitute(list(...))), frame)[[at + 1]])
    }
  }
  if (!is.null(record$values$family)) record$values$family <- family_text(record$values$family)
  if (!is.null(record$values$roc)) names(record$values)[names(record$values) == "roc"] <- "object"
  if (!is.null(record$written$roc)) names(record$written)[names(record$written) == "roc"] <- "object"
  record$counts_rows <- startsWith(record$name, "create") && !(record$name == "createFolds" && isFALSE(record$values$list))
  record$seed <- globalenv()$.Random.seed
}

workflow_hooks <- function(f, generic, class, options) {
  force(options)
  name <- if (generic == "predict") paste0("predict.", class) else generic
  parameters <- names(formals(f))
  opens <- class == "formula"
  builds_frame <- !nzchar(class) && "formula" %in% parameters
  enter <- function(frame) {
    if (is_busy()) {
      if (active$name == name && !opens && isTRUE(active$awaits_method)) {
        active$awaits_method <- FALSE
        note_arguments(active, frame, parameters)
      }
      return(FALSE)
    }
    record <- begin(name, frame)
    if (!is.null(record$inside)) return(FALSE)
    active <<- record
    record$workflow <- TRUE
    if (opens || builds_frame) {
      note(record, frame, setdiff(FORMULA_ARGUMENTS, "na.action"), force = FALSE)
      record$written$formula <- c(record$written$formula, record$written$form)[[1]]
    }
    if (opens) note(record, frame, intersect("laplace", parameters))  # as written, not as handed on
    hands_on <- opens || class == "matrix"
    if (!hands_on) note_arguments(record, frame, parameters, if (builds_frame) options)
    record$awaits_method <- hands_on
    record$awaits_frame <- opens || builds_frame || name %in% c("predict.glm", "predict.lm", "predict.rda")
    TRUE
  }
  with_hooks(f, enter, function(frame, result) {
    if (inherits(result, "lm") && inherits(result$na.action, "exclude")) active$obstacle <- "it uses na.exclude."
    if (inherits(result, "maov")) {  # the twin of manova, which calls aov, is its summary
      active$name <- "manova"
      result <- tryCatch(stats::summary.manova(result), error = function(condition) NULL)
    }
    finish(active, result)
  })
}

watch_workflow_of <- function(package) {
  home <- asNamespace(package)
  attached <- intersect(paste0("package:", package), search())
  for (row in which(WORKFLOW$package == package)) {
    generic <- WORKFLOW$generic[row]
    class <- WORKFLOW$class[row]
    name <- if (nzchar(class)) paste(generic, class, sep = ".") else generic
    if (!is.function(home[[name]])) next  # in another version of the package
    f <- workflow_hooks(home[[name]], generic, class, strsplit(WORKFLOW$options[row], " ")[[1]])
    do.call(replace_binding, c(list(name, f, home), lapply(attached, as.environment)))
    if (nzchar(class)) registerS3method(generic, class, f, home)
  }
}

watch_workflow <- function() {
  lapply(unique(WORKFLOW$package), function(package) {
    if (isNamespaceLoaded(package)) watch_workflow_of(package)
    setHook(packageEvent(package, "onLoad"), function(...) watch_workflow_of(package))
  })
}
