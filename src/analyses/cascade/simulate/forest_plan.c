/* Each tree draws a uniform level. With the levels sorted, one walk up the sizes inverts them all,
 * stores no table, and goes no further than the largest tree. In a large forest, the levels of
 * small trees are looked up instead, which leaves few to sort. Where the root has a law of its own,
 * its number of children is drawn first, and each number that occurs has its own walk. */
#include "analyses/cascade/simulate/forest_plan.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/simulate/root_counts.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "data/forest.h"

/* Up to about this size, a draw for each node costs less than the class sampler's trials. */
enum { SMALL_TREE = 32, LARGE_FOREST = 1 << 16 };

typedef struct {
    hubtail_forest_plan *plan;
    hubtail_plan_part *part;
    uint64_t *levels, *owners; /* random words in increasing order, and whose they are */
    size_t next, finite;       /* the levels from `finite` on belong to infinite trees */
    double passed;             /* the window's share that the walk has passed */
    uint64_t block;            /* of the newest sampler */
    hubtail_planned_tree last;
    bool out_of_memory;
} inversion;

static bool add_sampler(inversion *walk, const hubtail_size_run *run)
{
    hubtail_plan_part *part = walk->part;
    if (!hubtail_reserve(&part->samplers, &part->samplers_capacity, part->num_samplers + 1,
                         sizeof(hubtail_class_sampler *)))
        return false;
    walk->block = run->block;
    part->samplers[part->num_samplers] = hubtail_class_sampler_new(
        run->cells, &run->tilt, (double)run->block, part->sizes.law->family == HUBTAIL_LAW_ZIPF);
    return part->samplers[part->num_samplers++] != NULL;
}

static bool assign_sizes(void *context, const hubtail_size_run *run)
{
    inversion *walk = context;
    hubtail_plan_part *part = walk->part;
    for (size_t i = 0; i < run->count; i++) {
        walk->passed += exp(run->log_mass[i] - part->sizes.probability.log_window);
        for (; walk->next < walk->finite &&
               hubtail_word_to_uniform(walk->levels[walk->next]) <= walk->passed;
             walk->next++) {
            if (hubtail_stops_at(walk->next))
                return false;
            if (run->block != walk->block && !add_sampler(walk, run)) {
                walk->out_of_memory = true;
                return false;
            }
            walk->last = (hubtail_planned_tree){(uint32_t)(run->first + i) + (part->under_root > 0),
                                                (uint32_t)part->num_samplers - 1};
            walk->plan->trees[walk->owners[walk->next]] = walk->last;
            walk->plan->nodes += walk->last.size;
        }
    }
    return walk->next < walk->finite;
}

static hubtail_status no_memory(uint64_t trees, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %llu trees", (unsigned long long)trees);
}

/* The first sizes, as far as they need no sampler, and the window's share up to each. */
typedef struct {
    const hubtail_plan_part *part;
    size_t count;
    double total, passed[SMALL_TREE];
    uint32_t sizes[SMALL_TREE];
} small_sizes;

static bool list_small_sizes(void *context, const hubtail_size_run *run)
{
    small_sizes *small = context;
    const hubtail_plan_part *part = small->part;
    for (size_t i = 0, size = run->first; i < run->count; i++, size++) {
        if (size > SMALL_TREE)
            return false;
        if (run->log_mass[i] == -INFINITY)
            continue;
        if (run->block && !hubtail_forest_table_holds(part->small, size))
            return false;
        small->total += exp(run->log_mass[i] - part->sizes.probability.log_window);
        small->passed[small->count] = small->total;
        small->sizes[small->count++] = (uint32_t)size;
    }
    return part->sizes.least_family < SMALL_TREE;
}

/* A word for each tree. */
static void start_stream(hubtail_rng *rng, const hubtail_simulate_options *options,
                         hubtail_stream stream)
{
    hubtail_rng_init(rng, options->seed, stream, 0);
    rng->next_block += options->first / HUBTAIL_RNG_BLOCK;
    for (uint64_t i = 0; i < options->first % HUBTAIL_RNG_BLOCK; i++)
        hubtail_rng_word(rng);
}

