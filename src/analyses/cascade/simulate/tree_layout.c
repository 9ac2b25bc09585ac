#include "analyses/cascade/simulate/tree_layout.h"

#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"

/* A node adds a leaf unless it is a first child, which takes its parent's place as one. */
static uint32_t nodes_to_draw(hubtail_tree tree)
{
    uint32_t room = HUBTAIL_DRAWN_LEAVES - 1;
    for (uint32_t node = 0; node < tree.size && !hubtail_stops_at(node); node++) {
        uint32_t first = tree.first_child[node], children = tree.first_child[node + 1] - first;
        if (children > room + 1)
            return first + room + 1;
        room -= children ? children - 1 : 0;
    }
    return tree.size;
}

typedef struct {
    uint32_t first, count;
} brood;

static brood children_of(hubtail_tree tree, uint32_t drawn, uint32_t node)
{
    uint32_t first = tree.first_child[node], end = tree.first_child[node + 1];
    return (brood){first, first >= drawn ? 0 : (end < drawn ? end : drawn) - first};
}

/* x holds in turn each node's number of leaves, the place of its first leaf, and its own place. */
static void place_nodes(hubtail_drawing *drawing, hubtail_tree tree)
{
    double *x = drawing->x;
    for (uint32_t node = drawing->drawn; node-- > 0 && !hubtail_stops_at(node);) {
        brood children = children_of(tree, drawing->drawn, node);
        x[node] = children.count == 0;
        for (uint32_t i = 0; i < children.count; i++)
            x[node] += x[children.first + i];
    }
    x[0] = drawing->depth[0] = 0;
    for (uint32_t node = 0; node < drawing->drawn && !hubtail_stops_at(node); node++) {
        brood children = children_of(tree, drawing->drawn, node);
        double next = x[node];
        for (uint32_t child = children.first; child < children.first + children.count; child++) {
            double leaves = x[child];
            x[child] = next;
            next += leaves;
            drawing->depth[child] = drawing->depth[node] + 1;
        }
    }
    for (uint32_t node = drawing->drawn; node-- > 0 && !hubtail_stops_at(node);) {
        brood children = children_of(tree, drawing->drawn, node);
        if (children.count)
            x[node] = (x[children.first] + x[children.first + children.count - 1]) / 2;
    }
}

static void join(hubtail_drawing *drawing, uint32_t from, uint32_t to)
{
    size_t i = drawing->num_segments++;
    drawing->from_x[i] = drawing->x[from];
    drawing->from_depth[i] = drawing->depth[from];
    drawing->to_x[i] = drawing->x[to];
    drawing->to_depth[i] = drawing->depth[to];
}

static void join_chain(hubtail_drawing *drawing, hubtail_tree tree, uint32_t top)
{
    uint32_t end = top;
    for (size_t step = 0;
         children_of(tree, drawing->drawn, end).count == 1 && !hubtail_stops_at(step); step++)
        end = tree.first_child[end];
    if (end != top)
        join(drawing, top, end);
}

hubtail_status hubtail_drawing_init(hubtail_drawing *drawing, hubtail_tree tree, hubtail_error *err)
{
    const size_t nodes = nodes_to_draw(tree), segments = HUBTAIL_DRAWN_SEGMENTS;
    if (hubtail_cut_short(tree.size))
        return HUBTAIL_ECANCELLED;
    double *x = hubtail_allocate_zeros(2 * nodes + 4 * segments, sizeof *x);
    if (!x)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to draw %zu nodes", nodes);
    double *ends = x + 2 * nodes;
    *drawing = (hubtail_drawing){.size = tree.size,
                                 .drawn = (uint32_t)nodes,
                                 .x = x,
                                 .depth = x + nodes,
                                 .from_x = ends,
                                 .from_depth = ends + segments,
                                 .to_x = ends + 2 * segments,
                                 .to_depth = ends + 3 * segments};
    place_nodes(drawing, tree);
    join_chain(drawing, tree, 0);
    for (uint32_t node = 0; node < drawing->drawn && !hubtail_stops_at(node); node++) {
        brood children = children_of(tree, drawing->drawn, node);
        for (uint32_t i = 0; children.count > 1 && i < children.count && !hubtail_cut_short(nodes);
             i++) {
            join(drawing, node, children.first + i);
            join_chain(drawing, tree, children.first + i);
        }
    }
    return HUBTAIL_OK;
}

void hubtail_drawing_release(hubtail_drawing *drawing)
{
    free(drawing->x);
}
