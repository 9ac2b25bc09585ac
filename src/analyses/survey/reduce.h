/* A network to degree sequences. The steps come in the paper's order: layers, projections, repeats,
 * weights and direction. Each adds its words to the name that it passes on. */
#ifndef HUBTAIL_ANALYSES_SURVEY_REDUCE_H
#define HUBTAIL_ANALYSES_SURVEY_REDUCE_H

#include <hubtail/survey.h>

#include "core/parallel.h"
#include "data/edges.h"

typedef struct {
    hubtail_survey *survey; /* gathers the sequences */
    size_t capacity;
    uint64_t projection_limit;
    const hubtail_run *run;
    hubtail_error *err;
    hubtail_progress progress;
    hubtail_status cancelled; /* HUBTAIL_OK until the user stops the run */
} hubtail_reduction;

/* The test of a loop over `count` edges or nodes, which now and then asks the user. Once it has
 * been stopped so, every such loop ends at once, and its results are not to be used. */
static inline bool hubtail_goes_on(hubtail_reduction *job, size_t i, size_t count)
{
    if (i % (1 << 16) != 0 || i >= count)
        return i < count;
    job->progress.total = count;
    if (!job->cancelled)
        job->cancelled = hubtail_progress_report(&job->progress, i, job->err);
    return !job->cancelled;
}

typedef struct {
    char text[sizeof((hubtail_survey_sequence *)0)->name];
} hubtail_lineage;

hubtail_lineage hubtail_lineage_add(const hubtail_lineage *lineage, const char *step);

/* Appends a copy of `sequence` under this name, and takes over its degrees even on failure. If it
 * has them, they settle the mean and the fate. */
hubtail_status hubtail_add_sequence(hubtail_reduction *job, const hubtail_lineage *lineage,
                                    hubtail_survey_sequence sequence);

/* A copy of the network's edges without loops or repeats. Free its ends even after a failure. */
hubtail_status hubtail_simple_edges(hubtail_reduction *job, const hubtail_full_network *network,
                                    bool directed, hubtail_edges *edges,
                                    hubtail_graph_summary *summary);

/* The steps. Each calls those after it. */
hubtail_status hubtail_reduce_layers(hubtail_reduction *job, const hubtail_full_network *network);
hubtail_status hubtail_reduce_sides(hubtail_reduction *job, const hubtail_full_network *network,
                                    const hubtail_lineage *lineage);
hubtail_status hubtail_reduce_edges(hubtail_reduction *job, const hubtail_full_network *network,
                                    const hubtail_lineage *lineage);
hubtail_status hubtail_reduce_direction(hubtail_reduction *job, const hubtail_edges *simple,
                                        bool directed, const hubtail_lineage *lineage);

#endif
