#include "analyses/cascade/facts.h"

#include "analyses/cascade/read/columns.h"

/* A cluster of s cases then gives its size s times. By chance a count is such a multiple at most
 * once in s, and one size alone may be that of a simulation. A table of counts is the less likely
 * to be of cases, and so needs longer odds. */
static bool has_size_on_every_case(const hubtail_cascades *cascades, double least_odds)
{
    double odds = 1;
    size_t sizes = 0;
    for (size_t i = 0; i < cascades->num_clusters;) {
        uint64_t size = cascades->clusters[i].size, count = 0;
        for (; i < cascades->num_clusters && cascades->clusters[i].size == size; i++)
            count += cascades->clusters[i].count;
        if (size < 2 || !count)
            continue;
        if (count % size)
            return false;
        odds *= odds < least_odds ? (double)size : 1;
        sizes++;
    }
    return sizes > 1 && odds >= least_odds;
}

hubtail_status hubtail_check_counts(const hubtail_cascade_input *input, bool zeros_are_known,
                                    const char *name, hubtail_error *err)
{
    const hubtail_cascades *cascades = input->cascades;
    bool counted = input->info.columns[HUBTAIL_AT_COUNT].number;
    if (cascades->kind == HUBTAIL_CASCADE_OFFSPRING && !zeros_are_known &&
        cascades->offspring->values[0] > 0)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s: no case has 0 children, as when only the infectors are listed, "
                            "and R would then be too large; give the number of cases that infected "
                            "no one to --unlinked, or give --anyway if there were none",
                            name);
    if (cascades->kind == HUBTAIL_CASCADE_SIZES &&
        has_size_on_every_case(cascades, counted ? 200 : 20))
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "%s: each size occurs a multiple of itself, as when every case gives "
                            "its cluster's size; count each cluster once, or give --anyway if they "
                            "are counted so",
                            name);
    return HUBTAIL_OK;
}
