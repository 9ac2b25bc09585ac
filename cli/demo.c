#include <math.h>
#include <stdio.h>

#include "call.h"

enum { DRAWS = 10000 };

static const hubtail_distribution LAW = {.family = HUBTAIL_POWER_LAW,
                                         .discrete = true,
                                         .xmin = 1,
                                         .xmax = INFINITY,
                                         .parameters = {2.5}};

static hubtail_status introduce(cli_call *call)
{
    char text[256];
    int length = snprintf(text, sizeof text,
                          "This demo draws %d integers from a power law with exponent %g and xmin "
                          "%g,\nand fits them. For your own data: hubtail fit FILE\n\n",
                          DRAWS, LAW.parameters[0], LAW.xmin);
    if (call->format == HUBTAIL_FORMAT_TEXT)
        return hubtail_output_write(call->output, text, length, &call->err);
    if (!call->quiet)
        fputs(text, stderr);
    return HUBTAIL_OK;
}

hubtail_status cli_demo(cli_call *call)
{
    double draws[DRAWS];
    hubtail_sample_input sample = {0};
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    hubtail_status status = cli_begin(call, NULL, NULL);
    if (status == HUBTAIL_OK)
        status =
            hubtail_distribution_sample(&LAW, DRAWS, call->seed, &call->run, draws, &call->err);
    if (status == HUBTAIL_OK)
        status = hubtail_histogram_new(draws, NULL, DRAWS, &sample.histogram, &call->err);
    if (status == HUBTAIL_OK)
        status = introduce(call);
    if (status == HUBTAIL_OK)
        status = cli_print_fit(call, &sample, &options);
    hubtail_histogram_free(sample.histogram);
    return status;
}