/* Draws each tree's level. Settles the small trees, lists the others, and returns their number. */
static size_t draw_levels(inversion *walk, const hubtail_simulate_options *options,
                          const small_sizes *small)
{
    hubtail_rng rng;
    start_stream(&rng, options, HUBTAIL_STREAM_TREE_SIZES);
    size_t listed = 0;
    for (size_t tree = 0; tree < options->trees && !hubtail_stops_at(tree); tree++) {
        uint64_t word = hubtail_rng_word(&rng);
        double level = hubtail_word_to_uniform(word);
        if (level > small->total) {
            walk->levels[listed] = word;
            walk->owners[listed++] = tree;
            continue;
        }
        size_t place = 0;
        for (size_t left = small->count; left > 1; left -= left / 2)
            place += small->passed[place + left / 2 - 1] < level ? left / 2 : 0;
        uint32_t size = walk->plan->trees[tree].size = small->sizes[place];
        walk->plan->nodes += size;
        walk->last.size = size > walk->last.size ? size : walk->last.size;
    }
    return listed;
}

/* The sizes that a part may draw. */
typedef struct {
    hubtail_interval window;
    uint64_t high; /* the window's end, or else the cap */
} size_range;

static size_range range_of(const hubtail_simulate_options *options)
{
    bool bounded = isfinite(options->size.high);
    return (size_range){options->size, bounded ? (uint64_t)options->size.high : options->cap};
}

static double finite_share(const hubtail_sizes *sizes, size_range range)
{
    return isfinite(range.window.high) ? 1 : exp(sizes->log_finite - sizes->probability.log_window);
}

/* Gives sizes to the owners of the listed levels. */
static hubtail_status invert_levels(inversion *walk, size_t listed, size_range range,
                                    hubtail_error *err)
{
    hubtail_sizes *sizes = &walk->part->sizes;
    if (!hubtail_sort(walk->levels, walk->owners, listed))
        return no_memory(listed, err);
    double finite = finite_share(sizes, range);
    walk->finite = listed;
    while (walk->finite > 0 && hubtail_word_to_uniform(walk->levels[walk->finite - 1]) > finite)
        walk->finite--;
    hubtail_status status = HUBTAIL_OK;
    if (walk->finite > 0)
        status = hubtail_sizes_walk(sizes, (uint64_t)range.window.low, range.high, assign_sizes,
                                    walk, err);
    /* Rounding may leave a bounded window's total a hair below the highest level. */
    for (; isfinite(range.window.high) && walk->last.size && walk->next < listed &&
           !hubtail_stops_at(walk->next);
         walk->next++)
        walk->plan->trees[walk->owners[walk->next]] = walk->last;
    walk->plan->capped += listed - walk->next;
    return walk->out_of_memory ? no_memory(listed, err) : status;
}

static hubtail_status explain_impossible(const hubtail_sizes *sizes, hubtail_interval window,
                                         hubtail_error *err)
{
    unsigned long long span = sizes ? sizes->span : 1;
    if (!sizes)
        hubtail_set_message(err, "no number of children that the root can have leads there");
    else if (isinf(sizes->escape))
        hubtail_set_message(err, "this law's trees never end");
    else if (sizes->is_closed)
        hubtail_set_message(err, "no node has a child");
    else if (span == 2)
        hubtail_set_message(err, "only odd sizes can occur");
    else if (span > 2)
        hubtail_set_message(err, "only the sizes 1, %llu, %llu, ... can occur", span + 1,
                            2 * span + 1);
    else
        hubtail_set_message(err, "its numbers of children cannot add up to one less");
    if (window.low == window.high)
        return hubtail_fail(err, HUBTAIL_EINVAL, "no tree of this law has size %.0f: %s",
                            window.low, err ? err->message : "");
    return hubtail_fail(err, HUBTAIL_EINVAL, "no tree of this law has a size from %.0f to %.0f: %s",
                        window.low, window.high, err ? err->message : "");
}

static hubtail_status table_small_trees(hubtail_plan_part *part, size_range range,
                                        hubtail_error *err)
{
    if (part->sizes.is_closed || isinf(part->sizes.escape) || range.window.low > SMALL_TREE ||
        part->under_root >= SMALL_TREE)
        return HUBTAIL_OK;
    hubtail_cells cells;
    hubtail_status status = hubtail_sizes_cells(&part->sizes, SMALL_TREE, &cells, err);
    if (status != HUBTAIL_OK || cells.size < 2)
        return status;
    part->small = hubtail_forest_table_new(cells, SMALL_TREE);
    return part->small ? HUBTAIL_OK
                       : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the size table");
}

