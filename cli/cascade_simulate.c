#include <stdlib.h>

#include <hubtail/simulate_report.h>

#include "call.h"

/* To the library, a rate of 0 means that all is seen. */
static const char *parse_rate(const cli_option *option, const char *text)
{
    const double *rate = option->target;
    return cli_number(option, text) || *rate == 0 ? "a chance above 0 and at most 1" : NULL;
}

static hubtail_status simulate(cli_call *call, const hubtail_law *law,
                               hubtail_simulate_options *options)
{
    options->seed = call->seed;
    options->virality = call->rows != NULL;
    hubtail_simulation *simulation = NULL;
    hubtail_simulation_summary summary;
    hubtail_error *err = &call->err;
    hubtail_status status =
        call->extra ? hubtail_simulation_write_trees(options, call->extra, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        status = hubtail_simulate(law, options, &call->run, &simulation, err);
    if (status == HUBTAIL_OK)
        status = hubtail_simulation_summarise(law, options, simulation, &call->run, &summary, err);
    if (status == HUBTAIL_OK && call->rows)
        status = hubtail_simulation_write_rows(simulation, call->rows, err);
    if (status == HUBTAIL_OK) {
        hubtail_report *report = hubtail_simulation_report(law, options, simulation, &summary);
        if (cli_wants_figures(call))
            status = hubtail_simulation_figures(report, law, options, simulation, &call->run, err);
        status = cli_print_after(call, report, status);
    }
    hubtail_simulation_free(simulation);
    return status;
}

hubtail_status cli_cascade_simulate(cli_call *call)
{
    hubtail_simulate_options options;
    hubtail_simulate_options_init(&options);
    const char *trees_path = NULL;
    hubtail_dialect dialect = {0};
    const cli_option table[] = {
        {"offspring", cli_string, &call->other_input, "LAW",
         "Weights such as 5,3,2, a file of counts, poisson:R, geometric:R, nbinom:R,k, "
         "binomial:d,q or zipf:exponent"},
        {"root-offspring", cli_string, &call->second_input, "LAW", "A separate law for the root"},
        {"size", cli_range, &options.size, "N|LOW:HIGH",
         "Keep these sizes; an end may be left out"},
        {"trees", cli_count, &options.trees, "N", "Trees to draw (10000)"},
        {"cap", cli_count, &options.cap, "N", "With no upper size, only count trees past N (1e6)"},
        {"observe", parse_rate, &options.observe, "P", "See paths to nodes sampled with chance P"},
        {"write-trees", cli_string, &trees_path, "FILE", "Write the trees as tree,child,parent"},
        CLI_DIALECT_OPTIONS(&dialect),
        {0},
    };
    call->draws_seed = call->writes_rows = true;
    hubtail_law *law = NULL, *root_law = NULL;
    hubtail_status status = cli_begin(call, table, NULL);
    if (status == HUBTAIL_OK && !call->other_input)
        return cli_usage_error(&call->err, "--offspring is missing, as in: %s",
                               call->command->example);
    if (status == HUBTAIL_OK)
        status = cli_open_table(call, trees_path, &call->extra);
    if (status == HUBTAIL_OK)
        status = hubtail_read_law(call->other_input, &dialect, &call->run, &law, &call->err);
    if (status == HUBTAIL_OK && call->second_input)
        status = hubtail_read_law(call->second_input, &dialect, &call->run, &root_law, &call->err);
    options.root_law = root_law;
    if (status == HUBTAIL_OK)
        status = simulate(call, law, &options);
    free(law);
    free(root_law);
    return status;
}
