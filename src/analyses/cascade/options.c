#include "analyses/cascade/options.h"

#include <stdlib.h>

#include <hubtail/simulate_report.h>

#include "api/data.h"

#define READ(member) offsetof(hubtail_cascade_read_options, member)

const hubtail_option HUBTAIL_CASCADE_OPTIONS[] = {
    {"as", HUBTAIL_OPTION_WORD, READ(kind), NULL, "What the rows are", .otherwise = "detected",
     .words = "trees|offspring|sizes|lengths|generations", .first = HUBTAIL_CASCADE_TREES,
     .keyword = "kind"},
    {"parent", HUBTAIL_OPTION_COLUMN, READ(parent), "COLUMN",
     "The column of who infected: a name, or a number from 1",
     .more = "For totals by generation, it holds each generation's parents."},
    {"child", HUBTAIL_OPTION_COLUMN, READ(child), "COLUMN", "The column of who was infected",
     .more = "For totals by generation, it holds each generation's children."},
    {"tree", HUBTAIL_OPTION_COLUMN, READ(tree), "COLUMN",
     "The column of the tree within which ids count, or none"},
    {"column", HUBTAIL_OPTION_COLUMN, READ(column), "COLUMN",
     "The column of offspring counts, sizes or lengths",
     .more =
         "A size or a length may be a band such as `5-9`, a lower limit such as `50+`, or `Inf`."},
    {"count", HUBTAIL_OPTION_COLUMN, READ(count), "COLUMN",
     "The column of how often each row occurs"},
    {"index-cases", HUBTAIL_OPTION_COLUMN, READ(index_cases), "COLUMN",
     "The column of how many began each cluster, or none"},
    {"ongoing", HUBTAIL_OPTION_COLUMN, READ(ongoing), "COLUMN",
     "The column that flags clusters still under way, or none",
     .more = "A flag is `1`, `TRUE`, `yes` or the like."},
    {"detection-column", HUBTAIL_OPTION_COLUMN, READ(detection_column), "COLUMN",
     "The column of each cluster's chance of seeing a case, or none"},
    {"onset", HUBTAIL_OPTION_COLUMN, READ(onset), "COLUMN",
     "The column of when each case began, or none",
     .more = "It holds dates or numbers. Beside pairs there may be two columns, as in "
             "`PARENT_COLUMN,CHILD_COLUMN`. With `none`, no times are read.",
     .otherwise = "detected"},
    {"end", HUBTAIL_OPTION_TEXT, READ(end), "DATE", "The last day or time that was watched",
     .more = "Later cases are left out.", .otherwise = "the last onset"},
    {"unlinked", HUBTAIL_OPTION_COUNT, READ(unlinked), "N",
     "Add this many lone cases that the data leave out"},
    {"no-parent", HUBTAIL_OPTION_TEXT, READ(no_parent), "ID", "The parent that marks a root",
     .more = "Give `self` if a root is its own parent.", .words = "self"},
    {"first-parent", HUBTAIL_OPTION_FLAG, READ(first_parent), NULL,
     "Of two parents, keep the first", .more = "Otherwise two parents are an error."},
    {0},
};

const hubtail_option HUBTAIL_TREE_ROWS_OPTION[] = {
    {"output", HUBTAIL_OPTION_OUTPUT, offsetof(hubtail_call, output_path), "FILE",
     "Write one row a tree to this CSV file",
     .more = "Trees that were read keep their own labels, and for simulated trees it adds the "
             "virality. The report still goes to standard output.",
     .letter = 'o', .command_only = true},
    {0},
};

/* Data in memory are the weights of 0, 1, 2, ... children. They are kept after the law, in its
 * block. */
static hubtail_status take_law(hubtail_call *call, const char *option, const char *text,
                               const hubtail_dialect *dialect, hubtail_law **law)
{
    const hubtail_data *data = hubtail_call_data(call, option);
    if (!data)
        return text ? hubtail_read_law(text, dialect, &call->run, law, call->err) : HUBTAIL_OK;
    const double *weights;
    hubtail_status status = hubtail_data_doubles(call, data, "the weights", &weights);
    if (status != HUBTAIL_OK)
        return status;
    size_t count = data->frame.rows;
    *law = malloc(sizeof **law + count * sizeof *weights);
    if (!*law)
        return hubtail_fail(call->err, HUBTAIL_ENOMEM, "no memory for %zu weights", count);
    **law = (hubtail_law){.weights = (double *)(*law + 1), .num_weights = count};
    if (count)
        memcpy(*law + 1, weights, count * sizeof *weights);
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_given_laws(hubtail_call *call, const hubtail_dialect *dialect,
                                       hubtail_given_laws *laws)
{
    hubtail_status status = take_law(call, "offspring", laws->text, dialect, &laws->law);
    return status == HUBTAIL_OK
               ? take_law(call, "root-offspring", laws->root_text, dialect, &laws->root_law)
               : status;
}

void hubtail_given_laws_clear(hubtail_given_laws *laws)
{
    free(laws->law);
    free(laws->root_law);
}
