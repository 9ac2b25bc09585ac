# Usage: Rscript fit.R FILE REPLICATES. Prints poweRlaw's fit as JSON.
library(poweRlaw)
arguments <- commandArgs(trailingOnly = TRUE)
x <- scan(arguments[1], quiet = TRUE)
replicates <- as.integer(arguments[2])

model <- if (all(x == round(x))) displ$new(x) else conpl$new(x)
fit <- estimate_xmin(model)
p <- "null"
if (replicates > 0) {
    model$setXmin(fit)
    p <- suppressMessages(bootstrap_p(model, no_of_sims = replicates, seed = 1))$p
}
cat(sprintf('{"exponent": %.10g, "xmin": %.10g, "p": %s}\n', fit$pars, fit$xmin, p))
