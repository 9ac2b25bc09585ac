#include <hubtail/forest.h>

#include <math.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "core/strides.h"

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to count the cascades");
}

static hubtail_status no_cases(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EDATA, "there are no cases");
}

static void clear(hubtail_cascades *cascades)
{
    hubtail_forest_free(cascades->forest);
    hubtail_histogram_free(cascades->offspring);
    hubtail_histogram_free(cascades->root_offspring);
    free(cascades->clusters);
}

/* Moves `draft` to the heap, or frees its members. */
static hubtail_status hand_over(hubtail_status status, hubtail_cascades draft,
                                hubtail_cascades **cascades, hubtail_error *err)
{
    hubtail_cascades *made = status == HUBTAIL_OK ? malloc(sizeof *made) : NULL;
    if (made) {
        *made = draft;
        *cascades = made;
        return HUBTAIL_OK;
    }
    clear(&draft);
    return status == HUBTAIL_OK ? no_memory(err) : status;
}

/* Numbers of children from SMALL up are listed one by one: there are at most nodes / SMALL. */
enum { SMALL = 1024, COPIES = 4 };

/* Neighbours go to different copies of the table, so that equal numbers do not wait in line. */
static size_t tally_children(const hubtail_forest *forest, bool roots_only, double *values,
                             uint64_t *counts)
{
    uint32_t table[SMALL][COPIES] = {{0}};
    size_t listed = SMALL, trees = hubtail_forest_num_trees(forest);
    for (size_t t = 0, unpolled = 0; t < trees && !hubtail_stops_after(&unpolled); t++) {
        hubtail_tree tree = hubtail_forest_tree(forest, t);
        size_t end = roots_only ? 1 : tree.size;
        unpolled += end;
        for (size_t i = 0; i < end && !hubtail_stops_at(i); i++) {
            uint32_t children = tree.first_child[i + 1] - tree.first_child[i];
            if (children < SMALL) {
                table[children][i % COPIES]++;
            } else {
                values[listed] = children;
                counts[listed++] = 1;
            }
        }
    }
    for (size_t k = 0; k < SMALL; k++) {
        values[k] = (double)k;
        counts[k] = 0;
        for (size_t copy = 0; copy < COPIES; copy++)
            counts[k] += table[k][copy];
    }
    return listed;
}

static hubtail_status count_offspring(const hubtail_forest *forest, bool roots_only,
                                      hubtail_histogram **histogram, hubtail_error *err)
{
    size_t room = SMALL + hubtail_forest_num_nodes(forest) / SMALL;
    double *values = hubtail_allocate(room, sizeof *values);
    uint64_t *counts = hubtail_allocate(room, sizeof *counts);
    hubtail_status status =
        values && counts ? hubtail_histogram_new(values, counts,
                                                 tally_children(forest, roots_only, values, counts),
                                                 histogram, err)
                         : no_memory(err);
    free(values);
    free(counts);
    return status;
}

static hubtail_status count_sizes(hubtail_cascades *draft, const hubtail_run *run,
                                  hubtail_error *err)
{
    hubtail_histogram *sizes;
    hubtail_status status =
        hubtail_histogram_count(hubtail_forest_statistic(draft->forest, HUBTAIL_SIZE), NULL,
                                hubtail_forest_num_trees(draft->forest), run, &sizes, err);
    if (status != HUBTAIL_OK)
        return status;
    draft->clusters = hubtail_allocate(sizes->size, sizeof *draft->clusters);
    for (size_t i = 0; draft->clusters && i < sizes->size; i++)
        draft->clusters[draft->num_clusters++] = (hubtail_cluster_class){
            .size = (uint64_t)sizes->values[i], .index_cases = 1, .count = sizes->counts[i]};
    hubtail_histogram_free(sizes);
    return draft->clusters ? HUBTAIL_OK : no_memory(err);
}

static hubtail_status count_children(void *context, unsigned worker, uint64_t roots_only,
                                     hubtail_error *err)
{
    (void)worker;
    hubtail_cascades *draft = context;
    return count_offspring(draft->forest, roots_only,
                           roots_only ? &draft->root_offspring : &draft->offspring, err);
}

hubtail_status hubtail_cascades_from_forest(hubtail_forest *forest, const hubtail_run *run,
                                            hubtail_cascades **cascades, hubtail_error *err)
{
    hubtail_cascades draft = {.kind = HUBTAIL_CASCADE_TREES, .forest = forest};
    hubtail_status status =
        hubtail_forest_num_trees(forest) ? count_sizes(&draft, run, err) : no_cases(err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "counting", 2, 1, count_children, &draft, err);
    return hand_over(status, draft, cascades, err);
}

