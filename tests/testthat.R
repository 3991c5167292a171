library(testthat)
library(gyre)

test_check("gyre")
