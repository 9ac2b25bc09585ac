#include "analyses/cascade/ongoing/last_days.h"

#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/memory.h"

enum { MOST_PARENTS = 1 << 14 };
/* Shares of the earlier rate of onsets. A milder fall is no thinning, or no stop, however plain. */
static const double THIN = 0.85, DEAD = 0.25;
static const double PLAIN_STOP = 12; /* a deviance */

static bool is_sampled(const hubtail_cases *cases, uint32_t node, uint32_t mask)
{
    return !(node & mask) && node != HUBTAIL_NO_PARENT &&
           !(cases->flags[node] & (HUBTAIL_CASE_UNDATED | HUBTAIL_CASE_UNTRACED));
}

static bool add_moment(const hubtail_cases *cases, uint32_t node, hubtail_moment **list,
                       size_t *size, size_t *capacity)
{
    if (!hubtail_reserve(list, capacity, *size + 1, sizeof **list))
        return false;
    int32_t tick = cases->ticks[node];
    (*list)[(*size)++] =
        (hubtail_moment){tick, cases->roots ? tick - cases->ticks[cases->roots[node]] : 0,
                         cases->parents[node] == HUBTAIL_NO_PARENT};
    return true;
}

bool hubtail_case_sample_take(const hubtail_cases *cases, hubtail_case_sample *sample)
{
    uint32_t mask = 0;
    while (cases->size / (mask + 1) > MOST_PARENTS)
        mask = 2 * mask + 1;
    bool done = true;
    for (uint32_t i = 0; i < cases->size && done && !hubtail_stops_at(i); i++) {
        uint32_t parent = cases->parents[i];
        if (cases->ticks[i] > 0 || cases->flags[i] & HUBTAIL_CASE_UNDATED)
            continue;
        if (is_sampled(cases, i, mask))
            done = add_moment(cases, i, &sample->parents, &sample->num_parents,
                              &sample->parents_capacity);
        if (done && is_sampled(cases, parent, mask) && cases->ticks[parent] < cases->ticks[i])
            done = add_moment(cases, i, &sample->children, &sample->num_children,
                              &sample->children_capacity);
    }
    return done;
}

void hubtail_case_sample_clear(hubtail_case_sample *sample)
{
    free(sample->parents);
    free(sample->children);
}

/* The children in a stretch of time, and the sum and the squares of the parents' shares of it. */
typedef struct {
    double seen, due, squares;
} stretch;

static double clock_of(hubtail_moment moment, bool by_age)
{
    return by_age ? moment.age : moment.tick;
}

/* After `from`, and up to `until` or the end. */
static stretch stretch_of(const hubtail_timed_fit *fit, const hubtail_case_sample *sample,
                          bool by_age, double from, double until)
{
    stretch sum = {0};
    for (size_t i = 0; i < sample->num_children; i++) {
        double time = clock_of(sample->children[i], by_age);
        sum.seen += time > from && time <= until;
    }
    for (size_t i = 0; i < sample->num_parents; i++) {
        double time = clock_of(sample->parents[i], by_age), window = -sample->parents[i].tick,
               by[2];
        for (size_t side = 0; side < 2; side++)
            by[side] = hubtail_knots_read(
                fit->likelihood.reached,
                hubtail_min(hubtail_max((side ? until : from) - time, 0), window));
        double due = (by[1] - by[0]) * (sample->parents[i].root ? sample->root_weight : 1);
        sum.due += due;
        sum.squares += due * due;
    }
    return sum;
}

/* The children in the last 0.4 median delays are set against those in the 1.6 before. Given their
 * sum, the first are about binomial, with a chance that depends on the delays but not on R. */
bool hubtail_onsets_thin_out(hubtail_timed_fit *fit, const hubtail_case_sample *sample)
{
    double median = hubtail_timed_median(fit), end = fit->watch.end, cut = end - ceil(0.4 * median);
    stretch last = stretch_of(fit, sample, false, cut, end);
    stretch before = stretch_of(fit, sample, false, end - 2 * median, cut);
    double total = last.seen + before.seen, share = last.due / (last.due + before.due);
    return last.seen * before.due < THIN * before.seen * last.due &&
           total * share - last.seen - 0.5 > HUBTAIL_Z_95 * sqrt(total * share * (1 - share));
}

static int later_tick_first(const void *a, const void *b)
{
    return ((const hubtail_moment *)b)->tick - ((const hubtail_moment *)a)->tick;
}

