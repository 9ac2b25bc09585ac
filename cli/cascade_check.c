#include <stdlib.h>

#include <hubtail/simulate_report.h>

#include "cascade_input.h"

hubtail_status cli_cascade_check(cli_call *call)
{
    hubtail_check_options options;
    hubtail_check_options_init(&options);
    const cli_option table[] = {
        {"offspring", cli_string, &call->other_input, "LAW",
         "Compare with this law, such as poisson:0.9 (the file's own counts)"},
        {"root-offspring", cli_string, &call->second_input, "LAW",
         "The roots' own law (by default their own counts, if they plainly differ)"},
        {"trees", cli_count, &options.replicates, "N",
         "Draws from each distribution (10000, or fewer for a large forest)"},
        {0},
    };
    hubtail_cascade_input input;
    hubtail_law *law = NULL, *root_law = NULL;
    hubtail_check_result result;
    hubtail_status status = cli_begin_with_cascades(call, table, &input);
    if (status == HUBTAIL_OK && call->other_input)
        status = hubtail_read_law(call->other_input, NULL, &call->run, &law, &call->err);
    if (status == HUBTAIL_OK && call->second_input)
        status = hubtail_read_law(call->second_input, NULL, &call->run, &root_law, &call->err);
    if (status == HUBTAIL_OK)
        status = cli_read_cascades(call, &input);
    options.law = law;
    options.root_law = root_law;
    options.seed = call->seed;
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_check(input.cascades, &options, &call->run, &result, &call->err);
    if (status == HUBTAIL_OK) {
        hubtail_report *report = hubtail_check_report(&input, &options, &result);
        if (cli_wants_figures(call))
            status =
                hubtail_check_figures(report, &input, &options, &result, &call->run, &call->err);
        status = cli_print_after(call, report, status);
    }
    hubtail_cascade_input_clear(&input);
    free(law);
    free(root_law);
    return status;
}