static hubtail_status add_part(hubtail_forest_plan *plan, const hubtail_law *law,
                               uint32_t under_root, size_range range, hubtail_error *err)
{
    if (!hubtail_reserve(&plan->parts, &plan->parts_capacity, plan->num_parts + 1,
                         sizeof *plan->parts))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to plan the trees");
    hubtail_plan_part *part = &plan->parts[plan->num_parts++];
    *part = (hubtail_plan_part){.under_root = under_root};
    hubtail_status status = hubtail_sizes_init(&part->sizes, law, err);
    if (status == HUBTAIL_OK)
        status = hubtail_window_check(range.window, err);
    if (status == HUBTAIL_OK)
        status = hubtail_sizes_weigh(&part->sizes, under_root ? under_root : 1, range.window, err);
    return status == HUBTAIL_OK ? table_small_trees(part, range, err) : status;
}

/* `sizes` is NULL where the root has a law of its own. */
static hubtail_status check_request(const hubtail_forest_plan *plan, const hubtail_sizes *sizes,
                                    const hubtail_simulate_options *options, hubtail_error *err)
{
    if (plan->probability.log_window == -INFINITY)
        return explain_impossible(sizes, options->size, err);
    if (isinf(options->size.high) &&
        (options->cap > HUBTAIL_MAX_TREE_SIZE || (double)options->cap < options->size.low))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the cap must be from the least size, %.0f, to 1e9, not %llu",
                            options->size.low, (unsigned long long)options->cap);
    return HUBTAIL_OK;
}

/* `words` has two for each tree. */
static hubtail_status plan_one_law(hubtail_forest_plan *plan, const hubtail_law *law,
                                   const hubtail_simulate_options *options, uint64_t *words,
                                   hubtail_error *err)
{
    hubtail_status status = add_part(plan, law, 0, (size_range){options->size, 0}, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_sizes *sizes = &plan->parts->sizes;
    plan->probability = sizes->probability;
    if ((status = check_request(plan, sizes, options, err)) != HUBTAIL_OK)
        return status;
    size_range range = range_of(options);
    small_sizes small = {.part = plan->parts};
    double finite = finite_share(sizes, range);
    if (options->trees >= LARGE_FOREST && range.window.low <= SMALL_TREE && finite > 0)
        status = hubtail_sizes_walk(sizes, (uint64_t)range.window.low, range.high, list_small_sizes,
                                    &small, err);
    if (status != HUBTAIL_OK)
        return status;
    small.total = fmin(small.total, finite);
    inversion walk = {plan, plan->parts, words, .owners = words + options->trees};
    size_t listed = draw_levels(&walk, options, &small);
    return hubtail_cut_short(options->trees) ? HUBTAIL_ECANCELLED
                                             : invert_levels(&walk, listed, range, err);
}

static void draw_words(const hubtail_simulate_options *options, hubtail_stream stream,
                       uint64_t *words)
{
    hubtail_rng rng;
    start_stream(&rng, options, stream);
    for (size_t tree = 0; tree < options->trees && !hubtail_stops_at(tree); tree++)
        words[tree] = hubtail_rng_word(&rng);
}

/* Lists each tree's number of children at the root, in order, and whose it is. */
static hubtail_status draw_roots(hubtail_forest_plan *plan, const hubtail_law *root,
                                 const hubtail_law *law, const hubtail_simulate_options *options,
                                 uint64_t *children, uint64_t *owners, hubtail_error *err)
{
    size_t trees = options->trees;
    hubtail_root_counts counts;
    hubtail_status status = hubtail_root_counts_init(&counts, root, law, options->size, err);
    plan->probability = counts.probability;
    if (status == HUBTAIL_OK && (status = check_request(plan, NULL, options, err)) == HUBTAIL_OK) {
        draw_words(options, HUBTAIL_STREAM_ROOT_COUNTS, children);
        status =
            hubtail_cut_short(trees)
                ? HUBTAIL_ECANCELLED
                : hubtail_root_counts_draw(&counts, range_of(options).high, children, trees, err);
    }
    hubtail_root_counts_release(&counts);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t tree = 0; tree < trees && !hubtail_stops_at(tree); tree++)
        owners[tree] = tree;
    return !hubtail_cut_short(trees) && hubtail_sort(children, owners, trees)
               ? HUBTAIL_OK
               : no_memory(trees, err);
}

