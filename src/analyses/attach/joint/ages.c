#include "analyses/attach/joint/ages.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_statistics_double.h>

#include "core/math/vector_math.h"
#include "core/memory.h"

enum { FEW_TIMES = 256, WIDE_BINS = 3 };
static const double LEAST_WEIGHT = 1e-9;

/* A few stray times, such as 0 for a missing date, would make some nodes absurdly old. So among the
 * first and last 1% of the steps, a gap counts for at most an eighth of the time that the rest
 * take, or for their longest gap. */
static double longest_gap(const hubtail_history *history)
{
    size_t first = history->steps / 100, last = history->steps - 1 - first;
    double longest = hubtail_half_gap(history, history->times[first], history->times[last]) / 8;
    for (size_t step = first; step < last && hubtail_goes_on(step - first); step++)
        longest = fmax(longest,
                       hubtail_half_gap(history, history->times[step], history->times[step + 1]));
    return longest > 0 ? longest : INFINITY;
}

/* Half the time from the start to each step, and then to each candidate's entry. A new node's first
 * run of rows is one moment, as rows stand in for time in many files, and its choices should all
 * see the same ages. */
static void read_clock(const hubtail_history *history, double *clock)
{
    double *entry = clock + history->steps;
    double longest = longest_gap(history), origin = history->times[0], before = 0;
    bool running = false;
    for (uint32_t step = 0; step < history->steps && hubtail_goes_on(step); step++) {
        uint32_t chooser = history->choices[step].chooser;
        bool alone = history->flags[step] & HUBTAIL_ENDS_BATCH &&
                     (step == 0 || history->flags[step - 1] & HUBTAIL_ENDS_BATCH);
        running = running && alone && chooser == history->choices[step - 1].chooser;
        if (step &&
            hubtail_half_gap(history, history->times[step - 1], history->times[step]) > longest) {
            before = clock[step - 1] + longest;
            origin = history->times[step];
        }
        clock[step] = running ? clock[step - 1]
                              : before + hubtail_half_gap(history, origin, history->times[step]);
        for (uint32_t n = hubtail_entering(history, step); n > 0; n--) {
            running |= alone && entry - clock == (ptrdiff_t)history->steps + chooser;
            *entry++ = clock[step];
        }
    }
}

/* Counts the clock in its shortest step, to a 65,536th, so that the unit of time changes no digit.
 * Returns that step. */
static double normalise_clock(double *clock, size_t steps, size_t size)
{
    double shortest = clock[steps - 1];
    for (size_t step = 1; step < steps; step++) {
        double gap = clock[step] - clock[step - 1];
        shortest = gap > 0 && gap < shortest ? gap : shortest;
    }
    shortest = fmax(shortest, 0x1p-40 * clock[steps - 1]);
    for (size_t i = 0; i < size; i++)
        clock[i] = (double)(int64_t)(clock[i] / shortest * 0x1p16 + 0.5) * 0x1p-16;
    return shortest;
}

/* The tick is half the age below which 1 choice in 200 falls, leaving out ages of 0. The young
 * level's blocks are about a 32nd of the median age. Where that is very short beside the whole
 * history, they are up to a sixth of it, as the cells number about 100 times the history over the
 * block. */
static void choose_scale(hubtail_ages *ages, const hubtail_history *history, const double *clock,
                         double *scratch)
{
    size_t count = 0;
    for (size_t step = 0; step < history->steps && hubtail_goes_on(step); step++)
        if (history->flags[step] & HUBTAIL_SCORED) {
            scratch[count] = clock[step] - clock[history->steps + history->choices[step].target];
            count += scratch[count] > 0;
        }
    double span = clock[history->steps - 1];
    double median = count ? gsl_stats_select(scratch, 1, count, count / 2) : 0;
    double young = count ? gsl_stats_select(scratch, 1, count / 2 + 1, count / 200) : span / 1024;
    ages->tick = fmax(young / 2, 0x1p-31 * span);
    double block = fmax(median / 32, fmin(median / 6, span / (1e4 + history->steps / 25.0)));
    if (history->distinct_times > FEW_TIMES)
        ages->young_level = (unsigned)fmax(0, log2(block / ages->tick) + 0.3);
    for (uint32_t bin = 0, level = 0; bin < HUBTAIL_MAX_AGE_BINS; bin++) {
        unsigned bits = level < ages->young_level ? HUBTAIL_YOUNG_BITS : HUBTAIL_OLD_BITS;
        level += bin == hubtail_bin_base(ages, level + 1) + (1U << bits);
        ages->levels[bin] = (uint8_t)level;
    }
}

/* The first bins are too wide for a curve as steep as age^-g. The mean of age^g over their choices
 * gives the right weight, and g = 1/2 is near enough for any other. Counts the choices too. */
static void find_ages(hubtail_ages *ages, const hubtail_history *history, const double *clock,
                      double *choices)
{
    double roots[WIDE_BINS] = {0};
    for (size_t step = 0; step < history->steps && hubtail_goes_on(step); step++) {
        if (!(history->flags[step] & HUBTAIL_SCORED))
            continue;
        uint32_t target = history->choices[step].target;
        uint32_t bin = hubtail_age_bin(ages, ages->entry[target], ages->now[step]);
        choices[bin]++;
        if (bin < WIDE_BINS)
            roots[bin] += sqrt((clock[step] - clock[history->steps + target]) / ages->tick);
    }
    for (uint32_t bin = 0; bin < ages->num_bins; bin++) {
        unsigned level = ages->levels[bin];
        double middle = bin ? ldexp(bin - hubtail_bin_base(ages, level), (int)level) : 1.0 / 3;
        double found =
            bin < WIDE_BINS && choices[bin] >= 20 ? pow(roots[bin] / choices[bin], 2) : 0;
        ages->age[bin] = found > 0.01 && fabs(found - middle) > 1e-6 ? found : middle;
    }
}

