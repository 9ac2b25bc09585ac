#include "core/simd.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {"portable", "avx2", "avx512"};

static hubtail_simd processor_level(void)
{
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2"))
        return HUBTAIL_SIMD_PORTABLE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        return HUBTAIL_SIMD_AVX512;
    return HUBTAIL_SIMD_AVX2;
#else
    return HUBTAIL_SIMD_PORTABLE;
#endif
}

__attribute__((noinline, cold)) static hubtail_simd allowed_level(void)
{
    hubtail_simd best = processor_level();
    const char *cap = getenv("HUBTAIL_SIMD");
    for (hubtail_simd level = HUBTAIL_SIMD_PORTABLE; cap && level < best; level++)
        if (strcmp(cap, names[level]) == 0)
            return level;
    return best;
}

hubtail_simd hubtail_simd_level(void)
{
    static atomic_int known = -1; /* threads that race here all store the same value */
    int level = atomic_load_explicit(&known, memory_order_relaxed);
    if (level < 0) {
        level = (int)allowed_level();
        atomic_store_explicit(&known, level, memory_order_relaxed);
    }
    return (hubtail_simd)level;
}

const char *hubtail_simd_name(void)
{
    return names[hubtail_simd_level()];
}
