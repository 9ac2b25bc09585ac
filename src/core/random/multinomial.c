/* Independent Poisson counts are multinomial given their sum. So draw them with means a little
 * too low, start again if they overshoot, and place the few trials that are left one by one. The
 * first round's means never change, so most cells cost one look-up in a table made in advance;
 * conditional binomials would need a new set-up for each cell of each draw. */
#include "core/random/multinomial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "core/random/alias.h"
#include "core/random/variates.h"

enum {
    MAX_TABLE_MEAN = 4096,
    MAX_TABLE_SIZE = 1280,
    MAX_ENTRIES = 1 << 20,
    SHARED_BELOW = 256,  /* cells that expect the same small integer share a table */
    SINGLES_A_CELL = 12, /* what a Poisson draw without a table costs, in single trials */
    WORDS_AT_ONCE = 1024,
    CELLS_BETWEEN_POLLS = 1 << 16,
};

/* The alias table of one Poisson law, over the counts least .. least + size - 1. */
typedef struct {
    uint32_t offset;
    uint16_t size, least; /* a size of 0: no table */
} poisson_table;

struct hubtail_multinomial {
    const double *expected;
    size_t cells;
    uint64_t trials;
    double first_scale; /* of the first round's means to `expected`; 0 if there is no such round */
    poisson_table *tables;
    uint64_t *entries, *cell_alias;
    size_t num_entries, entry_capacity;
};

static bool cancelled_at(size_t cell)
{
    return cell > 0 && cell % CELLS_BETWEEN_POLLS == 0 && hubtail_task_cancelled();
}

/* Falling short by more standard deviations means fewer restarts but more single trials. */
static double round_scale(const hubtail_multinomial *law, double trials)
{
    double sd = sqrt(trials), margin = fmax(1, sqrt(2 * log1p(0.4 * (double)law->cells / sd)));
    return fmax(0, trials - margin * sd) / (double)law->trials;
}

/* The table leaves out a mass under 1e-18. */
static bool add_table(hubtail_multinomial *law, double mean, poisson_table *table)
{
    if (mean > MAX_TABLE_MEAN || law->num_entries > MAX_ENTRIES)
        return true;
    size_t least = (size_t)fmax(0, mean - 9 * sqrt(mean));
    size_t size = (size_t)(mean + 9 * sqrt(mean)) + 14 - least;
    if (!hubtail_reserve(&law->entries, &law->entry_capacity, law->num_entries + size,
                         sizeof *law->entries))
        return false;
    double mass[MAX_TABLE_SIZE];
    mass[0] = 1;
    for (size_t k = 1; k < size; k++)
        mass[k] = mass[k - 1] * (mean / (double)(least + k));
    hubtail_alias_build(mass, size, law->entries + law->num_entries);
    *table = (poisson_table){(uint32_t)law->num_entries, (uint16_t)size, (uint16_t)least};
    law->num_entries += size;
    return true;
}

static bool add_tables(hubtail_multinomial *law)
{
    poisson_table shared[SHARED_BELOW] = {0};
    for (size_t cell = 0; cell < law->cells && !cancelled_at(cell); cell++) {
        double expected = law->expected[cell];
        bool shares = expected < SHARED_BELOW && expected == (int)expected;
        poisson_table *table = shares ? &shared[(int)expected] : &law->tables[cell];
        if (table->size == 0 && !add_table(law, expected * law->first_scale, table))
            return false;
        law->tables[cell] = *table;
    }
    return true;
}

/* False if cancelled. The first touch of new memory is slow, so the alias table's is made here. */
static bool copy_weights(hubtail_multinomial *law, double *weights)
{
    for (size_t cell = 0; cell < law->cells; cell++) {
        if (cancelled_at(cell))
            return false;
        weights[cell] = law->expected[cell];
        law->cell_alias[cell] = cell;
    }
    return true;
}

