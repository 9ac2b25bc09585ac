/* A bipartite network to its two projections and the whole. A projection joins the nodes of one
 * side that share a neighbour. Its degrees are counted without storing its edges. */
#include <math.h>
#include <stdlib.h>

#include "analyses/survey/reduce.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/simd.h"

enum { MOST_A_TASK = 256, STEPS_A_TASK = 1 << 22, AHEAD = 32 };

typedef struct {
    size_t nodes;
    size_t *start;        /* node v has neighbours[start[v] .. start[v + 1]) */
    uint32_t *neighbours; /* with AHEAD more, of node 0, for looking ahead */
    uint32_t *members;    /* of the side being projected */
    size_t num_members, members_a_task;
    double *degrees; /* by member */
    uint32_t *marks; /* by worker and node: the last member, from 1, that reached it */
} projection;

static hubtail_status list_neighbours(hubtail_reduction *job, const hubtail_edges *edges,
                                      projection *p)
{
    const uint32_t *ends = edges->ends;
    const size_t count = 2 * edges->count;
    for (size_t i = 0; hubtail_goes_on(job, i, count); i++)
        p->start[ends[i]]++;
    for (size_t v = 0; hubtail_goes_on(job, v, p->nodes); v++)
        p->start[v + 1] += p->start[v];
    for (size_t i = 0; hubtail_goes_on(job, i, count); i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(&p->start[ends[i + AHEAD]], 1);
            __builtin_prefetch(&p->neighbours[p->start[ends[i + AHEAD / 2]] - 1], 1);
        }
        p->neighbours[--p->start[ends[i]]] = ends[i ^ 1];
    }
    return job->cancelled;
}

/* The steps that counting takes, and a floor under the mean degree: a member meets at least the
 * others around its largest neighbour. The costliest member sets the size of a task. */
static hubtail_survey_sequence forecast(hubtail_reduction *job, projection *p)
{
    hubtail_survey_sequence sequence = {.nodes = p->num_members};
    uint64_t least = 0, most_steps = STEPS_A_TASK / MOST_A_TASK, seen = 0;
    for (size_t m = 0; m < p->num_members && !job->cancelled; m++) {
        size_t largest = 1, steps = 0;
        for (size_t i = p->start[p->members[m]];
             i < p->start[p->members[m] + 1] &&
             hubtail_goes_on(job, seen++, p->start[p->nodes] / 2);
             i++) {
            __builtin_prefetch(&p->start[p->neighbours[i + AHEAD]]);
            size_t degree = p->start[p->neighbours[i] + 1] - p->start[p->neighbours[i]];
            steps += degree;
            largest = degree > largest ? degree : largest;
        }
        sequence.steps += steps;
        most_steps = steps > most_steps ? steps : most_steps;
        least += largest - 1;
    }
    sequence.mean_degree = least ? (double)least / p->num_members : 0;
    p->members_a_task = (STEPS_A_TASK + most_steps - 1) / most_steps;
    return sequence;
}

/* A step is three look-ups, each at a random place that the last one gives. */
HUBTAIL_INLINE void fetch_ahead(const projection *p, size_t i, const uint32_t *marks)
{
    __builtin_prefetch(&p->start[p->neighbours[i + AHEAD]]);
    __builtin_prefetch(&p->neighbours[p->start[p->neighbours[i + AHEAD / 2]]]);
    const uint32_t *soon = &p->neighbours[p->start[p->neighbours[i + AHEAD / 4]]];
    for (size_t j = 0; j < 8; j++)
        __builtin_prefetch(&marks[soon[j]], 1);
}

static uint32_t count_met(const projection *p, uint32_t member, uint32_t *marks)
{
    const uint32_t node = p->members[member], mark = member + 1, *neighbours = p->neighbours;
    uint32_t met = 0;
    marks[node] = mark;
    for (size_t i = p->start[node]; i < p->start[node + 1]; i++) {
        fetch_ahead(p, i, marks);
        for (size_t j = p->start[neighbours[i]], end = p->start[neighbours[i] + 1]; j < end; j++) {
            uint32_t *seen = &marks[neighbours[j]];
            met += *seen != mark;
            *seen = mark;
        }
    }
    return met;
}

