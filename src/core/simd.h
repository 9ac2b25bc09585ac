/* Run-time dispatch. A kernel is written once, as plain loops, and compiled for each instruction
 * set. Sums run over HUBTAIL_LANES separate lanes, so every variant adds in the same order and
 * gives the same bits. */
#ifndef HUBTAIL_CORE_SIMD_H
#define HUBTAIL_CORE_SIMD_H

#include <hubtail/core.h>

enum { HUBTAIL_LANES = 8 };

typedef enum { HUBTAIL_SIMD_PORTABLE, HUBTAIL_SIMD_AVX2, HUBTAIL_SIMD_AVX512 } hubtail_simd;

/* The best that the processor has and HUBTAIL_SIMD allows. */
hubtail_simd hubtail_simd_level(void);

/* For a kernel's helpers, which must be compiled into each of its variants. */
#define HUBTAIL_INLINE static inline __attribute__((always_inline))

/* Defines the function `void name parameters`:
 *
 *     HUBTAIL_KERNEL(static, scale, (double *x, size_t n, double by), (x, n, by))
 *     {
 *         for (size_t i = 0; i < n; i++)
 *             x[i] *= by;
 *     }
 *
 * The linkage is `static` or `extern`. */
#if defined(__x86_64__)
#define HUBTAIL_TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define HUBTAIL_TARGET_AVX512                                                                      \
    __attribute__((target("avx512f,avx512dq,avx512vl,avx512bw,bmi,bmi2,lzcnt,popcnt")))
#else
#define HUBTAIL_TARGET_AVX2
#define HUBTAIL_TARGET_AVX512
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parameter lists
#define HUBTAIL_KERNEL(linkage, name, parameters, arguments)                                       \
    HUBTAIL_INLINE void name##_body parameters;                                                    \
    HUBTAIL_TARGET_AVX512 static void name##_avx512 parameters                                     \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    HUBTAIL_TARGET_AVX2 static void name##_avx2 parameters                                         \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    __attribute__((noinline)) static void name##_portable parameters                               \
    {                                                                                              \
        name##_body arguments;                                                                     \
    }                                                                                              \
    linkage void name parameters                                                                   \
    {                                                                                              \
        static __typeof__(name##_portable) *const variants[] = {name##_portable, name##_avx2,      \
                                                                name##_avx512};                    \
        variants[hubtail_simd_level()] arguments;                                                  \
    }                                                                                              \
    HUBTAIL_INLINE void name##_body parameters
// NOLINTEND(bugprone-macro-parentheses)

/* Adds the lanes in a fixed order. */
HUBTAIL_INLINE double hubtail_sum_lanes(const double lane[HUBTAIL_LANES])
{
    return ((lane[0] + lane[4]) + (lane[2] + lane[6])) +
           ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

/* Unlike fmax() and fmin(), these vectorise. A NaN in `a` gives b. */
HUBTAIL_INLINE double hubtail_max(double a, double b)
{
    return a > b ? a : b;
}

HUBTAIL_INLINE double hubtail_min(double a, double b)
{
    return a < b ? a : b;
}

#endif
