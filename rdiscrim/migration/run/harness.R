# Loads the R files beside this one into an environment of their own, and calls `entry` there.
# The settings travel in environment variables, so that no text of the user's becomes R code.

local(envir = new.env(parent = baseenv()), {
  for (.name in grep("^RDISCRIM_RUN_", names(Sys.getenv()), value = TRUE)) assign(tolower(sub("RDISCRIM_RUN_", "", .name)), Sys.getenv(.name))
  for (.name in c("inputs", "encoding", "first_collation")) if (!exists(.name, inherits = FALSE)) assign(.name, "")  # Windows drops empty ones
  inputs <- strsplit(inputs, "\n")[[1]]
  for (.name in strsplit(files, "\n")[[1]]) sys.source(.name, environment())
  get(entry)()
})
