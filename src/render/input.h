/* What every reader's part of a report shares. */
#ifndef HUBTAIL_RENDER_INPUT_H
#define HUBTAIL_RENDER_INPUT_H

#include "render/report.h"

/* Each fills in its part of `options`. */
void hubtail_describe_direction(json_t *tree, hubtail_direction direction);
void hubtail_describe_dialect(json_t *tree, const hubtail_dialect *dialect);
/* Fills in `input.columns.ROLE.{number,name}` for each of the n columns that was read. */
void hubtail_describe_columns(json_t *input, const char *const *roles,
                              const hubtail_column_used *columns, size_t n);
/* The "Data" paragraph: the file, then `pattern` filled from `values`, then the columns. */
void hubtail_print_input(hubtail_page *page, const json_t *input, const json_t *values,
                         const char *pattern);

/* Sets "options.bipartite". */
void hubtail_describe_modes(json_t *tree, hubtail_modes modes);

/* Sets "bipartite" and "bipartite_by". The sentence says them, after a space, or is empty. */
void hubtail_describe_bipartite(json_t *input, hubtail_bipartite_by by);
const char *hubtail_bipartite_sentence(const json_t *input);

#endif
