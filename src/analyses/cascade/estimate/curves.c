#include "analyses/cascade/estimate/curves.h"

#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "analyses/cascade/ongoing/figure_data.h"
#include "core/parallel.h"

/* Whole numbers from low to high: all of them if there is room, or else ever sparser. */
static void space_out(hubtail_polyline *line, double low, double high)
{
    line->size = (size_t)fmin(high - low + 1, HUBTAIL_CURVE_POINTS);
    line->x[0] = low;
    for (size_t i = 1; i < line->size; i++) {
        double last = line->x[i - 1], left = (double)(line->size - i);
        double next = round((last + 1) * pow((high + 1) / (last + 1), 1 / left)) - 1;
        line->x[i] = fmin(fmax(next, last + 1), high - (left - 1));
    }
}

/* How many cases with this many children a seen and uncensored tree has, on average, times the
 * chance of such a tree. In a tree of n cases, the other n - 1 must have the other children. Large
 * sizes are taken in blocks. */
static double log_cases_with(const hubtail_likelihood *seen, hubtail_closed_law law,
                             double children)
{
    double most = seen->censor_at > 0 ? seen->censor_at : 1e12, log_q = log1p(-seen->sighting.p);
    double total = -INFINITY, last = -INFINITY, first = fmax(seen->min_size, children + 1);
    double n = first;
    while (n < most) {
        double width = fmin(fmax(1, floor((n - first) / 30)), most - n);
        double others = n + (width - 1) / 2 - 1;
        double term = hubtail_closed_log_mass(
                          (hubtail_closed_law){others * law.mean, others ? others * law.k : 1},
                          others - children) +
                      log(-expm1((others + 1) * log_q) * width);
        total = hubtail_log_add(total, term);
        if (term < last && term < total - 16 && n > 2 * first + 10)
            break;
        last = term;
        n += width;
    }
    return total + hubtail_closed_log_mass(law, children);
}

/* The shares that the law predicts among the cases that the likelihood has. */
static void trace_masses(hubtail_polyline *line, const hubtail_histogram *offspring,
                         const hubtail_likelihood *seen, hubtail_closed_law law)
{
    bool all = seen->min_size == 1 && seen->sighting.p == 1 && seen->censor_at == 0;
    double log_total = all ? 0 : -INFINITY;
    double x = 0;
    while (!all && x < 1e9) {
        double width = fmax(1, floor(x / 20));
        double term = log(width) + log_cases_with(seen, law, x + (width - 1) / 2);
        log_total = hubtail_log_add(log_total, term);
        if (x > offspring->values[offspring->size - 1] && !(term > log_total - 12))
            break;
        x += width;
    }
    space_out(line, 0, fmax(offspring->values[offspring->size - 1], 1));
    for (size_t i = 0; i < line->size; i++)
        line->y[i] = exp(all ? hubtail_closed_log_mass(law, line->x[i])
                             : log_cases_with(seen, law, line->x[i]) - log_total);
}

/* The chance of growing from one size to another, among the clusters that were watched past the
 * first. Kaplan and Meier's shares follow these, where open clusters differ in their index cases.
 */
static double goes_on(const hubtail_evidence *evidence, hubtail_closed_law law, double from,
                      double to)
{
    double sum = 0, total = 0;
    for (size_t i = 0; i < evidence->num_classes && !hubtail_task_cancelled(); i++) {
        hubtail_size_term class =
            hubtail_term_of(evidence->classes[i], evidence->likelihood.censor_at);
        if (isinf(class.to) ? class.from <= from : class.to < from)
            continue;
        double p = evidence->likelihood.sighting.p > 0 ? 0 : class.p;
        const hubtail_size_term terms[] = {{from, INFINITY, class.index_cases, p, -1},
                                           {to, INFINITY, class.index_cases, p, 1}};
        sum += class.count * exp(hubtail_sum_terms(&evidence->likelihood.sighting, law, terms, 2));
        total += class.count;
    }
    return total > 0 ? sum / total : 1;
}

static void trace_sizes(hubtail_polyline *line, const hubtail_evidence *evidence,
                        hubtail_closed_law law)
{
    double least = evidence->likelihood.min_size, largest = least + 1;
    for (size_t i = 0; i < evidence->num_classes; i++) {
        double from = hubtail_term_of(evidence->classes[i], evidence->likelihood.censor_at).from;
        largest = isfinite(from) ? fmax(largest, from) : largest;
    }
    space_out(line, least, largest);
    bool mixed = evidence->open_ended && evidence->selected->size > 1;
    for (size_t i = 0; i < line->size && !hubtail_task_cancelled(); i++)
        line->y[i] = mixed && i > 0
                         ? line->y[i - 1] * goes_on(evidence, law, line->x[i - 1], line->x[i])
                         : hubtail_seen_share_from(evidence, law, line->x[i]);
}

