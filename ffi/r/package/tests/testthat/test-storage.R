em <- toy_emulator()
x <- toy_points(4)

test_that("objects come back from saveRDS unchanged, and still work", {
  file <- tempfile()
  expected <- predict(em, x)
  objects <- list(em, toy_abc(), walk_filter(), prior(a = dist_beta(1, 2)))
  saveRDS(objects, file)
  expect_identical(readRDS(file), objects)
  expect_identical(predict(readRDS(file)[[1]], x), expected)
})

test_that("emulators and fits cross to forked and socket workers", {
  job <- function(seed, em, x) {
    p <- emuq::prior(a = emuq::dist_uniform(), b = emuq::dist_uniform())
    simulate <- function(theta) predict(em, theta)$mean
    fit <- emuq::abc_rejection(simulate, p, 1, n = 2, seed = seed)
    list(fit, predict(em, x))
  }
  environment(job) <- globalenv()
  expected <- lapply(1:2, job, em, x)
  expect_identical(parallel::mclapply(1:2, job, em, x, mc.cores = 2), expected)
  cluster <- parallel::makePSOCKcluster(1)
  on.exit(parallel::stopCluster(cluster))
  sent <- parallel::clusterMap(cluster, job, 1:2, MoreArgs = list(em, x))
  expect_identical(sent, expected)
})

test_that("more emulators than stay loaded each give their own answer", {
  many <- lapply(1:300, function(y) emulate(0, y, "se", "zero", 1, 1, 0))
  for (pass in 1:2) {
    expect_close(lapply(many, function(one) predict(one, 0)$mean), 1:300)
    gc()
  }
})

test_that("the shared file holds the emulator, and damage is refused", {
  file <- tempfile()
  save_emulator(em, file)
  expect_identical(load_emulator(file), em)
  expect_identical(load_emulator(file, c("u", "v"))$inputs, c("u", "v"))
  save_emulator(em, file, names = FALSE)
  expect_identical(readBin(file, "raw", 1e6), em$bytes)
  expect_identical(predict(load_emulator(file), x), predict(em, x))
  expect_refusal(load_emulator(file, "a"), "`inputs`")
  writeBin(em$bytes[1:100], file)
  expect_refusal(load_emulator(file), "cut short")
  expect_refusal(load_emulator(tempfile()), "`file`")
  expect_refusal(save_emulator(em, file.path(tempfile(), "em")), "`file`")
  try(toy_abc(function(theta) stop()), silent = TRUE)
  writeBin(unfinished()$bytes, file)
  expect_refusal(load_emulator(file), "does not hold an emulator")
})

test_that("damage to an emulator that is loaded is still noticed", {
  damaged <- toy_emulator()
  predict(damaged, x)
  damaged$bytes[200] <- !damaged$bytes[200]
  expect_refusal(predict(damaged, x), "corrupt")
})

test_that("an export is source code for an array of the reported size", {
  file <- tempfile()
  words <- function() {
    sum(lengths(regmatches(readLines(file), gregexpr("0x", readLines(file)))))
  }
  full <- export_emulator(em, file, "pump")
  expect_match(readLines(file), "const uint64_t pump\\[", all = FALSE)
  expect_equal(8 * words(), full$size)
  small <- export_emulator(em, file, "PUMP", "rust", mean_only = TRUE)
  expect_match(readLines(file), "pub static PUMP", all = FALSE)
  expect_lt(small$size, full$size)
  expect_gt(export_emulator(em, file, precision = 64)$size, full$size)
  expect_refusal(export_emulator(em, file, tolerance = 1e-12), "tolerance")
  expect_refusal(export_emulator(em, file, name = "a b"), "name")
  expect_refusal(export_emulator(em, file, name = 1), "`name`")
  expect_refusal(export_emulator(em, file, language = "ada"), "`language`")
  expect_refusal(export_emulator(em, file, precision = 16), "precision")
})

test_that("the glue protects its objects from the collector", {
  job <- function() list(predict_gradient(em, c(1, 1)), stream_normals(1, 1))
  expected <- job()
  gctorture2(25)
  tortured <- job()
  gctorture(FALSE)
  expect_identical(tortured, expected)
})
