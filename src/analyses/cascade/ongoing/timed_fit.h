/* The fit of one tally: the law of the delays and, where the cases were traced, R and k. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_TIMED_FIT_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_TIMED_FIT_H

#include "analyses/cascade/estimate/parts.h"
#include "analyses/cascade/ongoing/timed_likelihood.h"

enum { HUBTAIL_PATH_SIDE = 14 };

typedef struct {
    hubtail_box box;
    hubtail_box_peak peak;
    double unit;
    double aic; /* NaN if it was not compared with the others */
} hubtail_delay_candidate;

/* Set the first group, and leave the rest as zeros. */
typedef struct {
    const hubtail_cascade_fit_options *options;
    const hubtail_cases *cases;
    hubtail_watch watch;
    hubtail_serial_interval asked; /* in ticks */
    bool with_cases, truncated;
    bool without_roots; /* their children count only as links */
    hubtail_timed_tally tally;

    hubtail_timed_likelihood likelihood;
    hubtail_box box;
    hubtail_box_peak peak;
    hubtail_delay_candidate candidates[HUBTAIL_NUM_DELAY_LAWS];

    /* The best point at each of some values of R, in their order. */
    hubtail_box_peak path[2 * HUBTAIL_PATH_SIDE + 1], *first, *last;
} hubtail_timed_fit;

static inline bool hubtail_timed_is_given(const hubtail_timed_fit *fit)
{
    return fit->asked.sd > 0;
}

/* Whether the tally has the links to fit a law of delays, or needs none. */
bool hubtail_timed_has_delays(const hubtail_timed_fit *fit);

/* Chooses the law and finds the peak, where the likelihood is left. */
void hubtail_timed_climb(hubtail_timed_fit *fit);

/* The rest follow that. The first gives the law with its intervals, in the unit of the times. */
hubtail_serial_fit hubtail_timed_describe_delays(hubtail_timed_fit *fit);

/* Moves to the peak of another law that was compared. */
void hubtail_timed_use_law(hubtail_timed_fit *fit, hubtail_delay_law law);

/* Where the law was chosen by AIC, it is one more parameter to profile out. This widens the
 * interval for one place of a point by all that the other laws hold within the same fall. */
hubtail_interval hubtail_timed_allow_for_rivals(hubtail_timed_fit *fit, size_t place,
                                                hubtail_interval interval);

/* Only the form of a fitted law speaks for delays longer than any parent was watched. This is the
 * lower limit of R without those, or infinity if the law has next to none. */
double hubtail_timed_least_R(hubtail_timed_fit *fit);

/* Whether at least half the delays, if there are ten, lie in the middle 99.8% of the law. */
bool hubtail_timed_suits_delays(const hubtail_timed_fit *fit);

/* The median delay at the peak, in ticks and at least 1. It leaves the likelihood there. */
double hubtail_timed_median(hubtail_timed_fit *fit);

/* Fits R and k, with the law of the delays profiled out. The surface borrows the fit, and holds
 * until the next call. */
hubtail_offspring_fit hubtail_timed_fit_model(hubtail_timed_fit *fit, hubtail_offspring_model model,
                                              hubtail_surface *surface);

#endif
