/* Is the largest observation too large for the fitted law? Each number of such observations that
 * the law expects is rounded up, and the law was fitted to them too, so the test errs towards no.
 */
#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "core/math/special.h"

/* From `count` on, the masses fall no slower than a geometric series. */
static double log_children_from(hubtail_closed_law law, double count)
{
    double spread = law.mean / law.k;
    double fall = fmin(1, 1 - (law.mean - spread) / (count + 1)) / (1 + spread);
    return fall > 0 ? fmin(0, hubtail_closed_log_mass(law, count) - log(fall)) : 0;
}

/* Each case has the same chance, in an unseen or a censored cascade too (Wald's identity). */
static double log_cases(const hubtail_likelihood *data, hubtail_closed_law law)
{
    double seen =
        data->cases + (data->censored ? (double)data->censored->total * data->censor_at : 0);
    double most_unseen = data->min_size - 1 + (data->sighting.p < 1 ? 1 / data->sighting.p : 0);
    if (most_unseen == 0)
        return log(seen);
    double log_chance = hubtail_sum_terms(
        &data->sighting, law, &(hubtail_size_term){data->min_size, INFINITY, 1, 0, 1}, 1);
    double unseen_size = fmin(most_unseen, law.mean < 1 ? 1 / (1 - law.mean) : INFINITY);
    return hubtail_log_add(log(seen),
                           log((double)data->selected->total * unseen_size * -expm1(log_chance)) -
                               log_chance);
}

hubtail_top_check hubtail_check_top(const hubtail_evidence *evidence, hubtail_closed_law law)
{
    const hubtail_likelihood *data = &evidence->likelihood;
    const hubtail_histogram *offspring = data->offspring;
    if (!offspring && (data->censored || evidence->open_ended || data->generations))
        return (hubtail_top_check){NAN, NAN};
    double largest = offspring ? offspring->values[offspring->size - 1]
                               : (double)evidence->classes[evidence->num_classes - 1].size;
    double expected =
        offspring ? exp(log_cases(data, law) + log_children_from(law, largest))
                  : (double)evidence->clusters * hubtail_seen_share_from(evidence, law, largest);
    return (hubtail_top_check){largest, -expm1(-expected)};
}
