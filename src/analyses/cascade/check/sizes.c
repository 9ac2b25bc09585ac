#include "analyses/cascade/check/sizes.h"

#include <math.h>

#include "analyses/cascade/simulate/root_counts.h"
#include "core/math/special.h"

/* The chance of `count` or more successes. Below the mean it is over a half, and counts as 1. */
static double binomial_from(uint64_t count, uint64_t trials, double chance)
{
    if ((double)count <= (double)trials * chance)
        return 1;
    double term = 1, sum = 0;
    for (uint64_t k = count; k <= trials && term > 1e-12 * sum; k++) {
        sum += term;
        term *= (double)(trials - k) / (double)(k + 1) * chance / (1 - chance);
    }
    return chance > 0 ? sum * exp(hubtail_log_binomial((double)count, (double)trials, chance)) : 0;
}

/* The size of the tree that has `rank` below it, or 2 if that is more, and the trees that reach it.
 */
static hubtail_check_sizes size_at(const hubtail_cascades *cascades, uint64_t rank)
{
    const hubtail_cluster_class *group = cascades->clusters;
    uint64_t smaller = 0;
    for (; group->size < 2 || smaller + group->count <= rank; group++)
        smaller += group->count;
    return (hubtail_check_sizes){.size = rank < smaller ? 2 : group->size,
                                 .trees = hubtail_forest_num_trees(cascades->forest) - smaller};
}

/* The smallest shows a sharp threshold, and the median a soft one, or one with a few strays. */
hubtail_status hubtail_compare_sizes(const hubtail_cascades *cascades, const hubtail_law *root,
                                     const hubtail_law *law, const hubtail_run *run,
                                     hubtail_check_sizes *sizes, hubtail_error *err)
{
    uint64_t trees = hubtail_forest_num_trees(cascades->forest), ranks[] = {0, (trees - 1) / 2};
    size_t looks = ranks[1] > 0 ? 2 : 1;
    for (size_t i = 0; i < looks; i++) {
        hubtail_check_sizes look = size_at(cascades, ranks[i]);
        hubtail_size_probability reach;
        hubtail_status status = hubtail_rooted_size_probability(
            root, law, (hubtail_interval){(double)look.size, INFINITY}, run, &reach, err);
        if (status != HUBTAIL_OK)
            return status;
        double chance = exp(reach.log_at_least);
        look.expected = (double)trees * chance;
        look.p = fmin(1, (double)looks * binomial_from(look.trees, trees, chance));
        if (i == 0 || look.p < sizes->p)
            *sizes = look;
    }
    return HUBTAIL_OK;
}
