#include "cascade_input.h"

hubtail_status cli_begin_with_cascades(cli_call *call, const cli_option *options,
                                       hubtail_cascade_input *input)
{
    *input = (hubtail_cascade_input){0};
    hubtail_cascade_read_options *read = &input->options;
    const cli_option reading[] = {
        {"as", cli_keyword, &read->kind, "trees|offspring|sizes|lengths|generations",
         "What the rows are (detected)", HUBTAIL_CASCADE_TREES},
        {"parent", cli_string, &read->parent, "COLUMN", "Who infected: a name, or a number from 1"},
        {"child", cli_string, &read->child, "COLUMN", "Who was infected"},
        {"tree", cli_string, &read->tree, "COLUMN", "The tree within which ids count, or none"},
        {"column", cli_string, &read->column, "COLUMN", "The offspring counts, sizes or lengths"},
        {"count", cli_string, &read->count, "COLUMN", "How often each of those occurs"},
        {"index-cases", cli_string, &read->index_cases, "COLUMN", "How many began each cluster"},
        {"ongoing", cli_string, &read->ongoing, "COLUMN",
         "Flags the clusters still under way, or none"},
        {"detection-column", cli_string, &read->detection_column, "COLUMN",
         "Each cluster's chance of seeing a case"},
        {"onset", cli_string, &read->onset, "COLUMN",
         "When each case began: one column, two or none"},
        {"end", cli_string, &read->end, "DATE", "The last day that was watched (the last onset)"},
        {"date-order", cli_keyword, &read->date_order, "dmy|mdy|ymd",
         "Of dates such as 01/02/03 (detected)", HUBTAIL_DATE_DMY},
        {"unlinked", cli_count, &read->unlinked, "N", "Add lone cases that the file leaves out"},
        {"no-parent", cli_string, &read->no_parent, "ID", "The parent that marks a root, or self"},
        {"first-parent", cli_flag, &read->first_parent, NULL, "Of two parents, keep the first"},
        CLI_DIALECT_OPTIONS(&read->dialect),
        {0},
    };
    return cli_begin(call, reading, options);
}

hubtail_status cli_read_cascades(cli_call *call, hubtail_cascade_input *input)
{
    return hubtail_read_cascades(call->arguments.operands[0], &input->options, &call->run, input,
                                 &call->err);
}
