# The script works in `mirror`, a copy of the file system that is filled as the script asks for files.
# So what it writes or deletes by a relative path, or through R's own functions, is never the user's.

# What R and its packages read for themselves, such as time zones, fonts and their settings.
SYSTEM_FILES <- "^/(etc|sys|System|Library|usr/(local/)?(share|lib[^/]*)|var/(cache|db))/|/share/zoneinfo/|/\\.(cache|config|local|R)[^/]*(/|$)"

asked_for <- new.env() # paths in the mirror that have had their one chance to be copied
copied <- new.env()    # of those, the ones that hold the user's file, with its state when it was copied
copying <- FALSE
missed_folder <- NULL  # where the latest setwd wanted to go, if it could not
inputs_taken <- 0

note_copied <- function(path) {
  asked_for[[path]] <- TRUE
  copied[[path]] <- file_states[[path]] <- state_of(path)
}

# Gives a path in the mirror the user's file or folder, unless the script has since removed it.
copy_in <- function(path) {
  if (!is_mirrored(path) || path == mirror || !is.null(asked_for[[path]])) return()
  asked_for[[path]] <- TRUE
  copy_in(dirname(path))
  if (unhooked$file.exists(path) || !unhooked$dir.exists(dirname(path))) return()
  is_server <- windows && grepl("^/UNC(/[^/]+)?$", substring(path, nchar(mirror) + 1))
  if (is_server || unhooked$dir.exists(real(path))) return(unhooked$dir.create(path, showWarnings = FALSE))
  if (!unhooked$file.exists(real(path))) return()
  copying <<- TRUE
  on.exit(copying <<- FALSE)
  unhooked$file.copy(real(path), path, copy.date = TRUE)
  note_copied(path)
}

