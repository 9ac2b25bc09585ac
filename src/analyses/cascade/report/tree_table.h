/* The columns of text in the table of one row a tree. */
#ifndef HUBTAIL_ANALYSES_CASCADE_REPORT_TREE_TABLE_H
#define HUBTAIL_ANALYSES_CASCADE_REPORT_TREE_TABLE_H

#include <hubtail/read_cascades.h>

enum { HUBTAIL_TREE_ID, HUBTAIL_ROOT_ID, HUBTAIL_FIRST_LABEL };

/* NULL past the last. No two columns of the table have one name. */
const char *hubtail_tree_text_name(const hubtail_cascade_input *input, size_t column);

/* Each tree's text ends with a zero byte. The caller frees *texts, of *size bytes. */
hubtail_status hubtail_tree_texts(const hubtail_cascade_input *input, size_t column, char **texts,
                                  size_t *size, hubtail_error *err);

#endif
