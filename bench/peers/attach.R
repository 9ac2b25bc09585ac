# Usage: Rscript attach.R TABLE. Fits a conditional logit to the columns after event and chosen,
# and prints as JSON the coefficients, and the time of the fit alone.
library(survival)
choices <- read.csv(commandArgs(trailingOnly = TRUE)[1], colClasses = "numeric")
model <- reformulate(c(names(choices)[-(1:2)], "strata(event)"), "chosen")
seconds <- system.time(fit <- clogit(model, choices))[["elapsed"]]

peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
estimates <- sprintf(
    '"%s": {"estimate": %.10g, "se": %.10g}', names(coef(fit)), coef(fit), sqrt(diag(vcov(fit)))
)
cat(sprintf(
    '{"seconds": %.6g, "peak_bytes": %.0f, "coefficients": {%s}}\n',
    seconds, 1024 * as.numeric(gsub("[^0-9]", "", peak)), paste(estimates, collapse = ", ")
))
