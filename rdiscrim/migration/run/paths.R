# Paths as text, and their places in the mirror. folder_copy.py lays the mirror out in the same way.

windows <- .Platform$OS.type == "windows"
WINDOWS_ROOT <- "^([A-Za-z]:|//[^/]+/[^/]+)"  # a drive, or a server and its share

is_path <- function(path) is.character(path) && length(path) == 1 && !is.na(path) && nzchar(path) && nchar(path, "bytes") < 4096

is_absolute <- function(path) grepl(if (windows) "^([A-Za-z]:|[/\\\\])" else "^/", path.expand(path), useBytes = TRUE)

# Whether a path is one of these folders or lies in one. ~/Research is not in ~/R.
is_within <- function(path, folders) {
  spelt <- if (windows) tolower else identity
  any(startsWith(spelt(paste0(path, "/")), spelt(sub("/?$", "/", folders))))
}

is_mirrored <- function(path) is_within(path, mirror)

is_temporary <- function(path) is_within(path, dirname(mirror))

root_of <- function(path) if (windows) c(regmatches(path, regexpr(WINDOWS_ROOT, path)), "")[1] else ""

# A mapped drive and its network path are one place.
drive_target <- function(drive) sub("/$", "", unhooked$normalizePath(paste0(toupper(drive), "/"), "/", mustWork = FALSE))

# Without . and .., which no more lead out of the mirror than out of the root that it stands for.
absolute <- function(path) {
  path <- path.expand(path)
  if (windows) path <- sub("^//[?]/", "", sub("^//[?]/UNC/", "//", chartr("\\", "/", path)))
  if (!is_absolute(path)) path <- paste0(getwd(), "/", path)
  if (is_mirrored(path)) return(mirrored(absolute(real(path))))
  root <- root_of(path)
  if (nzchar(root)) path <- substring(path, nchar(root) + 1) else if (windows) root <- root_of(real(getwd()))
  if (endsWith(root, ":")) root <- drive_target(root)
  kept <- character()
  for (part in strsplit(path, "/", fixed = TRUE, useBytes = !validUTF8(path))[[1]]) {
    if (part == "..") kept <- kept[-length(kept)] else if (!part %in% c("", ".")) kept <- c(kept, part)
  }
  paste0(root, "/", paste(kept, collapse = "/"))
}

# The place in the mirror of an absolute path. C:/a is at C/a, and //server/share/a at UNC/server/share/a.
mirrored <- function(path) {
  if (is_temporary(path)) return(path)
  if (windows) path <- sub("^([A-Za-z]):", "/\\1", sub("^//", "/UNC/", path))
  paste0(mirror, if (endsWith(path, "/")) substring(path, 1, nchar(path) - 1) else path)
}

real <- function(path) {
  if (!is_mirrored(path)) return(path)
  path <- sub("^$", "/", sub(paste0("^.{", nchar(mirror), "}"), "", path))
  if (windows) sub("^/([A-Za-z])(/|$)", "\\1:/", sub("^/UNC/", "//", path)) else path
}
