#include "analyses/attach/logit/sums.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/simd.h"

/* Returns the coefficient of the log degree. */
static double find_own_features(running_sums *sums)
{
    double beta = 0;
    sums->own = 1;
    for (size_t i = 0; i < sums->logit->size; i++) {
        const hubtail_logit_feature *feature = &sums->logit->features[i];
        sums->own_index[i] = feature->kind == HUBTAIL_FEATURE_DEGREE ? 0
                             : feature->values                       ? (int)sums->own
                                                                     : -1;
        beta += feature->kind == HUBTAIL_FEATURE_DEGREE ? sums->theta[i] : 0;
        if (feature->values)
            sums->values[sums->own++] = feature->values;
    }
    sums->width = FIRST + sums->own * (sums->own + 3) / 2;
    return beta;
}

/* The heaviest node so far runs from the first to the heaviest of all; the shift centres that. */
static void weigh_attributes(running_sums *sums)
{
    const hubtail_logit *logit = sums->logit;
    size_t nodes = logit->study->history.candidates;
    double most = -INFINITY;
    for (size_t node = 0; node < nodes && hubtail_goes_on(node); node++) {
        double utility = 0;
        for (size_t i = 0; i < logit->size; i++)
            utility +=
                logit->features[i].values ? sums->theta[i] * logit->features[i].values[node] : 0;
        sums->node_weight[node] = utility;
        most = hubtail_max(most, utility);
    }
    if (hubtail_task_cancelled())
        return;
    sums->shift = (sums->node_weight[0] + most) / 2;
    for (size_t node = 0; node < nodes && hubtail_goes_on(node); node++)
        sums->node_weight[node] = exp(sums->node_weight[node] - sums->shift);
}

bool hubtail_running_sums_start(running_sums *sums)
{
    const hubtail_logit *logit = sums->logit;
    const hubtail_history *history = &logit->study->history;
    double beta = find_own_features(sums);
    sums->taped = hubtail_allocate_zeros(history->nodes, 2 * sizeof *sums->taped);
    sums->by_degree =
        hubtail_allocate((size_t)history->max_degree + 1, HUBTAIL_TERMS * sizeof(double));
    sums->node_weight = hubtail_allocate(sums->own > 1 ? history->nodes : 0, sizeof(double));
    sums->by_group = hubtail_allocate_zeros(
        logit->exact->group ? logit->exact->group->num_groups : 0, sums->width * sizeof(double));
    if (!sums->taped || !sums->by_degree || !sums->node_weight || !sums->by_group)
        return false;
    sums->listable = 1e6 + 16.0 * history->steps; /* so that a pass stays linear */
    hubtail_power_terms(logit->log_degree, history->max_degree, beta, 0, sums->by_degree);
    if (sums->own > 1)
        weigh_attributes(sums);
    return true;
}

void hubtail_running_sums_release(running_sums *sums)
{
    free(sums->taped);
    free(sums->by_degree);
    free(sums->node_weight);
    free(sums->by_group);
}
