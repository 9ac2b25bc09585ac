#include "analyses/fit/bins/cells.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/fit/classic/procedure.h"
#include "core/binary_search.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

/* An xmin or xmax must not cut a bin in two. */
static hubtail_status check_on_edge(const hubtail_bins *bins, double edge, const char *rule,
                                    hubtail_error *err)
{
    size_t below = hubtail_count_below(bins->edges, bins->size + 1, edge);
    if (below == 0 || below > bins->size || bins->edges[below] == edge)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s a bin, and this falls inside that from %.15g to %.15g", rule,
                        bins->edges[below - 1], bins->edges[below] - bins->discrete);
}

hubtail_status hubtail_cells_check_options(const hubtail_bins *bins,
                                           const hubtail_power_law_options *options,
                                           hubtail_error *err)
{
    hubtail_status status = hubtail_check_power_law_options(options, err);
    if (status != HUBTAIL_OK)
        return status;
    if (options->ks == HUBTAIL_KS_RANK)
        return hubtail_fail(err, HUBTAIL_EINVAL, "--ks rank needs single values, not bins");
    if (options->support && (options->support == HUBTAIL_SUPPORT_DISCRETE) != bins->discrete)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the support asked for is not that of the bins");
    double top = bins->discrete ? floor(options->xmax) + 1 : options->xmax;
    status = check_on_edge(bins, top, "xmax must end", err);
    if (status != HUBTAIL_OK || options->xmin.low != options->xmin.high)
        return status;
    if (options->xmin.low < bins->edges[0])
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "xmin must start a bin, and the first starts at %.15g", bins->edges[0]);
    return check_on_edge(bins, options->xmin.low, "xmin must start", err);
}

hubtail_status hubtail_cells_make(const hubtail_bins *bins,
                                  const hubtail_power_law_options *options, hubtail_cells *cells,
                                  hubtail_error *err)
{
    double xmax = bins->discrete ? floor(options->xmax) : options->xmax;
    double top = xmax + bins->discrete;
    *cells =
        (hubtail_cells){.discrete = bins->discrete, .xmax = xmax, .total = bins->starts->total};
    hubtail_status status = hubtail_cells_check_options(bins, options, err);
    if (status != HUBTAIL_OK)
        return status;

    /* The last edge starts one more cell, an empty one, if it is short of the top. */
    size_t edges = bins->size + 1;
    size_t first = hubtail_count_below(bins->edges, edges, fmax(options->xmin.low, DBL_TRUE_MIN));
    size_t size = cells->size = hubtail_count_below(bins->edges + first, edges - first, top);
    cells->edges = hubtail_allocate(size + 1, sizeof *cells->edges);
    cells->log_edges = hubtail_allocate(size, sizeof *cells->log_edges);
    cells->counts = hubtail_allocate(size, sizeof *cells->counts);
    if (!cells->edges || !cells->log_edges || !cells->counts)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu bins", size);
    for (size_t i = 0; i < size; i++) {
        cells->edges[i] = bins->edges[first + i];
        cells->log_edges[i] = hubtail_log_ratio(cells->edges[i], cells->edges[0]);
        cells->counts[i] = first + i < bins->size ? bins->counts[first + i] : 0;
    }
    cells->edges[size] = top;
    cells->candidates = hubtail_count_up_to(cells->edges, size, options->xmin.high);
    return HUBTAIL_OK;
}

void hubtail_cells_release(hubtail_cells *cells)
{
    free(cells->edges);
    free(cells->log_edges);
    free(cells->counts);
    free(cells->sieve_exponents);
    free(cells->sieve);
    free(cells->moments);
}
