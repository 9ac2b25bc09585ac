#include "data/forest.h"

#include <hubtail/graph.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

/* Memory is asked for AHEAD nodes before it is needed, and children are copied in runs of RUN. */
enum { AHEAD = 32, RUN = 8, TREES_A_TASK = 4096, SCOUTED_TREES = 256, SCOUTED_NODES = 8192 };

struct hubtail_forest {
    uint64_t num_trees, num_nodes, largest;
    size_t num_linked;     /* the trees before the unlinked nodes */
    uint32_t *first_child; /* of one tree after another */
    uint32_t *starts;      /* where each tree begins in that, and the last ends */
    double *statistics;    /* one statistic after another */
};

const hubtail_tree HUBTAIL_LONE_NODE = {1, (const uint32_t[]){1, 1}};

/* A node's family is its number of children and then the place of each child's family. Leaves share
 * the empty family at place 0. So a walk down a tree misses the cache once for each parent. */
typedef struct {
    uint32_t *places; /* of each node's family */
    uint32_t *words;
} family_table;

static hubtail_status no_memory(uint64_t n, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a forest of %" PRIu64 " nodes", n);
}

/* Roots count as the children of one more node, number n, which spares a branch. */
static inline size_t parent_of(const uint32_t *parents, size_t n, size_t node)
{
    return parents[node] < n ? parents[node] : n;
}

static hubtail_status count_children(const uint32_t *parents, size_t n, uint32_t *counts,
                                     hubtail_error *err)
{
    for (size_t i = 0; i < n && !hubtail_stops_at(i); i++) {
        if (i + AHEAD < n)
            __builtin_prefetch(&counts[parent_of(parents, n, i + AHEAD)]);
        if (parents[i] + 1 > n) /* HUBTAIL_NO_PARENT wraps to 0 */
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "node %zu has the parent %" PRIu32 ", but the last node is %zu", i,
                                parents[i], n - 1);
        counts[parent_of(parents, n, i)]++;
    }
    return HUBTAIL_OK;
}

/* Turns counts of children into places, and returns how many words the families take. */
static size_t place_families(uint32_t *places, size_t n)
{
    uint32_t next = 1;
    for (size_t i = 0; i <= n && !hubtail_stops_at(i); i++) {
        uint32_t count = places[i], any = count > 0;
        places[i] = next & -any;
        next += count + any;
    }
    return next;
}

static void fill_families(const uint32_t *parents, size_t n, family_table families)
{
    for (size_t i = 0; i < n && !hubtail_stops_at(i); i++) {
        if (i + 2 * AHEAD < n) {
            __builtin_prefetch(&families.places[parent_of(parents, n, i + 2 * AHEAD)]);
            __builtin_prefetch(&families.words[families.places[parent_of(parents, n, i + AHEAD)]]);
        }
        uint32_t *family = &families.words[families.places[parent_of(parents, n, i)]];
        uint32_t rank = ++family[0];
        family[rank] = families.places[i];
    }
}

static hubtail_status make_families(const uint32_t *parents, size_t n, family_table *families,
                                    hubtail_error *err)
{
    families->places = hubtail_allocate_zeros(n + 1, sizeof *families->places);
    if (!families->places)
        return no_memory(n, err);
    hubtail_status status = count_children(parents, n, families->places, err);
    if (status != HUBTAIL_OK)
        return status;
    families->words =
        hubtail_allocate_zeros(place_families(families->places, n) + RUN, sizeof *families->words);
    if (!families->words)
        return no_memory(n, err);
    if (!hubtail_task_cancelled())
        fill_families(parents, n, *families);
    return hubtail_task_cancelled() ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
}