static int greater_age_first(const void *a, const void *b)
{
    return ((const hubtail_moment *)b)->age - ((const hubtail_moment *)a)->age;
}

/* Poisson's deviance for the later stretch at the earlier rate, over its negative binomial
 * dispersion. */
static double deviance_of_stop(stretch all, stretch after, double k)
{
    double R = (all.seen - after.seen) / (all.due - after.due), due = R * after.due;
    if (!(after.seen < DEAD * due))
        return 0;
    return 2 * (due - after.seen + (after.seen > 0 ? after.seen * log(after.seen / due) : 0)) /
           (1 + R * after.squares / (after.due * k));
}

/* It tries the times of the last child, the second, the fourth and so on, up to a tenth of them. */
bool hubtail_find_dead_stop(hubtail_timed_fit *fit, hubtail_case_sample *sample,
                            hubtail_watch *watch)
{
    hubtail_timed_set_delays(&fit->likelihood, fit->peak.x);
    const stretch all = stretch_of(fit, sample, false, -INFINITY, 0);
    double best = PLAIN_STOP, k = hubtail_timed_k(fit->peak.x);
    for (int by_age = 0; by_age < (fit->cases->roots ? 2 : 1) && sample->num_children; by_age++) {
        qsort(sample->children, sample->num_children, sizeof *sample->children,
              by_age ? greater_age_first : later_tick_first);
        for (size_t rank = 0; rank <= sample->num_children / 10; rank = 2 * rank + 1) {
            double cut = clock_of(sample->children[rank], by_age);
            double deviance =
                deviance_of_stop(all, stretch_of(fit, sample, by_age, cut, INFINITY), k);
            if (deviance > best) {
                best = deviance;
                watch->end = by_age ? 0 : (int32_t)cut;
                watch->age = by_age ? (int32_t)fmax(cut, 1) : 0;
            }
        }
    }
    return best > PLAIN_STOP;
}

/* By the correlation of a child's having no date with how near the end its parent came. */
bool hubtail_dates_run_out(hubtail_timed_fit *fit)
{
    const hubtail_cases *cases = fit->cases;
    double median = hubtail_timed_median(fit), n = 0, undated = 0, sum = 0, squares = 0,
           products = 0;
    for (size_t i = 0; cases->undated && i < cases->size && !hubtail_stops_at(i); i++) {
        uint32_t parent = cases->parents[i];
        if (!is_sampled(cases, parent, 0))
            continue;
        double near = median / (median + cases->last - cases->ticks[parent]);
        bool lacks = cases->flags[i] & HUBTAIL_CASE_UNDATED;
        n++;
        undated += lacks;
        sum += near;
        squares += near * near;
        products += lacks * near;
    }
    double correlation = (products - sum * undated / n) /
                         sqrt((squares - sum * sum / n) * undated * (1 - undated / n));
    return correlation > fmax(0.05, 3 / sqrt(n));
}

/* Over the last 2, 4, 8 and more median delays. The logs of R have standard errors by the negative
 * binomial variance, and the bar is raised for trying several spans. */
hubtail_recent_spread hubtail_find_resurgence(hubtail_timed_fit *fit)
{
    const hubtail_case_sums *cases = &fit->tally.others;
    double span = 2 * hubtail_timed_median(fit), overall = exp(fit->peak.x[HUBTAIL_AT_R]);
    double k = hubtail_timed_k(fit->peak.x), children = 0, exposure = 0, squares = 0, bar = 2.5;
    hubtail_recent_spread found = {0};
    for (size_t j = 0; j < fit->likelihood.mesh.knots; j++) {
        double reached = fit->likelihood.reached[j];
        children += cases->children[j];
        exposure += cases->cases[j] * reached;
        squares += cases->cases[j] * reached * reached;
        if (hubtail_knot(j) < span)
            continue;
        span *= 2;
        double R = children / exposure,
               se = sqrt(1 / children + squares / (exposure * exposure * k));
        if (R > 1 && log(R / overall) > bar * se) {
            bar = log(R / overall) / se;
            found = (hubtail_recent_spread){
                hubtail_knot(j) * fit->cases->step,
                {R, {R * exp(-HUBTAIL_Z_95 * se), R * exp(HUBTAIL_Z_95 * se)}}};
        }
    }
    return found;
}
