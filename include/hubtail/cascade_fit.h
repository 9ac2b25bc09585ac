/* How does this spread, allowing for which cascades got observed? The whole analysis in one call.
 * Intervals are 95% profile intervals unless a comment says otherwise. An estimate or an end of an
 * interval may be exactly 0 or infinite, and is NaN where the data do not define it. */
#ifndef HUBTAIL_CASCADE_FIT_H
#define HUBTAIL_CASCADE_FIT_H

#include <hubtail/forest.h>

HUBTAIL_BEGIN_API

/* The law of the delay from a case's onset to that of its child: the serial interval. */
typedef enum {
    HUBTAIL_DELAY_AUTO,
    HUBTAIL_DELAY_GAMMA,
    HUBTAIL_DELAY_LOGNORMAL,
    HUBTAIL_DELAY_WEIBULL,
    HUBTAIL_DELAY_NORMAL,
    HUBTAIL_NUM_DELAY_LAWS
} hubtail_delay_law;

/* "gamma", "lognormal", "weibull" or "normal"; otherwise NULL. */
const char *hubtail_delay_law_name(hubtail_delay_law law);

typedef struct {
    hubtail_delay_law law;
    double mean, sd; /* in the unit of the times; an sd of 0 has both fitted */
} hubtail_serial_interval;

typedef enum {
    HUBTAIL_DETECTION_AUTO,        /* complete, unless small clusters are plainly too few */
    HUBTAIL_DETECTION_COMPLETE,    /* every cluster from min_size up is seen, and seen whole */
    HUBTAIL_DETECTION_INDEPENDENT, /* each case is seen with chance p */
    HUBTAIL_DETECTION_SENTINEL     /* the same, but one seen case reveals its whole cluster */
} hubtail_detection_kind;

typedef struct {
    hubtail_detection_kind kind;
    double p; /* 0 takes each cluster's own, or else has it fitted */
} hubtail_detection;

typedef struct {
    /* Smaller clusters went unseen. Index cases count towards the size. 0 takes the smallest seen,
     * or 1 for offspring counts; above 1, those must be the counts of whole trees. */
    uint64_t min_size;
    /* Of a cluster this large, use only that it got this large. 0 for none. */
    uint64_t censor_at;
    uint64_t contacts; /* of each case in the micromodel; 0 skips it */
    uint64_t seed;     /* of the micromodel's true trees, the test of shape and unknown onsets */

    /* These four are for trees. */
    bool finished; /* no case will have more children */
    bool traced;   /* every listed case's children were looked for */
    /* Tracing stopped at this generation, of which the roots' is 0. 0 for no such stop. */
    uint64_t last_generation;
    hubtail_serial_interval serial_interval;

    hubtail_detection detection;
    /* For clusters of identical sequences: the chance that a case passes its own sequence on
     * before it mutates. 0 stands for 1. */
    double identical;
    double fixed_R, fixed_k; /* held at these values; 0 has one fitted */
} hubtail_cascade_fit_options;

void hubtail_cascade_fit_options_init(hubtail_cascade_fit_options *options);

typedef struct {
    double value;
    hubtail_interval interval;
} hubtail_ranged_estimate;

/* Whether the interval stops short of 0 and infinity, or the value was held. If not, the data give
 * at most a limit, and the value is only where the likelihood happens to peak. */
bool hubtail_is_bounded(hubtail_ranged_estimate estimate);

/* The negative binomial law of mean R and variance R + R^2 / k, with k fixed or free. */
typedef enum {
    HUBTAIL_MODEL_POISSON,   /* k is infinite */
    HUBTAIL_MODEL_GEOMETRIC, /* k is 1 */
    HUBTAIL_MODEL_NEGATIVE_BINOMIAL,
    HUBTAIL_NUM_MODELS
} hubtail_offspring_model;

/* "poisson", "geometric" or "negative_binomial". */
const char *hubtail_offspring_model_name(hubtail_offspring_model model);

typedef struct {
    hubtail_ranged_estimate R, k;
    double loglik, aic;
} hubtail_offspring_fit;

/* The most children of a case, or the largest size or length, under the corrected negative binomial
 * law. Both are NaN for generation totals, and for sizes or lengths of which some are open. */
typedef struct {
    double largest;
    double p; /* the chance of one so large; it errs on the high side */
} hubtail_top_check;

#define HUBTAIL_MIN_ROOTS 10       /* whole trees that the root test needs */
#define HUBTAIL_MAX_SIZE_BOUND 200 /* the most min_size and censor_at for it */

