# Usage: Rscript frailty.R TABLE. Fits beta with gamma frailty to spells of one degree, and prints as
# JSON the estimates, and the time of the fit alone.
library(survival)
spells <- read.csv(commandArgs(trailingOnly = TRUE)[1])
seconds <- system.time(
    fit <- coxph(Surv(start, stop, chosen) ~ log(degree) + frailty(node), spells, ties = "breslow")
)[["elapsed"]]

peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
cat(sprintf(
    '{"seconds": %.6g, "peak_bytes": %.0f, "beta": %.10g, "variance": %.10g}\n',
    seconds, 1024 * as.numeric(gsub("[^0-9]", "", peak)), coef(fit)[[1]], fit$history[[1]]$theta
))
