#ifndef HUBTAIL_DATA_FOREST_H
#define HUBTAIL_DATA_FOREST_H

#include <hubtail/forest.h>

extern const hubtail_tree HUBTAIL_LONE_NODE;

/* A node on a cycle, or HUBTAIL_NO_PARENT if there is none. `marks` is n zeros to work in. O(n). In
 * a task that is cancelled, it may miss one. */
uint32_t hubtail_find_cycle(const uint32_t *parents, size_t n, uint32_t *marks);

#endif
