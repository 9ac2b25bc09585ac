/* Lists a ledger's gains and cells, by following the blocks of nodes through the slots. */
#include <stdlib.h>

#include "analyses/attach/joint/ledger.h"
#include "core/memory.h"

typedef struct {
    uint32_t cell, entry; /* the tick of any of its nodes */
} block;

typedef struct {
    hubtail_ledger *ledger;
    const hubtail_ages *ages;
    uint32_t slot, now, seen;
    uint32_t *latest; /* by node: its last gain */
    size_t cell_room;
    bool failed;
    block blocks[HUBTAIL_MAX_AGE_BINS]; /* the oldest first */
    size_t num_blocks;
    uint32_t cell_of_bin[HUBTAIL_MAX_AGE_BINS];
} follower;

/* The cell of the nodes that entered at this tick, which no block so far is younger than. */
static uint32_t join_block(follower *f, uint32_t entry)
{
    hubtail_ledger *ledger = f->ledger;
    uint32_t bin = hubtail_age_bin(f->ages, entry, f->now);
    if (f->num_blocks && ledger->cells[f->blocks[f->num_blocks - 1].cell].bin == bin)
        return f->blocks[f->num_blocks - 1].cell;
    if (ledger->num_cells == f->cell_room &&
        (ledger->num_cells >= UINT32_MAX / 2 ||
         !hubtail_reserve(&ledger->cells, &f->cell_room, f->cell_room + 1,
                          sizeof *ledger->cells))) {
        f->failed = true;
        return 0;
    }
    uint32_t cell = f->cell_of_bin[bin] = (uint32_t)ledger->num_cells++;
    ledger->cells[cell] = (hubtail_age_cell){(uint16_t)bin, 0, (uint32_t)ledger->num_slots, 0};
    f->blocks[f->num_blocks++] = (block){cell, entry};
    return cell;
}

/* The blocks that change their bin are those of the lowest levels, and so the youngest. */
static void move_clock(follower *f, uint32_t now)
{
    hubtail_ledger *ledger = f->ledger;
    size_t end = f->num_blocks;
    while (f->num_blocks &&
           (now ^ f->now) >> f->ages->levels[ledger->cells[f->blocks[f->num_blocks - 1].cell].bin])
        f->num_blocks--;
    f->now = now;
    for (size_t i = f->num_blocks; i < end; i++) {
        block old = f->blocks[i];
        uint32_t next = join_block(f, old.entry);
        ledger->cells[old.cell].end = f->slot;
        ledger->cells[old.cell].next = next;
        ledger->cells[old.cell].next_bin = ledger->cells[next].bin;
    }
}

static void add_gain(follower *f, uint32_t node, uint32_t from, uint32_t to)
{
    uint32_t bin = hubtail_age_bin(f->ages, f->ages->entry[node], f->now);
    f->latest[node] = (uint32_t)f->ledger->num_gains;
    f->ledger->gains[f->ledger->num_gains++] =
        (hubtail_gain){node, from, to, f->slot, f->cell_of_bin[bin], bin};
}

static void gain_edge(follower *f, uint32_t node)
{
    if (node >= f->seen)
        return;
    hubtail_gain *last = &f->ledger->gains[f->latest[node]];
    if (last->slot == f->slot)
        last->to++;
    else
        add_gain(f, node, last->to, last->to + 1);
}

/* A node enters with the degree that it has by then. */
static void follow_slots(follower *f)
{
    hubtail_ledger *ledger = f->ledger;
    const hubtail_joint_record *record = ledger->record;
    const hubtail_history *history = record->history;
    uint32_t added = 0;
    for (; f->slot < ledger->num_slots && !f->failed && hubtail_goes_on(8 * f->slot); f->slot++) {
        uint32_t step = ledger->slot_steps[f->slot], start = step;
        while (start > added && !(history->flags[start - 1] & HUBTAIL_ENDS_BATCH))
            start--;
        move_clock(f, f->ages->now[step]);
        for (; f->slot && added < start; added++)
            if (hubtail_links(history, added)) {
                gain_edge(f, history->choices[added].target);
                if (!history->directed)
                    gain_edge(f, history->choices[added].chooser);
            }
        added = start;
        for (; f->seen < history->candidates && record->counts_from[f->seen] <= step; f->seen++) {
            join_block(f, f->ages->entry[f->seen]);
            add_gain(f, f->seen, 0, 1 + hubtail_degree_at(record, f->seen, step, 0));
        }
    }
}

bool hubtail_list_gains(hubtail_ledger *ledger, hubtail_span span)
{
    size_t nodes = ledger->design.nodes;
    follower f = {ledger, ledger->record->ages,
                  .latest = hubtail_allocate(nodes, sizeof *f.latest)};
    ledger->gains = hubtail_allocate(nodes + (ledger->record->history->directed ? 1 : 2) *
                                                 (size_t)(span.end - span.first),
                                     sizeof *ledger->gains);
    f.failed = !f.latest || !ledger->gains ||
               !hubtail_reserve(&ledger->cells, &f.cell_room, 1, sizeof *ledger->cells);
    if (!f.failed)
        ledger->cells[ledger->num_cells++] =
            (hubtail_age_cell){0, 0, (uint32_t)ledger->num_slots, 0};
    follow_slots(&f);
    free(f.latest);
    return !f.failed;
}