static hubtail_status count_block(void *context, unsigned worker, uint64_t task, hubtail_error *err)
{
    (void)err;
    const projection *p = context;
    const size_t first = task * p->members_a_task;
    for (size_t m = first; m < p->num_members && m < first + p->members_a_task; m++)
        p->degrees[m] = count_met(p, m, p->marks + worker * p->nodes);
    return HUBTAIL_OK;
}

static hubtail_status count_degrees(const hubtail_reduction *job, projection *p, double steps)
{
    unsigned workers = hubtail_num_workers(job->run, (uint64_t)(steps / STEPS_A_TASK));
    p->marks = hubtail_allocate_zeros(p->nodes, workers * sizeof *p->marks);
    if (!p->marks)
        return hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to count a projection's degrees");
    uint64_t tasks = (p->num_members + p->members_a_task - 1) / p->members_a_task;
    hubtail_status status =
        hubtail_parallel_for(job->run, "projecting", tasks, workers, count_block, p, job->err);
    free(p->marks);
    return status;
}

static hubtail_status project(hubtail_reduction *job, projection *p, const uint8_t *sides, int side,
                              const hubtail_lineage *lineage)
{
    p->num_members = 0;
    for (size_t v = 0; hubtail_goes_on(job, v, p->nodes); v++)
        if (sides[v] == side)
            p->members[p->num_members++] = v;
    hubtail_lineage name = hubtail_lineage_add(lineage, side ? "projection on side 2, degree"
                                                             : "projection on side 1, degree");
    hubtail_survey_sequence sequence = forecast(job, p);
    if (job->cancelled)
        return job->cancelled;
    bool dense = sequence.mean_degree > sqrt((double)sequence.nodes);
    if (dense || sequence.steps > (double)job->projection_limit) {
        sequence.fate = dense ? HUBTAIL_SEQUENCE_TOO_DENSE_TO_BUILD : HUBTAIL_SEQUENCE_TOO_LARGE;
        return hubtail_add_sequence(job, &name, sequence);
    }
    hubtail_status status = count_degrees(job, p, sequence.steps);
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_count(p->degrees, NULL, p->num_members, job->run,
                                         &sequence.degrees, job->err);
    return status == HUBTAIL_OK ? hubtail_add_sequence(job, &name, sequence) : status;
}

static hubtail_status project_both(hubtail_reduction *job, const hubtail_edges *edges,
                                   const uint8_t *sides, const hubtail_lineage *lineage)
{
    projection p = {.nodes = edges->nodes,
                    .start = hubtail_allocate_zeros(edges->nodes + 1, sizeof *p.start),
                    .neighbours =
                        hubtail_allocate_zeros(2 * edges->count + AHEAD, sizeof *p.neighbours),
                    .members = hubtail_allocate(edges->nodes, sizeof *p.members),
                    .degrees = hubtail_allocate(edges->nodes, sizeof *p.degrees)};
    hubtail_status status =
        p.start && p.neighbours && p.members && p.degrees
            ? list_neighbours(job, edges, &p)
            : hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to project %zu nodes", p.nodes);
    for (int side = 0; side < 2 && status == HUBTAIL_OK; side++)
        status = project(job, &p, sides, side, lineage);
    free(p.start);
    free(p.neighbours);
    free(p.members);
    free(p.degrees);
    return status;
}

hubtail_status hubtail_reduce_sides(hubtail_reduction *job, const hubtail_full_network *network,
                                    const hubtail_lineage *lineage)
{
    if (!network->sides)
        return hubtail_reduce_edges(job, network, lineage);
    hubtail_edges edges;
    hubtail_graph_summary summary;
    hubtail_status status = hubtail_simple_edges(job, network, false, &edges, &summary);
    if (status == HUBTAIL_OK)
        status = project_both(job, &edges, network->sides, lineage);
    free(edges.ends);
    hubtail_lineage whole = hubtail_lineage_add(lineage, "both sides");
    return status == HUBTAIL_OK ? hubtail_reduce_edges(job, network, &whole) : status;
}
