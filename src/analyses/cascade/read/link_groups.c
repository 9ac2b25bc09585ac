/* Ids that start again in each tree. With a tree's rows together, one small array that is never
 * cleared tells its nodes apart, and no pair of tree and id need be hashed. */
#include <glib.h>
#include <stdlib.h>

#include "analyses/cascade/read/links.h"
#include "core/cancel_checks.h"
#include "core/memory.h"

enum { AHEAD = 32 };

static void find_first_rows(const hubtail_links *links, size_t trees)
{
    for (size_t i = 0; i < links->num_runs; i++)
        links->first_rows[links->runs[i].tree + 1] += links->runs[i + 1].row - links->runs[i].row;
    for (size_t tree = 0; tree < trees; tree++)
        links->first_rows[tree + 1] += links->first_rows[tree];
}

/* A stable counting sort. `next` has room for a number for each tree. */
static bool sort_rows(hubtail_links *links, size_t trees, uint32_t *next)
{
    if ((links->onset_list.width || links->labels->num_columns) &&
        !(links->file_rows = hubtail_allocate(links->rows, sizeof(uint32_t))))
        return false;
    uint32_t *sorted = hubtail_allocate(2 * links->rows, sizeof *sorted);
    if (!sorted)
        return false;
    memcpy(next, links->first_rows, trees * sizeof *next);
    const hubtail_tree_run *runs = links->runs;
    for (size_t i = 0; i < links->num_runs && !hubtail_stops_at(i); i++) {
        if (i + 2 * AHEAD < links->num_runs) {
            __builtin_prefetch(&next[runs[i + 2 * AHEAD].tree]);
            __builtin_prefetch(&sorted[2 * (size_t)next[runs[i + AHEAD].tree]]);
        }
        for (size_t row = runs[i].row; links->file_rows && row < runs[i + 1].row; row++)
            links->file_rows[next[runs[i].tree] + row - runs[i].row] = row;
        for (size_t row = runs[i].row; row < runs[i + 1].row; row++)
            memcpy(&sorted[2 * (size_t)next[runs[i].tree]++], &links->ends[2 * row],
                   2 * sizeof *sorted);
    }
    free(links->ends);
    links->ends = sorted;
    return true;
}

/* latest[label + 1] is one more than the label's latest node, so the label is new to a tree if that
 * is at most the tree's first node. HUBTAIL_NO_NODE wraps to place 0, and is never new. */
static void number_nodes(hubtail_links *links, size_t trees, uint32_t *latest)
{
    uint32_t *ends = links->ends, *node_labels = links->node_labels, count = 0;
    const size_t num_ends = 2 * links->rows;
    for (size_t tree = 0, i = 0; tree < trees; tree++) {
        const uint32_t first = links->first_nodes[tree] = count;
        for (size_t end = 2 * (size_t)links->first_rows[tree + 1]; i < end; i++) {
            if (hubtail_stops_at(i))
                return;
            if (i + 2 * AHEAD < num_ends)
                __builtin_prefetch(&latest[ends[i + 2 * AHEAD] + 1]);
            uint32_t place = ends[i] + 1, node = latest[place],
                     is_new = (node <= first) & (place > 0);
            node_labels[count] = ends[i];
            count += is_new;
            node ^= (node ^ count) & -is_new;
            latest[place] = node;
            ends[i] = node - 1;
        }
    }
    links->nodes = links->first_nodes[trees] = count;
}

hubtail_status hubtail_links_group(hubtail_links *links, hubtail_error *err)
{
    size_t trees = MAX(links->labels->trees.count, 1);
    links->nodes = links->labels->cases.count;
    if (trees == 1 && !links->spare_labels)
        return HUBTAIL_OK;
    links->first_rows = hubtail_allocate_zeros(trees + 1, sizeof *links->first_rows);
    links->first_nodes = hubtail_allocate(trees + 1, sizeof *links->first_nodes);
    links->node_labels = hubtail_allocate(2 * links->rows + 1, sizeof *links->node_labels);
    uint32_t *latest = hubtail_allocate_zeros(links->labels->cases.count + 1, sizeof *latest);
    bool done = links->first_rows && links->first_nodes && links->node_labels && latest;
    if (done) {
        find_first_rows(links, trees);
        done = links->num_runs == trees || sort_rows(links, trees, links->first_nodes);
    }
    if (done && !hubtail_task_cancelled())
        number_nodes(links, trees, latest);
    free(latest);
    return done ? HUBTAIL_OK : hubtail_links_no_memory(links, err);
}
