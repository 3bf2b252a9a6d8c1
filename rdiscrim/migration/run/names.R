# Which package each function that a statement names comes from.

described <- new.env() # the functions whose parameters have been reported

# The package that defines the function `f`, which was found as `name` at `place` on the search path.
package_of <- function(name, f, place) {
  home <- environment(f)
  if (isNamespace(home) && identical(get0(name, home, inherits = FALSE), f)) return(unname(getNamespaceName(home)))
  if (startsWith(place, "package:")) sub("package:", "", place, fixed = TRUE) else ""
}

describe <- function(package, name, f) {
  key <- paste0(package, "::", name)
  if (!is.null(described[[key]])) return()
  described[[key]] <- TRUE
  if (package == "base" && name %in% names(unhooked)) f <- unhooked[[name]]
  signature <- args(f)  # NULL for syntax, such as `if`
  if (is.function(signature)) emit(kind = "formals", name = key, formals = as.list(names(formals(signature))))
}

function_packages <- function(code) {
  places <- search()
  found <- list()
  wanted <- setdiff(all.names(code, unique = TRUE), "")
  for (at in which(places != "Autoloads")) {  # which holds our stand-ins
    if (!length(wanted)) break
    there <- mget(wanted, as.environment(at), mode = "function", ifnotfound = list(NULL))
    for (name in wanted[lengths(there) > 0]) {
      found[[name]] <- package_of(name, there[[name]], places[at])
      if (nzchar(found[[name]])) describe(found[[name]], name, there[[name]])
    }
    wanted <- wanted[lengths(there) == 0]
  }
  found
}

# The functions that code names with their package, once it has run and so has loaded them.
describe_qualified <- function(code) {
  if (!is.call(code) || !"::" %in% all.names(code)) return()
  if (!identical(code[[1]], quote(`::`))) return(lapply(Filter(is.call, as.list(code)), describe_qualified))
  f <- if (isNamespaceLoaded(as.character(code[[2]]))) tryCatch(eval(code), error = function(e) NULL)
  if (is.function(f)) describe(as.character(code[[2]]), as.character(code[[3]]), f)
}