/* Breadth first. The queue of families turns into first_child as it is read. Returns the size. */
static uint32_t walk_tree(const uint32_t *words, uint32_t root, uint32_t *queue)
{
    size_t size = 1;
    queue[0] = root;
    for (size_t node = 0; node < size && !hubtail_stops_at(node); node++) {
        if (node + AHEAD < size) {
            __builtin_prefetch(&words[queue[node + AHEAD]]);
            __builtin_prefetch(&words[queue[node + AHEAD] + RUN]);
        }
        const uint32_t *family = &words[queue[node]];
        size_t count = family[0];
        memcpy(&queue[size], family + 1, RUN * sizeof *queue);
        if (count > RUN)
            memcpy(&queue[size], family + 1, count * sizeof *queue);
        queue[node] = size;
        size += count;
    }
    return queue[size] = size;
}

/* A small tree's walk waits for memory at each level. So first walk the tops of many trees at once,
 * only to bring their families into the cache. GCC would drop a call with no effect but prefetches.
 */
static inline __attribute__((always_inline)) void scout_trees(const uint32_t *words,
                                                              const uint32_t *roots, size_t count)
{
    uint32_t queue[SCOUTED_NODES + RUN];
    memcpy(queue, roots, count * sizeof *queue);
    for (size_t node = 0, asked = 0, size = count; node < size && size <= SCOUTED_NODES; node++) {
        for (size_t i = 0; i < 2 && asked < size; i++)
            __builtin_prefetch(&words[queue[asked++]]);
        const uint32_t *family = &words[queue[node]];
        memcpy(&queue[size], family + 1, RUN * sizeof *queue);
        size += family[0] < RUN ? family[0] : RUN;
    }
}

uint32_t hubtail_find_cycle(const uint32_t *parents, size_t n, uint32_t *marks)
{
    for (uint32_t start = 0; start < n && !hubtail_stops_at(start); start++) {
        uint32_t node = start;
        for (; node != HUBTAIL_NO_PARENT && !marks[node]; node = parents[node])
            marks[node] = start + 1;
        if (node != HUBTAIL_NO_PARENT && marks[node] == start + 1)
            return node;
    }
    return HUBTAIL_NO_PARENT;
}

static hubtail_status walk_trees(hubtail_forest *forest, const uint32_t *parents, size_t n,
                                 family_table families, hubtail_error *err)
{
    const uint32_t *roots = &families.words[families.places[n]];
    size_t count = forest->num_linked = *roots++;
    forest->first_child = hubtail_allocate(n + count + RUN, sizeof *forest->first_child);
    forest->starts = hubtail_allocate(count + 1, sizeof *forest->starts);
    if (!forest->first_child || !forest->starts)
        return no_memory(n, err);
    uint32_t end = forest->starts[0] = 0, most = 0;
    for (size_t i = 0, unpolled = 0; i < count; i++) {
        if (i % SCOUTED_TREES == 0)
            scout_trees(families.words, roots + i,
                        count - i < SCOUTED_TREES ? count - i : SCOUTED_TREES);
        uint32_t size = walk_tree(families.words, roots[i], forest->first_child + end);
        forest->starts[i + 1] = end += size + 1;
        unpolled += size;
        if (hubtail_stops_after(&unpolled))
            return HUBTAIL_ECANCELLED;
        if (size > most) {
            most = size;
            forest->largest = i;
        }
    }
    if (end == n + count)
        return HUBTAIL_OK;
    memset(families.places, 0, n * sizeof *families.places);
    return hubtail_fail(err, HUBTAIL_EDATA, "node %" PRIu32 " is its own ancestor, in a cycle",
                        hubtail_find_cycle(parents, n, families.places));
}

typedef struct {
    const uint32_t *parents;
    size_t n;
    family_table families;
    hubtail_forest *forest;
} linking_job;

static hubtail_status link_trees(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    linking_job *job = context;
    hubtail_status status = make_families(job->parents, job->n, &job->families, err);
    return status == HUBTAIL_OK ? walk_trees(job->forest, job->parents, job->n, job->families, err)
                                : status;
}

typedef struct {
    hubtail_forest *forest;
    uint32_t *scratch; /* laid out like first_child */
} shape_job;

