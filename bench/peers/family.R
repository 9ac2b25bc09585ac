# Usage: Rscript family.R FILE REPLICATES. Prints poweRlaw's discrete lognormal as JSON.
library(poweRlaw)
arguments <- commandArgs(trailingOnly = TRUE)
model <- dislnorm$new(scan(arguments[1], quiet = TRUE))
model$setXmin(estimate_xmin(model))
if (arguments[2] != "0")
    invisible(suppressMessages(bootstrap_p(model, no_of_sims = as.integer(arguments[2]), seed = 1)))
cat(sprintf('{"mu": %.10g, "sigma": %.10g, "xmin": %d}\n', model$pars[1], model$pars[2], model$xmin))
