/* Offspring laws of every kind, for the cascade tests. */
#ifndef TESTS_LAWS_H
#define TESTS_LAWS_H

#include <hubtail/offspring.h>

/* Initialisers of a hubtail_law. */
#define LAW(name, ...)                                                                             \
    {                                                                                              \
        .family = HUBTAIL_LAW_##name, .parameters = { __VA_ARGS__ }                                \
    }
#define WEIGHTS(...)                                                                               \
    {                                                                                              \
        .weights = (const double[]){__VA_ARGS__},                                                  \
        .num_weights = sizeof((const double[]){__VA_ARGS__}) / sizeof(double)                      \
    }

enum { NUM_TEST_LAWS = 20 };
extern const hubtail_law TEST_LAWS[NUM_TEST_LAWS];

/* P(at least this many children), from the masses and GSL's zeta function. */
double mass_from(const hubtail_law *law, size_t from);

#endif