static hubtail_status check_whole(double x, double least, const char *what, hubtail_error *err)
{
    if (x >= least && x <= HUBTAIL_MAX_COUNT && x == floor(x))
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s is %.16g, and must be a whole number from %.16g to 2^53", what, x,
                        least);
}

hubtail_status hubtail_cascades_from_offspring(const double *offspring, const uint64_t *counts,
                                               size_t n, hubtail_cascades **cascades,
                                               hubtail_error *err)
{
    hubtail_cascades draft = {.kind = HUBTAIL_CASCADE_OFFSPRING};
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < n && status == HUBTAIL_OK; i++)
        status = check_whole(offspring[i], 0, "an offspring count", err);
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_new(offspring, counts, n, &draft.offspring, err);
    if (status == HUBTAIL_OK && draft.offspring->total == 0)
        status = no_cases(err);
    return hand_over(status, draft, cascades, err);
}

typedef struct {
    const double *sizes, *index_cases;
    const uint64_t *counts;
    size_t n;
} cluster_list;

static hubtail_cluster_class cluster_at(cluster_list list, size_t i)
{
    return (hubtail_cluster_class){.size = (uint64_t)list.sizes[i],
                                   .index_cases =
                                       list.index_cases ? (uint64_t)list.index_cases[i] : 1,
                                   .count = list.counts ? list.counts[i] : 1};
}

static hubtail_status check_clusters(cluster_list list, hubtail_error *err)
{
    unsigned __int128 cases = 0;
    for (size_t i = 0; i < list.n; i++) {
        double least = list.index_cases ? list.index_cases[i] : 1;
        hubtail_status status = check_whole(least, 1, "a number of index cases", err);
        if (status == HUBTAIL_OK)
            status =
                check_whole(list.sizes[i], least, "a size, which includes the index cases,", err);
        if (status != HUBTAIL_OK)
            return status;
        hubtail_cluster_class cluster = cluster_at(list, i);
        cases += (unsigned __int128)cluster.size * cluster.count;
        if (cases > HUBTAIL_MAX_COUNT)
            return hubtail_fail(err, HUBTAIL_ELIMIT, "the cases add up to more than 2^53 (9e15)");
    }
    return cases ? HUBTAIL_OK : no_cases(err);
}

static bool sort_by(cluster_list list, bool size, uint64_t *keys, uint64_t *order)
{
    for (size_t i = 0; i < list.n; i++) {
        if (hubtail_stops_at(i))
            return false;
        hubtail_cluster_class cluster = cluster_at(list, order[i]);
        keys[i] = size ? cluster.size : cluster.index_cases;
    }
    return hubtail_sort(keys, order, list.n);
}

/* Two stable sorts: by index cases, and then by size. */
static bool sort_clusters(cluster_list list, uint64_t *order)
{
    uint64_t *keys = hubtail_allocate(list.n, sizeof *keys);
    for (size_t i = 0; i < list.n; i++)
        order[i] = i;
    bool sorted = keys && (!list.index_cases || sort_by(list, false, keys, order)) &&
                  sort_by(list, true, keys, order);
    free(keys);
    return sorted;
}

static bool merge_clusters(cluster_list list, const uint64_t *order, hubtail_cascades *draft)
{
    size_t capacity = 0;
    hubtail_cluster_class *last = NULL;
    for (size_t i = 0; i < list.n && !hubtail_stops_at(i); i++) {
        hubtail_cluster_class next = cluster_at(list, order[i]);
        if (last && last->size == next.size && last->index_cases == next.index_cases) {
            last->count += next.count;
        } else if (next.count) {
            if (!hubtail_reserve(&draft->clusters, &capacity, draft->num_clusters + 1, sizeof next))
                return false;
            last = &draft->clusters[draft->num_clusters++];
            *last = next;
        }
    }
    return true;
}

hubtail_status hubtail_cascades_from_sizes(const double *sizes, const double *index_cases,
                                           const uint64_t *counts, size_t n,
                                           hubtail_cascades **cascades, hubtail_error *err)
{
    cluster_list list = {sizes, index_cases, counts, n};
    hubtail_status status = check_clusters(list, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_cascades draft = {.kind = HUBTAIL_CASCADE_SIZES};
    uint64_t *order = hubtail_allocate(n, sizeof *order);
    if (!order || !sort_clusters(list, order) || !merge_clusters(list, order, &draft))
        status = no_memory(err);
    free(order);
    return hand_over(status, draft, cascades, err);
}

void hubtail_cascades_free(hubtail_cascades *cascades)
{
    if (cascades)
        clear(cascades);
    free(cascades);
}
