# Filters the Nile's annual flow, then finds how fast its level wanders.
library(emuq)
set.seed(1)

filter_nile <- function(wander, ...) {
  particle_filter(
    Nile,
    init = function(n) rnorm(n, 1000, 200),
    step = function(x, t) x + rnorm(length(x), sd = wander),
    log_obs = function(y, x, t) dnorm(y, x, sqrt(15099), log = TRUE),
    ...
  )
}

# The Kalman filter gives a log-likelihood of -638.95.
summary(filter_nile(sqrt(1469.1), n = 10000))

wander <- c(5, 10, 20, 40, 80, 160)
data.frame(
  wander,
  log_likelihood = vapply(wander, function(sd) logLik(filter_nile(sd)), 0)
)
