/* What the degree models need to know of a history, and the degrees at any point in it. */
#ifndef HUBTAIL_ANALYSES_ATTACH_DEGREE_RECORD_H
#define HUBTAIL_ANALYSES_ATTACH_DEGREE_RECORD_H

#include "analyses/attach/history.h"

/* What one end of an edge does about the other. */
enum { HUBTAIL_IS_NO_WATCHER, HUBTAIL_VISITS, HUBTAIL_WATCHES, HUBTAIL_SIDES = 4 };

/* A chooser's neighbours are no candidates, and visiting them at each choice would cost a hub the
 * square of its degree. So a hub that keeps choosing is a "watcher", with running sums of its own.
 * A neighbour that has fewer edges still to gain than the hub has choices to make updates those;
 * the rest are visited. Each pair then costs no more than the lesser of its two degrees. */
typedef struct {
    uint32_t *chosen; /* by edge: the target's degree when it was chosen, if the edge is scored */
    uint32_t num_watchers;
    /* The rest is set only if there are any. */
    uint32_t *watcher;    /* by node: its number + 1, or 0 */
    uint8_t *sides;       /* by edge: its chooser's, plus HUBTAIL_SIDES times its target's */
    hubtail_lists parted; /* by watcher, two: the neighbours that it visits, and that it watches */
    hubtail_lists watching; /* by node: the watchers that it updates */
} hubtail_degree_record;

/* Both start from all zeros. Release the record even after a failure. */
hubtail_status hubtail_degree_record_init(hubtail_degree_record *record,
                                          const hubtail_history *history, hubtail_error *err);
void hubtail_degree_record_release(hubtail_degree_record *record);

/* The graph after its first `added` steps. One thread takes it through a span many times, and then
 * through later spans, at a cost that follows their length and not where they lie. */
typedef struct {
    const hubtail_history *history;
    const hubtail_degree_record *record;
    uint32_t added, seen;     /* how many steps and candidates it has */
    uint32_t *degree, *links; /* links counts the (out-)neighbours; the same array if undirected */
    uint32_t *num_watching, *num_parted; /* how much of each of the record's lists is in */

    uint32_t mark, seen_at_mark; /* where it was last sent */
    uint32_t *census;            /* by degree: the nodes seen at the mark */
} hubtail_cursor;

/* Start with the first two fields set, and the rest zeros. */
hubtail_status hubtail_cursor_seek(hubtail_cursor *cursor, uint32_t edge, hubtail_error *err);
void hubtail_cursor_release(hubtail_cursor *cursor);

static inline void hubtail_cursor_count_side(hubtail_cursor *cursor, uint32_t node, uint32_t other,
                                             unsigned side, uint32_t step)
{
    if (side != HUBTAIL_IS_NO_WATCHER)
        cursor->num_parted[2 * (cursor->record->watcher[node] - 1) + side - HUBTAIL_VISITS] += step;
    if (side == HUBTAIL_WATCHES)
        cursor->num_watching[other] += step;
}

/* Counts an edge in with a step of 1, or out with UINT32_MAX. The caller keeps `added` and `seen`.
 */
static inline void hubtail_cursor_count(hubtail_cursor *cursor, uint32_t edge, uint32_t step)
{
    if (!hubtail_links(cursor->history, edge))
        return;
    hubtail_choice choice = cursor->history->choices[edge];
    cursor->degree[choice.target] += step;
    cursor->links[choice.chooser] += step;
    unsigned sides = cursor->num_watching ? cursor->record->sides[edge] : 0;
    if (sides) {
        hubtail_cursor_count_side(cursor, choice.chooser, choice.target, sides % HUBTAIL_SIDES,
                                  step);
        hubtail_cursor_count_side(cursor, choice.target, choice.chooser, sides / HUBTAIL_SIDES,
                                  step);
    }
}

#endif
