#include "analyses/cascade/ongoing/second_fit.h"

#include <stdlib.h>

#include "analyses/cascade/ongoing/last_days.h"

enum { MOST_TRIMS = 3 };
static const double TRIM = 1.4, LEAST_LEFT = 2; /* in median delays */

static int32_t first_tick(const hubtail_case_sample *sample)
{
    int32_t first = 0;
    for (size_t i = 0; i < sample->num_parents; i++)
        first = sample->parents[i].tick < first ? sample->parents[i].tick : first;
    return first;
}

/* `fit` starts as a copy of the first. No trim takes over half the time, and only the first may
 * leave little to fit.
 */
static hubtail_status cut_back(hubtail_outbreak *outbreak, const hubtail_case_sample *sample,
                               hubtail_timed_fit *fit, hubtail_late_reports *late,
                               hubtail_error *err)
{
    hubtail_timed_fit *whole = &outbreak->fit;
    hubtail_status status =
        late->made ? hubtail_outbreak_refit(outbreak, whole, fit, err) : HUBTAIL_OK;
    for (int trims = 0; trims < MOST_TRIMS && status == HUBTAIL_OK; trims++) {
        hubtail_timed_fit *last = late->made ? fit : whole;
        if (fit->watch.age || !hubtail_timed_has_delays(last) ||
            !hubtail_onsets_thin_out(last, sample))
            break;
        double median = hubtail_timed_median(last), end = fit->watch.end - round(TRIM * median);
        if (trims && end < first_tick(sample) + LEAST_LEFT * median)
            break;
        fit->watch.end =
            (int32_t)fmax(end, ceil((fit->watch.end + (double)first_tick(sample)) / 2));
        late->made = true;
        status = hubtail_outbreak_refit(outbreak, whole, fit, err);
    }
    return status;
}

static hubtail_status fit_again(hubtail_outbreak *outbreak, hubtail_case_sample *sample,
                                hubtail_interval R, hubtail_timed_fit *fit,
                                hubtail_late_reports *late, hubtail_error *err)
{
    hubtail_timed_fit *whole = &outbreak->fit;
    late->dated_only = fit->watch.dated_only = hubtail_dates_run_out(whole);
    late->dead_stop =
        (R.low <= 1 || late->dated_only) && hubtail_find_dead_stop(whole, sample, &fit->watch);
    late->made = late->dated_only || late->dead_stop;
    hubtail_status status = cut_back(outbreak, sample, fit, late, err);
    if (status != HUBTAIL_OK || !late->made)
        return status;
    hubtail_surface surface;
    late->span = -fit->watch.end * outbreak->cases.step;
    late->age = fit->watch.age * outbreak->cases.step;
    late->R = hubtail_timed_has_delays(fit)
                  ? hubtail_timed_fit_model(fit, HUBTAIL_MODEL_NEGATIVE_BINOMIAL, &surface).R
                  : (hubtail_ranged_estimate){NAN, {0, INFINITY}};
    /* Outbreaks do end, and a stop that hides no growth is no news. */
    if (late->dead_stop && !late->dated_only && late->R.interval.high < 1)
        *late = (hubtail_late_reports){0};
    return HUBTAIL_OK;
}

/* Trees that have stopped give an R of about 1 at most, so a higher one needs no search for a stop.
 */
hubtail_status hubtail_fit_without_last_days(hubtail_outbreak *outbreak, hubtail_interval R,
                                             double root_weight, hubtail_late_reports *late,
                                             hubtail_error *err)
{
    hubtail_status status =
        R.low <= 1 ? hubtail_cases_find_roots(&outbreak->cases, 0, err) : HUBTAIL_OK;
    hubtail_case_sample sample = {.root_weight = root_weight};
    hubtail_timed_fit *fit = malloc(sizeof *fit);
    if (status == HUBTAIL_OK && !(fit && hubtail_case_sample_take(&outbreak->cases, &sample)))
        status = hubtail_cases_no_memory(err);
    if (status == HUBTAIL_OK) {
        *fit = outbreak->fit;
        fit->tally = (hubtail_timed_tally){0};
        status = fit_again(outbreak, &sample, R, fit, late, err);
        hubtail_timed_tally_clear(&fit->tally);
    }
    hubtail_case_sample_clear(&sample);
    free(fit);
    return status;
}
