"""R's own files, .rds and .RData, read and written without R."""
