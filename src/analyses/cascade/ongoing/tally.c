#include "analyses/cascade/ongoing/tally.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/memory.h"
#include "core/sort.h"

enum { DENSE_CLASSES = 256, AHEAD = 32 };

/* A case's tick is kept beside its counts, so that a link misses the cache once. */
typedef struct {
    int32_t tick;
    uint32_t children, dated[2];
} family;

typedef struct {
    const hubtail_cases *cases;
    hubtail_watch watch;
    hubtail_timed_tally *tally;
    family *families;
    const int32_t *ends; /* by root, or NULL for the watch's */
    double weight;
} pass;

static int32_t end_of(const pass *at, size_t node)
{
    int32_t end = at->ends ? at->ends[at->cases->roots[node]] : at->watch.end;
    int32_t aged = at->watch.age ? at->cases->ticks[at->cases->roots[node]] + at->watch.age : end;
    return aged < end ? aged : end;
}

static bool is_left_out(const pass *at, size_t node)
{
    return at->watch.dated_only && at->cases->flags[node] & HUBTAIL_CASE_FLOATING;
}

/* Where a delay is hardly longer than a tick, the cases of the last tick have had very unlike times
 * to spread, which would read as superspreading. Their children are left out. */
static bool is_counted(const pass *at, size_t node, int32_t tick)
{
    return tick <= end_of(at, node) - at->watch.coarse &&
           !(at->cases->flags[node] & HUBTAIL_CASE_UNTRACED);
}

static void add_links(const pass *at)
{
    const hubtail_cases *cases = at->cases;
    for (size_t i = 0; i < cases->size; i++)
        at->families[i] = (family){.tick = cases->ticks[i]};
    for (size_t i = 0; i < cases->size && !hubtail_stops_at(i); i++) {
        if (i + AHEAD < cases->size && cases->parents[i + AHEAD] != HUBTAIL_NO_PARENT)
            __builtin_prefetch(&at->families[cases->parents[i + AHEAD]]);
        uint32_t parent = cases->parents[i];
        int32_t end = end_of(at, i), tick = cases->ticks[i];
        if (parent == HUBTAIL_NO_PARENT || tick > end || is_left_out(at, i) ||
            !is_counted(at, parent, at->families[parent].tick))
            continue;
        family *home = &at->families[parent];
        home->children++;
        if ((cases->flags[i] | cases->flags[parent]) & HUBTAIL_CASE_UNDATED)
            continue;
        bool early = tick < home->tick;
        hubtail_knot_shares delay = hubtail_knot_shares_of(abs(tick - home->tick));
        hubtail_knots_add(at->tally->links.by_delay[early], &delay, at->weight);
        home->dated[early]++;
    }
}

static bool add_class(hubtail_case_sums *sums, size_t children, double weight)
{
    if (children < DENSE_CLASSES) {
        sums->classes[children].cases += weight;
        return true;
    }
    if (!hubtail_reserve(&sums->classes, &sums->capacity, sums->num_classes + 1,
                         sizeof *sums->classes))
        return false;
    sums->classes[sums->num_classes++] = (hubtail_offspring_class){(double)children, weight};
    return true;
}

static bool add_case(const pass *at, size_t node)
{
    const hubtail_cases *cases = at->cases;
    family own = at->families[node];
    int32_t end = end_of(at, node);
    uint32_t parent = cases->parents[node];
    bool root = parent == HUBTAIL_NO_PARENT || (end < cases->last && cases->ticks[parent] > end);
    bool selected = root && at->watch.min_size == 2;
    if (!is_counted(at, node, own.tick) || is_left_out(at, node) ||
        hubtail_case_is_adrift(cases, node) || (selected && !own.children))
        return true;
    hubtail_case_sums *sums = root ? &at->tally->roots : &at->tally->others;
    hubtail_link_sums *links = &at->tally->links;
    hubtail_knot_shares window = hubtail_knot_shares_of(end - own.tick);
    hubtail_knots_add(sums->cases, &window, at->weight);
    hubtail_knots_add(sums->children, &window, at->weight * own.children);
    hubtail_knots_add(links->by_window[0], &window, at->weight * own.dated[0]);
    if (own.dated[1])
        hubtail_knots_add(links->by_window[1], &window, at->weight * own.dated[1]);
    if (selected)
        hubtail_knots_add(sums->selected, &window, at->weight);
    sums->all_cases += at->weight;
    sums->all_children += at->weight * own.children;
    links->all[0] += at->weight * own.dated[0];
    links->all[1] += at->weight * own.dated[1];
    return add_class(sums, own.children, at->weight);
}

