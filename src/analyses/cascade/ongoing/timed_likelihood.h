/* The likelihood of cases that have had only so long to spread. A case whose window holds the share
 * F of the delays has negative binomial children of mean R F, with the same k. A link whose delay
 * is d has the chance f(d) / F, with its parent's F.
 *
 * A law of positive delays describes those that are not negative. Beside the cases, the share of
 * negative ones is one more parameter, as those children are never still to come. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_TIMED_LIKELIHOOD_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_TIMED_LIKELIHOOD_H

#include "analyses/cascade/laws/law.h"
#include "analyses/cascade/ongoing/delay.h"
#include "analyses/cascade/ongoing/tally.h"
#include "core/optimize/box_newton.h"

/* The places in a point: log R; log(1 / k + 0.01), which reaches the Poisson law; the log of the
 * delays' mean, or for the normal law the mean over `unit`; the log of their sd; and the log odds
 * of a negative delay. */
enum { HUBTAIL_AT_R, HUBTAIL_AT_K, HUBTAIL_AT_MEAN, HUBTAIL_AT_SD, HUBTAIL_AT_EARLY };

typedef struct {
    const hubtail_case_sums *groups[2]; /* the first is NULL for the delays alone */
    const hubtail_link_sums *links;     /* NULL where the law is given */
    bool given;
    bool truncated;        /* links were seen only within their windows */
    hubtail_delay_law law; /* HUBTAIL_DELAY_AUTO for one tick exactly */
    double unit;
    double horizon; /* if not 0, a point's R counts only the children within so many ticks */

    /* Set by hubtail_timed_prepare(). */
    double cases[HUBTAIL_MAX_KNOTS], children[HUBTAIL_MAX_KNOTS], selected[HUBTAIL_MAX_KNOTS];
    double all_cases, all_children;
    bool has_selected;
    hubtail_delay_mesh mesh;

    /* Kept from call to call: what follows from the law of the delays, and from k. */
    double point[HUBTAIL_BOX_SIDES];
    hubtail_delay_table table;
    double reached[HUBTAIL_MAX_KNOTS]; /* F */
    double of_links, of_windows;
    double last_k, of_k;
} hubtail_timed_likelihood;

/* After the first group is set or changed. The law is tabulated at least up to this many ticks. */
void hubtail_timed_prepare(hubtail_timed_likelihood *likelihood, double ticks);

/* The law at a point, in ticks; and a law's two places in a point. */
hubtail_serial_interval hubtail_timed_law(const hubtail_timed_likelihood *likelihood,
                                          const double *point);
void hubtail_timed_place_law(const hubtail_timed_likelihood *likelihood,
                             hubtail_serial_interval law, double *point);

double hubtail_timed_k(const double *point);
double hubtail_timed_place_of_k(double k);

/* Takes the law of the delays from a point. */
void hubtail_timed_set_delays(hubtail_timed_likelihood *likelihood, const double *point);

/* With that law. The context is a hubtail_timed_likelihood. In a task that is cancelled it turns
 * flat, which ends every search. */
double hubtail_timed_loglik(double R, double k, void *context);

/* Both of those in one. */
double hubtail_timed_height(const double *point, void *context);

#endif
