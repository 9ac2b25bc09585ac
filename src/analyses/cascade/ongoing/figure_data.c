#include "analyses/cascade/ongoing/figure_data.h"

#include <stdlib.h>

#include "core/memory.h"

hubtail_status hubtail_outbreak_offspring(const hubtail_outbreak *outbreak,
                                          hubtail_histogram **offspring, hubtail_error *err)
{
    const hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_case_sums *roots = &fit->tally.roots, *others = &fit->tally.others;
    size_t n = roots->num_classes + others->num_classes, total = 0;
    if (fit->watch.min_size > 2)
        return HUBTAIL_OK;
    double *values = hubtail_allocate(n, sizeof *values), carried = 0.5;
    uint64_t *counts = hubtail_allocate(n, sizeof *counts);
    for (size_t i = 0; values && counts && i < n; i++) { /* a mean over draws is not whole */
        hubtail_offspring_class class =
            i < roots->num_classes ? roots->classes[i] : others->classes[i - roots->num_classes];
        values[i] = class.children;
        total += counts[i] = (uint64_t)(carried += class.cases);
        carried -= (double)counts[i];
    }
    hubtail_status status = !values || !counts ? hubtail_cases_no_memory(err)
                            : total ? hubtail_histogram_new(values, counts, n, offspring, err)
                                    : HUBTAIL_OK;
    free(values);
    free(counts);
    return status;
}

double hubtail_outbreak_share(hubtail_outbreak *outbreak, hubtail_closed_law law, double children)
{
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_timed_likelihood *likelihood = &fit->likelihood;
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    double sum = 0;
    for (size_t j = 0; j < likelihood->mesh.knots; j++) {
        hubtail_closed_law thinned = {law.mean * likelihood->reached[j], law.k};
        double selected = likelihood->selected[j], cases = likelihood->cases[j] - selected;
        if (selected != 0 && children > 0)
            cases += selected / -expm1(hubtail_closed_log_mass(thinned, 0));
        sum += cases * exp(hubtail_closed_log_mass(thinned, children));
    }
    return sum / likelihood->all_cases;
}

void hubtail_outbreak_delays(hubtail_outbreak *outbreak, hubtail_polyline lines[3])
{
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_link_sums *links = &fit->tally.links;
    const double *reached = fit->likelihood.reached;
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    double early =
        fit->likelihood.law == HUBTAIL_DELAY_NORMAL || fit->peak.se[HUBTAIL_AT_EARLY] > 0;
    double total = links->all[0] + early * links->all[1], seen = early * links->all[1];
    size_t knots = fit->likelihood.mesh.knots, stride = knots / HUBTAIL_CURVE_POINTS + 1;
    for (size_t j = 0; j < knots && seen < total * (1 - 1e-9); j++) {
        seen += links->by_delay[0][j];
        double expected = fit->truncated ? 0 : total * reached[j];
        for (size_t window = 0; fit->truncated && window < knots; window++)
            expected += (links->by_window[0][window] + early * links->by_window[1][window]) *
                        fmin(reached[j] / reached[window], 1);
        /* A far knot holds the delays on both sides of it. */
        double shares[] = {(seen - (j > HUBTAIL_NEAR ? links->by_delay[0][j] / 2 : 0)) / total,
                           expected / total, reached[j]};
        for (size_t i = 0; j % stride == 0 && i < (fit->truncated ? 3 : 2); i++) {
            lines[i].x[lines[i].size] = hubtail_knot(j) * fit->cases->step;
            lines[i].y[lines[i].size++] = fmin(fmax(shares[i], 0), 1);
        }
    }
}
