/* The choice of a law for the delays, and its peak. */
#include "analyses/cascade/ongoing/timed_fit.h"

static const double ENOUGH = 1e-7, NO_EARLY = -1000;
/* In spans of the data. An estimate or an end past these is infinite. */
static const double MOST_MEAN = 1e4, MOST_SD = 1e9;

bool hubtail_timed_has_delays(const hubtail_timed_fit *fit)
{
    const double *links = fit->tally.links.all;
    return hubtail_timed_is_given(fit) ||
           links[0] + (fit->asked.law == HUBTAIL_DELAY_NORMAL ? links[1] : 0) >
               HUBTAIL_MIN_PAIRS - 0.5;
}

static hubtail_serial_interval moments_of(const hubtail_link_sums *links, hubtail_delay_law law)
{
    double count = 0, sum = 0, squares = 0;
    for (size_t early = 0; early < (law == HUBTAIL_DELAY_NORMAL ? 2 : 1); early++)
        for (size_t j = 0; j < HUBTAIL_MAX_KNOTS; j++) {
            double weight = links->by_delay[early][j], delay = weight != 0 ? hubtail_knot(j) : 0;
            count += weight;
            sum += weight * (early ? -delay : delay);
            squares += weight * delay * delay;
        }
    double mean = sum / count,
           sd = sqrt(fmax(squares / count - mean * mean, 0.25 + 0.01 * mean * mean));
    return (hubtail_serial_interval){law, law == HUBTAIL_DELAY_NORMAL ? mean : fmax(mean, 0.2), sd};
}

static void hold(hubtail_timed_fit *fit, size_t place, double value)
{
    fit->box.sides[place] = (hubtail_interval){value, value};
}

static void bound_offspring(hubtail_timed_fit *fit)
{
    const hubtail_timed_likelihood *likelihood = &fit->likelihood;
    hubtail_interval *sides = fit->box.sides;
    sides[HUBTAIL_AT_R] = (hubtail_interval){log(1e-8), log(1e8)};
    sides[HUBTAIL_AT_K] =
        (hubtail_interval){hubtail_timed_place_of_k(INFINITY), hubtail_timed_place_of_k(1e-8)};
    fit->peak.x[HUBTAIL_AT_R] =
        log(fmax(likelihood->all_children, 1) / fmax(likelihood->all_cases, 1));
    if (!fit->with_cases || fit->options->fixed_R > 0)
        hold(fit, HUBTAIL_AT_R, fit->with_cases ? log(fit->options->fixed_R) : 0);
    if (!fit->with_cases || fit->options->fixed_k > 0)
        hold(fit, HUBTAIL_AT_K,
             fit->with_cases ? hubtail_timed_place_of_k(fit->options->fixed_k) : 0);
}

static void bound_delays(hubtail_timed_fit *fit, hubtail_delay_law law)
{
    hubtail_timed_likelihood *likelihood = &fit->likelihood;
    const hubtail_link_sums *links = &fit->tally.links;
    hubtail_serial_interval start =
        hubtail_timed_is_given(fit) ? fit->asked : moments_of(links, law);
    double *x = fit->peak.x, span = hubtail_cases_span(fit->cases);
    bool normal = law == HUBTAIL_DELAY_NORMAL;
    likelihood->law = law;
    likelihood->unit = start.sd;
    likelihood->point[HUBTAIL_AT_MEAN] = NAN;
    hubtail_timed_place_law(likelihood, start, x);
    fit->box.sides[HUBTAIL_AT_MEAN] =
        normal ? (hubtail_interval){-span / start.sd, 10 * span / start.sd}
               : (hubtail_interval){log(1e-3), log(MOST_MEAN * span)};
    fit->box.sides[HUBTAIL_AT_SD] = (hubtail_interval){log(HUBTAIL_LEAST_SD), log(MOST_SD * span)};
    hold(fit, HUBTAIL_AT_EARLY, NO_EARLY);
    if (hubtail_timed_is_given(fit)) {
        hold(fit, HUBTAIL_AT_MEAN, x[HUBTAIL_AT_MEAN]);
        hold(fit, HUBTAIL_AT_SD, x[HUBTAIL_AT_SD]);
    } else if (fit->with_cases && !normal && links->all[1] > 1e-6) {
        fit->box.sides[HUBTAIL_AT_EARLY] = (hubtail_interval){-40, 10};
        x[HUBTAIL_AT_EARLY] = log(links->all[1] / links->all[0]);
    }
}

static unsigned free_sides(const hubtail_box *box)
{
    unsigned count = 0;
    for (size_t i = 0; i < HUBTAIL_BOX_SIDES; i++)
        count += box->sides[i].low < box->sides[i].high;
    return count;
}

