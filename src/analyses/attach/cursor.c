#include <stdlib.h>

#include "analyses/attach/degree_record.h"
#include "core/memory.h"

/* New zeros cost nothing until they are used, where clearing would be one long step. */
static bool restart(hubtail_cursor *cursor)
{
    const hubtail_history *history = cursor->history;
    size_t nodes = history->nodes, parts = 2 * (size_t)cursor->record->num_watchers;
    size_t by_node = nodes * (1 + history->directed + (parts > 0));
    free(cursor->degree);
    uint32_t *zeros =
        hubtail_allocate_zeros(by_node + parts + history->max_degree + 1, sizeof *zeros);
    cursor->added = cursor->mark = cursor->seen_at_mark = 0;
    cursor->degree = zeros;
    if (!zeros)
        return false;
    cursor->links = zeros + (history->directed ? nodes : 0);
    cursor->num_watching = parts ? cursor->links + nodes : NULL;
    cursor->num_parted = zeros + by_node;
    cursor->census = cursor->num_parted + parts;
    return true;
}

static void count_gain(hubtail_cursor *cursor, uint32_t node)
{
    cursor->census[cursor->degree[node]]--;
    cursor->census[cursor->degree[node] + 1]++;
}

static void move_mark(hubtail_cursor *cursor)
{
    hubtail_choice choice = cursor->history->choices[cursor->mark];
    cursor->seen_at_mark += hubtail_entering(cursor->history, cursor->mark);
    cursor->census[0] += hubtail_entering(cursor->history, cursor->mark);
    bool links = hubtail_links(cursor->history, cursor->mark);
    if (links)
        count_gain(cursor, choice.target);
    if (links && !cursor->history->directed)
        count_gain(cursor, choice.chooser);
    hubtail_cursor_count(cursor, cursor->mark++, 1);
}

hubtail_status hubtail_cursor_seek(hubtail_cursor *cursor, uint32_t edge, hubtail_error *err)
{
    bool ready = (cursor->mark > 0 && cursor->mark <= edge) || restart(cursor);
    for (size_t step = 0; cursor->added > cursor->mark && hubtail_goes_on(step); step++)
        hubtail_cursor_count(cursor, --cursor->added, UINT32_MAX);
    for (size_t step = 0; ready && cursor->mark < edge && hubtail_goes_on(step); step++)
        move_mark(cursor);
    cursor->added = cursor->mark;
    cursor->seen = cursor->seen_at_mark;
    return hubtail_outcome(ready, "the degrees over time", err);
}

void hubtail_cursor_release(hubtail_cursor *cursor)
{
    free(cursor->degree);
}