static hubtail_status measure_trees(void *context, unsigned worker, uint64_t task,
                                    hubtail_error *err)
{
    (void)worker, (void)err;
    const shape_job *job = context;
    hubtail_forest *forest = job->forest;
    uint64_t first = task * TREES_A_TASK;
    uint32_t lone[2],
        *scratch = first < forest->num_linked ? job->scratch + forest->starts[first] : lone;
    size_t unpolled = 0;
    for (uint64_t i = first;
         i < first + TREES_A_TASK && i < forest->num_trees && !hubtail_stops_after(&unpolled);
         i++) {
        hubtail_tree tree = hubtail_forest_tree(forest, i);
        hubtail_shape shape = hubtail_tree_shape(tree, scratch);
        unpolled += tree.size;
        for (size_t s = 0; s < HUBTAIL_NUM_STATISTICS; s++)
            forest->statistics[s * forest->num_trees + i] = shape.statistics[s];
    }
    return HUBTAIL_OK;
}

static hubtail_status measure_forest(shape_job job, const hubtail_run *run, hubtail_error *err)
{
    hubtail_forest *forest = job.forest;
    size_t count = forest->num_trees * HUBTAIL_NUM_STATISTICS;
    hubtail_status status = hubtail_check_memory((double)count * sizeof(double), "the forest", err);
    if (status != HUBTAIL_OK)
        return status;
    forest->statistics = hubtail_allocate(count, sizeof *forest->statistics);
    if (!forest->statistics)
        return no_memory(forest->num_nodes, err);
    uint64_t tasks = (forest->num_trees + TREES_A_TASK - 1) / TREES_A_TASK;
    return hubtail_parallel_for(run, "measuring trees", tasks, hubtail_num_workers(run, tasks),
                                measure_trees, &job, err);
}

hubtail_status hubtail_forest_new(const uint32_t *parents, size_t n, uint64_t unlinked,
                                  const hubtail_run *run, hubtail_forest **forest,
                                  hubtail_error *err)
{
    if (n > HUBTAIL_MAX_NODES || unlinked > HUBTAIL_MAX_NODES - n)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "a forest has at most %d nodes",
                            HUBTAIL_MAX_NODES);
    hubtail_forest *made = calloc(1, sizeof *made);
    linking_job job = {.parents = parents, .n = n, .forest = made};
    hubtail_status status = made ? hubtail_parallel_for(run, "linking", 1, 1, link_trees, &job, err)
                                 : no_memory(n, err);
    family_table families = job.families;
    if (status == HUBTAIL_OK) {
        made->num_trees = made->num_linked + unlinked;
        made->num_nodes = n + unlinked;
        /* The families are done with, and their pages cost less than fresh ones. */
        size_t room = 0;
        status =
            hubtail_reserve(&families.words, &room, n + made->num_linked, sizeof *families.words)
                ? measure_forest((shape_job){made, families.words}, run, err)
                : no_memory(n, err);
    }
    free(families.places);
    free(families.words);
    if (status == HUBTAIL_OK)
        *forest = made;
    else
        hubtail_forest_free(made);
    return status;
}

void hubtail_forest_free(hubtail_forest *forest)
{
    if (!forest)
        return;
    free(forest->first_child);
    free(forest->starts);
    free(forest->statistics);
    free(forest);
}

uint64_t hubtail_forest_num_trees(const hubtail_forest *forest)
{
    return forest->num_trees;
}

uint64_t hubtail_forest_num_nodes(const hubtail_forest *forest)
{
    return forest->num_nodes;
}

uint64_t hubtail_forest_largest(const hubtail_forest *forest)
{
    return forest->largest;
}

hubtail_tree hubtail_forest_tree(const hubtail_forest *forest, uint64_t index)
{
    if (index >= forest->num_linked)
        return HUBTAIL_LONE_NODE;
    const uint32_t *start = &forest->starts[index];
    return (hubtail_tree){start[1] - start[0] - 1, forest->first_child + start[0]};
}

const double *hubtail_forest_statistic(const hubtail_forest *forest, hubtail_statistic statistic)
{
    return forest->statistics + statistic * forest->num_trees;
}
