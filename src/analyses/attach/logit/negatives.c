/* Samples each event's negatives. Uniform ones would rarely be hubs, friends or newcomers, and so
 * say little about those features; each feature therefore has a way of proposing the nodes that it
 * marks out. A proposal that is no candidate leaves its row empty. */
#include <float.h>
#include <stdlib.h>

#include "analyses/attach/logit/logit.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/random/random.h"
#include "data/hash.h"

enum { MAX_NEGATIVES = 10000, SHORT_LIST = 32, MOST = HUBTAIL_MAX_FEATURES };
#define NONE UINT32_MAX

typedef struct {
    const hubtail_logit *logit;
    uint32_t *slots; /* a hash table of the edges' numbers + 1 */
    size_t num_slots;
    double least_age;       /* for a candidate that ties with the choice; halved, like all ages */
    hubtail_lists *members; /* by feature and group, in order of arrival */

    /* Of the event in hand, in a copy of its own. */
    const hubtail_snapshot *graph;
    uint32_t chooser;
    double now;
    uint32_t choices[MOST];      /* among how many things each feature's proposal first picks */
    size_t ways[MOST], num_ways; /* the features that have any */
} sampler;

static size_t first_slot(const sampler *job, uint32_t from, uint32_t to)
{
    bool swap = !job->logit->study->history.directed && from < to;
    return hubtail_word_below(
        hubtail_hash(swap ? (uint64_t)to << 32 | from : (uint64_t)from << 32 | to), job->num_slots);
}

static size_t next_slot(const sampler *job, size_t slot)
{
    return slot + 1 < job->num_slots ? slot + 1 : 0;
}

static bool is_linked(const sampler *job, uint32_t from, uint32_t to)
{
    const hubtail_history *history = job->graph->history;
    if (job->graph->links[from] <= SHORT_LIST) { /* which stays in the cache for the whole event */
        const uint32_t *neighbours = hubtail_list_of(&history->neighbours, from);
        bool found = false;
        for (size_t i = 0, n = job->graph->links[from]; i < n; i++)
            found |= neighbours[i] == to;
        return found;
    }
    for (size_t slot = first_slot(job, from, to); job->slots[slot]; slot = next_slot(job, slot)) {
        hubtail_choice edge = history->choices[job->slots[slot] - 1];
        if ((edge.chooser == from && edge.target == to) ||
            (!history->directed && edge.chooser == to && edge.target == from))
            return job->slots[slot] <= job->graph->added;
    }
    return false;
}

static bool index_graph(sampler *job)
{
    const hubtail_history *history = &job->logit->study->history;
    job->num_slots = 3 * (size_t)history->steps;
    job->slots = hubtail_allocate_zeros(job->num_slots, sizeof *job->slots);
    for (uint32_t edge = 0; job->slots && edge < history->steps && hubtail_goes_on(edge); edge++) {
        if (!hubtail_links(history, edge))
            continue;
        size_t slot =
            first_slot(job, history->choices[edge].chooser, history->choices[edge].target);
        while (job->slots[slot])
            slot = next_slot(job, slot);
        job->slots[slot] = edge + 1;
    }
    return job->slots != NULL;
}

static bool list_members(const hubtail_logit_feature *feature, uint32_t nodes, hubtail_lists *lists)
{
    if (!hubtail_lists_begin(lists, feature->num_groups))
        return false;
    for (uint32_t node = 0; node < nodes && hubtail_goes_on(node); node++)
        if (feature->groups[node] != HUBTAIL_NO_GROUP)
            hubtail_lists_count(lists, feature->groups[node], 1);
    if (!hubtail_lists_open(lists, feature->num_groups))
        return false;
    for (uint32_t node = 0; node < nodes && hubtail_goes_on(node); node++)
        if (feature->groups[node] != HUBTAIL_NO_GROUP)
            hubtail_lists_append(lists, feature->groups[node], node);
    return true;
}

