/* The sample's and the law's tail probabilities both fall, so their values at two points bound
 * every gap between those points. */
#include "analyses/fit/family_fit/search.h"
#include "core/parallel.h"

enum { STRETCHES = 8, LONG_STRETCH = 1 << 14 };

typedef struct {
    const hubtail_model *model;
    const hubtail_groups *groups;
    double n_tail, largest, limit;
} gap_search;

/* Side 2i is just before group i, and side 2i + 1 just after it. */
typedef struct {
    size_t side;
    double x, law;
} probe;

static double sample_tail(const gap_search *search, size_t side)
{
    return search->groups->at_least[(side + 1) / 2] / search->n_tail;
}

static probe probe_between(gap_search *search, size_t side, probe left, probe right)
{
    const hubtail_groups *groups = search->groups;
    double x =
        side % 2 ? groups->high[side / 2] + search->model->law.discrete : groups->low[side / 2];
    double law = x == left.x    ? left.law
                 : x == right.x ? right.law
                                : hubtail_model_tail_after(search->model, left.x, left.law, x);
    search->largest = fmax(search->largest, fabs(law - sample_tail(search, side)));
    return (probe){side, x, law};
}

static void search_between(gap_search *search, probe left, probe right)
{
    size_t length = right.side - left.side;
    if (length < 2 || search->largest >= search->limit)
        return;
    double bound = fmax(sample_tail(search, left.side + 1) - right.law,
                        left.law - sample_tail(search, right.side - 1));
    if (bound <= search->largest || (length > LONG_STRETCH && hubtail_task_cancelled()))
        return;
    probe middle = probe_between(search, left.side + length / 2, left, right);
    search_between(search, left, middle);
    search_between(search, middle, right);
}

double hubtail_family_distance(const hubtail_model *model, const hubtail_groups *groups,
                               size_t first, double limit)
{
    gap_search search = {model, groups, groups->at_least[first], 0, limit};
    /* A few spread probes find a large gap early, which then rules out most stretches. */
    size_t length = 2 * (groups->size - first) - 1;
    probe probes[STRETCHES + 1], last = {.x = model->law.xmin, .law = 1};
    for (size_t i = 0; i <= STRETCHES; i++) {
        last = probes[i] = probe_between(&search, 2 * first + length * i / STRETCHES, last, last);
        if (search.largest >= limit)
            return search.largest;
    }
    for (size_t i = 0; i < STRETCHES; i++)
        search_between(&search, probes[i], probes[i + 1]);
    return search.largest;
}
