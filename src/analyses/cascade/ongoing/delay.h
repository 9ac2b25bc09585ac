/* The law of a delay that is seen in whole ticks. The first onset is uniform within its tick. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ONGOING_DELAY_H
#define HUBTAIL_ANALYSES_CASCADE_ONGOING_DELAY_H

#include <hubtail/cascade_fit.h>

#include "analyses/cascade/ongoing/knots.h"

/* The narrowest law that the quadrature can follow, in ticks and as a share of the mean. */
#define HUBTAIL_LEAST_SD 0.25
#define HUBTAIL_LEAST_SPREAD 0.05

/* Panels halve HUBTAIL_FINE times towards 0, where a density may have a pole. */
enum {
    HUBTAIL_FINE = 12,
    HUBTAIL_MAX_PANELS = HUBTAIL_MAX_KNOTS + HUBTAIL_FINE,
    HUBTAIL_MAX_NODES_OF_MESH = 5 * HUBTAIL_MAX_PANELS
};

/* Where a density is needed: every panel's first point, and so on to the fourth; then the far
 * knots. */
typedef struct {
    size_t knots, panels, nodes;
    double x[HUBTAIL_MAX_NODES_OF_MESH], log_x[HUBTAIL_MAX_NODES_OF_MESH];
    double weight[HUBTAIL_MAX_NODES_OF_MESH];
} hubtail_delay_mesh;

/* By knot. */
typedef struct {
    double by[HUBTAIL_MAX_KNOTS];        /* the chance of at most that delay */
    double log_mass[HUBTAIL_MAX_KNOTS];  /* of exactly that */
    double log_early[HUBTAIL_MAX_KNOTS]; /* of minus that; the normal only */
    double negative;                     /* the chance of a delay below 0 */
} hubtail_delay_table;

void hubtail_delay_mesh_init(hubtail_delay_mesh *mesh, size_t knots);

/* The mean and sd are in ticks, and within those bounds. The cost is one exponential for each node
 * of the mesh. */
void hubtail_delay_tabulate(const hubtail_delay_mesh *mesh, hubtail_serial_interval law,
                            hubtail_delay_table *table);

/* The least delay, from 0, that has at least this chance of not being passed; or the last knot. */
double hubtail_delay_quantile(const hubtail_delay_mesh *mesh, const hubtail_delay_table *table,
                              double chance);

#endif
