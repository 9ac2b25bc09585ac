/* Given its cases' numbers of children, a finished forest is equally likely to be any plane forest
 * that has them. One that is still growing is too shallow, as its deep cases have had no time. So
 * the sum of the depths is set against that of forests drawn with the same numbers.
 *
 * The same holds within each tree, or each subtree that is picked for its size alone. That test is
 * weaker, but holds under any selection by size, and serves for a forest too large to draw whole.
 */
#include "analyses/cascade/ongoing/depth_test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/random/random.h"

enum {
    ROOM = 1 << 14, /* for cases */
    LEAST_PART = 4, /* a smaller tree has only one shape with its numbers */
    MOST_DRAWS = 199,
    SETTLED = 20 /* draws as shallow as the data, after which p is surely above 0.05 */
};

/* Cases that are shuffled together. Their numbers of children are in breadth-first order. */
typedef struct {
    uint32_t size, trees;
    uint32_t eligible; /* the first so many can be roots */
} part;

typedef struct {
    uint32_t counts[ROOM], scratch[2 * ROOM];
    part parts[ROOM / LEAST_PART];
    size_t size, num_parts;
    uint64_t depths;
} sample;

static void add_subtree(sample *taken, hubtail_tree tree, uint32_t top)
{
    for (uint32_t low = top, high = top + 1, depth = 0; low < high;
         low = tree.first_child[low], high = tree.first_child[high], depth++) {
        taken->depths += (uint64_t)depth * (high - low);
        for (uint32_t node = low; node < high; node++)
            taken->counts[taken->size++] = tree.first_child[node + 1] - tree.first_child[node];
    }
}

static void take_whole(sample *taken, const hubtail_forest *forest, bool lone_are_seen)
{
    uint32_t trees = hubtail_forest_num_trees(forest), parents = 0;
    for (uint32_t i = 0; i < trees; i++)
        add_subtree(taken, hubtail_forest_tree(forest, i), 0);
    for (size_t i = 0; i < taken->size; i++) {
        uint32_t count = taken->counts[i];
        taken->counts[i] = 0;
        taken->counts[parents] = count;
        parents += count > 0;
    }
    taken->parts[taken->num_parts++] =
        (part){taken->size, trees, lone_are_seen ? taken->size : parents};
}

/* The largest subtrees that fit in half the room. */
static void take_subtrees(sample *taken, hubtail_tree tree, uint32_t *sizes)
{
    for (uint32_t node = tree.size; node-- > 0;) {
        sizes[node] = 1;
        for (uint32_t child = tree.first_child[node]; child < tree.first_child[node + 1]; child++)
            sizes[node] += sizes[child];
    }
    for (uint32_t node = 0, parent = 0; node < tree.size && (!node || sizes[0] > ROOM / 2);
         node++) {
        while (tree.first_child[parent + 1] <= node)
            parent++;
        uint32_t size = sizes[node];
        if (size < LEAST_PART || size > ROOM / 2 || taken->size + size > ROOM ||
            (node && sizes[parent] <= ROOM / 2))
            continue;
        add_subtree(taken, tree, node);
        taken->parts[taken->num_parts++] = (part){size, 1, size};
    }
}

/* The largest tree first, as it is the likeliest to be growing. */
static bool take_trees(sample *taken, const hubtail_forest *forest, uint64_t censor_at)
{
    uint64_t largest = hubtail_forest_largest(forest), trees = hubtail_forest_num_trees(forest);
    uint32_t *sizes = hubtail_allocate(hubtail_forest_tree(forest, largest).size, sizeof *sizes);
    for (uint64_t i = 0;
         sizes && i < trees && taken->size < ROOM - ROOM / 16 && !hubtail_stops_at(i); i++) {
        hubtail_tree tree = hubtail_forest_tree(forest, (largest + i) % trees);
        if (tree.size >= LEAST_PART && (!censor_at || tree.size < censor_at))
            take_subtrees(taken, tree, sizes);
    }
    free(sizes);
    return sizes != NULL;
}

static void swap(uint32_t *counts, size_t i, size_t j)
{
    uint32_t kept = counts[i];
    counts[i] = counts[j];
    counts[j] = kept;
}