typedef enum {
    HUBTAIL_ROOTS_NO_TREES,
    HUBTAIL_ROOTS_TOO_FEW, /* under HUBTAIL_MIN_ROOTS, or no other cases */
    HUBTAIL_ROOTS_BOUND_TOO_LARGE,
    HUBTAIL_ROOTS_OTHER_MODEL, /* the one law has sentinel detection, or a fixed R or k */
    HUBTAIL_ROOTS_ALIKE,
    HUBTAIL_ROOTS_DIFFER /* p < 0.05 */
} hubtail_roots_outcome;

/* One negative binomial law for roots and one for the others, corrected for selection. The numbers
 * are set for the last two outcomes. The two laws have intervals only if min_size <= 2 and nothing
 * is censored. */
typedef struct {
    hubtail_roots_outcome outcome;
    hubtail_ranged_estimate root_R, root_k, other_R, other_k;
    double root_mean, other_mean; /* of the children, as seen */
    double loglik, aic;
    double statistic, p; /* the likelihood-ratio test against one law, on 2 degrees of freedom */
} hubtail_roots_fit;

/* Each of a true case's contacts becomes a case with chance q, each case is sampled with chance
 * `rate`, and we see the paths from the roots to the sampled cases. */
typedef struct {
    /* Whether min_size or censor_at applies but could not be allowed for: there is one cluster,
     * or none grew past min_size. */
    bool uncorrected;
    bool fits_badly; /* its AIC is over 10 above that of the negative binomial law */
    hubtail_ranged_estimate q, rate; /* the rate is NaN if its interval is all of 0 to 1 */
    double loglik;
    double true_cases; /* expected, behind all that were seen */
    /* Behind the largest seen tree, at the fitted q and rate: the mean, and the middle 95% of
     * `draws` true trees. NaN without trees, or if the rate is 0 or not defined. */
    hubtail_ranged_estimate true_size, true_width;
    uint64_t draws;
} hubtail_contacts_fit;

#define HUBTAIL_MIN_PAIRS 3 /* with both onsets, that a law of delays needs */

/* In the unit of the times. A law of positive delays is fitted to those that are not negative. */
typedef struct {
    hubtail_delay_law law; /* HUBTAIL_DELAY_AUTO if there is none, and then no more is set */
    bool given;
    bool truncated;  /* it allows for the delays that would have ended after the end */
    bool identified; /* the mean's interval lies within the longest time that a parent had */
    hubtail_ranged_estimate mean, sd;
    double loglik;                       /* of the delays */
    double aics[HUBTAIL_NUM_DELAY_LAWS]; /* of the laws that were compared; otherwise NaN */
    uint64_t pairs, negative;            /* the links with both onsets, and those that go back */
    double step;                         /* to which the times are taken as rounded */
} hubtail_serial_fit;

/* Are undated trees too shallow to have finished? p is NaN if there was no test. */
typedef struct {
    double p, mean_depth, expected;
    uint64_t cases; /* that were tested */
} hubtail_depth_test;

/* A second fit, which is made if the last days look incomplete. */
typedef struct {
    bool made;
    bool dead_stop;  /* the onsets all but stop, though many were due; otherwise they thin out */
    bool dated_only; /* later cases lack dates more often, so undated ones that end a chain are left
                        out */
    double span;     /* the time before the end that it leaves out */
    double age;      /* if not 0, it takes each tree only for so long after its root */
    hubtail_ranged_estimate R;
} hubtail_late_reports;

/* R in the last stretch of time alone, with Wald's interval. */
typedef struct {
    double span; /* 0 unless that R is above 1, and plainly above the rest */
    hubtail_ranged_estimate R;
} hubtail_recent_spread;

typedef enum {
    HUBTAIL_FOLLOWED_TO_FINISH,     /* by the caller's word, or the data are not trees */
    HUBTAIL_FOLLOWED_UNKNOWN,       /* so that only the lower limit of R holds */
    HUBTAIL_FOLLOWED_TO_DATE,       /* the corrected fits allow for each case's time to spread */
    HUBTAIL_FOLLOWED_TO_GENERATION, /* they take only the cases before it */
    HUBTAIL_FOLLOWED_UNTRACED       /* the pairs may be a sample of the links, so nothing gives R */
} hubtail_follow_up_kind;

/* How far the cases were followed. */
typedef struct {
    hubtail_follow_up_kind kind;
    bool from_roots; /* the times are counted from each tree's root */
    bool not_onsets; /* children come first so often that the times are not used */
    double to_come;  /* the children that the cases so far should still have */
    hubtail_serial_fit serial_interval;
    hubtail_late_reports late;
    hubtail_recent_spread resurgence;
    bool by_later_cases; /* roots differ so plainly that the verdict rests on the others' R */
    hubtail_depth_test depth;
} hubtail_follow_up;

