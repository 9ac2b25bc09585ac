#include <hubtail/cascade_fit_report.h>

#include "cascade_input.h"

hubtail_status cli_cascade_fit(cli_call *call)
{
    hubtail_cascade_fit_options options;
    hubtail_cascade_fit_options_init(&options);
    const char *serial_interval = NULL, *detection = NULL;
    const cli_option table[] = {
        {"min-size", cli_positive, &options.min_size, "N",
         "Smaller cascades went unseen (the smallest seen)"},
        {"censor-at", cli_positive, &options.censor_at, "N",
         "Read this size or more as 'at least N'"},
        {"contacts", cli_positive, &options.contacts, "D",
         "Fit a sampling rate, with D contacts a case"},
        {"finished", cli_flag, &options.finished, NULL,
         "No case in the trees will infect any more"},
        {"traced", cli_flag, &options.traced, NULL, "Every listed case's infectees were traced"},
        {"last-generation", cli_positive, &options.last_generation, "G",
         "Tracing stopped there; the roots are generation 0"},
        {"serial-interval", cli_string, &serial_interval, "gamma|lognormal|weibull|normal",
         "The delays' law; add :MEAN,SD to fix it"},
        {"detection", cli_string, &detection, "complete|independent|sentinel",
         "How cases were seen; add :P for the chance"},
        {"identical", cli_above_zero, &options.identical, "Q",
         "The chance of passing a sequence on unchanged"},
        {"fix-r", cli_above_zero, &options.fixed_R, "X", "Hold R at this value"},
        {"fix-k", cli_above_zero, &options.fixed_k, "X", "Hold k at this value, which may be inf"},
        {0},
    };
    call->writes_rows = true;
    hubtail_cascade_input input;
    hubtail_cascade_fit_result result;
    hubtail_status status = cli_begin_with_cascades(call, table, &input);
    options.seed = call->seed;
    input.options.fit = &options;
    input.options.keep_labels = call->rows;
    if (status == HUBTAIL_OK && serial_interval)
        status =
            hubtail_read_serial_interval(serial_interval, &options.serial_interval, &call->err);
    if (status == HUBTAIL_OK && detection)
        status = hubtail_read_detection(detection, &options.detection, &call->err);
    if (status == HUBTAIL_OK)
        status = cli_read_cascades(call, &input);
    if (status == HUBTAIL_OK && input.cascades->forest)
        options.traced |= cli_given(&call->arguments, "unlinked");
    if (status == HUBTAIL_OK)
        status = hubtail_cascade_fit(input.cascades, &options, &call->run, &result, &call->err);
    if (status == HUBTAIL_OK && call->rows)
        status = hubtail_write_tree_table(&input, call->rows, &call->err);
    if (status == HUBTAIL_OK) {
        hubtail_report *report = hubtail_cascade_fit_report(&input, &options, &result);
        if (cli_wants_figures(call))
            status = hubtail_cascade_fit_figures(report, &input, &options, &result, &call->run,
                                                 &call->err);
        status = cli_print_after(call, report, status);
    }
    hubtail_cascade_input_clear(&input);
    return status;
}
