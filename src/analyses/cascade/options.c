#include "analyses/cascade/options.h"

#include <stdlib.h>

#include <hubtail/simulate_report.h>

#define READ(member) offsetof(hubtail_cascade_read_options, member)

const hubtail_option HUBTAIL_CASCADE_OPTIONS[] = {
    {"as", HUBTAIL_OPTION_WORD, READ(kind), NULL, "What the rows are", .otherwise = "detected",
     .words = "trees|offspring|sizes|lengths|generations", .first = HUBTAIL_CASCADE_TREES},
    {"parent", HUBTAIL_OPTION_COLUMN, READ(parent), "COLUMN",
     "Who infected: a name, or a number from 1"},
    {"child", HUBTAIL_OPTION_COLUMN, READ(child), "COLUMN", "Who was infected"},
    {"tree", HUBTAIL_OPTION_COLUMN, READ(tree), "COLUMN",
     "The tree within which ids count, or none"},
    {"column", HUBTAIL_OPTION_COLUMN, READ(column), "COLUMN",
     "The offspring counts, sizes or lengths"},
    {"count", HUBTAIL_OPTION_COLUMN, READ(count), "COLUMN", "How often each of those occurs"},
    {"index-cases", HUBTAIL_OPTION_COLUMN, READ(index_cases), "COLUMN",
     "How many began each cluster"},
    {"ongoing", HUBTAIL_OPTION_COLUMN, READ(ongoing), "COLUMN",
     "Flags the clusters still under way, or none"},
    {"detection-column", HUBTAIL_OPTION_COLUMN, READ(detection_column), "COLUMN",
     "Each cluster's chance of seeing a case"},
    {"onset", HUBTAIL_OPTION_COLUMN, READ(onset), "COLUMN",
     "When each case began: one column, two or none"},
    {"end", HUBTAIL_OPTION_TEXT, READ(end), "DATE", "The last day that was watched",
     .otherwise = "the last onset"},
    {"unlinked", HUBTAIL_OPTION_COUNT, READ(unlinked), "N",
     "Add lone cases that the file leaves out"},
    {"no-parent", HUBTAIL_OPTION_TEXT, READ(no_parent), "ID",
     "The parent that marks a root, or self"},
    {"first-parent", HUBTAIL_OPTION_FLAG, READ(first_parent), NULL,
     "Of two parents, keep the first"},
    {0},
};

const hubtail_option HUBTAIL_TREE_ROWS_OPTION[] = {
    {"output", HUBTAIL_OPTION_OUTPUT, offsetof(hubtail_call, output_path), "FILE",
     "Write one row a tree to this file", .letter = 'o', .command_only = true},
    {0},
};

hubtail_status hubtail_read_given_laws(hubtail_call *call, const hubtail_dialect *dialect,
                                       hubtail_given_laws *laws)
{
    hubtail_status status = HUBTAIL_OK;
    if (laws->text)
        status = hubtail_read_law(laws->text, dialect, &call->run, &laws->law, call->err);
    if (status == HUBTAIL_OK && laws->root_text)
        status = hubtail_read_law(laws->root_text, dialect, &call->run, &laws->root_law, call->err);
    return status;
}

void hubtail_given_laws_clear(hubtail_given_laws *laws)
{
    free(laws->law);
    free(laws->root_law);
}
