/* The law of every partial sum of offspring counts, by plain convolution. Its terms are all
 * positive, so it is exact for sizes that no tilt makes typical, such as those between the
 * multiples of a rare, large count. It takes size^2 memory, and that times the cells in time. */
#ifndef HUBTAIL_CASCADE_SUM_TABLE_H
#define HUBTAIL_CASCADE_SUM_TABLE_H

#include "cascade/grower.h"
#include "cascade/tilt.h"

enum { HUBTAIL_MAX_SUM_TABLE = 4096 };

typedef struct hubtail_sum_table hubtail_sum_table;

/* For sizes up to `size`, from at least two cells below it. NULL if there is no memory. */
hubtail_sum_table *hubtail_sum_table_new(hubtail_cells cells, size_t size);
void hubtail_sum_table_free(hubtail_sum_table *table);

double hubtail_sum_table_log_size(const hubtail_sum_table *table, size_t size);

/* Appends the classes of a tree of this size, which must be possible. False without memory. */
bool hubtail_sum_table_draw(const hubtail_sum_table *table, uint32_t size, hubtail_rng *rng,
                            hubtail_classes *classes);

#endif