typedef enum {
    HUBTAIL_SPREAD_CANNOT_TELL,   /* one cluster, none past a min_size above 1, or R is fixed */
    HUBTAIL_SPREAD_SUBCRITICAL,   /* the corrected negative binomial's interval for R is below 1 */
    HUBTAIL_SPREAD_SUPERCRITICAL, /* it is above 1 */
    HUBTAIL_SPREAD_UNDECIDED,     /* it holds 1, or the last days cast doubt on its being below */
    HUBTAIL_SPREAD_GROWING, /* undated trees are too shallow, or the latest cases' R is above 1 */
    HUBTAIL_SPREAD_SUBCRITICAL_IF_FINISHED /* it is below 1, for trees that may still be growing */
} hubtail_spread_verdict;

/* The end of the constant's name, in lower case, such as "cannot_tell". */
const char *hubtail_spread_verdict_name(hubtail_spread_verdict verdict);

typedef enum {
    HUBTAIL_SELECTION_AS_GIVEN, /* the options settle it, or the data cannot be tested */
    HUBTAIL_SELECTION_SHARP,    /* a sharp threshold at the smallest size stands */
    HUBTAIL_SELECTION_UNSURE,   /* it stands, but R's interval also spans sentinel_R */
    HUBTAIL_SELECTION_STRAYS,   /* min_size is higher, and the few clusters under it are left out */
    HUBTAIL_SELECTION_SENTINEL  /* sentinel detection is fitted */
} hubtail_selection_outcome;

/* What HUBTAIL_DETECTION_AUTO made of the small clusters, for sizes and undated trees. */
typedef struct {
    hubtail_selection_outcome outcome;
    /* Twice the log-likelihood that each rival gains on the sharp threshold, to about 0.1. */
    double strays_statistic, sentinel_statistic;
    uint64_t strays;             /* the clusters that the corrected fits leave out */
    hubtail_interval sentinel_R; /* if unsure: the interval of R under sentinel detection */
} hubtail_selection_check;

typedef struct {
    uint64_t min_size; /* as used */
    hubtail_selection_check selection;
    hubtail_detection_kind detection; /* as used, and so never HUBTAIL_DETECTION_AUTO */
    /* The chance that a case is seen. It is NaN if each class has its own, or if it was fitted and
     * its interval reaches 0 or 1. Only a fitted one has an interval. */
    hubtail_ranged_estimate p;
    bool corrects; /* the corrected fits allow for something that the plain ones do not */
    /* It is the size of one of 2 to 9 clusters, which the corrected fits then take as given. */
    bool smallest_is_given;
    uint64_t clusters; /* for offspring counts, the cases less their children, if that is above 0 */
    uint64_t censored; /* of those, by censor_at */
    uint64_t open_ended;   /* of the rest, those whose size has no upper end */
    double mean_offspring; /* as observed; NaN for sizes */
    /* By model. `corrected` allows for min_size and detection. */
    hubtail_offspring_fit plain[HUBTAIL_NUM_MODELS], corrected[HUBTAIL_NUM_MODELS];
    hubtail_offspring_model best; /* of the corrected ones, by AIC; HUBTAIL_NUM_MODELS if none */

    /* These five are of the corrected negative binomial law. Where R or k is not identified, only
     * its interval means anything, and so it is for what follows from it. */
    bool R_identified, k_identified;
    hubtail_ranged_estimate extinction; /* the chance that one case's cascade dies out */
    hubtail_ranged_estimate top_share;  /* the least share of cases that has 80% of all children */
    /* For 0 < R < 1: the mean above 1 that, with the same k, gives the same finite trees. */
    double dual_R;

    hubtail_follow_up followed;
    hubtail_top_check top;
    hubtail_roots_fit roots;
    hubtail_contacts_fit contacts; /* set if asked for */
    hubtail_spread_verdict verdict;
} hubtail_cascade_fit_result;

/* options may be NULL for the defaults. The time follows the number of distinct counts or sizes,
 * not of cases, but for one pass over the censored trees. */
hubtail_status hubtail_cascade_fit(const hubtail_cascades *cascades,
                                   const hubtail_cascade_fit_options *options,
                                   const hubtail_run *run, hubtail_cascade_fit_result *result,
                                   hubtail_error *err);

/* The paper's estimate of the chance of an offspring count that `count` of total > 0 cases have,
 * with Wilson's interval. */
hubtail_ranged_estimate hubtail_offspring_share(uint64_t count, uint64_t total);

HUBTAIL_END_API
#endif
