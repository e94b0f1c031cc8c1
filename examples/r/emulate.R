# Emulates a simulator from 40 runs, then finds the inputs that could have given
# an observation.
library(emuq)
set.seed(1)

# How far a ball flies, in metres.
throw <- function(x) x$speed^2 * sin(2 * x$angle * pi / 180) / 9.81

p <- prior(speed = dist_uniform(10, 30), angle = dist_uniform(10, 80))
design <- latin_hypercube(p, 40)
em <- emulate(design, throw(design))
summary(em)

new <- data.frame(speed = c(15, 25), angle = c(30, 60))
cbind(new, predict(em, new), simulator = throw(new))

candidates <- sobol_points(p, 100000)
keep <- not_ruled_out(em, candidates, observed = 50, sd = 1)
summary(candidates[keep, ])
