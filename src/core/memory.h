#ifndef HUBTAIL_CORE_MEMORY_H
#define HUBTAIL_CORE_MEMORY_H

#include <hubtail/core.h>

/* These return NULL on failure or overflow, and never for a count of 0. Release with free(). Large
 * blocks ask for huge pages, which cuts page faults and the cost of random access. */
void *hubtail_allocate(size_t count, size_t size);
void *hubtail_allocate_zeros(size_t count, size_t size);

/* Asks for them for a block got elsewhere, and returns it. */
void *hubtail_prefer_huge_pages(void *block, size_t bytes);

/* Makes room for `needed` elements in the array that `array` points to, at least doubling its
 * capacity when it grows. On failure returns false and leaves the array as it was. */
bool hubtail_reserve(void *array, size_t *capacity, size_t needed, size_t size);

/* Refuses work, before it starts, that needs more bytes than the machine has or the process may
 * take. `what` is the subject of the message, as marked text (marks.h): "the bootstrap". */
hubtail_status hubtail_check_memory(double bytes, const char *what, hubtail_error *err);

#endif
