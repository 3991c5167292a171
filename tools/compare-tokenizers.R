# gyre's half of tools/compare-tokenizers.py.
# Usage: Rscript compare-tokenizers.R FOLDER LINES.json OUT
#
# Encodes the lines with the tokenizer in FOLDER, and writes into OUT a file of
# 32-bit integers for each column, the best time, and the tokenizer itself.

args <- commandArgs(trailingOnly = TRUE)
out <- args[[3]]
options(gyre.threads = 2)

tokenizer <- gyre::read_tokenizer(args[[1]])
lines <- unlist(jsonlite::read_json(args[[2]]))
encode <- function() gyre::encode_text(tokenizer, lines)
seconds <- min(replicate(3, system.time(encode())[["elapsed"]]))
writeLines(format(seconds), file.path(out, "seconds"))

encoded <- encode()
encoded$lengths <- lengths(encoded$input_ids)
for (name in c("lengths", "input_ids", "start", "end", "word")) {
  values <- unlist(encoded[[name]])
  writeBin(replace(values, is.na(values), 0L), file.path(out, name))
}
gyre:::write_tokenizer_folder(tokenizer, out)
