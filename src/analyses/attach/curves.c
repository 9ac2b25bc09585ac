#include "analyses/attach/curves.h"

#include <math.h>

/* The mixture's chance, times the candidates, is alpha k / (their mean degree) + 1 - alpha. */
static double log_weight(const hubtail_attach_result *result, hubtail_attach_model model,
                         double degree)
{
    double estimate = result->fits[model].estimates[0].estimate;
    return model == HUBTAIL_ATTACH_POWER
               ? estimate * log(degree + result->offset)
               : log(estimate * degree / result->candidate_degree + (1 - estimate));
}

void hubtail_kernel_curve(const hubtail_attach_result *result, hubtail_attach_model model,
                          const double *degrees, size_t size, double *weights)
{
    const hubtail_attach_fit *kernel = &result->fits[HUBTAIL_ATTACH_KERNEL];
    double sum = 0, choices = 0;
    for (size_t i = 0; i < kernel->num_estimates; i++) {
        const hubtail_degree_bin *bin = &kernel->bins[i];
        double gap = kernel->estimates[i].estimate - log_weight(result, model, bin->mean_degree);
        if (isfinite(gap)) {
            sum += (double)bin->choices * gap;
            choices += (double)bin->choices;
        }
    }
    for (size_t i = 0; i < size; i++)
        weights[i] = exp(log_weight(result, model, degrees[i]) + sum / choices);
}
