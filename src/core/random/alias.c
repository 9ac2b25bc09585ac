#include "core/random/alias.h"

#include "core/cancel_checks.h"

static size_t next_heavy(const double *weights, size_t size, size_t from)
{
    while (from < size && weights[from] < 1)
        from++;
    return from;
}

void hubtail_alias_build(double *weights, size_t size, uint64_t *table)
{
    double total = 0;
    for (size_t i = 0; i < size; i++)
        total += weights[i];
    double scale = (double)size / total;
    for (size_t i = 0; i < size; i++) {
        weights[i] *= scale;
        table[i] = i;
    }

    /* Two cursors sweep the slots: each light one is topped up from the current heavy one, which
     * is settled at once if that makes it light and the sweep has passed it. */
    uint64_t mask = hubtail_alias_mask(size);
    size_t heavy = next_heavy(weights, size, 0);
    for (size_t sweep = 0; sweep < size; sweep++) {
        if (hubtail_stops_at(sweep))
            return; /* every slot still names a member */
        for (size_t light = sweep; light <= sweep && weights[light] < 1 && heavy < size;) {
            table[light] =
                ((uint64_t)(hubtail_max(weights[light], 0) * 0x1p63) << 1 & ~mask) | heavy;
            weights[heavy] -= 1 - weights[light];
            light = heavy;
            heavy = next_heavy(weights, size, heavy);
        }
    }
}
