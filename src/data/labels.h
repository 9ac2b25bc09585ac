/* The user's names for the trees of a forest. */
#ifndef HUBTAIL_DATA_LABELS_H
#define HUBTAIL_DATA_LABELS_H

#include "data/ids.h"

/* Another column of the table, such as the disease. */
typedef struct {
    size_t column;
    char *name;
    hubtail_ids texts;
    uint32_t *places; /* in `texts`, or HUBTAIL_NO_NODE: first of each row, and then of each node */
    size_t capacity;
} hubtail_label_column;

struct hubtail_tree_labels {
    hubtail_ids cases, trees; /* `trees` is empty without a column of them */
    struct {
        uint32_t root, tree; /* places in those two sets */
        uint32_t node;       /* the root's, for the columns */
    } * of;
    size_t count; /* the trees after these are unlinked cases */
    hubtail_label_column *columns;
    size_t num_columns;
};

#endif