/* Kaplan and Meier's estimate. A cluster that is open at some size tells nothing of whether it ends
 * there, and a band counts at its lower end. */
size_t hubtail_observed_at_least(const hubtail_cascades *cascades, double min_size,
                                 double censor_at, double *sizes, double *shares)
{
    const hubtail_cluster_class *next = cascades->clusters, *end = next + cascades->num_clusters;
    while ((double)next->size < min_size)
        next++;
    double left = 0, share = 1;
    for (const hubtail_cluster_class *each = next; each < end; each++)
        left += (double)each->count;
    size_t n = 0;
    while (next < end && isfinite(sizes[n] = hubtail_term_of(*next, censor_at).from)) {
        double ended = 0;
        hubtail_size_term term;
        for (; next < end && (term = hubtail_term_of(*next, censor_at)).from == sizes[n]; next++) {
            left -= term.count;
            ended += isfinite(term.to) ? term.count : 0;
        }
        shares[n++] = share;
        share *= ended > 0 ? left / (left + ended) : 1;
    }
    return n;
}

/* An estimate of 0 or infinity is a limit, for which the surface's own peak stands. */
static hubtail_closed_law law_of(const hubtail_offspring_fit *fit, const hubtail_surface *surface)
{
    bool limit = fit->k.value == 0 || isinf(fit->R.value);
    return (hubtail_closed_law){limit || fit->R.value == 0 ? exp(surface->log_mean) : fit->R.value,
                                fit->k.value > 0 ? fit->k.value : exp(surface->log_shape)};
}

/* In logs: widens `window` to a range that is cut at 1e-3 and 1e3, but two decades or more from
 * its other end and one from a finite estimate. Returns whether it was cut. */
static bool widen(hubtail_interval *window, hubtail_interval range, double estimate)
{
    double centre = isfinite(log(estimate)) ? log(estimate) : NAN;
    double low = fmin(fmin(log(1e-3), range.high - log(100)), centre - log(10));
    double high = fmax(fmax(log(1e3), range.low + log(100)), centre + log(10));
    window->low = fmin(window->low, fmax(range.low, low));
    window->high = fmax(window->high, fmin(range.high, high));
    return range.low < low || range.high > high;
}

static hubtail_interval padded(hubtail_interval range, double share)
{
    double margin = share * fmax(range.high - range.low, 1e-6);
    return (hubtail_interval){range.low - margin, range.high + margin};
}

/* Sections crowd towards the two ends, where the outline turns. Returns the logs of R's range. */
static hubtail_interval trace_outline(hubtail_polyline *line, hubtail_surface *surface,
                                      hubtail_interval window)
{
    enum { SECTIONS = HUBTAIL_CURVE_POINTS / 2 };
    double low = fmax(surface->log_shapes.low, window.low);
    double high = fmin(surface->log_shapes.high, window.high);
    hubtail_interval means = {INFINITY, -INFINITY};
    line->size = HUBTAIL_CURVE_POINTS;
    for (size_t i = 0; i < SECTIONS; i++) {
        double log_k = low + (high - low) * (1 - cos(acos(-1) * (double)i / (SECTIONS - 1))) / 2;
        double least = hubtail_surface_end(surface, log_k, 0);
        double most = hubtail_surface_end(surface, log_k, 1);
        line->x[i] = exp(least);
        line->x[line->size - 1 - i] = exp(most);
        line->y[i] = line->y[line->size - 1 - i] = exp(log_k);
        means = (hubtail_interval){fmin(means.low, least), fmax(means.high, most)};
    }
    return means;
}

static hubtail_interval axis_of(hubtail_interval window)
{
    window = padded(window, 0.06);
    return (hubtail_interval){exp(window.low), exp(window.high)};
}

static void trace_finished(hubtail_fit_curves *curves, hubtail_evidence *evidence,
                           const hubtail_histogram *offspring, hubtail_closed_law law)
{
    hubtail_likelihood *likelihood = &evidence->likelihood;
    hubtail_cascade_loglik(law.mean, law.k, likelihood); /* which leaves the best p */
    law = hubtail_cluster_law(likelihood, law.mean, law.k);
    if (offspring)
        trace_masses(&curves->masses, offspring, likelihood, law);
    if (evidence->num_classes && !likelihood->generations)
        trace_sizes(&curves->at_least, evidence, law);
}

static void trace_followed(hubtail_polyline *line, hubtail_outbreak *outbreak,
                           const hubtail_histogram *offspring, hubtail_closed_law law)
{
    space_out(line, 0, fmax(offspring->values[offspring->size - 1], 1));
    for (size_t i = 0; i < line->size; i++)
        line->y[i] = hubtail_outbreak_share(outbreak, law, line->x[i]);
}