static double mean_product(const hubtail_ages *ages, const double *shares, size_t a, size_t b)
{
    double sum = 0;
    for (size_t bin = 0; bin < ages->num_bins; bin++)
        sum += shares[bin] * ages->terms[bin][a] * ages->terms[bin][b];
    return sum;
}

/* Gives the term a mean of 0 and a variance of 1, apart from the earlier ones; or makes it 0.
 * Returns what it divided by. */
static double standardise(hubtail_ages *ages, const double *shares, size_t term)
{
    double mean = 0, size = mean_product(ages, shares, term, term);
    for (size_t bin = 0; bin < ages->num_bins; bin++)
        mean += shares[bin] * ages->terms[bin][term];
    for (size_t bin = 0; bin < ages->num_bins; bin++)
        ages->terms[bin][term] -= mean;
    for (size_t earlier = 0; earlier < term; earlier++) {
        double overlap = mean_product(ages, shares, term, earlier);
        for (size_t bin = 0; bin < ages->num_bins; bin++)
            ages->terms[bin][term] -= overlap * ages->terms[bin][earlier];
    }
    double variance = mean_product(ages, shares, term, term);
    for (size_t bin = 0; bin < ages->num_bins; bin++)
        ages->terms[bin][term] *= variance > 1e-12 * size ? 1 / sqrt(variance) : 0;
    return sqrt(variance);
}

/* Every bin has a small share, so that the terms stay in scale where no node was chosen. */
static void make_terms(hubtail_ages *ages, const hubtail_history *history, const double *clock)
{
    double shares[HUBTAIL_MAX_AGE_BINS] = {0};
    find_ages(ages, history, clock, shares);
    for (size_t bin = 0; bin < ages->num_bins; bin++)
        shares[bin] =
            0.999999 * shares[bin] / (double)history->scored + 1e-6 / (double)ages->num_bins;
    for (size_t term = 0; term < HUBTAIL_AGING_TERMS; term++) {
        for (uint32_t bin = 0; bin < ages->num_bins; bin++) {
            double age = ages->age[bin], *terms = ages->terms[bin];
            double from_bump = term < 3 ? 0 : terms[0] - 1.2 * ((double)term - 4.25);
            terms[term] = term == 0   ? log(age)
                          : term == 1 ? age
                          : term == 2 ? terms[0] * terms[0]
                                      : exp(-from_bump * from_bump);
        }
        double spread = standardise(ages, shares, term);
        ages->log_age_spread = term ? ages->log_age_spread : spread;
    }
}

hubtail_status hubtail_ages_init(hubtail_ages *ages, const hubtail_history *history, bool flat,
                                 hubtail_error *err)
{
    size_t size = (size_t)history->steps + history->candidates;
    ages->now = hubtail_allocate_zeros(size, sizeof *ages->now);
    double *clock = hubtail_allocate_zeros(flat ? 0 : size + history->scored, sizeof *clock);
    bool ready = ages->now && clock;
    ages->entry = ready ? ages->now + history->steps : NULL;
    ages->num_bins = 1;
    if (ready && !flat)
        read_clock(history, clock);
    if (ready && !flat && clock[history->steps - 1] > 1e-290) {
        double unit = normalise_clock(clock, history->steps, size);
        choose_scale(ages, history, clock, clock + size);
        /* Times on a lattice fall well inside their ticks. */
        for (size_t i = 0; i < size && hubtail_goes_on(i); i++)
            ages->now[i] = (uint32_t)(clock[i] / ages->tick + M_SQRT2 - 1);
        ages->num_bins = hubtail_age_bin(ages, 0, ages->now[history->steps - 1]) + 1;
        make_terms(ages, history, clock);
        ages->tick *= unit;
    }
    free(clock);
    return hubtail_outcome(ready, "the nodes' ages", err);
}

void hubtail_ages_release(hubtail_ages *ages)
{
    free(ages->now);
}

void hubtail_aging_weights(const hubtail_ages *ages, const double *theta, size_t size,
                           double *weights)
{
    for (size_t bin = 0; bin < ages->num_bins; bin++) {
        double sum = 0;
        for (size_t term = 0; term < size; term++)
            sum += theta[term] * ages->terms[bin][term];
        weights[bin] = fmin(sum, 100);
    }
    hubtail_exp_array(weights, ages->num_bins);
    for (size_t bin = 0; size > 0 && bin < ages->num_bins; bin++)
        weights[bin] += LEAST_WEIGHT;
}

double hubtail_aging_score(const hubtail_ages *ages, const double *weights, const double *observed,
                           const double *exposure, size_t size, double *gradient)
{
    double loglik = 0;
    for (size_t bin = 0; size > 0 && bin < ages->num_bins; bin++) {
        double slope =
            (observed[bin] / weights[bin] - exposure[bin]) * (weights[bin] - LEAST_WEIGHT);
        for (size_t term = 0; term < size; term++)
            gradient[term] += slope * ages->terms[bin][term];
        loglik += observed[bin] > 0 ? observed[bin] * log(weights[bin]) : 0;
    }
    return loglik;
}
