/* The cases of a forest on a clock of whole ticks, whose tick 0 is the last that was watched. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_CASES_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_CASES_H

#include <hubtail/forest.h>

#include "core/error.h"

enum {
    HUBTAIL_CASE_UNDATED = 1,  /* its tick is a draw */
    HUBTAIL_CASE_UNTRACED = 2, /* nobody looked for its children */
    HUBTAIL_CASE_LONE = 4,     /* it has no parent and no child */
    HUBTAIL_CASE_FLOATING = 8, /* it is undated, and so are all its descendants */
    HUBTAIL_CASE_ADRIFT = HUBTAIL_CASE_UNDATED | HUBTAIL_CASE_LONE /* both: it has no tick */
};

typedef struct {
    size_t size;
    const uint32_t *parents;
    int32_t *ticks;
    uint8_t *flags;
    uint32_t *roots;       /* of each case; NULL until hubtail_cases_find_roots() */
    uint32_t *own_parents; /* `parents`, if they are not borrowed */

    double end, step;    /* the time of tick 0, and a tick's length */
    int32_t first, last; /* no tick lies outside, and last >= 0 */
    int32_t typical;     /* delay */
    bool end_is_given;
    bool from_roots; /* each of several trees has a clock of its own, which starts at its root */
    bool disordered; /* children come first so often that these are no onsets */
    size_t undated;
    double lone, adrift; /* with the unlinked cases */
    double trees;
} hubtail_cases;

static inline double hubtail_cases_span(const hubtail_cases *cases)
{
    return (double)cases->last - cases->first + 1;
}

static inline bool hubtail_case_is_adrift(const hubtail_cases *cases, size_t node)
{
    return (cases->flags[node] & HUBTAIL_CASE_ADRIFT) == HUBTAIL_CASE_ADRIFT;
}

#define hubtail_cases_no_memory(err)                                                               \
    hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the cases' onsets")

/* Both start from all zeros. Clear the cases even after a failure. A tick is the unit to which the
 * times were rounded, or a longer one that is still a trifle beside the delays. */
hubtail_status hubtail_cases_from_onsets(const hubtail_onsets *onsets, hubtail_cases *cases,
                                         hubtail_error *err);

/* Here a tick is a generation, and tick 0 is this one. */
hubtail_status hubtail_cases_from_generations(const hubtail_forest *forest, uint64_t last,
                                              hubtail_cases *cases, hubtail_error *err);

/* Marks the cases from generation `untraced` on, unless that is 0. */
hubtail_status hubtail_cases_find_roots(hubtail_cases *cases, uint64_t untraced,
                                        hubtail_error *err);

/* The size of the smallest tree that is not a lone case, or 0. It needs the roots. */
hubtail_status hubtail_cases_smallest_tree(const hubtail_cases *cases, uint64_t *smallest,
                                           hubtail_error *err);

void hubtail_cases_clear(hubtail_cases *cases);

#endif