/* The evidence is that of each fit in turn, unless the outbreak stands for the second. */
static void trace(hubtail_evidence *evidence, hubtail_outbreak *outbreak,
                  const hubtail_cascade_fit_result *result, hubtail_cascade_curves *curves)
{
    const hubtail_offspring_model model = HUBTAIL_MODEL_NEGATIVE_BINOMIAL;
    const hubtail_offspring_fit *fits[] = {&result->plain[model], &result->corrected[model]};
    hubtail_surface surfaces[2];
    hubtail_interval R = {INFINITY, -INFINITY}, k = R;
    const size_t num_fits = result->corrects ? 2 : 1;
    curves->num_fits = num_fits;
    for (size_t i = 0; i < num_fits; i++) {
        if (outbreak && i)
            hubtail_timed_fit_model(&outbreak->fit, model, &surfaces[i]);
        else
            hubtail_fit_offspring(&evidence[i].likelihood, model, &surfaces[i]);
        hubtail_closed_law law = law_of(fits[i], &surfaces[i]);
        if (!outbreak)
            trace_finished(&curves->fits[i], &evidence[i], curves->offspring, law);
        else if (i && curves->offspring)
            trace_followed(&curves->fits[i].masses, outbreak, curves->offspring, law);
        if (surfaces[i].num_shapes == 1 || surfaces[i].means.low == surfaces[i].means.high)
            continue; /* k or R was held */
        surfaces[i].joint = true;
        hubtail_surface_fit(&surfaces[i]);
        curves->open |= widen(&k, surfaces[i].log_shapes, fits[i]->k.value);
    }
    for (size_t i = 0; i < num_fits && k.low <= k.high; i++)
        curves->open |=
            widen(&R, trace_outline(&curves->fits[i].outline, &surfaces[i], padded(k, 0.08)),
                  fits[i]->R.value);
    curves->R = axis_of(R);
    curves->k = axis_of(k);
}

typedef struct {
    const hubtail_cascades *cascades;
    const hubtail_cascade_fit_options *options;
    const hubtail_cascade_fit_result *result;
    hubtail_cascade_curves *curves;
} tracing_job;

/* The outbreak is NULL for trees that are taken as finished. */
static hubtail_status gather_and_trace(const tracing_job *job, hubtail_outbreak *outbreak,
                                       hubtail_error *err)
{
    hubtail_evidence evidence[2] = {0};
    hubtail_status status = hubtail_evidence_plain(job->cascades, job->options, evidence, err);
    if (status == HUBTAIL_OK)
        status = outbreak ? hubtail_outbreak_offspring(outbreak, &job->curves->offspring, err)
                          : hubtail_evidence_checked(job->cascades, job->options,
                                                     &job->result->selection, &evidence[1], err);
    const hubtail_histogram *offspring = evidence[1].likelihood.offspring;
    if (status == HUBTAIL_OK && offspring)
        status = hubtail_histogram_new(offspring->values, offspring->counts, offspring->size,
                                       &job->curves->offspring, err);
    if (status == HUBTAIL_OK)
        trace(evidence, outbreak, job->result, job->curves);
    hubtail_evidence_clear(&evidence[0]);
    hubtail_evidence_clear(&evidence[1]);
    return status;
}

static hubtail_status follow_and_trace(void *context, unsigned worker, uint64_t item,
                                       hubtail_error *err)
{
    (void)worker, (void)item;
    const tracing_job *job = context;
    hubtail_outbreak *outbreak;
    hubtail_follow_up followed;
    hubtail_status status =
        hubtail_outbreak_follow(job->cascades, job->options, &outbreak, &followed, err);
    if (status == HUBTAIL_OK && followed.serial_interval.pairs && outbreak->fit.likelihood.law)
        hubtail_outbreak_delays(outbreak, job->curves->delays);
    if (status == HUBTAIL_OK && followed.kind != HUBTAIL_FOLLOWED_UNTRACED)
        status = gather_and_trace(job, hubtail_follows_cases(&followed) ? outbreak : NULL, err);
    hubtail_outbreak_free(outbreak);
    return status;
}

hubtail_status hubtail_trace_fits(const hubtail_cascades *cascades,
                                  const hubtail_cascade_fit_options *options,
                                  const hubtail_cascade_fit_result *result, const hubtail_run *run,
                                  hubtail_cascade_curves *curves, hubtail_error *err)
{
    tracing_job job = {cascades, options, result, curves};
    *curves = (hubtail_cascade_curves){0};
    return hubtail_parallel_for(run, "figures", 1, 1, follow_and_trace, &job, err);
}
