# The script that Rscript is given. It loads pyport's helpers out of the user's sight, and runs the
# job that rscript.py has written.
local(envir = new.env(parent = baseenv()), {
  compiler::enableJIT(0)
  job <- unserialize(readBin(commandArgs(TRUE), "raw", file.size(commandArgs(TRUE))))
  helpers <- new.env(parent = baseenv())
  for (file in job$helpers) sys.source(file, helpers)
  helpers$be_like_a_desktop()
  invisible(helpers[[job$entry]](job$arguments))
})
