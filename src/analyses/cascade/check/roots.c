/* Given its offspring counts, a Galton-Watson tree's root is one of its nodes, chosen in proportion
 * to their children. So the log of the root's count has known moments in each tree, and the sum
 * over the trees is nearly normal. */
#include "analyses/cascade/check/roots.h"

#include <math.h>

#include "core/cancel_checks.h"

enum { MIN_TREES = 10 };

typedef struct {
    const hubtail_forest *forest;
    double children;                /* of all the roots */
    double excess, variance, third; /* the sum less its mean, and its central moments */
} root_sums;

/* Scores are taken from the root's, so that they are all 0 if the root could be no other. */
static void add_tree(root_sums *sums, hubtail_tree tree)
{
    double own = tree.first_child[1] - tree.first_child[0], first = 0, second = 0, third = 0;
    for (uint32_t node = 1; node < tree.size && !hubtail_stops_at(node); node++) {
        double children = tree.first_child[node + 1] - tree.first_child[node];
        if (children == 0)
            continue;
        double score = log(children / own), chance = children / (tree.size - 1);
        first += chance * score;
        second += chance * score * score;
        third += chance * score * score * score;
    }
    sums->children += own;
    sums->excess -= first;
    sums->variance += second - first * first;
    sums->third += third - first * (3 * second - 2 * first * first);
}

/* Wilson and Hilferty's cube root takes out the skew. */
static double two_sided_p(const root_sums *sums)
{
    if (!(sums->variance > 0))
        return 1;
    double z = sums->excess / sqrt(sums->variance), skew = sums->third / pow(sums->variance, 1.5);
    double root = cbrt(1 + skew * z / 2);
    return erfc(fabs(3 * z / (root * root + root + 1) + skew / 6) / M_SQRT2);
}

static hubtail_status add_trees(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item, (void)err;
    root_sums *sums = context;
    uint64_t trees = hubtail_forest_num_trees(sums->forest);
    for (size_t i = 0, unpolled = 0; i < trees && !hubtail_stops_after(&unpolled); i++) {
        hubtail_tree tree = hubtail_forest_tree(sums->forest, i);
        add_tree(sums, tree);
        unpolled += tree.size;
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_compare_roots(const hubtail_forest *forest, const hubtail_run *run,
                                     hubtail_check_roots *roots, hubtail_error *err)
{
    root_sums sums = {.forest = forest};
    hubtail_status status = hubtail_parallel_for(run, "roots", 1, 1, add_trees, &sums, err);
    if (status != HUBTAIL_OK)
        return status;
    double trees = (double)hubtail_forest_num_trees(forest);
    double others = (double)hubtail_forest_num_nodes(forest) - trees;
    roots->mean = sums.children / trees;
    roots->others_mean = (others - sums.children) / others;
    roots->p = trees >= MIN_TREES ? two_sided_p(&sums) : NAN;
    return HUBTAIL_OK;
}