hubtail_multinomial *hubtail_multinomial_new(const double *expected, size_t cells, uint64_t trials)
{
    hubtail_multinomial *law = malloc(sizeof *law);
    if (!law)
        return NULL;
    *law = (hubtail_multinomial){.expected = expected,
                                 .cells = cells,
                                 .trials = trials,
                                 .tables = hubtail_allocate_zeros(cells, sizeof *law->tables),
                                 .cell_alias = hubtail_allocate(cells, sizeof *law->cell_alias)};
    law->first_scale = round_scale(law, (double)trials);
    double *weights = hubtail_allocate(cells, sizeof *weights);
    if (weights && law->tables && law->cell_alias && add_tables(law) &&
        copy_weights(law, weights)) {
        hubtail_alias_build(weights, cells, law->cell_alias);
    } else {
        hubtail_multinomial_free(law);
        law = NULL;
    }
    free(weights);
    return law;
}

void hubtail_multinomial_free(hubtail_multinomial *law)
{
    if (!law)
        return;
    free(law->tables);
    free(law->entries);
    free(law->cell_alias);
    free(law);
}

HUBTAIL_KERNEL(static, draw_first_round,
               (const hubtail_multinomial *law, hubtail_rng *rng, uint64_t *restrict counts,
                uint64_t *total),
               (law, rng, counts, total))
{
    uint64_t sum = 0;
    for (size_t start = 0; start < law->cells; start += WORDS_AT_ONCE) {
        if (cancelled_at(start)) {
            memset(counts + start, 0, (law->cells - start) * sizeof *counts);
            sum = law->trials; /* ends the draw */
            break;
        }
        size_t end = law->cells - start < WORDS_AT_ONCE ? law->cells : start + WORDS_AT_ONCE;
        hubtail_rng_fill(rng, counts + start, end - start);
        for (size_t cell = start; cell < end; cell++) {
            poisson_table table = law->tables[cell];
            counts[cell] =
                table.size
                    ? table.least +
                          hubtail_alias_draw(law->entries + table.offset, table.size, counts[cell])
                    : (uint64_t)hubtail_rng_poisson(rng, law->expected[cell] * law->first_scale);
            sum += counts[cell];
        }
    }
    *total = sum;
}

/* Places most of the trials that are left, or none of them, and returns how many. */
static uint64_t add_round(const hubtail_multinomial *law, hubtail_rng *rng, uint64_t left,
                          uint64_t *counts)
{
    uint64_t *more = counts + law->cells, total = 0;
    double scale = round_scale(law, (double)left);
    for (size_t cell = 0; cell < law->cells; cell++)
        total += more[cell] = (uint64_t)hubtail_rng_poisson(rng, law->expected[cell] * scale);
    if (total > left)
        return 0;
    for (size_t cell = 0; cell < law->cells; cell++)
        counts[cell] += more[cell];
    return total;
}

/* Finding the cells before counting in them keeps each look-up from waiting on the last count. */
HUBTAIL_KERNEL(static, add_singly,
               (const hubtail_multinomial *law, hubtail_rng *rng, uint64_t left, uint64_t *counts),
               (law, rng, left, counts))
{
    const uint64_t *alias = law->cell_alias;
    uint64_t words[WORDS_AT_ONCE], picks[WORDS_AT_ONCE];
    for (size_t cells = law->cells, size; left > 0; left -= size) {
        size = left < WORDS_AT_ONCE ? left : WORDS_AT_ONCE;
        hubtail_rng_fill(rng, words, size);
        for (size_t i = 0; i < size; i++)
            picks[i] = hubtail_alias_draw(alias, cells, words[i]);
        for (size_t i = 0; i < size; i++)
            counts[picks[i]]++;
    }
}

void hubtail_multinomial_draw(const hubtail_multinomial *law, hubtail_rng *rng, uint64_t *counts)
{
    uint64_t placed;
    do
        draw_first_round(law, rng, counts, &placed);
    while (placed > law->trials);

    uint64_t left = law->trials - placed;
    while (left > SINGLES_A_CELL * law->cells)
        left -= add_round(law, rng, left, counts);
    add_singly(law, rng, left, counts);
}