static bool add_pass(const pass *at)
{
    add_links(at);
    bool done = true;
    for (size_t i = 0; i < at->cases->size && done && !hubtail_task_cancelled();)
        for (size_t end = hubtail_stride_end(i, at->cases->size); i < end && done; i++)
            done = add_case(at, i);
    return done;
}

/* Sets each root's entry of `from` and `until` to the tick in which its tree reached min_size and
 * censor_at, or else to the end. */
static bool find_ends(const pass *at, int32_t *from, int32_t *until)
{
    const hubtail_cases *cases = at->cases;
    uint64_t *keys = hubtail_allocate(2 * cases->size, sizeof *keys);
    for (size_t i = 0; keys && i < cases->size; i++) {
        keys[i] = (uint64_t)(cases->ticks[i] - cases->first);
        keys[cases->size + i] = cases->roots[i];
        from[i] = until[i] = at->watch.end;
        at->families[i].children = 0;
    }
    bool done = keys && hubtail_sort(keys, keys + cases->size, cases->size);
    for (size_t i = 0; done && i < cases->size && !hubtail_stops_at(i); i++) {
        int32_t tick = (int32_t)keys[i] + cases->first;
        uint64_t root = keys[cases->size + i], size = ++at->families[root].children;
        if (tick < at->watch.end && size == at->watch.min_size)
            from[root] = tick;
        if (tick < at->watch.end && size == at->watch.censor_at)
            until[root] = tick;
    }
    free(keys);
    return done;
}

/* What follows a time at which the past alone says to start or stop is a fair sample of the
 * process. Its likelihood is that of all up to the later time, over that up to the earlier. */
static bool add_between_sizes(pass at)
{
    int32_t *from = hubtail_allocate(2 * at.cases->size, sizeof *from);
    at.ends = from ? from + at.cases->size : NULL;
    bool done = from && find_ends(&at, from, from + at.cases->size) && add_pass(&at);
    at.ends = from;
    at.weight = -at.weight;
    done = done && (at.watch.min_size <= 2 || add_pass(&at));
    free(from);
    return done;
}

static bool start_classes(hubtail_case_sums *sums)
{
    if (!hubtail_reserve(&sums->classes, &sums->capacity, DENSE_CLASSES, sizeof *sums->classes))
        return false;
    for (; sums->num_classes < DENSE_CLASSES; sums->num_classes++)
        sums->classes[sums->num_classes] = (hubtail_offspring_class){(double)sums->num_classes, 0};
    return true;
}

hubtail_status hubtail_timed_tally_add(const hubtail_cases *cases, hubtail_watch watch,
                                       double weight, hubtail_timed_tally *tally,
                                       hubtail_error *err)
{
    pass at = {cases, watch, tally, hubtail_allocate(cases->size, sizeof(family)), NULL, weight};
    bool done = at.families && start_classes(&tally->roots) && start_classes(&tally->others) &&
                (watch.min_size > 2 || watch.censor_at ? add_between_sizes(at) : add_pass(&at));
    free(at.families);
    return hubtail_task_cancelled() ? HUBTAIL_ECANCELLED
           : done                   ? HUBTAIL_OK
                                    : hubtail_cases_no_memory(err);
}

void hubtail_timed_tally_add_lone(hubtail_timed_tally *tally, double window, double weight)
{
    hubtail_knot_shares shares = hubtail_knot_shares_of(window);
    hubtail_knots_add(tally->roots.cases, &shares, weight);
    tally->roots.all_cases += weight;
    tally->roots.classes[0].cases += weight;
}

void hubtail_timed_tally_clear(hubtail_timed_tally *tally)
{
    free(tally->roots.classes);
    free(tally->others.classes);
    memset(tally, 0, sizeof *tally);
}
