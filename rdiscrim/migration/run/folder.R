# The script works in `mirror`, a copy of the file system that is filled as the script asks for files.
# So what it writes or deletes by a relative path, or through R's own functions, is never the user's.

PATH_ARGUMENTS <- list(
  file = "description", gzfile = "description", bzfile = "description", xzfile = "description",
  file.exists = "...", file.info = "...", file.remove = "...", file.create = "...", file.access = "names",
  dir.exists = "paths", dir.create = "path", normalizePath = "path", unlink = "x",
  file.copy = c("from", "to"), file.rename = c("from", "to"), file.append = c("file1", "file2")
)
LISTINGS <- c(list.files = "path", dir = "path", list.dirs = "path", Sys.glob = "paths")
CHANGED_ARGUMENTS <- list(unlink = "x", file.copy = "to", file.rename = c("from", "to"), file.append = "file1")
DEVICES <- c(pdf = "file", postscript = "file", png = "filename", jpeg = "filename", tiff = "filename", bmp = "filename",
             svg = "filename", cairo_pdf = "filename")
# What R and its packages read for themselves, such as time zones, fonts and their settings.
SYSTEM_FILES <- "^/(etc|sys|System|Library|usr/(local/)?(share|lib[^/]*)|var/(cache|db))/|/share/zoneinfo/|/\\.(cache|config|local|R)[^/]*(/|$)"
unhooked <- mget(c(names(PATH_ARGUMENTS), names(LISTINGS), "setwd"), baseenv())

asked_for <- new.env() # paths in the mirror that have had their one chance to be copied
copied <- new.env()    # of those, the ones that hold the user's file, with their time of copying
copying <- FALSE
missed_folder <- NULL  # where the latest setwd wanted to go, if it could not
inputs_taken <- 0

is_absolute <- function(path) grepl(if (.Platform$OS.type == "windows") "^([A-Za-z]:|[/\\\\])" else "^/", path)

absolute <- function(path) {
  path <- path.expand(path)
  if (!is_absolute(path)) path <- file.path(getwd(), path)
  if (.Platform$OS.type == "windows") path <- chartr("\\", "/", path)
  parts <- strsplit(path, "/", fixed = TRUE, useBytes = !validUTF8(path))[[1]]
  kept <- parts[1]
  for (part in parts[-1]) {
    if (part == "..") kept <- kept[seq_len(max(1, length(kept) - 1))] else if (!part %in% c("", ".")) kept <- c(kept, part)
  }
  if (length(kept) == 1) paste0(kept, "/") else paste(kept, collapse = "/")
}

is_mirrored <- function(path) startsWith(paste0(path, "/"), paste0(mirror, "/"))

mirrored <- function(path) if (is_mirrored(path)) path else absolute(file.path(mirror, sub("^([A-Za-z]):", "\\1", path)))

real <- function(path) {
  if (!is_mirrored(path)) return(path)
  path <- paste0(substring(path, nchar(mirror) + 1), if (path == mirror) "/")
  if (.Platform$OS.type == "windows") sub("^/([A-Za-z])", "\\1:", path) else path
}

is_path <- function(path) is.character(path) && length(path) == 1 && !is.na(path) && nzchar(path) && nchar(path, "bytes") < 1000

# Gives a path in the mirror the user's file or folder, unless the script has since removed it.
copy_in <- function(path) {
  if (!is_mirrored(path) || path == mirror || !is.null(asked_for[[path]])) return()
  asked_for[[path]] <- TRUE
  copy_in(dirname(path))
  if (unhooked$file.exists(path) || !unhooked$file.exists(real(path))) return()
  if (unhooked$dir.exists(real(path))) return(unhooked$dir.create(path, showWarnings = FALSE))
  copying <<- TRUE
  on.exit(copying <<- FALSE)
  unhooked$file.copy(real(path), path, copy.date = TRUE)
  copied[[path]] <- file.mtime(path)
  file_states[[path]] <- state_of(path)
}

copy_all_in <- function(paths) {
  if (copying || !is.character(paths)) return()
  for (path in paths) if (is_path(path) && (!is_absolute(path) || is_mirrored(path))) copy_in(absolute(path))
}

