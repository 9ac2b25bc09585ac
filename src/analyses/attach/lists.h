/* A list for each node, in the order of the edges. So its list at any time starts the whole. */
#ifndef HUBTAIL_ANALYSES_ATTACH_LISTS_H
#define HUBTAIL_ANALYSES_ATTACH_LISTS_H

#include <hubtail/core.h>

typedef struct {
    uint32_t *start; /* one more than the lists */
    uint32_t *items;
} hubtail_lists;

/* To fill lists: begin, count each one's items, open, and append every item in order. These two are
 * false without memory, or after a cancel. */
bool hubtail_lists_begin(hubtail_lists *lists, size_t num_lists);
bool hubtail_lists_open(hubtail_lists *lists, size_t num_lists);

static inline void hubtail_lists_count(hubtail_lists *lists, uint32_t list, uint32_t items)
{
    lists->start[list + 2] += items;
}

static inline void hubtail_lists_append(hubtail_lists *lists, uint32_t list, uint32_t item)
{
    lists->items[lists->start[list + 1]++] = item;
}

static inline const uint32_t *hubtail_list_of(const hubtail_lists *lists, uint32_t list)
{
    return lists->items + lists->start[list];
}

static inline uint32_t hubtail_list_length(const hubtail_lists *lists, uint32_t list)
{
    return lists->start[list + 1] - lists->start[list];
}

void hubtail_lists_release(hubtail_lists *lists);

#endif