/* The ways to finish a forest are in proportion to its roots' children, so one root is drawn in
 * proportion to its own, and the others uniformly. Returns the roots' children. */
static uint32_t shuffle(uint32_t *counts, part cases, hubtail_rng *rng)
{
    uint64_t child = hubtail_rng_below(rng, cases.size - cases.trees);
    size_t first = 0;
    for (; child >= counts[first]; first++)
        child -= counts[first];
    swap(counts, 0, first);
    for (size_t i = 1; i < cases.size; i++)
        swap(counts, i,
             i + hubtail_rng_below(rng, (i < cases.trees ? cases.eligible : cases.size) - i));
    uint32_t children = 0;
    for (size_t i = 0; i < cases.trees; i++)
        children += counts[i];
    return children;
}

/* By the cycle lemma, as many rotations of n numbers are forests as these have trees: those that
 * start where the walk of the numbers less 1 first reaches one of its so many lowest levels. The
 * numbers are turned into running sums, twice around. */
static uint64_t draw_depths(uint32_t *counts, size_t n, uint32_t trees, hubtail_rng *rng)
{
    int64_t lowest = 0, sum = 0;
    for (size_t i = 0; i < n; i++) {
        counts[i] = sum += counts[i];
        lowest = sum - (int64_t)i - 1 < lowest ? sum - (int64_t)i - 1 : lowest;
    }
    int64_t level = lowest + (int64_t)hubtail_rng_below(rng, trees);
    size_t last = 0;
    while ((int64_t)counts[last] - (int64_t)last - 1 != level)
        last++;
    for (size_t i = 0; i <= last; i++)
        counts[n + i] = counts[i] + sum;
    uint64_t depths = n;
    for (size_t above = trees; above < n; above = trees + counts[last + above] - counts[last])
        depths += n - above;
    return depths;
}

static uint64_t draw_sample(sample *taken, hubtail_rng *rng)
{
    uint64_t depths = 0;
    const uint32_t *counts = taken->counts;
    for (size_t i = 0; i < taken->num_parts; counts += taken->parts[i++].size) {
        part cases = taken->parts[i];
        memcpy(taken->scratch, counts, cases.size * sizeof *counts);
        uint32_t children = shuffle(taken->scratch, cases, rng);
        depths +=
            draw_depths(taken->scratch + cases.trees, cases.size - cases.trees, children, rng);
    }
    return depths;
}

/* A test that stops at a set number of such draws has their share as an exact p-value. */
static hubtail_depth_test compare(sample *taken, uint64_t seed)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, seed, HUBTAIL_STREAM_FOREST_SHUFFLE, 0);
    double draws = 0, as_shallow = 0, total = 0, size = (double)taken->size;
    for (; draws < MOST_DRAWS && as_shallow < SETTLED; draws++) {
        uint64_t depths = draw_sample(taken, &rng);
        as_shallow += depths <= taken->depths;
        total += (double)depths;
    }
    return (hubtail_depth_test){.p = as_shallow == SETTLED ? as_shallow / draws
                                                           : (as_shallow + 1) / (draws + 1),
                                .mean_depth = (double)taken->depths / size,
                                .expected = total / draws / size,
                                .cases = taken->size};
}

hubtail_status hubtail_test_depth(const hubtail_forest *forest, uint64_t min_size,
                                  uint64_t censor_at, uint64_t seed, hubtail_depth_test *test,
                                  hubtail_error *err)
{
    uint64_t cases = hubtail_forest_num_nodes(forest);
    *test = (hubtail_depth_test){NAN, NAN, NAN, 0};
    if (cases == hubtail_forest_num_trees(forest))
        return HUBTAIL_OK;
    sample *taken = calloc(1, sizeof *taken);
    bool whole = cases <= ROOM && (min_size == 1 || min_size == 2) && !censor_at;
    if (taken && whole)
        take_whole(taken, forest, min_size == 1);
    bool done = taken && (whole || take_trees(taken, forest, censor_at));
    if (done && taken->size)
        *test = compare(taken, seed);
    free(taken);
    return done ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to test the depths");
}
