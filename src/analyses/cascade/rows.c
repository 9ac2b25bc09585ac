/* The table of one row an observed tree, as columns. */
#include "analyses/cascade/input.h"
#include "analyses/cascade/report/tree_table.h"

hubtail_status hubtail_tree_number_column(hubtail_call *call, uint64_t trees,
                                          hubtail_result_column *column)
{
    hubtail_status status =
        hubtail_column_new(call, "tree", HUBTAIL_CELLS_INT64, trees, NULL, column);
    for (uint64_t tree = 0; status == HUBTAIL_OK && tree < trees; tree++)
        ((uint64_t *)column->values)[tree] = tree + 1;
    return status;
}

hubtail_status hubtail_given_cascades_column(hubtail_call *call,
                                             const hubtail_given_cascades *given, const char *table,
                                             size_t index, hubtail_result_column *column)
{
    const hubtail_cascade_input *input = &given->input;
    const hubtail_forest *forest = input->cascades->forest;
    if (!forest || strcmp(table, "rows") != 0)
        return HUBTAIL_OK;
    uint64_t trees = hubtail_forest_num_trees(forest);
    if (given->roots && index == HUBTAIL_TREE_ID)
        return hubtail_tree_number_column(call, trees, column);
    if (given->roots && index == HUBTAIL_ROOT_ID)
        return hubtail_column_new(call, "root", HUBTAIL_CELLS_INT64, trees, given->roots, column);
    size_t statistic = index - HUBTAIL_FIRST_LABEL;
    if (statistic < HUBTAIL_NUM_STATISTICS)
        return hubtail_column_new(call, hubtail_statistic_name(statistic), HUBTAIL_CELLS_DOUBLE,
                                  trees, hubtail_forest_statistic(forest, statistic), column);
    size_t text = index < HUBTAIL_FIRST_LABEL ? index : index - HUBTAIL_NUM_STATISTICS;
    column->name = hubtail_tree_text_name(input, text);
    column->type = HUBTAIL_CELLS_TEXT;
    return column->name ? hubtail_tree_texts(input, text, (char **)&column->values, &column->bytes,
                                             call->err)
                        : HUBTAIL_OK;
}
