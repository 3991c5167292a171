# Prints the folder of each package that the guest needs.

installed <- installed.packages()
installed <- installed[!duplicated(installed[, "Package"]), ]
defaults <- getOption("defaultPackages")
wanted <- c("gyre", "testthat", "withr", "compiler", defaults)
needed <- tools::package_dependencies(
  wanted, installed, c("Depends", "Imports"),
  recursive = TRUE
)
writeLines(find.package(unique(c("base", wanted, unlist(needed)))))
