# Evaluates each line of its input, and answers with the seconds that it took.
library(gyre)

scope <- new.env()

input <- file("stdin", "r", encoding = "UTF-8")
while (length(line <- readLines(input, 1)) > 0) {
  code <- parse(text = line)
  start <- Sys.time()
  scope$result <- eval(code, scope)
  cat(as.double(Sys.time()) - as.double(start), "\n")
  flush(stdout())
}
