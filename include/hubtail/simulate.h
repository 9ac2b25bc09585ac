/* Galton-Watson trees, conditioned exactly on their size. */
#ifndef HUBTAIL_SIMULATE_H
#define HUBTAIL_SIMULATE_H

#include <hubtail/offspring.h>
#include <hubtail/tree.h>

HUBTAIL_BEGIN_API

/* Receives each tree that is not capped, in order and on the calling thread. The tree lasts only
 * for the call. Any status but HUBTAIL_OK ends the simulation with that status. */
typedef hubtail_status hubtail_tree_fn(void *user, uint64_t index, hubtail_tree tree,
                                       hubtail_error *err);

typedef struct {
    hubtail_interval size; /* whole numbers; by default 1 to infinity, which is no condition */
    /* With no upper size, a tree that would pass this size (1e6), as an infinite one does, is
     * counted as capped and not built. It must be at least size.low. */
    uint64_t cap;
    uint64_t trees; /* 10,000 */
    /* 0, or how many of the seed's trees to pass over, which takes no time. Consecutive parts, with
     * their arrays joined and their `trees` and `capped` added, are the whole. */
    uint64_t first;
    /* 0, or the micromodel's sampling rate: the law is then that of the true trees, and the size
     * and statistics are those of the seen ones. */
    double observe;
    bool virality; /* false: leave it NaN */
    uint64_t seed;
    hubtail_tree_fn *on_tree; /* may be NULL */
    void *user;
    /* NULL, or the law of the root's number of children, which is borrowed. The other law is then
     * that of every later node. */
    const hubtail_law *root_law;
} hubtail_simulate_options;

void hubtail_simulate_options_init(hubtail_simulate_options *options);

/* Each array has an entry for each tree, which is NaN where the tree was capped. */
typedef struct {
    uint64_t trees, capped;
    hubtail_size_probability probability;
    double *statistics[HUBTAIL_NUM_STATISTICS];
    double *true_size, *true_width; /* with `observe`, of the true trees; otherwise NULL */
} hubtail_simulation;

/* More trees begin with the same ones. The time is linear in the nodes built, however rare their
 * sizes, and a thread needs at most 12 bytes a node of its largest tree. HUBTAIL_EINVAL, with the
 * reason, if no tree has such a size. options may be NULL. The caller frees the result. */
hubtail_status hubtail_simulate(const hubtail_law *law, const hubtail_simulate_options *options,
                                const hubtail_run *run, hubtail_simulation **simulation,
                                hubtail_error *err);

void hubtail_simulation_free(hubtail_simulation *simulation);

HUBTAIL_END_API
#endif
