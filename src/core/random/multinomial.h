/* Many exact draws from one multinomial law, each in time proportional to the cells, not to the
 * trials. */
#ifndef HUBTAIL_CORE_RANDOM_MULTINOMIAL_H
#define HUBTAIL_CORE_RANDOM_MULTINOMIAL_H

#include "core/random/random.h"

typedef struct hubtail_multinomial hubtail_multinomial;

/* expected[i] is cell i's mean count, and these add up to `trials`. Borrows them for as long as it
 * lives. NULL if there is no memory, or in a cancelled task. */
hubtail_multinomial *hubtail_multinomial_new(const double *expected, size_t cells, uint64_t trials);
void hubtail_multinomial_free(hubtail_multinomial *law);

/* `counts` has room for twice the cells: the result, then scratch space. A cancelled task may get
 * too few trials. */
void hubtail_multinomial_draw(const hubtail_multinomial *law, hubtail_rng *rng, uint64_t *counts);

#endif
