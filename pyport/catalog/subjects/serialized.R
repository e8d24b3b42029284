bytes.of <- function(write) {
  file <- tempfile()
  on.exit(unlink(file))
  write(file)
  readBin(file, "raw", file.size(file))
}

saved.by.saveRDS <- function(code, packer, version) {
  compress <- if (packer == "none") FALSE else packer
  bytes.of(function(file) saveRDS(eval(str2lang(code)), file, version = version, compress = compress))
}

saved.by.save <- function(code, packer, version) {
  x <- eval(str2lang(code))
  other <- "kept"
  compress <- if (packer == "none") FALSE else packer
  bytes.of(function(file) save(x, other, file = file, version = version, compress = compress))
}

read.from.saveRDS <- function(bytes, read = readRDS) {
  file <- tempfile()
  on.exit(unlink(file))
  writeBin(bytes, file)
  read(file)
}

read.from.save <- function(bytes) read.from.saveRDS(bytes, function(file) mget(load(file), inherits = FALSE))
