#include "call.h"

hubtail_status cli_begin_with_sample(cli_call *call, const cli_option *options,
                                     hubtail_sample_input *sample)
{
    *sample = (hubtail_sample_input){0};
    hubtail_sample_options *read = &sample->options;
    const cli_option reading[] = {
        {"as", cli_keyword, &read->kind, "values|counts|edges|bins", "What a row is (detected)",
         HUBTAIL_SAMPLE_VALUES},
        {"column", cli_string, &read->column, "COLUMN", "The values: a name, or a number from 1"},
        {"count", cli_string, &read->count, "COLUMN", "How often each value occurs"},
        {"source", cli_string, &read->source, "COLUMN", "Where an edge starts"},
        {"target", cli_string, &read->target, "COLUMN", "Where an edge ends"},
        {"directed", cli_choice, &read->direction, NULL, "Edges have a direction",
         HUBTAIL_DIRECTED},
        {"undirected", cli_choice, &read->direction, NULL,
         "Edges have none, whatever the file says", HUBTAIL_UNDIRECTED},
        {"degree", cli_keyword, &read->degree, "total|in|out", "Which degree to take (total)"},
        CLI_MODES_OPTIONS(&read->modes),
        {"side", cli_string, &read->side, "source|target|COLUMN", "Take only this kind (both)"},
        CLI_DIALECT_OPTIONS(&read->dialect),
        {0},
    };
    return cli_begin(call, reading, options);
}

hubtail_status cli_read_sample(cli_call *call, hubtail_sample_input *sample)
{
    sample->path = call->arguments.operands[0];
    return hubtail_read_sample(sample->path, &sample->options, &call->run, &sample->histogram,
                               &sample->info, &call->err);
}