belongs_to_r <- function(path) any(startsWith(path, c(dirname(mirror), R.home(), .libPaths(), "/dev/", "/proc/")))

# Whether a file is the user's, as opposed to one that the script wrote or that belongs to R.
is_users <- function(path) {
  if (is_mirrored(path)) return(identical(copied[[path]], file.mtime(path)))
  utils::file_test("-f", path) && !belongs_to_r(path)
}

note_read <- function(asked, path) {
  own <- is_users(path)
  current$files[[length(current$files) + 1]] <- list(asked = asked, path = if (own) real(path))
}

next_input <- function(what) {
  if (inputs_taken == length(inputs)) stop("the script reads ", what, ". Save those data as a file, and give it with --input.", call. = FALSE)
  input <- inputs[inputs_taken <<- inputs_taken + 1]
  note_change("read %s in place of %s", basename(input), what)
  input
}

# The file under `folder` with these path components, in any mixture of capitals, as Windows finds it.
in_any_case <- function(folder, parts) {
  for (part in parts) {
    there <- unhooked$list.files(folder, all.files = TRUE)
    found <- if (part %in% there) part else there[validUTF8(there)][tolower(there[validUTF8(there)]) == tolower(part)]
    if (length(found) != 1) return(NULL)
    folder <- file.path(folder, found)
  }
  if (utils::file_test("-f", folder)) folder
}

# The file that a missing path means: an input of that name, or the longest end of the path near the script.
lying_beside <- function(path) {
  parts <- unlist(strsplit(c(missed_folder, path), "[/\\\\]+"))
  name <- parts[length(parts)]
  if (name %in% basename(inputs)) return(inputs[match(name, basename(inputs))])
  ends <- c(lapply(seq_along(parts), function(first) parts[first:length(parts)]), list(c("data", name)))
  for (folders in list(c(real(getwd()), script_folder), dirname(script_folder))) {
    for (end in ends) for (folder in folders) if (!is.null(found <- in_any_case(folder, end))) return(found)
  }
}

# The path at which to read what the script calls `path`.
readable <- function(path) {
  if (!is_path(path) || grepl("^[a-z]+://|\n", path) || path == "stdin") return(path)
  if (grepl("^clipboard(-[0-9]+)?$", path)) {
    found <- next_input("the clipboard")
  } else {
    found <- absolute(path)
    copy_in(found)
    if (unhooked$file.exists(mirrored(found))) found <- mirrored(found)
    removed <- !is.null(copied[[found]])
    if (!unhooked$file.exists(found)) {
      found <- if (!removed) lying_beside(path)
      if (is.null(found)) return(path)
      note_change("read %s in place of the missing %s", found, path)
    }
  }
  note_read(path, found)
  found
}

# The path at which to write. Also an absolute path gets a file in the mirror.
writable <- function(path) {
  target <- absolute(path)
  if (!is_mirrored(target) && any(startsWith(target, c(dirname(mirror), "/dev/")))) return(path)
  target <- mirrored(target)
  copy_in(target)
  unhooked$dir.create(dirname(target), showWarnings = FALSE, recursive = TRUE)
  note_change("wrote %s to a temporary folder", path)
  asked_as[[target]] <- path
  current$written[[length(current$written) + 1]] <- list(asked = path, path = target)
  target
}

# The paths in the mirror that stand for absolute ones, for a function that may change those files.
protected <- function(paths) {
  if (copying || !is.character(paths)) return(paths)
  for (at in seq_along(paths)) {
    path <- paths[[at]]
    if (!is_path(path) || startsWith(path, "|")) next
    if (is_absolute(path.expand(path)) && !belongs_to_r(absolute(path))) paths[[at]] <- mirrored(absolute(path))
    copy_in(absolute(paths[[at]]))
    asked_as[[absolute(paths[[at]])]] <- path
  }
  paths
}

# A connection's absolute path. One that is opened later, or with r+, may yet be written to.
opened_by_absolute_path <- function(path, open) {
  target <- absolute(path)
  is_system <- grepl(SYSTEM_FILES, target) && !startsWith(target, paste0(script_folder, "/"))
  if (belongs_to_r(target) || is_system) return(path)
  found <- if (!grepl("^r[tb]?$", open) || unhooked$file.exists(mirrored(target))) protected(target) else target
  noted <- any(vapply(current$files, function(file) identical(file$path, target), NA))
  if (!noted && is_users(found)) note_read(path, found)
  found
}