# A folder that is copied or renamed needs all that is in it.
filled <- function(paths) {
  if (copying || !is.character(paths)) return(paths)
  for (place in vapply(Filter(is_path, paths), absolute, "")) {
    inside <- if (is_mirrored(place)) unhooked$list.files(real(place), all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
    for (path in file.path(place, inside)) copy_in(path)
  }
  paths
}

# The places of the user's files and folders that the script has removed.
removed_places <- function() {
  places <- names(asked_for)[!unhooked$file.exists(names(asked_for))]
  places[unhooked$file.exists(vapply(places, real, ""))]
}

is_device <- function(path) grepl("^/(dev|proc|sys)/", path) && !startsWith(path, "/dev/shm/")

# Whether a file is part of R or of an installed package. A library may hold the user's projects too.
belongs_to_r <- function(path) {
  in_package <- function(library) {
    package <- strsplit(path, "/", fixed = TRUE, useBytes = TRUE)[[1]][seq_len(lengths(strsplit(library, "/", fixed = TRUE)) + 1)]
    is_within(path, library) && unhooked$file.exists(paste(c(package, "Meta", "package.rds"), collapse = "/"))
  }
  is_temporary(path) || is_device(path) || is_within(path, R.home()) || any(vapply(.libPaths(), in_package, NA))
}

# Where to look for a path: in the mirror if the script has written or removed it, or else where it is.
seen_at <- function(path) {
  target <- absolute(path)
  copy_in(target)
  place <- mirrored(target)
  if (place == target) return(if (grepl("..", path, fixed = TRUE, useBytes = TRUE)) target else path)
  is_there <- unhooked$file.exists(place)
  differs <- if (is_there) !unhooked$dir.exists(place) || !unhooked$dir.exists(target) else !is.null(asked_for[[place]])
  if (differs) place else path
}

as_seen <- function(paths, unless_real = FALSE) {
  if (copying || !is.character(paths)) return(paths)
  for (at in seq_along(paths)) {
    if (!is_path(paths[[at]]) || (unless_real && is_absolute(paths[[at]]) && unhooked$file.exists(paths[[at]]))) next
    paths[[at]] <- seen_at(paths[[at]])
  }
  paths
}

# Whether a file is the user's, as opposed to one that the script wrote or that belongs to R.
is_users <- function(path) {
  if (is_mirrored(path)) return(identical(copied[[path]], state_of(path)) && !belongs_to_r(real(path)))
  utils::file_test("-f", path) && !belongs_to_r(path)
}

note_read <- function(asked, path) {
  own <- is_users(path)
  current$files[[length(current$files) + 1]] <- list(asked = real(asked), path = if (own) real(path))
}

next_input <- function(what) {
  if (inputs_taken == length(inputs)) stop("the script reads ", what, ". Save those data as a file, and give it with --input.", call. = FALSE)
  input <- inputs[inputs_taken <<- inputs_taken + 1]
  note_change("read %s in place of %s", basename(input), what)
  seen_at(input)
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

# The input that stands in for a URL: the one of its file's name, or else the next.
input_for_address <- function(address) {
  name <- utils::URLdecode(basename(sub("[?#].*", "", address)))
  if (name %in% basename(inputs)) {
    note_change("read %s in place of its URL", name)
    return(seen_at(inputs[match(name, basename(inputs))]))
  }
  if (inputs_taken < length(inputs)) next_input("a URL")
}

# The path at which to read what the script calls `path`.
readable <- function(path) {
  if (!is_path(path) || grepl("\n", path) || path == "stdin") return(path)
  if (grepl("^[a-z]+://", path)) {
    found <- input_for_address(path)
    if (is.null(found)) return(path)
  } else if (grepl("^clipboard(-[0-9]+)?$", path)) {
    found <- next_input("the clipboard")
  } else {
    found <- absolute(path)
    copy_in(found)
    found <- seen_at(found)
    removed <- !is.null(copied[[found]])
    if (!unhooked$file.exists(found)) {
      found <- if (!removed) lying_beside(path)
      if (is.null(found)) {
        note_read(path, path)
        return(path)
      }
      note_change("read %s in place of the missing %s", found, path)
      found <- seen_at(found)
    }
  }
  note_read(path, found)
  found
}

# R would stop at a folder that is missing, as those of the author's machine are.
make_folder_for <- function(path, target) {
  is_new <- unhooked$dir.create(dirname(target), showWarnings = FALSE, recursive = TRUE)
  if (is_new && !unhooked$dir.exists(real(dirname(target)))) {
    current$made <- c(current$made, sub("[/\\\\]+[^/\\\\]*$", "", real(path)))  # dirname would spell out ~
  }
}

# The path at which to write. Also an absolute path gets a file in the mirror.
writable <- function(path) {
  target <- absolute(path)
  if ((is_temporary(target) && !is_mirrored(target)) || is_device(target)) return(path)
  target <- mirrored(target)
  copy_in(target)
  make_folder_for(path, target)
  note_change("wrote %s to a temporary folder", real(path))
  asked_as[[target]] <- real(path)
  current$written[[length(current$written) + 1]] <- list(asked = real(path), path = target)
  target
}

# The paths in the mirror that stand for these, for a function that may change those files.
protected <- function(paths) {
  if (copying || !is.character(paths)) return(paths)
  for (at in seq_along(paths)) {
    path <- paths[[at]]
    if (!is_path(path) || startsWith(path, "|") || is_device(path)) next
    target <- mirrored(absolute(path))
    copy_in(target)
    asked_as[[target]] <- real(path)
    if (is_absolute(path) || grepl("..", path, fixed = TRUE, useBytes = TRUE)) paths[[at]] <- target
  }
  paths
}

# As for R's own writers, the folder is made if it is missing.
protected_output <- function(asked) {
  paths <- protected(asked)
  if (is_path(paths) && is_mirrored(absolute(paths))) make_folder_for(asked, absolute(paths))
  paths
}

# A connection's absolute path. One that is opened later, or with r+, may yet be written to.
opened_by_absolute_path <- function(path, open) {
  target <- absolute(path)
  found <- if (grepl("^r[tb]?$", open)) seen_at(target) else protected(target)
  is_system <- grepl(SYSTEM_FILES, target) && !is_within(target, script_folder)
  noted <- any(vapply(current$files, function(file) identical(file$path, target), NA))
  if (!is_system && !noted && is_users(found)) note_read(path, found)
  found
}

# Runs first in file() and its kin.
opening <- function(frame) {
  path <- frame$description
  if (copying || !is_path(path) || path == "stdin") return()
  path <- sub(if (windows) "^file://(/(?=.:))?" else "^file://", "", path, perl = TRUE)
  if (grepl("^[a-z]+://", path)) return()
  if (path %in% c("/dev/stdout", "/dev/stderr")) {
    frame$open <- sub("^w", "a", frame$open)  # they are files of ours, which must not be emptied
  } else if (grepl("^[wa]", frame$open)) {
    frame$description <- writable(path)
  } else if (grepl("^clipboard", path)) {
    frame$description <- readable(path)
  } else if (is_mirrored(absolute(path))) {
    frame$description <- protected(path)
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
  missed_folder <<- if (is_path(dir)) dir
  note_change("stayed put, as the folder %s is missing", format(dir)[1])
  invisible(getwd())
}

enter_mirror <- function(folder) {
  for (path in unhooked$list.files(mirror, all.files = TRUE, full.names = TRUE, recursive = TRUE)) note_copied(path)
  copy_in(mirrored(folder))
  unhooked$setwd(mirrored(folder))
  redirect_files()
}