/* R and k start from where they stand. */
static void climb_law(hubtail_timed_fit *fit, hubtail_delay_law law, double enough)
{
    bound_delays(fit, law);
    hubtail_maximise_in_box(&fit->box, enough, &fit->peak);
    fit->candidates[law] =
        (hubtail_delay_candidate){fit->box, fit->peak, fit->likelihood.unit, NAN};
}

void hubtail_timed_use_law(hubtail_timed_fit *fit, hubtail_delay_law law)
{
    const hubtail_delay_candidate *candidate = &fit->candidates[law];
    fit->box = candidate->box;
    fit->peak = candidate->peak;
    fit->likelihood.law = law;
    fit->likelihood.unit = candidate->unit;
    fit->likelihood.point[HUBTAIL_AT_MEAN] = NAN;
}

/* Only the normal law holds negative delays, so no AIC compares it with the others where there are
 * some. It is then taken unless it expects three times as many: a few slips among skewed delays do
 * not make those normal. */
static bool explains_negative_delays(hubtail_timed_fit *fit)
{
    const hubtail_timed_likelihood *likelihood = &fit->likelihood;
    const hubtail_link_sums *links = &fit->tally.links;
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    double expected = 0;
    for (size_t j = 0; j < HUBTAIL_MAX_KNOTS; j++)
        expected += (links->by_window[0][j] + links->by_window[1][j]) * likelihood->table.negative /
                    (fit->truncated && j < likelihood->mesh.knots ? likelihood->table.by[j] : 1);
    return expected <= 3 * links->all[1];
}

static void choose_law(hubtail_timed_fit *fit)
{
    hubtail_delay_candidate *candidates = fit->candidates;
    hubtail_delay_law best = HUBTAIL_DELAY_GAMMA;
    for (hubtail_delay_law law = best; law < HUBTAIL_NUM_DELAY_LAWS; law++) {
        if (law > HUBTAIL_DELAY_GAMMA)
            fit->peak = candidates[HUBTAIL_DELAY_GAMMA].peak;
        fit->peak.x[HUBTAIL_AT_R] = fmin(fit->peak.x[HUBTAIL_AT_R], 2);
        climb_law(fit, law, 1e-3);
        bool apart = law == HUBTAIL_DELAY_NORMAL && fit->tally.links.all[1] > 1e-6;
        candidates[law].aic = apart ? NAN : 2 * (free_sides(&fit->box) - fit->peak.height);
        if (apart ? explains_negative_delays(fit) : candidates[law].aic < candidates[best].aic)
            best = law;
    }
    hubtail_timed_use_law(fit, best);
    hubtail_maximise_in_box(&fit->box, ENOUGH, &fit->peak);
    candidates[best].peak = fit->peak;
}

void hubtail_timed_climb(hubtail_timed_fit *fit)
{
    hubtail_timed_likelihood *likelihood = &fit->likelihood;
    likelihood->groups[0] = fit->with_cases ? &fit->tally.others : NULL;
    likelihood->groups[1] = fit->without_roots ? NULL : &fit->tally.roots;
    likelihood->given = hubtail_timed_is_given(fit);
    likelihood->links = likelihood->given ? NULL : &fit->tally.links;
    likelihood->truncated = fit->truncated;
    hubtail_timed_prepare(likelihood, fit->with_cases ? hubtail_cases_span(fit->cases) - 1 : 0);
    fit->box = (hubtail_box){.height = hubtail_timed_height, .context = likelihood};
    fit->peak = (hubtail_box_peak){0};
    bound_offspring(fit);
    for (size_t law = 0; law < HUBTAIL_NUM_DELAY_LAWS; law++)
        fit->candidates[law].aic = NAN;
    if (fit->asked.law || hubtail_timed_is_given(fit))
        climb_law(fit, fit->asked.law, ENOUGH);
    else
        choose_law(fit);
    hubtail_timed_set_delays(likelihood, fit->peak.x);
}

double hubtail_timed_median(hubtail_timed_fit *fit)
{
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    return fmax(hubtail_delay_quantile(&fit->likelihood.mesh, &fit->likelihood.table, 0.5), 1);
}

bool hubtail_timed_suits_delays(const hubtail_timed_fit *fit)
{
    const hubtail_link_sums *links = &fit->tally.links;
    const double *by = fit->likelihood.table.by;
    double inside = 0;
    for (size_t j = 0; j < fit->likelihood.mesh.knots; j++)
        inside += by[j] > 0.001 && (j == 0 || by[j - 1] < 0.999) ? links->by_delay[0][j] : 0;
    return links->all[0] < 10 || inside >= links->all[0] / 2;
}
