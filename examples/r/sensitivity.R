# Emulates a beam from 30 runs, checks the emulator on 15 more, and asks how far
# the beam may bend and which input is most worth measuring.
library(emuq)
set.seed(1)

# The deflection of a cantilever's tip, in millimetres.
bend <- function(x) 4e3 * x$load * x$length^3 / (x$modulus * 0.05 * x$depth^3)

p <- prior(
  load = dist_log_normal(log(1000), 0.25),
  length = dist_uniform(1.9, 2.1),
  modulus = dist_normal(2e11, 1e10),
  depth = dist_uniform(0.09, 0.11)
)
design <- latin_hypercube(p, 30)
em <- emulate(design, bend(design))
em

more <- extend_design(design, p, 15)
validate(em, more, bend(more))

uncertainty(em, p, points = 256)
sobol_indices(em, p)
