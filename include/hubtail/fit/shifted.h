/* The headline of a tail analysis: a shifted power law, fitted to the counts in cells. Above the
 * threshold u, the share of the tail past x is (1 + xi (x - u) / scale)^(-1 / xi). So its density
 * falls as (x + shift)^-exponent, with exponent = 1 + 1 / xi and shift = scale / xi - u. */
#ifndef HUBTAIL_FIT_SHIFTED_H
#define HUBTAIL_FIT_SHIFTED_H

#include <hubtail/alternatives.h>

HUBTAIL_BEGIN_API

/* The headline takes the first of these that applies: too little data, not heavy, alternative,
 * rejected, undecided, plausible. Clauset, Shalizi and Newman's takes the first of the first six.
 */
typedef enum {
    HUBTAIL_VERDICT_TOO_LITTLE_DATA,
    HUBTAIL_VERDICT_REJECTED,
    HUBTAIL_VERDICT_SHORT_TAIL,  /* the tail spans too little to tell */
    HUBTAIL_VERDICT_ALTERNATIVE, /* a rival fits better */
    HUBTAIL_VERDICT_PLAUSIBLE,
    HUBTAIL_VERDICT_SUPPORTED, /* not rejected, and better than every non-nested rival */
    HUBTAIL_VERDICT_NOT_HEAVY, /* an exponential tail fits about as well */
    HUBTAIL_VERDICT_UNDECIDED  /* a rival fits better above some threshold */
} hubtail_verdict;

/* "too_little_data", "rejected" and so on. */
const char *hubtail_verdict_name(hubtail_verdict verdict);

/* All but the verdict and the two flags is NaN or 0 if there is too little data. */
typedef struct {
    hubtail_verdict verdict;
    bool heaped;    /* round values are plainly too many, so the cells' edges avoid them */
    bool top_coded; /* the largest value stands for all above it, by the look of its count */
    double start;   /* the lowest edge from which the law fits */
    double threshold, n_tail; /* the edge that the estimates are from, and the values above it */
    double end;      /* infinite, or the edge of xmax: the law is then normalised up to there */
    uint64_t cells;  /* above the threshold */
    double exponent; /* infinite for an exponential tail */
    hubtail_interval interval; /* its 95% profile interval, which may reach infinity */
    double shift, xi, scale, loglik;
    double log_normaliser; /* the density above the threshold is this times (x + shift)^-exponent */
    double p;              /* the best chi-squared p of any start; after the scan, a diagnostic */
    double heaviness; /* twice the log-likelihood gained on an exponential tail, at the start */

    /* For the verdicts "alternative" and "undecided"; otherwise the family is HUBTAIL_POWER_LAW. */
    struct {
        hubtail_family family; /* the lognormal, the Weibull, or the cutoff for a tapered law */
        double from;           /* the edge above which it wins */
        double lead, p;        /* how much lower its deviance is, and its own chi-squared p */
    } rival;
} hubtail_shifted_tail;

/* Of the options, it uses the range of xmin and xmax. A large sample's start and threshold may pass
 * the end of that range, to leave out the least integers. O(distinct values); no random draws. */
hubtail_status hubtail_shifted_fit(const hubtail_histogram *histogram,
                                   const hubtail_power_law_options *options, const hubtail_run *run,
                                   hubtail_shifted_tail *tail, hubtail_error *err);

HUBTAIL_END_API
#endif