/* `words` has three for each tree. */
static hubtail_status plan_two_laws(hubtail_forest_plan *plan, const hubtail_law *root,
                                    const hubtail_law *law, const hubtail_simulate_options *options,
                                    uint64_t *words, hubtail_error *err)
{
    size_t trees = options->trees;
    uint64_t *owners = words + trees, *levels = owners + trees;
    hubtail_status status = draw_roots(plan, root, law, options, words, owners, err);
    if (status != HUBTAIL_OK)
        return status;
    draw_words(options, HUBTAIL_STREAM_TREE_SIZES, levels);
    size_range below = {hubtail_window_below(options->size), range_of(options).high - 1};
    for (size_t start = 0, end = 0; status == HUBTAIL_OK && start < trees; start = end) {
        uint64_t children = words[start];
        for (; end < trees && words[end] == children && !hubtail_stops_at(end); end++) {
            words[end] = levels[owners[end]];
            plan->part_of[owners[end]] = (uint32_t)plan->num_parts;
            plan->trees[owners[end]].size = children == 0;
        }
        if (hubtail_task_cancelled())
            return HUBTAIL_ECANCELLED;
        if (children == 0) {
            plan->nodes += (double)(end - start);
        } else if (children > below.high) {
            plan->capped += end - start;
        } else if ((status = add_part(plan, law, (uint32_t)children, below, err)) == HUBTAIL_OK) {
            inversion walk = {plan, &plan->parts[plan->num_parts - 1], words + start,
                              .owners = owners + start};
            status = invert_levels(&walk, end - start, below, err);
        }
    }
    return status;
}

hubtail_status hubtail_forest_plan_init(hubtail_forest_plan *plan, const hubtail_law *root,
                                        const hubtail_law *law,
                                        const hubtail_simulate_options *options, hubtail_error *err)
{
    size_t trees = options->trees;
    *plan = (hubtail_forest_plan){.trees = hubtail_allocate_zeros(trees, sizeof *plan->trees),
                                  .part_of =
                                      root ? hubtail_allocate(trees, sizeof *plan->part_of) : NULL};
    uint64_t *words = hubtail_allocate(trees, (root ? 3 : 2) * sizeof *words);
    hubtail_status status = !plan->trees || !words || (root && !plan->part_of)
                                ? no_memory(trees, err)
                            : root ? plan_two_laws(plan, root, law, options, words, err)
                                   : plan_one_law(plan, law, options, words, err);
    free(words);
    return status;
}

void hubtail_forest_plan_release(hubtail_forest_plan *plan)
{
    for (size_t i = 0; i < plan->num_parts; i++) {
        hubtail_plan_part *part = &plan->parts[i];
        for (size_t j = 0; j < part->num_samplers; j++)
            hubtail_class_sampler_free(part->samplers[j]);
        free(part->samplers);
        hubtail_forest_table_free(part->small);
        hubtail_sizes_release(&part->sizes);
    }
    free(plan->parts);
    free(plan->part_of);
    free(plan->trees);
}

bool hubtail_forest_plan_grow(const hubtail_forest_plan *plan, uint64_t index, hubtail_rng *rng,
                              hubtail_grower *grower, hubtail_classes *classes, hubtail_tree *tree)
{
    hubtail_planned_tree planned = plan->trees[index];
    *tree = HUBTAIL_LONE_NODE;
    if (!hubtail_grower_reserve(grower, planned.size))
        return false;
    if (planned.size == 1)
        return true;
    const hubtail_plan_part *part = &plan->parts[plan->part_of ? plan->part_of[index] : 0];
    hubtail_extent extent = {planned.size - (part->under_root > 0), part->under_root};
    const hubtail_forest_table *table =
        hubtail_forest_table_holds(part->small, extent.nodes) ? part->small : part->sizes.table;
    if (part->sizes.is_closed)
        *tree = hubtail_grow_closed(grower, part->sizes.closed, extent, rng);
    else if (extent.nodes == extent.under_root) /* a star */
        *tree = hubtail_grow_from_classes(grower, &(hubtail_node_class){0, extent.nodes}, 1,
                                          extent.under_root, rng);
    else if (table)
        *tree = hubtail_forest_table_grow(table, extent, rng, grower);
    else if (hubtail_class_sampler_draw(part->samplers[planned.sampler], extent.nodes, rng,
                                        classes))
        *tree = hubtail_grow_from_classes(grower, classes->items, classes->size, extent.under_root,
                                          rng);
    else
        return false;
    return true;
}
