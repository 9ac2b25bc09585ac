/* The paper's method: grow Galton-Watson trees a generation at a time, give up on one as soon as it
 * passes the window, and keep those that end inside it. Prints their mean statistics as JSON.
 *
 *     rejection TREES LOW HIGH WEIGHT...
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_WEIGHT = 4, MAX_WEIGHTS = 64 };

/* Inversion tries the commonest number of children first. */
typedef struct {
    uint64_t bound;
    unsigned children;
} outcome;

typedef struct {
    double size, height, median_depth, width, one_child_fraction;
} statistics;

/* A 128-bit Lehmer generator: one multiplication a word. */
static uint64_t next_word(unsigned __int128 *state)
{
    *state *= 0xDA942042E4DD58B5;
    return (uint64_t)(*state >> 64);
}

static int commonest_first(const void *a, const void *b)
{
    uint64_t x = ((const outcome *)a)->bound, y = ((const outcome *)b)->bound;
    return (x < y) - (x > y);
}

static void make_law(char **weights, unsigned n, outcome *law)
{
    uint64_t total = 0, sum = 0;
    for (unsigned k = 0; k < n; k++) {
        law[k] = (outcome){strtoull(weights[k], NULL, 10), k};
        total += law[k].bound;
    }
    qsort(law, n, sizeof *law, commonest_first);
    for (unsigned k = 0; total && k < n; k++) {
        sum += law[k].bound;
        law[k].bound = (uint64_t)((unsigned __int128)UINT64_MAX * sum / total);
    }
}

/* ends[d] is the number of nodes of depth at most d. */
static size_t depth_of(const size_t *ends, size_t node)
{
    size_t depth = 0;
    while (ends[depth] <= node)
        depth++;
    return depth;
}

/* Returns 1, and adds to the sums, if the tree is kept. */
static int try_tree(const outcome *law, size_t low, size_t high, unsigned __int128 *state,
                    size_t *ends, statistics *sums)
{
    size_t size = 0, levels = 0, width = 0, only_children = 0;
    for (size_t generation = 1, next; generation > 0; generation = next) {
        ends[levels++] = size += generation;
        if (size > high)
            return 0;
        width = generation > width ? generation : width;
        for (next = 0; generation > 0; generation--) {
            const outcome *drawn = law;
            for (uint64_t word = next_word(state); word > drawn->bound;)
                drawn++;
            next += drawn->children;
            only_children += drawn->children == 1;
        }
    }
    if (size < low)
        return 0;
    sums->size += size;
    sums->height += levels - 1;
    sums->median_depth += (depth_of(ends, (size - 1) / 2) + depth_of(ends, size / 2)) / 2.0;
    sums->width += width;
    sums->one_child_fraction += (double)only_children / size;
    return 1;
}

int main(int argc, char **argv)
{
    if (argc <= FIRST_WEIGHT || argc > FIRST_WEIGHT + MAX_WEIGHTS) {
        fputs("usage: rejection TREES LOW HIGH WEIGHT...\n", stderr);
        return 2;
    }
    size_t trees = strtoull(argv[1], NULL, 10);
    size_t low = strtoull(argv[2], NULL, 10), high = strtoull(argv[3], NULL, 10);
    outcome law[MAX_WEIGHTS] = {0};
    make_law(argv + FIRST_WEIGHT, argc - FIRST_WEIGHT, law);
    size_t *ends = calloc(high + 1, sizeof *ends);
    if (!ends)
        return 1;

    unsigned __int128 state = 0x9E3779B97F4A7C15;
    statistics sums = {0};
    for (size_t kept = 0; kept < trees;)
        kept += try_tree(law, low, high, &state, ends, &sums);
    free(ends);
    printf("{\"size\": %.9g, \"height\": %.9g, \"median_depth\": %.9g, \"width\": %.9g, "
           "\"one_child_fraction\": %.9g}\n",
           sums.size / trees, sums.height / trees, sums.median_depth / trees, sums.width / trees,
           sums.one_child_fraction / trees);
    return 0;
}
