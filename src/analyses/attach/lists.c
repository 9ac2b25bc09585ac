#include "analyses/attach/lists.h"

#include <stdlib.h>

#include "analyses/attach/steps.h"
#include "core/memory.h"

bool hubtail_lists_begin(hubtail_lists *lists, size_t num_lists)
{
    lists->start = hubtail_allocate_zeros(num_lists + 2, sizeof *lists->start);
    return lists->start && !hubtail_task_cancelled();
}

bool hubtail_lists_open(hubtail_lists *lists, size_t num_lists)
{
    for (size_t list = 0; list < num_lists && hubtail_goes_on(list); list++)
        lists->start[list + 2] += lists->start[list + 1];
    lists->items = hubtail_allocate(lists->start[num_lists + 1], sizeof *lists->items);
    return lists->items && !hubtail_task_cancelled();
}

void hubtail_lists_release(hubtail_lists *lists)
{
    free(lists->start);
    free(lists->items);
}
