# The files that each statement writes, found by looking at the mirror, so that any way of writing counts.

MOST_WRITTEN <- 5e7 # bytes of a written file that are kept as text
file_states <- new.env() # for each file in the mirror, its state when it was last seen
asked_as <- new.env()    # and the path by which the script last asked to write it

state_of <- function(paths) {
  info <- unhooked$file.info(paths, extra_cols = FALSE)
  sprintf("%.0f %.6f", info$size, as.double(info$mtime))
}

written_text <- function(path) {
  size <- file.size(path)
  bytes <- if (isTRUE(size < MOST_WRITTEN)) readBin(path, "raw", size)
  if (!is.null(bytes) && all(bytes != 0)) rawToChar(bytes)
}

# Each file that has changed since the last look, with a copy of it as it is now.
# One that was `opened` for writing counts even if the clock is too coarse to show the change.
new_outputs <- function(opened) {
  paths <- unhooked$list.files(mirror, all.files = TRUE, full.names = TRUE, recursive = TRUE)
  if (!length(paths)) return(list())
  states <- state_of(paths)
  changed <- states != unlist(mget(paths, file_states, ifnotfound = "")) | paths %in% opened
  list2env(as.list(stats::setNames(states, paths)[changed]), file_states)
  copying <<- TRUE
  on.exit(copying <<- FALSE)
  lapply(paths[changed], function(path) {
    copy <- file.path(copies, sprintf("%.0f", next_number()))
    unhooked$file.copy(path, copy)
    asked <- c(asked_as[[path]], if (startsWith(path, paste0(getwd(), "/"))) substring(path, nchar(getwd()) + 2), real(path))[1]
    list(asked = asked, path = real(path), mirrored = path, copy = copy)
  })
}
