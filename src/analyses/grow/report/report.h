/* A growth model in a tree and in words. Each function takes settled options. */
#ifndef HUBTAIL_ANALYSES_GROW_REPORT_REPORT_H
#define HUBTAIL_ANALYSES_GROW_REPORT_REPORT_H

#include <glib.h>

#include <hubtail/grow.h>

#include "render/json_value.h"

/* Puts `seed` and `options`. */
void hubtail_describe_growth(json_t *tree, const hubtail_grow_options *settled);

/* The version, options and seed, on one line that is safe in an XML comment. */
void hubtail_append_provenance(GString *text, const hubtail_grow_options *settled);

#endif
