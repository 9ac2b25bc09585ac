/* The ids of a timed network's nodes. */
#ifndef HUBTAIL_ANALYSES_ATTACH_READ_NODE_IDS_H
#define HUBTAIL_ANALYSES_ATTACH_READ_NODE_IDS_H

#include <hubtail/read_attach.h>

#include "data/ids.h"

/* Start it as all zeros. */
struct hubtail_node_ids {
    hubtail_ids sources; /* the first nodes, if they were numbered apart; otherwise empty */
    hubtail_ids others;
    uint8_t *sides; /* of the first num_sides nodes, as a graph file gives them; or NULL */
    size_t num_sides;
};

static inline size_t hubtail_node_ids_count(const hubtail_node_ids *ids)
{
    return ids->sources.count + ids->others.count;
}

static inline hubtail_id hubtail_node_id(const hubtail_node_ids *ids, uint32_t node)
{
    uint32_t first = (uint32_t)ids->sources.count;
    return node < first ? hubtail_ids_get(&ids->sources, node)
                        : hubtail_ids_get(&ids->others, node - first);
}

#endif