static uint32_t members_seen(const sampler *job, size_t feature)
{
    uint32_t group = job->logit->features[feature].groups[job->chooser];
    if (group == HUBTAIL_NO_GROUP)
        return 0;
    const uint32_t *members = hubtail_list_of(&job->members[feature], group);
    uint32_t low = 0, high = hubtail_list_length(&job->members[feature], group);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (members[middle] < job->graph->seen)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t count_choices(const sampler *job, size_t feature)
{
    const hubtail_snapshot *graph = job->graph;
    switch (job->logit->features[feature].kind) {
    case HUBTAIL_FEATURE_DEGREE:
        return graph->history->directed ? graph->added : 2 * graph->added;
    case HUBTAIL_FEATURE_FOF:
    case HUBTAIL_FEATURE_COMMON:
        return graph->links[job->chooser];
    case HUBTAIL_FEATURE_RECIPROCITY:
        return graph->degree[job->chooser];
    case HUBTAIL_FEATURE_AGE:
        return graph->seen;
    case HUBTAIL_FEATURE_SAME_GROUP:
        return members_seen(job, feature);
    default:
        return 0;
    }
}

/* An end of an edge; a walk of two steps; a follower; a node whose age is even in its logarithm; or
 * a member of the group. */
static uint32_t propose(const sampler *job, size_t feature, hubtail_rng *rng)
{
    const hubtail_snapshot *graph = job->graph;
    const hubtail_lists *neighbours = &graph->history->neighbours;
    uint32_t pick = (uint32_t)hubtail_rng_below(rng, job->choices[feature]), friend;
    switch (job->logit->features[feature].kind) {
    case HUBTAIL_FEATURE_DEGREE:
        return !hubtail_links(graph->history, pick % graph->added) ? NONE
               : pick < graph->added ? graph->history->choices[pick].target
                                     : graph->history->choices[pick - graph->added].chooser;
    case HUBTAIL_FEATURE_RECIPROCITY:
        return hubtail_list_of(&graph->followers, job->chooser)[pick];
    case HUBTAIL_FEATURE_AGE:
        return graph->seen -
               (uint32_t)fmin(graph->seen, pow(graph->seen + 1.0, hubtail_rng_uniform(rng)));
    case HUBTAIL_FEATURE_SAME_GROUP:
        return hubtail_list_of(&job->members[feature],
                               job->logit->features[feature].groups[job->chooser])[pick];
    default:
        friend = hubtail_list_of(neighbours, job->chooser)[pick];
        return graph->links[friend]
                   ? hubtail_list_of(neighbours,
                                     friend)[hubtail_rng_below(rng, graph->links[friend])]
                   : NONE;
    }
}

/* The two-step paths to the node, from whichever end has fewer edges. Adds to *walks the chance of
 * each second step. */
static uint32_t count_paths(const sampler *job, uint32_t node, double *walks)
{
    const hubtail_snapshot *graph = job->graph;
    bool forward = graph->links[job->chooser] <= graph->degree[node];
    const uint32_t *middles = forward ? hubtail_list_of(&graph->history->neighbours, job->chooser)
                                      : hubtail_list_of(&graph->followers, node);
    uint32_t paths = 0;
    for (size_t i = 0, n = forward ? graph->links[job->chooser] : graph->degree[node]; i < n; i++)
        if (forward ? is_linked(job, middles[i], node) : is_linked(job, job->chooser, middles[i])) {
            paths++;
            *walks += 1.0 / graph->links[middles[i]];
        }
    return paths;
}

/* Sets a feature of the node, and returns its proposal's chance times its `choices`. */
static double describe(const sampler *job, size_t index, uint32_t node, uint32_t relation,
                       double walks, float *x)
{
    const hubtail_snapshot *graph = job->graph;
    const hubtail_logit_feature *feature = &job->logit->features[index];
    switch (feature->kind) {
    case HUBTAIL_FEATURE_DEGREE:
        *x = (float)job->logit->log_degree[graph->degree[node]];
        return graph->degree[node];
    case HUBTAIL_FEATURE_AGE:
        *x = (float)hubtail_log_ratio(
            fmax(hubtail_half_gap(graph->history, graph->history->entered[node], job->now),
                 job->least_age),
            job->least_age);
        return graph->seen * log1p(1.0 / (graph->seen - node)) / log1p(graph->seen);
    case HUBTAIL_FEATURE_ATTRIBUTE:
        *x = (float)feature->values[node];
        return 0;
    case HUBTAIL_FEATURE_SAME_GROUP:
        return *x = hubtail_same_group(feature, job->chooser, node);
    default:
        *x = (float)hubtail_relation_feature(feature->kind, relation);
        return feature->kind == HUBTAIL_FEATURE_RECIPROCITY ? *x : walks;
    }
}

static void fill_row(const sampler *job, uint32_t node, float *row, size_t stride)
{
    const hubtail_logit *logit = job->logit;
    double walks = 0, chance = 1.0 / job->graph->seen;
    uint32_t relation =
        hubtail_logit_needs_paths(logit) ? HUBTAIL_PATH * count_paths(job, node, &walks) : 0;
    if (logit->kinds[HUBTAIL_FEATURE_RECIPROCITY] && is_linked(job, node, job->chooser))
        relation += HUBTAIL_FOLLOWS;
    for (size_t i = 0; i < logit->size; i++) {
        double ways = describe(job, i, node, relation, walks, &row[i * stride]);
        chance += job->choices[i] ? ways / job->choices[i] : 0;
    }
    row[logit->size * stride] = (float)-log(chance / (double)(job->num_ways + 1));
}

static hubtail_status sample_event(void *context, hubtail_snapshot *graph, uint32_t edge,
                                   hubtail_error *err)
{
    (void)err;
    sampler own = *(const sampler *)context, *job = &own;
    const hubtail_logit *logit = job->logit;
    hubtail_sampled_logit *sampled = logit->sampled;
    hubtail_choice choice = graph->history->choices[edge];
    job->graph = graph;
    job->chooser = choice.chooser;
    job->now = graph->history->times[edge];
    job->num_ways = 0;
    for (size_t i = 0; i < logit->size; i++)
        if ((job->choices[i] = count_choices(job, i)) > 0)
            job->ways[job->num_ways++] = i;

    hubtail_rng rng;
    hubtail_rng_init(&rng, logit->study->options.seed, HUBTAIL_STREAM_NEGATIVES, edge);
    float *columns = sampled->columns + (size_t)edge * (logit->size + 1) * sampled->rows;
    uint32_t *nodes = sampled->nodes ? sampled->nodes + (size_t)edge * sampled->rows : NULL;
    fill_row(job, choice.target, columns, sampled->rows);
    if (nodes)
        nodes[0] = choice.target;
    for (size_t row = 1; row < sampled->rows; row++) {
        size_t way = hubtail_rng_below(&rng, job->num_ways + 1);
        uint32_t node = row > sampled->negatives ? NONE
                        : way < job->num_ways    ? propose(job, job->ways[way], &rng)
                                                 : (uint32_t)hubtail_rng_below(&rng, graph->seen);
        sampled->hits[edge] += node == choice.target;
        if (node >= graph->seen || node == choice.chooser || is_linked(job, choice.chooser, node)) {
            columns[logit->size * sampled->rows + row] = -INFINITY;
            continue;
        }
        fill_row(job, node, columns + row, sampled->rows);
        if (nodes)
            nodes[row] = node;
    }
    return HUBTAIL_OK;
}

/* Half of the least gap between two times. */
static double least_age(const hubtail_history *history)
{
    double least = DBL_MAX;
    for (size_t step = 0; step + 1 < history->steps && hubtail_goes_on(step); step++) {
        double gap = hubtail_half_gap(history, history->times[step], history->times[step + 1]) / 2;
        least = gap > 0 && gap < least ? gap : least;
    }
    return least;
}

static bool start_sampler(hubtail_logit *logit, size_t negatives, size_t rows, bool keep_nodes,
                          sampler *job)
{
    const hubtail_history *history = &logit->study->history;
    hubtail_sampled_logit *sampled = logit->sampled = malloc(sizeof *sampled);
    if (!sampled)
        return false;
    *sampled = (hubtail_sampled_logit){
        negatives, rows,
        hubtail_allocate_zeros(history->steps, (logit->size + 1) * rows * sizeof(float)),
        hubtail_allocate_zeros(history->steps, sizeof *sampled->hits),
        keep_nodes ? hubtail_allocate_zeros(history->steps, rows * sizeof *sampled->nodes) : NULL};
    for (size_t i = 0; i < logit->size; i++)
        if (logit->features[i].groups &&
            !list_members(&logit->features[i], history->nodes, &job->members[i]))
            return false;
    return sampled->columns && sampled->hits && (sampled->nodes || !keep_nodes) && index_graph(job);
}

hubtail_status hubtail_sampled_logit_prepare(hubtail_logit *logit, bool keep_nodes,
                                             const hubtail_run *run, hubtail_error *err)
{
    const hubtail_history *history = &logit->study->history;
    uint64_t negatives = logit->study->options.negatives;
    if (negatives == 0)
        negatives = history->scored <= 200000 ? 63 : 31; /* fewer bias the whole likelihood */
    if (negatives < 2 || negatives > MAX_NEGATIVES)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the negatives must number 2 to %d",
                            MAX_NEGATIVES);
    size_t rows = (negatives / HUBTAIL_LANES + 1) * HUBTAIL_LANES;
    hubtail_status status = hubtail_check_memory(
        4.0 * history->steps * (double)((logit->size + 1 + 2 * keep_nodes) * rows),
        "sampling the negatives", err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_lists members[MOST] = {0};
    sampler job = {.logit = logit, .least_age = least_age(history), .members = members};
    status = hubtail_outcome(start_sampler(logit, negatives, rows, keep_nodes, &job),
                             "the negatives", err);
    if (status == HUBTAIL_OK)
        status = hubtail_replay(history, run, "sampling negatives", sample_event, &job, err);
    free(job.slots);
    for (size_t i = 0; i < logit->size; i++)
        hubtail_lists_release(&job.members[i]);
    return status;
}

void hubtail_sampled_logit_free(hubtail_sampled_logit *sampled)
{
    if (!sampled)
        return;
    free(sampled->columns);
    free(sampled->hits);
    free(sampled->nodes);
    free(sampled);
}
