#include "grow_degrees.h"

#include <stdio.h>

#include <hubtail/degree_law_report.h>

hubtail_status cli_grow_degrees(cli_call *call, const hubtail_grow_options *options)
{
    hubtail_histogram *histogram;
    hubtail_status status = hubtail_grow_degrees(options, &call->run, &histogram, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_report *report = hubtail_grown_degrees_report(options, histogram);
    if (cli_wants_figures(call))
        status = hubtail_grown_degrees_figures(report, options, histogram, &call->run, &call->err);
    status = cli_print_after(call, report, status);
    hubtail_histogram_free(histogram);
    return status;
}

hubtail_status cli_grow_theory(cli_call *call, const hubtail_grow_options *options)
{
    hubtail_degree_law *law;
    hubtail_status status = hubtail_degree_law_new(options, &law, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_report *report = hubtail_degree_law_report(law);
    if (!call->quiet && call->format != HUBTAIL_FORMAT_JSON)
        fprintf(stderr, "hubtail: %s\n", hubtail_degree_law_words(report));
    if (cli_wants_figures(call))
        status = hubtail_degree_law_figures(report, law, &call->run, &call->err);
    status = cli_print_after(call, report, status);
    hubtail_degree_law_free(law);
    return status;
}
