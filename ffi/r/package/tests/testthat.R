library(testthat)
library(emuq)

test_check("emuq")
