/* The chance that each number of roots has each total size, by plain convolution. Its terms are all
 * positive, so it is exact for sizes that no tilt makes typical, such as those between the
 * multiples of a rare, large count. It also grows a tree node by node, which is quickest for small
 * ones. It takes size^2 memory, and that times the cells in time. */
#ifndef HUBTAIL_ANALYSES_CASCADE_SIMULATE_FOREST_TABLE_H
#define HUBTAIL_ANALYSES_CASCADE_SIMULATE_FOREST_TABLE_H

#include "analyses/cascade/laws/tilt.h"
#include "analyses/cascade/simulate/grower.h"

enum { HUBTAIL_MAX_FOREST_TABLE = 4096 };

typedef struct hubtail_forest_table hubtail_forest_table;

/* For sizes up to `size`, from at least two cells below it. NULL if there is no memory. */
hubtail_forest_table *hubtail_forest_table_new(hubtail_cells cells, size_t size);
void hubtail_forest_table_free(hubtail_forest_table *table);

/* Whether the table, which may be NULL, reaches this size, and its chance is far from underflow. */
bool hubtail_forest_table_holds(const hubtail_forest_table *table, size_t size);

double hubtail_forest_table_log_size(const hubtail_forest_table *table, size_t size);

/* A tree of an extent whose chance is above 0, and whose roots are those of the cells. */
hubtail_tree hubtail_forest_table_grow(const hubtail_forest_table *table, hubtail_extent extent,
                                       hubtail_rng *rng, hubtail_grower *grower);

#endif
