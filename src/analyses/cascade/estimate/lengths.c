/* A chain has ended within g generations with chance a(g) = G(a(g - 1)), from a(0) = 0. */
#include "analyses/cascade/estimate/sighting.h"
#include "core/parallel.h"

/* Each of a(g), 1 - a(g) and a(g) - a(g - 1) has its own recurrence, so that none cancels. */
typedef struct {
    double generation, log_ended, lasts, ends;
} chain;

static void advance(chain *at, hubtail_closed_law law)
{
    hubtail_closed_law tilted = {law.mean / (1 + law.mean * at->lasts / law.k), law.k};
    double fresh = at->generation++ ? -expm1(-hubtail_closed_exponent(tilted, at->ends)) : 1;
    at->log_ended = -hubtail_closed_exponent(law, at->lasts);
    at->lasts = -expm1(at->log_ended);
    at->ends = exp(at->log_ended) * fresh;
}

/* `at` is of the generation before the term's first. All the index cases' chains must end. */
static double log_chance(chain at, hubtail_closed_law law, hubtail_size_term term)
{
    if (isinf(term.to))
        return log(-expm1(term.index_cases * at.log_ended));
    double ends = 0;
    while (at.generation < term.to) {
        advance(&at, law);
        ends += at.ends;
    }
    double share = fmin(ends / exp(at.log_ended), 1);
    return term.index_cases * at.log_ended + log(-expm1(term.index_cases * log1p(-share)));
}

double hubtail_sum_length_terms(hubtail_closed_law law, const hubtail_size_term *terms, size_t n)
{
    const chain start = {0, -INFINITY, 1, 0};
    chain at = start;
    double sum = 0;
    for (const hubtail_size_term *term = terms; term < terms + n; term++) {
        if (isinf(term->from))
            at = (chain){INFINITY, log1p(-hubtail_closed_survival(law)), 0, 0};
        else if (at.generation >= term->from)
            at = start;
        while (at.generation < term->from - 1)
            advance(&at, law);
        sum += term->count * log_chance(at, law, *term);
        if (term->to > 100 && hubtail_task_cancelled())
            break;
    }
    return sum;
}
