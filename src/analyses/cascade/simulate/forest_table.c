#include "analyses/cascade/simulate/forest_table.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/parallel.h"

struct hubtail_forest_table {
    size_t size, num_cells;
    hubtail_tilt tilt;
    double masses[HUBTAIL_MAX_FOREST_TABLE];
    uint32_t children[HUBTAIL_MAX_FOREST_TABLE];
    double rows[]; /* rows[n * (size + 1) + r] = P(r roots have n nodes in all), under the tilt */
};

/* The first root's children take its place among the roots. */
HUBTAIL_KERNEL(static, add_node,
               (const hubtail_forest_table *table, size_t n, const double *before,
                double *restrict after),
               (table, n, before, after))
{
    for (size_t cell = 0; cell < table->num_cells; cell++)
        for (size_t k = table->children[cell], roots = 1; roots + k <= n; roots++)
            after[roots] += table->masses[cell] * before[roots - 1 + k];
    for (size_t roots = 1; roots <= n; roots++)
        after[roots] = after[roots] > 1e-290 ? after[roots] : 0; /* subnormal numbers are slow */
}

static const double *row_of(const hubtail_forest_table *table, size_t nodes)
{
    return table->rows + nodes * (table->size + 1);
}

hubtail_forest_table *hubtail_forest_table_new(hubtail_cells cells, size_t size)
{
    hubtail_forest_table *table =
        hubtail_allocate_zeros(1, sizeof *table + (size + 1) * (size + 1) * sizeof *table->rows);
    if (!table)
        return NULL;
    table->size = size;
    table->num_cells = cells.size;
    table->tilt =
        hubtail_tilt_by(cells, hubtail_tilt_for_size(cells, (double)size).t, table->masses);
    for (size_t cell = 0; cell < cells.size; cell++)
        table->children[cell] = (uint32_t)cells.children[cell];
    table->rows[0] = 1;
    for (size_t n = 1; n <= size && !hubtail_task_cancelled(); n++)
        add_node(table, n, row_of(table, n - 1), table->rows + n * (size + 1));
    return table;
}

void hubtail_forest_table_free(hubtail_forest_table *table)
{
    free(table);
}

bool hubtail_forest_table_holds(const hubtail_forest_table *table, size_t size)
{
    return table && size <= table->size && row_of(table, size)[(size_t)table->tilt.roots] > 1e-200;
}

double hubtail_forest_table_log_size(const hubtail_forest_table *table, size_t size)
{
    return log(row_of(table, size)[(size_t)table->tilt.roots]) +
           hubtail_tilt_log_factor(&table->tilt, (double)size);
}

/* Breadth first. The nodes that are born and wait their turn are the roots of what is left. */
hubtail_tree hubtail_forest_table_grow(const hubtail_forest_table *table, hubtail_extent extent,
                                       hubtail_rng *rng, hubtail_grower *grower)
{
    uint32_t *first_child = grower->first_child, size = hubtail_extent_size(extent);
    uint32_t first = extent.under_root > 0, born = 1 + extent.under_root;
    first_child[0] = 1;
    for (uint32_t node = first; node < size; node++) {
        first_child[node] = born;
        const double *after = row_of(table, size - node - 1) + (born - node - 1);
        double left = hubtail_rng_uniform(rng) * row_of(table, size - node)[born - node];
        uint32_t chosen = 0;
        for (size_t cell = 0;
             left > 0 && cell < table->num_cells && born + table->children[cell] <= size; cell++) {
            double part = table->masses[cell] * after[table->children[cell]];
            chosen = part > 0 ? table->children[cell] : chosen;
            left -= part;
        }
        born += chosen;
    }
    first_child[size] = size;
    return (hubtail_tree){size, first_child};
}
