/* The rows of a table as links from parent to child. They are read whole, and then go through
 * root_marks.c, link_mistakes.c, link_groups.c, parents.c and link_onsets.c, in that order and as
 * one task. */
#ifndef HUBTAIL_ANALYSES_CASCADE_READ_LINKS_H
#define HUBTAIL_ANALYSES_CASCADE_READ_LINKS_H

#include <hubtail/read_cascades.h>

#include "analyses/cascade/read/columns.h"
#include "analyses/cascade/read/onset_cells.h"
#include "data/labels.h"
#include "io/values/convert.h"

#define HUBTAIL_NO_ROW (HUBTAIL_NO_PARENT - 1) /* the parent of a node that has been no child */

enum { HUBTAIL_PARENT_END, HUBTAIL_CHILD_END };

/* The rows from `row` up to the next run's are in one tree. */
typedef struct {
    uint32_t row, tree;
} hubtail_tree_run;

/* From `row` on, each row is one line. */
typedef struct {
    uint64_t row, line;
} hubtail_line_run;

typedef struct {
    hubtail_table *table;
    const hubtail_cascade_columns *found;
    const hubtail_cascade_read_options *options;
    hubtail_cascade_info *info;
    hubtail_tree_labels *labels;

    /* A row's parent and child, or HUBTAIL_NO_NODE: first as places in labels->cases, and after
     * hubtail_links_group() as nodes. */
    uint32_t *ends;
    size_t rows, ends_capacity;
    bool spare_labels;      /* some turned out to be no case */
    hubtail_tree_run *runs; /* in the order of the file, with one more to end the last */
    size_t num_runs, runs_capacity;
    hubtail_line_run *lines;
    size_t num_lines, lines_capacity;
    hubtail_onset_list onset_list;

    /* From hubtail_links_group(). The arrays are NULL where each label is its own node. */
    size_t nodes;
    uint32_t *node_labels;
    uint32_t *first_rows, *first_nodes; /* of each tree, and one more */
    uint32_t *file_rows; /* each row's place in the file, if rows moved and hold more than ids */

    uint32_t *parents; /* of each node, from hubtail_links_find_parents() */
    hubtail_onsets
        onsets; /* from hubtail_links_find_onsets(); its times are NULL if there are none */
} hubtail_links;

/* Reads the rest of the table into input->cascades, ->labels and ->info. */
hubtail_status hubtail_links_read(hubtail_table *table, const hubtail_cascade_columns *found,
                                  const hubtail_run *run, hubtail_cascade_input *input,
                                  hubtail_error *err);

/* The same for rows from elsewhere, which `fill` adds a batch at a time: two ids a row, and then
 * any ids of their trees. */
typedef hubtail_status hubtail_links_fill(hubtail_links *links, void *source, hubtail_error *err);
hubtail_status hubtail_links_build(hubtail_table *table, const hubtail_cascade_columns *found,
                                   hubtail_links_fill *fill, void *source, const hubtail_run *run,
                                   hubtail_cascade_input *input, hubtail_error *err);
hubtail_status hubtail_links_add(hubtail_links *links, const hubtail_rows *rows,
                                 const hubtail_id *ids, hubtail_error *err);

/* Turns the ids that stand for no case into HUBTAIL_NO_NODE, and refuses those in doubt. */
hubtail_status hubtail_links_clear_marks(hubtail_links *links, hubtail_error *err);

/* Whether that would clear this label even though it is a child. */
bool hubtail_links_is_never_a_case(const hubtail_links *links, uint32_t label);

hubtail_status hubtail_links_refuse_slips(const hubtail_links *links, hubtail_error *err);

/* Brings each tree's rows together, and numbers its nodes apart from those of other trees. */
hubtail_status hubtail_links_group(hubtail_links *links, hubtail_error *err);

/* Gives each node its one parent, and each tree its labels. */
hubtail_status hubtail_links_find_parents(hubtail_links *links, hubtail_error *err);

/* A part of that, in unlisted_parents.c, while the parents may still be HUBTAIL_NO_ROW. */
hubtail_status hubtail_links_check_unlisted(const hubtail_links *links, hubtail_error *err);

/* Gives each node its onset, and reads the end; or says in the info why it does not. */
hubtail_status hubtail_links_find_onsets(hubtail_links *links, hubtail_error *err);

/* In link_labels.c: the other columns, of which those stay that are the same throughout each tree.
 * A batch's labels are added after its links, with the ids of its trees if there are any. */
hubtail_status hubtail_links_begin_labels(hubtail_links *links, hubtail_error *err);
hubtail_status hubtail_links_add_labels(hubtail_links *links, const hubtail_rows *rows,
                                        const hubtail_id *trees, hubtail_error *err);
hubtail_status hubtail_links_settle_labels(hubtail_links *links, hubtail_error *err);
void hubtail_drop_label_column(hubtail_tree_labels *labels, size_t place);

/* Hands the parents and any onsets over. */
hubtail_status hubtail_links_to_cascades(hubtail_links *links, const hubtail_run *run,
                                         hubtail_cascades **cascades, hubtail_error *err);

static inline size_t hubtail_links_file_row(const hubtail_links *links, size_t row)
{
    return links->file_rows ? links->file_rows[row] : row;
}

/* The label with this text, or HUBTAIL_NO_NODE. */
uint32_t hubtail_links_find_label(const hubtail_links *links, const char *text);
/* The first row with this label at this end, or the number of rows. */
size_t hubtail_links_find_row(const hubtail_links *links, size_t end, uint32_t label);

/* For messages. A row is a place in `ends`, as that stands. */
uint64_t hubtail_links_line(const hubtail_links *links, size_t row);
hubtail_excerpt hubtail_links_name(const hubtail_links *links, uint32_t node);

#define hubtail_links_no_memory(links, err)                                                        \
    hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the links of %s", (links)->table->name)

#endif
