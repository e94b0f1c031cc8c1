# History matching of an epidemic whose simulator sometimes fails.
library(emuq)
set.seed(1)

epidemic <- function(x) {
  if (x[["beta"]] > 8 * x[["gamma"]]) {
    return(NA)
  }
  susceptible <- 1
  infected <- x[["seeded"]]
  for (day in 2:80) {
    now <- infected[day - 1]
    cases <- x[["beta"]] * susceptible * now
    susceptible <- susceptible - cases
    infected[day] <- now + cases - x[["gamma"]] * now
  }
  c(day20 = infected[20], peak = max(infected), total = 1 - susceptible)
}

p <- prior(
  beta = dist_uniform(0.2, 0.6), gamma = dist_uniform(0.05, 0.2),
  seeded = dist_log_uniform(1e-4, 1e-2)
)
study <- history_match(epidemic, p, waves = 3, list(
  day20 = target(0.05, sd = 0.004, discrepancy = 0.003),
  peak = target(lower = 0.22, upper = 0.26),
  total = target(lower = 0.85)
))

summary(study)
head(study$matches)
for (which in c("volume", "outputs", "failures", "pairs")) plot(study, which)
