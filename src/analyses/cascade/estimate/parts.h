/* The parts of hubtail_cascade_fit(). */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_PARTS_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_PARTS_H

#include "analyses/cascade/estimate/evidence.h"
#include "analyses/cascade/estimate/surface.h"
#include "analyses/cascade/laws/law.h"

/* A log-likelihood of R and k, and what the search should know of it. */
typedef struct {
    hubtail_surface_fn *loglik;
    void *context;
    double mean_guess, events; /* as for a surface */
    bool two_peaks;
    double log_critical;     /* of the R that parts the two */
    double likely_ks[3];     /* if not 0, near which there may be a narrow peak */
    bool guess_is_best;      /* at every k */
    bool none_censored;      /* though some could have been */
    unsigned others;         /* the parameters that it has maximised over, for the AIC */
    double fixed_R, fixed_k; /* as in the options */
} hubtail_objective;

/* Leaves the fit's region in `surface`. */
hubtail_offspring_fit hubtail_fit_objective(const hubtail_objective *objective,
                                            hubtail_offspring_model model,
                                            hubtail_surface *surface);

typedef struct {
    double R, k, loglik;
} hubtail_peak;

/* The peak nearest to `start`, to about `flat` in height. It costs a twentieth of a fit. */
hubtail_peak hubtail_climb_objective(const hubtail_objective *objective, hubtail_peak start,
                                     double flat);

/* Of a prepared likelihood, which it borrows. */
hubtail_objective hubtail_objective_of(hubtail_likelihood *likelihood);

/* Fits that objective. */
hubtail_offspring_fit hubtail_fit_offspring(hubtail_likelihood *likelihood,
                                            hubtail_offspring_model model,
                                            hubtail_surface *surface);

hubtail_status hubtail_check_fit_options(const hubtail_cascades *cascades,
                                         const hubtail_cascade_fit_options *options,
                                         hubtail_error *err);

/* The evidence is that of these options, with no strays left out. */
void hubtail_check_selection(const hubtail_cascades *cascades,
                             const hubtail_cascade_fit_options *options,
                             const hubtail_evidence *evidence, hubtail_selection_check *check);

/* The peak over the chance of detection too, from that with a chance of 1. It leaves the best one
 * in the likelihood. */
hubtail_peak hubtail_climb_detection(hubtail_likelihood *likelihood, hubtail_peak start,
                                     double flat);

/* Sets an objective's likely_ks, for a likelihood that fits that chance. */
void hubtail_guess_ks(const hubtail_likelihood *likelihood, double ks[3]);

/* That chance as a result has it, for a likelihood that fits it and the surface of its fit. */
hubtail_ranged_estimate hubtail_fit_detection(hubtail_likelihood *likelihood,
                                              const hubtail_surface *surface);

/* The least share of cases that has 80% of all children: those with the most, and as many of the
 * last class as it takes. For a mean above 0. */
double hubtail_top_share(hubtail_closed_law law);

/* Sets the extinction probability, the top share, the dual R and what is identified, from the
 * corrected negative binomial fit and its surface. */
void hubtail_describe_spread(hubtail_surface *surface, hubtail_cascade_fit_result *result);

/* For 0 < mean < 1, the mean above 1 that gives the same finite trees; otherwise NaN. */
double hubtail_dual_mean(hubtail_closed_law law);

/* The law is that of the clusters. */
hubtail_top_check hubtail_check_top(const hubtail_evidence *evidence, hubtail_closed_law law);

/* log P(size >= n), for n <= HUBTAIL_MAX_SIZE_BOUND, where the root has a law of its own. */
double hubtail_rooted_log_at_least(hubtail_closed_law root, hubtail_closed_law other, int n);

/* NaN for NULL. */
double hubtail_mean_offspring(const hubtail_histogram *offspring);

/* Completes a fit that has the two laws and their log-likelihood. */
void hubtail_conclude_roots(const hubtail_evidence *evidence, const hubtail_offspring_fit *one_law,
                            hubtail_roots_fit *fit);

void hubtail_fit_roots(const hubtail_evidence *evidence, const hubtail_offspring_fit *one_law,
                       hubtail_roots_fit *fit);

/* Sets all but the true trees. */
hubtail_status hubtail_fit_contacts(const hubtail_cascades *cascades,
                                    const hubtail_evidence *evidence, uint64_t contacts,
                                    hubtail_contacts_fit *fit, hubtail_error *err);

hubtail_status hubtail_draw_true_trees(const hubtail_forest *forest,
                                       const hubtail_cascade_fit_options *options,
                                       const hubtail_run *run, hubtail_contacts_fit *fit,
                                       hubtail_error *err);

#endif
