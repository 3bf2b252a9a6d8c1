# The entries for an R that serves a Python program, which base/live_r.R starts. Each gives back
# what is to be done to the code before it is run.

# A port's R differs from the user's own only in working in the mirror.
serve_port <- function() {
  enter_mirror(working_folder)
  options(device = function(...) grDevices::pdf(NULL))  # as in the script's run
  shift_seeds()
  with_stand_ins
}

# With the stand-ins of a recorded run, but no record.
serve_copy <- function() {
  append_record <<- note_shown <<- function(...) NULL
  watched <<- function(name, f) f
  scripts <<- position$file
  stand_in_for_console()
  enter_mirror(working_folder)
  shift_seeds()
  function(code) prepared(with_stand_ins(code))
}
