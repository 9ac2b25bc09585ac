/* Profile intervals that the law of the delays bears on. */
#include "analyses/cascade/ongoing/timed_fit.h"
#include "core/optimize/profile_interval.h"

typedef struct {
    const hubtail_timed_fit *fit;
    size_t place;
    hubtail_box_peak at;
} profile;

/* The others start on the line from the peak through the last point. */
static double profile_height(double value, void *context)
{
    profile *along = context;
    const double *top = along->fit->peak.x, last = along->at.x[along->place] - top[along->place];
    double way = last != 0 ? fmin((value - top[along->place]) / last, 3) : 0;
    for (size_t i = 0; i < HUBTAIL_BOX_SIDES; i++)
        along->at.x[i] = top[i] + way * (along->at.x[i] - top[i]);
    hubtail_box box = along->fit->box;
    box.sides[along->place] = (hubtail_interval){value, value};
    hubtail_maximise_in_box(&box, 1e-3, &along->at);
    return along->at.height;
}

/* R, or the mean or sd in the unit of the times. The side of the box stands for infinity. */
static double value_at(const hubtail_timed_fit *fit, size_t place, double x)
{
    hubtail_interval side = fit->box.sides[place];
    double point[HUBTAIL_BOX_SIDES] = {[HUBTAIL_AT_MEAN] = fit->peak.x[HUBTAIL_AT_MEAN]};
    point[place] = x;
    hubtail_serial_interval law = hubtail_timed_law(&fit->likelihood, point);
    return x > side.high - 1e-3 && side.low < side.high ? INFINITY
           : place == HUBTAIL_AT_R
               ? (x > side.low + 1e-3 ? exp(x) : 0)
               : (place == HUBTAIL_AT_MEAN ? law.mean : law.sd) * fit->cases->step;
}

static hubtail_interval interval_above(const hubtail_timed_fit *fit, size_t place, double level)
{
    hubtail_point top = {fit->peak.x[place], fit->peak.height};
    hubtail_interval range = fit->box.sides[place];
    double ends[2], se = fit->peak.se[place] > 0 ? fit->peak.se[place] : 1;
    for (int side = 0; side < 2; side++) {
        profile along = {fit, place, fit->peak};
        hubtail_curve curve = {profile_height, &along, 0,
                               fmin(sqrt(2 * (top.height - level)) * se, 0.5)};
        ends[side] = value_at(
            fit, place,
            hubtail_profile_end(&curve, top, top.height, level, side ? range.high : range.low));
    }
    return (hubtail_interval){ends[0], ends[1]};
}

hubtail_interval hubtail_timed_allow_for_rivals(hubtail_timed_fit *fit, size_t place,
                                                hubtail_interval interval)
{
    hubtail_delay_law best = fit->likelihood.law;
    double level = fit->peak.height - HUBTAIL_FALL_95;
    for (hubtail_delay_law law = HUBTAIL_DELAY_GAMMA; law < HUBTAIL_NUM_DELAY_LAWS; law++) {
        const hubtail_delay_candidate *rival = &fit->candidates[law];
        if (law == best || isnan(rival->aic + fit->candidates[best].aic) ||
            !(rival->peak.height > level))
            continue;
        hubtail_timed_use_law(fit, law);
        hubtail_interval own = interval_above(fit, place, level);
        interval = (hubtail_interval){fmin(interval.low, own.low), fmax(interval.high, own.high)};
    }
    hubtail_timed_use_law(fit, best);
    return interval;
}

static hubtail_ranged_estimate estimate_at(hubtail_timed_fit *fit, size_t place)
{
    hubtail_ranged_estimate estimate = {value_at(fit, place, fit->peak.x[place]), {NAN, NAN}};
    if (hubtail_timed_is_given(fit))
        estimate.value = place == HUBTAIL_AT_MEAN ? fit->options->serial_interval.mean
                                                  : fit->options->serial_interval.sd;
    else
        estimate.interval = hubtail_timed_allow_for_rivals(
            fit, place, interval_above(fit, place, fit->peak.height - HUBTAIL_FALL_95));
    return estimate;
}

static double longest_window(const hubtail_timed_fit *fit)
{
    const hubtail_link_sums *links = &fit->tally.links;
    size_t knot = HUBTAIL_MAX_KNOTS - 1;
    while (knot > 0 && !(links->by_window[0][knot] + links->by_window[1][knot] > 1e-6))
        knot--;
    return fmin(floor(hubtail_knot(knot)), hubtail_cases_span(fit->cases) - 1);
}

double hubtail_timed_least_R(hubtail_timed_fit *fit)
{
    hubtail_box_peak peak = fit->peak;
    hubtail_timed_set_delays(&fit->likelihood, peak.x);
    double horizon = longest_window(fit),
           within = hubtail_knots_read(fit->likelihood.reached, horizon);
    if (hubtail_timed_is_given(fit) || horizon == 0 || within > 0.99)
        return INFINITY;
    fit->likelihood.horizon = horizon;
    fit->peak.x[HUBTAIL_AT_R] += log(within);
    hubtail_maximise_in_box(&fit->box, 1e-3, &fit->peak);
    double least = interval_above(fit, HUBTAIL_AT_R, fit->peak.height - HUBTAIL_FALL_95).low;
    fit->likelihood.horizon = 0;
    fit->peak = peak;
    return least;
}

hubtail_serial_fit hubtail_timed_describe_delays(hubtail_timed_fit *fit)
{
    const double *links = fit->tally.links.all;
    hubtail_serial_fit serial = {.law = fit->likelihood.law,
                                 .given = hubtail_timed_is_given(fit),
                                 .truncated = fit->truncated,
                                 .mean = estimate_at(fit, HUBTAIL_AT_MEAN),
                                 .sd = estimate_at(fit, HUBTAIL_AT_SD),
                                 .pairs = (uint64_t)fmax(round(links[0] + links[1]), 0),
                                 .negative = (uint64_t)fmax(round(links[1]), 0),
                                 .step = fit->cases->step};
    serial.identified = serial.given || (fit->truncated ? serial.mean.interval.high <=
                                                              longest_window(fit) * fit->cases->step
                                                        : isfinite(serial.mean.value));
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    serial.loglik = serial.given ? NAN : fit->likelihood.of_links;
    for (size_t law = 0; law < HUBTAIL_NUM_DELAY_LAWS; law++)
        serial.aics[law] = fit->candidates[law].aic;
    return serial;
}
