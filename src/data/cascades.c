#include "data/cascades.h"

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"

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
    if (cascades->onsets) {
        free(cascades->onsets->parents);
        free(cascades->onsets->times);
    }
    free(cascades->onsets);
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
        for (size_t i = 0; i < end; i++) {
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

hubtail_status hubtail_cluster_of(double size, double index_cases, uint64_t count,
                                  hubtail_cluster_class *cluster, hubtail_error *err)
{
    bool endless = size == INFINITY;
    size = endless ? HUBTAIL_MAX_COUNT : size;
    hubtail_status status = check_whole(index_cases, 1, "a number of index cases", err);
    if (status == HUBTAIL_OK)
        status = check_whole(size, index_cases, "a size, which includes the index cases,", err);
    if (status == HUBTAIL_OK)
        *cluster = (hubtail_cluster_class){(uint64_t)size, (uint64_t)index_cases, count,
                                           endless ? HUBTAIL_OPEN_ENDED : 0, 0};
    return status;
}

static const char *fault_of(hubtail_cascade_kind kind, hubtail_cluster_class c)
{
    if (c.index_cases < 1 || c.size < c.index_cases)
        return "a cluster has at least one index case, and its size includes them";
    if (c.size > HUBTAIL_MAX_COUNT ||
        (c.more != HUBTAIL_OPEN_ENDED && c.more > HUBTAIL_MAX_COUNT - c.size))
        return "a size, or the top of its band, is above 2^53";
    if (kind == HUBTAIL_CASCADE_LENGTHS && c.index_cases > 1)
        return "a chain whose length is given has one index case";
    return c.detection >= 0 && c.detection <= 1 ? NULL : "a chance of detection is from 0 to 1";
}

static hubtail_status check_clusters(hubtail_cascade_kind kind,
                                     const hubtail_cluster_class *clusters, size_t n,
                                     hubtail_error *err)
{
    if (kind < HUBTAIL_CASCADE_SIZES || kind > HUBTAIL_CASCADE_GENERATIONS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "clusters are sizes, lengths or generations");
    unsigned __int128 cases = 0;
    for (size_t i = 0; i < n; i++) {
        hubtail_cluster_class c = clusters[i];
        if (fault_of(kind, c))
            return hubtail_fail(err, HUBTAIL_EDATA, "in class %zu of the clusters: %s", i + 1,
                                fault_of(kind, c));
        cases += (unsigned __int128)(hubtail_never_ended(c) ? c.index_cases : c.size) * c.count;
        if (cases > HUBTAIL_MAX_COUNT)
            return hubtail_fail(err, HUBTAIL_ELIMIT, "the cases add up to more than 2^53 (9e15)");
    }
    return cases ? HUBTAIL_OK : no_cases(err);
}

enum { NUM_KEYS = 4 };

/* From the least weighty. */
static uint64_t key_of(const hubtail_cluster_class *c, int key)
{
    return key == 0   ? hubtail_key_of_double(c->detection)
           : key == 1 ? c->more
           : key == 2 ? c->index_cases
                      : c->size;
}

/* A stable sort for each key that varies. */
static bool sort_clusters(const hubtail_cluster_class *clusters, size_t n, uint64_t *order)
{
    uint64_t *keys = hubtail_allocate(n, sizeof *keys);
    bool sorted = keys;
    for (size_t i = 0; i < n; i++)
        order[i] = i;
    for (int key = 0; key < NUM_KEYS && sorted; key++) {
        bool varies = false;
        for (size_t i = 0; i < n && !hubtail_stops_at(i); i++) {
            keys[i] = key_of(&clusters[order[i]], key);
            varies |= keys[i] != keys[0];
        }
        sorted = !hubtail_cut_short(n) && (!varies || hubtail_sort(keys, order, n));
    }
    free(keys);
    return sorted;
}

static bool are_alike(const hubtail_cluster_class *a, const hubtail_cluster_class *b)
{
    return a->size == b->size && a->index_cases == b->index_cases && a->more == b->more &&
           a->detection == b->detection;
}

static bool merge_clusters(const hubtail_cluster_class *clusters, size_t n, const uint64_t *order,
                           hubtail_cascades *draft)
{
    size_t capacity = 0;
    hubtail_cluster_class *last = NULL;
    for (size_t i = 0; i < n && !hubtail_stops_at(i); i++) {
        hubtail_cluster_class next = clusters[order[i]];
        if (last && are_alike(last, &next)) {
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

hubtail_status hubtail_cascades_from_clusters(hubtail_cascade_kind kind,
                                              const hubtail_cluster_class *clusters, size_t n,
                                              hubtail_cascades **cascades, hubtail_error *err)
{
    hubtail_status status = check_clusters(kind, clusters, n, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_cascades draft = {.kind = kind};
    uint64_t *order = hubtail_allocate(n, sizeof *order);
    if (!order || !sort_clusters(clusters, n, order) || !merge_clusters(clusters, n, order, &draft))
        status = no_memory(err);
    free(order);
    return hand_over(status, draft, cascades, err);
}

hubtail_status hubtail_cascades_from_sizes(const double *sizes, const double *index_cases,
                                           const uint64_t *counts, size_t n,
                                           hubtail_cascades **cascades, hubtail_error *err)
{
    hubtail_cluster_class *clusters = hubtail_allocate(n, sizeof *clusters);
    hubtail_status status = clusters ? HUBTAIL_OK : no_memory(err);
    for (size_t i = 0; i < n && status == HUBTAIL_OK; i++)
        status = hubtail_cluster_of(sizes[i], index_cases ? index_cases[i] : 1,
                                    counts ? counts[i] : 1, &clusters[i], err);
    if (status == HUBTAIL_OK)
        status = hubtail_cascades_from_clusters(HUBTAIL_CASCADE_SIZES, clusters, n, cascades, err);
    free(clusters);
    return status;
}

void hubtail_cascades_free(hubtail_cascades *cascades)
{
    if (cascades)
        clear(cascades);
    free(cascades);
}
