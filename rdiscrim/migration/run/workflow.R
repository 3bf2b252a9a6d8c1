# Captures the calls around a discriminant analysis that have twins: caret's, glm, prcomp, roc and so on.
# Only the script's own are taken, and not those that a package makes for it.

MODEL_CLASSES <- c("rda", "naiveBayes", "glm", "train", "preProcess", "prcomp", "roc")

# By package, each function with the classes of its methods; "" is the function itself.
WORKFLOW <- list(
  stats = list(glm = "", prcomp = "default", predict = c("glm", "prcomp")),
  MASS = list(mvrnorm = ""),
  klaR = list(rda = c("formula", "default"), predict = "rda"),
  e1071 = list(naiveBayes = c("formula", "default"), predict = "naiveBayes"),
  caret = list(train = c("formula", "default"), preProcess = "default", predict = c("train", "preProcess"),
               createFolds = "", createMultiFolds = "", createResample = ""),
  pROC = list(roc = c("formula", "default"), auc = c("roc", "default"), ci.auc = c("roc", "default"))
)
FORMULA_ARGUMENTS <- c("formula", "form", "data", "subset", "na.action")
DATA_ARGUMENTS <- c("x", "y", "grouping", "response", "predictor")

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
  without_effect <- c("preProcOptions", "verboseIter", "allowParallel", "returnData", "returnResamp")
  changed <- Filter(function(name) !identical(control[[name]], usual[[name]]), setdiff(names(control), c(names(settings), without_effect)))
  structure(c(settings, others = paste(changed, collapse = ", ")), class = "trainControl")
}

# Keeps a method's arguments, with those in its dots. After a formula, they hold no more data.
note_arguments <- function(record, frame, parameters) {
  is_framed <- !is.null(record$written$formula)
  wanted <- setdiff(parameters, c("...", FORMULA_ARGUMENTS, if (is_framed) DATA_ARGUMENTS))
  if (record$name == "mvrnorm") wanted <- union(c("mu", "Sigma"), wanted)  # in R's order, as they may draw
  note(record, frame, if (record$name == "glm") intersect(wanted, "family") else wanted)
  if (record$name == "glm") record$swallowed <- setdiff(supplied(frame, wanted), "family")
  if ("..." %in% parameters && !is_framed || record$name == "train") {
    dots <- dots_in(frame)
    record$swallowed <- c(record$swallowed, dots[!nzchar(dots)])
    for (at in which(nzchar(dots))) {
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

workflow_hooks <- function(f, generic, class) {
  name <- if (generic == "predict") paste0("predict.", class) else generic
  parameters <- names(formals(f))
  opens <- class == "formula"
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
    if (opens || name == "glm") {
      note(record, frame, setdiff(FORMULA_ARGUMENTS, "na.action"), force = FALSE)
      record$written$formula <- c(record$written$formula, record$written$form)[[1]]
    }
    if (opens) note(record, frame, intersect("laplace", parameters))  # as written, not as handed on
    if (!opens) note_arguments(record, frame, parameters)
    record$awaits_method <- opens
    record$awaits_frame <- opens || name %in% c("glm", "predict.glm", "predict.rda")
    TRUE
  }
  with_hooks(f, enter, function(frame, result) {
    if (inherits(result, "glm") && inherits(result$na.action, "exclude")) active$obstacle <- "it uses na.exclude."
    finish(active, result)
  })
}

watch_workflow_of <- function(package) {
  home <- asNamespace(package)
  attached <- intersect(paste0("package:", package), search())
  for (generic in names(WORKFLOW[[package]])) {
    for (class in WORKFLOW[[package]][[generic]]) {
      name <- if (nzchar(class)) paste(generic, class, sep = ".") else generic
      f <- workflow_hooks(home[[name]], generic, class)
      do.call(replace_binding, c(list(name, f, home), lapply(attached, as.environment)))
      if (nzchar(class)) registerS3method(generic, class, f, home)
    }
  }
}

watch_workflow <- function() {
  lapply(names(WORKFLOW), function(package) {
    if (isNamespaceLoaded(package)) watch_workflow_of(package)
    setHook(packageEvent(package, "onLoad"), function(...) watch_workflow_of(package))
  })
}
