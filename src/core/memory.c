#include "core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/error.h"

void *hubtail_prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (block && bytes >= (size_t)4 << 20) {
        /* Whole pages, so that the mapping stays in one piece and realloc() can still move it. */
        size_t offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - offset, bytes + offset, MADV_HUGEPAGE);
    }
#endif
    return block;
}

static void *resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return hubtail_prefer_huge_pages(realloc(block, bytes ? bytes : 1), bytes);
}

void *hubtail_allocate(size_t count, size_t size)
{
    return resize(NULL, count, size);
}

void *hubtail_allocate_zeros(size_t count, size_t size)
{
    return hubtail_prefer_huge_pages(calloc(count ? count : 1, size), count * size);
}

bool hubtail_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    size_t count = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *block;
    memcpy(&block, array, sizeof block);
    block = resize(block, count, size);
    if (!block)
        return false;
    memcpy(array, &block, sizeof block);
    *capacity = count;
    return true;
}

hubtail_status hubtail_check_memory(double bytes, const char *what, hubtail_error *err)
{
    if (bytes < 1e6) /* asking the kernel would be much of so small a job */
        return HUBTAIL_OK;
    double allowed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        allowed = fmin(allowed, (double)limit.rlim_cur);
    if (bytes <= allowed)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_ENOMEM,
                        "%-s needs %.3g GB of memory, and %.3g GB is available", what, bytes / 1e9,
                        allowed / 1e9);
}
