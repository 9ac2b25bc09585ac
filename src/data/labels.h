/* The user's names for the trees of a forest. */
#ifndef HUBTAIL_DATA_LABELS_H
#define HUBTAIL_DATA_LABELS_H

#include "data/ids.h"

struct hubtail_tree_labels {
    hubtail_ids cases, trees; /* `trees` is empty without a column of them */
    struct {
        uint32_t root, tree; /* places in those two sets */
    } * of;
    size_t count; /* the trees after these are unlinked cases */
};

#endif