# Runs first in file() and its kin.
opening <- function(frame) {
  path <- frame$description
  if (copying || !is_path(path) || path == "stdin") return()
  if (grepl("^[wa]", frame$open)) {
    frame$description <- writable(path)
  } else if (grepl("^clipboard", path)) {
    frame$description <- readable(path)
  } else if (!is_absolute(path.expand(path)) || is_mirrored(path)) {
    copy_in(absolute(path))
    if (is_users(absolute(path))) note_read(path, absolute(path))
  } else {
    frame$description <- opened_by_absolute_path(path, frame$open)
  }
  is_text <- !grepl("b", frame$open) && identical(frame$encoding, "native.enc")
  if (is_text && nzchar(encoding) && is_users(absolute(frame$description))) frame$encoding <- encoding
}

change_folder <- function(dir) {
  if (is_path(dir)) copy_in(mirrored(absolute(dir)))
  if (is_path(dir) && unhooked$dir.exists(mirrored(absolute(dir)))) {
    missed_folder <<- NULL
    return(invisible(unhooked$setwd(mirrored(absolute(dir)))))
  }
  if (is_path(dir) && unhooked$dir.exists(dir)) return(invisible(unhooked$setwd(dir)))
  missed_folder <<- if (is_path(dir)) dir
  note_change("stayed put, as the folder %s is missing", format(dir)[1])
  invisible(getwd())
}

# A function that lists files, made to list the user's as well as those in the mirror.
listing_both <- function(f) {
  force(f)
  function(...) {
    if (copying || !is_mirrored(getwd())) return(f(...))
    ours <- f(...)
    arguments <- lapply(list(...), function(x) if (is_path(x)) real(x) else x)
    rewritten <- !identical(arguments, list(...))
    back <- getwd()
    on.exit(unhooked$setwd(back))
    if (!unhooked$dir.exists(real(back))) return(ours)
    unhooked$setwd(real(back))
    theirs <- do.call(f, arguments)
    if (rewritten) theirs <- vapply(theirs, function(path) if (is_absolute(path)) mirrored(path) else path, "", USE.NAMES = FALSE)
    if (all(theirs %in% ours)) ours else sort(union(ours, theirs))
  }
}

with_first <- function(f, statement) {
  body(f) <- call("{", statement, body(f))
  f
}

protecting <- function(f, arguments) {
  for (name in lapply(arguments, as.name)) f <- with_first(f, bquote(if (!missing(.(name))) .(name) <- .(protected)(.(name))))
  f
}

enter_mirror <- function(folder) {
  copy_in(mirrored(folder))
  unhooked$setwd(mirrored(folder))
  for (name in names(PATH_ARGUMENTS)) {
    paths <- as.call(c(quote(c), lapply(PATH_ARGUMENTS[[name]], as.name)))
    opens <- identical(PATH_ARGUMENTS[[name]], "description")
    first <- if (opens) as.call(list(opening, quote(environment()))) else as.call(list(copy_all_in, paths))
    replace_binding(name, protecting(with_first(unhooked[[name]], first), CHANGED_ARGUMENTS[[name]]), baseenv())
  }
  replace_binding("file.remove", function(...) unhooked$file.remove(protected(c(...))), baseenv())
  replace_binding("file.create", function(..., showWarnings = TRUE) {
    unhooked$file.create(protected(c(...)), showWarnings = showWarnings)
  }, baseenv())
  for (name in names(DEVICES)) {
    device <- get0(name, asNamespace("grDevices"))
    if (!is.null(device)) replace_binding(name, protecting(device, DEVICES[[name]]), asNamespace("grDevices"), as.environment("package:grDevices"))
  }
  for (name in names(LISTINGS)) replace_binding(name, listing_both(unhooked[[name]]), baseenv())
  replace_binding("setwd", change_folder, baseenv())
  replace_binding("file.choose", function(new = FALSE) {
    input <- next_input("a chosen file")
    note_read("file.choose()", input)
    input
  }, baseenv())
}
