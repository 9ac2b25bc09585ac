#include "analyses/cascade/simulate/root_counts.h"

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

static const double LOG_NEGLIGIBLE = -32, LOG_SLIGHT = -24;
static const double LOG_TOLERATED = -14; /* the share of the window that rounding may hide */
static const double LOG_CERTAIN = -1e-13;

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the root's law");
}

static hubtail_status table_masses(hubtail_root_counts *counts, uint64_t children,
                                   hubtail_error *err)
{
    if (children < counts->tabled)
        return HUBTAIL_OK;
    size_t wanted = 2 * children + 64;
    hubtail_status status = hubtail_check_memory(24 * (double)wanted, "the root's law", err);
    if (status != HUBTAIL_OK)
        return status;
    free(counts->log_mass);
    counts->log_mass = hubtail_allocate(wanted, sizeof *counts->log_mass);
    if (!counts->log_mass)
        return no_memory(err);
    hubtail_law_log_masses(counts->root, counts->tabled = wanted, counts->log_mass);
    return hubtail_cut_short(wanted) ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
}

static double log_listed(const hubtail_root_counts *counts)
{
    return counts->size ? counts->items[counts->size - 1].log_passed : -INFINITY;
}

/* For a count that is tabled, and with which the window has this chance. */
static hubtail_status list_count(hubtail_root_counts *counts, uint64_t children, double log_window,
                                 hubtail_error *err)
{
    double log_chance = counts->log_mass[children] + log_window;
    if (log_chance == -INFINITY)
        return HUBTAIL_OK;
    hubtail_root_count count = {(uint32_t)children,
                                hubtail_log_add(log_listed(counts), log_chance)};
    if (!hubtail_reserve(&counts->items, &counts->capacity, counts->size + 1, sizeof count))
        return no_memory(err);
    counts->items[counts->size++] = count;
    return HUBTAIL_OK;
}

typedef struct {
    hubtail_root_counts *counts;
    hubtail_sizes others;
    hubtail_interval below;
    double log_doubt;     /* a bound on the terms that rounding hid */
    hubtail_error reason; /* for the last of those */
} mixture;

static hubtail_status add_count(mixture *mix, uint64_t children, hubtail_error *err)
{
    hubtail_root_counts *counts = mix->counts;
    hubtail_status status = table_masses(counts, children, err);
    if (status != HUBTAIL_OK || counts->log_mass[children] == -INFINITY)
        return status;
    hubtail_error reason = {0};
    status = hubtail_sizes_weigh(&mix->others, children, mix->below, &reason);
    double log_mass = counts->log_mass[children], *at_least = &counts->probability.log_at_least;
    if (status != HUBTAIL_OK && (status != HUBTAIL_ELIMIT || mix->others.log_doubt == 0))
        return hubtail_fail(err, status, "%-s", reason.marked);
    *at_least = hubtail_log_add(*at_least, log_mass + mix->others.probability.log_at_least);
    if (status == HUBTAIL_OK)
        return list_count(counts, children, mix->others.probability.log_window, err);
    mix->log_doubt = hubtail_log_add(mix->log_doubt, log_mass + mix->others.log_doubt);
    mix->reason = reason;
    return HUBTAIL_OK;
}

/* The log of the chance that so many trees have at least this size, or a bound on it. It rises with
 * their number. NaN if there is neither. */
static double log_reach(mixture *mix, uint64_t trees, double size)
{
    hubtail_status status =
        hubtail_sizes_weigh(&mix->others, trees, (hubtail_interval){size, INFINITY}, NULL);
    bool known = status == HUBTAIL_OK || mix->others.log_doubt < 0;
    return known ? mix->others.probability.log_at_least : NAN;
}

/* Whether the counts from here on, whose chance is e^log_rest, all reach the window, and then leave
 * it only if that is too rare to matter. */
static bool rest_is_settled(mixture *mix, uint64_t children, double log_rest)
{
    if (!(log_reach(mix, children, mix->below.low) >= LOG_CERTAIN))
        return false;
    if (isinf(mix->below.high) || (double)children > mix->below.high)
        return true;
    double log_within = log(-expm1(log_reach(mix, children, mix->below.high + 1)) - LOG_CERTAIN);
    return log_rest + log_within < log_listed(mix->counts) + LOG_SLIGHT;
}

/* Takes the counts in blocks that widen by an eighth, and passes over a block that cannot matter.
 */
static hubtail_status add_counts(mixture *mix, hubtail_error *err)
{
    hubtail_root_counts *counts = mix->counts;
    hubtail_size_probability *total = &counts->probability;
    double log_rest = -INFINITY;
    uint64_t first = 1;
    for (uint64_t end; !hubtail_task_cancelled(); first = end) {
        end = first + 1 + first / 8;
        log_rest = hubtail_law_log_from(counts->root, first);
        bool probes = first >= 64; /* before that, a probe costs as much as it could save */
        double enough = log_listed(counts) + LOG_NEGLIGIBLE;
        if (log_rest <= enough || (probes && rest_is_settled(mix, first, log_rest)))
            break;
        if (probes && log_rest + log_reach(mix, end, mix->below.low) <= enough)
            continue;
        for (uint64_t children = first; children < end && !hubtail_task_cancelled(); children++) {
            hubtail_status status = add_count(mix, children, err);
            if (status != HUBTAIL_OK)
                return status;
        }
    }
    counts->sure = first;
    total->log_at_least = fmin(0, hubtail_log_add(total->log_at_least, log_rest));
    total->log_window = isinf(mix->below.high) ? total->log_at_least
                                               : fmin(log_listed(counts), total->log_at_least);
    if (hubtail_task_cancelled())
        return HUBTAIL_ECANCELLED;
    if (mix->log_doubt > total->log_window + LOG_TOLERATED)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "below the root, %-s", mix->reason.marked);
    return HUBTAIL_OK;
}

