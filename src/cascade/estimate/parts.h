/* The parts of hubtail_cascade_fit(). */
#ifndef HUBTAIL_CASCADE_ESTIMATE_PARTS_H
#define HUBTAIL_CASCADE_ESTIMATE_PARTS_H

#include "cascade/estimate/evidence.h"
#include "cascade/estimate/surface.h"
#include "cascade/law.h"

/* A log-likelihood of R and k, and what the search should know of it. */
typedef struct {
    hubtail_surface_fn *loglik;
    void *context;
    double mean_guess, events; /* as for a surface */
    bool two_peaks;
    bool guess_is_best;      /* at every k */
    bool none_censored;      /* though some could have been */
    unsigned others;         /* the parameters that it has maximised over, for the AIC */
    double fixed_R, fixed_k; /* as in the options */
} hubtail_objective;

/* Leaves the fit's region in `surface`. */
hubtail_offspring_fit hubtail_fit_objective(const hubtail_objective *objective,
                                            hubtail_offspring_model model,
                                            hubtail_surface *surface);

/* The same for a prepared likelihood. */
hubtail_offspring_fit hubtail_fit_offspring(hubtail_likelihood *likelihood,
                                            hubtail_offspring_model model,
                                            hubtail_surface *surface);

/* The least share of cases that has 80% of all children: those with the most, and as many of the
 * last class as it takes. For a mean above 0. */
double hubtail_top_share(hubtail_closed_law law);

/* Sets the extinction probability, the top share and the dual R from the corrected negative
 * binomial fit and its surface. */
void hubtail_describe_spread(hubtail_surface *surface, hubtail_cascade_fit_result *result);

hubtail_top_check hubtail_check_top(const hubtail_likelihood *data, hubtail_closed_law law);

/* log P(size >= n), for n <= HUBTAIL_MAX_SIZE_BOUND, where the root has a law of its own. */
double hubtail_rooted_log_at_least(hubtail_closed_law root, hubtail_closed_law other, int n);

hubtail_status hubtail_fit_roots(const hubtail_evidence *evidence,
                                 const hubtail_offspring_fit *one_law, hubtail_roots_fit *fit,
                                 hubtail_error *err);

/* Sets all but the true trees. */
hubtail_status hubtail_fit_contacts(const hubtail_cascades *cascades,
                                    const hubtail_evidence *evidence, uint64_t contacts,
                                    hubtail_contacts_fit *fit, hubtail_error *err);

hubtail_status hubtail_draw_true_trees(const hubtail_forest *forest,
                                       const hubtail_cascade_fit_options *options,
                                       const hubtail_run *run, hubtail_contacts_fit *fit,
                                       hubtail_error *err);

#endif
