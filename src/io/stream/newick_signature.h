/* Tells Newick trees from a table. */
#ifndef HUBTAIL_IO_STREAM_NEWICK_SIGNATURE_H
#define HUBTAIL_IO_STREAM_NEWICK_SIGNATURE_H

#include <stdbool.h>

/* Whether a file that starts with this text is Newick, and not a table with brackets in its first
 * cell. */
bool hubtail_is_newick(const char *text);

#endif