hubtail_status hubtail_root_counts_init(hubtail_root_counts *counts, const hubtail_law *root,
                                        const hubtail_law *others, hubtail_interval window,
                                        hubtail_error *err)
{
    *counts = (hubtail_root_counts){.root = root, .probability = {-INFINITY, -INFINITY}};
    mixture mix = {counts, .below = hubtail_window_below(window), .log_doubt = -INFINITY};
    hubtail_status status = hubtail_sizes_init(&mix.others, others, err);
    if (status == HUBTAIL_OK)
        status = hubtail_root_law_check(root, err);
    if (status == HUBTAIL_OK)
        status = hubtail_window_check(window, err);
    if (status == HUBTAIL_OK)
        status = table_masses(counts, 0, err);
    if (status == HUBTAIL_OK && window.low == 1)
        status = list_count(counts, 0, counts->probability.log_at_least = 0, err);
    if (status == HUBTAIL_OK)
        status = add_counts(&mix, err);
    if (isfinite(window.high))
        counts->sure = UINT64_MAX;
    hubtail_sizes_release(&mix.others);
    return status;
}

void hubtail_root_counts_release(hubtail_root_counts *counts)
{
    free(counts->items);
    free(counts->log_mass);
}

/* The first count that passes this level, or the last, where rounding leaves it a hair short. */
static uint32_t count_at(const hubtail_root_counts *counts, double log_level)
{
    size_t place = 0;
    for (size_t left = counts->size; left > 1; left -= left / 2)
        place += counts->items[place + left / 2 - 1].log_passed < log_level ? left / 2 : 0;
    return counts->items[place].children;
}

hubtail_status hubtail_root_counts_draw(hubtail_root_counts *counts, uint64_t limit,
                                        uint64_t *words, size_t n, hubtail_error *err)
{
    double log_window = counts->probability.log_window, beyond = -1;
    if (counts->sure != UINT64_MAX)
        beyond =
            exp(hubtail_law_log_from(counts->root, counts->sure > limit ? counts->sure : limit) -
                log_window);
    for (size_t i = 0; i < n; i++) {
        if (hubtail_stops_at(i))
            return HUBTAIL_ECANCELLED;
        double level = hubtail_word_to_uniform(words[i]), log_level = log(level) + log_window;
        bool too_many = 1 - level <= beyond;
        for (; !too_many && log_listed(counts) < log_level && counts->sure < limit;
             counts->sure++) {
            hubtail_status status = hubtail_stops_at(counts->sure)
                                        ? HUBTAIL_ECANCELLED
                                        : table_masses(counts, counts->sure, err);
            if (status != HUBTAIL_OK || (status = list_count(counts, counts->sure, 0, err)))
                return status;
        }
        uint64_t children = too_many || !counts->size ? limit : count_at(counts, log_level);
        words[i] = children < limit ? children : limit;
    }
    return HUBTAIL_OK;
}

typedef struct {
    const hubtail_law *root, *others;
    hubtail_interval window;
    hubtail_size_probability probability;
} window_job;

static hubtail_status weigh_window(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker, (void)item;
    window_job *job = context;
    if (job->root) {
        hubtail_root_counts counts;
        hubtail_status status =
            hubtail_root_counts_init(&counts, job->root, job->others, job->window, err);
        job->probability = counts.probability;
        hubtail_root_counts_release(&counts);
        return status;
    }
    hubtail_sizes sizes;
    hubtail_status status = hubtail_sizes_init(&sizes, job->others, err);
    if (status == HUBTAIL_OK && (status = hubtail_window_check(job->window, err)) == HUBTAIL_OK)
        status = hubtail_sizes_weigh(&sizes, 1, job->window, err);
    job->probability = sizes.probability;
    hubtail_sizes_release(&sizes);
    return status;
}

hubtail_status hubtail_rooted_size_probability(const hubtail_law *root, const hubtail_law *others,
                                               hubtail_interval size, const hubtail_run *run,
                                               hubtail_size_probability *probability,
                                               hubtail_error *err)
{
    window_job job = {.root = root, .others = others, .window = size};
    hubtail_status status = hubtail_parallel_for(run, "sizes", 1, 1, weigh_window, &job, err);
    if (status == HUBTAIL_OK)
        *probability = job.probability;
    return status;
}

hubtail_status hubtail_law_size_probability(const hubtail_law *law, hubtail_interval size,
                                            const hubtail_run *run,
                                            hubtail_size_probability *probability,
                                            hubtail_error *err)
{
    return hubtail_rooted_size_probability(NULL, law, size, run, probability, err);
}
