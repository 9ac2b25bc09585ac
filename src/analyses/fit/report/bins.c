/* What the report on a fit adds for bins. */
#include <math.h>

#include "analyses/fit/report/report.h"

/* From here up, taking integers for reals moves an edge by at most half a per cent. */
enum { LARGE_INTEGER = 100 };

static bool has_whole_edges(const hubtail_bins *bins)
{
    for (size_t i = 0; i <= bins->size; i++)
        if (bins->edges[i] != floor(bins->edges[i]))
            return false;
    return true;
}

void hubtail_describe_binned_fit(hubtail_report *report, const hubtail_bins *bins,
                                 const hubtail_fit_options *options,
                                 const hubtail_fit_result *result)
{
    const hubtail_power_law *law = &result->power_law;
    hubtail_put_count(report->tree, "power_law.bins", law->size);
    if (!law->discrete && !options->power_law.support && law->xmin < LARGE_INTEGER &&
        has_whole_edges(bins))
        hubtail_warn(report, NULL,
                     "the bins meet, so the values are taken as real numbers: add --discrete if "
                     "they are integers, or --continuous to confirm");
    double end = bins->edges[bins->size];
    bool doubted = result->power_law_verdict == HUBTAIL_VERDICT_REJECTED ||
                   result->verdict == HUBTAIL_VERDICT_REJECTED ||
                   result->tail.rival.family != HUBTAIL_POWER_LAW;
    if (!doubted || isinf(end) || isfinite(law->xmax) || !bins->counts[bins->size - 1])
        return;
    json_auto_t *values = json_object();
    hubtail_put_number(values, "end", end - bins->discrete);
    hubtail_warn(report, values,
                 "the last bin is closed, so no value is taken to lie beyond it: if the table "
                 "leaves larger ones out, add --xmax {end:exact}");
}
