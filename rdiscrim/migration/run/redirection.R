# R's file functions and the packages' writers, made to work in the mirror however they are called.

CONNECTIONS <- c("file", "gzfile", "bzfile", "xzfile", "zstdfile", "fifo")
LISTINGS <- c("list.files", "dir", "list.dirs", "Sys.glob")
# Functions by package, with the arguments that are paths.
LOOKING <- list(base = list(
  file.exists = "...", file.info = "...", file.access = "names", dir.exists = "paths", file.copy = "from", file.append = "file2"
))
CHANGING <- list(
  base = list(
    unlink = "x", file.remove = "...", file.create = "...", dir.create = "path", file.copy = "to", file.append = "file1",
    file.rename = c("from", "to"), file.link = c("from", "to"), file.symlink = c("from", "to"), Sys.chmod = "paths", Sys.setFileTime = "path"
  ),
  utils = list(
    download.file = "destfile", unzip = "exdir", untar = "exdir", zip = "zipfile", tar = "tarfile", Rprof = "filename", Rprofmem = "filename"
  )
)
# In any package, a function so named may hand an argument so named to compiled code.
WRITERS <- paste0(
  "^(.*[Ww]rite|.*[Ss]ave|export|agg_|svglite|Cairo|cairo_|(pdf|postscript|xfig|pictex|bitmap|png|jpeg|tiff|bmp|svg|emf|win.metafile)$|",
  "(file|dir|link)_(delete|copy|move|create|touch|chmod)$|zipr?$|unzip$|curl_download$)"
)
WRITTEN_ARGUMENTS <- c("file", "filename", "fileName", "path", "new_path", "sink", "con", "target", "dsn", "destfile", "zipfile", "exdir")

unhooked <- mget(
  intersect(c(CONNECTIONS, LISTINGS, names(LOOKING$base), names(CHANGING$base), "normalizePath", "setwd", "loadNamespace"), names(baseenv())),
  baseenv()
)

replace_binding <- function(name, f, ...) {
  for (place in list(...)) {
    if (!exists(name, place, inherits = FALSE)) next
    unlockBinding(name, place)
    assign(name, f, place)
    lockBinding(name, place)
  }
}

with_first <- function(f, statement) {
  kept <- attributes(f)
  body(f) <- call("{", statement, body(f))
  attributes(f) <- kept
  f
}

# Makes a package's function pass these of its arguments through `change`.
redirect <- function(package, name, arguments, change) {
  home <- asNamespace(package)
  f <- original <- home[[name]]
  if (identical(arguments, "...")) {
    f <- function(...) {
      given <- list(...)
      paths <- if (is.null(names(given))) TRUE else !names(given) %in% names(formals(original))
      given[paths] <- lapply(given[paths], change)
      do.call(original, given)
    }
  }
  for (each in lapply(setdiff(arguments, "..."), as.name)) f <- with_first(f, bquote(if (!missing(.(each))) .(each) <- .(change)(.(each))))
  attached <- lapply(intersect(paste0("package:", package), search()), as.environment)
  do.call(replace_binding, c(list(name, f, home), attached))
}

redirected_packages <- "base"

redirect_writers <- function(package) {
  if (package %in% redirected_packages) return()
  redirected_packages <<- c(redirected_packages, package)
  home <- asNamespace(package)
  for (name in grep(WRITERS, names(home), value = TRUE)) {
    f <- home[[name]]
    arguments <- if (is.function(f) && !isS4(f)) intersect(names(formals(f)), WRITTEN_ARGUMENTS)
    if (length(arguments)) redirect(package, name, arguments, protected_output)
  }
}

# A function that lists files, made to list the user's as well as those in the mirror.
listing_both <- function(name) {
  f <- unhooked[[name]]
  function(...) {
    if (copying || !is_mirrored(getwd()) || !unhooked$dir.exists(real(getwd()))) return(f(...))
    arguments <- as.list(match.call(f, as.call(c(f, list(...)))))[-1]
    parameter <- names(formals(f))[1]
    folders <- c(arguments[[parameter]], if (is.null(arguments[[parameter]])) ".")
    if (!length(folders) || !all(vapply(folders, is_path, NA))) return(f(...))
    listed <- function(folder) do.call(f, replace(arguments, parameter, folder))
    found <- lapply(folders, listed_in_both, listed, name == "Sys.glob")
    if (length(found) == 1 || name %in% c("Sys.glob", "list.dirs")) unlist(found) else sort(unlist(found))
  }
}

listed_in_both <- function(folder, listed, is_pattern) {
  place <- mirrored(absolute(folder))
  if (!is_mirrored(place)) return(listed(folder))
  # Full names begin with the folder as the script spelt it, whichever one was listed.
  in_place <- function(place) {
    found <- listed(place)
    if (is_pattern) return(vapply(found, function(path) as_spelt(path, folder), "", USE.NAMES = FALSE))
    ifelse(startsWith(found, place), paste0(path.expand(folder), substring(found, nchar(place) + 1)), found)
  }
  ours <- as.character(in_place(place))
  theirs <- as.character(in_place(real(place)))
  if (length(gone <- removed_places())) {
    paths <- ifelse(is_pattern | startsWith(theirs, path.expand(folder)), theirs, file.path(folder, theirs))
    theirs <- theirs[!vapply(paths, function(path) is_within(mirrored(absolute(path)), gone), NA)]
  }
  if (all(ours %in% theirs)) theirs else sort(union(ours, theirs))
}

# A path that a pattern matched, with the folders before the first wildcard spelt as in the pattern.
as_spelt <- function(path, pattern) {
  fixed <- path.expand(sub("[^/]*([*?[].*)?$", "", pattern))
  paste0(fixed, substring(real(path), nchar(sub("/?$", "/", real(absolute(paste0(fixed, "."))))) + 1))
}

redirect_files <- function() {
  for (name in intersect(CONNECTIONS, names(unhooked))) {
    replace_binding(name, with_first(unhooked[[name]], as.call(list(opening, quote(environment())))), baseenv())
  }
  for (name in names(LOOKING$base)) redirect("base", name, LOOKING$base[[name]], as_seen)
  redirect("base", "normalizePath", "path", function(paths) as_seen(paths, unless_real = TRUE))
  for (package in names(CHANGING)) for (name in names(CHANGING[[package]])) redirect(package, name, CHANGING[[package]][[name]], protected)
  redirect("base", "file.copy", "from", filled)
  redirect("base", "file.rename", "from", function(paths) filled(protected(paths)))
  for (name in LISTINGS) replace_binding(name, listing_both(name), baseenv())
  replace_binding("setwd", change_folder, baseenv())
  for (package in setdiff(loadedNamespaces(), c("utils", "methods", "tools"))) redirect_writers(package)
  replace_binding("loadNamespace", function(package, ...) {
    home <- unhooked$loadNamespace(package, ...)
    if (environmentIsLocked(home)) redirect_writers(getNamespaceName(home)[[1]])
    invisible(home)
  }, baseenv())
}
